//! One machine's state. Only time tells a slow machine from one that will never come.

use jiff::{SignedDuration, Timestamp};
use model::{Health, HealthState};

use super::{lasted, progress, verdict};
use crate::facts::{Condition, MachineFacts};

/// A budget or a hook may hold a drain briefly in any rollout.
const HELD_LIMIT: SignedDuration = SignedDuration::from_mins(5);
const NETWORK_LIMIT: SignedDuration = SignedDuration::from_mins(5);
/// Bare metal takes this long to image.
const BOOT_LIMIT: SignedDuration = SignedDuration::from_mins(20);
const DELETE_LIMIT: SignedDuration = SignedDuration::from_mins(20);

pub fn machine_health(machine: &MachineFacts, now: Timestamp) -> Health {
    let trouble = |kind| machine.troubles.get(kind);
    let stuck_after = |limit, word, reason: String, since| match lasted(since, limit, now) {
        true => verdict(HealthState::Stuck, reason, since),
        false => progress(word, reason, since),
    };
    let network =
        trouble("NodeReady").or(trouble("NodeHealthy")).filter(|it| it.message.contains("NetworkPluginNotReady"));

    if machine.deleted_at.is_some() {
        let (limit, reason) = deletion(trouble("Deleting").or(trouble("DrainingSucceeded")));
        stuck_after(limit, "Deleting", reason, machine.deleted_at)
    } else if machine.ready {
        Health { state: HealthState::Healthy, word: "Ready".into(), reason: None, since: None }
    } else if let Some(network) = network.filter(|_| machine.booting) {
        stuck_after(NETWORK_LIMIT, "Joining", "A Node has no network: no CNI is running".into(), network.since)
    } else if machine.booting {
        let (word, reason) = boot_stage(machine);
        // Workers wait for the control plane, so their clock starts again with each step.
        stuck_after(BOOT_LIMIT, word, reason, machine.last_change)
    } else if let Some(marked) = trouble("HealthCheckSucceeded").filter(|it| it.reason == "HasRemediateAnnotation") {
        stuck_after(DELETE_LIMIT, "Replacing", "Marked to be replaced".into(), marked.since)
    } else {
        let cause = trouble("NodeReady").or(trouble("NodeHealthy")).or(trouble("Ready"));
        let reason = cause.map_or_else(|| "Not ready".into(), Condition::line);
        Health { word: "Not ready".into(), ..verdict(HealthState::Degraded, reason, cause.and_then(|it| it.since)) }
    }
}

fn deletion(stage: Option<&Condition>) -> (SignedDuration, String) {
    let Some(stage) = stage else { return (DELETE_LIMIT, "Being deleted".into()) };
    match stage.reason.as_str() {
        // A budget has no reason of its own; Cluster API itself looks for these words.
        _ if stage.message.contains("disruption budget") => {
            (HELD_LIMIT, format!("A PodDisruptionBudget blocks a drain. {}", stage.line()))
        }
        "WaitingForPreDrainHook" | "WaitingForPreTerminateHook" => (HELD_LIMIT, stage.line()),
        _ => (DELETE_LIMIT, stage.line()),
    }
}

fn boot_stage(machine: &MachineFacts) -> (&'static str, String) {
    let waits_for = |kinds: &[&str]| kinds.iter().any(|kind| machine.troubles.get(kind).is_some());
    let (word, reason) = if machine.node.is_some() {
        ("Joining", "A new Node is not ready yet")
    } else if machine.phase.as_deref() == Some("Provisioned") {
        ("Joining", "Booted, but the Node has not joined")
    } else if waits_for(&["BootstrapConfigReady", "BootstrapReady"]) {
        ("Pending", "Waiting for bootstrap data")
    } else {
        ("Provisioning", "Waiting for infrastructure")
    };
    (word, reason.into())
}
