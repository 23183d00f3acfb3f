use model::{
    Problem, Window,
    access::{Action, Resource},
    account::password_fault,
    iam::{NewUser, UserChange, UserRow, description_fault},
    operation::{CreateUser, DeleteUser, GetUser, ListUsers, UpdateUser},
};
use store::directory::{Directory, User};

use super::{Names, check_new_name, end_access, names, refuse_if};
use crate::{
    Caller,
    dispatch::{Output, Perform, Performed},
    gate::{Records, etag_of},
    new_id, now_millis,
    operations::query::search_page,
    timestamp,
};

impl Perform for ListUsers {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let users = records.permitted(records.directory().users.iter().map(|(name, user)| (name.as_str(), user)));
        let words =
            |(name, user): &(&str, &User)| format!("{name}\n{}", user.display_name.as_deref().unwrap_or_default());
        let page = search_page(users, self.q.as_deref(), Window::new(self.limit, self.offset)?, words)?;
        Ok(page.map(|(name, user)| row(name, user, &records.caller)).into())
    }
}

impl Perform for GetUser {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        answer(&records, records.directory())
    }
}

impl Perform for CreateUser {
    async fn perform(self, user: NewUser, records: Records) -> Performed<Self> {
        let NewUser { password, display_name, policies, groups, .. } = user;
        let password_hash = hash(&records, Some(password)).await?;
        let change =
            UserChange { display_name, policies: Some(policies), groups: Some(groups), ..UserChange::default() };
        let create = |directory: &mut Directory| {
            check_new_name("username", &records.name, names(&directory.users))?;
            directory
                .users
                .insert(records.name.clone(), User { id: new_id(), created_at: now_millis(), ..User::default() });
            apply(&records, directory, change, password_hash)
        };
        answer(&records, &records.change(create).await?)
    }
}

impl Perform for UpdateUser {
    async fn perform(self, mut change: UserChange, records: Records) -> Performed<Self> {
        let is_own = change.password.is_some() && records.name == records.caller.viewer.username;
        refuse_if("password", is_own.then(|| "Change your own on your account page, with the current one.".into()))?;
        let password_hash = hash(&records, change.password.take()).await?;
        let update = |directory: &mut Directory| {
            records.require_unchanged(&etag(records.find(&directory.users)?))?;
            apply(&records, directory, change, password_hash)
        };
        answer(&records, &records.change(update).await?)
    }
}

impl Perform for DeleteUser {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let delete = |directory: &mut Directory| {
            records.require_unchanged(&etag(records.find(&directory.users)?))?;
            end_access(directory, &records.name);
            directory.users.remove(&records.name);
            directory.projects.values_mut().for_each(|project| _ = project.users.remove(&records.name));
            Ok(())
        };
        records.change(delete).await.map(|_| ().into())
    }
}

async fn hash(records: &Records, password: Option<String>) -> Result<Option<String>, Problem> {
    let Some(password) = password else { return Ok(None) };
    refuse_if("password", password_fault(&password))?;
    records.service.passwords.hash(password).await.map(Some)
}

fn apply(
    records: &Records,
    directory: &mut Directory,
    change: UserChange,
    password_hash: Option<String>,
) -> Result<(), Problem> {
    let (user, names) = (records.find(&directory.users)?, Names { directory, caller: &records.caller });
    let policies = change.policies.map(|wanted| names.policies(wanted, &user.policies)).transpose()?;
    let groups = change.groups.map(|wanted| names.groups("groups", wanted, &user.groups)).transpose()?;
    refuse_if("displayName", change.display_name.as_deref().and_then(description_fault))?;
    let user = records.find_mut(&mut directory.users)?;
    let is_external = password_hash.is_some() && user.identity.is_some();
    refuse_if("password", is_external.then(|| "This user signs in through the identity provider.".into()))?;

    let ends_access = password_hash.is_some() || (change.disabled == Some(true) && !user.disabled);
    if let Some(name) = change.display_name {
        user.display_name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
    }
    user.password_hash = password_hash.or(user.password_hash.take());
    user.disabled = change.disabled.unwrap_or(user.disabled);
    user.policies = policies.unwrap_or_else(|| user.policies.clone());
    user.groups = groups.unwrap_or_else(|| user.groups.clone());
    if ends_access {
        end_access(directory, &records.name);
    }
    Ok(())
}

/// Of what an edit can set, so that the user's own sign-in does not make one stale.
fn etag(user: &User) -> String {
    etag_of(&(&user.id, &user.display_name, user.disabled, &user.policies, &user.groups))
}

fn answer(records: &Records, directory: &Directory) -> Result<Output<UserRow>, Problem> {
    Ok(Output::tagged(|row| &row.etag, row(&records.name, records.find(&directory.users)?, &records.caller)))
}

fn row(name: &str, user: &User, caller: &Caller) -> UserRow {
    UserRow {
        username: name.into(),
        display_name: user.display_name.clone(),
        issuer: user.identity.as_ref().map(|identity| identity.issuer.clone()),
        disabled: user.disabled,
        policies: user.policies.iter().cloned().collect(),
        groups: user.groups.iter().cloned().collect(),
        claimed_groups: user.identity.iter().flat_map(|identity| identity.groups.clone()).collect(),
        created_at: timestamp(user.created_at),
        etag: etag(user),
        can: caller
            .can(Resource::Record("user", name), &[Action::IamUpdateUser, Action::IamDeleteUser, Action::IamSimulate]),
    }
}
