//! The life of Machines: their phases, and which ones to add or remove.

use rand::Rng;
use serde_json::{Value, json};

use super::{
    Family, Fault, Step, edit_spec,
    family::{has_machines, is_control_plane, phase, wanted_version},
    topology::{instance_kind, zones},
};
use crate::object::{Object, merge, timestamp};

/// Set once a deleting Machine's Node is drained.
pub const DRAINED: &str = "status.deletion.waitForNodeVolumeDetachStartTime";

/// How many Machines a control plane or group should have now.
pub fn desired_replicas(family: &Family, owner: &Value) -> usize {
    if family.cluster.is_deleting() && family.groups.is_empty() { 0 } else { owner.count("spec.replicas") }
}

impl Step<'_> {
    /// Moves every Machine on by one phase. Pools and hosted control planes just catch up with their spec.
    pub(super) fn advance_machines(&mut self, family: &mut Family) {
        let initialized = self.condition(&family.cluster, "ControlPlaneInitialized").is_true();
        let blocked = family.suffers(Fault::DrainBlocked) && !family.cluster.is_deleting();
        let now = timestamp(self.now);
        family.machines.retain(|machine| !machine.has(DRAINED));
        for machine in &mut family.machines {
            let name = machine.name().to_owned();
            match phase(machine) {
                "Deleting" if blocked => {}
                "Deleting" => machine["status"]["deletion"]["waitForNodeVolumeDetachStartTime"] = json!(now),
                _ if machine.is_deleting() => start_deleting(machine, &now),
                "" => machine["status"]["phase"] = json!("Pending"),
                "Pending" if initialized || is_control_plane(machine) => {
                    edit_spec(machine, json!({"bootstrap": {"dataSecretName": name}}));
                    machine["status"]["phase"] = json!("Provisioning");
                }
                "Provisioning" => {
                    let provider =
                        machine.text("spec.infrastructureRef.kind").trim_end_matches("Machine").to_lowercase();
                    edit_spec(machine, json!({"providerID": format!("{provider}://{name}")}));
                    let address = format!("10.40.{}.{}", self.rng.random::<u8>(), self.rng.random_range(2..255));
                    let addresses =
                        json!([{"type": "Hostname", "address": name}, {"type": "InternalIP", "address": address}]);
                    merge(&mut machine["status"], json!({"phase": "Provisioned", "addresses": addresses}));
                }
                "Provisioned" => machine["status"]["phase"] = json!("Running"),
                _ => {}
            }
        }
        for owner in family.control_plane.iter_mut().chain(&mut family.groups) {
            if initialized && !has_machines(owner) {
                let observed = json!({"replicas": owner.at("spec.replicas"), "version": owner.at("spec.version")});
                merge(&mut owner["status"], observed);
            }
        }
        if family.suffers(Fault::EndlessUpgrade) {
            rewind_upgrade(family);
        }
    }

    /// A control plane changes one Machine at a time. A rollout adds a Machine before it removes an outdated one.
    pub(super) fn scale_groups(&mut self, family: &mut Family) {
        let provisioned = self.condition(&family.cluster, "InfrastructureReady").is_true();
        let workers_may_start = family.control_plane.as_ref().is_some_and(|control_plane| {
            provisioned && (!has_machines(control_plane) || !family.machines_of(control_plane).is_empty())
        });
        let owners: Vec<Value> = family.control_plane.iter().chain(&family.groups).cloned().collect();
        for owner in owners.iter().filter(|owner| has_machines(owner)) {
            let serial = owner.kind() != "MachineDeployment" && !family.cluster.is_deleting();
            let desired = desired_replicas(family, owner);
            let mut machines = family.machines_of(owner);
            let settled = machines.iter().all(|machine| phase(machine) == "Running");
            let total = machines.len();
            machines.retain(|machine| !machine.is_deleting());
            let current = |machine: &Value| machine.text("spec.version") == wanted_version(owner);
            let rolling = desired > 0 && !machines.iter().all(|machine| current(machine));
            if !settled && (serial || rolling) {
                continue;
            }
            let limit = if serial { 1 } else { usize::MAX };

            let unmarked = |machine: &Value| machine.annotation("cluster.x-k8s.io/delete-machine").is_none();
            machines.sort_by_key(|machine| (unmarked(machine), current(machine), phase(machine) == "Running"));
            let surplus = machines.iter().take(machines.len().saturating_sub(desired).min(limit));
            let surplus: Vec<String> = surplus.map(|machine| machine.name().to_owned()).collect();
            for machine in
                family.machines.iter_mut().filter(|machine| surplus.iter().any(|name| name == machine.name()))
            {
                let now = timestamp(self.now);
                machine["metadata"]["deletionTimestamp"] = json!(now);
                start_deleting(machine, &now);
            }

            let may_start = !family.cluster.is_deleting() && if serial { provisioned } else { workers_may_start };
            let missing = if may_start { (desired + usize::from(rolling)).saturating_sub(total) } else { 0 };
            for index in total..total + missing.min(limit) {
                let machine = self.new_machine(&family.cluster, owner, index);
                family.machines.push(machine);
            }
        }
        // The API server lists by name, and messages follow that order.
        family.machines.sort_by(|one, other| one.name().cmp(other.name()));
        family.groups.sort_by(|one, other| (one.kind(), one.name()).cmp(&(other.kind(), other.name())));
    }

    fn new_machine(&mut self, cluster: &Value, owner: &Value, index: usize) -> Value {
        let name = self.generated_name(owner.name());
        let (template, mut labels) = if owner.kind() == "MachineDeployment" {
            (owner.at("spec.template.spec"), json!({"cluster.x-k8s.io/deployment-name": owner.name()}))
        } else {
            let labels =
                json!({"cluster.x-k8s.io/control-plane": "", "cluster.x-k8s.io/control-plane-name": owner.name()});
            (owner.at(self.version.pick("spec.machineTemplate", "spec.machineTemplate.spec")), labels)
        };
        merge(&mut labels, owner.at("spec.template.metadata.labels").clone());
        let zones = zones(cluster.text("spec.infrastructureRef.kind"));
        let zone = template["failureDomain"].as_str().or(zones.iter().copied().cycle().nth(index));
        let reference = |kind: &str| self.version.reference(kind, cluster.namespace(), &name);
        let machine = json!({
            "metadata": {"labels": labels, "finalizers": ["machine.cluster.x-k8s.io"]},
            "spec": {
                "clusterName": cluster.name(),
                "version": wanted_version(owner),
                "failureDomain": zone,
                "bootstrap": {"configRef": reference("KubeadmConfig")},
                "infrastructureRef": reference(instance_kind(&template["infrastructureRef"])),
            },
            "status": {"phase": "Pending"},
        });
        self.child(cluster, owner, "Machine", &name, machine)
    }
}

fn start_deleting(machine: &mut Value, now: &str) {
    merge(&mut machine["status"], json!({"phase": "Deleting", "deletion": {"nodeDrainStartTime": now}}));
}

/// Just before the last outdated worker would go, the upgraded ones become outdated again.
fn rewind_upgrade(family: &mut Family) {
    let target = family.cluster.at("spec.topology.version");
    let mut workers: Vec<&mut Value> =
        family.machines.iter_mut().filter(|machine| !is_control_plane(machine)).collect();
    let versions = workers.iter().map(|machine| machine.at("spec.version"));
    let outdated: Vec<Value> = versions.filter(|version| *version != target).cloned().collect();
    if let [old] = outdated.as_slice() {
        workers.iter_mut().skip(2).for_each(|machine| edit_spec(machine, json!({"version": old})));
    }
}
