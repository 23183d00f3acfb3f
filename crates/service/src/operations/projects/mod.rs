//! Projects: their records here, their address ranges and blocks beside.

pub mod blocks;
mod ranges;

use std::{collections::HashMap, sync::Arc};

use fleet::{Supervisor, index::Listed};
use model::{
    FieldError, Problem, Window,
    access::{Action, Resource},
    iam::description_fault,
    operation::{CreateProject, DeleteProject, GetProject, ListProjects, UpdateProject},
    project::{Network, NewProject, ProjectChange, ProjectRow, namespace_fault},
};
use store::directory::{Directory, Project};

use super::{
    iam::{Names, refuse_if},
    query::search_page,
};
use crate::{
    access::guard,
    dispatch::{Output, Perform, Performed},
    gate::{Projects, Records, etag_of, project_resource},
};

impl Perform for ListProjects {
    async fn perform(self, (): (), projects: Projects) -> Performed<Self> {
        let mut listable = projects.listable();
        listable.retain(|project| self.supervisor.as_ref().is_none_or(|name| *name == project.supervisor));
        let words = |it: &&Project| format!("{}\n{}\n{}", it.namespace, it.supervisor, it.description);
        let page = search_page(listable, self.q.as_deref(), Window::new(self.limit, self.offset)?, words)?;
        let mut rows = Rows::new(&projects);
        Ok(page.map(|project| rows.of(project)).into())
    }
}

impl Perform for GetProject {
    async fn perform(self, (): (), projects: Projects) -> Performed<Self> {
        answer(&projects, projects.0.directory())
    }
}

impl Perform for CreateProject {
    async fn perform(self, new: NewProject, (projects, supervisor): (Projects, Arc<Supervisor>)) -> Performed<Self> {
        let (records, namespace) = (&projects.0, new.namespace.trim().to_owned());
        refuse_if("namespace", namespace_fault(&namespace).map(String::from))?;
        let change = ProjectChange {
            description: Some(new.description),
            users: Some(new.users),
            groups: Some(new.groups),
            pod_range: new.pod_range,
            pod_block_prefix: new.pod_block_prefix,
            service_range: new.service_range,
            service_block_prefix: new.service_block_prefix,
        };
        let create = |directory: &mut Directory| {
            let project =
                Project { supervisor: self.supervisor.clone(), namespace: namespace.clone(), ..Project::default() };
            match directory.projects.insert(records.name.clone(), project) {
                None => apply(records, directory, change.clone()),
                Some(_) => {
                    Err(Problem::of_fields(409, vec![FieldError::new("namespace", "This is a project already.")]))
                }
            }
        };
        // Rehearsed first, so that a refusal leaves no namespace behind.
        let mut rehearsal = records.directory().clone();
        create(&mut rehearsal)?;
        guard(records.directory(), &rehearsal, &records.caller.grants)?;
        supervisor.ensure_namespace(&namespace).await?;
        answer(&projects, &records.change(create).await?)
    }
}

impl Perform for UpdateProject {
    async fn perform(self, change: ProjectChange, projects: Projects) -> Performed<Self> {
        let records = &projects.0;
        let update = |directory: &mut Directory| {
            records.require_unchanged(&etag_of(records.find(&directory.projects)?))?;
            apply(records, directory, change)
        };
        answer(&projects, &records.change(update).await?)
    }
}

impl Perform for DeleteProject {
    async fn perform(self, (): (), Projects(records): Projects) -> Performed<Self> {
        let delete = |directory: &mut Directory| {
            records.require_unchanged(&etag_of(records.find(&directory.projects)?))?;
            directory.projects.remove(&records.name);
            Ok(())
        };
        records.change(delete).await.map(|_| ().into())
    }
}

fn apply(records: &Records, directory: &mut Directory, change: ProjectChange) -> Result<(), Problem> {
    let mut project = records.find(&directory.projects)?.clone();
    refuse_if("description", change.description.as_deref().and_then(description_fault))?;
    ranges::apply(&mut project, &change, directory, &records.caller)?;
    let names = Names { directory, caller: &records.caller };
    if let Some(users) = change.users {
        project.users = names.users("users", users, &project.users)?;
    }
    if let Some(groups) = change.groups {
        project.groups = names.groups("groups", groups, &project.groups)?;
    }
    project.description = change.description.unwrap_or(project.description);
    directory.projects.insert(records.name.clone(), project);
    Ok(())
}

fn answer(projects: &Projects, directory: &Directory) -> Result<Output<ProjectRow>, Problem> {
    let value = Rows::new(projects).of(projects.0.find(&directory.projects)?);
    Ok(Output { etag: Some(value.etag.clone()).filter(|etag| !etag.is_empty()), value })
}

/// Draws rows, and counts each supervisor's clusters only once for all of them.
struct Rows<'a> {
    projects: &'a Projects,
    /// By supervisor, then namespace. None for a supervisor that is gone.
    clusters: HashMap<String, Option<HashMap<String, usize>>>,
}

impl<'a> Rows<'a> {
    fn new(projects: &'a Projects) -> Self {
        Self { projects, clusters: HashMap::new() }
    }

    fn of(&mut self, project: &Project) -> ProjectRow {
        let (caller, resource) = (&self.projects.0.caller, project_resource(project));
        let clusters = self.clusters.entry(project.supervisor.clone()).or_insert_with(|| {
            let mut counts = HashMap::new();
            let count = |listed: &Arc<Listed>| {
                *counts.entry(listed.row.namespace.clone()).or_default() += 1;
            };
            self.projects.clusters_around(project)?.for_each(count);
            Some(counts)
        });
        let (supervisor, namespace) = (project.supervisor.as_str(), project.namespace.as_str());
        let mut can = caller.can(resource, &[Action::ProjectGet, Action::ProjectUpdate, Action::ProjectDelete]);
        can.extend(caller.can(Resource::Cluster { supervisor, namespace, name: "" }, &[Action::ClusterCreate]));
        let opened = Some(project).filter(|_| caller.grants.allows(Action::ProjectGet, resource));
        let [pods, services] = Network::ALL.map(|network| opened?.pool(network));
        ProjectRow {
            supervisor: supervisor.into(),
            namespace: namespace.into(),
            description: project.description.clone(),
            supervisor_gone: clusters.is_none(),
            clusters: clusters.as_ref().and_then(|counts| counts.get(namespace)).copied().unwrap_or(0),
            users: opened.iter().flat_map(|project| project.users.clone()).collect(),
            groups: opened.iter().flat_map(|project| project.groups.clone()).collect(),
            pod_range: pods.map(|pool| pool.range().to_string()),
            pod_block_prefix: pods.map(|pool| pool.block_prefix()),
            service_range: services.map(|pool| pool.range().to_string()),
            service_block_prefix: services.map(|pool| pool.block_prefix()),
            etag: opened.map(etag_of).unwrap_or_default(),
            can,
        }
    }
}
