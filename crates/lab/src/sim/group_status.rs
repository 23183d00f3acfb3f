//! What control planes, MachineDeployments and MachinePools report.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    Family, Step,
    condition::{Condition, Status},
    family::{has_machines, phase, wanted_version},
    machines::desired_replicas,
};
use crate::object::{CLUSTER_NAME, Object, merge};

/// The replica counts of one or more control planes or groups.
#[derive(Default)]
pub struct Counts {
    pub desired: usize,
    pub total: usize,
    pub ready: usize,
    up_to_date: usize,
    versions: BTreeMap<String, usize>,
}

impl Counts {
    pub fn to_json(&self) -> Value {
        json!({"readyReplicas": self.ready, "availableReplicas": self.ready, "upToDateReplicas": self.up_to_date})
    }

    /// v1beta2's list of running versions, or null when it would be empty.
    pub fn versions(&self) -> Value {
        let running = self.versions.iter().filter(|(_, replicas)| **replicas > 0);
        let list: Vec<Value> =
            running.map(|(version, replicas)| json!({"version": version, "replicas": replicas})).collect();
        json!(Some(list).filter(|list| !list.is_empty()))
    }
}

impl Step<'_> {
    pub(super) fn counts<'a>(&self, family: &Family, owners: impl IntoIterator<Item = &'a Value>) -> Counts {
        let mut counts = Counts::default();
        let mut add = |replicas: usize, ready: bool, up_to_date: bool, version: &str| {
            counts.total += replicas;
            counts.ready += replicas * usize::from(ready);
            counts.up_to_date += replicas * usize::from(up_to_date);
            *counts.versions.entry(version.to_owned()).or_default() += replicas;
        };
        let mut desired = 0;
        for owner in owners {
            desired += desired_replicas(family, owner);
            if !has_machines(owner) {
                add(owner.count("status.replicas"), true, true, wanted_version(owner));
            }
            for machine in family.machines_of(owner) {
                let is = |kind: &'static str| self.condition(machine, kind).is_true();
                add(1, is("Ready"), is("UpToDate"), machine.text("spec.version"));
            }
        }
        Counts { desired, ..counts }
    }

    /// `available` is the control plane's verdict, which the Cluster shows too.
    pub(super) fn report_groups(&self, family: &mut Family, initialized: bool, available: &Condition) {
        if let Some(mut control_plane) = family.control_plane.clone() {
            if has_machines(&control_plane) {
                let status = self.control_plane_status(family, &control_plane, initialized, available);
                status.write(&mut control_plane, self.version, self.now);
            } else {
                self.report_hosted(family, &mut control_plane, initialized, available);
            }
            family.control_plane = Some(control_plane);
        }
        for index in 0..family.groups.len() {
            let group = &family.groups[index];
            let status = if has_machines(group) {
                self.deployment_status(family, group)
            } else {
                self.pool_status(family, group)
            };
            status.write(&mut family.groups[index], self.version, self.now);
        }
    }

    /// What every owner of Machines reports alike.
    fn machine_owner_status(&self, family: &Family, owner: &Value, counts: &Counts) -> Status {
        let (api, machines) = (self.version, family.machines_of(owner));
        let Counts { desired, total, ready, up_to_date, .. } = *counts;
        let outdated =
            machines.iter().map(|machine| self.condition(machine, "UpToDate")).find(|condition| !condition.is_true());
        let rolling = outdated
            .map(|first| format!("Rolling out {} not up-to-date replicas\n{}", total - up_to_date, first.message));
        let scaling = |direction: &str| format!("Scaling {direction} from {total} to {desired} replicas");
        Status {
            fields: json!({
                "replicas": total,
                "selector": format!("{CLUSTER_NAME}={}", family.cluster.name()),
                "versions": api.pick(Value::Null, counts.versions()),
            }),
            counts: counts.to_json(),
            conditions: vec![
                Condition::activity("RollingOut", rolling),
                Condition::activity("Remediating", None),
                Condition::activity("ScalingDown", (total > desired).then(|| scaling("down"))),
                Condition::activity("ScalingUp", (total < desired).then(|| scaling("up"))),
                Condition::across(api, "MachinesReady", "Ready", &machines),
                Condition::across(api, "MachinesUpToDate", "UpToDate", &machines),
                Condition::activity("Paused", None),
                Condition::activity("Deleting", None),
            ],
            legacy_counts: json!({
                "readyReplicas": ready, "updatedReplicas": up_to_date, "unavailableReplicas": total - ready,
            }),
            legacy: Vec::new(),
        }
    }

    fn control_plane_status(&self, family: &Family, owner: &Value, initialized: bool, available: &Condition) -> Status {
        let counts = self.counts(family, [owner]);
        let mut status = self.machine_owner_status(family, owner, &counts);
        let running = family.machines_of(owner).into_iter().filter(|machine| machine.has("status.nodeRef"));
        // During an upgrade, any version but the wanted one is the lower.
        let lowest =
            running.map(|machine| machine.text("spec.version")).min_by_key(|version| *version == wanted_version(owner));
        let flags = self.version.pick(
            json!({"initialized": initialized, "ready": counts.ready > 0}),
            json!({"initialization": {"controlPlaneInitialized": initialized}}),
        );
        merge(&mut status.fields, flags);
        status.fields["version"] = json!(lowest);

        let healthy = |kind: &'static str| match initialized {
            true => Condition::yes(kind, "Healthy"),
            false => Condition::unknown(kind, "InspectionFailed")
                .saying("Waiting for Cluster control plane to be initialized"),
        };
        let started = Condition::unless("Initialized", "Initialized", (!initialized).then(String::new));
        let resized = Condition::new("Resized", Some(counts.total == counts.desired), scaling_phase(&counts));
        let own = [
            Condition::yes("CertificatesAvailable", "Available"),
            healthy("EtcdClusterHealthy"),
            healthy("ControlPlaneComponentsHealthy"),
        ];
        let up = started.legacy("Available", "WaitingForKubeadmInit");
        status.legacy = vec![if resized.is_true() { &up } else { &resized }.named("Ready"), up, resized];
        status.legacy.extend(own.iter().filter(|condition| condition.is_true()).cloned());
        status.conditions.splice(0..0, [available.named("Available"), started].into_iter().chain(own));
        status
    }

    /// Providers of hosted control planes promise only a few flags.
    fn report_hosted(&self, family: &Family, owner: &mut Value, initialized: bool, available: &Condition) {
        let counts = owner.has("spec.replicas").then(|| self.counts(family, [&*owner]).to_json());
        let mut status = json!({
            "observedGeneration": owner.at("metadata.generation"),
            "externalManagedControlPlane": true,
            "initialized": initialized,
            "initialization": {"controlPlaneInitialized": initialized},
        });
        merge(&mut status, counts.unwrap_or_default());
        if owner.kind() == "VCluster" {
            status["phase"] = json!(if initialized { "Deployed" } else { "Pending" });
        } else {
            status["ready"] = json!(available.is_true());
        }
        merge(&mut owner["status"], status);
        self.set_conditions(owner, &[available.named("Available"), Condition::activity("Paused", None)]);
    }

    fn deployment_status(&self, family: &Family, group: &Value) -> Status {
        let counts = self.counts(family, [group]);
        let Counts { desired, ready, .. } = counts;
        let mut status = self.machine_owner_status(family, group, &counts);
        let shortfall = (ready < desired).then(|| {
            format!(
                "{ready} available replicas, at least {desired} required (spec.strategy.rollout.maxUnavailable is 0, \
                 spec.replicas is {desired})"
            )
        });
        let available = Condition::unless("Available", "Available", shortfall);
        status.fields["phase"] = json!(scaling_phase(&counts));
        status.legacy_counts["availableReplicas"] = json!(ready);
        status.legacy = ["Ready", "Available"].map(|kind| available.legacy(kind, "WaitingForAvailableMachines")).into();
        status.conditions.insert(0, available);
        status
    }

    /// A pool has no Machines and no new-style health conditions.
    fn pool_status(&self, family: &Family, pool: &Value) -> Status {
        let counts = self.counts(family, [pool]);
        let started = !phase(pool).is_empty() && self.condition(&family.cluster, "ControlPlaneInitialized").is_true();
        let ready = Condition::new("Ready", Some(started && counts.total == counts.desired), "WaitingForReplicasReady");
        let mut fields = self.version.pick(
            json!({"bootstrapReady": started, "infrastructureReady": started}),
            json!({
                "initialization": {"bootstrapDataSecretCreated": started, "infrastructureProvisioned": started},
                "versions": counts.versions(),
            }),
        );
        fields["replicas"] = json!(counts.total);
        fields["phase"] = json!(if started { scaling_phase(&counts) } else { "Pending" });
        Status {
            fields,
            counts: counts.to_json(),
            conditions: vec![Condition::activity("Paused", None)],
            legacy_counts: json!({"readyReplicas": counts.ready, "availableReplicas": counts.ready}),
            legacy: vec![ready.named("ReplicasReady"), ready],
        }
    }
}

fn scaling_phase(counts: &Counts) -> &'static str {
    match counts.total.cmp(&counts.desired) {
        std::cmp::Ordering::Less => "ScalingUp",
        std::cmp::Ordering::Equal => "Running",
        std::cmp::Ordering::Greater => "ScalingDown",
    }
}
