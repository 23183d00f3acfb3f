//! Fields that are chosen from: selects and switches.

use leptos::{ev, prelude::*};
use serde_json::Value;

use super::{
    Caption, Field, document, each,
    frame::{Wiring, frame},
    plain,
};

/// A value and its label.
pub type Choice = (Value, String);

/// Labels texts as they are. Among other JSON they keep their quotes, so that `"1"` and `1` differ.
pub fn choices(values: impl IntoIterator<Item = Value>) -> Vec<Choice> {
    let values = Vec::from_iter(values);
    let all_words = values.iter().all(|value| value.as_str().is_some_and(|text| !text.is_empty()));
    values.iter().map(|value| (value.clone(), if all_words { plain(value) } else { value.to_string() })).collect()
}

/// For a control that stands for something other than its field's value, such as a preset.
#[derive(Clone, Copy)]
pub struct Binding {
    value: Memo<Option<Value>>,
    put: Callback<Option<Value>>,
}

impl Binding {
    pub fn new(
        value: impl Fn() -> Option<Value> + Send + Sync + 'static,
        put: impl Fn(Option<Value>) + Send + Sync + 'static,
    ) -> Self {
        Self { value: Memo::new(move |_| value()), put: Callback::new(put) }
    }

    fn of(field: Field) -> Self {
        let readable = |value: &Value| document::unreadable_text(value).is_none();
        Self::new(move || field.get().filter(readable), move |value| field.put(value))
    }
}

#[component]
pub fn SelectField(
    field: Field,
    caption: Caption,
    #[prop(into)] options: Signal<Vec<Choice>>,
    /// The label of the option that unsets the value. Without it, there is none once a value is chosen.
    #[prop(optional, into)]
    unset: Option<String>,
    #[prop(optional)] binding: Option<Binding>,
) -> impl IntoView {
    let Binding { value, put } = binding.unwrap_or_else(|| Binding::of(field));
    // An option's value is its JSON, which no empty text is.
    let chosen = Memo::new(move |_| value.get().map(|value| value.to_string()).unwrap_or_default());
    let listed = Memo::new(move |_| {
        let (mut options, value) = (options.get(), value.get());
        let unset = unset.clone().or_else(|| value.is_none().then(|| "Choose…".into()));
        // A value that is no longer offered stays visible, since it would still be sent.
        let withdrawn = choices(value.filter(|value| options.iter().all(|(offered, _)| offered != value)));
        options.extend(withdrawn);
        let options = options.into_iter().map(|(value, label)| format!("{value}\n{label}"));
        unset.map(|label| format!("\n{label}")).into_iter().chain(options).collect::<Vec<_>>()
    });
    let option = move |key: String| {
        let (value, label) = key.split_once('\n').unwrap_or_default();
        let (value, label) = (value.to_owned(), label.to_owned());
        let own = value.clone();
        // Browsers choose anew when options come and go.
        let is_chosen = move || listed.with(|_| *chosen.read() == own);
        view! { <option value=value prop:selected=is_chosen>{label}</option> }.into_any()
    };
    let control = move |Wiring { id, described_by, invalid, required, disabled }| {
        view! {
            <select
                class="input control"
                id=id
                aria-describedby=described_by
                aria-invalid=invalid
                aria-required=required
                disabled=disabled
                on:change=move |event: ev::Event| put.run(event_target_value(&event).parse().ok())
            >
                {each(move || listed.get(), option)}
            </select>
        }
        .into_any()
    };
    frame(field, caption, "", ().into_any(), Box::new(control))
}

#[component]
pub fn SwitchField(
    field: Field,
    caption: Caption,
    /// What it shows while it is unset.
    #[prop(optional)]
    default: bool,
    #[prop(optional)] binding: Option<Binding>,
) -> impl IntoView {
    let Binding { value, put } = binding.unwrap_or_else(|| Binding::of(field));
    let control = move |Wiring { id, described_by, invalid, disabled, .. }| {
        view! {
            <input
                type="checkbox"
                role="switch"
                class="switch"
                id=id
                aria-describedby=described_by
                aria-invalid=invalid
                disabled=disabled
                prop:checked=move || value.get().and_then(|value| value.as_bool()).unwrap_or(default)
                on:change=move |event: ev::Event| put.run(Some(event_target_checked(&event).into()))
            />
        }
        .into_any()
    };
    frame(field, caption, "switched", ().into_any(), Box::new(control))
}
