//! Defaults and checks one variable against its OpenAPI schema. Of CEL, only `self == oldSelf` is evaluated.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use regex::Regex;
use serde_json::{Value, json};

use super::cause::Cause;
use crate::object::Object;

/// Nested defaults apply only where the parent is present.
pub fn fill_defaults(schema: &Value, value: &mut Value) {
    match value {
        Value::Object(fields) => {
            for (name, property) in schema.entries("properties").filter(|(_, property)| property.has("default")) {
                fields.entry(name).or_insert_with(|| property["default"].clone());
            }
            fields.iter_mut().for_each(|(name, field)| fill_defaults(field_schema(schema, name), field));
            fields.sort_keys();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| fill_defaults(&schema["items"], item)),
        _ => {}
    }
}

/// `field` is the variable's path in the Cluster, and `old` its value before an update, else null.
pub fn check(name: &str, field: &str, schema: &Value, value: &Value, old: &Value) -> Vec<Cause> {
    let mut walk = Walk { field, shown: json!(value.to_string()), faults: vec![], unknown: vec![], changed: vec![] };
    walk.visit("", schema, value, old);
    if !walk.faults.is_empty() {
        return walk.faults;
    }
    if !walk.unknown.is_empty() {
        let unknown = walk.unknown.join(",");
        let detail = format!(
            "failed validation: {unknown:?} field(s) are not specified in the variable schema of variable {name:?}"
        );
        return vec![Cause::invalid(field, &walk.shown, &detail)];
    }
    walk.changed
}

pub fn is_cidr(text: &str) -> bool {
    match text.split_once('/').map(|(address, bits)| (address.parse::<IpAddr>(), bits.parse::<u8>())) {
        Some((Ok(address), Ok(bits))) => bits <= if address.is_ipv4() { 32 } else { 128 },
        _ => false,
    }
}

fn field_schema<'a>(schema: &'a Value, name: &str) -> &'a Value {
    schema["properties"].get(name).unwrap_or(&schema["additionalProperties"])
}

struct Walk<'a> {
    field: &'a str,
    /// Every message quotes the variable's whole value.
    shown: Value,
    faults: Vec<Cause>,
    unknown: Vec<String>,
    changed: Vec<Cause>,
}

impl Walk<'_> {
    fn visit(&mut self, path: &str, schema: &Value, value: &Value, old: &Value) {
        let field = format!("{}.value{path}", self.field);
        let subject =
            if path.is_empty() { String::new() } else { format!("{} in body ", path.trim_start_matches('.')) };
        let (expected, found) = (schema.text("type"), type_of(value));
        if !expected.is_empty() && expected != found && (expected, found) != ("number", "integer") {
            let detail = format!("{subject}must be of type {expected}: {found:?}");
            return self.faults.push(Cause::wrong_type(&field, &self.shown, &detail));
        }
        if schema.has("enum") && !schema.items("enum").contains(value) {
            self.faults.push(Cause::unsupported(&field, &self.shown, schema.items("enum")));
        }
        for detail in broken_limits(schema, value) {
            self.faults.push(Cause::invalid(&field, &self.shown, &format!("{subject}{detail}")));
        }
        for rule in schema.items("x-kubernetes-validations") {
            if rule["rule"] == "self == oldSelf" && !old.is_null() && old != value {
                let detail = rule["message"].as_str().unwrap_or("failed rule: self == oldSelf");
                self.changed.push(Cause::invalid(&field, &self.shown, detail));
            }
        }
        match value {
            Value::Object(fields) => {
                for name in schema.items("required").iter().filter_map(Value::as_str) {
                    if !fields.contains_key(name) {
                        self.faults.push(Cause::required(&format!("{field}.{name}"), ""));
                    }
                }
                for (name, child) in fields {
                    let path = format!("{path}.{name}");
                    match field_schema(schema, name) {
                        Value::Null if schema["x-kubernetes-preserve-unknown-fields"] == true => {}
                        Value::Null => self.unknown.push(path.trim_start_matches('.').to_owned()),
                        known => self.visit(&path, known, child, &old[name]),
                    }
                }
            }
            Value::Array(items) if schema.has("items") => {
                for (index, item) in items.iter().enumerate() {
                    self.visit(&format!("{path}[{index}]"), &schema["items"], item, &Value::Null);
                }
            }
            _ => {}
        }
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn broken_limits(schema: &Value, value: &Value) -> Vec<String> {
    let mut broken = Vec::new();
    let mut size = |size: usize, keyword: &str, verb: &str, unit: &str| {
        let limit = |end: &str| schema[format!("{end}{keyword}")].as_u64();
        let least = limit("min").filter(|limit| (size as u64) < *limit).map(|limit| ("least", limit));
        let most = limit("max").filter(|limit| (size as u64) > *limit).map(|limit| ("most", limit));
        broken.extend(least.or(most).map(|(end, limit)| format!("should {verb} at {end} {limit} {unit}")));
    };
    match value {
        Value::Object(fields) => size(fields.len(), "Properties", "have", "properties"),
        Value::Array(items) => {
            size(items.len(), "Items", "have", "items");
            if schema["uniqueItems"] == true && (1..items.len()).any(|index| items[..index].contains(&items[index])) {
                broken.push("shouldn't contain duplicates".to_owned());
            }
        }
        Value::String(text) => {
            size(text.chars().count(), "Length", "be", "chars long");
            let (pattern, format) = (schema.text("pattern"), schema.text("format"));
            if !pattern.is_empty() && Regex::new(pattern).is_ok_and(|pattern| !pattern.is_match(text)) {
                broken.push(format!("should match '{pattern}'"));
            }
            if !fits_format(format, text) {
                broken.push(format!("must be of type {format}: {text:?}"));
            }
        }
        Value::Number(number) => {
            let bounds =
                [("minimum", "exclusiveMinimum", "greater", -1.0), ("maximum", "exclusiveMaximum", "less", 1.0)];
            for (keyword, exclusive, side, sign) in bounds {
                let Some((number, limit)) = number.as_f64().zip(schema[keyword].as_f64()) else { continue };
                let (excess, inclusive) = ((number - limit) * sign, schema[exclusive] != true);
                if excess > 0.0 || (excess == 0.0 && !inclusive) {
                    broken
                        .push(format!("should be {side} than {}{limit}", if inclusive { "or equal to " } else { "" }));
                }
            }
        }
        _ => {}
    }
    broken
}

fn fits_format(format: &str, text: &str) -> bool {
    match format {
        "ipv4" => text.parse::<Ipv4Addr>().is_ok(),
        "ipv6" => text.parse::<Ipv6Addr>().is_ok(),
        "cidr" => is_cidr(text),
        "uri" => text.starts_with('/') || reqwest::Url::parse(text).is_ok(),
        "email" => text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty()),
        "hostname" => !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || ".-".contains(letter)),
        _ => true,
    }
}
