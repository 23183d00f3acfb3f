//! Users, groups and policies as callers see and send them.
//!
//! A row's `etag` goes into `If-Match` when it is changed, and its `can` names the actions that the caller holds on it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::access::{DraftStatement, Statement};

const MAX_NAME_CHARS: usize = 128;
const MAX_DESCRIPTION_CHARS: usize = 500;

/// Why this cannot name a user, a group or a policy. Groups take an identity provider's names, spaces and slashes too.
pub fn record_name_fault(name: &str) -> Option<String> {
    let is_allowed = |c: char| c.is_alphanumeric() || " ._-@+/".contains(c);
    let is_valid =
        name.chars().count() <= MAX_NAME_CHARS && name.chars().all(is_allowed) && name.contains(char::is_alphanumeric);
    (!is_valid).then(|| {
        format!(
            "Give up to {MAX_NAME_CHARS} letters, digits, spaces and . _ - @ + /, with a letter or digit among them."
        )
    })
}

pub fn description_fault(text: &str) -> Option<String> {
    (text.chars().count() > MAX_DESCRIPTION_CHARS).then(|| format!("Use at most {MAX_DESCRIPTION_CHARS} characters."))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UserRow {
    pub username: String,
    pub display_name: Option<String>,
    /// The identity provider through which they sign in. None for a user with a password.
    pub issuer: Option<String>,
    pub disabled: bool,
    pub policies: Vec<String>,
    pub groups: Vec<String>,
    /// The groups that the identity provider named at their last sign-in.
    pub claimed_groups: Vec<String>,
    pub created_at: Timestamp,
    pub etag: String,
    pub can: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct NewUser {
    pub username: String,
    pub password: String,
    pub display_name: Option<String>,
    pub policies: Vec<String>,
    pub groups: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct UserChange {
    pub display_name: Option<String>,
    /// Setting it ends the user's sign-ins and tokens, and so does disabling them.
    pub password: Option<String>,
    pub disabled: Option<bool>,
    pub policies: Option<Vec<String>>,
    pub groups: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GroupRow {
    pub name: String,
    pub description: String,
    pub policies: Vec<String>,
    /// Of those users whom the caller may list.
    pub members: Vec<String>,
    /// Members because the identity provider says so.
    pub claimed_members: Vec<String>,
    pub etag: String,
    pub can: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NewGroup {
    pub name: String,
    pub description: String,
    pub policies: Vec<String>,
    pub members: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroupChange {
    pub description: Option<String>,
    pub policies: Option<Vec<String>>,
    pub members: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PolicyRow {
    pub name: String,
    pub description: String,
    /// It cannot be changed or deleted.
    pub built_in: bool,
    pub statements: Vec<Statement>,
    /// Who holds it directly, of those whom the caller may list.
    pub users: Vec<String>,
    pub groups: Vec<String>,
    pub etag: String,
    pub can: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NewPolicy {
    pub name: String,
    pub description: String,
    pub statements: Vec<DraftStatement>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PolicyChange {
    pub description: Option<String>,
    pub statements: Option<Vec<DraftStatement>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Question {
    pub username: String,
    pub action: String,
    /// The KRN of one thing.
    pub resource: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub allowed: bool,
    /// In one sentence.
    pub reason: String,
    /// Every statement that has a say, the deciding one first.
    pub statements: Vec<Ruling>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub policy: String,
    /// How the user holds the policy: "directly", "through group …" or "through project …".
    pub via: String,
    /// Its place in the policy, from 0.
    pub index: usize,
    pub statement: Statement,
}
