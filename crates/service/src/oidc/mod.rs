//! Single sign-on through an OpenID Connect provider: the code flow, with PKCE.
//!
//! Between its two steps only the browser keeps anything, so any replica can finish what another began.

mod person;
mod provider;

use std::fmt::Display;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use model::{
    Problem,
    operation::{Audit, Declaration, GetSignInOptions, Operation, SignIn, SignInOptions, SignOnFailure},
};
use serde::{Deserialize, Serialize};
use store::directory::Directory;

use self::person::Person;
pub use self::provider::OidcSettings;
pub(crate) use self::provider::Provider;
use crate::{
    Context, Service,
    access::open_session,
    audit::{Entry, Outcome},
    dispatch::{Perform, Performed},
    gate::Doorway,
    now_millis,
};

const MAX_CAUSE_CHARS: usize = 400;
/// Repeated failures from one address leave one row, since anyone can cause them.
const AUDITED_AS: Declaration = Declaration { name: "SingleSignOn", audit: Audit::Refusals, ..SignIn::DECLARATION };

/// A sign-on under way. Deliberately not `Debug`.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub state: String,
    nonce: String,
    verifier: String,
    /// The page that the caller was on the way to.
    pub next: String,
    started_at: i64,
}

impl Attempt {
    pub const LIFETIME_SECONDS: i64 = 600;

    /// As a cookie's value. It needs no seal: whoever edits their own only fails the provider's checks.
    pub fn encode(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(self).unwrap_or_default())
    }

    pub fn decode(text: &str) -> Option<Self> {
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(text).ok()?).ok()
    }
}

/// The query with which the provider sends the browser back.
#[derive(Default, Deserialize)]
pub struct Callback {
    #[serde(default)]
    pub state: String,
    code: Option<String>,
    error: Option<String>,
}

impl Callback {
    /// One that cannot be read has no state, and so belongs to no attempt.
    pub fn parse(query: &str) -> Self {
        serde_urlencoded::from_str(query).unwrap_or_default()
    }
}

struct Fault {
    failure: SignOnFailure,
    /// For the log. It never holds a token, a code or the secret.
    cause: String,
    username: Option<String>,
}

impl Fault {
    fn new(failure: SignOnFailure, cause: impl Display) -> Self {
        let cause = cause.to_string().chars().filter(|c| !c.is_control()).take(MAX_CAUSE_CHARS).collect();
        Self { failure, cause, username: None }
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self::new(SignOnFailure::Internal, problem)
    }
}

impl Perform for GetSignInOptions {
    async fn perform(self, (): (), Doorway { service, .. }: Doorway) -> Performed<Self> {
        Ok(SignInOptions { provider: service.provider.as_ref().map(|provider| provider.settings.name.clone()) }.into())
    }
}

impl Service {
    pub fn has_identity_provider(&self) -> bool {
        self.provider.is_some()
    }

    /// Returns the provider's URL to send the browser to, and the attempt for the browser to keep.
    pub async fn begin_sign_on(&self, context: &Context, next: String) -> Result<(String, Attempt), SignOnFailure> {
        let provider = self.provider.as_ref().ok_or(SignOnFailure::Unavailable)?;
        self.reported(context, provider.begin(next).await).await
    }

    /// Opens a session. `attempt` is the one that this browser kept for the callback's state.
    pub async fn finish_sign_on(
        &self,
        context: &Context,
        attempt: Option<Attempt>,
        callback: Callback,
    ) -> Result<(), SignOnFailure> {
        let provider = self.provider.as_ref().ok_or(SignOnFailure::Unavailable)?;
        let finish = async {
            let oldest = now_millis() - Attempt::LIFETIME_SECONDS * 1000;
            let attempt = attempt.filter(|attempt| attempt.state == callback.state && attempt.started_at > oldest);
            let attempt =
                attempt.ok_or_else(|| Fault::new(SignOnFailure::Expired, "the browser has no such attempt"))?;
            match (callback.error.as_deref(), callback.code) {
                (None, Some(code)) => self.admit_person(context, provider.identify(code, attempt).await?).await,
                (Some("access_denied"), _) => Err(Fault::new(SignOnFailure::Declined, "the provider denied access")),
                (error, _) => {
                    let answer = error.unwrap_or("without a code");
                    Err(Fault::new(SignOnFailure::Unverified, format_args!("the provider answered {answer}")))
                }
            }
        };
        self.reported(context, finish.await).await
    }

    async fn admit_person(&self, context: &Context, person: Person) -> Result<(), Fault> {
        let mut disabled = None;
        let record = |before: &Directory, after: &mut Directory| {
            if let Some((username, _)) = person.find(before).filter(|(_, user)| user.disabled) {
                disabled = Some(username.clone());
                return Err(Problem::new(403, "the user is disabled"));
            }
            person.record(after);
            Ok(())
        };
        let directory = self.access.change(record).await.map_err(|problem| match disabled {
            Some(_) => Fault { username: disabled, ..Fault::new(SignOnFailure::Disabled, problem) },
            None => problem.into(),
        })?;
        let (username, user) = person.find(&directory).ok_or_else(|| Problem::new(500, "the user was not stored"))?;
        let entry = Entry { context, actor: Some(username), operation: &AUDITED_AS, resource: None };
        self.audit(entry, Outcome::Succeeded).await?;
        Ok(open_session(&context.visit, user).await?)
    }

    async fn reported<T>(&self, context: &Context, result: Result<T, Fault>) -> Result<T, SignOnFailure> {
        let Fault { failure, cause, username } = match result {
            Ok(value) => return Ok(value),
            Err(fault) => fault,
        };
        tracing::warn!(%cause, "a single sign-on failed");
        let is_refusal = matches!(failure, SignOnFailure::Declined | SignOnFailure::Disabled);
        let reason = format!("oidc:{}", failure.code());
        let entry = Entry { context, actor: username.as_deref(), operation: &AUDITED_AS, resource: Some(&reason) };
        // The sign-on has failed either way, and a database that fails is logged.
        _ = self.audit_refusal(entry, if is_refusal { Outcome::Denied } else { Outcome::Failed }).await;
        Err(failure)
    }
}
