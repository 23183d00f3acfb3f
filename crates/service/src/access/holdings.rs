//! Which policies a user holds, and through what.

use std::borrow::Cow;

use model::access::{BuiltIn, PROJECT_MEMBER_POLICY, Statement};
use store::directory::{Directory, Project, User};

pub struct Holding<'a> {
    pub policy: &'a str,
    pub via: String,
    pub statements: Cow<'a, [Statement]>,
}

pub fn holdings<'a>(directory: &'a Directory, username: &str, user: &'a User) -> Vec<Holding<'a>> {
    let attached =
        |policy: &'a String, via: String| Holding { policy, via, statements: statements_of(directory, policy) };
    let mut held: Vec<Holding> = user.policies.iter().map(|policy| attached(policy, "directly".into())).collect();
    let mut groups = user.all_groups();
    groups.retain(|name| directory.groups.contains_key(*name));
    for name in &groups {
        held.extend(
            directory.groups[*name].policies.iter().map(|policy| attached(policy, format!("through group {name}"))),
        );
    }
    for (key, project) in &directory.projects {
        if project.users.contains(username) || project.groups.iter().any(|group| groups.contains(group)) {
            let via = format!("through project {key}");
            held.push(Holding { policy: PROJECT_MEMBER_POLICY, via, statements: membership(project).into() });
        }
    }
    held
}

pub(super) fn statements_held(directory: &Directory, username: &str, user: &User) -> Vec<Statement> {
    holdings(directory, username, user).into_iter().flat_map(|held| held.statements.into_owned()).collect()
}

pub(super) fn statements_of<'a>(directory: &'a Directory, policy: &str) -> Cow<'a, [Statement]> {
    match (BuiltIn::named(policy), directory.policies.get(policy)) {
        (Some(built_in), _) => built_in.statements().into(),
        (None, stored) => stored.map_or(&[][..], |policy| &policy.statements).into(),
    }
}

pub(super) fn membership(project: &Project) -> Vec<Statement> {
    let template = BuiltIn::named(PROJECT_MEMBER_POLICY);
    template.map(|policy| policy.statements_for(&project.supervisor, &project.namespace)).unwrap_or_default()
}
