use std::time::Instant;

use anyhow::ensure;
use model::{
    Credentials, Problem, Viewer,
    operation::{GetViewer, Operation, SignIn, SignOut},
};
use rand::distr::{Alphanumeric, SampleString};
use store::{ADMIN_POLICY, NewUser};

use crate::{
    Service,
    access::USER_KEY,
    audit::{Entry, Outcome},
    dispatch::{Perform, Performed},
    gate::{Doorway, OwnSession},
    new_id, now_millis, storage_failed,
};

const MIN_PASSWORD_CHARS: usize = 8;
const MAX_CREDENTIAL_BYTES: usize = 1024;
const GENERATED_PASSWORD_CHARS: usize = 24;

/// Returns the password if it had to be generated.
pub async fn create_first_admin(service: &Service, chosen: Option<String>) -> anyhow::Result<Option<String>> {
    if service.store.has_users().await? {
        return Ok(None);
    }
    let generate = || Alphanumeric.sample_string(&mut rand::rng(), GENERATED_PASSWORD_CHARS);
    let password = chosen.clone().unwrap_or_else(generate);
    ensure!(
        password.chars().count() >= MIN_PASSWORD_CHARS && password.len() <= MAX_CREDENTIAL_BYTES,
        "CAPSTAN_ADMIN_PASSWORD must have from {MIN_PASSWORD_CHARS} characters to {MAX_CREDENTIAL_BYTES} bytes"
    );
    let password_hash = &service.passwords.turn().await?.hash(password.clone()).await?;
    let admin = NewUser {
        id: &new_id(),
        username: "admin",
        password_hash,
        policies: &[ADMIN_POLICY],
        created_at: now_millis(),
    };
    // Another replica may have been first.
    let created = service.store.create_user(&admin).await?;
    Ok((created && chosen.is_none()).then_some(password))
}

impl Perform for SignIn {
    async fn perform(self, credentials: Credentials, Doorway { service, context }: Doorway) -> Performed<Self> {
        let wrong = || Problem::new(401, "The user name or the password is wrong.");
        let (username, password) = (credentials.username.trim().to_lowercase(), credentials.password);
        if username.len().max(password.len()) > MAX_CREDENTIAL_BYTES || username.contains(char::is_control) {
            return Err(wrong());
        }
        // Checked again after the wait, or guesses sent together would all pass before the first had failed.
        service.throttle.check(&username, context.address, Instant::now())?;
        let turn = service.passwords.turn().await?;
        service.throttle.check(&username, context.address, Instant::now())?;

        let user = service.store.user_by_name(&username).await.map_err(storage_failed)?;
        let verified = turn.verify(password, user.as_ref().and_then(|user| user.password_hash.clone())).await?;
        if !verified {
            service.throttle.record_failure(&username, context.address, Instant::now());
        }
        drop(turn);

        // An unknown name is left out: it is often a password typed into the wrong field.
        let actor = user.as_ref().map(|user| user.username.as_str());
        let entry = Entry { context: &context, actor, operation: &Self::DECLARATION, resource: None };
        service.audit(entry, if verified { Outcome::Succeeded } else { Outcome::Denied }).await?;
        let user = user.filter(|_| verified).ok_or_else(wrong)?;

        context.session.cycle_id().await.map_err(storage_failed)?;
        context.session.insert(USER_KEY, &user.id).await.map_err(storage_failed)?;
        Ok(Viewer { id: user.id, username: user.username }.into())
    }
}

impl Perform for SignOut {
    async fn perform(self, (): (), own: OwnSession) -> Performed<Self> {
        Ok(own.session.flush().await.map_err(storage_failed)?.into())
    }
}

impl Perform for GetViewer {
    async fn perform(self, (): (), own: OwnSession) -> Performed<Self> {
        Ok(own.caller.viewer.clone().into())
    }
}
