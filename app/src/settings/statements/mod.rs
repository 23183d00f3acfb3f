//! Statements, for a policy or a token's scope: a builder and a JSON view of one list, and how a stored one reads.

mod builder;
mod composer;

use leptos::{ev, prelude::*};
use model::{
    FieldError,
    access::{self, DraftStatement, Statement, check_statements},
};
use serde_json::{Value, json};

use crate::{
    data::use_hydrated,
    form::{Field, when},
    kit::{Badge, Button, Glyph, Icon, Tone, Variant},
};

const FAULTS_SHOWN: usize = 10;

/// The form's document holds the statements. The JSON view writes to it whenever its text can be read.
#[derive(Clone, Copy)]
pub struct Statements {
    list: Field,
    drafts: Memo<Vec<DraftStatement>>,
    is_json: RwSignal<bool>,
    text: RwSignal<String>,
    /// Why the text cannot be read.
    unreadable: RwSignal<Option<String>>,
}

pub fn blank_statement() -> Value {
    json!({"effect": "Allow", "actions": [], "resources": []})
}

impl Statements {
    pub fn new(list: Field) -> Self {
        let drafts = Memo::new(move |_| serde_json::from_value(list.get().unwrap_or_default()).unwrap_or_default());
        Self { list, drafts, is_json: RwSignal::new(false), text: RwSignal::default(), unreadable: RwSignal::default() }
    }

    /// What to send, or why it would be refused.
    pub fn checked(self) -> Result<Vec<DraftStatement>, Vec<FieldError>> {
        let name = self.list.name();
        if let Some(fault) = self.unreadable.get() {
            return Err(vec![FieldError::new(name, fault)]);
        }
        let drafts = self.drafts.get();
        let mut faults = check_statements(&name, &drafts).err().unwrap_or_default();
        for (index, draft) in drafts.iter().enumerate() {
            let fault = |(at, krn): (usize, &String)| {
                Some(FieldError::new(format!("{name}[{index}].resources[{at}]"), placeholder_fault(krn)?))
            };
            faults.extend(draft.resources.iter().enumerate().filter_map(fault));
        }
        if faults.is_empty() { Ok(drafts) } else { Err(faults) }
    }

    pub fn editor(self, title: &'static str) -> AnyView {
        let faults = Memo::new(move |_| self.checked().err().unwrap_or_default());
        // A wrong entry is marked at once. What is still missing waits until the form is sent.
        Effect::new(move || {
            let mut wrong = faults.get();
            self.drafts.track();
            self.list.form.errors.maybe_update(|errors| {
                wrong.retain(|fault| fault.field.ends_with(']') && !errors.contains(fault));
                errors.extend(wrong.iter().cloned());
                !wrong.is_empty()
            });
        });
        let show_json = move |()| {
            // The text stays as it was typed, unless the builder has changed what it means.
            if !self.is_json.get() && read(&self.text.get()).ok() != Some(self.drafts.get()) {
                self.text.set(serde_json::to_string_pretty(&self.drafts.get()).unwrap_or_default());
            }
            self.is_json.set(true);
        };
        let blocked = Signal::derive(move || self.unreadable.get().map(|_| "Correct the JSON first.".to_owned()));
        let pressed = move |is_json: bool| move || (self.is_json.get() == is_json).to_string();
        view! {
            <div class="flex flex-col gap-2" role="group" aria-label=title>
                <div class="flex items-center justify-between gap-2">
                    <h3 class="font-semibold">
                        {title}<span class="ml-2 font-normal text-faint">{move || self.drafts.read().len()}</span>
                    </h3>
                    <div class="segments">
                        <Button
                            variant=Variant::Ghost
                            disabled=blocked
                            attr:aria-pressed=pressed(false)
                            on_click=move |()| self.is_json.set(false)
                        >
                            "Builder"
                        </Button>
                        <Button variant=Variant::Ghost attr:aria-pressed=pressed(true) on_click=show_json>"JSON"</Button>
                    </div>
                </div>
                {when(move || !self.is_json.get(), move || builder::builder(self.list, self.drafts))}
                {when(move || self.is_json.get(), move || self.json_view(title, faults))}
            </div>
        }
        .into_any()
    }

    fn json_view(self, title: &'static str, faults: Memo<Vec<FieldError>>) -> AnyView {
        let (id, hydrated) = (self.list.id(), use_hydrated());
        // The form's errors about the list are among the faults, which are listed here with their paths.
        _ = self.list.show_errors();
        let input = move |event: ev::Event| {
            let text = event_target_value(&event);
            let drafts = read(&text).map(|drafts| self.list.set(json!(drafts)));
            self.unreadable.set(drafts.err());
            self.text.set(text);
        };
        let line = |FieldError { field, message }: &FieldError| {
            view! { <li class="field-error"><Icon glyph=Glyph::CROSS_CIRCLE />{format!("{field}: {message}")}</li> }
        };
        let lines = move || {
            let faults = faults.read();
            let rest = faults.len().saturating_sub(FAULTS_SHOWN);
            let more = (rest > 0).then(|| view! { <li class="field-error">{format!("And {rest} more.")}</li> });
            (faults.iter().take(FAULTS_SHOWN).map(line).collect_view(), more)
        };
        view! {
            <textarea
                class="input control"
                id=id.clone()
                rows="20"
                wrap="off"
                autocapitalize="none"
                spellcheck="false"
                aria-label=format!("{title} as JSON")
                aria-describedby=format!("{id}-error")
                aria-invalid=move || (!faults.read().is_empty()).then_some("true")
                disabled=move || !hydrated.get()
                prop:value=self.text
                on:input=input
            ></textarea>
            <ul class="flex flex-col gap-1" id=format!("{id}-error")>{lines}</ul>
        }
        .into_any()
    }
}

fn read(text: &str) -> Result<Vec<DraftStatement>, String> {
    serde_json::from_str(text).map_err(|fault| format!("This is not a JSON list of statements: {fault}."))
}

/// A KRN that still has a `<placeholder>` of its form is well formed, but names nothing.
pub fn placeholder_fault(krn: &str) -> Option<String> {
    krn.split(':').find(|segment| segment.starts_with('<')).map(|slot| format!("Put a name in place of {slot}."))
}

pub fn statement_view(Statement { effect, actions, resources }: &Statement) -> AnyView {
    let (tone, word) = if *effect == access::Effect::Allow { (Tone::Good, "Allow") } else { (Tone::Bad, "Deny") };
    let resource = |krn| view! { <li><span class="font-sans">"on "</span>{ToString::to_string(krn)}</li> };
    view! {
        <div class="flex items-start gap-3">
            <span class="flex w-12 shrink-0"><Badge tone>{word}</Badge></span>
            <div class="min-w-0 font-mono text-xs leading-5 wrap-anywhere">
                <p class="text-ink">{actions.join(", ")}</p>
                <ul class="text-muted">{resources.iter().map(resource).collect_view()}</ul>
            </div>
        </div>
    }
    .into_any()
}

pub fn statement_list(statements: &[Statement]) -> AnyView {
    let item = |(statement, number): (&Statement, usize)| {
        view! {
            <li class="flex gap-3 px-4 py-2.5">
                <span class="min-w-4 text-xs leading-5 text-faint tabular-nums" aria-hidden="true">{number}</span>
                {statement_view(statement)}
            </li>
        }
    };
    view! { <ol class="divide-y">{statements.iter().zip(1..).map(item).collect_view()}</ol> }.into_any()
}
