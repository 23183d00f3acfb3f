//! A list of names, picked from suggestions or typed.

use leptos::{ev, prelude::*};
use serde_json::Value;

use super::{
    Caption, Field, focus,
    frame::{Wiring, frame},
    plain, repeat, when,
};
use crate::kit::{Button, Glyph, Icon, Variant};

const MOST_SHOWN: usize = 100;
/// No option is active until one is searched for or steered to, so that a stray Enter grants nothing.
const NONE: usize = usize::MAX;

#[derive(Clone, Default, PartialEq)]
pub struct Suggestion {
    pub name: String,
    pub hint: String,
    /// The heading that it stands under, with its neighbours.
    pub group: String,
}

impl Suggestion {
    pub fn new(name: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { name: name.into(), hint: hint.into(), group: String::new() }
    }
}

/// Holds a list of texts, `[]` when none is left. A name that is not suggested can be typed: the server judges it.
#[component]
pub fn NamesField(
    field: Field,
    caption: Caption,
    #[prop(into)] suggestions: Signal<Vec<Suggestion>>,
    #[prop(default = "Search, or type a name")] placeholder: &'static str,
) -> impl IntoView {
    let field = field.entry(Value::Array(Vec::new()));
    let (typed, is_open, active) = (RwSignal::new(String::new()), RwSignal::new(false), RwSignal::new(NONE));
    let chosen = Memo::new(move |_| field.with(|list| Some(list?.as_array()?.iter().map(plain).collect::<Vec<_>>())));
    let offered = Memo::new(move |_| match is_open.get() {
        true => matching(&suggestions.read(), &typed.read(), &chosen.get().unwrap_or_default()),
        false => Vec::new(),
    });
    let is_expanded = move || !offered.read().is_empty();
    let add = move |name: String| {
        if !name.is_empty() && !chosen.get_untracked().unwrap_or_default().contains(&name) {
            field.index(untrack(|| field.count())).set(name.into());
        }
        typed.set(String::new());
        is_open.set(false);
        active.set(NONE);
    };
    // What was typed is not dropped for want of an Enter.
    let leave = move |_| _ = typed.try_get_untracked().map(|typed| add(typed.trim().into()));
    let option_id = move |index: usize| format!("{}-option-{index}", field.id());
    let steer = move |event: ev::KeyboardEvent| {
        let count = offered.read().len().max(1);
        match event.key().as_str() {
            "ArrowDown" if !is_open.get() => is_open.set(true),
            "ArrowDown" => active.set(active.get().wrapping_add(1) % count),
            "ArrowUp" => active.set((active.get().min(count) + count - 1) % count),
            "Escape" if is_expanded() => is_open.set(false),
            "Enter" if !event.is_composing() && (is_expanded() || !typed.read().is_empty()) => {
                let suggested = offered.read().get(active.get()).map(|suggestion| suggestion.name.clone());
                add(suggested.unwrap_or_else(|| typed.get().trim().into()));
            }
            _ => return,
        }
        event.prevent_default();
        if let Some(option) = document().get_element_by_id(&option_id(active.get())) {
            option.parent_element().inspect(|list| list.set_scroll_top(scroll_to(list, &option)));
        }
    };
    let options = move || {
        let offered = offered.get();
        let option = |(index, Suggestion { name, hint, group }): (usize, &Suggestion)| {
            let starts_group = !group.is_empty() && (index == 0 || offered[index - 1].group != *group);
            let picked = name.clone();
            view! {
                {starts_group.then(|| view! { <li class="heading" role="presentation">{group.clone()}</li> })}
                <li
                    id=option_id(index)
                    role="option"
                    aria-selected=move || if active.get() == index { "true" } else { "false" }
                    on:mousemove=move |_| active.set(index)
                    on:click=move |_| add(picked.clone())
                >
                    <span>{name.clone()}</span>" "<small>{hint.clone()}</small>
                </li>
            }
        };
        offered.iter().enumerate().map(option).collect_view()
    };
    let label = caption.label.clone();
    let control = move |Wiring { id, described_by, required, disabled, .. }| {
        let (list, chips) = (format!("{id}-options"), format!("{id}-chosen"));
        view! {
            <div class="control names">
                <ul id=chips.clone() class="chips">{repeat(move || field.count(), move |index| chip(field, index))}</ul>
                <input
                    class="input w-full"
                    id=id
                    role="combobox"
                    autocomplete="off"
                    autocapitalize="none"
                    spellcheck="false"
                    placeholder=placeholder
                    aria-autocomplete="list"
                    aria-controls=list.clone()
                    aria-expanded=move || is_expanded().to_string()
                    aria-activedescendant=move || (active.get() < offered.read().len()).then(|| option_id(active.get()))
                    aria-describedby=format!("{described_by} {chips}")
                    aria-invalid=move || field.has_errors_within().then_some("true")
                    aria-required=required
                    disabled=disabled
                    prop:value=typed
                    on:input=move |event| {
                        typed.set(event_target_value(&event));
                        is_open.set(true);
                        active.set(if typed.read().trim().is_empty() { NONE } else { 0 });
                    }
                    on:click=move |_| is_open.set(true)
                    on:keydown=steer
                    on:blur=leave
                />
                <ul
                    id=list
                    class="options"
                    role="listbox"
                    tabindex="-1"
                    aria-label=format!("Suggestions for {label}")
                    hidden=move || !is_expanded()
                    on:mousedown=|event| event.prevent_default()
                >
                    {options}
                </ul>
            </div>
        }
        .into_any()
    };
    frame(field, caption, "", ().into_any(), Box::new(control))
}

fn chip(list: Field, index: usize) -> AnyView {
    let item = list.index(index);
    let (name, error) = (Memo::new(move |_| item.with(|name| name.map(plain).unwrap_or_default())), item.show_errors());
    let remove = move |()| {
        focus::soon(list.id());
        list.remove_item(index);
    };
    let label = Signal::derive(move || format!("Remove {}", name.get()));
    let fault = move || view! { <li class="field-error"><Icon glyph=Glyph::CROSS_CIRCLE />{error}</li> }.into_any();
    view! {
        <li class="chip" class:bad=move || error.read().is_some()>
            <span>{name}</span>
            <Button variant=Variant::Ghost icon=Glyph::CLOSE label on_click=remove />
        </li>
        {when(move || error.read().is_some(), fault)}
    }
    .into_any()
}

/// The least scrolling that shows the option.
fn scroll_to(list: &web_sys::Element, option: &web_sys::Element) -> i32 {
    let top = wasm_bindgen::JsCast::unchecked_ref::<web_sys::HtmlElement>(option).offset_top();
    list.scroll_top().max(top + option.client_height() - list.client_height()).min(top)
}

/// The very name that was typed comes first, so that Enter takes it.
fn matching(suggestions: &[Suggestion], typed: &str, chosen: &[String]) -> Vec<Suggestion> {
    let typed = typed.trim().to_lowercase();
    let is_exact = |it: &&Suggestion| it.name.to_lowercase() == typed;
    // A pattern means itself, and not a longer one that contains it.
    let is_near =
        |it: &&Suggestion| !typed.contains('*') && format!("{} {}", it.name, it.hint).to_lowercase().contains(&typed);
    let near = suggestions.iter().filter(|it| is_near(it) && !is_exact(it) && !chosen.contains(&it.name));
    suggestions.iter().filter(is_exact).chain(near).take(MOST_SHOWN).cloned().collect()
}
