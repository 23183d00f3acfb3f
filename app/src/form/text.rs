//! Fields that are typed into: text, numbers, lists of words, credentials and JSON.

use leptos::{ev, prelude::*};

use super::{
    Caption, Field, Notation, each, focus,
    frame::{Wiring, frame},
    when,
};
use crate::kit::{Button, Variant};

const MOST_ROWS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lines {
    #[default]
    One,
    /// Looks like one line, and grows when more are pasted. An `<input>` would drop their line breaks.
    Growing,
    Many,
}

#[component]
pub fn TextField(
    field: Field,
    caption: Caption,
    #[prop(optional)] notation: Notation,
    #[prop(optional)] lines: Lines,
    /// The `type` of a one-line field.
    #[prop(default = "text")]
    kind: &'static str,
    /// Hides what is typed, until asked to show it.
    #[prop(optional)]
    secret: bool,
    /// What a password manager should take a secret for.
    #[prop(default = "new-password")]
    autocomplete: &'static str,
    /// Offers to send `""`, which an empty field does not.
    #[prop(optional)]
    may_be_empty: bool,
    #[prop(optional, into)] placeholder: String,
    #[prop(optional)] suggestions: Option<Signal<Vec<String>>>,
) -> impl IntoView {
    let (typed, is_hidden) = (RwSignal::new(String::new()), RwSignal::new(secret));
    let value = Memo::new(move |_| field.get());
    // What was typed stands for as long as it means the value, so that "1." is not rewritten on the way to "1.5".
    let text = Memo::new(move |_| match (typed.get(), value.get()) {
        (typed, value) if notation.parse(&typed) == value => typed,
        (_, value) => value.map(|value| notation.print(&value)).unwrap_or_default(),
    });
    let input = move |event: ev::Event| {
        let text = event_target_value(&event);
        field.put(notation.parse(&text));
        typed.set(text);
    };
    let placeholder = Signal::derive(move || match value.get() {
        Some(value) if value == "" && may_be_empty => "Empty text".into(),
        _ => placeholder.clone(),
    });
    let actions = (
        secret.then(|| reveal_button(is_hidden, caption.label.clone())),
        may_be_empty.then(|| empty_button(field, caption.label.clone())),
    );

    let one_line = move |Wiring { id, described_by, invalid, required, disabled }| {
        let list = format!("{id}-suggestions");
        let option = |value| view! { <option value=value></option> }.into_any();
        view! {
            <input
                class="input control"
                id=id
                type=move || if is_hidden.get() { "password" } else { kind }
                inputmode=(notation == Notation::Count).then_some("numeric")
                list=suggestions.map(|_| list.clone())
                autocomplete=if secret { autocomplete } else { "off" }
                autocapitalize="none"
                spellcheck="false"
                placeholder=placeholder
                aria-describedby=described_by
                aria-invalid=invalid
                aria-required=required
                disabled=disabled
                prop:value=text
                on:input=input
            />
            {suggestions.map(|values| view! { <datalist id=list>{each(move || values.get(), option)}</datalist> })}
        }
        .into_any()
    };
    let area = move |Wiring { id, described_by, invalid, required, disabled }| {
        let fewest_rows = if lines == Lines::Many { 4 } else { 1 };
        let rows = Memo::new(move |_| text.read().split('\n').count().clamp(fewest_rows, MOST_ROWS));
        // Never give it children: Leptos writes them unescaped.
        view! {
            <textarea
                class="input control"
                id=id
                rows=move || rows.get().to_string()
                wrap="off"
                data-one-line=move || rows.get() == 1
                data-hidden=move || is_hidden.get()
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                placeholder=placeholder
                aria-describedby=described_by
                aria-invalid=invalid
                aria-required=required
                disabled=disabled
                prop:value=text
                on:input=input
            ></textarea>
        }
        .into_any()
    };
    match lines {
        Lines::One => frame(field, caption, "", actions.into_any(), Box::new(one_line)),
        Lines::Growing | Lines::Many => frame(field, caption, "", actions.into_any(), Box::new(area)),
    }
}

fn reveal_button(is_hidden: RwSignal<bool>, label: String) -> AnyView {
    let verb = move || if is_hidden.get() { "Show" } else { "Hide" };
    let label = Signal::derive(move || format!("{} {label}", verb()));
    let toggle = move |()| is_hidden.update(|hidden| *hidden = !*hidden);
    view! { <Button variant=Variant::Ghost label on_click=toggle>{verb}</Button> }.into_any()
}

fn empty_button(field: Field, label: String) -> AnyView {
    let send_empty = move |()| {
        field.set("".into());
        focus::soon(field.id());
    };
    let button = move || {
        let label = format!("Send empty {label}");
        view! {
            <span class="on-demand">
                <Button variant=Variant::Ghost label on_click=send_empty>"Send empty"</Button>
            </span>
        }
        .into_any()
    };
    when(move || field.with(|value| value.is_none_or(|value| value.is_object())), button)
}
