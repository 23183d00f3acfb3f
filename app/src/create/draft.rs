//! Keeps an unfinished cluster across reloads, in the tab's session storage and without its credentials.

use leptos::prelude::window;
use model::{Schema, Viewer, redact};
use serde_json::Value;
use web_sys::Storage;

use super::spec::for_each_variable_set;
use crate::form::document;

/// A browser may refuse storage. The wizard then works without a draft.
#[derive(Clone, PartialEq)]
pub struct Draft {
    key: String,
}

impl Draft {
    pub fn new(viewer: &Viewer, supervisor: &str) -> Self {
        Self { key: format!("capstan.create.{}.{supervisor}", viewer.id) }
    }

    pub fn load(&self) -> Option<Value> {
        storage()?.get_item(&self.key).ok()??.parse().ok().filter(Value::is_object)
    }

    pub fn save(&self, document: Value, variables: &Schema) {
        _ = storage().map(|storage| storage.set_item(&self.key, &without_credentials(document, variables).to_string()));
    }

    pub fn clear(&self) {
        _ = storage().map(|storage| storage.remove_item(&self.key));
    }
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}

fn without_credentials(mut document: Value, variables: &Schema) -> Value {
    for_each_variable_set(&mut document, &mut |set| {
        for (name, value) in set.as_object_mut().into_iter().flatten() {
            redact::mask(name, value, variables.child(name));
            ask_again(value);
        }
    });
    document
}

/// Leaves a fault where a credential was, so that the cluster is not created without it unnoticed.
fn ask_again(value: &mut Value) {
    let is_left_out = match document::unreadable_text(value) {
        // Half-typed JSON cannot be searched for credentials.
        Some(text) => redact::holds_mask(value) || text.contains([':', '{']),
        None => *value == redact::MASK,
    };
    match value {
        _ if is_left_out => *value = document::unreadable("", "A draft does not keep credentials: enter this again."),
        Value::Array(items) => items.iter_mut().for_each(ask_again),
        Value::Object(fields) => fields.values_mut().for_each(ask_again),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::form::Notation;

    #[test]
    fn credentials_are_left_out_and_asked_for_again() {
        let schema = serde_json::from_value(json!({"properties": {"pin": {"format": "password"}}})).unwrap();
        let broken_json = Notation::Json.parse(r#"{"token": "marker"#);
        let document = json!({
            "variables": {"pin": "marker", "raw": broken_json, "region": "north"},
            "workerPools": [{"overrides": {"cloud": {"apiKey": "marker"}}}],
        });
        let saved = without_credentials(document, &schema);
        assert!(!saved.to_string().contains("marker"));
        let (value, faults) = document::read(&saved);
        assert_eq!(value["variables"], json!({"region": "north"}));
        let asked: Vec<_> = faults.iter().map(|fault| fault.field.as_str()).collect();
        assert_eq!(asked, ["variables.pin", "variables.raw", "workerPools[0].overrides.cloud.apiKey"]);
    }
}
