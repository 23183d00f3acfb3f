//! Field errors, worded as Kubernetes words them.

use serde::Serialize;
use serde_json::{Value, json};

use crate::object::Object;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cause {
    reason: &'static str,
    pub message: String,
    pub field: String,
}

impl Cause {
    pub fn invalid(field: &str, value: &Value, detail: &str) -> Self {
        Self::new("FieldValueInvalid", field, format!("Invalid value: {value}: {detail}"))
    }

    pub fn wrong_type(field: &str, value: &Value, detail: &str) -> Self {
        Self { reason: "FieldValueTypeInvalid", ..Self::invalid(field, value, detail) }
    }

    pub fn unsupported(field: &str, value: &Value, supported: &[Value]) -> Self {
        let quoted = |choice: &Value| if choice.is_string() { choice.to_string() } else { format!("\"{choice}\"") };
        let supported = supported.iter().map(quoted).collect::<Vec<_>>().join(", ");
        Self::new("FieldValueNotSupported", field, format!("Unsupported value: {value}: supported values: {supported}"))
    }

    pub fn required(field: &str, detail: &str) -> Self {
        let separator = if detail.is_empty() { "" } else { ": " };
        Self::new("FieldValueRequired", field, format!("Required value{separator}{detail}"))
    }

    pub fn forbidden(field: &str, detail: &str) -> Self {
        Self::new("FieldValueForbidden", field, format!("Forbidden: {detail}"))
    }

    pub fn new(reason: &'static str, field: &str, message: String) -> Self {
        Self { reason, message, field: field.to_owned() }
    }
}

/// The admission response that refuses `cluster`.
pub fn refusal(cluster: &Value, causes: &[Cause]) -> Value {
    let mut faults: Vec<String> = causes.iter().map(|cause| format!("{}: {}", cause.field, cause.message)).collect();
    faults.dedup();
    let faults = if faults.len() == 1 { faults.concat() } else { format!("[{}]", faults.join(", ")) };
    let name = cluster.name();
    json!({"allowed": false, "status": {
        "status": "Failure", "code": 422, "reason": "Invalid",
        "message": format!("Cluster.cluster.x-k8s.io {name:?} is invalid: {faults}"),
        "details": {"name": name, "group": "cluster.x-k8s.io", "kind": "Cluster", "causes": causes},
    }})
}
