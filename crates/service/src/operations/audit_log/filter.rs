//! From a request's parameters to the store's filter.

use jiff::{
    Timestamp,
    civil::{Date, DateTime},
    tz::TimeZone,
};
use model::{
    MAX_SEARCH_CHARS, Problem,
    access::Action,
    audit::OUTCOMES,
    operation::{DECLARATIONS, ListAudit},
};
use store::AuditFilter;

/// Each word is one more comparison with every row.
const MAX_WORDS: usize = 16;

pub fn of(query: ListAudit) -> Result<AuditFilter, Problem> {
    let (mut operation, mut action) = (text("operation", query.operation)?, text("action", query.action)?);
    if action.is_none() {
        action = operation.take_if(|name| name.contains(':'));
    }
    let outcome = text("outcome", query.outcome)?.map(|name| name.to_lowercase());
    if outcome.as_deref().is_some_and(|name| !OUTCOMES.contains(&name)) {
        return Err(Problem::bad_parameter("outcome", format!("Choose from {}.", OUTCOMES.join(", "))));
    }
    let words: Vec<String> = text("q", query.q)?.unwrap_or_default().split_whitespace().map(String::from).collect();
    if words.len() > MAX_WORDS {
        return Err(Problem::bad_parameter("q", format!("Search for at most {MAX_WORDS} words.")));
    }
    let mut resource = text("resource", query.resource)?;
    let declared = |name: &str| DECLARATIONS.iter().map(|it| it.name).find(|known| known.eq_ignore_ascii_case(name));
    Ok(AuditFilter {
        actor: text("actor", query.actor)?.map(|name| name.to_lowercase()),
        // A name that this version does not know may still be in the log.
        operation: operation.map(|name| declared(&name).map_or(name, String::from)),
        action: action.map(|name| Action::from_name(&name).map_or(name, |known| known.name().into())),
        outcome,
        interface: text("interface", query.interface)?.map(|name| name.to_lowercase()),
        resource_prefix: resource.take_if(|text| text.to_lowercase().starts_with("krn:")),
        resource_text: resource,
        words,
        from: time("from", query.from, Some)?,
        before: time("to", query.to, |day| day.tomorrow().ok())?,
    })
}

fn text(name: &str, value: Option<String>) -> Result<Option<String>, Problem> {
    match value.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
        Some(text) if text.chars().count() > MAX_SEARCH_CHARS || text.contains(char::is_control) => {
            Err(Problem::bad_parameter(name, format!("Give one line of at most {MAX_SEARCH_CHARS} characters.")))
        }
        text => Ok(text.map(String::from)),
    }
}

/// A time without an offset is in UTC. A date alone stands for the start of the day that `day` makes of it.
fn time(name: &str, value: Option<String>, day: fn(Date) -> Option<Date>) -> Result<Option<i64>, Problem> {
    let Some(text) = text(name, value)? else { return Ok(None) };
    let in_utc = || {
        let time = if text.contains(['T', 't', ' ']) {
            text.parse().ok()?
        } else {
            DateTime::from(day(text.parse().ok()?)?)
        };
        TimeZone::UTC.to_timestamp(time).ok()
    };
    match text.parse::<Timestamp>().ok().or_else(in_utc) {
        Some(time) => Ok(Some(time.as_millisecond())),
        None => Err(Problem::bad_parameter(name, "Give a date or a time, such as 2027-01-31 or 2027-01-31T09:30:00Z.")),
    }
}
