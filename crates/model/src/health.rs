//! A cluster's one derived state.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// Ordered worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HealthState {
    /// The tenant's control plane was up and no longer answers.
    Down,
    /// A change cannot finish until someone acts. The tenant may well be serving.
    Stuck,
    /// Serving, with machines or workers missing, and no change under way.
    Degraded,
    /// Cluster API has reported nothing to judge by.
    Unknown,
    /// Being created, upgraded, scaled or deleted.
    Progressing,
    /// Paused, or an upgrade is deferred: waiting on purpose.
    Paused,
    Healthy,
}

impl HealthState {
    pub const ALL: [Self; 7] =
        [Self::Down, Self::Stuck, Self::Degraded, Self::Unknown, Self::Progressing, Self::Paused, Self::Healthy];

    /// As in URLs and JSON.
    pub fn key(self) -> &'static str {
        ["down", "stuck", "degraded", "unknown", "progressing", "paused", "healthy"][self as usize]
    }

    pub fn word(self) -> &'static str {
        ["Down", "Stuck", "Degraded", "Unknown", "In progress", "Paused", "Healthy"][self as usize]
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|state| state.key().eq_ignore_ascii_case(key))
    }

    pub fn needs_attention(self) -> bool {
        matches!(self, Self::Down | Self::Stuck | Self::Degraded)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health {
    pub state: HealthState,
    /// The state more exactly, such as "Creating", "Upgrading" or "Deferred".
    pub word: String,
    /// Why, in one line. Healthy needs no reason.
    pub reason: Option<String>,
    pub since: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HealthCounts {
    pub down: usize,
    pub stuck: usize,
    pub degraded: usize,
    pub unknown: usize,
    pub progressing: usize,
    pub paused: usize,
    pub healthy: usize,
}

impl HealthCounts {
    fn slot(&mut self, state: HealthState) -> &mut usize {
        match state {
            HealthState::Down => &mut self.down,
            HealthState::Stuck => &mut self.stuck,
            HealthState::Degraded => &mut self.degraded,
            HealthState::Unknown => &mut self.unknown,
            HealthState::Progressing => &mut self.progressing,
            HealthState::Paused => &mut self.paused,
            HealthState::Healthy => &mut self.healthy,
        }
    }

    pub fn add(&mut self, state: HealthState) {
        *self.slot(state) += 1;
    }

    pub fn of(mut self, state: HealthState) -> usize {
        *self.slot(state)
    }

    pub fn total(self) -> usize {
        HealthState::ALL.into_iter().map(|state| self.of(state)).sum()
    }

    pub fn needing_attention(self) -> usize {
        HealthState::ALL.into_iter().filter(|state| state.needs_attention()).map(|state| self.of(state)).sum()
    }
}
