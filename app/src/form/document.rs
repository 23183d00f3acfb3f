//! What a form holds while it is being filled in: the JSON to send, with notes for what JSON cannot say.
//!
//! Notes have keys that start with NUL, which nobody can type. They move with list items and are saved with a draft.
//! [`read`] takes them out.

use model::FieldError;
use serde_json::{Map, Value, json};

use super::Path;

const NOTE: char = '\0';
const TEXT: &str = "\0text";
const FAULT: &str = "\0fault";
const KEPT: &str = "\0kept";
/// Holds the fields of a free-form object that its schema does not declare.
pub const OTHER_FIELDS: &str = "\0other fields";

/// Typed text that is no value yet, and why.
pub fn unreadable(text: &str, fault: &str) -> Value {
    json!({TEXT: text, FAULT: fault})
}

pub fn unreadable_text(value: &Value) -> Option<&str> {
    value.get(TEXT)?.as_str()
}

/// An entry that was added and has no value yet.
pub fn unfilled() -> Value {
    unreadable("", "Fill this in, or remove it.")
}

/// `{}`, which stays when its last field is unset.
pub fn kept_object() -> Value {
    json!({KEPT: true})
}

/// Where a map keeps an entry whose key is empty or taken.
pub fn spare_slot(map: Option<&Value>, key: &str) -> String {
    let mut slot = format!("{NOTE}:{key}");
    while map.is_some_and(|map| map.get(&slot).is_some()) {
        slot.insert(0, NOTE);
    }
    slot
}

/// The key that was typed for a map's slot, and None if the slot holds no entry.
pub fn key_of(slot: &str) -> Option<&str> {
    if slot.starts_with(NOTE) { slot.trim_start_matches(NOTE).strip_prefix(':') } else { Some(slot) }
}

/// A written path as people may see it.
pub fn printable(path: &str) -> String {
    path.replace("\0:", "").replace(NOTE, "").trim_end_matches('.').into()
}

/// The JSON to send, and a fault for everything that had to be left out of it.
pub fn read(document: &Value) -> (Value, Vec<FieldError>) {
    let mut faults = Vec::new();
    let value = read_at(document, &Path::default(), &mut faults);
    (value.unwrap_or_default(), faults)
}

fn read_at(value: &Value, path: &Path, faults: &mut Vec<FieldError>) -> Option<Value> {
    if let Some(fault) = value.get(FAULT).and_then(Value::as_str) {
        faults.push(FieldError::new(path.to_string(), fault));
        return None;
    }
    match value {
        // An unreadable item keeps its place, so that the paths of later ones stay true.
        Value::Array(items) => Some(
            (items.iter().enumerate())
                .map(|(index, item)| read_at(item, &path.index(index), faults).unwrap_or_default())
                .collect(),
        ),
        Value::Object(slots) => {
            let mut fields = Map::new();
            for (slot, value) in slots.iter().filter(|(slot, _)| *slot != KEPT) {
                let path = path.key(slot);
                if let Some(key) = key_of(slot).filter(|key| key != slot) {
                    let fault = if key.is_empty() { "Give a key, or remove this." } else { "This key is used twice." };
                    faults.push(FieldError::new(path.to_string(), fault));
                    continue;
                }
                match read_at(value, &path, faults) {
                    Some(Value::Object(others)) if slot == OTHER_FIELDS => fields.extend(others),
                    Some(value) => _ = fields.insert(slot.clone(), value),
                    None => {}
                }
            }
            Some(fields.into())
        }
        scalar => Some(scalar.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_sent_is_a_fault_at_its_path() {
        let document = json!({"port": unreadable("8o", "No number."), "list": [unfilled(), 2], "on": false});
        let (value, faults) = read(&document);
        assert_eq!(value, json!({"list": [null, 2], "on": false}));
        let expected = [("list[0]", "Fill this in, or remove it."), ("port", "No number.")];
        assert_eq!(faults, expected.map(|(field, message)| FieldError::new(field, message)));
    }

    #[test]
    fn a_repeated_key_overwrites_nothing() {
        let mut map = json!({"team": "a"});
        for value in ["b", "c"] {
            let slot = spare_slot(Some(&map), "team");
            assert_eq!(key_of(&slot), Some("team"));
            map[slot] = json!(value);
        }
        let (value, faults) = read(&map);
        assert_eq!(value, json!({"team": "a"}));
        assert_eq!(faults.iter().map(|fault| printable(&fault.field)).collect::<Vec<_>>(), ["team", "team"]);
    }

    #[test]
    fn undeclared_fields_join_the_declared_ones() {
        assert_eq!(read(&json!({"a": 1, OTHER_FIELDS: {"b": null}})).0, json!({"a": 1, "b": null}));
    }
}
