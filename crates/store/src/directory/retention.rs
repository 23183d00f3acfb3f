use model::audit::DEFAULT_RETENTION_DAYS;
use serde::{Deserialize, Serialize};

use super::Directory;

const AUDIT: &str = "audit";

/// For how long something is kept.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Retention {
    pub days: i32,
}

impl Directory {
    pub fn audit_retention_days(&self) -> i32 {
        self.retentions.get(AUDIT).map_or(DEFAULT_RETENTION_DAYS, |retention| retention.days)
    }

    pub fn set_audit_retention_days(&mut self, days: i32) {
        self.retentions.insert(AUDIT.into(), Retention { days });
    }
}
