//! Buttons. One that cannot run stays focusable, and says why.

use leptos::{ev::MouseEvent, prelude::*, task::spawn_local};

use super::{Glyph, Icon, Tone, use_toasts};
use crate::data::use_hydrated;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Variant {
    Primary,
    #[default]
    Secondary,
    Ghost,
    /// For what cannot be taken back.
    Danger,
}

impl Variant {
    fn class(self) -> &'static str {
        match self {
            Self::Primary => "button primary",
            Self::Secondary => "button",
            Self::Ghost => "button ghost",
            Self::Danger => "button danger",
        }
    }
}

#[component]
pub fn Button(
    #[prop(optional)] variant: Variant,
    #[prop(optional)] icon: Option<Glyph>,
    /// The name of a button that shows only its icon.
    #[prop(optional, into)]
    label: MaybeProp<String>,
    /// Why it cannot run.
    #[prop(optional, into)]
    disabled: MaybeProp<String>,
    /// Shows a spinner and ignores clicks.
    #[prop(optional, into)]
    busy: Signal<bool>,
    /// Submits its form, which works before hydration too.
    #[prop(optional)]
    submit: bool,
    #[prop(optional, into)] on_click: Option<Callback<()>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let hydrated = use_hydrated();
    let is_blocked = move || busy.get() || disabled.read().is_some();
    let click = move |event: MouseEvent| match on_click {
        _ if is_blocked() => event.prevent_default(),
        Some(on_click) => on_click.run(()),
        None => {}
    };
    view! {
        <button
            type=if submit { "submit" } else { "button" }
            class=variant.class()
            disabled=move || !submit && !hydrated.get()
            aria-label=move || label.get()
            aria-disabled=move || is_blocked().then_some("true")
            aria-busy=move || busy.get().then_some("true")
            aria-description=move || disabled.get()
            data-tip=move || disabled.get()
            on:click=click
        >
            {move || busy.get().then_some(Glyph::PROGRESS).or(icon).map(|glyph| view! { <Icon glyph /> })}
            {children.map(|children| children())}
        </button>
    }
}

#[component]
pub fn LinkButton(
    #[prop(into)] href: Signal<String>,
    #[prop(optional)] variant: Variant,
    #[prop(optional)] icon: Option<Glyph>,
    /// Why it cannot be followed.
    #[prop(optional, into)]
    disabled: MaybeProp<String>,
    children: Children,
) -> impl IntoView {
    let is_disabled = move || disabled.read().is_some();
    view! {
        <a
            class=variant.class()
            role=move || is_disabled().then_some("link")
            // Always focusable, so that it keeps the focus when it loses its target.
            tabindex="0"
            href=move || (!is_disabled()).then(|| href.get())
            aria-disabled=move || is_disabled().then_some("true")
            aria-description=move || disabled.get()
            data-tip=move || disabled.get()
        >
            {icon.map(|glyph| view! { <Icon glyph /> })}
            {children()}
        </a>
    }
}

/// Named "Copy `what`". It shows only its icon, unless it has children.
#[component]
pub fn CopyButton(
    #[prop(into)] text: Signal<String>,
    what: &'static str,
    #[prop(default = Variant::Ghost)] variant: Variant,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let toasts = use_toasts();
    let copy = move |()| {
        let text = text.get_untracked();
        spawn_local(async move {
            // Browsers offer no clipboard to a page served over plain HTTP.
            if window().is_secure_context() && window().navigator().clipboard().write_text(&text).await.is_ok() {
                toasts.show(Tone::Good, format!("Copied the {what}."));
            } else {
                toasts.show(Tone::Warn, "The browser does not let this page copy. Select the text instead.");
            }
        });
    };
    view! {
        <Button variant icon=Glyph::COPY label=format!("Copy {what}") on_click=copy>
            {children.map(|children| children())}
        </Button>
    }
}
