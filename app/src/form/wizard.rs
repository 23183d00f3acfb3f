//! The frame of a form in steps: their list, the open one, and its buttons.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::kit::{Glyph, Icon};

/// The id of the open step's heading, which can take the focus.
pub const STEP_HEADING: &str = "step-heading";
/// Where Enter has no meaning of its own. Browsers submit a form from only some of these.
const ADVANCES_ON_ENTER: &str = "input, select, textarea[data-one-line], [tabindex='-1']";

#[derive(Clone, PartialEq)]
pub struct StepLink {
    pub title: &'static str,
    /// None while the step cannot be opened.
    pub href: Option<String>,
    pub is_open: bool,
    pub has_errors: bool,
}

#[component]
pub fn Wizard(
    #[prop(into)] steps: Signal<Vec<StepLink>>,
    /// What the open step is for.
    #[prop(into)]
    purpose: Signal<&'static str>,
    /// Runs on Enter and on a submit button. The last step should have none, so that a held Enter finishes nothing.
    #[prop(into)]
    on_next: Callback<()>,
    #[prop(into)] buttons: ViewFnOnce,
    children: Children,
) -> impl IntoView {
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        on_next.run(());
    };
    let press = move |event: ev::KeyboardEvent| {
        let advances = |target: Element| target.matches(ADVANCES_ON_ENTER).unwrap_or(false);
        if event.key() == "Enter"
            && !event.shift_key()
            && !event.is_composing()
            && event.target().is_some_and(|target| advances(target.unchecked_into()))
        {
            event.prevent_default();
            on_next.run(());
        }
    };
    let title = Memo::new(move |_| steps.read().iter().find(|step| step.is_open).map_or("", |step| step.title));
    view! {
        <div class="wizard">
            <nav aria-label="Steps">
                <ol>{move || steps.get().into_iter().enumerate().map(step_link).collect_view()}</ol>
            </nav>
            <form class="card" novalidate aria-labelledby=STEP_HEADING on:submit=submit on:keydown=press>
                <div class="border-b px-4 py-3 sm:px-6">
                    <h2 id=STEP_HEADING tabindex="-1" class="text-base font-semibold outline-none">{title}</h2>
                    <p class="text-muted">{purpose}</p>
                </div>
                <div class="@container flex flex-col gap-5 p-4 sm:p-6">{children()}</div>
                <div class="wizard-buttons no-js:hidden">{buttons.run()}</div>
            </form>
        </div>
    }
}

fn step_link((index, step): (usize, StepLink)) -> AnyView {
    let mark = match step.has_errors {
        true => view! { <Icon glyph=Glyph::CROSS_CIRCLE class="size-5 text-bad" /> }.into_any(),
        false => view! { <span class="step-number" aria-hidden="true">{index + 1}</span> }.into_any(),
    };
    view! {
        <li>
            <a href=step.href aria-current=step.is_open.then_some("step")>
                {mark}
                <span class="step-title">{step.title}</span>
                {step.has_errors.then(|| view! { <span class="sr-only">"(has errors)"</span> })}
            </a>
        </li>
    }
    .into_any()
}
