//! Breadcrumbs, and what belongs to the session rather than the page.

use leptos::prelude::*;
use model::supervisor_title;

use super::{Place, Session, ThemeChoice, use_session};
use crate::{
    data::{use_connected, use_hydrated},
    kit::{Button, Glyph, Icon, Variant},
    settings::Section,
    supervisors::{clusters_url, home_url, namespace_url},
    urls,
};

#[component]
pub fn TopBar(place: Memo<Place>, theme: ThemeChoice, searching: RwSignal<bool>) -> impl IntoView {
    let (session, hydrated) = (use_session(), use_hydrated());
    let trail = Memo::new(move |_| trail(&place.read(), session));
    let crumbs = move || {
        let mut trail = trail.get();
        let here = trail.pop().map(|(title, _)| view! { <li aria-current="page">{title}</li> });
        (trail.into_iter().map(|(title, href)| view! { <li><a href=href>{title}</a></li> }).collect_view(), here)
    };
    let theme_switch = move || format!("Theme: {}. Switch to {}", theme.get().key(), theme.get().next().key());
    view! {
        <header class="sticky top-0 z-20 flex h-12 items-center gap-1 border-b bg-canvas px-2 lg:pr-4 lg:pl-6">
            <button class="button ghost lg:hidden" popovertarget="sidebar" aria-label="Menu">
                <Icon glyph=Glyph::MENU />
            </button>
            <nav class="min-w-0 flex-1" aria-label="Breadcrumbs"><ol class="crumbs">{crumbs}</ol></nav>
            <Liveness />
            <button
                class="button ghost no-js:hidden md:mx-1 md:w-48 md:justify-start md:border-line md:bg-surface md:font-normal"
                aria-label="Go to"
                aria-keyshortcuts="Control+K /"
                disabled=move || !hydrated.get()
                on:click=move |_| searching.set(true)
            >
                <Icon glyph=Glyph::SEARCH />
                <span class="flex-1 text-left max-md:hidden">"Go to"</span>
                <span class="key max-md:hidden" data-keys="Ctrl K"></span>
            </button>
            <button
                class="button ghost no-js:hidden"
                aria-label=theme_switch
                title=theme_switch
                disabled=move || !hydrated.get()
                on:click=move |_| theme.set(theme.get().next())
            >
                {move || view! { <Icon glyph=theme.get().glyph() /> }}
            </button>
            <a class="button ghost" href=urls::account() title="Account">
                <Icon glyph=Glyph::USER />
                <span class="sr-only">"Account of "</span>
                <span class="max-w-40 truncate text-ink max-sm:sr-only">
                    {move || session.viewer.get().map(|viewer| viewer.username)}
                </span>
            </a>
            <form method="post" action=urls::sign_out()>
                <Button variant=Variant::Ghost icon=Glyph::SIGN_OUT submit=true>
                    <span class="max-md:sr-only">"Sign out"</span>
                </Button>
            </form>
        </header>
    }
}

/// Its room is kept free until the page is interactive, since it is not live before.
#[component]
fn Liveness() -> impl IntoView {
    let (hydrated, connected) = (use_hydrated(), use_connected());
    let state = move || match connected.get() {
        true => view! {
            <span class="size-2 rounded-full bg-good"></span>
            <span class="text-muted max-sm:sr-only">"Live"</span>
        }
        .into_any(),
        false => view! {
            <span class="badge warn" title="Capstan does not answer, so this page may be out of date.">
                <Icon glyph=Glyph::PROGRESS class="size-3 animate-spin" />
                "Reconnecting"
            </span>
        }
        .into_any(),
    };
    view! {
        <span
            class="flex shrink-0 items-center gap-1.5 px-2 text-xs"
            class:invisible=move || !hydrated.get()
            role="status"
            aria-label="Connection"
        >
            {state}
        </span>
    }
}

/// Title and URL of each step from the fleet to here.
fn trail(place: &Place, session: Session) -> Vec<(String, String)> {
    if let Place::Settings(key, record) = place {
        let mut trail = vec![("Settings".to_owned(), urls::under_base("/settings"))];
        trail.extend(Section::named(key).map(|section| (section.title.into(), urls::settings(key))));
        trail.extend(record.clone().map(|name| (name, String::new())));
        return trail;
    }
    let mut trail = vec![("Fleet".to_owned(), urls::fleet())];
    if let Some(name) = place.supervisor() {
        let href = session.supervisor(name).map_or_else(|| clusters_url(name), |supervisor| home_url(&supervisor));
        trail.push((supervisor_title(name).into(), href));
    }
    if let Place::Cluster(cluster) | Place::Timeline(cluster) = place {
        trail.push((cluster.namespace.clone(), namespace_url(&cluster.supervisor, &cluster.namespace)));
        trail.push((cluster.name.clone(), cluster.url()));
    }
    let last = match place {
        Place::Create(_) => Some("Create cluster"),
        Place::Timeline(_) => Some("Timeline"),
        Place::Account => Some("Account"),
        Place::Unknown => Some("Not found"),
        _ => None,
    };
    trail.extend(last.map(|title| (title.into(), String::new())));
    trail
}
