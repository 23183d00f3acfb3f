//! Verdicts: pure functions of what has been observed of one cluster, and of the time.

mod health;
mod machine;
mod rollout;
mod timeline;

use std::collections::BTreeMap;

pub use health::health;
use jiff::{SignedDuration, Timestamp};
pub use machine::machine_health;
use model::{Health, HealthState};
pub use rollout::outstanding;
pub use timeline::timeline;

use crate::facts::{ClusterFacts, Condition, DesiredGroup, MachineFacts, ScalerFacts, Text};

pub type Machines = BTreeMap<Text, Box<MachineFacts>>;

pub struct Observed<'a> {
    pub cluster: &'a ClusterFacts,
    pub class_missing: bool,
    pub control_plane: Option<&'a ScalerFacts>,
    pub groups: &'a [ScalerFacts],
    /// None until they have been listed, since their absence would prove nothing.
    pub machines: Option<&'a Machines>,
    /// The kinds of its children that have been listed.
    pub listed_kinds: Vec<&'a str>,
    /// One of those kinds is still on its first list.
    pub loading: bool,
    /// When any of these objects was last seen to change.
    pub touched_at: Option<Timestamp>,
}

impl<'a> Observed<'a> {
    /// The version asked for.
    pub fn version(&self) -> Option<&'a Text> {
        match &self.cluster.topology {
            Some(topology) => Some(&topology.version),
            None => self.control_plane?.version.as_ref(),
        }
    }

    pub fn available(&self) -> bool {
        self.cluster.conditions.available().is_some_and(Condition::is_true)
    }

    pub fn each_group(&self) -> impl Iterator<Item = &'a ScalerFacts> + use<'a> {
        self.groups.iter()
    }

    pub fn each_machine(&self) -> impl Iterator<Item = (&'a Text, &'a MachineFacts)> + use<'a> {
        self.machines.into_iter().flatten().map(|(name, machine)| (name, &**machine))
    }

    pub fn desired_groups(&self) -> &'a [DesiredGroup] {
        self.cluster.topology.as_ref().map_or(&[], |topology| &topology.groups)
    }

    /// What the topology asks of a group.
    pub fn desired(&self, group: &ScalerFacts) -> Option<&'a DesiredGroup> {
        self.desired_groups().iter().find(|desired| describes(desired, group))
    }
}

fn describes(desired: &DesiredGroup, group: &ScalerFacts) -> bool {
    group.topology_name.as_ref() == Some(&desired.name) && group.kind == desired.kind
}

fn lasted(since: Option<Timestamp>, limit: SignedDuration, now: Timestamp) -> bool {
    since.is_some_and(|since| now.duration_since(since) >= limit)
}

fn verdict(state: HealthState, reason: impl Into<String>, since: Option<Timestamp>) -> Health {
    Health { state, word: state.word().into(), reason: Some(reason.into()), since }
}

fn progress(word: &str, reason: impl Into<String>, since: Option<Timestamp>) -> Health {
    Health { word: word.into(), ..verdict(HealthState::Progressing, reason, since) }
}
