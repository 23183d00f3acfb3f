//! The audit log's filters: a GET form whose fields are the URL's parameters.

use js_sys::Reflect;
use leptos::{ev::SubmitEvent, html, prelude::*};
use leptos_router::{NavigateOptions, hooks::use_navigate};
use model::{MAX_SEARCH_CHARS, audit::OUTCOMES};

use super::{interface_title, outcome_look};
use crate::{
    form::when,
    kit::{Button, Glyph, Icon, LinkButton, Variant},
    listing::Listing,
    urls,
};

pub const NAMES: [&str; 8] = ["q", "actor", "operation", "resource", "outcome", "interface", "from", "to"];
const INTERFACES: [&str; 4] = ["ui", "rest", "stream", "cli"];
const DATE_CHARS: usize = "2027-01-31".len();

pub fn form(listing: Listing) -> AnyView {
    let (form, navigate) = (NodeRef::<html::Form>::new(), StoredValue::new(use_navigate()));
    let control = move |name: &str| form.get_untracked()?.query_selector(&format!("[name={name}]")).ok()?;
    let entered = move |name: &str| Reflect::get(control(name)?.as_ref(), &"value".into()).ok()?.as_string();
    let current = Memo::new(move |_| NAMES.map(|name| listing.get(name).unwrap_or_default()));
    let apply = move || {
        let values = NAMES.map(|name| entered(name).unwrap_or_default());
        if values != current.get_untracked() {
            let changes: Vec<_> = NAMES.into_iter().zip(values.iter().map(String::as_str)).collect();
            let options = NavigateOptions { resolve: false, scroll: false, ..NavigateOptions::default() };
            navigate.get_value()(&untrack(|| listing.href(&changes)), options);
        }
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        apply();
    };
    // Only the fields whose parameter changed, so that what is being typed in another one stays.
    let follow = move |new: &[String; 8], old: Option<&[String; 8]>, _: Option<()>| {
        for (index, name) in NAMES.into_iter().enumerate() {
            if old.is_none_or(|old| old[index] != new[index]) && entered(name).as_ref() != Some(&new[index]) {
                _ = control(name).map(|it| Reflect::set(&it, &"value".into(), &new[index].as_str().into()));
            }
        }
    };
    Effect::watch(move || current.get(), follow, false);

    let first = move |name: &str| untrack(|| listing.get(name)).unwrap_or_default();
    let input = move |name: &'static str, kind: &'static str, placeholder: Option<&'static str>| {
        view! {
            <input
                class="input w-full"
                id=format!("audit-{name}")
                type=kind
                name=name
                value=first(name)
                placeholder=placeholder
                maxlength=MAX_SEARCH_CHARS
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
            />
        }
        .into_any()
    };
    // A link may carry a time of day, which a date field would drop.
    let day = move |name| input(name, if first(name).len() > DATE_CHARS { "text" } else { "date" }, None);
    let select = move |name: &'static str, values: &[&'static str], title: fn(&str) -> String| {
        let option = |&value| view! { <option value=value selected=first(name) == value>{title(value)}</option> };
        view! {
            <div class="relative flex items-center">
                <select
                    class="input w-full appearance-none pr-8"
                    id=format!("audit-{name}")
                    name=name
                    on:change=move |_| apply()
                >
                    <option value="">"Any"</option>
                    {values.iter().map(option).collect_view()}
                </select>
                <Icon glyph=Glyph::CHEVRON_DOWN class="pointer-events-none absolute right-2 text-faint" />
            </div>
        }
        .into_any()
    };
    let fields = [
        ("Search", input("q", "search", Some("Any words"))),
        ("Who", input("actor", "text", Some("User name"))),
        ("What", input("operation", "text", Some("Operation or action"))),
        ("Resource", input("resource", "text", Some("Part of a KRN"))),
        ("Outcome", select("outcome", &OUTCOMES, |outcome| outcome_look(outcome).2.into())),
        ("Interface", select("interface", &INTERFACES, interface_title)),
        ("From", day("from")),
        ("To", day("to")),
    ];
    let labelled = |(name, (label, control)): (&str, (&'static str, AnyView))| {
        view! {
            <div class="flex min-w-0 flex-col gap-1">
                <label class="text-xs font-medium text-muted" for=format!("audit-{name}")>{label}</label>
                {control}
            </div>
        }
    };
    let clear =
        || view! { <LinkButton href=urls::settings("audit") variant=Variant::Ghost>"Clear"</LinkButton> }.into_any();
    view! {
        <form
            class="card flex flex-wrap items-end gap-3 px-4 py-3"
            role="search"
            aria-label="Filter the audit log"
            action=urls::settings("audit")
            node_ref=form
            on:submit=submit
        >
            <div class="grid flex-1 basis-xl grid-cols-2 gap-x-3 gap-y-2 md:grid-cols-4">
                {NAMES.into_iter().zip(fields).map(labelled).collect_view()}
            </div>
            <div class="flex w-36 gap-2">
                <Button submit=true>"Apply"</Button>
                {when(move || current.read().iter().any(|value| !value.is_empty()), clear)}
            </div>
        </form>
    }
    .into_any()
}
