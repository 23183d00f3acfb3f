//! Writes a KRN from a supervisor, a project and a cluster.

use leptos::{ev::KeyboardEvent, prelude::*};
use serde_json::json;

use crate::{
    form::{Caption, Field, Form, Notation, SelectField, TextField, focus, plain, when},
    kit::{Button, Glyph, Variant},
    shell::use_session,
};

/// Each with its title.
const KINDS: [(&str, &str); 4] = [
    ("cluster", "Clusters"),
    ("project", "A project itself"),
    ("supervisor", "A supervisor itself"),
    ("below", "Everything on a supervisor"),
];

/// A cluster always gets the form with its project: the short form would reach its namesakes in other projects.
fn compose(kind: &str, names: [&str; 3]) -> String {
    let [supervisor, project, cluster] = names.map(|name| if name.is_empty() { "*" } else { name });
    let below = match kind {
        "cluster" => format!(":project:{project}:cluster:{cluster}"),
        "project" => format!(":project:{project}"),
        "below" => ":*".into(),
        _ => String::new(),
    };
    format!("krn:capstan:supervisor:{supervisor}{below}")
}

pub fn composer(resources: Field) -> AnyView {
    let is_open = RwSignal::new(false);
    // A form of its own, under a key that gives its fields ids of their own.
    let key = format!("composer of {}", resources.name());
    let parts = Form::new(json!({&key: {"kind": "cluster"}})).field(&key);
    let toggle = move |()| {
        is_open.update(|open| *open = !*open);
        focus::soon(parts.key("supervisor").id());
    };
    view! {
        <div class="add-entry">
            <Button
                variant=Variant::Ghost
                icon=Glyph::PLUS
                attr:aria-expanded=move || is_open.get().to_string()
                on_click=toggle
            >
                "Compose a KRN"
            </Button>
        </div>
        {when(move || is_open.get(), move || fields(parts, resources, is_open))}
    }
    .into_any()
}

fn fields(parts: Field, resources: Field, is_open: RwSignal<bool>) -> AnyView {
    let [kind, supervisor, project, cluster] = ["kind", "supervisor", "project", "cluster"].map(|key| parts.key(key));
    let text = |field: Field| field.with(|value| value.map(plain).unwrap_or_default());
    let krn = Memo::new(move |_| compose(&text(kind), [&text(supervisor), &text(project), &text(cluster)]));
    let add = move |()| {
        let is_listed = resources.with(|list| Some(list?.as_array()?.contains(&krn.get().into()))) == Some(true);
        if !is_listed {
            resources.index(resources.count()).set(krn.get().into());
        }
        focus::soon(resources.id());
        is_open.set(false);
    };
    let enter = move |event: KeyboardEvent| {
        if event.key() == "Enter" && event_target::<web_sys::Element>(&event).tag_name() != "BUTTON" {
            event.prevent_default();
            add(());
        }
    };
    let supervisors = use_session().supervisors;
    let suggestions = Signal::derive(move || supervisors.read().iter().map(|row| row.name.clone()).collect());
    let name = move |field: Field, label: &'static str| {
        view! { <TextField field caption=Caption::new(label) notation=Notation::Word placeholder="Any" /> }.into_any()
    };
    let reaches_further = move || {
        let is_wider = matches!(&*text(kind), "project" | "supervisor") && krn.read().ends_with('*');
        is_wider.then_some("It ends in *, so it also covers all that lies below, clusters included.")
    };
    let options = Vec::from(KINDS.map(|(key, title)| (key.into(), title.to_owned())));
    view! {
        <div class="flex flex-col gap-3 rounded-md bg-sunken p-3" role="group" aria-label="Compose a KRN" on:keydown=enter>
            <div class="fields gap-y-2">
                <SelectField field=kind caption=Caption::new("It names") options />
                <TextField
                    field=supervisor
                    caption=Caption::new("Supervisor")
                    notation=Notation::Word
                    placeholder="Any"
                    suggestions
                />
                {when(move || matches!(&*text(kind), "cluster" | "project"), move || name(project, "Project"))}
                {when(move || text(kind) == "cluster", move || name(cluster, "Cluster"))}
            </div>
            <div class="flex items-center justify-between gap-3">
                <code class="text-xs wrap-anywhere">{krn}</code>
                <Button on_click=add>"Add KRN"</Button>
            </div>
            <p class="text-xs text-warn empty:hidden">{reaches_further}</p>
        </div>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cluster_is_always_named_with_its_project() {
        assert_eq!(compose("cluster", ["eu", "", "shop"]), "krn:capstan:supervisor:eu:project:*:cluster:shop");
        assert_eq!(compose("project", ["eu", "web", "shop"]), "krn:capstan:supervisor:eu:project:web");
        assert_eq!(compose("supervisor", ["eu", "web", ""]), "krn:capstan:supervisor:eu");
        assert_eq!(compose("below", ["eu", "", ""]), "krn:capstan:supervisor:eu:*");
    }
}
