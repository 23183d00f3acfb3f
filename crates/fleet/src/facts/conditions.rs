use jiff::Timestamp;
use serde::Deserialize;

use super::Text;

/// For these, False is the resting state.
const ACTIVITIES: [&str; 7] =
    ["RollingOut", "ScalingUp", "ScalingDown", "Remediating", "Deleting", "Paused", "Updating"];
const MAX_LINE: usize = 240;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Condition {
    #[serde(rename = "type")]
    pub kind: Text,
    pub status: Text,
    pub reason: Text,
    pub message: Text,
    #[serde(rename = "lastTransitionTime")]
    pub since: Option<Timestamp>,
    /// Legacy conditions have none.
    pub observed_generation: Option<i64>,
}

impl Condition {
    pub fn is_true(&self) -> bool {
        self.status == "True"
    }

    pub fn is_false(&self) -> bool {
        self.status == "False"
    }

    pub fn at_rest(&self) -> bool {
        if ACTIVITIES.contains(&self.kind.as_str()) { self.is_false() } else { self.is_true() }
    }

    /// The message, which is often a nested list, as one short line.
    pub fn line(&self) -> String {
        let mut line = String::new();
        for part in self.message.lines().map(|part| part.trim_start_matches([' ', '*'])) {
            if !line.is_empty() {
                line.push_str(if line.ends_with(':') { " " } else { "; " });
            }
            line.push_str(part);
        }
        match line.char_indices().nth(MAX_LINE) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None if line.is_empty() => format!("{} is {} ({})", self.kind, self.status, self.reason).replace(" ()", ""),
            None => line,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Conditions(pub Vec<Condition>);

impl Conditions {
    pub fn get(&self, kind: &str) -> Option<&Condition> {
        self.0.iter().find(|condition| condition.kind == kind)
    }

    pub fn when_true(&self, kind: &str) -> Option<&Condition> {
        self.get(kind).filter(|condition| condition.is_true())
    }

    pub fn when_false(&self, kind: &str) -> Option<&Condition> {
        self.get(kind).filter(|condition| condition.is_false())
    }

    /// Before Cluster API 1.9 there is only `Ready`.
    pub fn available(&self) -> Option<&Condition> {
        self.get("Available").or_else(|| self.get("Ready"))
    }

    pub fn last_change(&self) -> Option<Timestamp> {
        self.0.iter().filter_map(|condition| condition.since).max()
    }
}

/// `status.v1beta2` of a v1beta1 object, for kinds that keep only conditions there.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NewStyle {
    pub conditions: Conditions,
}
