use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A namespace on a supervisor, with its members.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    pub supervisor: String,
    pub namespace: String,
    pub users: BTreeSet<String>,
    pub groups: BTreeSet<String>,
}

impl Project {
    /// A supervisor's name cannot hold a slash.
    pub fn key(supervisor: &str, namespace: &str) -> String {
        format!("{supervisor}/{namespace}")
    }
}
