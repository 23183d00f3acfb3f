use fleet::topology::{manifest, spec_of};
use model::{ClusterClass, Variable, spec::ClusterSpec};
use serde_json::{Value, json};

fn class() -> ClusterClass {
    ClusterClass {
        variables: vec![Variable { name: "tenantLB".into(), ..Variable::default() }],
        ..ClusterClass::default()
    }
}

fn cluster(spec: &Value, api_version: &str) -> Value {
    manifest(&serde_json::from_value::<ClusterSpec>(spec.clone()).unwrap(), &class(), api_version)
}

#[test]
fn a_full_spec_reads_back_unchanged_on_both_versions() {
    let spec = json!({
        "name": "shop", "namespace": "retail", "clusterClass": "standard", "clusterClassNamespace": "classes",
        "kubernetesVersion": "v1.29.7+rke2r1", "controlPlaneReplicas": 3,
        "controlPlaneVmSize": { "numCPUs": 2, "diskGiB": 20 }, "controlPlaneOverrides": { "tier": "gold" },
        "controlPlaneEndpoint": { "host": "10.0.0.9", "port": 6443 },
        "workerGroups": [
            { "name": "a", "class": "general", "replicas": 0, "vmSize": { "memoryMiB": 4096 }, "failureDomains": ["x"] },
            { "name": "b", "class": "gpu", "autoscaling": { "min": 0, "max": 4 }, "overrides": { "labels": {} } },
        ],
        "workerPools": [{ "name": "p", "class": "spot", "failureDomains": ["x", "y"] }],
        "podsCidr": "10.1.0.0/16,fd00::/56", "servicesCidr": "10.2.0.0/16", "serviceDomain": "shop.local",
        "addons": { "cniCilium": true, "logs": false }, "tenantLB": { "enabled": true, "pool": "project" },
        "labels": { "env": "prod", "empty": "" },
        "variables": {
            "off": false, "text": "false", "zero": 0, "blank": "", "object": {}, "list": [],
            "controlPlaneVmSize": { "storageClass": "fast" },
        },
    });
    for api_version in ["v1beta2", "v1beta1"] {
        assert_eq!(json!(spec_of(&cluster(&spec, api_version))), spec, "{api_version}");
    }
}

#[test]
fn a_bare_spec_has_no_empty_containers_and_names_its_class_by_version() {
    let spec =
        json!({ "name": "a", "namespace": "b", "clusterClass": "c", "kubernetesVersion": "1.33.4", "podsCidr": "" });
    assert_eq!(
        cluster(&spec, "v1beta2")["spec"],
        json!({ "topology": { "classRef": { "name": "c" }, "version": "v1.33.4" } })
    );
    assert_eq!(cluster(&spec, "v1beta1")["spec"], json!({ "topology": { "class": "c", "version": "v1.33.4" } }));
    assert_eq!(cluster(&spec, "v1beta2")["metadata"], json!({ "name": "a", "namespace": "b" }));
}
