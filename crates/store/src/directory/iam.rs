use std::collections::BTreeSet;

use model::access::Statement;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct User {
    /// Never used again, so that a new user of the same name inherits no session or token.
    pub id: String,
    pub display_name: Option<String>,
    pub password_hash: Option<String>,
    pub identity: Option<Identity>,
    pub disabled: bool,
    /// Raising it ends every session that began before.
    pub session_epoch: u64,
    /// The hash of the one older session that goes on: that in which they changed their own password.
    pub spared_session: Option<String>,
    pub policies: BTreeSet<String>,
    pub groups: BTreeSet<String>,
    pub created_at: i64,
}

/// Who a user is to an identity provider, as of their last sign-in there.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    pub issuer: String,
    pub subject: String,
    /// Each counts once Capstan has a group of that name.
    pub groups: BTreeSet<String>,
    pub signed_in_at: i64,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Group {
    pub description: String,
    pub policies: BTreeSet<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub description: String,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Token {
    pub user_id: String,
    pub name: String,
    pub secret_hash: String,
    pub scope: Option<Vec<Statement>>,
    pub created_at: i64,
    pub expires_at: i64,
}

impl User {
    /// Its own groups, and those that the identity provider names.
    pub fn all_groups(&self) -> BTreeSet<&String> {
        self.groups.iter().chain(self.identity.iter().flat_map(|identity| &identity.groups)).collect()
    }
}
