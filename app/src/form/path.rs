//! Places in a JSON document, written as the API writes them in its errors.

use std::fmt;

use serde_json::{Map, Value};

use super::document;

#[derive(Clone, Debug, PartialEq)]
enum Segment {
    Key(String),
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(Vec<Segment>);

impl Path {
    pub fn key(&self, key: &str) -> Self {
        self.then(Segment::Key(key.into()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.then(Segment::Index(index))
    }

    pub fn last_key(&self) -> Option<&str> {
        self.0.iter().rev().find_map(|segment| match segment {
            Segment::Key(key) => Some(key.as_str()),
            Segment::Index(_) => None,
        })
    }

    fn then(&self, segment: Segment) -> Self {
        Self(self.0.iter().cloned().chain([segment]).collect())
    }

    pub fn get<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.0.iter().try_fold(root, |value, segment| match segment {
            Segment::Key(key) => value.get(key),
            Segment::Index(index) => value.get(index),
        })
    }

    /// Creates the objects and lists on the way.
    pub fn set(&self, root: &mut Value, value: Value) {
        *self.0.iter().fold(root, enter) = value;
    }

    /// Also removes the objects that were only there to hold the value. A list's items stay, empty or not.
    pub fn unset(&self, root: &mut Value) {
        remove(root, &self.0);
    }
}

fn enter<'a>(value: &'a mut Value, segment: &Segment) -> &'a mut Value {
    match segment {
        Segment::Key(key) => {
            if !value.is_object() || document::unreadable_text(value).is_some() {
                *value = Map::new().into();
            }
            &mut value[key]
        }
        Segment::Index(index) => {
            match value {
                Value::Array(items) => items.resize(items.len().max(index + 1), Value::Null),
                _ => *value = vec![Value::Null; index + 1].into(),
            }
            &mut value[index]
        }
    }
}

/// Returns whether the removal left `value` empty.
fn remove(value: &mut Value, path: &[Segment]) -> bool {
    match (value, path) {
        (Value::Object(fields), [Segment::Key(key), rest @ ..]) => {
            let goes = fields.get_mut(key).is_some_and(|child| rest.is_empty() || remove(child, rest));
            goes && fields.remove(key).is_some() && fields.is_empty()
        }
        (Value::Array(items), [Segment::Index(index)]) if *index < items.len() => {
            items.remove(*index);
            items.is_empty()
        }
        (Value::Array(items), [Segment::Index(index), rest @ ..]) if *index < items.len() => {
            remove(&mut items[*index], rest);
            false
        }
        _ => false,
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Key(key) if position == 0 => f.write_str(key),
            Segment::Key(key) => write!(f, ".{key}"),
            Segment::Index(index) => write!(f, "[{index}]"),
        })
    }
}

/// Whether the written path `inner` is `outer` or lies below it.
pub fn encloses(outer: &str, inner: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// The field that shows an error: its own, or else the closest one around it.
pub fn nearest<'a>(fields: &'a [String], error: &str) -> Option<&'a String> {
    fields.iter().filter(|field| encloses(field, error)).max_by_key(|field| field.len())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn at(key: &str) -> Path {
        Path::default().key(key)
    }

    #[test]
    fn setting_creates_the_way_and_keeps_types() {
        let mut root = json!({});
        let path = at("a").key("list").index(0).key("x.y");
        for value in [json!(false), json!(0), json!(""), json!("007"), json!({})] {
            path.set(&mut root, value.clone());
            assert_eq!(root, json!({"a": {"list": [{"x.y": value}]}}));
            assert_eq!(path.get(&root), Some(&value));
        }
        assert_eq!(path.to_string(), "a.list[0].x.y");
        assert_eq!(at("a").key("list").index(1).get(&root), None);
    }

    #[test]
    fn unsetting_removes_the_parents_that_only_held_the_value() {
        let mut root = json!({"a": {"b": {"c": 1}}, "d": {"e": [1], "f": false}, "g": {}});
        at("a").key("b").key("c").unset(&mut root);
        at("d").key("e").index(0).unset(&mut root);
        at("g").key("absent").unset(&mut root);
        assert_eq!(root, json!({"d": {"f": false}, "g": {}}));
    }

    #[test]
    fn unsetting_keeps_list_items_and_objects_that_were_asked_for() {
        let mut root = json!({"list": [{"a": 1}, {"a": 2}], "defaults": document::kept_object()});
        at("defaults").key("a").set(&mut root, json!(1));
        at("defaults").key("a").unset(&mut root);
        at("list").index(0).key("a").unset(&mut root);
        assert_eq!(document::read(&root).0, json!({"list": [{}, {"a": 2}], "defaults": {}}));
    }

    #[test]
    fn an_error_lands_on_the_closest_field() {
        let fields = ["name", "variables.a", "variables.a.list", "variables.a.list[1]"].map(String::from);
        let landing = |error| nearest(&fields, error).map(String::as_str);
        assert_eq!(landing("variables.a.list[1].x"), Some("variables.a.list[1]"));
        assert_eq!(landing("variables.a.list[10]"), Some("variables.a.list"));
        assert_eq!(landing("variables.a.lists"), Some("variables.a"));
        assert_eq!(landing("namespace"), None);
        assert_eq!(landing(""), None);
    }
}
