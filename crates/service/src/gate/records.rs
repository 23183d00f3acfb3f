//! The handle to Capstan's own records.

use std::{collections::BTreeMap, sync::Arc};

use model::{
    Problem,
    access::{Action, Resource},
    operation::target::{self, RecordKind},
};
use serde::Serialize;
use store::directory::Directory;

use super::{Admission, Admitted, Gate, Refusal, Request, forbidden};
use crate::{
    Caller, Service,
    access::{guard, keep_an_admin, sha256},
    audit::Outcome,
};

pub struct Records {
    pub service: Arc<Service>,
    pub caller: Arc<Caller>,
    /// The name that was authorized. Empty for a list.
    pub name: String,
    kind: &'static str,
    action: Action,
    if_match: Option<String>,
}

/// A tag that changes with the value.
pub fn etag_of(value: &impl Serialize) -> String {
    format!("\"{}\"", &sha256(serde_json::to_vec(value).unwrap_or_default())[..16])
}

impl Records {
    pub fn directory(&self) -> &Directory {
        &self.caller.directory
    }

    /// Keeps the rows on which the caller holds the operation's action.
    pub fn permitted<'a, R>(&self, rows: impl IntoIterator<Item = (&'a str, R)>) -> Vec<(&'a str, R)> {
        let rules = self.caller.grants.rules(self.action);
        rows.into_iter().filter(|(name, _)| rules.allows(Resource::Record(self.kind, name))).collect()
    }

    pub fn not_found(&self) -> Problem {
        Problem::not_found(format_args!("The {} {}", self.kind, self.name))
    }

    /// The authorized record among its kind.
    pub fn find<'a, R>(&self, records: &'a BTreeMap<String, R>) -> Result<&'a R, Problem> {
        records.get(&self.name).ok_or_else(|| self.not_found())
    }

    pub fn find_mut<'a, R>(&self, records: &'a mut BTreeMap<String, R>) -> Result<&'a mut R, Problem> {
        records.get_mut(&self.name).ok_or_else(|| self.not_found())
    }

    /// Refuses a write whose `If-Match` is not the current tag. Call it inside [`Self::change`].
    pub fn require_unchanged(&self, current: &str) -> Result<(), Problem> {
        // A proxy that compresses marks a tag as weak.
        let is_current = |tag: &str| tag.trim() == "*" || tag.trim().trim_start_matches("W/") == current;
        match self.if_match.as_ref().is_none_or(|tags| tags.split(',').any(is_current)) {
            true => Ok(()),
            false => Err(Problem::new(
                409,
                "Someone has changed this since you read it. Read it again, then redo your change.",
            )),
        }
    }

    /// Edits the latest records in one transaction, and returns them as stored.
    /// It is refused if it gives or takes away more than the caller holds, or leaves no admin.
    pub async fn change(&self, edit: impl FnOnce(&mut Directory) -> Result<(), Problem>) -> Result<Directory, Problem> {
        let guarded = |before: &Directory, after: &mut Directory| {
            self.caller.require_current(before)?;
            edit(after)?;
            guard(before, after, &self.caller.grants)?;
            keep_an_admin(before, after)
        };
        self.service.access.change(guarded).await
    }
}

impl Request<'_> {
    fn records(&self, kind: &'static str, name: String) -> Result<Records, Problem> {
        let (service, if_match) = (self.service.clone(), self.context.visit.if_match.clone());
        Ok(Records { service, caller: self.caller()?, name, kind, action: self.action()?, if_match })
    }

    /// `reveals` is the action that lets a caller learn that the record exists. Without one, anyone may.
    pub(super) fn record(
        &self,
        kind: &'static str,
        name: String,
        resource: Resource,
        reveals: Option<Action>,
    ) -> Admitted<Records> {
        let handle = self.records(kind, name)?;
        let grants = &handle.caller.grants;
        if grants.allows(handle.action, resource) {
            return Ok(Admission { resource: Some(resource.to_string()), handle });
        }
        let problem = match reveals.is_none_or(|action| grants.allows(action, resource)) {
            true => forbidden(handle.action, resource),
            false => handle.not_found(),
        };
        Err(Refusal { problem, audit: Some((Outcome::Denied, resource.to_string())) })
    }
}

impl Gate for target::RecordRows {
    type Handle = Records;

    fn admit(self, request: &Request) -> Admitted<Records> {
        Ok(Admission { handle: request.records(self.0.name, String::new())?, resource: None })
    }
}

impl Gate for target::OneRecord {
    type Handle = Records;

    fn admit(self, request: &Request) -> Admitted<Records> {
        let Self(RecordKind { name: kind, list, .. }, name) = self;
        request.record(kind, name.clone(), Resource::Record(kind, &name), Some(list))
    }
}

impl Gate for target::NewRecord {
    type Handle = Records;

    fn admit(self, request: &Request) -> Admitted<Records> {
        request.record(self.0.name, self.1.clone(), Resource::Record(self.0.name, &self.1), None)
    }
}

impl Gate for target::Singleton {
    type Handle = Records;

    fn admit(self, request: &Request) -> Admitted<Records> {
        request.record(self.0, String::new(), Resource::Record(self.0, "*"), None)
    }
}
