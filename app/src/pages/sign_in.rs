//! Sign-in: a plain form, which once hydrated reports a refusal in place.

use leptos::{ev::SubmitEvent, html, prelude::*, task::spawn_local};
use model::{
    Credentials,
    operation::{GetSignInOptions, SignIn, SignOnFailure},
};

use crate::{
    data::{call, use_rendered},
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
    let provider = use_rendered(&GetSignInOptions {}).and_then(|options| options.provider);
    let has_provider = provider.is_some();
    let failure = refusal.as_deref().and_then(SignOnFailure::from_code).map(|failure| notice(failure.message().into()));
    // A form may not lead to another site, and `external` keeps the router out of it.
    let single_sign_on = provider.map(|name| {
        view! {
            <a class="button primary h-auto min-h-9 whitespace-normal" rel="external" href=urls::single_sign_on(next.as_deref())>
                {format!("Continue with {name}")}
            </a>
            {failure}
            <p class="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t after:flex-1 after:border-t">
                "or with a password"
            </p>
        }
    });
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
                {single_sign_on}
                <label class="flex flex-col gap-1.5 font-medium">
                    "Username"
                    <input
                        class="input h-9 font-normal"
                        name="username"
                        autocomplete="username"
                        autocapitalize="none"
                        spellcheck="false"
                        required
                        autofocus=!has_provider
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
                <Button variant=if has_provider { Variant::Secondary } else { Variant::Primary } submit=true busy>"Sign in"</Button>
            </form>
            <p class="text-center text-xs text-balance text-faint">
                "On a new installation the user is admin. Its password is CAPSTAN_ADMIN_PASSWORD, or the one printed at the first start."
            </p>
        </main>
    }
}
