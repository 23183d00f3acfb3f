use std::borrow::Cow;

use model::{
    Problem, Window,
    access::{Action, BUILT_IN, BuiltIn, Resource, check_statements},
    iam::{NewPolicy, PolicyChange, PolicyRow, description_fault},
    operation::{CreatePolicy, DeletePolicy, GetPolicy, ListPolicies, UpdatePolicy},
};
use store::directory::{Directory, Policy};

use super::{check_new_name, names, refuse_if, visible};
use crate::{
    Caller,
    dispatch::{Output, Perform, Performed},
    gate::{Records, etag_of},
    operations::query::search_page,
};

impl Perform for ListPolicies {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let words = |(name, policy): &(&str, Cow<Policy>)| format!("{name}\n{}", policy.description);
        let policies = records.permitted(all(records.directory()));
        let page = search_page(policies, self.q.as_deref(), Window::new(self.limit, self.offset)?, words)?;
        Ok(page.map(|(name, policy)| row(name, &policy, records.directory(), &records.caller)).into())
    }
}

impl Perform for GetPolicy {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        answer(&records, records.directory())
    }
}

impl Perform for CreatePolicy {
    async fn perform(self, NewPolicy { description, statements, .. }: NewPolicy, records: Records) -> Performed<Self> {
        let create = |directory: &mut Directory| {
            let built_in = BUILT_IN.iter().map(|policy| policy.name);
            check_new_name("name", &records.name, names(&directory.policies).chain(built_in))?;
            let change = PolicyChange { description: Some(description), statements: Some(statements) };
            apply(directory.policies.entry(records.name.clone()).or_default(), change)
        };
        answer(&records, &records.change(create).await?)
    }
}

impl Perform for UpdatePolicy {
    async fn perform(self, change: PolicyChange, records: Records) -> Performed<Self> {
        answer(&records, &records.change(|directory| apply(editable(&records, directory)?, change)).await?)
    }
}

impl Perform for DeletePolicy {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let delete = |directory: &mut Directory| {
            editable(&records, directory)?;
            let of_users = directory.users.values().map(|user| &user.policies);
            let mut attachments = of_users.chain(directory.groups.values().map(|group| &group.policies));
            if attachments.any(|policies| policies.contains(&records.name)) {
                return Err(Problem::new(409, "Users or groups still hold this policy. Take it from them first."));
            }
            directory.policies.remove(&records.name);
            Ok(())
        };
        records.change(delete).await.map(|_| ().into())
    }
}

/// The built-in ones first.
fn all(directory: &Directory) -> impl Iterator<Item = (&str, Cow<'_, Policy>)> {
    let record = |policy: &BuiltIn| Policy { description: policy.description.into(), statements: policy.statements() };
    let built_in = BUILT_IN.iter().map(move |policy| (policy.name, Cow::Owned(record(policy))));
    built_in.chain(directory.policies.iter().map(|(name, policy)| (name.as_str(), Cow::Borrowed(policy))))
}

fn editable<'a>(records: &Records, directory: &'a mut Directory) -> Result<&'a mut Policy, Problem> {
    if BuiltIn::named(&records.name).is_some() {
        return Err(Problem::new(409, "A built-in policy cannot be changed. Copy it, and change the copy."));
    }
    let policy = records.find_mut(&mut directory.policies)?;
    records.require_unchanged(&etag_of(policy))?;
    Ok(policy)
}

fn apply(policy: &mut Policy, change: PolicyChange) -> Result<(), Problem> {
    if let Some(description) = change.description {
        refuse_if("description", description_fault(&description))?;
        policy.description = description;
    }
    if let Some(drafts) = change.statements {
        policy.statements = check_statements("statements", &drafts).map_err(Problem::invalid)?;
    }
    Ok(())
}

fn answer(records: &Records, directory: &Directory) -> Result<Output<PolicyRow>, Problem> {
    let (name, policy) = all(directory).find(|(name, _)| *name == records.name).ok_or_else(|| records.not_found())?;
    Ok(Output::tagged(|row| &row.etag, row(name, &policy, directory, &records.caller)))
}

fn row(name: &str, policy: &Policy, directory: &Directory, caller: &Caller) -> PolicyRow {
    let built_in = BuiltIn::named(name).is_some();
    let users = directory.users.iter().filter(|(_, user)| user.policies.contains(name)).map(|(name, _)| name);
    let groups = directory.groups.iter().filter(|(_, group)| group.policies.contains(name)).map(|(name, _)| name);
    let edits: &[Action] = if built_in { &[] } else { &[Action::IamUpdatePolicy, Action::IamDeletePolicy] };
    PolicyRow {
        name: name.into(),
        description: policy.description.clone(),
        built_in,
        statements: policy.statements.clone(),
        users: visible(caller, "user", Action::IamListUsers, users),
        groups: visible(caller, "group", Action::IamListGroups, groups),
        etag: etag_of(policy),
        can: caller.can(Resource::Record("policy", name), edits),
    }
}
