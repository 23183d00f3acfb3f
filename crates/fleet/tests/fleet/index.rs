//! Cases that the recordings do not hold.

use std::collections::HashSet;

use fleet::{facts::Key, index::Index};
use jiff::Timestamp;
use model::{ClusterDetail, HealthState};
use serde_json::{Value, json};

use crate::support::{feed, kind, listed_index};

const NOW: &str = "2027-01-02T00:00:00Z";
const EARLIER: &str = "2027-01-01T00:00:00Z";

fn cluster(namespace: &str, spec: Value, status: Value) -> Value {
    let metadata = json!({ "name": "shop", "namespace": namespace, "creationTimestamp": EARLIER });
    json!({ "kind": "Cluster", "metadata": metadata, "spec": spec, "status": status })
}

fn conditions(list: &[(&str, &str)]) -> Value {
    list.iter().map(|(kind, status)| json!({ "type": kind, "status": status, "lastTransitionTime": EARLIER })).collect()
}

fn machine(namespace: &str, name: &str, ready: &str) -> Value {
    let status = json!({ "nodeRef": { "name": name }, "conditions": conditions(&[("Ready", ready)]) });
    json!({ "kind": "Machine", "metadata": { "name": name, "namespace": namespace }, "spec": { "clusterName": "shop" }, "status": status })
}

fn index_of(objects: &[Value]) -> Index {
    let mut index = listed_index();
    objects.iter().for_each(|object| feed(&mut index, object, false));
    index
}

fn detail(index: &mut Index, namespace: &str) -> ClusterDetail {
    let now: Timestamp = NOW.parse().unwrap();
    index.settle(now);
    index.detail(&Key::new(namespace, "shop"), now).unwrap()
}

fn available() -> Value {
    json!({ "conditions": conditions(&[("Available", "True"), ("ControlPlaneInitialized", "True")]) })
}

#[test]
fn the_provider_comes_from_the_infrastructure_kind() {
    let providers = "VSphereCluster=vSphere,CloudStackCluster=CloudStack,KubevirtCluster=Kubevirt,AWSCluster=AWS,\
        AzureCluster=Azure,GCPCluster=GCP,DockerCluster=Docker,VCluster=vCluster,Metal3Cluster=Bare Metal,\
        NimbusCluster=Nimbus,Cluster=Cluster";
    for (kind, provider) in providers.split(',').map(|pair| pair.split_once('=').unwrap()) {
        let mut index = index_of(&[cluster("a", json!({ "infrastructureRef": { "kind": kind } }), json!({}))]);
        assert_eq!(detail(&mut index, "a").cluster.provider.as_deref(), Some(provider));
    }
}

#[test]
fn machines_belong_to_the_cluster_in_their_own_namespace() {
    let mut index = index_of(&[
        machine("a", "m", "False"),
        cluster("a", json!({}), available()),
        cluster("b", json!({}), available()),
    ]);
    assert_eq!(detail(&mut index, "a").cluster.health.state, HealthState::Degraded);
    assert_eq!(detail(&mut index, "b").cluster.health.state, HealthState::Healthy);
}

#[test]
fn a_new_list_drops_what_was_deleted_meanwhile() {
    let mut index = index_of(&[
        cluster("a", json!({}), available()),
        cluster("b", json!({}), available()),
        machine("a", "kept", "True"),
        machine("a", "gone", "False"),
    ]);
    index.finish_list(&kind("Machine").unwrap(), &HashSet::from([Key::new("a", "kept")]));
    index.finish_list(&kind("Cluster").unwrap(), &HashSet::from([Key::new("a", "shop")]));
    assert_eq!(detail(&mut index, "a").machines.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["kept"]);
    assert_eq!(index.clusters().count(), 1);
}

#[test]
fn machines_that_may_not_be_listed_leave_a_gap_and_no_false_verdict() {
    let mut index = index_of(&[cluster("a", json!({}), available()), machine("a", "m", "False")]);
    index.withhold(&kind("Machine").unwrap());
    let detail = detail(&mut index, "a");
    assert_eq!(detail.cluster.health.state, HealthState::Healthy);
    assert_eq!(detail.gaps, ["Capstan's credential may not list Machines on this supervisor."]);
}

#[test]
fn a_malformed_or_silent_cluster_is_unknown_and_its_counts_are_not_zero() {
    let mut index =
        index_of(&[cluster("a", json!({ "paused": "yes" }), available()), cluster("b", json!({}), json!({}))]);
    for namespace in ["a", "b"] {
        let row = detail(&mut index, namespace).cluster;
        assert_eq!((row.health.state, row.workers.available, &row.api_server), (HealthState::Unknown, None, &None));
    }
}

#[test]
fn legacy_conditions_alone_are_enough() {
    let spec = json!({ "controlPlaneRef": { "kind": "KubeadmControlPlane", "name": "cp" } });
    let verdict = |ready: &str, ready_replicas: i32| {
        let status = json!({ "controlPlaneReady": true, "conditions": conditions(&[("Ready", ready), ("ControlPlaneReady", ready)]) });
        let control_plane = json!({
            "kind": "KubeadmControlPlane",
            "metadata": { "name": "cp", "namespace": "a", "ownerReferences": [{ "kind": "Cluster", "name": "shop" }] },
            "spec": { "replicas": 1, "version": "v1.30.0" },
            "status": { "replicas": 1, "updatedReplicas": 1, "readyReplicas": ready_replicas, "version": "v1.30.0" },
        });
        let row = detail(&mut index_of(&[cluster("a", spec.clone(), status), control_plane]), "a").cluster;
        (row.health.state, row.available, row.control_plane.available)
    };
    assert_eq!(verdict("True", 1), (HealthState::Healthy, true, Some(1)));
    assert_eq!(verdict("False", 0), (HealthState::Down, false, Some(0)));
}

#[test]
fn a_credential_that_a_condition_quotes_is_masked() {
    let variables = json!([{ "name": "registry", "value": { "password": "marker-secret" } }]);
    let failure = json!({ "type": "TopologyReconciled", "status": "False", "reason": "ReconcileFailed",
        "lastTransitionTime": EARLIER, "message": "cannot parse marker-secret" });
    let spec = json!({ "topology": { "class": "c", "version": "v1.33.0", "variables": variables } });
    let shown =
        json!(detail(&mut index_of(&[cluster("a", spec, json!({ "conditions": [failure] }))]), "a")).to_string();
    assert!(shown.contains("cannot parse __capstan_redacted__") && !shown.contains("marker-secret"), "{shown}");
}

#[test]
fn external_etcd_lifts_the_rule_of_odd_numbers() {
    let template = |name: &str, etcd: Value| {
        let spec =
            json!({ "template": { "spec": { "kubeadmConfigSpec": { "clusterConfiguration": { "etcd": etcd } } } } });
        json!({ "kind": "KubeadmControlPlaneTemplate", "metadata": { "name": name, "namespace": "a" }, "spec": spec })
    };
    let class = |name: &str| {
        let control_plane = json!({
            "templateRef": { "kind": "KubeadmControlPlaneTemplate", "name": name },
            "machineInfrastructure": { "templateRef": { "kind": "DevMachineTemplate", "name": "m" } },
        });
        json!({ "kind": "ClusterClass", "metadata": { "name": name, "namespace": "a" }, "spec": { "controlPlane": control_plane } })
    };
    let templates = [template("outside", json!({ "external": {} })), template("inside", json!({ "local": {} }))];
    let index = index_of(&[&templates[..], &[class("outside"), class("inside")]].concat());
    assert!(!index.class(&Key::new("a", "outside")).unwrap().stacked_etcd);
    assert!(index.class(&Key::new("a", "inside")).unwrap().stacked_etcd);
}

#[test]
fn a_password_that_only_its_class_marks_is_masked_with_or_without_the_class() {
    let variables = json!([{ "name": "licence", "value": "marker-secret" }, { "name": "region", "value": "north" }]);
    let failure = json!({ "type": "TopologyReconciled", "status": "False", "message": "marker-secret in north" });
    let spec = json!({ "topology": { "class": "c", "version": "v1.33.0", "variables": variables } });
    let schema = json!({ "openAPIV3Schema": { "type": "string", "format": "password", "default": "marker-secret" } });
    let status = json!({ "variables": [{ "name": "licence", "definitions": [{ "schema": schema }] }] });
    let class = json!({ "kind": "ClusterClass", "metadata": { "name": "c", "namespace": "a" }, "status": status });
    let mut index = index_of(&[cluster("a", spec, json!({ "conditions": [failure] })), class]);
    assert_eq!(detail(&mut index, "a").conditions[0].message, "__capstan_redacted__ in north");
    assert!(!json!(index.class(&Key::new("a", "c"))).to_string().contains("marker-secret"));
    index.withhold(&kind("ClusterClass").unwrap());
    assert_eq!(detail(&mut index, "a").conditions[0].message, "__capstan_redacted__ in __capstan_redacted__");
}

fn with_pool(replicas: i32, pool_status: Value) -> Index {
    let pools = json!([{ "name": "p", "class": "spot", "replicas": replicas }]);
    let spec =
        json!({ "topology": { "class": "c", "version": "v1.33.0+rke2r2", "workers": { "machinePools": pools } } });
    let status = json!({ "conditions": conditions(&[("Available", "True"), ("TopologyReconciled", "True")]) });
    let pool = json!({
        "kind": "MachinePool",
        "metadata": { "name": "shop-p", "namespace": "a", "labels": { "topology.cluster.x-k8s.io/pool-name": "p" } },
        "spec": { "clusterName": "shop", "replicas": replicas, "template": { "spec": { "version": pool_status["version"] } } },
        "status": pool_status,
    });
    index_of(&[cluster("a", spec, status), pool])
}

/// The cluster's word and whether its rollout is done, after it has been watched for so long.
fn after(index: &mut Index, minutes: i64) -> (String, bool) {
    detail(index, "a");
    let later = NOW.parse::<Timestamp>().unwrap() + jiff::SignedDuration::from_mins(minutes);
    index.pass_time();
    index.settle(later);
    let detail = index.detail(&Key::new("a", "shop"), later).unwrap();
    (detail.cluster.health.word.clone(), detail.timeline.done)
}

#[test]
fn a_pool_is_followed_although_no_condition_mentions_it() {
    let two = json!({ "replicas": 2, "availableReplicas": 2, "v1beta2": { "conditions": [] } });
    assert_eq!(after(&mut with_pool(2, two.clone()), 1), ("Healthy".into(), true));
    assert_eq!(after(&mut with_pool(5, two.clone()), 29), ("Updating".into(), false));
    assert_eq!(after(&mut with_pool(5, two), 31), ("Stuck".into(), false));
    let older_build = json!({ "replicas": 2, "availableReplicas": 2, "version": "v1.33.0+rke2r1" });
    assert_eq!(after(&mut with_pool(2, older_build), 1), ("Upgrading".into(), false));
}

#[test]
fn only_a_clusters_own_kinds_can_hold_up_its_rollout() {
    let mut index = with_pool(2, json!({ "replicas": 2, "availableReplicas": 2 }));
    let served: Vec<_> = index.kinds().keys().cloned().chain(kind("BrokenControlPlane")).collect();
    index.serve(&served);
    index.withhold(&kind("MachineDeployment").unwrap());
    assert!(after(&mut index, 1).1);
    index.withhold(&kind("MachinePool").unwrap());
    assert!(!after(&mut index, 2).1);
}
