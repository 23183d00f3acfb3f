//! The `managedFields` that controllers leave on an object, which are about half of its size.

use serde_json::{Map, Value, json};

use crate::object::Object;

pub fn add(object: &mut Value) {
    let entry = |manager: &str, operation: &str, fields: Value| {
        json!({
            "manager": manager, "operation": operation, "apiVersion": object["apiVersion"],
            "time": object.at("metadata.creationTimestamp"), "fieldsType": "FieldsV1", "fieldsV1": field_set(&fields),
        })
    };
    let metadata = |names: &[&str]| -> Value {
        object
            .entries("metadata")
            .filter(|(name, _)| names.contains(&name.as_str()))
            .map(|(name, value)| (name, value.clone()))
            .collect()
    };
    let applied = json!({"metadata": metadata(&["labels", "annotations", "ownerReferences"]), "spec": object["spec"]});
    let mut status = entry("manager", "Update", json!({"status": object["status"]}));
    status["subresource"] = json!("status");
    let entries = json!([
        entry("capi-topology", "Apply", applied),
        entry("manager", "Update", json!({"metadata": metadata(&["labels", "finalizers"])})),
        status,
    ]);
    object["metadata"]["managedFields"] = entries;
}

fn field_set(value: &Value) -> Value {
    let members: Map<String, Value> = match value {
        Value::Object(fields) => fields.iter().map(|(name, field)| (format!("f:{name}"), owned(field))).collect(),
        Value::Array(items) => items.iter().filter_map(|item| Some((list_key(item)?, owned(item)))).collect(),
        _ => Map::new(),
    };
    members.into()
}

/// A container with members is also a member itself.
fn owned(value: &Value) -> Value {
    let mut set = field_set(value);
    if set != json!({}) {
        set["."] = json!({});
    }
    set
}

/// Lists of anything else are atomic.
fn list_key(item: &Value) -> Option<String> {
    let key = ["uid", "name", "conditionType"].into_iter().find(|key| item.has(key));
    let key = key.or_else(|| item.has("lastTransitionTime").then_some("type"))?;
    Some(format!("k:{}", json!({key: item[key]})))
}
