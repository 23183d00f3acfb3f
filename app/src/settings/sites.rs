//! Sites: the places that supervisors are at.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    access::Action,
    kubeconfig::SiteRow,
    operation::{CreateSite, DeleteSite, GetSite, ListSites, UpdateSite},
};
use serde_json::json;

use super::list::{Records, create_button, holds, row_link, some_names};
use crate::{
    data::use_live,
    form::{Caption, Notation, Submission, SubmitForm, TextField, when},
    kit::{Button, ConfirmButton, Confirmed, Glyph, Loaded, PageHeader, Panel, SidePanel, Tone, Variant, use_toasts},
    listing::Listing,
    urls,
};

const SITES: Records = Records {
    title: "Sites",
    noun: "site",
    glyph: Glyph::PIN,
    search: ("Search sites", "Name or description"),
    columns: &["Name", "Description", "Supervisors", "Actions"],
    when_empty: "Create one for each data centre or region, then pick it for a supervisor under Kubeconfigs.",
};

pub(super) fn page() -> AnyView {
    let listing = Listing::new(urls::settings("sites"));
    let (creating, editing) = (Panel::new(listing, "new"), Panel::new(listing, "edit"));
    let live = use_live(move || ListSites { q: listing.get("q"), limit: None, offset: listing.offset() });
    view! {
        <PageHeader title="Sites" actions=move || create_button(creating, "site", Action::SiteCreate)>
            "Where supervisors are. A site has no effect on permissions."
        </PageHeader>
        <Loaded live let:page>
            {SITES.table(listing, page, |site| site.name.clone(), move |site| row(site, editing))}
        </Loaded>
        <SidePanel panel=creating title=|_| "Create site".into() let:_noun>{create_form(creating)}</SidePanel>
        <SidePanel panel=editing title=|name| format!("Edit site {name}") let:name>{editor(name, editing)}</SidePanel>
    }
    .into_any()
}

fn row(site: Memo<SiteRow>, editing: Panel) -> AnyView {
    let (name, toasts) = (StoredValue::new(site.read_untracked().name.clone()), use_toasts());
    let may = move |action| holds(&site.read().can, action);
    let is_in_use = move || !site.read().supervisors.is_empty();
    let edit = move || {
        row_link(Glyph::PENCIL, "Edit", &name.get_value(), Signal::derive(move || editing.href(&name.get_value())))
    };
    let delete = move || {
        let on_confirm = move |it: Confirmed| {
            let report = format!("Deleted site {}.", name.get_value());
            it.submission
                .send_body(DeleteSite { name: name.get_value() }, (), move |()| toasts.show(Tone::Good, report));
        };
        let etag = Signal::derive(move || site.read().etag.clone());
        view! {
            <ConfirmButton verb="Delete" noun="site" target=name.get_value() etag icon=Glyph::TRASH on_confirm>
                "It can then no longer be picked for a supervisor."
            </ConfirmButton>
        }
        .into_any()
    };
    let cannot_delete = move || {
        let (label, disabled) = (format!("Delete {}", name.get_value()), "Give its supervisors another site first.");
        view! { <Button variant=Variant::Ghost icon=Glyph::TRASH label disabled /> }.into_any()
    };
    view! {
        <tr>
            <th scope="row">{name.get_value()}</th>
            <td class="fill">{move || site.read().description.clone()}</td>
            <td>{move || some_names(&site.read().supervisors)}</td>
            <td class="row-actions">
                {when(move || may(Action::SiteUpdate), edit)}
                {when(move || may(Action::SiteDelete) && !is_in_use(), delete)}
                {when(move || may(Action::SiteDelete) && is_in_use(), cannot_delete)}
            </td>
        </tr>
    }
    .into_any()
}

fn create_form(panel: Panel) -> AnyView {
    let (submission, toasts) = (Submission::new(json!({})), use_toasts());
    let on_submit = move |()| {
        submission.send(CreateSite {}, move |site| {
            toasts.show(Tone::Good, format!("Created site {}.", site.name));
            panel.close();
        });
    };
    let caption = Caption::new("Name").required().hint("Such as a city or a data centre. It cannot be changed later.");
    view! {
        <SubmitForm submission submit="Create site" on_submit on_cancel=move |()| panel.close()>
            <TextField field=submission.form.field("name") caption notation=Notation::Word />
            <TextField field=submission.form.field("description") caption=Caption::new("Description") />
        </SubmitForm>
    }
    .into_any()
}

fn editor(name: String, panel: Panel) -> AnyView {
    let live = use_live(move || GetSite { name: name.clone() });
    view! { <Loaded live inline=true let:site>{edit_form(site, panel)}</Loaded> }.into_any()
}

fn edit_form(site: Memo<Arc<SiteRow>>, panel: Panel) -> AnyView {
    let (first, toasts) = (site.get_untracked(), use_toasts());
    let etag = Signal::derive(move || site.read().etag.clone());
    let submission = Submission::editing(json!({ "description": first.description }), etag);
    let on_submit = move |()| {
        submission.send(UpdateSite { name: first.name.clone() }, move |site| {
            toasts.show(Tone::Good, format!("Saved site {}.", site.name));
            panel.close();
        });
    };
    view! {
        <SubmitForm submission submit="Save" on_submit on_cancel=move |()| panel.close()>
            <TextField field=submission.form.field("description").entry("".into()) caption=Caption::new("Description") />
        </SubmitForm>
    }
    .into_any()
}
