//! The live stream: any `live` operation, named by its URL, answered again whenever its answer changes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::Problem;

pub const STREAM_PATH: &str = "/api/stream";
pub const MAX_WATCHES: usize = 16;

/// An operation's output as JSON, or why there is none.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Data(Arc<RawValue>),
    Problem(Problem),
}

impl PartialEq for Answer {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Data(left), Self::Data(right)) => left.get() == right.get(),
            (Self::Problem(left), Self::Problem(right)) => left == right,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Update {
    pub url: String,
    pub answer: Answer,
}
