//! The audit log as callers see it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub const OUTCOMES: [&str; 5] = ["started", "succeeded", "failed", "denied", "not-found"];
pub const MAX_EXPORT_ROWS: usize = 50_000;
pub const DEFAULT_RETENTION_DAYS: i32 = 365;
/// So that nobody can wipe what they have just done.
pub const MIN_RETENTION_DAYS: i32 = 30;
pub const MAX_RETENTION_DAYS: i32 = 3650;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AuditEvent {
    pub id: String,
    pub at: Timestamp,
    /// None for a failed sign-in under a name that no user has.
    pub actor: Option<String>,
    /// The name of the API token that was used.
    pub token: Option<String>,
    pub operation: String,
    pub action: Option<String>,
    /// A KRN.
    pub resource: Option<String>,
    /// One of [`OUTCOMES`].
    pub outcome: String,
    pub interface: String,
    pub address: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Retention {
    pub days: i32,
    pub etag: String,
    pub can: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RetentionChange {
    pub days: i32,
}
