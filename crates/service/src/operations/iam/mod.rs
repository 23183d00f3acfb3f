//! Users, groups and policies.

mod groups;
mod policies;
mod simulator;
mod users;

use std::collections::{BTreeMap, BTreeSet};

use model::{
    FieldError, Problem,
    access::{Action, BuiltIn, PROJECT_MEMBER_POLICY, Resource},
    iam::record_name_fault,
};
use store::directory::Directory;

use crate::Caller;

pub fn refuse_if(field: &str, fault: Option<String>) -> Result<(), Problem> {
    fault.map_or(Ok(()), |message| Err(Problem::invalid(vec![FieldError::new(field, message)])))
}

/// Refuses a name that is malformed, or taken in any letter case.
pub fn check_new_name<'a>(field: &str, name: &str, mut taken: impl Iterator<Item = &'a str>) -> Result<(), Problem> {
    refuse_if(field, record_name_fault(name))?;
    let lower = name.to_lowercase();
    match taken.any(|other| other.to_lowercase() == lower) {
        true => Err(Problem::of_fields(409, vec![FieldError::new(field, "This name is taken.")])),
        false => Ok(()),
    }
}

pub fn names<R>(records: &BTreeMap<String, R>) -> impl Iterator<Item = &str> {
    records.keys().map(String::as_str)
}

/// The names in a list field, each of which has to exist.
pub fn existing(
    field: &str,
    names: impl IntoIterator<Item = String>,
    fault: impl Fn(&str) -> Option<String>,
) -> Result<BTreeSet<String>, Problem> {
    let names: Vec<String> = names.into_iter().collect();
    let at = |(index, name): (usize, &String)| Some(FieldError::new(format!("{field}[{index}]"), fault(name)?));
    let errors: Vec<FieldError> = names.iter().enumerate().filter_map(at).collect();
    if errors.is_empty() { Ok(names.into_iter().collect()) } else { Err(Problem::invalid(errors)) }
}

pub fn existing_users(field: &str, names: Vec<String>, directory: &Directory) -> Result<BTreeSet<String>, Problem> {
    let names = names.into_iter().map(|name| name.trim().to_lowercase());
    existing(field, names, |name| (!directory.users.contains_key(name)).then(|| format!("There is no user {name}.")))
}

pub fn existing_groups(field: &str, names: Vec<String>, directory: &Directory) -> Result<BTreeSet<String>, Problem> {
    existing(field, names, |name| (!directory.groups.contains_key(name)).then(|| format!("There is no group {name}.")))
}

fn attachable_policies(names: Vec<String>, directory: &Directory) -> Result<BTreeSet<String>, Problem> {
    existing("policies", names, |name| match name {
        PROJECT_MEMBER_POLICY => Some("This is held through a project: add members there.".into()),
        _ if BuiltIn::named(name).is_some() || directory.policies.contains_key(name) => None,
        _ => Some(format!("There is no policy {name}.")),
    })
}

/// Those of these records that the caller may list.
fn visible<'a>(caller: &Caller, kind: &str, list: Action, names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let rules = caller.grants.rules(list);
    names.filter(|name| rules.allows(Resource::Record(kind, name))).cloned().collect()
}

/// Ends a user's sign-ins and tokens for good.
pub fn end_access(directory: &mut Directory, username: &str) {
    if let Some(user) = directory.users.get_mut(username) {
        user.session_epoch += 1;
        directory.tokens.retain(|_, token| token.user_id != user.id);
    }
}
