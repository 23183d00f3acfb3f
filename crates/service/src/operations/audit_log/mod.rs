//! Reads, exports and prunes the audit log.

mod export;
mod filter;
pub mod retention;

use model::{Page, Window, audit::AuditEvent, operation::ListAudit};
use store::AuditRow;

use crate::{
    dispatch::{Perform, Performed},
    gate::Records,
    storage_failed, timestamp,
};

impl Perform for ListAudit {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let (Window { limit, offset }, store) = (Window::new(self.limit, self.offset)?, &records.service.store);
        let filter = filter::of(self)?;
        let total = store.count_audit(&filter).await.map_err(storage_failed)?;
        // Asking for no more than there is lets a search stop at its last match.
        let rows = match limit.min(total.saturating_sub(offset)) {
            0 => Vec::new(),
            limit => store.audit(&filter, limit, offset).await.map_err(storage_failed)?,
        };
        Ok(Page { items: rows.into_iter().map(event).collect(), total }.into())
    }
}

fn event(row: AuditRow) -> AuditEvent {
    let AuditRow { id, at, actor, token, address, interface, operation, action, resource, outcome } = row;
    AuditEvent { id, at: timestamp(at), actor, token, operation, action, resource, outcome, interface, address }
}
