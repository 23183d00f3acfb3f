//! Users, groups and policies.

mod groups;
mod policies;
mod simulator;
mod users;

use std::collections::{BTreeMap, BTreeSet};

use model::{
    FieldError, Problem,
    access::{Action, BUILT_IN, PROJECT_MEMBER_POLICY, Resource},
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

type Set = BTreeSet<String>;

/// Checks the names in a list field. One that the caller may not list counts as missing, unless it is there already.
pub struct Names<'a> {
    pub directory: &'a Directory,
    pub caller: &'a Caller,
}

impl Names<'_> {
    pub fn users(&self, field: &str, wanted: Vec<String>, kept: &Set) -> Result<Set, Problem> {
        let wanted = wanted.iter().map(|name| name.trim().to_lowercase()).collect();
        self.check(field, wanted, kept, ("user", Action::IamListUsers), |name| self.directory.users.contains_key(name))
    }

    pub fn groups(&self, field: &str, wanted: Vec<String>, kept: &Set) -> Result<Set, Problem> {
        self.check(field, wanted, kept, ("group", Action::IamListGroups), |name| {
            self.directory.groups.contains_key(name)
        })
    }

    fn policies(&self, wanted: Vec<String>, kept: &Set) -> Result<Set, Problem> {
        if let Some(index) = wanted.iter().position(|name| name == PROJECT_MEMBER_POLICY) {
            refuse_if(
                &format!("policies[{index}]"),
                Some("This is held through a project: add members there.".into()),
            )?;
        }
        // The built-in ones are no secret.
        let known = kept.iter().cloned().chain(BUILT_IN.iter().map(|policy| policy.name.into())).collect();
        self.check("policies", wanted, &known, ("policy", Action::IamListPolicies), |name| {
            self.directory.policies.contains_key(name)
        })
    }

    fn check(
        &self,
        field: &str,
        wanted: Vec<String>,
        known: &Set,
        (kind, list): (&str, Action),
        exists: impl Fn(&str) -> bool,
    ) -> Result<Set, Problem> {
        let rules = self.caller.grants.rules(list);
        let is_known =
            |name: &String| known.contains(name) || (exists(name) && rules.allows(Resource::Record(kind, name)));
        let missing = |(index, name)| {
            FieldError::new(format!("{field}[{index}]"), format!("There is no {kind} {name} that you may see."))
        };
        let errors: Vec<FieldError> =
            wanted.iter().enumerate().filter(|(_, name)| !is_known(name)).map(missing).collect();
        if errors.is_empty() { Ok(wanted.into_iter().collect()) } else { Err(Problem::invalid(errors)) }
    }
}

/// Those of these records that the caller may list.
fn visible<'a>(caller: &Caller, kind: &str, list: Action, names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let rules = caller.grants.rules(list);
    names.filter(|name| rules.allows(Resource::Record(kind, name))).cloned().collect()
}

/// Ends a user's sign-ins and tokens for good.
pub fn end_access(directory: &mut Directory, username: &str) {
    if let Some(user) = directory.users.get_mut(username) {
        (user.session_epoch, user.spared_session) = (user.session_epoch + 1, None);
        directory.tokens.retain(|_, token| token.user_id != user.id);
    }
}
