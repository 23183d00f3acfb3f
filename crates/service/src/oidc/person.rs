//! From an identity provider's claims to a user.

use std::collections::BTreeSet;

use model::iam::record_name_fault;
use serde_json::Value;
use store::directory::{Directory, Identity, User};

use super::OidcSettings;
use crate::{access::sha256, admin::FIRST_ADMIN, new_id, now_millis};

const MAX_GROUPS: usize = 200;
const MAX_NAME_CHARS: usize = 100;

pub struct Person {
    issuer: String,
    subject: String,
    /// Only ever a suggestion for a new user's name: people can often choose their own.
    suggested_name: String,
    display_name: Option<String>,
    groups: BTreeSet<String>,
}

/// A claim by its whole name, which may be a URL, or else by a path such as `realm_access.roles`.
pub fn claim<'a>(claims: &'a Value, name: &str) -> Option<&'a Value> {
    let nested = || name.split('.').try_fold(claims, |value, key| value.get(key));
    claims.get(name).or_else(nested).filter(|value| !value.is_null())
}

impl Person {
    /// Each claim comes from the first source that has it.
    pub fn new(settings: &OidcSettings, subject: String, sources: &[Value]) -> Self {
        let find = |name: &str| sources.iter().find_map(|claims| claim(claims, name));
        let text = |name: &str| find(name).and_then(Value::as_str);
        let groups = match find(&settings.groups_claim) {
            Some(Value::Array(groups)) => groups.iter().collect(),
            one => Vec::from_iter(one),
        };
        let groups = groups.into_iter().filter_map(Value::as_str).filter(|name| record_name_fault(name).is_none());
        let printable = |name: &str| name.trim().chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARS).collect();
        let suggested = ["preferred_username", "email", "name"].into_iter().find_map(|name| as_username(text(name)?));
        Self {
            issuer: settings.issuer.clone(),
            subject,
            suggested_name: suggested.unwrap_or_else(|| "user".into()),
            display_name: text("name").map(printable).filter(|name: &String| !name.is_empty()),
            groups: groups.map(String::from).collect(),
        }
    }

    pub fn find<'a>(&self, directory: &'a Directory) -> Option<(&'a String, &'a User)> {
        let is_them = |identity: &Identity| identity.issuer == self.issuer && identity.subject == self.subject;
        directory.users.iter().find(|(_, user)| user.identity.as_ref().is_some_and(is_them))
    }

    /// Notes a sign-in on their user, whom it makes, with no grants, the first time.
    pub fn record(&self, directory: &mut Directory) {
        let username = self.find(directory).map_or_else(|| self.free_name(directory), |(name, _)| name.clone());
        // Those that Capstan has are never cut off, since one may carry a Deny.
        let (mut groups, unknown): (BTreeSet<String>, BTreeSet<String>) =
            self.groups.iter().cloned().partition(|name| directory.groups.contains_key(name));
        groups.extend(unknown.into_iter().take(MAX_GROUPS.saturating_sub(groups.len())));
        let (issuer, subject, now) = (self.issuer.clone(), self.subject.clone(), now_millis());
        let new = || User { id: new_id(), display_name: self.display_name.clone(), created_at: now, ..User::default() };
        directory.users.entry(username).or_insert_with(new).identity =
            Some(Identity { issuer, subject, groups, signed_in_at: now });
    }

    fn free_name(&self, directory: &Directory) -> String {
        // `admin` stays free even when it has been deleted, for `capstan admin reset-password` to make again.
        let is_taken = |name: &str| {
            name == FIRST_ADMIN
                || directory.users.contains_key(name)
                || directory.projects.values().any(|project| project.users.contains(name))
        };
        let (mut name, mut hash) = (self.suggested_name.clone(), self.subject.clone());
        while is_taken(&name) {
            hash = sha256(hash);
            name = format!("{}-{}", self.suggested_name, &hash[..6]);
        }
        name
    }
}

/// ASCII only, so that no letter of another script can pass for one in a colleague's name.
fn as_username(text: &str) -> Option<String> {
    let words =
        text.split(|c: char| !c.is_ascii_alphanumeric() && !"._-@+".contains(c)).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    name.truncate(MAX_NAME_CHARS);
    record_name_fault(&name).is_none().then_some(name)
}
