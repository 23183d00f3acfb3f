//! The one error type that callers see, in the shape of RFC 9457.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub status: u16,
    pub title: String,
    pub detail: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<FieldError>,
}

/// A fault in one input. `field` is a path into the request, such as `workerGroups[0].replicas`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldError {
    pub field: String,
    pub message: String,
}

impl FieldError {
    pub fn new(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into() }
    }
}

impl Problem {
    pub fn new(status: u16, detail: impl Into<String>) -> Self {
        let title = match status {
            400 => "Bad request",
            401 => "Not signed in",
            403 => "Not allowed",
            404 => "Not found",
            405 => "Method not allowed",
            409 => "Conflict",
            413 => "Too large",
            415 => "Unsupported media type",
            422 => "Invalid input",
            429 => "Too many requests",
            502 => "The supervisor refused",
            503 | 504 => "Unavailable",
            _ => "Something went wrong",
        };
        Self { status, title: title.into(), detail: detail.into(), errors: Vec::new() }
    }

    pub fn signed_out() -> Self {
        Self::new(401, "Sign in first.")
    }

    pub fn not_found(what: impl fmt::Display) -> Self {
        Self::new(404, format!("{what} does not exist, or you may not see it."))
    }

    /// A query parameter that cannot be used.
    pub fn bad_parameter(field: &str, message: impl Into<String>) -> Self {
        Self::of_fields(400, vec![FieldError::new(field, message)])
    }

    pub fn invalid(errors: Vec<FieldError>) -> Self {
        Self::of_fields(422, errors)
    }

    pub fn of_fields(status: u16, errors: Vec<FieldError>) -> Self {
        const NAMED_IN_DETAIL: usize = 5;
        let lines: Vec<String> = errors
            .iter()
            .take(NAMED_IN_DETAIL)
            .map(|FieldError { field, message }| match field.is_empty() {
                true => message.clone(),
                false => format!("{field}: {message}"),
            })
            .collect();
        Self { errors, ..Self::new(status, lines.join(" ")) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Problem {}
