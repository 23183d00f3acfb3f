//! Groups: who is in each, and which policies its members hold.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    access::Action,
    iam::GroupRow,
    operation::{CreateGroup, DeleteGroup, GetGroup, ListGroups, UpdateGroup},
};
use serde_json::json;

use super::{
    list::{Records, create_button, holds, row_link, some_names},
    suggestions,
};
use crate::{
    data::use_live,
    form::{Caption, Form, NamesField, Notation, Submission, SubmitForm, TextField, when},
    kit::{ConfirmButton, Confirmed, Glyph, Loaded, PageHeader, Panel, SidePanel, Tone, use_toasts},
    listing::Listing,
    urls,
};

const GROUPS: Records = Records {
    title: "Groups",
    noun: "group",
    glyph: Glyph::USERS,
    search: ("Search groups", "Name or description"),
    columns: &["Name", "Description", "Policies", "Members", "Members by claim", "Actions"],
    when_empty: "Give policies to a group, and everyone in it holds them.",
};

pub(super) fn page() -> AnyView {
    let listing = Listing::new(urls::settings("groups"));
    let (creating, editing) = (Panel::new(listing, "new"), Panel::new(listing, "edit"));
    let live = use_live(move || ListGroups { q: listing.get("q"), limit: None, offset: listing.offset() });
    view! {
        <PageHeader title="Groups" actions=move || create_button(creating, "group", Action::IamCreateGroup)>
            "Members hold the group's policies. The identity provider adds those whose claim names the group."
        </PageHeader>
        <Loaded live let:page>
            {GROUPS.table(listing, page, |group| group.name.clone(), move |group| row(group, editing))}
        </Loaded>
        <SidePanel panel=creating title=|_| "Create group".into() let:_noun>{create_form(creating)}</SidePanel>
        <SidePanel panel=editing title=|name| format!("Edit group {name}") let:name>{editor(name, editing)}</SidePanel>
    }
    .into_any()
}

fn row(group: Memo<GroupRow>, editing: Panel) -> AnyView {
    let (name, toasts) = (StoredValue::new(group.read_untracked().name.clone()), use_toasts());
    let may = move |action| move || holds(&group.read().can, action);
    let edit = move || {
        row_link(Glyph::PENCIL, "Edit", &name.get_value(), Signal::derive(move || editing.href(&name.get_value())))
    };
    let delete = move || {
        let on_confirm = move |it: Confirmed| {
            let report = format!("Deleted group {}.", name.get_value());
            it.submission
                .send_body(DeleteGroup { name: name.get_value() }, (), move |()| toasts.show(Tone::Good, report));
        };
        let etag = Signal::derive(move || group.read().etag.clone());
        view! {
            <ConfirmButton verb="Delete" noun="group" target=name.get_value() etag icon=Glyph::TRASH on_confirm>
                "Its members lose its policies and its projects at once. This cannot be undone."
            </ConfirmButton>
        }
        .into_any()
    };
    view! {
        <tr>
            <th scope="row">{name.get_value()}</th>
            <td class="fill">{move || group.read().description.clone()}</td>
            <td>{move || some_names(&group.read().policies)}</td>
            <td>{move || some_names(&group.read().members)}</td>
            <td>{move || some_names(&group.read().claimed_members)}</td>
            <td class="row-actions">{when(may(Action::IamUpdateGroup), edit)}{when(may(Action::IamDeleteGroup), delete)}</td>
        </tr>
    }
    .into_any()
}

fn create_form(panel: Panel) -> AnyView {
    let (submission, toasts) = (Submission::new(json!({})), use_toasts());
    let on_submit = move |()| {
        submission.send(CreateGroup {}, move |group| {
            toasts.show(Tone::Good, format!("Created group {}.", group.name));
            panel.close();
        });
    };
    let caption =
        Caption::new("Name").required().hint("For single sign-on, use the name that the provider's claim has.");
    view! {
        <SubmitForm submission submit="Create group" on_submit on_cancel=move |()| panel.close()>
            <TextField field=submission.form.field("name") caption notation=Notation::Word />
            {fields(submission.form)}
        </SubmitForm>
    }
    .into_any()
}

fn editor(name: String, panel: Panel) -> AnyView {
    let live = use_live(move || GetGroup { name: name.clone() });
    view! { <Loaded live inline=true let:group>{edit_form(group, panel)}</Loaded> }.into_any()
}

fn edit_form(group: Memo<Arc<GroupRow>>, panel: Panel) -> AnyView {
    let (first, toasts) = (group.get_untracked(), use_toasts());
    let document = json!({"description": first.description, "policies": first.policies, "members": first.members});
    let submission = Submission::editing(document, Signal::derive(move || group.read().etag.clone()));
    let on_submit = move |()| {
        submission.send(UpdateGroup { name: first.name.clone() }, move |group| {
            toasts.show(Tone::Good, format!("Saved group {}.", group.name));
            panel.close();
        });
    };
    let claimed = move || {
        view! {
            <div class="flex flex-col gap-1" role="group" aria-label="Members by claim">
                <p class="font-medium">"Members by claim"</p>
                <p class="wrap-anywhere">{move || group.read().claimed_members.join(", ")}</p>
                <p class="text-xs text-muted">"The identity provider named this group at their last sign-in. Change it there."</p>
            </div>
        }
        .into_any()
    };
    view! {
        <SubmitForm submission submit="Save" on_submit on_cancel=move |()| panel.close()>
            {fields(submission.form)}
            {when(move || !group.read().claimed_members.is_empty(), claimed)}
        </SubmitForm>
    }
    .into_any()
}

fn fields(form: Form) -> AnyView {
    view! {
        <TextField field=form.field("description").entry("".into()) caption=Caption::new("Description") />
        <NamesField field=form.field("policies") caption=Caption::new("Policies") suggestions=suggestions::policies() />
        <NamesField field=form.field("members") caption=Caption::new("Members") suggestions=suggestions::users() />
    }
    .into_any()
}
