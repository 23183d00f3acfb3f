//! Audit rows: who did what to which resource, and how it ended.

use model::{Problem, operation::Declaration};
use store::AuditRow;

use crate::{Context, Interface, Service, new_id, now_millis, storage_failed};

/// A caller chooses the names in a KRN, and must not be able to fill the disk with one.
const MAX_RESOURCE_CHARS: usize = 600;

#[derive(Clone, Copy)]
pub enum Outcome {
    /// Stays if the process ends in mid-write.
    Started,
    Succeeded,
    Failed,
    Denied,
    NotFound,
}

impl Outcome {
    fn name(self) -> &'static str {
        ["started", "succeeded", "failed", "denied", "not-found"][self as usize]
    }
}

pub struct Entry<'a> {
    pub context: &'a Context,
    pub actor: Option<&'a str>,
    pub operation: &'a Declaration,
    pub resource: Option<&'a str>,
}

impl Service {
    /// Returns the row's id.
    pub(crate) async fn audit(&self, entry: Entry<'_>, outcome: Outcome) -> Result<String, Problem> {
        let printable = |text: &str| text.chars().filter(|c| !c.is_control()).take(MAX_RESOURCE_CHARS).collect();
        let row = AuditRow {
            id: new_id(),
            at: now_millis(),
            actor: entry.actor.map(String::from),
            address: entry.context.address.to_string(),
            interface: match entry.context.interface {
                Interface::Page => "page",
                Interface::Rest => "rest",
                Interface::Stream | Interface::StreamRepeat => "stream",
            }
            .into(),
            operation: entry.operation.name.into(),
            action: entry.operation.action.map(|action| action.name().into()),
            resource: entry.resource.map(printable),
            outcome: outcome.name().into(),
        };
        self.store.insert_audit(&row).await.map_err(storage_failed)?;
        Ok(row.id)
    }

    /// The write has happened by now, so a failure here is logged and its caller still learns the truth.
    pub(crate) async fn conclude_audit(&self, id: &str, outcome: Outcome) {
        _ = self.store.set_audit_outcome(id, outcome.name()).await.map_err(storage_failed);
    }
}
