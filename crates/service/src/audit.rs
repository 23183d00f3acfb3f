//! Audit rows: who did what to which resource, and how it ended.

use std::{
    collections::HashMap,
    hash::BuildHasher,
    time::{Duration, Instant},
};

use model::{
    Problem,
    operation::{Audit, Declaration},
};
use parking_lot::Mutex;
use store::AuditRow;

use crate::{Context, Interface, Service, new_id, now_millis, storage_failed};

/// A caller chooses the names in a KRN, and must not be able to fill the disk with one.
const MAX_RESOURCE_CHARS: usize = 600;
const REFUSAL_WINDOW: Duration = Duration::from_secs(600);
const MAX_RECENT_REFUSALS: usize = 10_000;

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
        model::audit::OUTCOMES[self as usize]
    }
}

pub struct Entry<'a> {
    pub context: &'a Context,
    pub actor: Option<&'a str>,
    pub operation: &'a Declaration,
    pub resource: Option<&'a str>,
}

/// When each refusal was last recorded. A tab that polls for something gone would otherwise add a row every time.
#[derive(Default)]
pub struct RecentRefusals(Mutex<HashMap<u64, Instant>>);

impl RecentRefusals {
    fn is_new(&self, entry: &Entry) -> bool {
        let (mut recent, now) = (self.0.lock(), Instant::now());
        if recent.len() >= MAX_RECENT_REFUSALS {
            recent.clear();
        }
        let Context { caller, visit, interface } = entry.context;
        let who = (entry.actor, caller.as_ref().map(|caller| &caller.token), visit.address, *interface as u8);
        let key = recent.hasher().hash_one((who, entry.operation.name, entry.resource));
        let is_new = recent.get(&key).is_none_or(|recorded| now - *recorded >= REFUSAL_WINDOW);
        if is_new {
            recent.insert(key, now);
        }
        is_new
    }
}

impl Service {
    pub(crate) async fn audit_refusal(&self, entry: Entry<'_>, outcome: Outcome) -> Result<(), Problem> {
        match entry.operation.audit {
            Audit::Always => self.audit(entry, outcome).await.map(drop),
            Audit::Refusals => self.audit_once(entry, outcome).await,
        }
    }

    /// For what a caller can repeat at no cost.
    pub(crate) async fn audit_once(&self, entry: Entry<'_>, outcome: Outcome) -> Result<(), Problem> {
        if self.recent_refusals.is_new(&entry) {
            self.audit(entry, outcome).await?;
        }
        Ok(())
    }

    /// Returns the row's id.
    pub(crate) async fn audit(&self, entry: Entry<'_>, outcome: Outcome) -> Result<String, Problem> {
        let printable = |text: &str| text.chars().filter(|c| !c.is_control()).take(MAX_RESOURCE_CHARS).collect();
        let row = AuditRow {
            id: new_id(),
            at: now_millis(),
            actor: entry.actor.map(String::from),
            token: entry.context.caller.as_ref().and_then(|caller| caller.token.clone()),
            address: entry.context.visit.address.to_string(),
            interface: match entry.context.interface {
                Interface::Page | Interface::PageRequest => "ui",
                Interface::Rest => "rest",
                Interface::Stream => "stream",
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
