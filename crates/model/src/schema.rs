//! The OpenAPI subset that describes a ClusterClass variable.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::FieldError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SchemaType {
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Schema {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<SchemaType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<i64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exclusive_minimum: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exclusive_maximum: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Schema>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_items: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_items: Option<usize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, Schema>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    /// The schema of every value of a map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_properties: Option<Box<Schema>>,
    #[serde(rename = "x-kubernetes-preserve-unknown-fields", skip_serializing_if = "std::ops::Not::not")]
    pub free_form: bool,
    #[serde(rename = "x-kubernetes-int-or-string", skip_serializing_if = "std::ops::Not::not")]
    pub int_or_string: bool,
    #[serde(rename = "x-kubernetes-validations", skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<SchemaRule>,
    #[serde(rename = "x-metadata", skip_serializing_if = "Option::is_none")]
    pub metadata: Option<SchemaMetadata>,
}

/// A CEL rule, which only the supervisor evaluates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SchemaRule {
    pub rule: String,
    pub message: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SchemaMetadata {
    pub annotations: BTreeMap<String, String>,
}

impl Schema {
    /// The schema of the value under `key`, in an object or a map.
    pub fn child(&self, key: &str) -> Option<&Schema> {
        self.properties.get(key).or(self.additional_properties.as_deref())
    }

    /// Checks types, choices, bounds and field names. Patterns, formats and CEL are left to the supervisor's dry run.
    /// No message quotes the value, which may be a credential.
    pub fn check(&self, value: &Value, path: &str, errors: &mut Vec<FieldError>) {
        if let Some(message) = self.fault(value) {
            errors.push(FieldError::new(path, message));
            return;
        }
        match (value, &self.items) {
            (Value::Array(values), Some(items)) => {
                for (index, value) in values.iter().enumerate() {
                    items.check(value, &format!("{path}[{index}]"), errors);
                }
            }
            (Value::Object(fields), _) => self.check_fields(fields, path, errors),
            _ => {}
        }
    }

    fn check_fields(&self, fields: &serde_json::Map<String, Value>, path: &str, errors: &mut Vec<FieldError>) {
        for name in &self.required {
            if !fields.contains_key(name) && self.child(name).is_none_or(|child| child.default.is_none()) {
                errors.push(FieldError::new(format!("{path}.{name}"), "This is required."));
            }
        }
        for (name, value) in fields {
            let path = format!("{path}.{name}");
            match self.child(name) {
                Some(child) => child.check(value, &path, errors),
                None if self.free_form => {}
                None => errors.push(FieldError::new(path, "The class has no such field.")),
            }
        }
    }

    fn fault(&self, value: &Value) -> Option<String> {
        let whole = value.as_f64().is_some_and(|number| number.fract() == 0.0);
        let (fits, expected) = match self.kind {
            _ if self.int_or_string => (whole || value.is_string(), "a whole number or text"),
            Some(SchemaType::Object) => (value.is_object(), "an object"),
            Some(SchemaType::Array) => (value.is_array(), "a list"),
            Some(SchemaType::String) => (value.is_string(), "text"),
            Some(SchemaType::Integer) => (whole, "a whole number"),
            Some(SchemaType::Number) => (value.is_number(), "a number"),
            Some(SchemaType::Boolean) => (value.is_boolean(), "true or false"),
            None => (true, ""),
        };
        if !fits {
            return Some(format!("This must be {expected}."));
        }
        let is_choice = |choice: &Value| choice == value || (value.is_number() && choice.as_f64() == value.as_f64());
        if !self.choices.is_empty() && !self.choices.iter().any(is_choice) {
            let choices: Vec<String> = self.choices.iter().map(Value::to_string).collect();
            return Some(format!("Choose one of {}.", choices.join(", ")));
        }
        match value {
            Value::Number(number) => self.out_of_range(number.as_f64()?),
            Value::String(text) => wrong_size(text.chars().count(), self.min_length, self.max_length, "character"),
            Value::Array(values) => wrong_size(values.len(), self.min_items, self.max_items, "item"),
            _ => None,
        }
    }

    fn out_of_range(&self, number: f64) -> Option<String> {
        match (self.minimum, self.maximum) {
            (Some(min), _) if self.exclusive_minimum && number <= min as f64 => Some(format!("Use more than {min}.")),
            (Some(min), _) if number < min as f64 => Some(format!("Use {min} or more.")),
            (_, Some(max)) if self.exclusive_maximum && number >= max as f64 => Some(format!("Use less than {max}.")),
            (_, Some(max)) if number > max as f64 => Some(format!("Use {max} or less.")),
            _ => None,
        }
    }
}

fn wrong_size(size: usize, min: Option<usize>, max: Option<usize>, unit: &str) -> Option<String> {
    let (bound, limit) = match (min, max) {
        (Some(min), _) if size < min => ("least", min),
        (_, Some(max)) if size > max => ("most", max),
        _ => return None,
    };
    Some(format!("Give at {bound} {limit} {unit}{}.", if limit == 1 { "" } else { "s" }))
}
