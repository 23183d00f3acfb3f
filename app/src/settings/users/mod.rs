//! Users: how each signs in, and what they hold.

mod forms;

use leptos::{prelude::*, task::spawn_local};
use model::{
    access::Action,
    iam::{UserChange, UserRow},
    operation::{DeleteUser, ListUsers, UpdateUser},
};

use super::list::{Records, create_button, holds, row_link, some_names};
use crate::{
    data::{call_if_unchanged, use_live},
    form::when,
    kit::{
        Button, ConfirmButton, Confirmed, Glyph, Loaded, PageHeader, Panel, SidePanel, Status, Tone, Variant,
        use_toasts,
    },
    listing::Listing,
    text::or_absent,
    urls,
};

const USERS: Records = Records {
    title: "Users",
    noun: "user",
    glyph: Glyph::USER,
    search: ("Search users", "Username or display name"),
    columns: &["Username", "Display name", "State", "Signs in with", "Groups", "Policies", "Actions"],
    when_empty: "Those whom you may see appear here.",
};

pub(super) fn page() -> AnyView {
    let listing = Listing::new(urls::settings("users"));
    let [creating, editing, resetting] = ["new", "edit", "reset"].map(|parameter| Panel::new(listing, parameter));
    let live = use_live(move || ListUsers { q: listing.get("q"), limit: None, offset: listing.offset() });
    view! {
        <PageHeader title="Users" actions=move || create_button(creating, "user", Action::IamCreateUser)>
            "Those who use single sign-on appear at their first sign-in. A change takes effect at once."
        </PageHeader>
        <Loaded live let:page>
            {USERS.table(listing, page, |user| user.username.clone(), move |user| row(user, editing, resetting))}
        </Loaded>
        <SidePanel panel=creating title=|_| "Create user".into() let:_noun>{forms::create(creating)}</SidePanel>
        <SidePanel panel=editing title=|name| format!("Edit user {name}") let:name>
            {forms::with_user(name, editing, forms::edit)}
        </SidePanel>
        <SidePanel panel=resetting title=|name| format!("Set the password of {name}") let:name>
            {forms::with_user(name, resetting, forms::set_password)}
        </SidePanel>
    }
    .into_any()
}

fn row(user: Memo<UserRow>, editing: Panel, resetting: Panel) -> AnyView {
    let state = move || match user.read().disabled {
        true => view! { <Status tone=Tone::Neutral glyph=Glyph::UNPLUGGED word="Disabled" /> },
        false => view! { <Status tone=Tone::Good glyph=Glyph::CHECK_CIRCLE word="Active" /> },
    };
    let groups = move || {
        let UserRow { mut groups, claimed_groups, .. } = user.get();
        groups.extend(claimed_groups.iter().map(|group| format!("{group} (claim)")));
        some_names(&groups)
    };
    view! {
        <tr>
            <th scope="row">{user.read_untracked().username.clone()}</th>
            <td class="max-w-64 truncate">{move || or_absent(user.read().display_name.as_ref())}</td>
            <td>{state}</td>
            <td title=move || user.read().issuer.clone()>
                {move || if user.read().issuer.is_some() { "Single sign-on" } else { "Password" }}
            </td>
            <td>{groups}</td>
            <td>{move || some_names(&user.read().policies)}</td>
            <td class="row-actions">{actions(user, editing, resetting)}</td>
        </tr>
    }
    .into_any()
}

fn actions(user: Memo<UserRow>, editing: Panel, resetting: Panel) -> AnyView {
    let (name, toasts) = (StoredValue::new(user.read_untracked().username.clone()), use_toasts());
    let etag = Signal::derive(move || user.read().etag.clone());
    let may = move |action| holds(&user.read().can, action);
    let link = move |glyph, verb, panel: Panel| {
        row_link(glyph, verb, &name.get_value(), Signal::derive(move || panel.href(&name.get_value())))
    };
    let simulate = move || {
        let href = urls::with_query(&urls::settings("simulator"), &[("user", &name.get_value())]);
        row_link(Glyph::QUESTION, "Simulate", &name.get_value(), href.into())
    };
    let switched = |disabled| UserChange { disabled: Some(disabled), ..UserChange::default() };
    let disable = move || {
        let on_confirm = move |it: Confirmed| {
            it.submission.send_body(UpdateUser { name: name.get_value() }, switched(true), move |user| {
                toasts.show(Tone::Good, format!("Disabled user {}.", user.username));
            });
        };
        view! {
            <ConfirmButton verb="Disable" noun="user" target=name.get_value() etag icon=Glyph::UNPLUGGED on_confirm>
                "Their sign-ins and API tokens end at once. They keep their grants, and can be enabled again."
            </ConfirmButton>
        }
        .into_any()
    };
    let enable = move || {
        let on_click = move |()| {
            let (operation, etag) = (UpdateUser { name: name.get_value() }, etag.get());
            spawn_local(async move {
                match call_if_unchanged(&operation, &switched(false), &etag).await {
                    Ok(_) => toasts.show(Tone::Good, format!("Enabled user {}.", operation.name)),
                    Err(problem) => toasts.show(Tone::Bad, format!("{} was not enabled. {problem}", operation.name)),
                }
            });
        };
        let label = format!("Enable {}", name.get_value());
        view! { <Button variant=Variant::Ghost icon=Glyph::CHECK_CIRCLE label attr:title="Enable" on_click /> }
            .into_any()
    };
    let delete = move || {
        let on_confirm = move |it: Confirmed| {
            let (name, report) = (name.get_value(), format!("Deleted user {}.", name.get_value()));
            it.submission.send_body(DeleteUser { name }, (), move |()| toasts.show(Tone::Good, report));
        };
        let comes_back = move || {
            user.read()
                .issuer
                .is_some()
                .then_some("Single sign-on would make them a new user. To keep them out, disable them.")
        };
        view! {
            <ConfirmButton verb="Delete" noun="user" target=name.get_value() etag icon=Glyph::TRASH on_confirm>
                <p>"Their sign-ins, API tokens and grants end at once. This cannot be undone."</p>
                {comes_back}
            </ConfirmButton>
        }
        .into_any()
    };
    let may_update = move || may(Action::IamUpdateUser);
    view! {
        {when(may_update, move || link(Glyph::PENCIL, "Edit", editing))}
        {when(move || may(Action::IamSimulate), simulate)}
        {when(move || may_update() && user.read().issuer.is_none(), move || link(Glyph::KEY, "Set password of", resetting))}
        {when(move || may_update() && !user.read().disabled, disable)}
        {when(move || may_update() && user.read().disabled, enable)}
        {when(move || may(Action::IamDeleteUser), delete)}
    }
    .into_any()
}
