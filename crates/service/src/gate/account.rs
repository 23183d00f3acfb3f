//! Handles for what concerns only the caller.

use std::sync::Arc;

use model::{Problem, operation::target};

use super::{Admission, Admitted, Gate, Refusal, Request};
use crate::{Access, Caller, Context, Service, Visit, audit::Outcome, password::Passwords};

/// For signing in, which needs the database before there is a caller.
pub struct Doorway {
    pub service: Arc<Service>,
    pub context: Context,
}

impl Gate for target::Anyone {
    type Handle = Doorway;
    const PUBLIC: bool = true;

    fn admit(self, request: &Request) -> Admitted<Doorway> {
        let handle = Doorway { service: request.service.clone(), context: request.context.clone() };
        Ok(Admission { handle, resource: None })
    }
}

impl Gate for target::Caller {
    type Handle = Arc<Caller>;

    fn admit(self, request: &Request) -> Admitted<Arc<Caller>> {
        Ok(Admission { handle: request.caller()?, resource: None })
    }
}

pub struct OwnSession {
    pub caller: Arc<Caller>,
    pub visit: Visit,
    service: Arc<Service>,
}

impl OwnSession {
    pub fn access(&self) -> &Access {
        &self.service.access
    }

    pub fn passwords(&self) -> &Passwords {
        &self.service.passwords
    }
}

impl Gate for target::OwnSession {
    type Handle = OwnSession;

    fn admit(self, request: &Request) -> Admitted<OwnSession> {
        let caller = request.caller()?;
        let resource = model::access::Resource::Record("user", &caller.viewer.username).to_string();
        // Or a narrow, expiring token could make itself a wide, lasting one.
        if caller.token.is_some() {
            let problem =
                Problem::new(403, "An API token cannot manage sign-ins, passwords or tokens. Sign in instead.");
            return Err(Refusal { problem, audit: Some((Outcome::Denied, resource)) });
        }
        let handle = OwnSession { caller, visit: request.context.visit.clone(), service: request.service.clone() };
        Ok(Admission { handle, resource: Some(resource) })
    }
}
