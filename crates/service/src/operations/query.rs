//! The `q` and `sort` parameters that lists share.

use std::cmp::Ordering;

use model::{MAX_SEARCH_CHARS, Page, Problem, Window};

/// Words that must all occur, in any letter case.
pub struct Search(Vec<String>);

impl Search {
    pub fn new(q: Option<&str>) -> Result<Self, Problem> {
        let q = q.unwrap_or_default();
        if q.chars().count() > MAX_SEARCH_CHARS {
            return Err(Problem::bad_parameter("q", format!("Search for at most {MAX_SEARCH_CHARS} characters.")));
        }
        // A label matches whole, so that `env=prod` does not find `env=production`. `env=` finds any value.
        let needle = |word: &str| match word.split_once('=') {
            Some((_, "")) => format!("\n{word}"),
            Some(_) => format!("\n{word}\n"),
            None => word.to_owned(),
        };
        Ok(Self(
            q.to_lowercase().split([' ', ',', '\t', '\r', '\n']).filter(|word| !word.is_empty()).map(needle).collect(),
        ))
    }

    /// Takes out the words that start with `prefix`, and returns what follows it in each.
    pub fn take_values(&mut self, prefix: &str) -> Vec<String> {
        self.0.extract_if(.., |word| word.starts_with(prefix)).map(|word| word[prefix.len()..].to_owned()).collect()
    }

    /// `words` is in lower case, with each field on a line of its own.
    pub fn matches(&self, words: &str) -> bool {
        self.0.iter().all(|needle| words.contains(needle))
    }
}

/// The page of those rows whose words match `q`.
pub fn search_page<T>(
    mut rows: Vec<T>,
    q: Option<&str>,
    window: Window,
    words: impl Fn(&T) -> String,
) -> Result<Page<T>, Problem> {
    let search = Search::new(q)?;
    rows.retain(|row| search.matches(&words(row).to_lowercase()));
    Ok(window.cut(rows))
}

pub type Comparison<T> = fn(&T, &T) -> Ordering;

/// The order that `sort` names, reversed by a leading `-`. The first of `keys` is the default.
pub fn order<T>(
    sort: Option<&str>,
    keys: &[(&str, Comparison<T>)],
) -> Result<impl Fn(&T, &T) -> Ordering + use<T>, Problem> {
    let name = sort.map(|sort| sort.trim_start_matches('-'));
    let reversed = name != sort;
    match keys.iter().find(|(key, _)| name.is_none_or(|name| key.eq_ignore_ascii_case(name))) {
        Some(&(_, compare)) => Ok(move |a: &T, b: &T| if reversed { compare(b, a) } else { compare(a, b) }),
        None => {
            let names: Vec<&str> = keys.iter().map(|(key, _)| *key).collect();
            Err(Problem::bad_parameter("sort", format!("Sort by one of {}; a leading - reverses.", names.join(", "))))
        }
    }
}
