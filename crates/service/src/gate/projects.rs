//! Handles to projects.

use std::sync::Arc;

use fleet::Supervisor;
use model::{
    access::{Action, Resource},
    operation::target::{self, RecordKind},
};
use store::directory::Project;

use super::{Admission, Admitted, Gate, Records, Request, SupervisorHandle, VisibleClusters};
use crate::Caller;

const PROJECT: RecordKind = RecordKind { name: "project", list: Action::ProjectList, lower_case: false };

pub fn project_resource(project: &Project) -> Resource<'_> {
    Resource::Project { supervisor: &project.supervisor, namespace: &project.namespace }
}

/// Its records are named by [`Project::key`].
pub struct Projects(pub Records);

impl Projects {
    pub fn listable(&self) -> Vec<&Project> {
        let rules = self.0.caller.grants.rules(Action::ProjectList);
        self.0.directory().projects.values().filter(|project| rules.allows(project_resource(project))).collect()
    }

    /// None once it has been removed or disabled.
    pub fn supervisor_of(&self, project: &Project) -> Option<Arc<Supervisor>> {
        self.0.service.fleet.supervisor(&project.supervisor)
    }

    /// Of the project's whole supervisor.
    pub fn clusters_around(&self, project: &Project) -> Option<VisibleClusters> {
        Some(SupervisorHandle { supervisor: self.supervisor_of(project)?, caller: self.0.caller.clone() }.clusters())
    }
}

impl Gate for target::ProjectRows {
    type Handle = Projects;

    fn admit(self, request: &Request) -> Admitted<Projects> {
        let Admission { handle, resource } = target::RecordRows(PROJECT).admit(request)?;
        Ok(Admission { handle: Projects(handle), resource })
    }
}

impl Gate for target::OneProject {
    type Handle = Projects;

    fn admit(self, request: &Request) -> Admitted<Projects> {
        let (supervisor, namespace) = (self.supervisor.as_str(), self.namespace.as_str());
        let (key, resource) = (Project::key(supervisor, namespace), Resource::Project { supervisor, namespace });
        let Admission { handle, resource } = request.record(PROJECT.name, key, resource, Some(PROJECT.list))?;
        Ok(Admission { handle: Projects(handle), resource })
    }
}

impl Gate for target::ProjectToMake {
    type Handle = (Projects, Arc<Supervisor>);

    fn admit(self, request: &Request) -> Admitted<Self::Handle> {
        let (supervisor, namespace) = (self.0.supervisor.as_str(), self.0.namespace.as_str());
        let supervisor = request.supervisor(supervisor, Resource::Project { supervisor, namespace })?.handle.supervisor;
        let Admission { handle, resource } = self.0.admit(request)?;
        Ok(Admission { handle: (handle, supervisor), resource })
    }
}

impl Caller {
    pub(crate) fn project(&self, supervisor: &str, namespace: &str) -> Option<&Project> {
        self.directory.projects.get(&Project::key(supervisor, namespace))
    }
}

impl SupervisorHandle {
    /// A class would give away the project that it lives in. Classes in any other namespace are shared.
    pub fn shows_classes_in(&self, namespace: &str) -> bool {
        let (supervisor, grants) = (self.supervisor.name(), &self.caller.grants);
        self.caller.project(supervisor, namespace).is_none_or(|project| {
            grants.allows(Action::ProjectList, project_resource(project))
                || grants.allows(Action::DiscoveryListNamespaces, Resource::Discovery(supervisor))
        })
    }
}
