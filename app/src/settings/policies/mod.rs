//! Policies: the list, from which one opens as a page of its own.

mod editor;

use leptos::prelude::*;
use model::{
    access::Action,
    iam::PolicyRow,
    operation::{DeletePolicy, ListPolicies},
};

use super::list::{Records, create_button, holds, some_names};
use crate::{
    data::use_live,
    form::{focus, when},
    kit::{Badge, ConfirmButton, Confirmed, Glyph, Loaded, PageHeader, Panel, Tone, use_toasts},
    listing::Listing,
    urls,
};

const POLICIES: Records = Records {
    title: "Policies",
    noun: "policy",
    glyph: Glyph::SHIELD,
    search: ("Search policies", "Name or description"),
    columns: &["Name", "Description", "Statements", "Users", "Groups", "Actions"],
    when_empty: "A policy allows or denies actions on resources.",
};

pub fn policy_url(name: &str) -> String {
    urls::with_query(&urls::settings("policies"), &[("open", name)])
}

pub(super) fn page() -> AnyView {
    let listing = Listing::new(urls::settings("policies"));
    let [creating, copying, opened] = ["new", "copy", "open"].map(|parameter| Panel::new(listing, parameter));
    let shown = Memo::new(move |_| (creating.value(), copying.value(), opened.value()));
    // The link that was followed is gone, as after any other change of page.
    Effect::watch(move || shown.track(), |(), _, _| focus::first("#main"), false);
    let view = move || {
        let shown = shown.get();
        untrack(|| match shown {
            (Some(_), ..) => editor::create(creating, None),
            (_, Some(name), _) => editor::copy(copying, name),
            (.., Some(name)) => editor::open(opened, name),
            _ => list(listing, creating, opened),
        })
    };
    view.into_any()
}

fn list(listing: Listing, creating: Panel, opened: Panel) -> AnyView {
    let live = use_live(move || ListPolicies { q: listing.get("q"), limit: None, offset: listing.offset() });
    view! {
        <PageHeader title="Policies" actions=move || create_button(creating, "policy", Action::IamCreatePolicy)>
            "What may be done, and to what. Users hold policies directly or through their groups."
        </PageHeader>
        <Loaded live let:page>
            {POLICIES.table(listing, page, |policy| policy.name.clone(), move |policy| row(policy, opened))}
        </Loaded>
    }
    .into_any()
}

fn row(policy: Memo<PolicyRow>, opened: Panel) -> AnyView {
    let (name, toasts) = (StoredValue::new(policy.read_untracked().name.clone()), use_toasts());
    let delete = move || {
        let on_confirm = move |it: Confirmed| {
            let (name, report) = (name.get_value(), format!("Deleted policy {}.", name.get_value()));
            it.submission.send_body(DeletePolicy { name }, (), move |()| toasts.show(Tone::Good, report));
        };
        let etag = Signal::derive(move || policy.read().etag.clone());
        view! {
            <ConfirmButton verb="Delete" noun="policy" target=name.get_value() etag icon=Glyph::TRASH on_confirm>
                "Only a policy that nobody holds can be deleted. This cannot be undone."
            </ConfirmButton>
        }
        .into_any()
    };
    view! {
        <tr>
            <th scope="row">
                <span class="flex items-center gap-2">
                    <a href=move || opened.href(&name.get_value())>{name.get_value()}</a>
                    {policy.read_untracked().built_in.then(|| view! { <Badge>"Built in"</Badge> })}
                </span>
            </th>
            <td class="fill">{move || policy.read().description.clone()}</td>
            <td>{move || policy.read().statements.len()}</td>
            <td>{move || some_names(&policy.read().users)}</td>
            <td>{move || some_names(&policy.read().groups)}</td>
            <td class="row-actions">{when(move || holds(&policy.read().can, Action::IamDeletePolicy), delete)}</td>
        </tr>
    }
    .into_any()
}
