//! Keeps credentials in class variables out of answers.

use serde_json::Value;

use crate::Schema;

/// Stands in for a credential.
pub const MASK: &str = "__capstan_redacted__";
/// Celum's mask, which is read as ours.
const FOREIGN_MASK: &str = "__celum_redacted__";

/// Whether text under this name is a credential. A name that only points at one, such as `credsSecretName`, is not.
pub fn is_secret(name: &str, schema: Option<&Schema>) -> bool {
    const SECRET: [&str; 11] = [
        "password",
        "passwd",
        "passphrase",
        "secret",
        "token",
        "credential",
        "privatekey",
        "apikey",
        "accesskey",
        "encryptionkey",
        "kubeconfig",
    ];
    const POINTER: [&str; 8] = ["name", "namespace", "ref", "path", "file", "url", "ttl", "kind"];
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    schema.is_some_and(|schema| schema.format.as_deref() == Some("password"))
        || (SECRET.iter().any(|word| name.contains(word)) && !POINTER.iter().any(|word| name.ends_with(word)))
}

/// Replaces each credential in a variable's value by [`MASK`], and returns what was there.
pub fn mask(name: &str, value: &mut Value, schema: Option<&Schema>) -> Vec<String> {
    let mut found = Vec::new();
    mask_below(is_secret(name, schema), value, schema, &mut found);
    found
}

fn mask_below(secret: bool, value: &mut Value, schema: Option<&Schema>, found: &mut Vec<String>) {
    match value {
        Value::String(text) if !text.is_empty() && (secret || holds_credential(text)) => {
            found.push(std::mem::replace(text, MASK.into()));
        }
        Value::Array(values) => {
            let items = schema.and_then(|schema| schema.items.as_deref());
            let secret = secret || is_secret("", items);
            values.iter_mut().for_each(|value| mask_below(secret, value, items, found));
        }
        Value::Object(fields) => {
            // Lists of environment variables and flags name the credential in a sibling field.
            let named_secret = fields.get("name").and_then(Value::as_str).is_some_and(|name| is_secret(name, None));
            for (name, value) in fields {
                let child = schema.and_then(|schema| schema.child(name));
                let secret = is_secret_field(secret, name, child) || (named_secret && name == "value");
                mask_below(secret, value, child, found);
            }
        }
        _ => {}
    }
}

/// Masks the credentials that a variable's schema gives as defaults and examples.
pub fn mask_schema(name: &str, schema: &mut Schema) {
    mask_schema_below(is_secret(name, None), schema);
}

fn mask_schema_below(secret: bool, schema: &mut Schema) {
    let secret = secret || is_secret("", Some(schema));
    let mut samples = [schema.default.take(), schema.example.take()];
    samples.iter_mut().flatten().for_each(|value| mask_below(secret, value, Some(schema), &mut Vec::new()));
    [schema.default, schema.example] = samples;
    for (name, child) in &mut schema.properties {
        mask_schema_below(is_secret_field(secret, name, None), child);
    }
    for child in schema.items.iter_mut().chain(&mut schema.additional_properties) {
        mask_schema_below(secret, child);
    }
}

fn is_secret_field(parent_is_secret: bool, name: &str, schema: Option<&Schema>) -> bool {
    (parent_is_secret && !matches!(name, "name" | "namespace" | "kind")) || is_secret(name, schema)
}

/// A private key or a URL with a password, under whatever name.
fn holds_credential(text: &str) -> bool {
    let has_password = |after_scheme: &str| {
        let authority = after_scheme.split(['/', ' ', '\n']).next().unwrap_or_default();
        authority.rsplit_once('@').is_some_and(|(user, _)| user.contains(':'))
    };
    text.contains("PRIVATE KEY-----") || text.split("://").skip(1).any(has_password)
}

/// Removes credentials from a message, as they are and as JSON quotes them, once or twice.
pub fn scrub(message: &str, secrets: &[String]) -> String {
    let quote = |text: &String| {
        let quoted = Value::from(text.as_str()).to_string();
        Some(quoted[1..quoted.len() - 1].to_owned())
    };
    let mut forms: Vec<String> =
        secrets.iter().flat_map(|secret| std::iter::successors(Some(secret.clone()), quote).take(3)).collect();
    forms.sort_by_key(|form| std::cmp::Reverse(form.len()));
    // The stand-in keeps a short credential from matching inside the mask itself.
    forms.iter().fold(message.to_owned(), |message, form| message.replace(form, "\0")).replace('\0', MASK)
}

/// Whether a value still holds a mask, as one copied from an answer would.
pub fn holds_mask(value: &Value) -> bool {
    match value {
        Value::String(text) => text == MASK || text == FOREIGN_MASK,
        Value::Array(values) => values.iter().any(holds_mask),
        Value::Object(fields) => fields.values().any(holds_mask),
        _ => false,
    }
}
