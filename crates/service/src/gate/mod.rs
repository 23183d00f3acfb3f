//! The gate turns an operation's target into a handle, if the caller may have it.
//!
//! An operation is given its handle and nothing else, so it cannot reach what was not checked.
//! What the caller may not see is refused exactly like what does not exist.

mod account;
mod fleet;
mod projects;
mod records;

use std::sync::Arc;

use model::{
    Problem,
    access::{Action, Resource},
};

pub use self::{
    account::{Doorway, OwnSession},
    fleet::{ClusterHandle, SupervisorHandle, VisibleClusters},
    projects::{Projects, project_resource},
    records::{Records, etag_of},
};
use crate::{Caller, Context, Service, audit::Outcome};

pub struct Request<'a> {
    pub service: &'a Arc<Service>,
    pub context: &'a Context,
    pub action: Option<Action>,
}

pub struct Admission<H> {
    pub handle: H,
    pub resource: Option<String>,
}

pub struct Refusal {
    pub problem: Problem,
    /// What to record, and of which resource. None where no permission is at stake.
    pub audit: Option<(Outcome, String)>,
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self { problem, audit: None }
    }
}

type Admitted<H> = Result<Admission<H>, Refusal>;

pub trait Gate {
    type Handle: Send;
    /// It needs no sign-in, and keeps its own audit trail.
    const PUBLIC: bool = false;

    fn admit(self, request: &Request) -> Admitted<Self::Handle>;
}

impl Request<'_> {
    fn caller(&self) -> Result<Arc<Caller>, Problem> {
        self.context.caller.clone().ok_or_else(Problem::signed_out)
    }

    /// An operation with such a target and no action is refused for everyone.
    fn action(&self) -> Result<Action, Problem> {
        self.action.ok_or_else(|| Problem::new(500, "This operation declares no action."))
    }
}

fn forbidden(action: Action, resource: Resource) -> Problem {
    Problem::new(403, format!("You need {} on {resource}.", action.name()))
}
