//! The control for one value.

use leptos::prelude::*;
use model::{Schema, SchemaType};
use serde_json::Value;

use super::{Node, hints::quote};
use crate::form::{Caption, Lines, Notation, SelectField, SwitchField, TextField, choices};

/// Names of texts that usually have many lines.
const DOCUMENTS: [&str; 10] =
    ["manifest", "cert", "certificate", "bundle", "pem", "script", "yaml", "config", "userdata", "privatekey"];
const LONGEST_LINE: usize = 256;

impl Node {
    pub(super) fn scalar(self, mut caption: Caption) -> AnyView {
        let (field, schema) = (self.field, self.schema.get_value());
        let is_boolean = schema.kind == Some(SchemaType::Boolean);
        let default = schema.default.as_ref();
        if let Some(default) = default.and_then(Value::as_bool).filter(|_| is_boolean && !field.is_entry()) {
            return view! { <SwitchField field caption default /> }.into_any();
        }
        if is_boolean || !schema.choices.is_empty() {
            let options = choices(if schema.choices.is_empty() {
                vec![true.into(), false.into()]
            } else {
                schema.choices.clone()
            });
            let unset = match default {
                _ if caption.required || field.is_entry() => "Choose…".into(),
                Some(default) => format!("Default ({})", quote(default)),
                None => "Not set".into(),
            };
            caption.resettable = false;
            caption.notes.retain(|note| !note.starts_with("Default:"));
            return view! { <SelectField field caption options unset /> }.into_any();
        }
        let notation = notation(&schema);
        let is_text = notation == Notation::Text;
        let secret = self.secret && is_text;
        let lines = self.lines(&schema, notation, secret);
        let kind = match schema.format.as_deref() {
            Some("uri") => "url",
            Some("email") => "email",
            _ => "text",
        };
        let may_be_empty = is_text && schema.min_length.unwrap_or(0) == 0 && (secret || schema.format.is_none());
        // An entry that is left empty does not fall back on the default.
        let placeholder = default.filter(|_| !field.is_entry()).map(|value| notation.print(value)).unwrap_or_default();
        let control = view! { <TextField field caption notation lines kind secret may_be_empty placeholder /> };
        view! { <div class=(lines == Lines::Many).then_some("col-span-full")>{control}</div> }.into_any()
    }

    fn lines(self, schema: &Schema, notation: Notation, secret: bool) -> Lines {
        let name = self.name.read_value().to_ascii_lowercase();
        let has_breaks = |value: &Value| value.as_str().is_some_and(|text| text.contains('\n'));
        let is_document = DOCUMENTS.iter().any(|word| name.ends_with(word))
            || schema.max_length.is_some_and(|length| length > LONGEST_LINE && !secret)
            || schema.default.iter().chain(&schema.example).chain(&self.field.get()).any(has_breaks);
        match notation {
            Notation::Json | Notation::JsonObject => Lines::Many,
            Notation::Text if is_document => Lines::Many,
            Notation::Text if schema.format.is_none() => Lines::Growing,
            _ => Lines::One,
        }
    }
}

fn notation(schema: &Schema) -> Notation {
    match schema.kind {
        _ if schema.int_or_string => Notation::IntegerOrText,
        Some(SchemaType::Integer) => Notation::Integer,
        Some(SchemaType::Number) => Notation::Number,
        Some(SchemaType::String) => Notation::Text,
        _ if schema.free_form => Notation::Json,
        _ => Notation::Text,
    }
}
