//! What a supervisor has besides clusters: Nodes, zones and VM classes.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::classes::NAMESPACE;
use crate::{
    ApiVersion, kinds,
    object::{SIMULATED, merge, timestamp},
    sim,
};

pub fn namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {SIMULATED: "true"}}})
}

pub fn nodes(api: ApiVersion) -> Vec<Value> {
    let (site, kubelet, workers) = api.pick(("ams", "v1.32.9", 3), ("fra", "v1.34.3", 6));
    let since = timestamp(Timestamp::now() - SignedDuration::from_hours(24 * 19));
    let zones = sim::zones("VSphereCluster");
    let node = |index: usize| {
        let (role, number, cpus, gib) =
            if index < 3 { ("control-plane", index + 1, 8, 32) } else { ("worker", index - 2, 64, 512) };
        let name = format!("{site}-{role}-{number}");
        let resources = |millicores: usize, gib: usize| {
            let memory = format!("{}Ki", gib << 20);
            json!({"cpu": format!("{millicores}m"), "memory": memory, "pods": "110", "ephemeral-storage": "900Gi"})
        };
        let condition = |kind: &str, status: &str, reason: &str| {
            json!({
                "type": kind, "status": status, "reason": reason,
                "lastTransitionTime": since, "lastHeartbeatTime": since,
            })
        };
        json!({
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": name, "labels": {
                SIMULATED: "true",
                "kubernetes.io/hostname": name,
                format!("node-role.kubernetes.io/{role}"): "",
                "topology.kubernetes.io/zone": zones[index % zones.len()],
            }},
            "status": {
                "capacity": resources(cpus * 1000, gib),
                "allocatable": resources(cpus * 1000 - 500, gib - 2),
                "addresses": [{"type": "InternalIP", "address": format!("192.0.2.{}", 10 + index)}],
                "nodeInfo": sim::node_info(kubelet),
                "conditions": [
                    condition("MemoryPressure", "False", "KubeletHasSufficientMemory"),
                    condition("DiskPressure", "False", "KubeletHasNoDiskPressure"),
                    condition("Ready", "True", "KubeletReady"),
                ],
            },
        })
    };
    (0..3 + workers).map(node).collect()
}

pub fn zones_and_vm_classes(api: ApiVersion) -> Vec<Value> {
    let object = |kind: &str, name: &str, extra: Value| {
        let namespace = kinds::is_namespaced(kind).then_some(NAMESPACE);
        let mut object = json!({"apiVersion": kinds::api_version(kind, api), "kind": kind});
        merge(&mut object["metadata"], json!({"name": name, "namespace": namespace, "labels": {SIMULATED: "true"}}));
        merge(&mut object, extra);
        object
    };
    let zones = sim::zones("VSphereCluster").iter().map(|zone| {
        let spec = json!({"server": "vcenter.example.com", "failureDomain": zone, "controlPlane": true});
        object("VSphereDeploymentZone", zone, json!({"spec": spec, "status": {"ready": true}}))
    });
    let sizes = [("small", 2, 4), ("medium", 4, 16), ("large", 8, 32), ("xlarge", 16, 64)];
    let vm_classes = sizes.iter().map(|(size, cpus, gib)| {
        let memory = format!("{gib}Gi");
        match api {
            ApiVersion::V1Beta1 => {
                let spec = json!({"hardware": {"cpus": cpus, "memory": memory}});
                object("VirtualMachineClass", &format!("best-effort-{size}"), json!({"spec": spec}))
            }
            ApiVersion::V1Beta2 => {
                let spec = json!({"cpu": {"guest": cpus}, "memory": {"guest": memory}});
                object("VirtualMachineClusterInstancetype", &format!("u1.{size}"), json!({"spec": spec}))
            }
        }
    });
    zones.chain(vm_classes).collect()
}
