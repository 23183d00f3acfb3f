//! Handles to supervisors and their clusters.

use std::sync::Arc;

use fleet::{Role, Supervisor, facts::Key, index::Listed};
use model::{
    DEFAULT_SUPERVISOR, Problem,
    access::{Action, Resource},
    operation::target,
};

use super::{Admission, Admitted, Gate, Refusal, Request, forbidden};
use crate::{Caller, audit::Outcome};

impl Request<'_> {
    /// The supervisor, if the caller holds the action on `resource`, which is the supervisor or lies below it.
    pub(super) fn supervisor(&self, name: &str, resource: Resource) -> Admitted<SupervisorHandle> {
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

/// A supervisor that the caller may act on.
pub struct SupervisorHandle {
    pub supervisor: Arc<Supervisor>,
    pub caller: Arc<Caller>,
}

impl SupervisorHandle {
    /// Its clusters take a grant of their own.
    pub fn clusters(&self) -> VisibleClusters {
        VisibleClusters { supervisors: vec![self.supervisor.clone()], caller: self.caller.clone() }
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

/// Yields only the clusters that the caller may list.
pub struct VisibleClusters {
    supervisors: Vec<Arc<Supervisor>>,
    caller: Arc<Caller>,
}

impl VisibleClusters {
    pub fn only_on(mut self, supervisor: Option<&str>) -> Self {
        self.supervisors.retain(|candidate| supervisor.is_none_or(|name| candidate.name() == name));
        self
    }

    pub fn permitted(&self) -> bool {
        self.caller.viewer.may(Action::ClusterList)
    }

    pub fn for_each(&self, mut visit: impl FnMut(&Arc<Listed>)) {
        for supervisor in &self.supervisors {
            let index = supervisor.index();
            let visibility = self.caller.visibility(supervisor.name(), &index);
            index.clusters().zip(&*visibility).filter(|(_, visible)| **visible).for_each(|(listed, _)| visit(listed));
        }
    }
}

impl Gate for target::ClusterRows {
    type Handle = VisibleClusters;

    fn admit(self, request: &Request) -> Admitted<VisibleClusters> {
        let handle = VisibleClusters { supervisors: request.service.fleet.supervisors(), caller: request.caller()? };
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
                match caller.sees_cluster(Caller::resource_of(listed)) {
                    true => seen.push((supervisor.clone(), listed.clone())),
                    false => hidden = Some(Caller::resource_of(listed).to_string()),
                }
            }
        }
        match seen.as_slice() {
            [(supervisor, listed)] => {
                let resource = Caller::resource_of(listed);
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
