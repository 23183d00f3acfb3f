//! Whether a cluster is what its spec asks for.
//!
//! The Cluster's summary conditions carry a new generation while they still describe old children,
//! so the children are compared with the spec themselves.

use model::{Counts, Version};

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
    let is_listed = |kind: &str| observed.listed_kinds.contains(&kind);
    if observed.control_plane.is_none() && observed.cluster.control_plane.as_ref().is_some_and(|it| is_listed(&it.kind))
    {
        return Some("The control plane does not exist yet".into());
    }
    let is_missing = |desired: &&_| observed.each_group().filter(|group| describes(desired, group)).count() != 1;
    let missing = observed.desired_groups().iter().find(is_missing)?;
    let why = if is_listed(missing.kind) { "does not exist yet" } else { "cannot be read" };
    Some(format!("Group {} {why}", missing.name))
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
    if let Some(version) = version.filter(|wanted| differs(wanted, &scaler.version)) {
        return Some(format!("waiting for its turn to move to {version}"));
    }
    if !scaler.observed || (replicas.is_some() && desired.is_some() && replicas != desired) {
        return Some("taking on its new spec".into());
    }
    if let Some((wanted, current)) = desired.zip(reported(scaler, current)) {
        if let Some(fresh) = up_to_date.filter(|fresh| *fresh < current) {
            return Some(format!("{} of {wanted} machines are up to date", fresh.min(wanted)));
        }
        if current != wanted {
            return Some(format!("going from {current} to {wanted} machines"));
        }
    }
    version.filter(|wanted| runs_another(wanted, scaler)).map(|version| format!("moving to {version}"))
}

/// Between specs, where a build suffix counts: `+rke2r2` is an upgrade from `+rke2r1`.
fn differs(wanted: &str, actual: &Option<Text>) -> bool {
    actual.as_ref().is_some_and(|actual| actual.trim_start_matches('v') != wanted.trim_start_matches('v'))
}

/// Providers report a running version with or without its suffix.
fn runs_another(wanted: &str, scaler: &ScalerFacts) -> bool {
    scaler.running_version.as_deref().and_then(Version::parse).is_some_and(|it| Some(it) != Version::parse(wanted))
}

/// A hosted control plane may leave any count out. For these kinds, an absent count is none yet.
fn reported(scaler: &ScalerFacts, count: Option<i32>) -> Option<i32> {
    count.or((scaler.kind.starts_with("Machine") || scaler.kind == "KubeadmControlPlane").then_some(0))
}

/// `2 of 3`, where fewer machines are available than are asked for.
pub(super) fn shortfall(scaler: &ScalerFacts) -> Option<String> {
    let (available, wanted) = (reported(scaler, scaler.counts.available)?, scaler.counts.desired?);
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
        let old_version = wanted.is_some_and(|wanted| differs(wanted, &machine.version));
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
    let of_control_plane = observed.control_plane.into_iter().map(|it| &it.version);
    let follows_cluster = observed.cluster.topology.is_some();
    let of_groups = observed.each_group().filter(|_| follows_cluster).map(|group| &group.version);
    let machines = observed.each_machine().filter(|(_, machine)| follows_cluster || machine.control_plane);
    let mut versions = of_control_plane.chain(of_groups).chain(machines.map(|(_, machine)| &machine.version));
    versions.any(|version| differs(wanted, version))
        || observed.control_plane.is_some_and(|it| runs_another(wanted, it))
        || observed.cluster.conditions.when_false("TopologyReconciled").is_some_and(|it| it.reason.contains("Upgrad"))
}
