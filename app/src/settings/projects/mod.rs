//! Projects: namespaces with members and address ranges.

mod details;
mod forms;

use leptos::prelude::*;
use model::{
    access::Action,
    operation::{DeleteProject, ListProjects},
    project::ProjectRow,
    supervisor_title,
};

use super::list::{Records, row_link, some_names};
use crate::{
    data::use_live,
    form::when,
    kit::{
        Badge, Button, ConfirmButton, Confirmed, Glyph, Loaded, PageHeader, Panel, SidePanel, Tone, Variant, use_toasts,
    },
    listing::Listing,
    shell::use_session,
    supervisors::namespace_url,
    text, urls,
};

const PROJECTS: Records = Records {
    title: "Projects",
    noun: "project",
    glyph: Glyph::FOLDER,
    search: ("Search projects", "Namespace, supervisor or description"),
    columns: &["Project", "Supervisor", "Description", "Members", "Clusters", "Pod range", "Service range", "Actions"],
    when_empty: "A project gives a team a namespace of its own for its clusters.",
};

/// How the URL names a project.
fn key_of(project: &ProjectRow) -> String {
    format!("{}/{}", project.supervisor, project.namespace)
}

/// The supervisor and the namespace.
fn parts(key: &str) -> (String, String) {
    let (supervisor, namespace) = key.rsplit_once('/').unwrap_or(("-", key));
    (supervisor.into(), namespace.into())
}

pub(super) fn page() -> AnyView {
    let (listing, session) = (Listing::new(urls::settings("projects")), use_session());
    let [creating, showing, editing] = ["new", "project", "edit"].map(|parameter| Panel::new(listing, parameter));
    let live = use_live(move || ListProjects { q: listing.get("q"), offset: listing.offset(), ..Default::default() });
    let new_button = move || {
        view! {
            <Button variant=Variant::Primary icon=Glyph::PLUS on_click=move |()| creating.open("project")>
                "New project"
            </Button>
        }
        .into_any()
    };
    view! {
        <PageHeader title="Projects" actions=move || when(move || session.may(Action::ProjectCreate), new_button)>
            "A project is a namespace on a supervisor. Its members see and create clusters there."
        </PageHeader>
        <Loaded live let:page>
            {PROJECTS.table(listing, page, key_of, move |project| row(project, showing, editing))}
        </Loaded>
        <SidePanel panel=creating title=|_| "New project".into() let:_noun>{forms::create(creating)}</SidePanel>
        <SidePanel panel=showing title=|key| format!("Project {}", parts(key).1) let:key>
            {details::details(&key)}
        </SidePanel>
        <SidePanel panel=editing title=|key| format!("Edit project {}", parts(key).1) let:key>
            {forms::edit(&key, editing)}
        </SidePanel>
    }
    .into_any()
}

fn row(project: Memo<ProjectRow>, showing: Panel, editing: Panel) -> AnyView {
    let first = project.get_untracked();
    let (key, name) = (StoredValue::new(key_of(&first)), StoredValue::new(first.namespace.clone()));
    let may = move |action| project.read().allows(action);
    let details = move || may(Action::ProjectGet).then(|| showing.href(&key.read_value()));
    let edit = move || {
        row_link(Glyph::PENCIL, "Edit", &name.get_value(), Signal::derive(move || editing.href(&key.read_value())))
    };
    let clusters = namespace_url(&first.supervisor, &first.namespace);
    let gone = || view! { " "<Badge tone=Tone::Warn>"Gone"</Badge> }.into_any();
    let members = move || {
        let project = project.read();
        some_names(&[project.groups.clone(), project.users.clone()].concat())
    };
    let opened = move |cell: AnyView| match may(Action::ProjectGet) {
        true => cell,
        false => view! { <span class="text-faint">"Hidden"</span> }.into_any(),
    };
    let range = move |range: Option<String>| opened(text::or_absent(range).into_any());
    view! {
        <tr>
            <th scope="row"><a href=details data-noscroll>{name.get_value()}</a></th>
            <td>{supervisor_title(&first.supervisor).to_owned()}{when(move || project.read().supervisor_gone, gone)}</td>
            <td class="fill">{move || project.read().description.clone()}</td>
            <td>{move || opened(members())}</td>
            <td>
                <a class="link" href=clusters>{move || text::counted(project.read().clusters, "cluster")}</a>
            </td>
            <td>{move || range(project.get().pod_range)}</td>
            <td>{move || range(project.get().service_range)}</td>
            <td class="row-actions">
                {when(move || may(Action::ProjectUpdate) && may(Action::ProjectGet), edit)}
                {when(move || may(Action::ProjectDelete), move || delete_button(project))}
            </td>
        </tr>
    }
    .into_any()
}

fn delete_button(project: Memo<ProjectRow>) -> AnyView {
    let toasts = use_toasts();
    let on_confirm = move |it: Confirmed| {
        let ProjectRow { supervisor, namespace, .. } = project.get_untracked();
        let report = format!("Deleted project {namespace}. Its namespace and its clusters are still there.");
        it.submission.send_body(DeleteProject { supervisor, namespace }, (), move |()| toasts.show(Tone::Good, report));
    };
    let (target, etag) = (project.get_untracked().namespace, Signal::derive(move || project.read().etag.clone()));
    view! {
        <ConfirmButton verb="Delete" noun="project" target etag icon=Glyph::TRASH on_confirm>
            <p>
                "This removes only Capstan's record. The namespace and its clusters stay on "
                {move || supervisor_title(&project.read().supervisor).to_owned()}"."
            </p>
            <p>"Its members lose their access at once, and any class in the namespace becomes shared."</p>
        </ConfirmButton>
    }
    .into_any()
}
