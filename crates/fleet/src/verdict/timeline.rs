//! The way from a spec to a running cluster, as milestones.

use jiff::Timestamp;
use model::{Health, HealthState, Milestone, MilestoneState, Timeline};

use super::{Observed, describes, outstanding, rollout};
use crate::facts::ScalerFacts;

struct Step {
    title: String,
    reached: bool,
    /// It runs beside the steps before it, once the control plane is up.
    concurrent: bool,
    detail: Option<String>,
    at: Option<Timestamp>,
}

/// `done` is whether the rollout has been done for long enough to trust it.
pub fn timeline(observed: &Observed, health: &Health, done: bool) -> Timeline {
    let blocked = matches!(health.state, HealthState::Down | HealthState::Stuck | HealthState::Paused);
    let mut all_before_reached = true;
    let milestone = |Step { title, reached, concurrent, detail, at }| {
        let state = if reached || done {
            MilestoneState::Done
        } else if all_before_reached && blocked {
            MilestoneState::Blocked
        } else if all_before_reached || (concurrent && observed.cluster.initialized && !blocked) {
            MilestoneState::Active
        } else {
            MilestoneState::Waiting
        };
        all_before_reached &= reached;
        let detail = if state == MilestoneState::Blocked { health.reason.clone() } else { detail };
        Milestone { title, state, detail, at: at.filter(|_| state == MilestoneState::Done) }
    };
    Timeline { milestones: steps(observed, done).into_iter().map(milestone).collect(), done }
}

fn steps(observed: &Observed, done: bool) -> Vec<Step> {
    let cluster = observed.cluster;
    let step = |title: &str, reached, at| Step { title: title.into(), reached, concurrent: false, detail: None, at };
    let by_condition = |title, kind| {
        let condition = cluster.conditions.when_true(kind);
        step(title, condition.is_some() || observed.available(), condition.and_then(|condition| condition.since))
    };

    let mut steps = vec![step("Cluster accepted", true, cluster.created_at)];
    if cluster.topology.is_some() {
        let mut applied = by_condition("Class applied", "TopologyReconciled");
        applied.reached |= cluster.control_plane.is_some() && !cluster.initialized;
        steps.push(applied);
    }
    steps.push(by_condition("Infrastructure ready", "InfrastructureReady"));
    steps.push(by_condition("API server up", "ControlPlaneInitialized"));

    let mut control_plane = by_condition("Control plane ready", "ControlPlaneAvailable");
    if let Some(scaler) = observed.control_plane {
        control_plane.reached &=
            rollout::control_plane_behind(observed).is_none() && rollout::shortfall(scaler).is_none();
        control_plane.detail = machine_count(scaler);
        control_plane.at = last_ready(observed, None).or(control_plane.at);
    }
    steps.push(control_plane);

    let of_group = |name: &str, group: Option<&ScalerFacts>| Step {
        title: format!("Workers {name} ready"),
        reached: group
            .is_some_and(|it| rollout::group_behind(observed, it).is_none() && rollout::shortfall(it).is_none()),
        concurrent: true,
        detail: group.and_then(machine_count),
        at: group.and_then(|group| last_ready(observed, Some(group))),
    };
    let desired = observed.desired_groups().iter();
    steps.extend(desired.map(|it| of_group(&it.name, observed.each_group().find(|group| describes(it, group)))));
    let outside_topology = observed.each_group().filter(|group| observed.desired(group).is_none());
    steps.extend(outside_topology.map(|group| of_group(group.title(), Some(group))));

    let all_reached = steps.iter().all(|step| step.reached);
    let last_at = steps.iter().filter_map(|step| step.at).max();
    let detail =
        (all_reached && !done).then(|| outstanding(observed).unwrap_or_else(|| "Checking that it holds".into()));
    steps.push(Step { detail, ..step("Available, as specified", done, last_at) });
    steps
}

fn machine_count(scaler: &ScalerFacts) -> Option<String> {
    let (available, wanted) = (scaler.counts.available?, scaler.counts.desired?);
    let outdated = scaler.counts.up_to_date.filter(|fresh| Some(*fresh) < scaler.counts.current);
    let fresh = outdated.map(|fresh| format!(", {fresh} up to date")).unwrap_or_default();
    Some(format!("{available} of {wanted} available{fresh}"))
}

/// When the last machine of a group, or else of the control plane, became ready.
fn last_ready(observed: &Observed, group: Option<&ScalerFacts>) -> Option<Timestamp> {
    let machines = observed.each_machine().map(|(_, machine)| machine).filter(|machine| match group {
        Some(group) => machine.owner.as_ref() == Some(&group.name),
        None => machine.control_plane,
    });
    machines.filter_map(|machine| machine.last_change).max()
}
