//! The audit log.

use super::{Declaration, Download, target::*};
use crate::{Page, access::Action, audit::*};

operations! {
    /// Lists the audit log, newest first.
    ListAudit {
        actor: Option<String>, operation: Option<String>, action: Option<String>, resource: Option<String>,
        outcome: Option<String>, interface: Option<String>, from: Option<String>, to: Option<String>,
        q: Option<String>, limit: Option<usize>, offset: Option<usize>,
    } (()) -> Page<AuditEvent>
        = Declaration::get("/api/audit").needs(Action::AuditList).reads_database(),
        on Singleton = |_, _| Singleton("audit");

    /// Exports the rows that match as CSV, or refuses if there are more than 50,000.
    ExportAudit {
        actor: Option<String>, operation: Option<String>, action: Option<String>, resource: Option<String>,
        outcome: Option<String>, interface: Option<String>, from: Option<String>, to: Option<String>,
        q: Option<String>,
    } (()) -> Download
        = Declaration::get("/api/audit/export").needs(Action::AuditList).downloads("text/csv; charset=utf-8"),
        on Singleton = |_, _| Singleton("audit");

    /// Says for how many days audit rows are kept.
    GetAuditRetention {} (()) -> Retention
        = Declaration::get("/api/audit/retention").needs(Action::AuditList), on Singleton = |_, _| Singleton("audit");

    /// Sets for how many days audit rows are kept. Older ones are deleted within an hour.
    SetAuditRetention {} (RetentionChange) -> Retention
        = Declaration::put("/api/audit/retention").needs(Action::AuditConfigure),
        on Singleton = |_, _| Singleton("audit");
}
