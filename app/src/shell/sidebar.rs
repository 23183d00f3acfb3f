//! The main navigation. On a narrow screen it is a popover, which opens without JavaScript.

use leptos::{html, prelude::*};
use leptos_router::hooks::use_location;
use model::{SupervisorRow, SupervisorState, supervisor_title};

use super::{Logo, Place, use_session};
use crate::{
    clusters::creation_blocker,
    data::use_hydrated,
    kit::{Glyph, Icon, keyed_rows},
    settings::Section,
    supervisors::{clusters_url, home_url, label_glyph, state_look},
    text, urls,
};

/// More supervisors than this get a filter.
const AT_A_GLANCE: usize = 8;

#[component]
pub fn Sidebar(place: Memo<Place>) -> impl IntoView {
    let (drawer, location) = (NodeRef::<html::Nav>::new(), use_location());
    Effect::watch(
        move || (location.pathname.track(), location.search.track()),
        move |_, _, _| _ = drawer.get_untracked().map(|drawer| drawer.hide_popover()),
        false,
    );
    // The fleet page, narrowed to one supervisor, counts as that supervisor's.
    let current = Memo::new(move |_| match &*place.read() {
        Place::Fleet => location.query.read().get("supervisor").filter(|name| !name.is_empty()),
        place => place.supervisor().map(str::to_owned),
    });
    let is_at_fleet = move || *place.read() == Place::Fleet && current.read().is_none();
    view! {
        <nav id="sidebar" class="sidebar" popover="auto" aria-label="Main" node_ref=drawer>
            <div class="flex h-12 shrink-0 items-center justify-between pr-2 pl-4">
                <a href=urls::fleet()><Logo /></a>
                <button class="button ghost lg:hidden" popovertarget="sidebar" aria-label="Close menu">
                    <Icon glyph=Glyph::CLOSE />
                </button>
            </div>
            <div class="p-2">{entry(Glyph::GRID, "Fleet", urls::fleet(), Signal::derive(is_at_fleet))}</div>
            <Switcher place current />
            <Settings place />
        </nav>
    }
}

fn entry(glyph: Glyph, title: &'static str, href: String, is_here: Signal<bool>) -> AnyView {
    view! { <a class="entry" href=href aria-current=move || is_here.get().then_some("page")><Icon glyph />{title}</a> }
        .into_any()
}

/// Unfolded to its sections while one of them is open, and absent for a viewer who may open none.
#[component]
fn Settings(place: Memo<Place>) -> impl IntoView {
    let session = use_session();
    let sections = Memo::new(move |_| Section::open_to(session));
    let is_inside = Memo::new(move |_| matches!(*place.read(), Place::Settings(..)));
    let section = move |section: &'static Section| {
        let is_here = move || matches!(&*place.read(), Place::Settings(key, _) if key == section.key);
        entry(section.glyph, section.title, urls::settings(section.key), Signal::derive(is_here))
    };
    let unfolded = move || {
        let entries = sections.get().into_iter().map(section).collect_view();
        view! { <div class="ml-4 border-l pl-1.5" role="group" aria-label="Settings">{entries}</div> }
    };
    move || {
        let first = urls::settings(sections.read().first()?.key);
        Some(view! {
            <div class="max-h-[60dvh] shrink-0 overflow-y-auto border-t p-2">
                {entry(Glyph::SETTINGS, "Settings", first, Signal::stored(false))}
                {move || is_inside.get().then(unfolded)}
            </div>
        })
    }
}

/// Every supervisor, grouped by label. The current one is unfolded to its pages.
#[component]
fn Switcher(place: Memo<Place>, current: Memo<Option<String>>) -> impl IntoView {
    let (supervisors, hydrated) = (use_session().supervisors, use_hydrated());
    let filter = RwSignal::new(String::new());
    let shown = Memo::new(move |_| {
        let filter = filter.read().trim().to_ascii_lowercase();
        let matches = |supervisor: &SupervisorRow| {
            let words = [Some(&supervisor.name), supervisor.label.as_ref(), supervisor.site.as_ref()];
            words.into_iter().flatten().any(|word| word.to_ascii_lowercase().contains(&filter))
        };
        supervisors.get().into_iter().filter(matches).collect::<Vec<_>>()
    });
    let labels = Memo::new(move |_| {
        let mut labels: Vec<Option<String>> = Vec::new();
        for SupervisorRow { label, .. } in shown.read().iter() {
            let position = labels.binary_search_by_key(&(label.is_none(), label), |label| (label.is_none(), label));
            if let Err(position) = position {
                labels.insert(position, label.clone());
            }
        }
        labels
    });
    let group = move |label: Option<String>| {
        let (glyph, own_label) = (label_glyph(label.as_deref()), label.clone());
        let members = Memo::new(move |_| shown.get().into_iter().filter(|row| row.label == own_label).collect());
        let title = move || match &label {
            Some(label) => label.clone(),
            None if labels.read().len() > 1 => "No label".into(),
            None => "Supervisors".into(),
        };
        view! {
            <div class="pb-3" role="group" aria-label=title.clone()>
                <div class="flex h-7 items-center gap-2 px-2 text-xs font-medium text-faint">
                    <Icon glyph class="mx-px size-3.5" />
                    <span class="truncate">{title.clone()}</span>
                </div>
                {keyed_rows(members, |row| row.name.clone(), move |row| member(row, place, current))}
            </div>
        }
    };
    let is_long = Memo::new(move |_| supervisors.read().len() > AT_A_GLANCE);
    let filter_field = move || {
        view! {
            <input
                class="input mx-2 mb-2 shrink-0 no-js:hidden"
                type="search"
                aria-label="Filter supervisors"
                placeholder="Filter supervisors"
                disabled=move || !hydrated.get()
                on:input=move |event| filter.set(event_target_value(&event))
            />
        }
    };
    view! {
        {move || is_long.get().then(filter_field)}
        <div class="relative min-h-0 flex-1 overflow-y-auto px-2">
            <For each=move || labels.get() key=Clone::clone children=group />
            {move || labels.read().is_empty().then(|| view! { <p class="px-2 py-1 text-faint">"No supervisors"</p> })}
        </div>
    }
}

fn member(supervisor: Memo<SupervisorRow>, place: Memo<Place>, current: Memo<Option<String>>) -> AnyView {
    let name = StoredValue::new(supervisor.read_untracked().name.clone());
    let is_current = Memo::new(move |_| current.read().as_ref() == Some(&*name.read_value()));
    let mark = move || {
        let SupervisorRow { state, clusters, .. } = *supervisor.read();
        let (tone, glyph, word) = state_look(state);
        let is_ready = state == SupervisorState::Ready;
        let icon = match is_ready {
            true => view! { <span class="mx-[5px] size-1.5 shrink-0 rounded-full bg-good"></span> }.into_any(),
            false => view! { <span class=tone.on("status")><Icon glyph class="mx-px size-3.5" /></span> }.into_any(),
        };
        view! {
            {icon}
            <span class="flex-1 truncate">{supervisor_title(&name.read_value()).to_owned()}</span>
            <span class="sr-only">{format!(" {word} ")}</span>
            <span class="text-xs font-normal text-faint tabular-nums">
                {(is_ready || clusters > 0).then(|| text::grouped(clusters))}
            </span>
        }
    };
    let offered = Memo::new(move |_| {
        let supervisor = supervisor.read();
        is_current.get().then(|| (supervisor.can.get_summary, creation_blocker(&supervisor).is_none()))
    });
    let pages = move |(has_overview, can_create): (bool, bool)| {
        let name = name.get_value();
        let page = |glyph, title, href, is_here: fn(&Place) -> bool| {
            entry(glyph, title, href, Signal::derive(move || is_here(&place.read())))
        };
        let overview = |place: &Place| matches!(place, Place::Overview(_));
        let create = |place: &Place| matches!(place, Place::Create(_));
        let clusters = |place: &Place| matches!(place, Place::Fleet | Place::Cluster(_) | Place::Timeline(_));
        view! {
            <div class="mb-1 ml-4 border-l pl-1.5">
                {has_overview.then(|| page(Glyph::OVERVIEW, "Overview", urls::supervisor(&name), overview))}
                {page(Glyph::CLUSTER, "Clusters", clusters_url(&name), clusters)}
                {can_create.then(|| page(Glyph::PLUS, "New cluster", urls::create_cluster(&name), create))}
            </div>
        }
    };
    // In a long list it may be out of sight, after a reload or a jump from the palette.
    let link = NodeRef::<html::A>::new();
    Effect::new(move || {
        let Some(link) = link.get().filter(|_| is_current.get()) else { return };
        let Some(list) = link.offset_parent() else { return };
        if !(0..list.client_height() - link.offset_height()).contains(&(link.offset_top() - list.scroll_top())) {
            list.set_scroll_top(link.offset_top() - list.client_height() / 2);
        }
    });
    view! {
        <a
            class="entry"
            class:text-ink=is_current
            href=move || home_url(&supervisor.read())
            title=move || [supervisor_title(&name.read_value()), state_look(supervisor.read().state).2].join(": ")
            node_ref=link
        >
            {mark}
        </a>
        {move || offered.get().map(pages)}
    }
    .into_any()
}
