//! Kubeconfigs: every supervisor's connection, uploaded or from a file.

mod check;
mod forms;
mod row;
mod source;

use leptos::prelude::*;
use model::{access::Action, operation::ListKubeconfigs, supervisor_title};

use super::list::Records;
use crate::{
    data::use_live,
    form::when,
    kit::{Button, Glyph, Loaded, PageHeader, Panel, SidePanel, Variant},
    listing::Listing,
    shell::use_session,
    urls,
};

const KUBECONFIGS: Records = Records {
    title: "Kubeconfigs",
    noun: "kubeconfig",
    glyph: Glyph::SERVER,
    search: ("Search kubeconfigs", "Name, label, site or server"),
    columns: &["Name", "State", "Label", "Site", "Source", "Server", "Actions"],
    when_empty: "Register a cluster that runs Cluster API, and its tenant clusters appear in the fleet.",
};

/// The panels that a row opens.
#[derive(Clone, Copy)]
struct Panels {
    check: Panel,
    edit: Panel,
    replace: Panel,
}

pub(super) fn page() -> AnyView {
    let (listing, session) = (Listing::new(urls::settings("kubeconfigs")), use_session());
    let [register, check, edit, replace] = ["new", "check", "edit", "replace"].map(|name| Panel::new(listing, name));
    let panels = Panels { check, edit, replace };
    let live = use_live(move || ListKubeconfigs { q: listing.get("q"), limit: None, offset: listing.offset() });
    let button = move || {
        let on_click = move |()| register.open("supervisor");
        view! { <Button variant=Variant::Primary icon=Glyph::PLUS on_click>"Register supervisor"</Button> }.into_any()
    };
    view! {
        <PageHeader title="Kubeconfigs" actions=move || when(move || session.may(Action::KubeconfigUpload), button)>
            "How Capstan reaches each supervisor. Uploads are stored encrypted, and changes need no restart."
        </PageHeader>
        <Loaded live let:page>
            {KUBECONFIGS.table(listing, page, |it| it.name.clone(), move |it| row::row(it, panels))}
        </Loaded>
        <SidePanel panel=register title=|_| "Register supervisor".into() let:_noun>{forms::register(register)}</SidePanel>
        <SidePanel panel=check title=|name| format!("Check {}", supervisor_title(name)) let:name>{check::stored(name)}</SidePanel>
        <SidePanel panel=edit title=|name| format!("Edit {}", supervisor_title(name)) let:name>
            {forms::of_record(name, edit, forms::edit)}
        </SidePanel>
        <SidePanel panel=replace title=|name| format!("Replace the credential of {name}") let:name>
            {forms::of_record(name, replace, forms::replace)}
        </SidePanel>
    }
    .into_any()
}
