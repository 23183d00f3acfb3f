//! A topology's variables and overrides, against its class.

use serde_json::{Value, json};

use super::{cause::Cause, schema};
use crate::object::Object;

const SCHEMA: &str = "schema.openAPIV3Schema";

/// Writes the class's defaults into `topology` and returns what is wrong. `old` is the topology before an update.
pub fn default_and_check(class: &Value, topology: &mut Value, old: &Value) -> Vec<Cause> {
    let mut missing = Vec::new();
    let mut variables = topology.items("variables").to_vec();
    for variable in class.items("status.variables") {
        let (name, definition) = (variable.text("name"), &variable["definitions"][0]);
        if named(&variables, name).is_null() {
            if let Some(default) = definition.at(SCHEMA).get("default") {
                variables.push(json!({"name": name, "value": default}));
            } else if definition["required"] == true {
                let detail = format!("required variable {name:?} must be set");
                missing.push(Cause::required("spec.topology.variables", &detail));
            }
        }
    }
    if !variables.is_empty() {
        topology["variables"] = variables.into();
    }

    let mut causes = missing;
    causes.extend(check_list(class, "spec.topology.variables", topology.get_mut("variables"), old.items("variables")));
    let overrides = topology.pointer_mut("/controlPlane/variables/overrides");
    let before = old.items("controlPlane.variables.overrides");
    causes.extend(check_list(class, "spec.topology.controlPlane.variables.overrides", overrides, before));
    for list in ["machineDeployments", "machinePools"] {
        let groups = topology.pointer_mut(&format!("/workers/{list}")).and_then(Value::as_array_mut);
        for group in groups.into_iter().flatten() {
            let field = format!("spec.topology.workers.{list}[{}].variables.overrides", group.text("name"));
            let before = named(old["workers"].items(list), group.text("name")).items("variables.overrides");
            causes.extend(check_list(class, &field, group.pointer_mut("/variables/overrides"), before));
        }
    }
    causes
}

fn check_list(class: &Value, field: &str, list: Option<&mut Value>, old: &[Value]) -> Vec<Cause> {
    let mut causes = Vec::new();
    for variable in list.and_then(Value::as_array_mut).into_iter().flatten().filter(|variable| variable.is_object()) {
        let name = variable.text("name").to_owned();
        let field = format!("{field}[{name}]");
        let schema = named(class.items("status.variables"), &name)["definitions"][0].at(SCHEMA);
        let value = &mut variable["value"];
        if schema.is_null() {
            // Cluster API finds this fault twice, once while defaulting and once while checking.
            let cause = Cause::invalid(&field, &json!(value.to_string()), "variable is not defined");
            causes.extend([cause.clone(), cause]);
        } else {
            schema::fill_defaults(schema, value);
            causes.extend(schema::check(&name, &field, schema, value, &named(old, &name)["value"]));
        }
    }
    causes
}

fn named<'a>(list: &'a [Value], name: &str) -> &'a Value {
    list.iter().find(|item| item["name"] == name).unwrap_or(&Value::Null)
}
