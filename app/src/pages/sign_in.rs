//! Sign-in: a plain form, which once hydrated reports a refusal in place.

use leptos::{ev::SubmitEvent, html, prelude::*, task::spawn_local};
use model::{Credentials, operation::SignIn};

use crate::{
    data::call,
    kit::{Button, Notice, PageTitle, Tone, Variant},
    listing::Listing,
    shell::Logo,
    urls,
};

#[component]
pub fn SignInPage() -> impl IntoView {
    let query = Listing::new(urls::sign_in(None));
    let (next, refusal) = untrack(|| (query.get("next"), query.get("error")));
    let error = RwSignal::new(match refusal.as_deref() {
        Some("credentials") => Some("The username or password is wrong.".to_owned()),
        Some("rate") => Some("There have been too many attempts. Wait a minute, then try again.".to_owned()),
        _ => None,
    });
    let (username, password) = (NodeRef::<html::Input>::new(), NodeRef::<html::Input>::new());
    let busy = RwSignal::new(false);
    let target = StoredValue::new(urls::after_sign_in(next.as_deref()));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let (Some(username), Some(password), false) = (username.get(), password.get(), busy.get()) else { return };
        busy.set(true);
        error.set(None);
        spawn_local(async move {
            match call(&SignIn {}, &Credentials { username: username.value(), password: password.value() }).await {
                Ok(_) => _ = window().location().replace(&target.read_value()),
                Err(problem) => {
                    error.set(Some(problem.detail));
                    busy.set(false);
                    _ = password.focus();
                    password.select();
                }
            }
        });
    };
    let notice = |error: String| view! { <div role="alert"><Notice tone=Tone::Bad>{error}</Notice></div> };
    view! {
        <PageTitle text="Sign in" />
        <main class="mx-auto flex w-full max-w-sm flex-col items-center gap-6 px-4 pt-[16vh] pb-8">
            <Logo />
            <form
                class="card flex w-full flex-col gap-4 p-6 shadow-xs"
                method="post"
                action=urls::sign_in(next.as_deref())
                on:submit=submit
            >
                <div>
                    <h1 class="text-xl font-semibold tracking-tight">"Sign in"</h1>
                    <p class="text-muted">"to see and run your clusters."</p>
                </div>
                <label class="flex flex-col gap-1.5 font-medium">
                    "Username"
                    <input
                        class="input h-9 font-normal"
                        name="username"
                        autocomplete="username"
                        autocapitalize="none"
                        spellcheck="false"
                        required
                        autofocus
                        node_ref=username
                    />
                </label>
                <label class="flex flex-col gap-1.5 font-medium">
                    "Password"
                    <input
                        class="input h-9 font-normal"
                        type="password"
                        name="password"
                        autocomplete="current-password"
                        required
                        node_ref=password
                    />
                </label>
                {move || error.get().map(notice)}
                <Button variant=Variant::Primary submit=true busy>"Sign in"</Button>
            </form>
            <p class="text-center text-xs text-balance text-faint">
                "On a new installation the user is admin. Its password is CAPSTAN_ADMIN_PASSWORD, or the one printed at the first start."
            </p>
        </main>
    }
}
