//! Creates and edits a project.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    Window,
    access::Action,
    operation::{CreateProject, GetProject, ListNamespaces, UpdateProject},
    project::{Network, ProjectRow},
    supervisor_title,
};
use serde_json::{Value, json};

use super::parts;
use crate::{
    data::{use_live, use_live_when},
    form::{Binding, Caption, Form, NamesField, Notation, SelectField, Submission, SubmitForm, TextField, plain, when},
    kit::{Loaded, Notice, Panel, Tone, use_toasts},
    settings::suggestions,
    shell::use_session,
};

pub fn create(panel: Panel) -> AnyView {
    let (submission, session, toasts) = (Submission::new(json!({})), use_session(), use_toasts());
    let (supervisor_field, namespace) = (submission.form.field("supervisor"), submission.form.field("namespace"));
    // The supervisor goes into the path, so it stays out of the document.
    let chosen = RwSignal::new(None::<String>);
    let supervisor = Memo::new(move |_| match &session.supervisors.read()[..] {
        [only] => Some(only.name.clone()),
        _ => chosen.get(),
    });
    let choose = move |name: Option<Value>| {
        chosen.set(name.as_ref().map(plain));
        supervisor_field.remove();
    };
    let binding = Binding::new(move || supervisor.get().map(Value::from), choose);
    let options = Signal::derive(move || {
        let supervisors = session.supervisors.read();
        supervisors
            .iter()
            .map(|it| (Value::from(it.name.clone()), supervisor_title(&it.name).into()))
            .collect::<Vec<_>>()
    });

    let namespaces = use_live_when(move || {
        let supervisor = supervisor.get().filter(|_| session.may(Action::DiscoveryListNamespaces))?;
        Some(ListNamespaces { supervisor, limit: Some(Window::MAX_LIMIT), ..Default::default() })
    });
    let exists =
        move || namespace.get().zip(namespaces.data()).is_some_and(|(name, all)| all.items.contains(&plain(&name)));
    let adoption = || {
        view! {
            <Notice tone=Tone::Warn title="This namespace exists." attr:role="status">
                "The project adopts it, and the clusters in it become visible to the members."
            </Notice>
        }
        .into_any()
    };
    let on_submit = move |()| {
        let Some(supervisor) = supervisor.get_untracked() else {
            return submission.refuse(vec![model::FieldError::new("supervisor", "Choose a supervisor.")]);
        };
        submission.send(CreateProject { supervisor }, move |project| {
            toasts.show(Tone::Good, format!("Created project {}.", project.namespace));
            panel.close();
        });
    };
    let caption = Caption::new("Namespace")
        .required()
        .hint("It is created if it is missing. If it exists, its clusters become visible to the members.");
    view! {
        <SubmitForm submission submit="Create project" on_submit on_cancel=move |()| panel.close()>
            <SelectField field=supervisor_field caption=Caption::new("Supervisor").required() options binding />
            <TextField field=namespace caption notation=Notation::Word />
            {when(exists, adoption)}
            {fields(submission.form)}
        </SubmitForm>
    }
    .into_any()
}

pub fn edit(key: &str, panel: Panel) -> AnyView {
    let (supervisor, namespace) = parts(key);
    let live = use_live(move || GetProject { supervisor: supervisor.clone(), namespace: namespace.clone() });
    view! { <Loaded live inline=true let:project>{edit_form(project, panel)}</Loaded> }.into_any()
}

fn edit_form(project: Memo<Arc<ProjectRow>>, panel: Panel) -> AnyView {
    let (first, toasts) = (project.get_untracked(), use_toasts());
    let mut document = json!({"description": first.description, "users": first.users, "groups": first.groups});
    for network in Network::ALL {
        if let Some((range, prefix)) = first.range(network) {
            (document[network.range_field()], document[network.prefix_field()]) = (range.into(), prefix.into());
        }
    }
    let submission = Submission::editing(document, Signal::derive(move || project.read().etag.clone()));
    let on_submit = move |()| {
        let update = UpdateProject { supervisor: first.supervisor.clone(), namespace: first.namespace.clone() };
        submission.send(update, move |project| {
            toasts.show(Tone::Good, format!("Saved project {}.", project.namespace));
            panel.close();
        });
    };
    view! {
        <SubmitForm submission submit="Save" on_submit on_cancel=move |()| panel.close()>
            {fields(submission.form)}
        </SubmitForm>
    }
    .into_any()
}

fn fields(form: Form) -> AnyView {
    let groups = Caption::new("Groups").hint("Members see, create and manage the project's clusters.");
    view! {
        <TextField field=form.field("description").entry("".into()) caption=Caption::new("Description") />
        <NamesField field=form.field("users") caption=Caption::new("Users") suggestions=suggestions::users() />
        <NamesField field=form.field("groups") caption=groups suggestions=suggestions::groups() />
        {range_fields(form, Network::Pods, ["Pod range", "Pod block size"], "10.128.0.0/12")}
        {range_fields(form, Network::Services, ["Service range", "Service block size"], "10.112.0.0/16")}
    }
    .into_any()
}

fn range_fields(form: Form, network: Network, labels: [&'static str; 2], example: &'static str) -> AnyView {
    let (range, prefix) = (form.field(network.range_field()).entry("".into()), form.field(network.prefix_field()));
    let has_range = Memo::new(move |_| range.get().is_some_and(|range| range != ""));
    Effect::new(move || {
        if !has_range.get() {
            prefix.remove();
        }
    });
    let size = move || {
        let hint = "The prefix length that each cluster gets, such as 16. Left empty, it is chosen to suit the range.";
        view! { <TextField field=prefix caption=Caption::new(labels[1]).hint(hint) notation=Notation::Count /> }
            .into_any()
    };
    let hint = format!("Optional, such as {example}. Each new cluster gets a free block of it.");
    view! {
        <TextField field=range caption=Caption::new(labels[0]).hint(hint) notation=Notation::Word />
        {when(move || has_range.get(), size)}
    }
    .into_any()
}
