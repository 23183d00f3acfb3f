//! Sends a form to an operation: shows that it is busy, puts errors at their fields, and keeps what was typed.

use leptos::{ev::SubmitEvent, html, prelude::*, task::spawn_local};
use model::{FieldError, Problem, operation::Operation};
use serde_json::Value;

use super::{Form, document, focus, when};
use crate::{
    data::{call_if_unchanged, use_hydrated},
    kit::{Button, Notice, Tone, Variant},
};

#[derive(Clone, Copy)]
pub struct Submission {
    pub form: Form,
    pub busy: RwSignal<bool>,
    pub problem: RwSignal<Option<Problem>>,
    /// Of the record as it was when the form opened. Empty where there is none.
    etag: RwSignal<String>,
    latest_etag: Signal<String>,
}

impl Submission {
    /// For a form that starts as `document`, which has the shape of the operation's body.
    pub fn new(document: Value) -> Self {
        Self::editing(document, Signal::stored(String::new()))
    }

    /// For a form that changes a record. `etag` follows the record; what it is now is sent as `If-Match`.
    ///
    /// An emptied field leaves the document, and an update keeps what is left out.
    /// So give a text that may be cleared as `form.field("description").entry("".into())`.
    pub fn editing(document: Value, etag: Signal<String>) -> Self {
        let (form, busy, problem) = (Form::new(document), RwSignal::new(false), RwSignal::new(None));
        Self { form, busy, problem, etag: RwSignal::new(etag.get_untracked()), latest_etag: etag }
    }

    /// Sends the document as the body. `done` runs even if the form has gone by then.
    pub fn send<O: Operation>(self, operation: O, done: impl FnOnce(O::Output) + 'static) {
        let (value, faults) = document::read(&self.form.document.read_untracked());
        match serde_json::from_value(value) {
            _ if !faults.is_empty() => self.refuse(faults),
            Ok(body) => self.send_body(operation, body, done),
            Err(fault) => self.fail(Problem::new(422, format!("The form is incomplete: {fault}."))),
        }
    }

    /// Sends a body that the caller has made.
    pub fn send_body<O: Operation>(self, operation: O, body: O::Body, done: impl FnOnce(O::Output) + 'static) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        self.problem.set(None);
        self.form.errors.set(Vec::new());
        let etag = self.etag.get_untracked();
        spawn_local(async move {
            let answer = call_if_unchanged(&operation, &body, &etag).await;
            let is_shown = self.busy.try_set(false).is_none();
            match answer {
                Ok(output) => done(output),
                Err(problem) if is_shown => self.fail(problem),
                Err(_) => {}
            }
        });
    }

    /// Shows faults that the browser found by itself.
    pub fn refuse(self, errors: Vec<FieldError>) {
        self.fail(Problem::invalid(errors));
    }

    fn fail(self, problem: Problem) {
        self.form.errors.set(problem.errors.clone());
        if !problem.errors.is_empty() {
            self.form.focus_error(None);
        }
        self.problem.set(Some(problem));
    }

    fn is_stale(self) -> bool {
        let is_conflict = self.problem.read().as_ref().is_some_and(|it| it.status == 409 && it.errors.is_empty());
        is_conflict && self.etag.get() != self.latest_etag.get()
    }
}

/// Why it was refused, as far as no field says so.
#[component]
pub fn Refusal(submission: Submission) -> impl IntoView {
    let words = Memo::new(move |_| {
        let problem = submission.problem.get()?;
        match problem.errors.is_empty() {
            true => Some(problem),
            false => Some(submission.form.stray_errors()).filter(|stray| !stray.is_empty()).map(Problem::invalid),
        }
    });
    let notice =
        |Problem { title, detail, .. }| view! { <Notice tone=Tone::Bad title attr:role="alert">{detail}</Notice> };
    (move || words.get().map(notice)).into_any()
}

/// A form with its refusal and its buttons. In a side panel it fills the panel and takes the focus.
#[component]
pub fn SubmitForm(
    submission: Submission,
    /// The words on its button.
    submit: &'static str,
    #[prop(into)] on_submit: Callback<()>,
    #[prop(optional, into)] on_cancel: Option<Callback<()>>,
    children: Children,
) -> impl IntoView {
    let (element, hydrated) = (NodeRef::<html::Form>::new(), use_hydrated());
    Effect::new(move || {
        if hydrated.get() && element.get().is_some() {
            request_animation_frame(|| focus::first(".panel[open] form :is(input, select, textarea)"));
        }
    });
    let send = move |event: SubmitEvent| {
        event.prevent_default();
        on_submit.run(());
    };
    let overwrite = move |()| {
        submission.etag.set(submission.latest_etag.get_untracked());
        on_submit.run(());
    };
    let stale = move || {
        view! {
            <Notice tone=Tone::Warn title="Not saved" attr:role="alert">
                "Someone else has changed this since you opened it. What you entered is still here."
                <div class="mt-2 flex flex-wrap gap-2">
                    <Button on_click=|()| _ = window().location().reload()>"Discard mine and load theirs"</Button>
                    <Button on_click=overwrite>"Overwrite theirs"</Button>
                </div>
            </Notice>
        }
        .into_any()
    };
    // Its method keeps the browser from sending it by itself, before hydration.
    view! {
        <form class="submit-form" method="dialog" novalidate node_ref=element on:submit=send>
            <div class="submit-fields">{children()}</div>
            <div class="submit-buttons no-js:hidden">
                {when(move || submission.is_stale(), stale)}
                {when(move || !submission.is_stale(), move || view! { <Refusal submission /> }.into_any())}
                <Button variant=Variant::Primary submit=true busy=submission.busy>{submit}</Button>
                {on_cancel.map(|on_click| view! { <Button on_click>"Cancel"</Button> })}
            </div>
        </form>
    }
    .into_any()
}
