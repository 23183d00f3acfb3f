//! One's own password, sign-ins and API tokens. No type that holds a credential is `Debug`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::access::{DraftStatement, Statement};

pub const MIN_PASSWORD_CHARS: usize = 8;
pub const MAX_CREDENTIAL_BYTES: usize = 1024;
pub const DEFAULT_TOKEN_DAYS: u32 = 90;
pub const MAX_TOKEN_DAYS: u32 = 365;

pub fn password_fault(password: &str) -> Option<String> {
    (password.chars().count() < MIN_PASSWORD_CHARS || password.len() > MAX_CREDENTIAL_BYTES)
        .then(|| format!("A password has from {MIN_PASSWORD_CHARS} characters to {MAX_CREDENTIAL_BYTES} bytes."))
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct PasswordChange {
    pub current_password: String,
    pub new_password: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SignInRow {
    pub id: String,
    /// It is the one that asked.
    pub current: bool,
    pub address: String,
    pub user_agent: String,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct NewToken {
    pub name: String,
    pub expires_in_days: Option<u32>,
    /// In place of `expiresInDays`.
    pub expires_at: Option<Timestamp>,
    /// Narrows the token: it may do only what both these and its owner's policies allow.
    pub scope: Option<Vec<DraftStatement>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TokenRow {
    pub id: String,
    pub name: String,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
    pub scope: Option<Vec<Statement>>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IssuedToken {
    pub token: String,
    pub id: String,
    pub name: String,
    pub expires_at: Timestamp,
}
