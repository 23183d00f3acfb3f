//! Which of an object's fields are shown, and under which headings.

use model::{ClusterClass, Schema};
use serde_json::Value;

use super::hints::annotation;
use crate::form::document;

/// A class's variables as the fields of one object, so that they are treated as nested fields are.
pub fn variables_schema(class: &ClusterClass) -> Schema {
    let mut object = Schema::default();
    for variable in &class.variables {
        let mut schema = variable.schema.clone();
        schema.metadata.get_or_insert_default().annotations.extend(variable.annotations.clone());
        object.properties.insert(variable.name.clone(), schema);
        object.required.extend(variable.required.then(|| variable.name.clone()));
    }
    object
}

pub fn must_be_set(object: &Schema, name: &str) -> bool {
    object.required.iter().any(|required| required == name)
        && object.child(name).is_none_or(|field| field.default.is_none())
}

/// Names under a heading, or under none.
pub type Headed = (Option<String>, Vec<String>);

/// Gathers names by an annotation's value. Those without one come first, and the rest keep their order.
pub fn gather(object: &Schema, names: &[String], by: &str) -> Vec<Headed> {
    let mut gathered: Vec<Headed> = vec![(None, Vec::new())];
    for name in names {
        let heading = object.child(name).and_then(|field| annotation(field, by));
        match gathered.iter_mut().find(|(known, _)| known.as_deref() == heading) {
            Some((_, names)) => names.push(name.clone()),
            None => gathered.push((heading.map(str::to_owned), vec![name.clone()])),
        }
    }
    gathered.retain(|(_, names)| !names.is_empty());
    gathered
}

/// An object's schema with its value.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub schema: &'a Schema,
    pub value: Option<&'a Value>,
}

impl Scope<'_> {
    /// Applies `toggled-by`, whose names mean sibling fields, or else the class's `variables`.
    pub fn shows(self, name: &str, variables: Scope) -> bool {
        self.shows_unless_circular(name, variables, &[])
    }

    fn shows_unless_circular(self, name: &str, variables: Scope, asking: &[&str]) -> bool {
        let toggles = self.schema.properties.get(name).and_then(|field| annotation(field, "toggled-by"));
        let Some(toggles) = toggles.filter(|_| !must_be_set(self.schema, name) && !asking.contains(&name)) else {
            return true;
        };
        let asking = [asking, &[name]].concat();
        toggles.split(',').map(str::trim).filter(|toggle| !toggle.is_empty()).all(|toggle| {
            let scope = if self.schema.properties.contains_key(toggle) { self } else { variables };
            // A toggle that is hidden itself is not sent, so its default counts.
            let set = scope.value.and_then(|value| value.get(toggle));
            let sent = set.filter(|_| scope.shows_unless_circular(toggle, variables, &asking));
            sent.or_else(|| scope.schema.child(toggle)?.default.as_ref()).is_some_and(is_truthy)
        })
    }
}

fn is_truthy(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(on) => *on,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(_) => document::unreadable_text(value).is_none(),
    }
}

/// Removes the fields that `toggled-by` hides, at any depth.
pub fn drop_hidden(value: &mut Value, schema: &Schema, variables: Scope) {
    let before = value.clone();
    let scope = Scope { schema, value: Some(&before) };
    match (value, &schema.items) {
        (Value::Array(items), Some(schema)) => items.iter_mut().for_each(|item| drop_hidden(item, schema, variables)),
        (Value::Object(fields), _) => fields.retain(|name, field| {
            if let Some(schema) = schema.child(name) {
                drop_hidden(field, schema, variables);
            }
            scope.shows(name, variables)
        }),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn annotated(name: &str, value: &str) -> Value {
        json!({"x-metadata": {"annotations": {format!("turtles-capi.cattle.io/{name}"): value}}})
    }

    fn sent(schema: Value, mut value: Value) -> Value {
        let (schema, before) = (serde_json::from_value(schema).unwrap_or_default(), value.clone());
        drop_hidden(&mut value, &schema, Scope { schema: &schema, value: Some(&before) });
        value
    }

    #[test]
    fn sections_keep_the_order_of_their_first_field() {
        let [z, y] = ["Z", "Y"].map(|heading| annotated("section", heading));
        let schema = serde_json::from_value(json!({"properties": {"a": z, "b": {}, "c": y, "d": z}})).unwrap();
        let gathered = gather(&schema, &["a", "b", "c", "d"].map(String::from), "section");
        assert_eq!(json!(gathered), json!([[null, ["b"]], ["Z", ["a", "d"]], ["Y", ["c"]]]));
    }

    #[test]
    fn a_field_needs_all_of_its_toggles_and_defaults_count() {
        let schema = json!({"properties": {"a": {"default": true}, "b": {}, "x": annotated("toggled-by", "a, b")}});
        assert_eq!(sent(schema.clone(), json!({"b": "on", "x": 1})), json!({"b": "on", "x": 1}));
        assert_eq!(sent(schema.clone(), json!({"a": false, "b": 1, "x": 1})), json!({"a": false, "b": 1}));
        for off in [json!(false), json!(0), json!(""), json!([])] {
            assert_eq!(sent(schema.clone(), json!({"b": off, "x": 1})), json!({"b": off}));
        }
    }

    #[test]
    fn a_field_that_must_be_set_is_never_hidden() {
        let schema = json!({"properties": {"a": {}, "x": annotated("toggled-by", "a")}, "required": ["x"]});
        assert_eq!(sent(schema, json!({"x": 1})), json!({"x": 1}));
    }

    #[test]
    fn hiding_follows_chains_and_ends_on_circles() {
        let [by_a, by_b] = ["a", "b"].map(|toggle| annotated("toggled-by", toggle));
        let chain = json!({"properties": {"a": {}, "b": by_a, "c": by_b}});
        assert_eq!(sent(chain, json!({"b": true, "c": 1})), json!({}));
        let circle = json!({"properties": {"a": by_b, "b": by_a}});
        assert_eq!(sent(circle, json!({"a": true, "b": true})), json!({"a": true, "b": true}));
    }

    #[test]
    fn a_nested_field_looks_at_its_siblings_and_then_at_the_variables() {
        let item = json!({"properties": {"on": {}, "x": annotated("toggled-by", "on,top")}});
        let schema = json!({"properties": {"top": {"default": true}, "list": {"items": item}}});
        let value = json!({"list": [{"on": true, "x": 1}, {"x": 2}]});
        assert_eq!(sent(schema, value), json!({"list": [{"on": true, "x": 1}, {}]}));
    }
}
