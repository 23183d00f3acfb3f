//! How typed text becomes a JSON value, and back.

use serde_json::{Number, Value};

use super::document;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Notation {
    /// Exactly as typed.
    #[default]
    Text,
    /// Text without the spaces around it.
    Word,
    /// A list of words, separated by commas.
    Words,
    /// A whole number of 32 bits.
    Count,
    Integer,
    Number,
    /// A whole number if it is written as one, else text. Quotes force text.
    IntegerOrText,
    Json,
    JsonObject,
}

impl Notation {
    /// None for an empty field. Text that does not fit is kept, as [`document::unreadable`].
    pub fn parse(self, typed: &str) -> Option<Value> {
        let text = if self == Self::Text { typed } else { typed.trim() };
        if text.is_empty() {
            return None;
        }
        let whole = || text.parse::<i64>().map_err(|_| "Give a whole number.");
        let json = || serde_json::from_str::<Value>(text).map_err(|_| "This is not valid JSON.");
        let parsed = match self {
            Self::Text | Self::Word => Ok(text.into()),
            Self::Words => Ok(text.split(',').map(str::trim).filter(|word| !word.is_empty()).collect()),
            Self::Count => whole()
                .and_then(|number| i32::try_from(number).map(Value::from).map_err(|_| "This number is out of range.")),
            Self::Integer => whole().map(Value::from),
            Self::Number => whole()
                .map(Value::from)
                .or_else(|_| text.parse().ok().and_then(Number::from_f64).map(Value::from).ok_or("Give a number.")),
            Self::IntegerOrText => {
                Ok(json().ok().filter(|json| json.is_i64() || json.is_string()).unwrap_or(text.into()))
            }
            Self::Json => json(),
            Self::JsonObject => json().and_then(|json| json.is_object().then_some(json).ok_or("Give a JSON object.")),
        };
        Some(parsed.unwrap_or_else(|fault| document::unreadable(typed, fault)))
    }

    pub fn print(self, value: &Value) -> String {
        if let Some(text) = document::unreadable_text(value) {
            return text.into();
        }
        match (self, value) {
            (Self::Json | Self::JsonObject, _) => format!("{:#}", document::read(value).0),
            (Self::IntegerOrText, Value::String(text)) if text.parse::<Value>().is_ok_and(|json| json.is_i64()) => {
                value.to_string()
            }
            (Self::Words, Value::Array(words)) => words.iter().map(plain).collect::<Vec<_>>().join(", "),
            _ => plain(value),
        }
    }
}

/// Text without its quotes, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn types_survive_both_ways() {
        let cases = [
            (Notation::Text, "007", json!("007")),
            (Notation::Text, "false", json!("false")),
            (Notation::Text, " a:\n  b\n", json!(" a:\n  b\n")),
            (Notation::Integer, "0", json!(0)),
            (Notation::Number, "-1.5", json!(-1.5)),
            (Notation::IntegerOrText, "80", json!(80)),
            (Notation::IntegerOrText, "25%", json!("25%")),
            (Notation::IntegerOrText, "007", json!("007")),
            (Notation::IntegerOrText, "\"80\"", json!("80")),
            (Notation::Words, "a, b", json!(["a", "b"])),
            (Notation::Json, "false", json!(false)),
        ];
        for (notation, text, value) in cases {
            assert_eq!(notation.parse(text), Some(value.clone()), "{text}");
            assert_eq!(notation.print(&value), text);
        }
        assert_eq!(Notation::Text.parse(""), None);
    }

    #[test]
    fn text_that_does_not_fit_is_kept_and_refused() {
        let cases = [
            (Notation::Integer, "1.5"),
            (Notation::Count, "3000000000"),
            (Notation::Number, "NaN"),
            (Notation::Json, "{"),
            (Notation::JsonObject, "[]"),
        ];
        for (notation, text) in cases {
            let value = notation.parse(text).unwrap();
            assert_eq!(notation.print(&value), text);
            assert_eq!(document::read(&value).1.len(), 1, "{text}");
        }
    }
}
