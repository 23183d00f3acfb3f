//! A list's search, filters, order and page, which live in the URL.

use std::time::Duration;

use leptos::{ev::SubmitEvent, html, prelude::*};
use leptos_router::{
    NavigateOptions,
    hooks::{use_location, use_navigate},
};
use model::Window;

use crate::{
    data::use_hydrated,
    kit::{Glyph, Icon, LinkButton},
    place::Place,
    text, urls,
};

const PARAMETERS: [&str; 13] = [
    "tab",
    "supervisor",
    "q",
    "health",
    "sort",
    "actor",
    "operation",
    "resource",
    "outcome",
    "interface",
    "from",
    "to",
    "offset",
];
const TYPING_PAUSE: Duration = Duration::from_millis(100);
pub const PAGE_SIZE: usize = Window::DEFAULT_LIMIT;

#[derive(Clone, Copy)]
pub struct Listing {
    page: StoredValue<String>,
    query: Memo<Vec<(String, String)>>,
}

impl Listing {
    /// `page` is the URL of the page that shows the list.
    pub fn new(page: String) -> Self {
        // Not the router's query map, which decodes twice and goes stale when only a path parameter changes.
        let (location, place) = (use_location(), Place::of(&page));
        let parse = move |last: Option<&Vec<_>>| match last {
            // A page stays on screen until the next has loaded, whose query is not meant for it.
            Some(last) if Place::of(&location.pathname.read()) != place => last.clone(),
            _ => {
                location.pathname.track();
                form_urlencoded::parse(location.search.read().as_bytes()).into_owned().collect()
            }
        };
        Self { page: StoredValue::new(page), query: Memo::new(parse) }
    }

    pub fn get(self, name: &str) -> Option<String> {
        self.query.read().iter().find(|(key, value)| key == name && !value.is_empty()).map(|(_, value)| value.clone())
    }

    pub fn offset(self) -> Option<usize> {
        // The server's integers are wider than the browser's, and both must read the same.
        self.get("offset")?.parse::<u32>().ok().map(|offset| offset as usize)
    }

    /// This list's URL with some parameters changed. An empty value removes one, and any change leads to page one.
    pub fn href(self, changes: &[(&str, &str)]) -> String {
        let values = PARAMETERS.map(|name| match changes.iter().find(|(changed, _)| *changed == name) {
            Some((_, value)) => (*value).to_owned(),
            None => self.get(name).filter(|_| name != "offset").unwrap_or_default(),
        });
        let parameters: Vec<_> = PARAMETERS.into_iter().zip(values.iter().map(String::as_str)).collect();
        urls::with_query(&self.page.read_value(), &parameters)
    }

    /// The present URL with one parameter changed, on the same page of the list. An empty value removes it.
    pub fn href_in_place(self, name: &str, value: &str) -> String {
        let query = self.query.read();
        let others = query.iter().map(|(key, value)| (key.as_str(), value.as_str())).filter(|(key, _)| *key != name);
        urls::with_query(&self.page.read_value(), &others.chain([(name, value)]).collect::<Vec<_>>())
    }
}

/// A GET form that, once hydrated, searches as one types.
#[component]
pub fn SearchForm(
    listing: Listing,
    label: &'static str,
    placeholder: &'static str,
    #[prop(optional)] filter: Option<Filter>,
) -> impl IntoView {
    let (input, select) = (NodeRef::<html::Input>::new(), NodeRef::<html::Select>::new());
    let current = move |name: &str| listing.get(name).unwrap_or_default();
    let navigate = StoredValue::new(use_navigate());
    let apply = move || {
        let typed = input.try_get_untracked()??.value();
        let chosen = filter.zip(select.get_untracked()).map(|(filter, select)| (filter.name, select.value()));
        let mut changes = vec![("q", typed.as_str())];
        changes.extend(chosen.as_ref().map(|(name, value)| (*name, value.as_str())));
        untrack(|| {
            // Refining a search is not a step that Back should revisit.
            let replace = !current("q").is_empty() && !typed.is_empty() && current("q") != typed;
            let options = NavigateOptions { resolve: false, replace, scroll: false, ..NavigateOptions::default() };
            let has_changed = changes.iter().any(|(name, value)| current(name) != *value);
            has_changed.then(|| navigate.get_value()(&listing.href(&changes), options))
        })
    };

    let timer = StoredValue::new(None::<TimeoutHandle>);
    let apply_now = move || {
        timer.get_value().inspect(|timer| timer.clear());
        apply();
    };
    let apply_soon = move |_| {
        timer.get_value().inspect(|timer| timer.clear());
        timer.set_value(set_timeout_with_handle(move || _ = apply(), TYPING_PAUSE).ok());
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        apply_now();
    };

    // What was entered before hydration goes to the URL. From then on the fields follow the URL.
    let hydrated = use_hydrated();
    let is_from_server = !hydrated.get_untracked();
    let searched = Memo::new(move |_| (current("q"), filter.map(|filter| current(filter.name))));
    Effect::new(move |was_hydrated: Option<bool>| {
        let (q, chosen) = searched.get();
        if hydrated.get() && is_from_server && was_hydrated != Some(true) {
            apply();
        } else if hydrated.get() {
            input.get().filter(|input| input.value() != q).inspect(|input| input.set_value(&q));
            select.get().zip(chosen).inspect(|(select, chosen)| select.set_value(chosen));
        }
        hydrated.get()
    });

    let kept = move || {
        let is_kept = |name: &&str| !["q", "offset"].contains(name) && filter.is_none_or(|filter| filter.name != *name);
        let field = |name| Some(view! { <input type="hidden" name=name value=listing.get(name)? /> });
        PARAMETERS.into_iter().filter(is_kept).filter_map(field).collect_view()
    };
    let choice = move |Filter { name, label, choices }| {
        let option = move |(value, title): (String, String)| {
            view! { <option selected={untrack(|| current(name)) == value} value=value.clone()>{title}</option> }
        };
        let options = move || {
            let (mut choices, chosen) = (choices.get(), current(name));
            if choices.iter().all(|(value, _)| *value != chosen) {
                choices.push((chosen.clone(), chosen));
            }
            choices
        };
        view! {
            <div class="relative flex items-center max-sm:w-full sm:max-w-52">
                <select class="input w-full appearance-none truncate pr-8" name=name aria-label=label node_ref=select>
                    <For each=options key=Clone::clone children=option />
                </select>
                <Icon glyph=Glyph::CHEVRON_DOWN class="pointer-events-none absolute right-2 text-faint" />
            </div>
        }
    };
    view! {
        <form
            class="flex flex-1 flex-wrap gap-2"
            role="search"
            aria-label=label
            action=listing.page.get_value()
            on:submit=submit
            on:change=move |_| apply_now()
        >
            <div class="relative flex max-w-md flex-1 basis-60 items-center">
                <Icon glyph=Glyph::SEARCH class="pointer-events-none absolute left-2.5 text-faint" />
                <input
                    class="input w-full pl-8"
                    type="search"
                    name="q"
                    value=untrack(|| current("q"))
                    aria-label=label
                    placeholder=placeholder
                    maxlength=model::MAX_SEARCH_CHARS
                    autocomplete="off"
                    spellcheck="false"
                    node_ref=input
                    on:input=apply_soon
                />
            </div>
            {filter.map(choice)}
            {kept}
            <button class="button hidden no-js:inline-flex">"Search"</button>
        </form>
    }
}

/// A parameter that is chosen from a list.
#[derive(Clone, Copy)]
pub struct Filter {
    pub name: &'static str,
    pub label: &'static str,
    /// Value and title.
    pub choices: Memo<Vec<(String, String)>>,
}

#[component]
pub fn Pager(
    listing: Listing,
    total: Signal<usize>,
    noun: &'static str,
    /// Stays where it is on the page, for a list that is not at the top.
    #[prop(optional)]
    in_place: bool,
) -> impl IntoView {
    let offset = move || listing.offset().unwrap_or(0);
    let end = move || offset().saturating_add(PAGE_SIZE);
    let is_paged = Memo::new(move |_| total.get() > PAGE_SIZE || offset() > 0);
    let range = move || match (text::counted(total.get(), noun), is_paged.get()) {
        (all, true) if offset() < total.get() => {
            format!("{}–{} of {all}", text::grouped(offset() + 1), text::grouped(end().min(total.get())))
        }
        (all, _) => all,
    };
    let step = move |title: &'static str, target: Signal<Option<usize>>, at_end: &'static str| {
        let href = move || {
            let offset = target.get().filter(|offset| *offset > 0).map(|offset| offset.to_string());
            listing.href(&[("offset", &offset.unwrap_or_default())])
        };
        let disabled = Signal::derive(move || target.get().is_none().then(|| at_end.to_owned()));
        view! {
            <LinkButton href=Signal::derive(href) disabled attr:data-noscroll=in_place>
                {title}
            </LinkButton>
        }
    };
    let steps = move || {
        let last = move || total.get().saturating_sub(1) / PAGE_SIZE * PAGE_SIZE;
        let previous = Signal::derive(move || (offset() > 0).then(|| offset().saturating_sub(PAGE_SIZE).min(last())));
        let next = Signal::derive(move || (end() < total.get()).then(end));
        view! {
            <nav class="flex gap-2" aria-label=format!("Pages of {}", text::plural(noun))>
                {step("Previous", previous, "This is the first page.")}
                {step("Next", next, "This is the last page.")}
            </nav>
        }
    };
    view! {
        <div class="flex min-h-10 items-center justify-between gap-2 border-t px-4 py-1.5">
            <p class="text-xs text-muted tabular-nums" role="status">{range}</p>
            {move || is_paged.get().then(steps)}
        </div>
    }
}
