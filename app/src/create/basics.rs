//! Name, namespace, version and labels.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;

use super::{
    state::{Creation, names},
    step::Outline,
};
use crate::form::{Caption, FieldGroup, Notation, SelectField, TextField, choices, map_entries};

/// `placed` is the fields of the class's variables that belong on this step.
pub fn basics(creation: Creation, outline: &Outline, placed: AnyView) -> AnyView {
    let form = creation.form;
    let name = Caption::new("Name").required().hint("Lower-case letters, digits and hyphens.");
    let labels = form.field("labels");
    let label_value = Arc::new(|field, caption| {
        view! { <TextField field caption notation=Notation::Word placeholder="Value" /> }.into_any()
    });
    view! {
        <TextField field=form.field("name") caption=name notation=Notation::Word />
        {namespace(creation)}
        {version(creation, outline)}
        {placed}
        <FieldGroup field=labels caption=Caption::new("Labels").hint("The fleet can be searched by them.")>
            {map_entries(labels, "Labels".into(), "".into(), label_value.clone())}
        </FieldGroup>
    }
    .into_any()
}

fn namespace(creation: Creation) -> AnyView {
    let (field, list) = (creation.form.field("namespace"), creation.offers.namespaces);
    let (projects, caption) = (creation.projects.choices, Caption::new("Namespace").required());
    let is_confined = !projects.read().is_empty();
    let (suggestions, caption) = match is_confined {
        true => (projects.into(), caption.hint("The project that the cluster belongs to.")),
        false => (names(list), caption.hint("It need not be the class's namespace.")),
    };
    // Decided once, so that the control is not swapped while it is in use.
    match is_confined || list.data().is_some_and(|page| page.total > 0 && page.total == page.items.len()) {
        true => {
            let options = Signal::derive(move || choices(suggestions.get().into_iter().map(Value::from)));
            view! { <SelectField field caption options /> }.into_any()
        }
        false => view! { <TextField field caption notation=Notation::Word suggestions /> }.into_any(),
    }
}

fn version(creation: Creation, outline: &Outline) -> AnyView {
    let (field, caption) = (creation.form.field("kubernetesVersion"), Caption::new("Kubernetes version").required());
    let options = choices(outline.class.kubernetes_versions.iter().rev().cloned().map(Value::from));
    if options.is_empty() {
        let caption = caption.hint("A full version that the provider has an image for.");
        let suggestions = names(creation.offers.versions);
        view! { <TextField field caption notation=Notation::Word suggestions placeholder="v1.34.2" /> }.into_any()
    } else {
        view! { <SelectField field caption=caption.hint("The versions that this class takes.") options /> }.into_any()
    }
}
