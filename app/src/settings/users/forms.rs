//! The panels in which a user is made and changed.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    account::MIN_PASSWORD_CHARS,
    iam::UserRow,
    operation::{CreateUser, GetUser, UpdateUser},
};
use serde_json::{Value, json};

use crate::{
    data::use_live,
    form::{Caption, Form, NamesField, Notation, Submission, SubmitForm, TextField},
    kit::{Loaded, Notice, Panel, Tone, use_toasts},
    settings::suggestions,
};

type User = Memo<Arc<UserRow>>;

pub fn create(panel: Panel) -> AnyView {
    let (submission, toasts) = (Submission::new(json!({})), use_toasts());
    let on_submit = move |()| {
        submission.send(CreateUser {}, move |user| {
            toasts.show(Tone::Good, format!("Created user {}.", user.username));
            panel.close();
        });
    };
    let form = submission.form;
    view! {
        <SubmitForm submission submit="Create user" on_submit on_cancel=move |()| panel.close()>
            <TextField field=form.field("username") caption=Caption::new("Username").required() notation=Notation::Word />
            {password_field(form)}
            {fields(form)}
        </SubmitForm>
    }
    .into_any()
}

pub fn with_user(name: String, panel: Panel, form: fn(User, Panel) -> AnyView) -> AnyView {
    let live = use_live(move || GetUser { name: name.clone() });
    view! { <Loaded live inline=true let:user>{form(user, panel)}</Loaded> }.into_any()
}

pub fn edit(user: User, panel: Panel) -> AnyView {
    let first = user.get_untracked();
    let display_name = first.display_name.clone().unwrap_or_default();
    let document = json!({"displayName": display_name, "policies": first.policies, "groups": first.groups});
    let (submission, on_submit) = update(user, panel, document, "Saved user");
    let provider = move || {
        let UserRow { issuer, claimed_groups, .. } = UserRow::clone(&user.read());
        let groups = if claimed_groups.is_empty() { "no groups".into() } else { claimed_groups.join(", ") };
        Some(view! { <Notice>{format!("Signs in through {}, which last named {groups}.", issuer?)}</Notice> })
    };
    view! {
        <SubmitForm submission submit="Save" on_submit on_cancel=move |()| panel.close()>
            {fields(submission.form)}
            {provider}
        </SubmitForm>
    }
    .into_any()
}

pub fn set_password(user: User, panel: Panel) -> AnyView {
    let (submission, on_submit) = update(user, panel, json!({"password": ""}), "Set the password of");
    view! {
        <SubmitForm submission submit="Set password" on_submit on_cancel=move |()| panel.close()>
            {password_field(submission.form)}
            <Notice>"This ends all their sign-ins and API tokens."</Notice>
        </SubmitForm>
    }
    .into_any()
}

fn update(user: User, panel: Panel, document: Value, report: &'static str) -> (Submission, Callback<()>) {
    let (name, toasts) = (user.read_untracked().username.clone(), use_toasts());
    let submission = Submission::editing(document, Signal::derive(move || user.read().etag.clone()));
    let send = move |()| {
        submission.send(UpdateUser { name: name.clone() }, move |user| {
            toasts.show(Tone::Good, format!("{report} {}.", user.username));
            panel.close();
        });
    };
    (submission, Callback::new(send))
}

fn password_field(form: Form) -> AnyView {
    let hint = format!("At least {MIN_PASSWORD_CHARS} characters. They can change it on their account page.");
    let caption = Caption::new("Password").required().hint(hint);
    view! { <TextField field=form.field("password").entry("".into()) caption secret=true /> }.into_any()
}

fn fields(form: Form) -> AnyView {
    let policies = Caption::new("Policies").hint("Besides those of their groups. You can give only what you hold.");
    view! {
        <TextField field=form.field("displayName").entry("".into()) caption=Caption::new("Display name") />
        <NamesField field=form.field("groups") caption=Caption::new("Groups") suggestions=suggestions::groups() />
        <NamesField field=form.field("policies") caption=policies suggestions=suggestions::policies() />
    }
    .into_any()
}
