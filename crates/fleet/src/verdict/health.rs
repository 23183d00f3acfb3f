//! A cluster's one state. Neither the phase nor `Available` gives it: the phase stays Provisioned through an outage,
//! a failing patch turns `Available` False on a tenant that serves as before, and a blocked drain leaves it True.

use jiff::{SignedDuration, Timestamp};
use model::{Health, HealthState};

use super::{Observed, lasted, machine_health, progress, rollout, verdict};
use crate::facts::{Condition, MachineFacts};

/// The topology controller reports write conflicts as failures, and its retry then succeeds.
const RETRY_GRACE: SignedDuration = SignedDuration::from_secs(10);
/// Summaries trail the machines that they describe.
const SUMMARY_LAG: SignedDuration = SignedDuration::from_secs(30);
/// Replacing a lone control-plane machine passes through two etcd members, of which one is not counted as healthy.
const QUORUM_GRACE: SignedDuration = SignedDuration::from_mins(2);
const FIRST_REPORT_LIMIT: SignedDuration = SignedDuration::from_mins(2);
const FIRST_CONTACT_LIMIT: SignedDuration = SignedDuration::from_mins(5);
/// A change in which nothing at all has moved for this long is stuck, whatever the cause.
const STALL_LIMIT: SignedDuration = SignedDuration::from_mins(30);

pub fn health(observed: &Observed, now: Timestamp) -> Health {
    let cluster = observed.cluster;
    if cluster.unreadable {
        return verdict(HealthState::Unknown, "The Cluster has a shape that Capstan cannot read", None);
    }
    if cluster.paused {
        // A paused cluster's status is frozen, so nothing else in it can be trusted.
        return match cluster.deleted_at {
            Some(_) => verdict(HealthState::Stuck, "It cannot be deleted while it is paused", cluster.deleted_at),
            None => {
                let since = cluster.conditions.when_true("Paused").and_then(|paused| paused.since);
                verdict(HealthState::Paused, "Cluster API leaves it alone until it is resumed", since)
            }
        };
    }
    if cluster.deleted_at.is_some() {
        let reason = cluster.conditions.when_true("Deleting").map_or("It is being deleted".into(), Condition::line);
        return stuck_machine(observed, now)
            .unwrap_or_else(|| unless_stalled(observed, progress("Deleting", reason, cluster.deleted_at), now));
    }
    down(observed, now)
        .or_else(|| failing_topology(observed, now))
        .or_else(|| stuck_machine(observed, now))
        .or_else(|| silent(observed, now))
        .or_else(|| deferred(observed))
        .or_else(|| changing(observed, now).map(|change| unless_stalled(observed, change, now)))
        .or_else(|| degraded(observed))
        .unwrap_or_else(|| Health { state: HealthState::Healthy, word: "Healthy".into(), reason: None, since: None })
}

fn initialized_at(observed: &Observed) -> Option<Timestamp> {
    observed.cluster.conditions.when_true("ControlPlaneInitialized")?.since
}

/// `Available` is False from the start, so it has been True only if it changed after the control plane came up.
fn never_available(observed: &Observed) -> bool {
    let unavailable_since = observed.cluster.conditions.available().and_then(|available| available.since);
    !observed.available()
        && (!observed.cluster.initialized || unavailable_since.is_some_and(|it| Some(it) <= initialized_at(observed)))
}

fn last_machine_change(observed: &Observed) -> Option<Timestamp> {
    observed.each_machine().filter_map(|(_, machine)| machine.last_change).max()
}

/// Every machine is ready, and things moved so recently that a summary which disagrees has only not caught up.
fn summary_lags(observed: &Observed, moved_at: Option<Timestamp>, now: Timestamp) -> bool {
    let all_ready = observed.each_machine().next().is_some() && observed.each_machine().all(|(_, it)| it.ready);
    all_ready && moved_at.is_some() && !lasted(moved_at, SUMMARY_LAG, now)
}

fn down(observed: &Observed, now: Timestamp) -> Option<Health> {
    let conditions = &observed.cluster.conditions;
    if !observed.cluster.initialized {
        return None;
    }
    if let Some(probe) = conditions.when_false("RemoteConnectionProbe") {
        let answered_before = probe.since > initialized_at(observed);
        if answered_before || lasted(initialized_at(observed), FIRST_CONTACT_LIMIT, now) {
            return Some(verdict(HealthState::Down, "Its API server does not answer", probe.since));
        }
    }
    if never_available(observed) {
        return None;
    }
    let member_is_changing = rollout::control_plane_behind(observed).is_some()
        || observed.each_machine().any(|(_, it)| it.control_plane && (it.booting || it.deleted_at.is_some()))
        || summary_lags(observed, last_machine_change(observed), now);
    match conditions.get("ControlPlaneAvailable") {
        Some(lost) if lost.is_false() && (!member_is_changing || lasted(lost.since, QUORUM_GRACE, now)) => {
            Some(verdict(HealthState::Down, format!("Its control plane is not available: {}", lost.line()), lost.since))
        }
        Some(_) => None,
        // The legacy condition is also False in every rollout, so the count decides.
        None => {
            let unready = conditions.when_false("ControlPlaneReady")?;
            (observed.control_plane?.counts.available.unwrap_or(0) == 0)
                .then(|| verdict(HealthState::Down, "No control-plane machine is ready", unready.since))
        }
    }
}

fn failing_topology(observed: &Observed, now: Timestamp) -> Option<Health> {
    let cluster = observed.cluster;
    if let Some(failure) = &cluster.failure {
        return Some(verdict(HealthState::Stuck, failure, None));
    }
    let failure = cluster.conditions.when_false("TopologyReconciled")?;
    let is_failure = failure.reason.ends_with("ReconcileFailed") || failure.reason == "ClusterClassNotReconciled";
    if !is_failure || !lasted(failure.since, RETRY_GRACE, now) {
        return None;
    }
    let class = &cluster.topology.as_ref()?.class;
    let reason = match observed.class_missing {
        true => format!("Its class {}/{} does not exist", class.namespace, class.name),
        false => format!("Its topology cannot be applied: {}", failure.line()),
    };
    Some(verdict(HealthState::Stuck, reason, failure.since))
}

/// The worst-placed machine in this state: a control-plane one, since the others wait for it.
fn machine_in(state: HealthState, observed: &Observed, now: Timestamp) -> Option<Health> {
    let unsettled = observed.each_machine().filter(|(_, machine)| !machine.ready || machine.deleted_at.is_some());
    // Until the control plane is up a worker only waits, however long.
    let suspects = unsettled.filter(|(_, machine)| machine.control_plane || observed.cluster.initialized);
    let (name, _, health) = suspects
        .map(|(name, machine)| (name, machine.control_plane, machine_health(machine, now)))
        .filter(|(.., health)| health.state == state)
        .min_by_key(|(_, control_plane, _)| !control_plane)?;
    // The cause comes first, since a list has room for little more.
    Some(verdict(state, format!("{} (machine {name})", health.reason.unwrap_or_default()), health.since))
}

fn stuck_machine(observed: &Observed, now: Timestamp) -> Option<Health> {
    machine_in(HealthState::Stuck, observed, now)
}

fn silent(observed: &Observed, now: Timestamp) -> Option<Health> {
    let cluster = observed.cluster;
    (cluster.conditions.available().is_none() && lasted(cluster.created_at, FIRST_REPORT_LIMIT, now))
        .then(|| verdict(HealthState::Unknown, "Cluster API has not reported on it", cluster.created_at))
}

/// All that is left of an upgrade is the groups that someone holds back.
fn deferred(observed: &Observed) -> Option<Health> {
    let waiting = observed.cluster.conditions.when_false("TopologyReconciled")?;
    let (mut held, mut moving) = (Vec::new(), rollout::control_plane_behind(observed).is_some());
    for group in observed.each_group().filter(|group| rollout::group_behind(observed, group).is_some()) {
        match observed.desired(group).is_some_and(|it| it.deferred) && group.version.as_ref() != observed.version() {
            true => held.push(group.title()),
            false => moving = true,
        }
    }
    if moving || held.is_empty() || rollout::machines_behind(observed).is_some() {
        return None;
    }
    let reason = format!("The upgrade of {} to {} is deferred", held.join(", "), observed.version()?);
    degraded(observed)
        .or(Some(Health { word: "Deferred".into(), ..verdict(HealthState::Paused, reason, waiting.since) }))
}

fn changing(observed: &Observed, now: Timestamp) -> Option<Health> {
    let (cluster, conditions) = (observed.cluster, &observed.cluster.conditions);
    if never_available(observed) {
        return Some(progress("Creating", creation_stage(observed, now), cluster.created_at));
    }
    let activity = conditions.when_true("Remediating").or_else(|| rollout::activity(observed));
    let waiting = conditions.get("TopologyReconciled").and_then(|_| rollout::topology_pending(observed));
    let catching_up = || {
        let trailing =
            ["ControlPlaneAvailable", "WorkersAvailable"].into_iter().find_map(|it| conditions.when_false(it));
        let moved_at = last_machine_change(observed).max(trailing.and_then(|summary| summary.since));
        let reason = rollout::children_unavailable(observed).or_else(|| trailing.map(Condition::line));
        reason.filter(|_| summary_lags(observed, moved_at, now))
    };
    let reason = rollout::children_behind(observed)
        .or_else(|| machine_in(HealthState::Progressing, observed, now)?.reason)
        .or_else(|| rollout::machines_behind(observed))
        .or_else(|| activity.map(Condition::line))
        .or(waiting)
        .or_else(catching_up)?;
    Some(progress(word_for_change(observed), reason, activity.and_then(|activity| activity.since)))
}

/// `ScalingUp` and `ScalingDown` are also True in a rollout, and clear before new machines are ready.
fn word_for_change(observed: &Observed) -> &'static str {
    let is_true = |kind| observed.cluster.conditions.when_true(kind).is_some();
    let any_machine = |holds: fn(&MachineFacts) -> bool| observed.each_machine().any(|(_, machine)| holds(machine));
    if rollout::is_upgrading(observed) {
        "Upgrading"
    } else if is_true("Remediating") {
        "Repairing"
    } else if is_true("RollingOut") || any_machine(|it| it.up_to_date == Some(false) && !it.booting) {
        "Updating"
    } else if is_true("ScalingUp") || is_true("ScalingDown") || any_machine(|it| it.booting || it.deleted_at.is_some())
    {
        "Scaling"
    } else {
        "Updating"
    }
}

fn creation_stage(observed: &Observed, now: Timestamp) -> String {
    let conditions = &observed.cluster.conditions;
    if conditions.available().is_none() {
        "Waiting for Cluster API to pick it up".into()
    } else if conditions.when_true("InfrastructureReady").is_none() {
        "Waiting for its infrastructure".into()
    } else if !observed.cluster.initialized {
        "Starting the control plane".into()
    } else {
        let machine = machine_in(HealthState::Progressing, observed, now).and_then(|health| health.reason);
        machine.or_else(|| rollout::outstanding(observed)).unwrap_or_default()
    }
}

fn unless_stalled(observed: &Observed, change: Health, now: Timestamp) -> Health {
    let cluster = observed.cluster;
    let of_machines = last_machine_change(observed);
    let last_move = cluster.conditions.last_change().max(of_machines).max(cluster.created_at).max(cluster.deleted_at);
    let waits = cluster.conditions.when_false("TopologyReconciled").is_some();
    // A change that no condition has taken up is newer than every time in the status, so only watching can time it.
    let is_dated = cluster.deleted_at.is_some() || change.since.is_some() || waits;
    let last_move = if is_dated { last_move } else { observed.touched_at };
    // Without the machines there is no telling whether anything moves.
    if observed.machines.is_none() || !lasted(last_move, STALL_LIMIT, now) {
        return change;
    }
    let reason = format!("{} has stalled. {}", change.word, change.reason.unwrap_or_default());
    verdict(HealthState::Stuck, reason, last_move)
}

fn degraded(observed: &Observed) -> Option<Health> {
    let conditions = &observed.cluster.conditions;
    let unready = observed.each_machine().filter(|(_, machine)| !machine.ready).count();
    // No degraded machine's verdict depends on the time.
    if let Some(mut health) = machine_in(HealthState::Degraded, observed, Timestamp::UNIX_EPOCH) {
        if unready > 1 {
            health.reason = health.reason.map(|first| format!("{unready} machines are not ready. {first}"));
        }
        return Some(health);
    }
    let summaries = ["ControlPlaneMachinesReady", "WorkerMachinesReady"].map(|kind| conditions.when_false(kind));
    let of_machines = summaries.into_iter().flatten().find(|_| observed.each_machine().next().is_none());
    match conditions.available().filter(|available| !available.is_true()).or(of_machines) {
        Some(cause) if cause.is_false() => Some(verdict(HealthState::Degraded, cause.line(), cause.since)),
        Some(cause) => Some(verdict(HealthState::Unknown, cause.line(), cause.since)),
        None => Some(verdict(HealthState::Degraded, rollout::children_unavailable(observed)?, None)),
    }
}
