//! The viewer's own password, sign-ins and API tokens.

mod sign_ins;
mod tokens;

use leptos::prelude::*;
use leptos_router::{LazyRoute, lazy_route};
use model::{FieldError, Timestamp, Viewer, account::MIN_PASSWORD_CHARS, operation::ChangePassword};
use serde_json::json;

use crate::{
    form::{Caption, Submission, SubmitForm, TextField, when},
    kit::{Card, PageHeader, Tone, use_toasts},
    shell::use_session,
};

pub struct AccountRoute;

#[lazy_route]
impl LazyRoute for AccountRoute {
    fn data() -> Self {
        Self
    }

    fn view(_this: Self) -> AnyView {
        page()
    }
}

fn page() -> AnyView {
    let viewer = use_session().viewer;
    let who = move || {
        let Viewer { username, display_name, has_password, .. } = viewer.get()?;
        let name = display_name.map_or(username.clone(), |name| format!("{name} ({username})"));
        let way = if has_password { "" } else { ", through the identity provider, which keeps your password" };
        Some(format!("Signed in as {name}{way}."))
    };
    view! {
        <div class="flex max-w-4xl flex-col gap-4">
            <PageHeader title="Account">{who}</PageHeader>
            {when(move || viewer.read().as_ref().is_some_and(|viewer| viewer.has_password), password)}
            {tokens::card()}
            {sign_ins::card()}
        </div>
    }
    .into_any()
}

fn password() -> AnyView {
    let (submission, toasts) = (Submission::new(json!({})), use_toasts());
    let form = submission.form;
    let [current, new] = ["currentPassword", "newPassword"].map(|key| form.field(key));
    let on_submit = move |()| match current.is_set() {
        false => submission.refuse(vec![FieldError::new(current.name(), "Give your current password.")]),
        true => submission.send(ChangePassword {}, move |()| {
            toasts.show(Tone::Good, "Changed your password, and ended your other sign-ins.");
            form.document.try_set(json!({}));
        }),
    };
    let hint = format!("At least {MIN_PASSWORD_CHARS} characters. Changing it ends your other sign-ins.");
    view! {
        <Card title="Password">
            <SubmitForm submission submit="Change password" on_submit>
                <div class="fields">
                    <TextField
                        field=current
                        caption=Caption::new("Current password")
                        secret=true
                        autocomplete="current-password"
                    />
                    <TextField field=new caption=Caption::new("New password").hint(hint) secret=true />
                </div>
            </SubmitForm>
        </Card>
    }
    .into_any()
}

/// To the minute, in UTC, so that the server and the browser write the same.
fn moment(time: Timestamp) -> AnyView {
    let exact = time.to_string();
    let short = format!("{} UTC", exact.get(..16).unwrap_or_default().replace('T', " "));
    view! { <time datetime=exact>{short}</time> }.into_any()
}
