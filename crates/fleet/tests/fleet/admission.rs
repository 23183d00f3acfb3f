//! Real admission errors land on the spec's fields, without the values that they quote.

use fleet::topology::{field_errors, spec_field, spec_of};
use model::spec::ClusterSpec;
use serde_json::json;

use crate::support::{read_story, recording_folders};

#[test]
fn recorded_refusals_land_on_their_fields() {
    let expected = [
        ("required variable missing", vec!["variables.region"]),
        ("string for a nested boolean", vec!["variables.audit.enabled"]),
        ("unknown nested field", vec!["variables.audit"]),
        ("undefined variable", vec!["variables.flavour"]),
        ("two faults at once", vec!["variables.sshKey", "variables.workerSize"]),
        ("bad override", vec!["workerGroups[0].overrides.workerSize"]),
        ("unknown worker class", vec!["workerGroups[0].class"]),
        ("repeated group name", vec!["workerGroups[1].name"]),
        ("replicas beside autoscaler bounds", vec!["workerGroups[0].replicas"]),
        ("version without a patch number", vec!["kubernetesVersion"]),
        ("name of 64 characters", vec!["name"]),
        ("malformed CIDR", vec!["podsCidr"]),
    ];
    for folder in recording_folders() {
        let lines = read_story(&folder.join("admission.jsonl.gz"));
        for (step, fields) in &expected {
            let line = lines.iter().find(|line| line["step"] == *step).unwrap();
            let mut cluster = line["request"]["body"].clone();
            cluster["metadata"]["namespace"] = "any".into();
            let causes = line["response"]["details"]["causes"].as_array().unwrap().iter();
            let causes = causes.map(|cause| (cause["field"].as_str().unwrap(), cause["message"].as_str().unwrap()));
            let errors = field_errors(causes, &spec_of(&cluster).unwrap(), &[]);
            let mut found: Vec<&str> = errors.iter().map(|error| error.field.as_str()).collect();
            found.sort_unstable();
            assert_eq!(&found, fields, "{step} in {}", folder.display());
            for error in errors {
                assert!(!error.message.contains("huge") && !error.message.contains("keepDays\\"), "{error:?}");
                assert!(error.message.len() > 10, "{error:?}");
            }
        }
    }
}

#[test]
fn a_fault_in_a_vm_size_lands_on_the_field_that_was_set() {
    let spec: ClusterSpec = serde_json::from_value(json!({
        "controlPlaneVmSize": { "numCPUs": 1 },
        "workerGroups": [{ "name": "1" }, { "name": "0", "vmSize": { "diskGiB": 1 } }],
    }))
    .unwrap();
    let field = |path: &str| spec_field(&format!("spec.topology.{path}"), &spec).unwrap();
    assert_eq!(field("variables[controlPlaneVmSize].value.numCPUs"), "controlPlaneVmSize.numCPUs");
    assert_eq!(field("variables[controlPlaneVmSize].value.tier"), "variables.controlPlaneVmSize.tier");
    let of_group = "workers.machineDeployments[0].variables.overrides[workerVmSize].value.diskGiB";
    assert_eq!(field(of_group), "workerGroups[1].vmSize.diskGiB");
    assert_eq!(field("workers.machineDeployments[0].class"), "workerGroups[0].class");
}

#[test]
fn no_credential_survives_in_a_cause_that_matches_no_field() {
    let message = r#"Invalid value: "{\"password\":\"hunter\\\"2\"}": rule failed for hunter"2"#;
    let errors = field_errors([("spec.somewhere", message)], &ClusterSpec::default(), &["hunter\"2".into()]);
    assert_eq!(errors[0].field, "");
    assert_eq!(errors[0].message, "spec.somewhere: rule failed for __capstan_redacted__");
}
