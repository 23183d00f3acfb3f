//! What surrounds a control, or a group of them: label, hint, error and actions.

use leptos::prelude::*;

use super::{Field, focus, when};
use crate::{
    data::use_hydrated,
    kit::{Button, Glyph, Icon, Notice, Tone, Variant},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Highlight {
    Plain,
    Warning,
    Error,
}

#[derive(Clone, Default)]
pub struct Caption {
    pub label: String,
    /// The label is only for those who cannot see the row that the field is in.
    pub label_hidden: bool,
    /// What the API calls the field.
    pub code: Option<String>,
    pub hint: Option<String>,
    /// Makes the hint prominent.
    pub highlight: Option<Highlight>,
    /// Short facts, such as the default and the bounds.
    pub notes: Vec<String>,
    /// A link to more help.
    pub docs: Option<String>,
    pub required: bool,
    /// Offers to unset the value.
    pub resettable: bool,
    /// Offers to remove the entry that the field is.
    pub on_remove: Option<Callback<()>>,
}

impl Caption {
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }
}

/// What ties a control to its frame.
#[derive(Clone)]
pub(super) struct Wiring {
    pub id: String,
    pub described_by: String,
    pub invalid: Signal<Option<&'static str>>,
    pub required: Option<&'static str>,
    /// Until the page is interactive, so that nothing typed is lost.
    pub disabled: Signal<bool>,
}

pub(super) fn frame(
    field: Field,
    caption: Caption,
    layout: &'static str,
    actions: AnyView,
    control: Box<dyn FnOnce(Wiring) -> AnyView>,
) -> AnyView {
    let (id, error, hydrated) = (field.id(), field.show_errors(), use_hydrated());
    let wiring = Wiring {
        id: id.clone(),
        described_by: format!("{id}-error {id}-hint"),
        invalid: Signal::derive(move || error.read().is_some().then_some("true")),
        required: caption.required.then_some("true"),
        disabled: Signal::derive(move || !hydrated.get()),
    };
    let class = format!("field {layout} {}", if caption.label_hidden { "bare" } else { "" });
    view! {
        <div class=class>
            <div class="field-label"><label for=id.clone()>{caption.label.clone()}</label>{marks(&caption)}</div>
            {control(wiring)}
            <div class="field-actions">{actions}{common_actions(field, &caption)}</div>
            {error_line(&id, error)}
            {help(&id, caption)}
        </div>
    }
    .into_any()
}

/// Several fields under one title. Errors that match none of them land on the group.
#[component]
pub fn FieldGroup(
    field: Field,
    caption: Caption,
    /// Makes it foldable, and says whether it starts open. Its children exist only while it is open.
    #[prop(optional_no_strip)]
    open: Option<bool>,
    /// Whether there are errors inside, for a group whose fields do not lie below `field`.
    #[prop(optional)]
    has_errors: Option<Signal<bool>>,
    #[prop(optional, into)] actions: Option<ViewFnOnce>,
    children: ChildrenFn,
) -> impl IntoView {
    let (id, error) = (field.id(), field.show_errors());
    let has_errors = has_errors.unwrap_or_else(|| Signal::derive(move || field.has_errors_within()));
    let is_open = RwSignal::new(open.unwrap_or(true) || has_errors.get_untracked());
    Effect::new(move || {
        if has_errors.get() {
            is_open.set(true);
        }
    });
    let label = view! { <span id=format!("{id}-label")>{caption.label.clone()}</span> };
    let title = match open {
        None => label.into_any(),
        Some(_) => view! {
            <button
                type="button"
                class="fold"
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| is_open.update(|open| *open = !*open)
            >
                <Icon glyph=Glyph::CHEVRON_RIGHT />
                {label}
            </button>
        }
        .into_any(),
    };
    view! {
        <div
            id=id.clone()
            class=if open.is_some() { "field-group folding" } else { "field-group" }
            role="group"
            tabindex="-1"
            aria-labelledby=format!("{id}-label")
            aria-describedby=format!("{id}-error {id}-hint")
            data-invalid=move || error.read().is_some()
        >
            <div class="flex items-start justify-between gap-2">
                <div class="field-label">{title}{marks(&caption)}</div>
                <div class="field-actions">{actions.map(ViewFnOnce::run)}{common_actions(field, &caption)}</div>
            </div>
            {help(&id, caption)}
            {error_line(&id, error)}
            {when(move || is_open.get(), move || view! { <div class="fields">{children()}</div> }.into_any())}
        </div>
    }
}

fn marks(caption: &Caption) -> AnyView {
    view! {
        {caption.code.clone().map(|code| view! { <code>{code}</code> })}
        {caption.required.then(|| view! { <small>"Required"</small> })}
    }
    .into_any()
}

fn common_actions(field: Field, caption: &Caption) -> AnyView {
    let (label, resettable) = (caption.label.clone(), caption.resettable);
    let remove = caption.on_remove.map(|on_click| {
        view! { <Button variant=Variant::Ghost icon=Glyph::CLOSE label=format!("Remove {label}") on_click /> }
    });
    let reset = move |()| {
        field.put(None);
        focus::soon(field.id());
    };
    let reset = when(
        move || resettable && field.is_set(),
        move || {
            view! { <Button variant=Variant::Ghost label=format!("Reset {label}") on_click=reset>"Reset"</Button> }
                .into_any()
        },
    );
    (reset, remove).into_any()
}

fn error_line(id: &str, error: Memo<Option<String>>) -> AnyView {
    let line = move || error.get().map(|text| view! { <Icon glyph=Glyph::CROSS_CIRCLE /><span>{text}</span> });
    view! { <p class="field-error" id=format!("{id}-error")>{line}</p> }.into_any()
}

fn help(id: &str, Caption { label, hint, highlight, notes, docs, .. }: Caption) -> AnyView {
    let hint = hint.map(|hint| match highlight {
        None => view! { <p>{hint}</p> }.into_any(),
        Some(Highlight::Plain) => view! { <p class="prominent">{hint}</p> }.into_any(),
        Some(Highlight::Warning) => view! { <Notice tone=Tone::Warn>{hint}</Notice> }.into_any(),
        Some(Highlight::Error) => view! { <Notice tone=Tone::Bad>{hint}</Notice> }.into_any(),
    });
    let docs = docs.map(|href| {
        let name = format!("Documentation of {label}");
        view! {
            <a class="link self-start" href=href target="_blank" rel="noreferrer" aria-label=name>"Documentation"</a>
        }
    });
    view! {
        <div class="field-hint" id=format!("{id}-hint")>
            {hint}
            {(!notes.is_empty()).then(|| view! { <p class="text-faint">{notes.join(" · ")}</p> })}
            {docs}
        </div>
    }
    .into_any()
}
