//! Figures as people read them.

use model::{Counts, Timestamp};

/// Stands for a value that nobody has reported, which is not the same as zero.
pub const ABSENT: &str = "–";

pub fn or_absent(value: Option<impl ToString>) -> String {
    value.map_or_else(|| ABSENT.into(), |value| value.to_string())
}

pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "1 cluster", "2,000 clusters".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { noun.into() } else { plural(noun) })
}

pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o'])) {
        Some(stem) => format!("{stem}ies"),
        None => format!("{noun}s"),
    }
}

/// Never in seconds, so that a page at rest stays still.
pub fn age(since: Timestamp, now: Timestamp) -> String {
    const HOUR: i64 = 60;
    const DAY: i64 = 24 * HOUR;
    match (now.as_second() - since.as_second()) / 60 {
        ..1 => "<1m".into(),
        minutes @ ..HOUR => format!("{minutes}m"),
        minutes if minutes < 2 * DAY => format!("{}h", minutes / HOUR),
        minutes if minutes < 730 * DAY => format!("{}d", minutes / DAY),
        minutes => format!("{}y", minutes / (365 * DAY)),
    }
}

/// "45s", "2m 5s", then as [`age`].
pub fn elapsed(since: Timestamp, until: Timestamp) -> String {
    match (until.as_second() - since.as_second()).max(0) {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {}s", seconds / 60, seconds % 60),
        _ => age(since, until),
    }
}

/// Available of desired.
pub fn replicas(counts: Counts) -> String {
    match (counts.available, counts.desired) {
        (None, None) => ABSENT.into(),
        (available, desired) => format!("{}/{}", or_absent(available), or_absent(desired)),
    }
}

/// "v1.35.4 → v1.36.2" while what runs differs from what was asked for.
pub fn version(running: Option<&str>, desired: Option<&str>) -> String {
    match (running, desired) {
        (Some(running), Some(desired)) if running != desired => format!("{running} → {desired}"),
        _ => or_absent(desired.or(running)),
    }
}

pub fn cores(millicores: u64) -> String {
    format!("{} {}", in_tenths(millicores, 1000), if millicores == 1000 { "core" } else { "cores" })
}

pub fn bytes(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(5);
    format!("{} {}", in_tenths(bytes, 1 << (10 * power)), ["B", "KiB", "MiB", "GiB", "TiB", "PiB"][power as usize])
}

fn in_tenths(amount: u64, unit: u64) -> String {
    match amount.saturating_mul(10).saturating_add(unit / 2) / unit {
        tenths if tenths % 10 == 0 => (tenths / 10).to_string(),
        tenths => format!("{}.{}", tenths / 10, tenths % 10),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ages_take_the_largest_useful_unit() {
        let after = |seconds: i64| age(Timestamp::UNIX_EPOCH, Timestamp::from_second(seconds).expect("in range"));
        let ages = [-5, 59, 60, 3600, 47 * 3600, 48 * 3600, 800 * 86400].map(after);
        assert_eq!(ages, ["<1m", "<1m", "1m", "1h", "47h", "2d", "2y"]);
    }

    #[test]
    fn an_absent_count_is_not_zero() {
        let of = |available, desired| replicas(Counts { available, desired, ..Counts::default() });
        assert_eq!([of(None, None), of(None, Some(3)), of(Some(0), Some(3))], ["–", "–/3", "0/3"]);
    }

    #[test]
    fn both_versions_show_while_they_differ() {
        assert_eq!(version(Some("v1.35.4"), Some("v1.36.2")), "v1.35.4 → v1.36.2");
        assert_eq!(version(Some("v1.36.2"), Some("v1.36.2")), "v1.36.2");
        assert_eq!([version(None, Some("v1.36.2")), version(None, None)], ["v1.36.2", "–"]);
    }

    #[test]
    fn figures_are_rounded_and_grouped() {
        assert_eq!([bytes(0), bytes(16 << 30), bytes(1536 << 30)], ["0 B", "16 GiB", "1.5 TiB"]);
        assert_eq!([cores(1000), cores(403_500)], ["1 core", "403.5 cores"]);
        assert_eq!([counted(1, "node"), counted(20_050, "node")], ["1 node", "20,050 nodes"]);
    }
}
