//! The audit log as CSV that a spreadsheet can open safely.

use csv::{QuoteStyle, Terminator, WriterBuilder};
use jiff::Timestamp;
use model::{
    Problem,
    audit::MAX_EXPORT_ROWS,
    operation::{Download, ExportAudit, ListAudit},
};
use store::AuditRow;

use super::filter;
use crate::{
    dispatch::{Perform, Performed},
    gate::Records,
    storage_failed, timestamp,
};

const HEADINGS: [&str; 9] =
    ["time", "actor", "token", "operation", "action", "resource", "outcome", "interface", "address"];
/// Without it, Excel reads the file in the system's own encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

impl Perform for ExportAudit {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let Self { actor, operation, action, resource, outcome, interface, from, to, q } = self;
        let (limit, offset, store) = (None, None, &records.service.store);
        let query = ListAudit { actor, operation, action, resource, outcome, interface, from, to, q, limit, offset };
        let filter = filter::of(query)?;
        let total = store.count_audit(&filter).await.map_err(storage_failed)?;
        if total > MAX_EXPORT_ROWS {
            let advice = "Narrow the filters, or export one period at a time with from and to.";
            return Err(Problem::new(
                422,
                format!("{total} rows match, and an export holds {MAX_EXPORT_ROWS}. {advice}"),
            ));
        }
        // Rows written since the count must not push the oldest ones out.
        let rows = store.audit(&filter, usize::MAX, 0).await.map_err(storage_failed)?;
        let written = tokio::task::spawn_blocking(|| to_csv(rows.into_iter().map(cells))).await;
        let content =
            written.ok().and_then(Result::ok).ok_or_else(|| Problem::new(500, "The file cannot be written."))?;
        let file_name = format!("capstan-audit-{}.csv", Timestamp::now().strftime("%Y%m%d-%H%M%S"));
        Ok(Download { file_name, content }.into())
    }
}

fn cells(row: AuditRow) -> [String; 9] {
    let [actor, token, action, resource] =
        [row.actor, row.token, row.action, row.resource].map(Option::unwrap_or_default);
    let time = format!("{:.3}", timestamp(row.at));
    [time, actor, token, row.operation, action, resource, row.outcome, row.interface, row.address]
}

fn to_csv(rows: impl Iterator<Item = [String; 9]>) -> anyhow::Result<String> {
    // Every cell is quoted, so that a spreadsheet set to split at semicolons is not handed the inside of one.
    let mut writer = WriterBuilder::new()
        .quote_style(QuoteStyle::Always)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(HEADINGS)?;
    for row in rows {
        writer
            .write_record(row.map(|cell| if cell.starts_with(FORMULA_STARTS) { format!("'{cell}") } else { cell }))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

#[cfg(test)]
mod tests {
    use proptest::{array::uniform9, collection::vec, prelude::*};

    use super::*;

    proptest! {
        #[test]
        fn cells_read_back_whole_and_none_is_a_formula(rows in vec(uniform9("[-=+@\t\r\n\"',; a1é名]{0,6}"), 0..4)) {
            let file = to_csv(rows.clone().into_iter()).unwrap();
            let mut reader = csv::Reader::from_reader(file.strip_prefix('\u{feff}').unwrap().as_bytes());
            prop_assert_eq!(reader.headers().unwrap(), &HEADINGS[..]);
            let records: Vec<_> = reader.records().map(Result::unwrap).collect();
            prop_assert_eq!(records.len(), rows.len());
            for (read, written) in records.iter().flatten().zip(rows.iter().flatten()) {
                let is_formula = |cell: &str| cell.chars().next().is_some_and(|first| "=+-@\t\r".contains(first));
                prop_assert!(!is_formula(read));
                prop_assert_eq!(if is_formula(written) { &read[1..] } else { read }, written);
            }
        }
    }
}
