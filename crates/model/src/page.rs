//! Paging, alike for every list.

use serde::{Deserialize, Serialize};

use crate::Problem;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// How many rows match, on all pages together.
    pub total: usize,
}

/// The longest `q` that a list takes.
pub const MAX_SEARCH_CHARS: usize = 500;

impl<T> Page<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(convert).collect(), total: self.total }
    }
}

/// The part of a list that a caller asked for.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub limit: usize,
    pub offset: usize,
}

impl Window {
    pub const DEFAULT_LIMIT: usize = 50;
    pub const MAX_LIMIT: usize = 1000;

    pub fn new(limit: Option<usize>, offset: Option<usize>) -> Result<Self, Problem> {
        match limit.unwrap_or(Self::DEFAULT_LIMIT) {
            limit if limit <= Self::MAX_LIMIT => Ok(Self { limit, offset: offset.unwrap_or(0) }),
            _ => Err(Problem::bad_parameter("limit", format!("Ask for at most {} rows.", Self::MAX_LIMIT))),
        }
    }

    pub fn cut<T>(self, rows: Vec<T>) -> Page<T> {
        Page { total: rows.len(), items: rows.into_iter().skip(self.offset).take(self.limit).collect() }
    }
}
