//! Two rules that hold for every change that one caller makes to the records, whichever the operation.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Problem,
    access::{ADMIN_POLICY, Action, Effect, Grants, Resource, Statement},
};
use store::directory::{Directory, Group, Policy, Project, User};

use super::holdings::{membership, statements_held, statements_of};

type Statements = BTreeSet<Statement>;

/// Nobody gives or takes away more than they hold. Lifting a Deny gives as much as adding an Allow,
/// and setting a user's password takes all that the user has.
pub fn guard(before: &Directory, after: &Directory, grants: &Grants) -> Result<(), Problem> {
    let mut at_stake = Statements::new();
    let mut differing = |old: Statements, new: Statements| at_stake.extend(old.symmetric_difference(&new).cloned());

    for (_, old, new) in changed(&before.policies, &after.policies) {
        let statements = |policy: Option<&Policy>| policy.iter().flat_map(|it| it.statements.clone()).collect();
        differing(statements(old), statements(new));
    }
    for (_, old, new) in changed(&before.groups, &after.groups) {
        let holder = |group: Option<&Group>| User {
            policies: group.map(|it| it.policies.clone()).unwrap_or_default(),
            ..User::default()
        };
        differing(Statements::new(), reattached(before, after, &holder(old), &holder(new)));
    }
    for (_, old, new) in changed(&before.projects, &after.projects) {
        let members = |it: Option<&Project>| it.map(|it| (it.users.clone(), it.groups.clone())).unwrap_or_default();
        if let Some(project) = old.or(new).filter(|_| members(old) != members(new)) {
            differing(Statements::new(), membership(project).into_iter().collect());
        }
    }
    for (name, old, new) in changed(&before.users, &after.users) {
        let entrance = |user: Option<&User>| user.map(|it| (it.password_hash.clone(), it.disabled));
        let (had, has) = (held(before, name, old), held(after, name, new));
        if entrance(old) != entrance(new) {
            differing(Statements::new(), had.union(&has).filter(|it| it.effect == Effect::Allow).cloned().collect());
        }
        let nobody = User::default();
        differing(Statements::new(), reattached(before, after, old.unwrap_or(&nobody), new.unwrap_or(&nobody)));
        differing(had, has);
    }

    let Some((action, resource)) = at_stake.iter().find_map(|statement| grants.lacks(statement)) else { return Ok(()) };
    // The statement may be from a policy or a project that the caller is not to know of.
    let sees_all = grants.allows(Action::IamListPolicies, Resource::Record("policy", "*"))
        && (grants.allows(Action::ProjectList, Resource::Other(&resource.segments()))
            || changed(&before.policies, &after.policies).next().is_some());
    let which = if sees_all { format!(", and you do not hold all of {action} on {resource}") } else { String::new() };
    Err(Problem::new(403, format!("You cannot give or take away more than you hold{which}.")))
}

/// What comes with the policies and groups that only one of the two has, even if the holder has it another way too.
fn reattached(before: &Directory, after: &Directory, old: &User, new: &User) -> Statements {
    let difference =
        User { policies: &old.policies ^ &new.policies, groups: &old.groups ^ &new.groups, ..User::default() };
    &held(before, "", Some(&difference)) | &held(after, "", Some(&difference))
}

/// Some enabled user keeps everything, and not merely by an identity provider's word, which it can withdraw.
pub fn keep_an_admin(before: &Directory, after: &Directory) -> Result<(), Problem> {
    let has_admin = |directory: &Directory| {
        let everything = statements_of(directory, ADMIN_POLICY);
        directory.users.iter().filter(|(_, user)| !user.disabled).any(|(name, user)| {
            let own = held(directory, name, Some(&User { identity: None, ..user.clone() }));
            let denied = held(directory, name, Some(user)).into_iter().filter(|it| it.effect == Effect::Deny);
            let grants = Grants::from(own.into_iter().chain(denied).collect::<Vec<_>>());
            everything.iter().all(|statement| grants.lacks(statement).is_none())
        })
    };
    match has_admin(after) || !has_admin(before) {
        true => Ok(()),
        false => {
            Err(Problem::new(409, format!("That would leave no admin. First give {ADMIN_POLICY} to another user.")))
        }
    }
}

fn held(directory: &Directory, username: &str, user: Option<&User>) -> Statements {
    user.iter().flat_map(|user| statements_held(directory, username, user)).collect()
}

/// Each record that was added, edited or removed, as it was and as it is.
fn changed<'a, R: PartialEq>(
    before: &'a BTreeMap<String, R>,
    after: &'a BTreeMap<String, R>,
) -> impl Iterator<Item = (&'a String, Option<&'a R>, Option<&'a R>)> {
    let names = before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)));
    names.map(|name| (name, before.get(name), after.get(name))).filter(|(_, old, new)| old != new)
}
