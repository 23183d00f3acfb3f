//! The ClusterClass controller.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::condition::{Condition, Status};
use crate::{
    ApiVersion,
    object::{Object, merge},
};

pub fn is_reconciled(class: &Value) -> bool {
    class.at("status.observedGeneration") == class.at("metadata.generation")
}

pub fn reconcile_class(class: &mut Value, version: ApiVersion, now: Timestamp) {
    let publish = |variable: &Value| {
        let mut definition = json!({"from": "inline", "required": variable["required"] == true});
        definition["schema"] = variable["schema"].clone();
        let metadata = version.pick("metadata", "deprecatedV1Beta1Metadata");
        merge(&mut definition, json!({metadata: variable[metadata]}));
        json!({"name": variable["name"], "definitionsConflict": false, "definitions": [definition]})
    };
    let mut variables: Vec<Value> = class.items("spec.variables").iter().map(publish).collect();
    variables.sort_by(|one, other| one.text("name").cmp(other.text("name")));
    let references = Condition::yes("RefVersionsUpToDate", "RefVersionsUpToDate");
    let ready = Condition::yes("VariablesReady", "VariablesReady");
    let status = Status {
        fields: json!({"variables": Some(variables).filter(|variables| !variables.is_empty())}),
        legacy: vec![references.clone(), ready.named("VariablesReconciled")],
        conditions: vec![references, ready, Condition::activity("Paused", None)],
        ..Status::default()
    };
    status.write(class, version, now);
}
