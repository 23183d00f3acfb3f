use model::{
    Problem, Window,
    access::{Action, Resource},
    iam::{GroupChange, GroupRow, NewGroup, description_fault},
    operation::{CreateGroup, DeleteGroup, GetGroup, ListGroups, UpdateGroup},
};
use store::directory::{Directory, Group, User};

use super::{Names, check_new_name, names, refuse_if, visible};
use crate::{
    Caller,
    dispatch::{Output, Perform, Performed},
    gate::{Records, etag_of},
    operations::query::search_page,
};

impl Perform for ListGroups {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let directory = records.directory();
        let groups = records.permitted(directory.groups.iter().map(|(name, group)| (name.as_str(), group)));
        let words = |(name, group): &(&str, &Group)| format!("{name}\n{}", group.description);
        let page = search_page(groups, self.q.as_deref(), Window::new(self.limit, self.offset)?, words)?;
        Ok(page.map(|(name, group)| row(name, group, directory, &records.caller)).into())
    }
}

impl Perform for GetGroup {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        answer(&records, records.directory())
    }
}

impl Perform for CreateGroup {
    async fn perform(
        self,
        NewGroup { description, policies, members, .. }: NewGroup,
        records: Records,
    ) -> Performed<Self> {
        let change = GroupChange { description: Some(description), policies: Some(policies), members: Some(members) };
        let create = |directory: &mut Directory| {
            check_new_name("name", &records.name, names(&directory.groups))?;
            directory.groups.insert(records.name.clone(), Group::default());
            apply(&records, directory, change)
        };
        answer(&records, &records.change(create).await?)
    }
}

impl Perform for UpdateGroup {
    async fn perform(self, change: GroupChange, records: Records) -> Performed<Self> {
        let update = |directory: &mut Directory| {
            records.require_unchanged(&answer(&records, directory)?.value.etag)?;
            apply(&records, directory, change)
        };
        answer(&records, &records.change(update).await?)
    }
}

impl Perform for DeleteGroup {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let delete = |directory: &mut Directory| {
            records.require_unchanged(&answer(&records, directory)?.value.etag)?;
            directory.groups.remove(&records.name);
            directory.users.values_mut().for_each(|user| _ = user.groups.remove(&records.name));
            directory.projects.values_mut().for_each(|project| _ = project.groups.remove(&records.name));
            Ok(())
        };
        records.change(delete).await.map(|_| ().into())
    }
}

fn apply(records: &Records, directory: &mut Directory, change: GroupChange) -> Result<(), Problem> {
    refuse_if("description", change.description.as_deref().and_then(description_fault))?;
    let (group, names) = (records.find(&directory.groups)?, Names { directory, caller: &records.caller });
    let policies = change.policies.map(|wanted| names.policies(wanted, &group.policies)).transpose()?;
    if let Some(members) =
        change.members.map(|wanted| names.users("members", wanted, &Default::default())).transpose()?
    {
        // Members whom the caller was not shown are not theirs to drop.
        let shown = records.caller.grants.rules(Action::IamListUsers);
        for (name, user) in &mut directory.users {
            if members.contains(name) {
                user.groups.insert(records.name.clone());
            } else if shown.allows(Resource::Record("user", name)) {
                user.groups.remove(&records.name);
            }
        }
    }
    let group = records.find_mut(&mut directory.groups)?;
    group.description = change.description.unwrap_or_else(|| group.description.clone());
    group.policies = policies.unwrap_or_else(|| group.policies.clone());
    Ok(())
}

fn answer(records: &Records, directory: &Directory) -> Result<Output<GroupRow>, Problem> {
    Ok(Output::tagged(
        |row| &row.etag,
        row(&records.name, records.find(&directory.groups)?, directory, &records.caller),
    ))
}

fn row(name: &str, group: &Group, directory: &Directory, caller: &Caller) -> GroupRow {
    let users = |is_member: &dyn Fn(&User) -> bool| {
        let members = directory.users.iter().filter(|(_, user)| is_member(user));
        visible(caller, "user", Action::IamListUsers, members.map(|(name, _)| name))
    };
    let members = users(&|user| user.groups.contains(name));
    GroupRow {
        name: name.into(),
        description: group.description.clone(),
        policies: group.policies.iter().cloned().collect(),
        claimed_members: users(&|user| user.identity.as_ref().is_some_and(|identity| identity.groups.contains(name))),
        etag: etag_of(&(group, &members)),
        members,
        can: caller.can(Resource::Record("group", name), &[Action::IamUpdateGroup, Action::IamDeleteGroup]),
    }
}
