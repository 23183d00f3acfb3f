use model::{ClusterClass, Variable, WorkerClass, spec::validate};
use serde_json::{Value, json};

fn class(variables: Value) -> ClusterClass {
    let variable = |(name, schema): (&String, &Value)| Variable {
        name: name.clone(),
        required: schema["example"] == "required",
        schema: serde_json::from_value(schema.clone()).unwrap(),
        ..Variable::default()
    };
    ClusterClass {
        stacked_etcd: true,
        worker_classes: vec![WorkerClass { name: "general".into(), autoscaled: false }],
        addons: vec!["logs".into()],
        variables: variables.as_object().unwrap().iter().map(variable).collect(),
        ..ClusterClass::default()
    }
}

/// The fields at fault in a valid spec with these changes.
fn faults(changes: Value, class: &ClusterClass) -> Vec<String> {
    let mut spec = json!({ "name": "a", "namespace": "b", "clusterClass": "c", "kubernetesVersion": "v1.33.4" });
    spec.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    validate(&serde_json::from_value(spec).unwrap(), class).into_iter().map(|error| error.field).collect()
}

fn group(mut fields: Value) -> Value {
    (fields["name"], fields["class"]) = ("md0".into(), "general".into());
    json!({ "workerGroups": [fields] })
}

#[test]
fn refuses_what_cluster_api_lets_through() {
    let class = class(json!({}));
    let cases = [
        (json!({ "controlPlaneReplicas": 2 }), "controlPlaneReplicas"),
        (json!({ "controlPlaneReplicas": -1 }), "controlPlaneReplicas"),
        (group(json!({ "replicas": -1 })), "workerGroups[0].replicas"),
        (group(json!({ "replicas": 1, "autoscaling": { "min": 1, "max": 2 } })), "workerGroups[0].replicas"),
        (group(json!({ "autoscaling": { "min": 3, "max": 2 } })), "workerGroups[0].autoscaling.max"),
        (group(json!({ "failureDomains": ["a", "b"] })), "workerGroups[0].failureDomains"),
        (json!({ "podsCidr": "10.0.0.0/8", "servicesCidr": "10.96.0.0/12" }), "servicesCidr"),
        (json!({ "podsCidr": "10.1.0.0/16, fd00::/64", "servicesCidr": "fd00::/48" }), "servicesCidr"),
        (json!({ "podsCidr": "10.1.0.0" }), "podsCidr"),
        (json!({ "name": "Shop" }), "name"),
        (json!({ "namespace": "../x" }), "namespace"),
        (json!({ "labels": { "a b": "c" } }), "labels.a b"),
    ];
    for (changes, field) in cases {
        assert_eq!(faults(changes.clone(), &class), [field], "{changes}");
    }
    let fine = json!({ "controlPlaneReplicas": 2, "podsCidr": "10.1.0.0/16", "servicesCidr": "10.2.0.0/16" });
    assert!(faults(fine, &ClusterClass { stacked_etcd: false, ..class }).is_empty());
}

#[test]
fn refuses_by_name_what_the_class_cannot_take() {
    let cpus_only = json!({ "type": "object", "properties": { "numCPUs": { "type": "integer" } } });
    let (bare, partial) =
        (class(json!({})), class(json!({ "workerVmSize": cpus_only, "controlPlaneVmSize": { "type": "string" } })));
    assert_eq!(faults(json!({ "controlPlaneVmSize": { "numCPUs": 2 } }), &bare), ["controlPlaneVmSize"]);
    assert_eq!(faults(json!({ "tenantLB": { "enabled": true } }), &bare), ["tenantLB"]);
    assert_eq!(faults(json!({ "addons": { "logs": true, "flows": true, "other": false } }), &bare), ["addons.flows"]);
    assert!(faults(json!({ "tenantLB": { "enabled": false } }), &bare).is_empty());
    assert_eq!(
        faults(group(json!({ "vmSize": { "numCPUs": 2, "diskGiB": 9 } })), &partial),
        ["workerGroups[0].vmSize.diskGiB"]
    );
    let overridden =
        json!({ "controlPlaneVmSize": { "numCPUs": 2 }, "controlPlaneOverrides": { "controlPlaneVmSize": "large" } });
    assert!(faults(overridden, &partial).contains(&"controlPlaneVmSize.numCPUs".into()));
    let twice = json!({ "controlPlaneVmSize": { "numCPUs": 2 }, "variables": { "controlPlaneVmSize": "large" } });
    assert_eq!(faults(twice, &partial), ["controlPlaneVmSize.numCPUs"]);
}

#[test]
fn checks_variables_to_any_depth() {
    let route = json!({ "type": "object", "required": ["to"], "properties": { "to": { "type": "string" }, "on": { "type": "boolean" } } });
    let class = class(json!({
        "region": { "type": "string", "enum": ["north"], "example": "required" },
        "routes": { "type": "array", "items": route },
        "limits": { "type": "object", "additionalProperties": { "type": "integer", "maximum": 5 } },
    }));
    assert_eq!(faults(json!({}), &class), ["variables.region"]);
    let variables =
        json!({ "region": "north", "routes": [{ "to": "a" }, { "on": "false" }], "limits": { "a": 6 }, "typo": 1 });
    let expected = ["variables.limits.a", "variables.routes[1].to", "variables.routes[1].on", "variables.typo"];
    assert_eq!(faults(json!({ "variables": variables }), &class), expected);
    let copied = json!({ "variables": { "region": "north", "routes": [{ "to": "__celum_redacted__" }] } });
    assert_eq!(faults(copied, &class), ["variables.routes"]);
}
