//! What a schema tells a person: Rancher's form annotations, and its own keywords in words.

use model::{Schema, SchemaType};
use serde_json::Value;

use crate::form::{Caption, Highlight, plain};

const PREFIX: &str = "turtles-capi.cattle.io/";
const ACRONYMS: [&str; 14] =
    ["api", "cidr", "cni", "cpu", "dns", "id", "ip", "mtu", "sku", "ssh", "tls", "url", "vm", "vpc"];
const LONGEST_QUOTED_VALUE: usize = 120;

pub fn annotation<'a>(schema: &'a Schema, name: &str) -> Option<&'a str> {
    let value = schema.metadata.as_ref()?.annotations.get(&format!("{PREFIX}{name}"))?.trim();
    (!value.is_empty()).then_some(value)
}

pub fn label(name: &str, schema: &Schema) -> String {
    annotation(schema, "label").map_or_else(|| humanize(name), str::to_owned)
}

/// The caption of a value that has this schema.
pub fn caption(label: String, schema: &Schema) -> Caption {
    let is_web_link = |url: &&str| ["https://", "http://"].iter().any(|scheme| url.starts_with(scheme));
    Caption {
        label,
        hint: schema.description.clone(),
        notes: notes(schema),
        docs: annotation(schema, "docs").filter(is_web_link).map(str::to_owned),
        highlight: annotation(schema, "highlight").filter(|kind| *kind != "false").map(|kind| match kind {
            "warning" => Highlight::Warning,
            "error" => Highlight::Error,
            _ => Highlight::Plain,
        }),
        ..Caption::default()
    }
}

/// `coreDNSImageTag` as "Core DNS image tag".
pub fn humanize(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let is_lower = |index: usize| letters.get(index).is_some_and(char::is_ascii_lowercase);
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let is_separator = matches!(letter, '_' | '-');
        let in_unit = words.last().is_some_and(|word| matches!(word.as_str(), "Ki" | "Mi" | "Gi" | "Ti"));
        let starts_word = letter.is_ascii_uppercase()
            && index > 0
            && !in_unit
            && (!letters[index - 1].is_ascii_uppercase() || (is_lower(index + 1) && is_lower(index + 2)));
        if is_separator || starts_word {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| !is_separator) {
            word.push(letter);
        }
    }
    let cased = words.into_iter().filter(|word| !word.is_empty()).map(|word| match word.to_ascii_lowercase() {
        lower if ACRONYMS.contains(&lower.as_str()) => word.to_ascii_uppercase(),
        _ if word.chars().skip(1).any(|letter| letter.is_ascii_uppercase()) => word,
        lower => lower,
    });
    let mut text = cased.collect::<Vec<_>>().join(" ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// A default or an example, short enough for one line.
pub fn quote(value: &Value) -> String {
    let text = if *value == "" { "empty text".into() } else { plain(value) };
    match text.char_indices().nth(LONGEST_QUOTED_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

fn notes(schema: &Schema) -> Vec<String> {
    let says_something = |value: &&Value| value.as_object().is_none_or(|fields| !fields.is_empty());
    let sizes = |min: Option<usize>, max: Option<usize>, unit: &str| match (min.filter(|min| *min > 0), max) {
        (Some(min), Some(max)) => Some(format!("{min} to {max} {unit}s")),
        (Some(1), None) => Some(format!("At least 1 {unit}")),
        (Some(min), None) => Some(format!("At least {min} {unit}s")),
        (None, Some(max)) => Some(format!("At most {max} {unit}{}", if max == 1 { "" } else { "s" })),
        (None, None) => None,
    };
    let notes = [
        schema.default.as_ref().filter(says_something).map(|value| format!("Default: {}", quote(value))),
        schema.example.as_ref().map(|value| format!("Example: {}", quote(value))),
        format_note(schema).map(str::to_owned),
        range(schema),
        sizes(schema.min_length, schema.max_length, "character"),
        sizes(schema.min_items, schema.max_items, "item"),
        schema.pattern.as_ref().map(|pattern| format!("Must match {pattern}")),
    ];
    let rules = schema.rules.iter().map(|rule| format!("Rule: {}", rule.message.as_ref().unwrap_or(&rule.rule)));
    notes.into_iter().flatten().chain(rules).collect()
}

fn range(schema: &Schema) -> Option<String> {
    let above = if schema.exclusive_minimum { "More than" } else { "At least" };
    let below = if schema.exclusive_maximum { "Less than" } else { "At most" };
    Some(match (schema.minimum, schema.maximum) {
        (Some(min), Some(max)) if !schema.exclusive_minimum && !schema.exclusive_maximum => format!("{min} to {max}"),
        (Some(min), Some(max)) => format!("{above} {min}, {} {max}", below.to_ascii_lowercase()),
        (Some(min), None) => format!("{above} {min}"),
        (None, Some(max)) => format!("{below} {max}"),
        (None, None) => return None,
    })
}

fn format_note(schema: &Schema) -> Option<&'static str> {
    if schema.int_or_string {
        return Some("A whole number or text; quotes make digits text");
    }
    if schema.free_form && schema.properties.is_empty() {
        return Some(if schema.kind == Some(SchemaType::Object) { "A JSON object" } else { "Any JSON" });
    }
    Some(match schema.format.as_ref()?.replace('-', "").as_str() {
        "uri" => "A URL",
        "email" => "An email address",
        "hostname" => "A host name",
        "ipv4" => "An IPv4 address",
        "ipv6" => "An IPv6 address",
        "cidr" => "A range such as 10.0.0.0/16",
        "mac" => "A MAC address",
        "uuid" | "uuid3" | "uuid4" | "uuid5" => "A UUID",
        "byte" => "Base64",
        "date" => "A date such as 2030-01-31",
        "datetime" => "A time such as 2030-01-31T12:00:00Z",
        "duration" => "A duration such as 1h30m",
        "hexcolor" => "A colour such as #3366ff",
        "k8sshortname" | "k8slongname" => "A Kubernetes name",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_read_as_words() {
        let cases = [
            ("coreDNSImageTag", "Core DNS image tag"),
            ("memoryMiB", "Memory MiB"),
            ("defaultIPv4", "Default IPv4"),
            ("controlPlaneIpAddr", "Control plane IP addr"),
            ("max_pods", "Max pods"),
            ("größe", "Größe"),
        ];
        for (name, words) in cases {
            assert_eq!(humanize(name), words);
        }
    }

    #[test]
    fn only_web_links_become_links() {
        let docs = |url: &str| {
            let schema = json!({"x-metadata": {"annotations": {format!("{PREFIX}docs"): url}}});
            caption(String::new(), &serde_json::from_value(schema).unwrap()).docs
        };
        assert_eq!(docs("https://example.com/a").as_deref(), Some("https://example.com/a"));
        assert_eq!(docs("javascript:void(0)"), None);
        assert_eq!(docs("//example.com"), None);
    }

    #[test]
    fn keywords_become_notes() {
        let schema = json!({
            "default": 0, "minimum": 0, "maximum": 9, "exclusiveMaximum": true,
            "x-kubernetes-validations": [{"rule": "self != 3", "message": "not 3"}],
        });
        let notes = notes(&serde_json::from_value(schema).unwrap());
        assert_eq!(notes, ["Default: 0", "At least 0, less than 9", "Rule: not 3"]);
    }
}
