//! The licence as callers see and send it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LicenseState {
    /// No distributor has configured a key, so nothing needs a licence.
    #[default]
    NotInUse,
    Valid,
    Trial,
    TrialEnding,
    Expiring,
    Grace,
    ActivationDue,
    ReadOnly,
}

impl LicenseState {
    pub fn needs_attention(self) -> bool {
        !matches!(self, Self::NotInUse | Self::Valid)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LicenseStatus {
    pub state: LicenseState,
    /// Whether read-only really refuses writes.
    pub enforced: bool,
    /// Until the trial, the licence, the grace period or the time to activate ends. Part of a day counts as one.
    pub days_left: Option<u32>,
    pub message: String,
    /// What a distributor puts in a file to activate it here.
    pub installation_id: Option<String>,
    /// A file is stored, even if it no longer passes the check.
    pub installed: bool,
    pub licensee: Option<String>,
    pub expires_at: Option<Timestamp>,
    pub grace_days: u16,
    /// The file names this installation.
    pub activated: bool,
    pub etag: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewLicense {
    /// The text of the signed file.
    #[serde(default)]
    pub file: String,
}
