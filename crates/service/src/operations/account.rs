//! Signing in and out, one's password, and one's sign-ins.

use std::sync::Arc;

use model::{
    Credentials, FieldError, Page, Problem, Window,
    account::{MAX_CREDENTIAL_BYTES, PasswordChange, SignInRow, password_fault},
    operation::{ChangePassword, EndSignIn, GetViewer, ListSignIns, Operation, SignIn, SignOut},
};
use store::{StoredSession, directory::Directory};

use crate::{
    Caller,
    access::{SignedIn, hash_of, open_session, sha256},
    audit::{Entry, Outcome},
    dispatch::{Perform, Performed},
    gate::{Doorway, OwnSession},
    storage_failed, timestamp,
};

impl Perform for SignIn {
    async fn perform(self, credentials: Credentials, Doorway { service, context }: Doorway) -> Performed<Self> {
        let wrong = || Problem::new(401, "The user name or the password is wrong.");
        let (username, password) = (credentials.username.trim().to_lowercase(), credentials.password);
        if username.len().max(password.len()) > MAX_CREDENTIAL_BYTES {
            return Err(wrong());
        }
        let directory = service.access.latest_directory().await?;
        let user = directory.users.get(&username);
        let stored = user.filter(|user| !user.disabled).and_then(|user| user.password_hash.clone());
        let verified = service.passwords.verify(&username, context.visit.address, password, stored).await;

        // An unknown name is left out: it is often a password typed into the wrong field.
        let entry =
            Entry { context: &context, actor: user.map(|_| &*username), operation: &Self::DECLARATION, resource: None };
        match verified {
            Ok(verified) => {
                _ = service.audit(entry, if verified { Outcome::Succeeded } else { Outcome::Denied }).await?
            }
            Err(_) => service.audit_once(entry, Outcome::Failed).await?,
        }
        let verified = verified?;
        let user = user.filter(|_| verified).ok_or_else(wrong)?;
        open_session(&context.visit, user).await?;
        Ok(Caller::new(directory.clone(), |other| other.id == user.id, 0, None).ok_or_else(wrong)?.viewer.into())
    }
}

impl Perform for SignOut {
    async fn perform(self, (): (), own: OwnSession) -> Performed<Self> {
        Ok(own.visit.session.flush().await.map_err(storage_failed)?.into())
    }
}

impl Perform for GetViewer {
    async fn perform(self, (): (), caller: Arc<Caller>) -> Performed<Self> {
        Ok(caller.viewer.clone().into())
    }
}

impl Perform for ChangePassword {
    async fn perform(self, change: PasswordChange, own: OwnSession) -> Performed<Self> {
        let (username, stored) = (&own.caller.viewer.username, &own.caller.user.password_hash);
        if stored.is_none() {
            return Err(Problem::new(409, "You sign in through the identity provider, so change your password there."));
        }
        if let Some(fault) = password_fault(&change.new_password) {
            return Err(Problem::invalid(vec![FieldError::new("newPassword", fault)]));
        }
        let wrong = || Problem::invalid(vec![FieldError::new("currentPassword", "This is not your password.")]);
        if !own.passwords().verify(username, own.visit.address, change.current_password, stored.clone()).await? {
            return Err(wrong());
        }
        let password_hash = own.passwords().hash(change.new_password).await?;
        let set = |_: &Directory, after: &mut Directory| {
            let user = after.users.get_mut(username).filter(|user| user.password_hash == *stored).ok_or_else(wrong)?;
            (user.password_hash, user.session_epoch) = (Some(password_hash), user.session_epoch + 1);
            user.spared_session = own.visit.session.id().as_ref().map(hash_of);
            Ok(())
        };
        own.access().change(set).await?;
        Ok(().into())
    }
}

impl Perform for ListSignIns {
    async fn perform(self, (): (), own: OwnSession) -> Performed<Self> {
        let row = |(session, signed_in): (StoredSession, SignedIn)| SignInRow {
            id: public_id(&session),
            current: is_current(&session, &own),
            address: signed_in.address,
            user_agent: signed_in.user_agent,
            created_at: timestamp(session.created_at),
            expires_at: timestamp(session.expires_at),
        };
        let rows = own.access().sign_ins(&own.caller.user).await?.into_iter().map(row).collect();
        let page: Page<SignInRow> = Window::new(self.limit, self.offset)?.cut(rows);
        Ok(page.into())
    }
}

impl Perform for EndSignIn {
    async fn perform(self, (): (), own: OwnSession) -> Performed<Self> {
        let sign_ins = own.access().sign_ins(&own.caller.user).await?;
        let found = sign_ins.iter().find(|(session, _)| public_id(session) == self.id);
        let (session, _) = found.ok_or_else(|| Problem::not_found("That sign-in"))?;
        Ok(own.access().end_session(&session.id_hash).await.map_err(storage_failed)?.into())
    }
}

fn is_current(session: &StoredSession, own: &OwnSession) -> bool {
    own.visit.session.id().is_some_and(|id| hash_of(&id) == session.id_hash)
}

fn public_id(session: &StoredSession) -> String {
    sha256(&session.id_hash)[..16].into()
}
