//! A small JSON client for an API server.

use std::{fmt, time::Duration};

use anyhow::{Context, Result};
use reqwest::{Method, RequestBuilder, header};
use serde_json::Value;

use crate::{RUNTIME, kinds, object::Object, tls};

pub const JSON: &str = "application/json";
pub const APPLY: &str = "application/apply-patch+yaml";
const DEADLINE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Api {
    http: reqwest::Client,
    pub server: String,
    pub token: String,
}

/// What the API server said, whatever the status.
#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub body: Value,
    pub warnings: Vec<String>,
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the API server answered {}: {}", self.status, self.body.text("message"))
    }
}

impl std::error::Error for Answer {}

impl Api {
    pub fn new(server: &str, ca_pem: &str, token: &str) -> Result<Self> {
        Ok(Self { http: tls::client(Some(ca_pem))?, server: server.to_owned(), token: token.to_owned() })
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.server)).bearer_auth(&self.token)
    }

    pub async fn send(&self, method: Method, path: &str, content_type: &str, body: String) -> Result<Answer> {
        let request = self.request(method, path).header(header::CONTENT_TYPE, content_type).body(body);
        // Pooled connections belong to the runtime that opened them, and a test's own may end before the lab does.
        let exchange = RUNTIME.spawn(async move {
            let response = request.timeout(DEADLINE).send().await?;
            let status = response.status().as_u16();
            let warnings = response.headers().get_all(header::WARNING).iter();
            let warnings = warnings.map(|warning| String::from_utf8_lossy(warning.as_bytes()).into_owned()).collect();
            let text = response.text().await?;
            Ok(Answer { status, warnings, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) })
        });
        exchange.await?
    }

    /// Any status but a success is an error, which downcasts to the [`Answer`].
    pub async fn call(&self, method: Method, path: &str, content_type: &str, body: String) -> Result<Value> {
        let answer = self.send(method.clone(), path, content_type, body).await;
        let body = answer.and_then(|answer| if answer.status < 300 { Ok(answer.body) } else { Err(answer.into()) });
        body.with_context(|| format!("{method} {path}"))
    }

    pub async fn get(&self, path: &str) -> Result<Value> {
        self.call(Method::GET, path, JSON, String::new()).await
    }

    pub async fn find(&self, path: &str) -> Result<Option<Value>> {
        optional(self.get(path).await)
    }

    pub async fn list(&self, path: &str) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(self.get(path).await?["items"].take())?)
    }

    pub async fn create(&self, path: &str, body: &Value) -> Result<Value> {
        self.call(Method::POST, path, JSON, body.to_string()).await
    }

    pub async fn replace(&self, path: &str, body: &Value) -> Result<Value> {
        self.call(Method::PUT, &format!("{path}?fieldValidation=Strict"), JSON, body.to_string()).await
    }

    /// Also the way to create an object: the API server holds a POST for 2 s while the CRD is new.
    pub async fn apply(&self, object: &Value) -> Result<Value> {
        let path = format!("{}?fieldManager=capstan-lab&force=true", kinds::path_of(object));
        self.call(Method::PATCH, &path, APPLY, object.to_string()).await
    }

    pub async fn merge_patch(&self, path: &str, patch: &Value) -> Result<Value> {
        self.call(Method::PATCH, path, "application/merge-patch+json", patch.to_string()).await
    }

    pub async fn delete(&self, path: &str) -> Result<Value> {
        self.call(Method::DELETE, path, JSON, String::new()).await
    }

    pub async fn watch(&self, path: &str, query: &str, accept: &str) -> Result<Watch> {
        let request = self.request(Method::GET, &format!("{path}?watch=true&{query}")).header(header::ACCEPT, accept);
        Ok(Watch { response: request.send().await?.error_for_status()?, buffer: Vec::new() })
    }
}

/// Turns "not found" into `None`.
pub fn optional(result: Result<Value>) -> Result<Option<Value>> {
    match result {
        Err(error) if status_of(&error) == Some(404) => Ok(None),
        other => other.map(Some),
    }
}

pub fn status_of(error: &anyhow::Error) -> Option<u16> {
    error.downcast_ref::<Answer>().map(|answer| answer.status)
}

pub struct Watch {
    response: reqwest::Response,
    buffer: Vec<u8>,
}

impl Watch {
    /// The next `{type, object}`, or `None` once the watch has ended for any reason.
    pub async fn next(&mut self) -> Option<Value> {
        loop {
            if let Some(end) = self.buffer.iter().position(|byte| *byte == b'\n') {
                let event = serde_json::from_slice::<Value>(&self.buffer[..end]).ok();
                self.buffer.drain(..=end);
                return event.filter(|event| event["type"] != "ERROR");
            }
            self.buffer.extend_from_slice(&self.response.chunk().await.ok()??);
        }
    }
}
