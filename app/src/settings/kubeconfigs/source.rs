//! The part of a form that takes a kubeconfig: its text or file, its context, and a check.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use model::{
    FieldError,
    access::Action,
    kubeconfig::{CheckRequest, ContextRow, SERVICE_ACCOUNT_COMMANDS},
    operation::InspectKubeconfig,
};
use serde_json::Value;

use super::check::{Trial, trial_view};
use crate::{
    data::call,
    form::{Caption, Field, FileLoader, Form, Lines, SelectField, TextField, when},
    kit::{CopyButton, Variant},
    shell::use_session,
};

const TYPING_PAUSE: Duration = Duration::from_millis(300);

/// Edits the form's `text` and `context`.
#[derive(Clone, Copy)]
pub struct Source {
    form: Form,
    text: Memo<String>,
    contexts: RwSignal<Vec<ContextRow>>,
    pub chosen: Memo<Option<ContextRow>>,
    /// Someone who may upload but not check types the context's name.
    may_check: RwSignal<bool>,
}

pub fn text_of(field: Field) -> Option<String> {
    field.with(|value| value?.as_str().map(String::from))
}

impl Source {
    pub fn new(form: Form) -> Self {
        let (text, context) = (form.field("text"), form.field("context"));
        let contexts = RwSignal::new(Vec::<ContextRow>::new());
        let source = Self {
            form,
            text: Memo::new(move |_| text_of(text).unwrap_or_default()),
            contexts,
            chosen: Memo::new(move |_| {
                let name = text_of(context);
                contexts.read().iter().find(|it| Some(&it.name) == name.as_ref()).cloned()
            }),
            may_check: RwSignal::new(untrack(|| use_session().may(Action::KubeconfigCheck))),
        };
        Effect::new(move || {
            let text = source.text.get();
            if source.may_check.get_untracked() {
                contexts.set(Vec::new());
                context.remove();
                let timer = set_timeout_with_handle(move || spawn_local(source.read_contexts(text)), TYPING_PAUSE);
                on_cleanup(move || _ = timer.map(|timer| timer.clear()));
            }
        });
        Effect::new(move |_| source.chosen.get().map(|chosen| source.show_fault(chosen.fault)));
        source
    }

    /// Contacts no server: which one should get the credential has not been chosen yet.
    async fn read_contexts(self, text: String) {
        if text.trim().is_empty() {
            return;
        }
        let request = CheckRequest { text, context: None, connect: Some(false) };
        let answer = call(&InspectKubeconfig {}, &request).await;
        if self.text.try_get_untracked() != Some(request.text) {
            return;
        }
        match answer {
            Ok(inspection) => {
                self.contexts.set(inspection.contexts);
                self.form.field("context").put(inspection.context.map(Value::from));
            }
            Err(problem) if problem.status == 403 => self.may_check.set(false),
            Err(problem) => {
                self.show_fault(Some(problem.errors.into_iter().next().map_or(problem.detail, |it| it.message)))
            }
        }
    }

    fn show_fault(self, fault: Option<String>) {
        self.form.errors.try_update(|errors| {
            errors.retain(|error| error.field != "text");
            errors.extend(fault.map(|fault| FieldError::new("text", fault)));
        });
    }

    pub fn view(self) -> AnyView {
        let caption = Caption::new("Kubeconfig")
            .required()
            .hint("Only the chosen context's server, certificates and token are kept, encrypted.");
        let context = self.form.field("context");
        let choose = move || {
            let option = |it: &ContextRow| {
                let note = if it.fault.is_some() { " (cannot be uploaded)" } else { "" };
                (Value::from(it.name.as_str()), format!("{}{note}", it.name))
            };
            let options = Signal::derive(move || self.contexts.read().iter().map(option).collect::<Vec<_>>());
            let server = move || self.chosen.get()?.server.map(|server| format!("Connects to {server}"));
            view! {
                <div class="flex flex-col gap-1">
                    <SelectField field=context caption=Caption::new("Context") options />
                    <p class="text-xs text-muted wrap-anywhere">{server}</p>
                </div>
            }
            .into_any()
        };
        let type_in = move || {
            let caption = Caption::new("Context").hint("Leave it empty for the current context.");
            view! { <TextField field=context caption /> }.into_any()
        };
        view! {
            <div class="flex flex-col items-start gap-2 *:first:w-full [&_textarea]:max-h-44 [&_textarea]:min-h-28">
                <TextField field=self.form.field("text") caption lines=Lines::Many placeholder="Paste YAML or JSON" />
                <FileLoader field=self.form.field("text") />
            </div>
            {when(move || !self.contexts.read().is_empty(), choose)}
            {when(move || !self.may_check.get(), type_in)}
            {self.commands()}
            {when(move || self.may_check.get(), move || self.check())}
        }
        .into_any()
    }

    fn commands(self) -> AnyView {
        let is_needed = Memo::new(move |_| {
            self.form.errors.read().iter().any(|error| error.field == "text" && error.message.contains("is refused"))
        });
        view! {
            <details open=is_needed>
                <summary class="cursor-pointer font-medium">"Make a service-account kubeconfig"</summary>
                <div class="mt-2 flex flex-col items-start gap-2">
                    <p class="text-muted">
                        "Run these with kubectl pointing at the supervisor. They grant only what Capstan uses, and write "
                        <code class="text-xs">"capstan.kubeconfig"</code>" for you to choose here."
                    </p>
                    <pre class="max-h-44 w-full overflow-auto rounded-md border bg-sunken p-3 text-xs" tabindex="0" role="group" aria-label="Commands">
                        {SERVICE_ACCOUNT_COMMANDS}
                    </pre>
                    <CopyButton text=SERVICE_ACCOUNT_COMMANDS what="commands" variant=Variant::Secondary>"Copy commands"</CopyButton>
                </div>
            </details>
        }
        .into_any()
    }

    fn check(self) -> AnyView {
        let trial = RwSignal::new(Trial::NotRun);
        let subject = Memo::new(move |_| (self.text.get(), self.chosen.get().map(|it| it.name)));
        Effect::new(move || subject.with(|_| trial.set(Trial::NotRun)));
        let disabled = Signal::derive(move || match self.chosen.get() {
            None => Some("Give a kubeconfig and choose its context first.".to_owned()),
            Some(chosen) => chosen.fault.map(|_| "This context cannot be uploaded.".into()),
        });
        let start = move |()| {
            let asked = subject.get_untracked();
            let request = CheckRequest { text: asked.0.clone(), context: asked.1.clone(), connect: None };
            trial.set(Trial::Running);
            spawn_local(async move {
                let answer = call(&InspectKubeconfig {}, &request).await;
                if subject.try_get_untracked() == Some(asked) {
                    let outcome = answer.map(|inspection| {
                        self.contexts.set(inspection.contexts);
                        inspection.check
                    });
                    trial.set(outcome.transpose().map_or(Trial::NotRun, Trial::Done));
                }
            });
        };
        trial_view(trial, disabled, Callback::new(start))
    }
}
