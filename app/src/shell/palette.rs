//! The command palette: clusters, supervisors and commands, from the keyboard.

use std::sync::Arc;

use leptos::{
    ev::{self, KeyboardEvent},
    prelude::*,
    task::spawn_local,
};
use leptos_router::{NavigateOptions, hooks::use_navigate};
use model::{ClusterPage, ClusterRow, Health, Problem, operation::ListClusters, supervisor_title};
use web_sys::Element;

use super::{Session, ThemeChoice, theme::Theme, use_session};
use crate::{
    clusters::{HealthStatus, creation_blocker},
    data::call,
    kit::{Dialog, Glyph, Icon},
    recent,
    settings::Section,
    supervisors::{home_url, label_glyph},
    urls,
};

const CLUSTERS_SHOWN: usize = 8;

#[derive(Clone, PartialEq)]
enum Action {
    Go(String),
    UseTheme(Theme),
}

#[derive(Clone, PartialEq)]
struct Entry {
    glyph: Glyph,
    title: String,
    hint: String,
    health: Option<Health>,
    action: Action,
}

impl Entry {
    fn new(glyph: Glyph, title: &str, hint: &str, action: Action) -> Self {
        Self { glyph, title: title.into(), hint: hint.into(), health: None, action }
    }

    fn cluster(supervisor: &str, namespace: &str, name: &str) -> Self {
        let hint = format!("{namespace} · {}", supervisor_title(supervisor));
        Self::new(Glyph::CLUSTER, name, &hint, Action::Go(urls::cluster(supervisor, namespace, name)))
    }
}

#[component]
pub fn Palette(open: RwSignal<bool>, theme: ThemeChoice) -> impl IntoView {
    let shortcuts = move |event: KeyboardEvent| {
        let is_busy =
            || event_target::<Element>(&event).closest("input,textarea,select,dialog").is_ok_and(|x| x.is_some());
        if (event.ctrl_key() || event.meta_key()) && event.key().eq_ignore_ascii_case("k") {
            event.prevent_default();
            open.update(|open| *open = !*open);
        } else if !is_busy() && event.key() == "/" {
            event.prevent_default();
            open.set(true);
        }
    };
    Effect::new(move || _ = window_event_listener(ev::keydown, shortcuts));
    view! { <Dialog open title="Command palette" bare=true><Finder open theme /></Dialog> }
}

#[component]
fn Finder(open: RwSignal<bool>, theme: ThemeChoice) -> impl IntoView {
    let session = use_session();
    let (query, active) = (RwSignal::new(String::new()), RwSignal::new(0));
    // None while the server has yet to answer the current query.
    let found = RwSignal::new(None::<Result<ClusterPage, Problem>>);
    let known = Memo::new(move |_| known_entries(session, &query.read()));
    let entries = Memo::new(move |_| {
        let (mut entries, query) = (known.get(), query.get());
        if let Some(Ok(page)) = &*found.read() {
            entries.extend(best_clusters(&page.items, &query));
            let everything = Action::Go(urls::with_query(&urls::fleet(), &[("q", &query)]));
            let title = format!("Show all {} matching clusters", page.total);
            entries.extend((page.total > CLUSTERS_SHOWN).then(|| Entry::new(Glyph::SEARCH, &title, "", everything)));
        }
        entries
    });
    let is_waiting = move || found.read().is_none() && !query.read().is_empty();

    let navigate = StoredValue::new(use_navigate());
    let run = move |index: usize| {
        let Some(entry) = entries.get_untracked().into_iter().nth(index) else { return };
        open.set(false);
        match entry.action {
            Action::Go(url) => navigate.get_value()(&url, NavigateOptions { resolve: false, ..Default::default() }),
            Action::UseTheme(chosen) => theme.set(chosen),
        }
    };
    // Enter may come before the answer, and then means its first entry.
    let run_when_found = StoredValue::new(false);
    let search = move |event| {
        let typed = event_target_value(&event).trim().to_owned();
        query.set(typed.clone());
        active.set(0);
        found.set(None);
        run_when_found.set_value(false);
        if !typed.is_empty() {
            spawn_local(async move {
                let answer = call(&ListClusters { q: Some(typed.clone()), ..ListClusters::default() }, &()).await;
                if query.try_get_untracked() == Some(typed) {
                    found.set(Some(answer));
                    run_when_found.get_value().then(|| run(0));
                }
            });
        }
    };
    let steer = move |event: KeyboardEvent| {
        let count = entries.read().len().max(1);
        match event.key().as_str() {
            "ArrowDown" => active.set((active.get() + 1) % count),
            "ArrowUp" => active.set((active.get() + count - 1) % count),
            "Enter" if event.is_composing() => return,
            "Enter" if entries.read().is_empty() => run_when_found.set_value(true),
            "Enter" => run(active.get()),
            _ => return,
        }
        event.prevent_default();
        if let Some(option) = document().get_element_by_id(&option_id(active.get())) {
            option.scroll_into_view_with_bool(false);
        }
    };

    let option = move |(index, Entry { glyph, title, hint, health, .. }): (usize, Entry)| {
        view! {
            <li
                id=option_id(index)
                class="flex h-9 cursor-pointer scroll-m-2 items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-accent-soft"
                role="option"
                aria-selected=move || if active.get() == index { "true" } else { "false" }
                on:mousemove=move |_| active.set(index)
                on:click=move |_| run(index)
            >
                <Icon glyph class="text-faint" />
                <span class="truncate font-medium">{title}</span>
                <span class="flex-1 truncate text-xs text-muted">{hint}</span>
                {health.map(|health| view! { <HealthStatus health /> })}
            </li>
        }
    };
    let note = move || match &*found.read() {
        Some(Err(problem)) => problem.detail.clone(),
        _ if is_waiting() => "Searching…".into(),
        _ if entries.read().is_empty() => "Nothing matches.".into(),
        _ => "↑ ↓ to choose, Enter to open, Esc to close".into(),
    };
    view! {
        <div class="flex shrink-0 items-center gap-2.5 border-b px-4.5">
            <Icon glyph=Glyph::SEARCH class="text-faint" />
            <input
                class="h-12 min-w-0 flex-1 text-base outline-none"
                role="combobox"
                aria-label="Search clusters, supervisors and commands"
                placeholder="Search clusters, supervisors and commands"
                aria-autocomplete="list"
                aria-controls="palette-options"
                aria-expanded=move || if entries.read().is_empty() { "false" } else { "true" }
                aria-activedescendant=move || (active.get() < entries.read().len()).then(|| option_id(active.get()))
                autocomplete="off"
                spellcheck="false"
                on:input=search
                on:keydown=steer
            />
        </div>
        <ul id="palette-options" class="h-80 overflow-y-auto p-2" role="listbox" aria-label="Results">
            {move || entries.get().into_iter().enumerate().map(option).collect_view()}
        </ul>
        <p class="shrink-0 border-t px-4.5 py-2 text-xs text-muted" role="status">{note}</p>
    }
}

fn option_id(index: usize) -> String {
    format!("palette-option-{index}")
}

/// The entries that need no request.
fn known_entries(session: Session, query: &str) -> Vec<Entry> {
    let mut entries = Vec::new();
    if query.is_empty() {
        let recent = session.viewer_id().map(|viewer| recent::list(&viewer)).unwrap_or_default();
        entries.extend(recent.iter().take(3).map(|id| Entry::cluster(&id.supervisor, &id.namespace, &id.name)));
    }
    entries.push(Entry::new(Glyph::GRID, "Fleet", "All clusters", Action::Go(urls::fleet())));
    let supervisors = session.supervisors.read();
    entries.extend(supervisors.iter().map(|supervisor| {
        let (glyph, action) = (label_glyph(supervisor.label.as_deref()), Action::Go(home_url(supervisor)));
        let hint = supervisor.site.as_ref().map_or("Supervisor".into(), |site| format!("Supervisor in {site}"));
        Entry::new(glyph, supervisor_title(&supervisor.name), &hint, action)
    }));
    entries.extend(supervisors.iter().filter(|supervisor| creation_blocker(supervisor).is_none()).map(|supervisor| {
        let title = format!("Create cluster on {}", supervisor_title(&supervisor.name));
        Entry::new(Glyph::PLUS, &title, "", Action::Go(urls::create_cluster(&supervisor.name)))
    }));
    let section = |it: &Section| Entry::new(it.glyph, it.title, "Settings", Action::Go(urls::settings(it.key)));
    entries.extend(Section::open_to(session).into_iter().map(section));
    entries.push(Entry::new(Glyph::USER, "Account", "Password, sign-ins and API tokens", Action::Go(urls::account())));
    entries.extend(Theme::ALL.map(|theme| {
        Entry::new(theme.glyph(), &format!("Use the {} theme", theme.key()), "", Action::UseTheme(theme))
    }));
    let query = query.to_ascii_lowercase();
    entries.retain(|entry| {
        let text = format!("{} {}", entry.title, entry.hint).to_ascii_lowercase();
        query.split(' ').all(|word| text.contains(word))
    });
    entries
}

/// The server also matches namespaces, classes and labels, but here one mostly types a name.
fn best_clusters(rows: &[Arc<ClusterRow>], query: &str) -> Vec<Entry> {
    let query = query.to_ascii_lowercase();
    let rank =
        |name: &str| [name == query, name.starts_with(&query), name.contains(&query), true].iter().position(|is| *is);
    let ranked = (0..4).flat_map(|wanted| rows.iter().filter(move |row| rank(&row.name) == Some(wanted)));
    let entry = |row: &Arc<ClusterRow>| Entry {
        health: Some(row.health.clone()),
        ..Entry::cluster(&row.supervisor, &row.namespace, &row.name)
    };
    ranked.take(CLUSTERS_SHOWN).map(entry).collect()
}
