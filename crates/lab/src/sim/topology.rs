//! The topology controller, and the infrastructure provider's part in a cluster.

use rand::Rng;
use serde_json::{Value, json};

use super::{
    CLUSTER_FINALIZER, Family, Fault, Step,
    condition::Condition,
    edit_spec,
    family::{has_machines, wanted_version},
    is_reconciled,
};
use crate::{
    ApiVersion,
    object::{CLUSTER_NAME, Object, SIMULATED, merge},
};

pub const OWNED: &str = "topology.cluster.x-k8s.io/owned";
pub const AUTOSCALER_MIN: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size";
pub const AUTOSCALER_MAX: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";
/// The list in a topology, the kind made from it, and the label that names the entry.
pub const WORKER_LISTS: [(&str, &str, &str); 2] = [
    ("machineDeployments", "MachineDeployment", "topology.cluster.x-k8s.io/deployment-name"),
    ("machinePools", "MachinePool", "topology.cluster.x-k8s.io/pool-name"),
];
const RECONCILED: &str = "TopologyReconciled";
const PATCH_FAILURE: &str = "error computing the desired state of the Cluster topology: failed to apply patches: \
    failed to apply patches for patch \"httpProxy\": failed to apply patch: error applying json patch (RFC6902): \
    replace operation does not apply: doc is missing path: /spec/template/spec/kubeadmConfigSpec/proxy/url: \
    missing value";

pub fn worker_class<'a>(class: &'a Value, list: &str, group: &Value) -> Option<&'a Value> {
    class.at("spec.workers").items(list).iter().find(|candidate| candidate["class"] == group["class"])
}

/// A group's annotations over those of its worker class.
pub fn group_annotations(worker_class: &Value, group: &Value) -> Value {
    let mut annotations = worker_class.get("template").unwrap_or(worker_class).at("metadata.annotations").clone();
    merge(&mut annotations, group.at("metadata.annotations").clone());
    annotations
}

/// The failure domains that a provider reports.
pub fn zones(infrastructure_kind: &str) -> &'static [&'static str] {
    match infrastructure_kind {
        "AWSCluster" => &["eu-central-1a", "eu-central-1b", "eu-central-1c"],
        "VSphereCluster" => &["hall-a", "hall-b", "hall-c"],
        "Metal3Cluster" => &["rack-1", "rack-2"],
        _ => &[],
    }
}

pub fn instance_kind(template: &Value) -> &str {
    template.kind().trim_end_matches("Template")
}

impl Step<'_> {
    pub(super) fn provision_infrastructure(&mut self, family: &mut Family) {
        let cluster = &mut family.cluster;
        let shared = cluster.at("spec.infrastructureRef") == cluster.at("spec.controlPlaneRef");
        let provider = if shared { &mut family.control_plane } else { &mut family.infrastructure };
        let Some(provider) = provider.as_mut().filter(|_| !cluster.is_deleting()) else { return };
        if cluster.text("spec.controlPlaneEndpoint.host").is_empty() {
            let host = format!("198.51.100.{}", self.rng.random_range(2..255));
            edit_spec(cluster, json!({"controlPlaneEndpoint": {"host": host, "port": 6443}}));
        }
        adopt(cluster);
        edit_spec(provider, json!({"controlPlaneEndpoint": cluster.at("spec.controlPlaneEndpoint")}));
        merge(&mut provider["status"], json!({"ready": true, "initialization": {"provisioned": true}}));
    }

    /// Returns the `TopologyReconciled` condition, if the cluster has a topology.
    pub(super) fn reconcile_topology(&mut self, family: &mut Family) -> Option<Condition> {
        let failed = |message: &str| Some(Condition::no(RECONCILED, "ReconcileFailed").saying(message));
        if family.cluster.is_deleting() {
            tear_down(family);
            let deleting = Condition::no(RECONCILED, "Deleting").saying("Cluster is deleting");
            return family.cluster.has("spec.topology").then_some(deleting);
        }
        if !family.cluster.has("spec.topology") {
            return None;
        }
        let Some(class) = self.class else {
            let (namespace, name) = self.version.class_of(&family.cluster);
            let cause = format!("ClusterClass.cluster.x-k8s.io {name:?} not found");
            return failed(&format!("failed to retrieve ClusterClass {namespace}/{name}: {cause}"));
        };
        if !is_reconciled(class) {
            return Some(Condition::no(RECONCILED, "ClusterClassNotReconciled").saying("ClusterClass not reconciled"));
        }
        if family.suffers(Fault::FailingPatch) {
            return failed(PATCH_FAILURE);
        }
        self.reconcile_control_plane(family, class);
        self.reconcile_groups(family, class);
        Some(self.upgrade_progress(family).unwrap_or_else(|| Condition::yes(RECONCILED, "ReconcileSucceeded")))
    }

    /// The object behind one of the Cluster's references, which is filled in first if need be.
    fn instantiate(&mut self, cluster: &mut Value, field: &str, template: &Value, spec: Value) -> Value {
        let kind = instance_kind(template);
        if cluster["spec"][field].is_null() {
            let name = self.generated_name(cluster.name());
            cluster["spec"][field] = self.version.reference(kind, cluster.namespace(), &name);
        }
        let annotations = json!({"cluster.x-k8s.io/cloned-from-name": template["name"]});
        let name = cluster["spec"][field].text("name");
        let mut object = self.child(cluster, cluster, kind, name, json!({"metadata": {"annotations": annotations}}));
        object["spec"] = spec;
        object
    }

    fn reconcile_control_plane(&mut self, family: &mut Family, class: &Value) {
        let (api, cluster) = (self.version, &mut family.cluster);
        let before = cluster["spec"].clone();
        if family.infrastructure.is_none() {
            let template = api.template(class, "spec.infrastructure");
            family.infrastructure = Some(self.instantiate(cluster, "infrastructureRef", template, json!({})));
        }
        let wanted =
            json!({"version": before.at("topology.version"), "replicas": before.at("topology.controlPlane.replicas")});
        if let Some(control_plane) = &mut family.control_plane {
            edit_spec(control_plane, wanted);
        } else {
            let mut spec = json!({});
            let machine = api.template(class, "spec.controlPlane.machineInfrastructure");
            if !machine.is_null() {
                let reference = api.reference(machine.kind(), class.namespace(), machine.text("name"));
                let reference = json!({"infrastructureRef": reference});
                spec = json!({
                    "replicas": 1,
                    "machineTemplate": api.pick(reference.clone(), json!({"spec": reference})),
                    "kubeadmConfigSpec": {"clusterConfiguration": {"apiServer": {"certSANs": [cluster.name()]}}},
                });
            }
            merge(&mut spec, wanted);
            let template = api.template(class, "spec.controlPlane");
            family.control_plane = Some(self.instantiate(cluster, "controlPlaneRef", template, spec));
        }
        // Both references reach the API server in one write, which is one generation.
        let after = std::mem::replace(&mut cluster["spec"], before);
        edit_spec(cluster, after);
        adopt(cluster);
        merge(&mut cluster["metadata"]["labels"], json!({OWNED: ""}));
    }

    /// The control plane is upgraded first, then one group at a time. A group that waits gets no edit at all.
    fn reconcile_groups(&mut self, family: &mut Family, class: &Value) {
        let topology = family.cluster.at("spec.topology").clone();
        let version = topology.text("version");
        let control_plane_done = family.control_plane.iter().all(|control_plane| family.runs(control_plane, version));
        let mut kept = Vec::new();
        for (list, kind, label) in WORKER_LISTS {
            for entry in topology["workers"].items(list) {
                let Some(worker_class) = worker_class(class, list, entry) else { continue };
                let annotations = group_annotations(worker_class, entry);
                let rolling = |group: &Value| wanted_version(group) == version && !family.runs(group, version);
                let its_turn = control_plane_done && !family.groups.iter().any(rolling);
                match family.groups.iter_mut().find(|group| group.label(label) == entry["name"].as_str()) {
                    Some(group) => {
                        if wanted_version(group) == version || its_turn {
                            let replicas = group_size(entry, &annotations, group.count("spec.replicas"));
                            edit_spec(group, json!({"replicas": replicas, "template": {"spec": {"version": version}}}));
                            set_annotations(group, annotations);
                        }
                        kept.push(group.name().to_owned());
                    }
                    None if control_plane_done => {
                        let mut group = self.new_group(&family.cluster, class, (kind, label), worker_class, entry);
                        group["spec"]["replicas"] = json!(group_size(entry, &annotations, 0));
                        set_annotations(&mut group, annotations);
                        kept.push(group.name().to_owned());
                        family.groups.push(group);
                    }
                    None => {}
                }
            }
        }
        retire_groups(family, &kept);
    }

    fn new_group(
        &mut self,
        cluster: &Value,
        class: &Value,
        (kind, label): (&str, &str),
        worker_class: &Value,
        entry: &Value,
    ) -> Value {
        let name = self.generated_name(&format!("{}-{}", cluster.name(), entry.text("name")).to_lowercase());
        let reference = |part: &str| {
            let template = self.version.template(worker_class, part);
            self.version.reference(template.kind(), class.namespace(), template.text("name"))
        };
        let labels = json!({CLUSTER_NAME: cluster.name(), label: entry["name"], OWNED: ""});
        let spec = json!({
            "clusterName": cluster.name(),
            "selector": (kind == "MachineDeployment").then(|| json!({"matchLabels": labels})),
            "failureDomains": entry["failureDomains"],
            "template": {
                "metadata": {"labels": labels},
                "spec": {
                    "clusterName": cluster.name(),
                    "version": cluster.at("spec.topology.version"),
                    "failureDomain": entry["failureDomain"],
                    "bootstrap": {"configRef": reference("bootstrap")},
                    "infrastructureRef": reference("infrastructure"),
                },
            },
        });
        self.child(cluster, cluster, kind, &name, json!({"metadata": {"labels": labels}, "spec": spec}))
    }

    /// v1beta2 reports the whole upgrade; v1beta1 only the time until the last group has been handed the version.
    fn upgrade_progress(&self, family: &Family) -> Option<Condition> {
        let version = family.cluster.text("spec.topology.version");
        let control_plane = family.control_plane.as_ref().filter(|control_plane| !family.runs(control_plane, version));
        let behind = family.groups.iter().filter(|group| !family.runs(group, version));
        let (rolling, pending): (Vec<&Value>, Vec<&Value>) = behind.partition(|group| wanted_version(group) == version);
        let names = |groups: &[&Value]| groups.iter().map(|group| group.name()).collect::<Vec<_>>().join(", ");
        if self.version == ApiVersion::V1Beta1 {
            let (kind, names) = (pending.first()?.kind(), names(&pending));
            let message = format!("{kind}(s) {names} rollout and upgrade to version {version} on hold.");
            return Some(Condition::no(RECONCILED, &format!("{kind}sUpgradePending")).saying(&message));
        }
        let mut steps: Vec<String> =
            control_plane.iter().map(|object| format!("{} upgrading", object.kind())).collect();
        for (groups, state) in [(rolling, "upgrading"), (pending, "pending upgrade")] {
            let plural = if groups.len() > 1 { "s" } else { "" };
            steps.extend(groups.first().map(|first| format!("{}{plural} {} {state}", first.kind(), names(&groups))));
        }
        let steps: String = steps.iter().map(|step| format!("\n  * {step} to version {version}")).collect();
        let message = format!("Cluster is upgrading to {version}{steps}");
        (!steps.is_empty()).then(|| Condition::no(RECONCILED, "ClusterUpgrading").saying(&message))
    }
}

fn adopt(cluster: &mut Value) {
    let mut finalizers = cluster.items("metadata.finalizers").to_vec();
    if !finalizers.contains(&json!(CLUSTER_FINALIZER)) {
        finalizers.push(json!(CLUSTER_FINALIZER));
    }
    let labels = json!({CLUSTER_NAME: cluster.name(), SIMULATED: "true"});
    merge(&mut cluster["metadata"], json!({"finalizers": finalizers, "labels": labels}));
}

fn set_annotations(group: &mut Value, annotations: Value) {
    group["metadata"]["annotations"] = json!({"machinedeployment.clusters.x-k8s.io/revision": "1"});
    merge(&mut group["metadata"]["annotations"], annotations);
}

/// Without `replicas`, an autoscaled group keeps its size within the bounds and any other has one machine.
fn group_size(entry: &Value, annotations: &Value, current: usize) -> usize {
    let bound = |key: &str| annotations[key].as_str()?.parse::<usize>().ok();
    match (entry.has("replicas"), bound(AUTOSCALER_MIN).zip(bound(AUTOSCALER_MAX))) {
        (true, _) => entry.count("replicas"),
        (false, Some((min, max))) => current.min(max).max(min),
        (false, None) => 1,
    }
}

/// Scales every group that is not `kept` to zero, and removes it once its Machines are gone.
fn retire_groups(family: &mut Family, kept: &[String]) {
    for mut group in std::mem::take(&mut family.groups) {
        if !kept.iter().any(|name| name == group.name()) {
            if family.machines_of(&group).is_empty() {
                continue;
            }
            edit_spec(&mut group, json!({"replicas": 0}));
        }
        family.groups.push(group);
    }
}

/// Workers go first, then the control plane, then the infrastructure, and at last the finalizer.
fn tear_down(family: &mut Family) {
    if !family.groups.is_empty() {
        retire_groups(family, &[]);
    } else if let Some(control_plane) = &family.control_plane {
        if !has_machines(control_plane) || family.machines.is_empty() {
            family.control_plane = None;
        }
    } else if family.infrastructure.take().is_none()
        && let Some(Value::Array(finalizers)) = family.cluster["metadata"].get_mut("finalizers")
    {
        finalizers.retain(|finalizer| finalizer != CLUSTER_FINALIZER);
    }
}
