//! What a Cluster reports.

use serde_json::{Value, json};

use super::{
    Family, Fault, Step,
    condition::{Condition, Status, bullet, lines, quote},
    family::{has_machines, is_control_plane, phase},
    group_status::Counts,
    topology::zones,
};
use crate::object::{Object, merge, timestamp};

/// The milestones of a cluster's start, which are reached one step apart.
struct Milestones {
    infrastructure: Condition,
    probe: Condition,
    initialized: Condition,
    control_plane: Condition,
}

impl Step<'_> {
    pub(super) fn report(&self, family: &mut Family, topology: Option<Condition>) {
        self.report_machines(family);
        let milestones = self.milestones(family);
        self.report_groups(family, milestones.initialized.is_true(), &milestones.control_plane);
        self.cluster_status(family, milestones, topology).write(&mut family.cluster, self.version, self.now);
    }

    fn milestones(&self, family: &Family) -> Milestones {
        let cluster = &family.cluster;
        let was = |kind: &'static str| self.condition(cluster, kind).is_true();
        let hosted = family.control_plane.as_ref().is_some_and(|control_plane| !has_machines(control_plane));
        let reached =
            |wanted: &str| family.machines.iter().any(|machine| is_control_plane(machine) && phase(machine) == wanted);
        let (was_initialized, down) = (was("ControlPlaneInitialized"), family.suffers(Fault::TenantDown));
        let provider = family.infrastructure.as_ref().or(family.control_plane.as_ref());
        let provisioned =
            was("InfrastructureReady") || provider.is_some_and(|provider| provider.at("status.ready") == true);
        let serving = was_initialized
            || was("RemoteConnectionProbe")
            || if hosted { was("InfrastructureReady") } else { reached("Provisioned") };
        let initialized = was_initialized || (was("RemoteConnectionProbe") && (hosted || reached("Running")));

        let flag = self.version.pick("ready", "initialization.provisioned");
        let unprovisioned = format!("{} status.{flag} is false", cluster.text("spec.infrastructureRef.kind"));
        let failed = Condition::no("RemoteConnectionProbe", "ProbeFailed");
        let probe = match (serving, down) {
            (false, _) => failed.saying("Remote connection not established yet"),
            (true, false) => Condition::yes("RemoteConnectionProbe", "ProbeSucceeded"),
            (true, true) if !was("RemoteConnectionProbe") => self.condition(cluster, "RemoteConnectionProbe"),
            (true, true) => failed
                .saying(&format!("Remote connection probe failed, probe last succeeded at {}", timestamp(self.now))),
        };
        let uninitialized = |done: bool| (!done).then(|| "Control plane not yet initialized".to_owned());
        let control_plane = if family.control_plane.is_none() && cluster.is_deleting() {
            let message = format!("{} has been deleted", cluster.text("spec.controlPlaneRef.kind"));
            Condition::no("ControlPlaneAvailable", "ObjectDeleted").saying(&message)
        } else if down && was_initialized {
            Condition::unknown("ControlPlaneAvailable", "InspectionFailed").saying("Failed to get etcd members")
        } else {
            Condition::unless("ControlPlaneAvailable", "Available", uninitialized(was_initialized))
        };
        Milestones {
            infrastructure: Condition::unless("InfrastructureReady", "Ready", (!provisioned).then_some(unprovisioned)),
            probe,
            initialized: Condition::unless("ControlPlaneInitialized", "Initialized", uninitialized(initialized)),
            control_plane,
        }
    }

    fn cluster_status(&self, family: &Family, milestones: Milestones, topology: Option<Condition>) -> Status {
        let api = self.version;
        let Milestones { infrastructure, probe, initialized, control_plane } = milestones;
        let deployments: Vec<&Value> = family.groups.iter().filter(|group| has_machines(group)).collect();
        let workers = match deployments.is_empty() {
            true => Condition::yes("WorkersAvailable", "NoWorkers"),
            false => Condition::across(api, "WorkersAvailable", "Available", &deployments),
        };
        let deleting = deletion(family);

        // An upgrade is mentioned, but of the topology's troubles only a failure counts against availability.
        let mut faults = vec![&probe, &infrastructure, &control_plane, &workers];
        faults.retain(|condition| !condition.is_true());
        if deleting.is_true() {
            faults = vec![&deleting];
        }
        let note = topology.as_ref().filter(|topology| !topology.is_true() && !deleting.is_true());
        let failing =
            note.is_some_and(|note| ["ReconcileFailed", "ClusterClassNotReconciled"].contains(&note.reason.as_str()));
        let message =
            lines(faults.iter().copied().chain(note).map(|condition| bullet(condition.kind, &condition.message)));
        let available = Condition::unless("Available", "Available", (failing || !faults.is_empty()).then(String::new));

        let provisioned = infrastructure.is_true();
        let mut fields = api.pick(
            json!({"infrastructureReady": provisioned, "controlPlaneReady": initialized.is_true()}),
            json!({"initialization": {
                "infrastructureProvisioned": provisioned, "controlPlaneInitialized": initialized.is_true(),
            }}),
        );
        fields["phase"] = json!(match (deleting.is_true(), provisioned) {
            (true, _) => "Deleting",
            (false, true) => "Provisioned",
            (false, false) => "Provisioning",
        });
        let zones = zones(family.cluster.text("spec.infrastructureRef.kind"));
        if provisioned && !zones.is_empty() {
            fields["failureDomains"] = api.pick(
                zones.iter().map(|zone| (*zone, json!({"controlPlane": true}))).collect(),
                zones.iter().map(|zone| json!({"name": zone, "controlPlane": true})).collect(),
            );
        }

        let started = initialized.legacy("ControlPlaneReady", "WaitingForControlPlane");
        let mut legacy = vec![
            started.named("Ready"),
            initialized.legacy("ControlPlaneInitialized", "WaitingForControlPlaneProviderInitialized"),
            started,
            infrastructure.legacy("InfrastructureReady", "WaitingForInfrastructure"),
        ];
        legacy.extend(topology.clone());

        let owners: Vec<&Value> = family.control_plane.iter().chain(deployments).collect();
        let (leaders, followers): (Vec<&Value>, Vec<&Value>) =
            family.machines.iter().partition(|machine| is_control_plane(machine));
        let available = available.saying(&message.unwrap_or_default());
        let mut conditions = vec![available, probe, infrastructure, initialized, control_plane, workers];
        conditions.extend(topology);
        for kind in ["RollingOut", "Remediating", "ScalingDown", "ScalingUp"] {
            conditions.push(Condition::activity(kind, quote(api, &owners, kind, |status| status == Some(true))));
        }
        conditions.extend([
            Condition::across(api, "ControlPlaneMachinesReady", "Ready", &leaders),
            Condition::across(api, "WorkerMachinesReady", "Ready", &followers),
            Condition::across(api, "ControlPlaneMachinesUpToDate", "UpToDate", &leaders),
            Condition::across(api, "WorkerMachinesUpToDate", "UpToDate", &followers),
            Condition::activity("Paused", None),
            deleting,
        ]);

        let block = |counts: Counts| {
            let mut block = counts.to_json();
            let versions = api.pick(Value::Null, counts.versions());
            merge(
                &mut block,
                json!({"desiredReplicas": counts.desired, "replicas": counts.total, "versions": versions}),
            );
            block
        };
        let counted = family.control_plane.as_ref().filter(|control_plane| control_plane.has("spec.replicas"));
        let counts = json!({
            "controlPlane": counted.map(|control_plane| block(self.counts(family, [control_plane]))),
            "workers": (!family.groups.is_empty()).then(|| block(self.counts(family, &family.groups))),
        });
        Status { fields, counts, conditions, legacy, ..Status::default() }
    }
}

fn deletion(family: &Family) -> Condition {
    let waiting = |reason: &str, object: &Value| {
        Condition::yes("Deleting", reason).saying(&format!("Waiting for {} to be deleted", object.kind()))
    };
    if !family.cluster.is_deleting() {
        Condition::activity("Deleting", None)
    } else if !family.groups.is_empty() {
        let names: Vec<&str> = family.groups.iter().map(Object::name).collect();
        Condition::yes("Deleting", "WaitingForWorkersDeletion").saying(&bullet("MachineDeployments", &names.join(", ")))
    } else if let Some(control_plane) = &family.control_plane {
        waiting("WaitingForControlPlaneDeletion", control_plane)
    } else if let Some(infrastructure) = &family.infrastructure {
        waiting("WaitingForInfrastructureDeletion", infrastructure)
    } else {
        Condition::yes("Deleting", "DeletionCompleted").saying("Deletion completed")
    }
}
