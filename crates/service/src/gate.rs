//! The gate turns an operation's target into a handle, if the caller may have it.
//!
//! An operation is given its handle and nothing else, so it cannot reach what was not checked.
//! What the caller may not see is refused exactly like what does not exist.

use std::sync::Arc;

use fleet::{Role, Supervisor, facts::Key, index::Listed};
use model::{
    DEFAULT_SUPERVISOR, Problem,
    access::{Action, Resource},
    operation::target,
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

    /// The supervisor, if the caller holds the action on `resource`, which is the supervisor or lies below it.
    fn supervisor(&self, name: &str, resource: Resource) -> Admitted<SupervisorHandle> {
        let (caller, action) = (self.caller()?, self.action()?);
        let allowed = caller.grants.allows(action, resource);
        let (problem, outcome) = match self.service.fleet.supervisor(name) {
            Some(supervisor) if allowed => {
                return Ok(Admission {
                    resource: Some(resource.to_string()),
                    handle: SupervisorHandle { supervisor, caller },
                });
            }
            Some(_) if caller.sees_supervisor(name) => (forbidden(action, resource), Outcome::Denied),
            _ => (
                Problem::not_found(format_args!("Supervisor {name}")),
                if allowed { Outcome::NotFound } else { Outcome::Denied },
            ),
        };
        Err(Refusal { problem, audit: Some((outcome, resource.to_string())) })
    }
}

fn forbidden(action: Action, resource: Resource) -> Problem {
    Problem::new(403, format!("You need {} on {resource}.", action.name()))
}

fn or_default(supervisor: &str) -> &str {
    if supervisor.is_empty() { DEFAULT_SUPERVISOR } else { supervisor }
}

impl Caller {
    fn sees_supervisor(&self, name: &str) -> bool {
        let allows = |action| self.grants.allows(action, Resource::Supervisor(name));
        allows(Action::SupervisorList) || allows(Action::SupervisorGetSummary)
    }

    fn sees_cluster(&self, cluster: Resource) -> bool {
        self.grants.allows(Action::ClusterGet, cluster) || self.grants.allows(Action::ClusterList, cluster)
    }
}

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

pub struct OwnSession {
    pub caller: Arc<Caller>,
    pub session: tower_sessions::Session,
}

impl Gate for target::Caller {
    type Handle = OwnSession;

    fn admit(self, request: &Request) -> Admitted<OwnSession> {
        let handle = OwnSession { caller: request.caller()?, session: request.context.session.clone() };
        Ok(Admission { handle, resource: None })
    }
}

/// A supervisor that the caller may act on.
pub struct SupervisorHandle {
    pub supervisor: Arc<Supervisor>,
    pub caller: Arc<Caller>,
}

impl SupervisorHandle {
    /// Its clusters take a grant of their own.
    pub fn clusters(&self) -> VisibleClusters {
        VisibleClusters {
            supervisors: vec![self.supervisor.clone()],
            caller: self.caller.clone(),
            action: Action::ClusterList,
        }
    }
}

impl Gate for target::OneSupervisor {
    type Handle = SupervisorHandle;

    fn admit(self, request: &Request) -> Admitted<SupervisorHandle> {
        let name = or_default(&self.0);
        request.supervisor(name, Resource::Supervisor(name))
    }
}

impl Gate for target::Discovery {
    type Handle = SupervisorHandle;

    fn admit(self, request: &Request) -> Admitted<SupervisorHandle> {
        let name = or_default(&self.0);
        request.supervisor(name, Resource::Discovery(name))
    }
}

impl Gate for target::NewCluster {
    type Handle = SupervisorHandle;

    fn admit(self, request: &Request) -> Admitted<SupervisorHandle> {
        let supervisor = or_default(&self.supervisor);
        request.supervisor(supervisor, Resource::Cluster { supervisor, namespace: &self.namespace, name: &self.name })
    }
}

impl Gate for target::SupervisorRows {
    type Handle = Vec<SupervisorHandle>;

    fn admit(self, request: &Request) -> Admitted<Self::Handle> {
        let caller = request.caller()?;
        let rules = caller.grants.rules(request.action()?);
        let all = request.service.fleet.supervisors().into_iter();
        let allowed = all.filter(|supervisor| rules.allows(Resource::Supervisor(supervisor.name())));
        let handle = allowed.map(|supervisor| SupervisorHandle { supervisor, caller: caller.clone() }).collect();
        Ok(Admission { handle, resource: None })
    }
}

/// Yields only the clusters on which the caller holds the action.
pub struct VisibleClusters {
    supervisors: Vec<Arc<Supervisor>>,
    caller: Arc<Caller>,
    action: Action,
}

impl VisibleClusters {
    pub fn only_on(mut self, supervisor: Option<&str>) -> Self {
        self.supervisors.retain(|candidate| supervisor.is_none_or(|name| candidate.name() == name));
        self
    }

    pub fn permitted(&self) -> bool {
        self.caller.grants.rules(self.action).allows_anything()
    }

    pub fn for_each(&self, mut visit: impl FnMut(&Arc<Listed>)) {
        let rules = self.caller.grants.rules(self.action);
        for supervisor in &self.supervisors {
            let index = supervisor.index();
            index.clusters().filter(|listed| rules.allows(resource_of(listed))).for_each(&mut visit);
        }
    }
}

fn resource_of(Listed { row, .. }: &Listed) -> Resource<'_> {
    Resource::Cluster { supervisor: &row.supervisor, namespace: &row.namespace, name: &row.name }
}

impl Gate for target::ClusterRows {
    type Handle = VisibleClusters;

    fn admit(self, request: &Request) -> Admitted<VisibleClusters> {
        let (caller, action) = (request.caller()?, request.action()?);
        let handle = VisibleClusters { supervisors: request.service.fleet.supervisors(), caller, action };
        Ok(Admission { handle, resource: None })
    }
}

/// One cluster that the caller may act on.
pub struct ClusterHandle {
    pub supervisor: Arc<Supervisor>,
    pub key: Key,
}

impl Gate for target::OneCluster {
    type Handle = ClusterHandle;

    fn admit(self, request: &Request) -> Admitted<ClusterHandle> {
        let (caller, action) = (request.caller()?, request.action()?);
        let named_supervisor = self.supervisor.as_deref().map(or_default);
        let mut supervisors = request.service.fleet.supervisors();
        supervisors.retain(|supervisor| named_supervisor.is_none_or(|name| supervisor.name() == name));

        let (mut seen, mut hidden) = (Vec::new(), None);
        for supervisor in &supervisors {
            for listed in supervisor.index().clusters_named(&self.name, self.namespace.as_deref()) {
                match caller.sees_cluster(resource_of(listed)) {
                    true => seen.push((supervisor.clone(), listed.clone())),
                    false => hidden = Some(resource_of(listed).to_string()),
                }
            }
        }
        match seen.as_slice() {
            [(supervisor, listed)] => {
                let resource = resource_of(listed);
                if !caller.grants.allows(action, resource) {
                    let audit = Some((Outcome::Denied, resource.to_string()));
                    return Err(Refusal { problem: forbidden(action, resource), audit });
                }
                let handle = ClusterHandle {
                    supervisor: supervisor.clone(),
                    key: Key::new(&listed.row.namespace, &listed.row.name),
                };
                Ok(Admission { handle, resource: Some(resource.to_string()) })
            }
            [] => {
                // A supervisor that has never been read cannot say that a cluster does not exist.
                let unread =
                    supervisors.first().filter(|it| named_supervisor.is_some() && caller.sees_supervisor(it.name()));
                unread.map_or(Ok(()), |supervisor| supervisor.require(Role::Cluster))?;
                let (supervisor, namespace) =
                    (named_supervisor.unwrap_or("*"), self.namespace.as_deref().unwrap_or("*"));
                let asked_for = || Resource::Cluster { supervisor, namespace, name: &self.name }.to_string();
                let audit = Some(hidden.map_or_else(|| (Outcome::NotFound, asked_for()), |krn| (Outcome::Denied, krn)));
                Err(Refusal { problem: Problem::not_found(format_args!("Cluster {}", self.name)), audit })
            }
            several => Err(ambiguous(&self.name, several.iter().map(|(_, listed)| &**listed)).into()),
        }
    }
}

fn ambiguous<'a>(name: &str, matches: impl Iterator<Item = &'a Listed>) -> Problem {
    let choice = |Listed { row, .. }: &Listed| format!("supervisor={}&namespace={}", row.supervisor, row.namespace);
    let choices: Vec<String> = matches.map(choice).collect();
    Problem::new(409, format!("Several clusters are named {name}. Choose one: {}.", choices.join(", ")))
}
