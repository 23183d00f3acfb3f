//! Requests to one API server. Each has a deadline, none is retried here, and no body is logged.

mod client;
pub mod discovery;
mod split;
pub mod watch;

use std::{error::Error, fmt, time::Duration};

use bytes::Bytes;
use http::{Method, Request, Response, header};
use http_body_util::{BodyExt, Limited};
use kube::client::Body;
use model::Problem;
use serde::Deserialize;
use tokio::time::timeout;

const READ_DEADLINE: Duration = Duration::from_secs(10);
/// Admission webhooks may take 10 seconds each.
const WRITE_DEADLINE: Duration = Duration::from_secs(30);
/// Of one object or one answer other than a list. etcd itself stops at 1.5 MiB.
const MAX_OBJECT_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub struct Api {
    client: kube::Client,
    trust: Trust,
}

/// Who chose the server.
#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    /// Whoever runs Capstan.
    Configured,
    /// A user, who must not get to read other services of Capstan's network through it.
    Uploaded,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// No usable answer, and why.
    Transport(String),
    Refused(Refusal),
}

/// The API server's `Status`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Refusal {
    pub code: u16,
    pub message: String,
    pub details: Details,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Details {
    pub kind: String,
    pub causes: Vec<Cause>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Cause {
    pub field: String,
    pub message: String,
}

pub struct Reply {
    pub body: Bytes,
    /// These travel in headers, on success too.
    pub warnings: Vec<String>,
}

impl Api {
    pub fn new(config: kube::Config, trust: Trust) -> kube::Result<Self> {
        Ok(Self { client: client::build(config, trust)?, trust })
    }

    /// A credential plugin's certificate is not renewed by the client.
    pub fn has_expired(&self) -> bool {
        self.client.valid_until().is_some_and(|end| end <= jiff::Timestamp::now())
    }

    pub async fn get(&self, path: &str) -> Result<Bytes, Failure> {
        Ok(self.exchange(Method::GET, path, Vec::new(), READ_DEADLINE).await?.body)
    }

    pub async fn post(&self, path: &str, json: Vec<u8>) -> Result<Reply, Failure> {
        self.exchange(Method::POST, path, json, WRITE_DEADLINE).await
    }

    async fn exchange(&self, method: Method, path: &str, json: Vec<u8>, deadline: Duration) -> Result<Reply, Failure> {
        let reply = async {
            let response = self.send(method, path, json).await?;
            let warnings = response.headers().get_all(header::WARNING).iter();
            let warnings = warnings.map(|warning| warning_text(&String::from_utf8_lossy(warning.as_bytes()))).collect();
            Ok(Reply { warnings, body: collect(response.into_body()).await? })
        };
        within(deadline, reply).await
    }

    /// A successful response, with its body still to be read.
    async fn send(&self, method: Method, path: &str, json: Vec<u8>) -> Result<Response<Body>, Failure> {
        // A write follows successful reads, and its refusal is needed at the form.
        let drops_body = self.trust == Trust::Uploaded && method == Method::GET;
        let request = Request::builder()
            .method(method)
            .uri(path)
            .header(header::ACCEPT, "application/json")
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::USER_AGENT, concat!("capstan/", env!("CARGO_PKG_VERSION")))
            .body(Body::from(json))
            .map_err(|error| Failure::from_error(&error))?;
        let response = self.client.send(request).await.map_err(|error| match error {
            // It can quote what a credential plugin printed.
            kube::Error::Auth(_) => Failure::Transport("its credential could not be obtained".into()),
            error => Failure::from_error(&error),
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let refusal = serde_json::from_slice(&collect(response.into_body()).await?).unwrap_or_default();
        let failure = Failure::Refused(Refusal { code: status.as_u16(), ..refusal });
        Err(if drops_body { failure.without_body() } else { failure })
    }
}

pub async fn within<T>(deadline: Duration, work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let late = |_| Failure::Transport(format!("no answer within {} seconds", deadline.as_secs()));
    timeout(deadline, work).await.map_err(late)?
}

async fn collect(body: Body) -> Result<Bytes, Failure> {
    let collected = Limited::new(body, MAX_OBJECT_BYTES).collect().await;
    Ok(collected.map_err(|error| Failure::from_error(&*error))?.to_bytes())
}

/// The text of `299 - "text"`.
fn warning_text(header: &str) -> String {
    header.find('"').and_then(|start| serde_json::from_str(&header[start..]).ok()).unwrap_or_else(|| header.into())
}

impl Failure {
    /// Keeps the root cause: the layers above it only name types.
    fn from_error(error: &(dyn Error + 'static)) -> Self {
        let root = std::iter::successors(Some(error), |error| (*error).source()).last();
        Self::Transport(root.map(ToString::to_string).unwrap_or_default())
    }

    pub fn without_body(self) -> Self {
        self.code().map_or(self, |code| Self::Refused(Refusal { code, ..Refusal::default() }))
    }

    pub fn malformed() -> Self {
        Self::Transport("its answer is not a Kubernetes API server's".into())
    }

    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Transport(_) => None,
            Self::Refused(refusal) => Some(refusal.code),
        }
    }

    pub fn is_denial(&self) -> bool {
        matches!(self.code(), Some(401 | 403))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transport(cause) => write!(f, "The API server cannot be reached: {cause}."),
            Self::Refused(Refusal { code: 401, .. }) => {
                f.write_str("The API server does not accept Capstan's credential.")
            }
            Self::Refused(Refusal { code, message, .. }) if message.is_empty() => {
                write!(f, "The API server answered {code}.")
            }
            Self::Refused(Refusal { code, message, .. }) => {
                write!(f, "The API server answered {code}. {}", crate::topology::without_quoted_value(message))
            }
        }
    }
}

/// The supervisor's 401 or 403 is about Capstan's credential, so it must not read as the caller's.
impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        Problem::new(if matches!(failure.code(), None | Some(429 | 503)) { 503 } else { 502 }, failure.to_string())
    }
}
