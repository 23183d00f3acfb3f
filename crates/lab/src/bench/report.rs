//! The benchmark's table. A target is judged on medians.

use std::fmt;

pub enum Target {
    /// At least this many times faster than the baseline.
    Faster(f64),
    /// At most this many times the baseline.
    Within(f64),
    /// At most this much more than the baseline.
    Behind(f64),
    AtMost(f64),
}

pub struct Row {
    name: &'static str,
    unit: &'static str,
    samples: Vec<f64>,
    baseline: Option<(&'static str, f64)>,
    target: Target,
}

impl Row {
    pub fn new(name: &'static str, unit: &'static str, samples: Vec<f64>, target: Target) -> Self {
        Self { name, unit, samples, baseline: None, target }
    }

    pub fn against(self, name: &'static str, samples: Vec<f64>) -> Self {
        Self { baseline: Some((name, percentile(&samples, 50))), ..self }
    }

    /// How the median compares with the baseline, the target in the same terms, and whether it is met.
    fn verdict(&self) -> (String, String, bool) {
        let (median, unit) = (percentile(&self.samples, 50), self.unit);
        let baseline = self.baseline.map_or(f64::NAN, |(_, median)| median);
        match self.target {
            Target::Faster(least) => {
                let ratio = baseline / median;
                (format!("{ratio:.0}x faster"), format!(">= {least}x faster"), ratio >= least)
            }
            Target::Within(most) => {
                let ratio = median / baseline;
                (format!("{ratio:.2}x"), format!("<= {most}x"), ratio <= most)
            }
            Target::Behind(most) => {
                let lag = median - baseline;
                (format!("{lag:+.1} {unit}"), format!("<= +{most} {unit}"), lag <= most)
            }
            Target::AtMost(most) => ("-".to_owned(), format!("<= {most} {unit}"), median <= most),
        }
    }

    fn cells(&self) -> [String; 7] {
        let amount = |value: f64| {
            let decimals = if value >= 100.0 || self.unit.is_empty() {
                0
            } else if value >= 10.0 {
                1
            } else {
                2
            };
            format!("{value:.decimals$} {}", self.unit)
        };
        let (ratio, target, met) = self.verdict();
        [
            self.name.to_owned(),
            amount(percentile(&self.samples, 50)),
            if self.samples.len() > 1 { amount(percentile(&self.samples, 95)) } else { "-".to_owned() },
            self.baseline.map_or("-".to_owned(), |(name, median)| format!("{} ({name})", amount(median))),
            ratio,
            target,
            if met { "met" } else { "MISSED" }.to_owned(),
        ]
    }
}

/// By nearest rank. Without samples it is NaN, which meets no target.
fn percentile(samples: &[f64], percent: usize) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((sorted.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

/// The results on one fleet, which print as a Markdown table.
pub struct Report {
    title: String,
    pub(super) rows: Vec<Row>,
}

impl Report {
    pub(super) fn new(title: String) -> Self {
        Self { title, rows: Vec::new() }
    }

    pub fn missed(&self) -> usize {
        self.rows.iter().filter(|row| !row.verdict().2).count()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = vec![["Measure", "Median", "p95", "Baseline", "Ratio", "Target", "Result"].map(str::to_owned)];
        table.extend(self.rows.iter().map(Row::cells));
        let widths: [usize; 7] =
            std::array::from_fn(|column| table.iter().map(|cells| cells[column].len()).max().unwrap_or(0));
        table.insert(1, widths.map(|width| "-".repeat(width)));
        writeln!(out, "\n{}\n", self.title)?;
        for cells in &table {
            let padded: Vec<String> = cells.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            writeln!(out, "| {} |", padded.join(" | "))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_are_judged_on_medians() {
        let meets =
            |target: Target| Row::new("", "ms", vec![900.0, 20.0, 10.0], target).against("", vec![10.0]).verdict().2;
        assert!(meets(Target::Within(2.0)) && !meets(Target::Within(1.9)));
        assert!(meets(Target::Behind(10.0)) && !meets(Target::Behind(9.0)));
        assert!(meets(Target::Faster(0.5)) && !meets(Target::Faster(0.6)));
        assert!(meets(Target::AtMost(20.0)) && !meets(Target::AtMost(19.0)));
    }

    #[test]
    fn a_row_without_samples_is_missed() {
        assert!(!Row::new("", "", Vec::new(), Target::AtMost(0.0)).verdict().2);
    }
}
