//! Ways in that need no sign-in, for whoever runs Capstan.

use anyhow::{Context, bail};
use model::{
    Problem,
    access::{ADMIN_POLICY, Resource},
    account::password_fault,
};
use rand::distr::{Alphanumeric, SampleString};
use store::{
    AuditRow, Store,
    directory::{Directory, User},
};

use crate::{Access, Service, new_id, now_millis, operations::iam::end_access, password::Passwords};

pub(crate) const FIRST_ADMIN: &str = "admin";
const GENERATED_PASSWORD_CHARS: usize = 24;

fn generate_password() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), GENERATED_PASSWORD_CHARS)
}

fn new_admin() -> User {
    User { id: new_id(), policies: [ADMIN_POLICY.into()].into(), created_at: now_millis(), ..User::default() }
}

/// Returns the password if it had to be generated.
pub(crate) async fn create_first_admin(service: &Service, chosen: Option<String>) -> anyhow::Result<Option<String>> {
    if !service.access.directory().await?.users.is_empty() {
        return Ok(None);
    }
    let password = chosen.clone().unwrap_or_else(generate_password);
    if let Some(fault) = password_fault(&password) {
        bail!("CAPSTAN_ADMIN_PASSWORD cannot be used. {fault}");
    }
    let admin = User { password_hash: Some(service.passwords.hash(password.clone()).await?), ..new_admin() };
    let create = |before: &Directory, after: &mut Directory| {
        // Another replica may have been first.
        after.users.extend(before.users.is_empty().then(|| (FIRST_ADMIN.into(), admin.clone())));
        Ok(())
    };
    let created = service.access.change(create).await?.users.get(FIRST_ADMIN) == Some(&admin);
    Ok((created && chosen.is_none()).then_some(password))
}

/// Gives a user a new password, which it returns, enables them, and ends their sign-ins and tokens.
/// User `admin` is also made again if need be, and left with the admin policy alone.
pub async fn reset_password(database_url: &str, username: &str) -> anyhow::Result<String> {
    let store = Store::open(database_url).await.context("the database cannot be opened")?;
    let (username, password) = (username.trim().to_lowercase(), generate_password());
    let password_hash = Passwords::default().hash(password.clone()).await?;
    let reset = |before: &Directory, after: &mut Directory| {
        if before.users.is_empty() {
            return Err(Problem::new(404, "this database has no users: check CAPSTAN_DATA_DIR or DATABASE_URL"));
        }
        if username == FIRST_ADMIN {
            let admin = after.users.entry(username.clone()).or_insert_with(new_admin);
            // Any other policy or group could carry a Deny.
            (admin.policies, admin.groups) = Default::default();
            admin.policies.insert(ADMIN_POLICY.into());
        }
        let user = after.users.get_mut(&username).filter(|user| user.identity.is_none());
        let user =
            user.ok_or_else(|| Problem::new(404, format!("no user named {username} signs in with a password")))?;
        (user.password_hash, user.disabled) = (Some(password_hash), false);
        end_access(after, &username);
        Ok(())
    };
    Access::start(store.clone()).change(reset).await?;
    audit_command(&store, "ResetPassword", Resource::Record("user", &username)).await;
    Ok(password)
}

pub(crate) async fn audit_command(store: &Store, operation: &str, resource: Resource<'_>) {
    let row = AuditRow {
        id: new_id(),
        at: now_millis(),
        actor: None,
        token: None,
        address: String::new(),
        interface: "cli".into(),
        operation: operation.into(),
        action: None,
        resource: Some(resource.to_string()),
        outcome: "succeeded".into(),
    };
    // The change has been made, so its result must be shown even if this fails.
    _ = store.insert_audit(&row).await.map_err(crate::storage_failed);
}
