//! What a Machine reports.

use serde_json::{Value, json};

use super::{
    Family, Fault, Step,
    condition::{Condition, Status, bullet, lines},
    family::{is_control_plane, owns, phase, wanted_version},
    machines::DRAINED,
};
use crate::object::{Object, merge, timestamp};

const NODE_TROUBLE: &str = "* Node.Ready: container runtime is down";
const COMPONENTS: [(&str, &str); 5] = [
    ("EtcdPodHealthy", "Running"),
    ("EtcdMemberHealthy", "Healthy"),
    ("APIServerPodHealthy", "Running"),
    ("ControllerManagerPodHealthy", "Running"),
    ("SchedulerPodHealthy", "Running"),
];

impl Step<'_> {
    pub(super) fn report_machines(&self, family: &mut Family) {
        let blocked = family.suffers(Fault::DrainBlocked);
        let mut spoil_one = family.suffers(Fault::NodeNotReady);
        for machine in &mut family.machines {
            let owner = family.control_plane.iter().chain(&family.groups).find(|owner| owns(owner, machine));
            let sick = phase(machine) == "Running" && !is_control_plane(machine) && std::mem::take(&mut spoil_one);
            let status = self.machine_status(machine, owner.map_or("", wanted_version), sick, blocked);
            status.write(machine, self.version, self.now);
        }
    }

    fn machine_status(&self, machine: &Value, wanted: &str, sick: bool, blocked: bool) -> Status {
        let (api, version, provider) =
            (self.version, machine.text("spec.version"), machine.text("spec.infrastructureRef.kind"));
        let (bootstrapped, provisioned) =
            (machine.has("spec.bootstrap.dataSecretName"), machine.has("spec.providerID"));
        let joined = phase(machine) == "Running" || machine.has("status.nodeRef");
        let part = |kind: &'static str, done: bool, object: &str, field: &str| {
            let field = api.pick("ready".to_owned(), format!("initialization.{field}"));
            Condition::unless(kind, "Ready", (!done).then(|| format!("{object} status.{field} is false")))
        };
        let bootstrap = part("BootstrapConfigReady", bootstrapped, "KubeadmConfig", "dataSecretCreated");
        let infrastructure = part("InfrastructureReady", provisioned, provider, "provisioned");
        let waiting = match machine.at("spec.providerID").as_str() {
            Some(id) => format!("Waiting for a Node with spec.providerID {id} to exist"),
            None => format!("Waiting for {provider} to report spec.providerID"),
        };
        let inspected = |kind: &'static str, reason: &str| match joined {
            true => Condition::yes(kind, reason),
            false => Condition::unknown(kind, "InspectionFailed").saying(&waiting),
        };
        let node = |kind: &'static str, bad: &str| match sick {
            true => Condition::no(kind, bad).saying(NODE_TROUBLE),
            false => inspected(kind, kind),
        };
        let healthy = node("NodeHealthy", "NodeNotHealthy");
        let deleting = deletion(machine, blocked);

        let stage =
            deleting.is_true().then(|| format!("* Deleting: Machine deletion in progress, stage: {}", deleting.reason));
        let unmet = [&bootstrap, &infrastructure, &healthy].into_iter().filter(|condition| !condition.is_true());
        let problems =
            lines(stage.into_iter().chain(unmet.map(|condition| bullet(condition.kind, &condition.message))));
        let mut ready = Condition::unless("Ready", "Ready", problems);
        if phase(machine) == "Provisioned" {
            ready = Condition::unknown("Ready", "ReadyUnknown").saying(&ready.message);
        }
        let available = if ready.is_true() {
            Condition::yes("Available", "Available")
        } else {
            Condition::no("Available", "NotReady")
        };
        let outdated = (version != wanted).then(|| format!("* Version {version}, {wanted} required"));

        let mut legacy = vec![
            if provisioned {
                Condition::yes("Ready", "")
            } else {
                infrastructure.legacy("Ready", "WaitingForInfrastructure")
            },
            bootstrap.legacy("BootstrapReady", "WaitingForDataSecret"),
            infrastructure.legacy("InfrastructureReady", "WaitingForInfrastructure"),
            healthy.legacy("NodeHealthy", if sick { "NodeConditionsFailed" } else { "WaitingForNodeRef" }),
        ];
        if deleting.is_true() {
            legacy.push(
                Condition::new("DrainingSucceeded", Some(machine.has(DRAINED)), "Draining").saying(&deleting.message),
            );
        }
        let up_to_date = Condition::unless("UpToDate", "UpToDate", outdated);
        let mut conditions =
            vec![available, ready, up_to_date, bootstrap, infrastructure, healthy, node("NodeReady", "NodeNotReady")];
        if is_control_plane(machine) {
            let components = COMPONENTS.map(|(kind, reason)| inspected(kind, reason));
            legacy.extend(components.iter().filter(|_| joined).cloned());
            conditions.extend(components);
        }
        conditions.extend(api.pick(None, Some(Condition::activity("Updating", None))));
        conditions.extend([Condition::activity("Paused", None), deleting]);

        let mut fields = api.pick(
            json!({"bootstrapReady": bootstrapped, "infrastructureReady": provisioned}),
            json!({"initialization": {
                "bootstrapDataSecretCreated": bootstrapped, "infrastructureProvisioned": provisioned,
            }}),
        );
        for kept in ["phase", "addresses", "deletion"] {
            fields[kept] = machine["status"][kept].clone();
        }
        let moved =
            conditions.iter().any(|condition| self.condition(machine, condition.kind).status != condition.status);
        fields["lastUpdated"] =
            if moved { json!(timestamp(self.now)) } else { machine.at("status.lastUpdated").clone() };
        if joined {
            let mut node = api.pick(json!({"apiVersion": "v1", "kind": "Node"}), json!({}));
            node["name"] = json!(machine.name());
            merge(&mut fields, json!({"nodeRef": node, "nodeInfo": node_info(version)}));
        }
        Status { fields, conditions, legacy, ..Status::default() }
    }
}

fn deletion(machine: &Value, blocked: bool) -> Condition {
    if phase(machine) != "Deleting" {
        return Condition::activity("Deleting", None);
    }
    if machine.has(DRAINED) {
        let message = format!("Waiting for {} to be deleted", machine.text("spec.infrastructureRef.kind"));
        return Condition::yes("Deleting", "WaitingForInfrastructureDeletion").saying(&message);
    }
    let pod = if blocked {
        "data/postgres-1: cannot evict pod as it would violate the pod's disruption budget. The disruption budget \
         postgres needs 2 healthy pods and has 2 currently"
    } else {
        "kube-system/coredns-0: deletionTimestamp set, but still not removed from the Node"
    };
    let started = machine.text("status.deletion.nodeDrainStartTime");
    Condition::yes("Deleting", "DrainingNode")
        .saying(&format!("Drain not completed yet (started at {started}):\n* Pod {pod}"))
}

pub fn node_info(kubelet: &str) -> Value {
    json!({
        "architecture": "amd64", "operatingSystem": "linux", "osImage": "Simulated Linux", "kernelVersion": "6.12.48",
        "containerRuntimeVersion": "containerd://2.1.4", "kubeletVersion": kubelet, "kubeProxyVersion": "",
        "bootID": "", "machineID": "", "systemUUID": "",
    })
}
