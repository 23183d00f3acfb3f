//! Whether a cluster is what its spec asks for.
//!
//! The Cluster's summary conditions carry a new generation while they still describe old children,
//! so the children are compared with the spec themselves.

use model::Counts;

use super::{Observed, describes};
use crate::facts::{Condition, ScalerFacts, Text};

/// The first thing that is still to happen, or None when the rollout is done at this moment.
/// A group's counts lag its generation, so the caller must see None twice, some seconds apart.
pub fn outstanding(observed: &Observed) -> Option<String> {
    let cluster = observed.cluster;
    if cluster.deleted_at.is_some() || cluster.paused {
        return Some("The cluster is paused or being deleted".into());
    }
    if observed.loading {
        return Some("Capstan is still reading this supervisor".into());
    }
    let unavailable = || {
        let reason = cluster.conditions.available().map_or("Cluster API has not reported yet".into(), Condition::line);
        (!observed.available()).then_some(reason)
    };
    topology_pending(observed)
        .or_else(|| children_missing(observed))
        .or_else(|| children_behind(observed))
        .or_else(|| children_unavailable(observed))
        .or_else(|| machines_behind(observed))
        .or_else(unavailable)
        .or_else(|| activity(observed).map(Condition::line))
}

pub(super) fn activity<'a>(observed: &Observed<'a>) -> Option<&'a Condition> {
    ["RollingOut", "ScalingUp", "ScalingDown"].into_iter().find_map(|kind| observed.cluster.conditions.when_true(kind))
}

/// Only this condition's own generation shows that the topology controller has seen an edit.
pub(super) fn topology_pending(observed: &Observed) -> Option<String> {
    let cluster = observed.cluster;
    cluster.topology.as_ref()?;
    match cluster.conditions.get("TopologyReconciled") {
        Some(condition) if !condition.is_true() => Some(condition.line()),
        Some(condition) if condition.observed_generation.is_none_or(|seen| seen >= cluster.generation) => None,
        _ => Some("Cluster API has not picked up the latest spec yet".into()),
    }
}

fn children_missing(observed: &Observed) -> Option<String> {
    if observed.control_plane_listed && observed.control_plane.is_none() {
        return Some("The control plane does not exist yet".into());
    }
    let groups = observed.groups?;
    let is_missing = |desired: &&_| groups.iter().filter(|group| describes(desired, group)).count() != 1;
    let missing = observed.desired_groups().iter().find(is_missing)?;
    Some(format!("Group {} does not exist yet", missing.name))
}

/// A control plane or group that has yet to take on its spec.
pub(super) fn children_behind(observed: &Observed) -> Option<String> {
    control_plane_behind(observed).or_else(|| observed.each_group().find_map(|group| group_behind(observed, group)))
}

pub(super) fn control_plane_behind(observed: &Observed) -> Option<String> {
    let control_plane = observed.control_plane?;
    let replicas = observed.cluster.topology.as_ref().and_then(|topology| topology.control_plane_replicas);
    behind(control_plane, observed.version(), replicas).map(|what| format!("Control plane: {what}"))
}

pub(super) fn group_behind(observed: &Observed, group: &ScalerFacts) -> Option<String> {
    let what = match observed.desired(group) {
        Some(desired) if !group.deleting => behind(group, observed.version(), desired.replicas),
        // Without a topology, or outside it, a group answers only to its own spec.
        None if !group.deleting && (group.topology_name.is_none() || observed.cluster.topology.is_none()) => {
            behind(group, group.version.as_ref(), None)
        }
        _ => Some("being removed".into()),
    };
    what.map(|what| format!("Group {}: {what}", group.title()))
}

fn behind(scaler: &ScalerFacts, version: Option<&Text>, replicas: Option<i32>) -> Option<String> {
    let Counts { desired, current, up_to_date, .. } = scaler.counts;
    let differs = |actual: &Option<Text>| {
        version.zip(actual.as_ref()).is_some_and(|(wanted, actual)| !same_version(wanted, actual))
    };
    if let Some(version) = version.filter(|_| differs(&scaler.version)) {
        return Some(format!("waiting for its turn to move to {version}"));
    }
    if !scaler.observed || (replicas.is_some() && desired.is_some() && replicas != desired) {
        return Some("taking on its new spec".into());
    }
    if let Some(wanted) = desired.filter(|_| reports_counts(scaler)) {
        let (current, fresh) = (current.unwrap_or(0), up_to_date.unwrap_or(0));
        if up_to_date.is_some() && fresh < current {
            return Some(format!("{} of {wanted} machines are up to date", fresh.min(wanted)));
        }
        if current != wanted {
            return Some(format!("going from {current} to {wanted} machines"));
        }
    }
    version.filter(|_| differs(&scaler.running_version)).map(|version| format!("moving to {version}"))
}

/// Providers report a running version with or without its `v` and build suffix.
fn same_version(left: &str, right: &str) -> bool {
    match (model::Version::parse(left), model::Version::parse(right)) {
        (Some(left), Some(right)) => left == right,
        _ => left == right,
    }
}

/// A hosted control plane may report no counts at all. For any other, an absent count is none yet.
fn reports_counts(scaler: &ScalerFacts) -> bool {
    scaler.counts.current.is_some() || scaler.kind.starts_with("Machine") || scaler.kind == "KubeadmControlPlane"
}

/// `2 of 3`, where fewer machines are available than are asked for.
pub(super) fn shortfall(scaler: &ScalerFacts) -> Option<String> {
    let wanted = scaler.counts.desired.filter(|_| reports_counts(scaler))?;
    let available = scaler.counts.available.unwrap_or(0);
    (available < wanted).then(|| format!("{available} of {wanted}"))
}

pub(super) fn children_unavailable(observed: &Observed) -> Option<String> {
    let of_group = |group: &ScalerFacts| Some(format!("Group {}: {}", group.title(), shortfall(group)?));
    let of_control_plane = observed.control_plane.and_then(shortfall).map(|count| format!("Control plane: {count}"));
    of_control_plane
        .or_else(|| observed.each_group().find_map(of_group))
        .map(|it| format!("{it} machines are available"))
}

pub(super) fn machines_behind(observed: &Observed) -> Option<String> {
    observed.each_machine().find_map(|(name, machine)| {
        let owner = observed.each_group().find(|group| Some(&group.name) == machine.owner.as_ref());
        let wanted = if machine.control_plane { observed.version() } else { owner.and_then(|it| it.version.as_ref()) };
        let old_version = wanted.zip(machine.version.as_ref()).is_some_and(|(wanted, it)| !same_version(wanted, it));
        if machine.deleted_at.is_some() {
            Some(format!("Machine {name} is being deleted"))
        } else if machine.booting {
            Some(format!("Machine {name} is starting"))
        } else {
            (old_version || machine.up_to_date == Some(false)).then(|| format!("Machine {name} is to be replaced"))
        }
    })
}

pub(super) fn is_upgrading(observed: &Observed) -> bool {
    let Some(wanted) = observed.version() else { return false };
    let of_control_plane = observed.control_plane.into_iter().flat_map(|it| [&it.version, &it.running_version]);
    let follows_cluster = observed.cluster.topology.is_some();
    let of_groups = observed.each_group().filter(|_| follows_cluster).map(|group| &group.version);
    let machines = observed.each_machine().filter(|(_, machine)| follows_cluster || machine.control_plane);
    let mut versions = of_control_plane.chain(of_groups).chain(machines.map(|(_, machine)| &machine.version)).flatten();
    versions.any(|version| !same_version(wanted, version))
        || observed.cluster.conditions.when_false("TopologyReconciled").is_some_and(|it| it.reason.contains("Upgrad"))
}
