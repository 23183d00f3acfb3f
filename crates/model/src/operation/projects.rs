//! Projects, and the address blocks that they hand out.

use super::{Declaration, target::*};
use crate::{Page, access::Action, project::*};

operations! {
    /// Lists projects across supervisors.
    ListProjects { supervisor: Option<String>, q: Option<String>, limit: Option<usize>, offset: Option<usize> }
        (()) -> Page<ProjectRow>
        = Declaration::get("/api/projects").needs(Action::ProjectList), on ProjectRows = |_, _| ProjectRows;

    /// Makes a namespace a project, and creates the namespace if it is missing.
    CreateProject { supervisor: String } (NewProject) -> ProjectRow
        = Declaration::post("/api/supervisors/{supervisor}/projects").needs(Action::ProjectCreate).answers(201),
        on ProjectToMake = |op, body| ProjectToMake(one(&op.supervisor, body.namespace.trim()));

    /// Shows a project.
    GetProject { supervisor: String, namespace: String } (()) -> ProjectRow
        = Declaration::get("/api/supervisors/{supervisor}/projects/{namespace}").needs(Action::ProjectGet),
        on OneProject = |op, _| one(&op.supervisor, &op.namespace);

    /// Changes a project. What is left out stays.
    UpdateProject { supervisor: String, namespace: String } (ProjectChange) -> ProjectRow
        = Declaration::put("/api/supervisors/{supervisor}/projects/{namespace}").needs(Action::ProjectUpdate),
        on OneProject = |op, _| one(&op.supervisor, &op.namespace);

    /// Deletes a project's record. Its namespace and its clusters stay.
    DeleteProject { supervisor: String, namespace: String } (()) -> ()
        = Declaration::delete("/api/supervisors/{supervisor}/projects/{namespace}").needs(Action::ProjectDelete),
        on OneProject = |op, _| one(&op.supervisor, &op.namespace);

    /// Proposes the next free pod and service blocks in a project's ranges, and says how many are used.
    GetFreeCidrs { supervisor: String, namespace: String } (()) -> FreeCidrs
        = Declaration::get("/api/supervisors/{supervisor}/projects/{namespace}/free-cidrs").needs(Action::ProjectGet),
        on OneProject = |op, _| one(&op.supervisor, &op.namespace);
}

fn one(supervisor: &str, namespace: &str) -> OneProject {
    OneProject { supervisor: supervisor.into(), namespace: namespace.into() }
}
