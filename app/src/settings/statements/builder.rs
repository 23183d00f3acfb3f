//! Statements as fields. Each is folded to one line until it is wanted, so that hundreds stay usable.

use std::collections::BTreeSet;

use leptos::prelude::*;
use model::access::{Action, DraftStatement};

use super::{blank_statement, composer::composer};
use crate::{
    form::{Caption, Field, NamesField, SelectField, Suggestion, choices, focus, repeat, when},
    kit::{Button, Glyph, Icon, Variant},
};

/// A list no longer than this starts unfolded.
const AT_A_GLANCE: usize = 3;

type Unfolded = RwSignal<BTreeSet<usize>>;

pub fn builder(list: Field, drafts: Memo<Vec<DraftStatement>>) -> AnyView {
    let count = Memo::new(move |_| drafts.read().len());
    let unfolded: Unfolded = RwSignal::new((0..count.get()).filter(|_| count.get() <= AT_A_GLANCE).collect());
    // Errors of a folded statement land here only until it has unfolded.
    let error = list.show_errors();
    let is_about_list = move || list.form.errors.read().iter().any(|error| error.field == list.name());
    let add = move |()| {
        let index = count.get();
        list.index(index).set(blank_statement());
        unfolded.update(|unfolded| _ = unfolded.insert(index));
        focus::soon(list.index(index).key("actions").id());
    };
    let row = move |index| {
        statement(list, index, Memo::new(move |_| drafts.read().get(index).cloned().unwrap_or_default()), unfolded)
    };
    view! {
        {repeat(move || count.get(), row)}
        <p class="field-error" role="alert">{move || error.get().filter(|_| is_about_list())}</p>
        <div>
            <Button icon=Glyph::PLUS attr:id=list.id() on_click=add>"Add statement"</Button>
        </div>
        <p class="text-xs text-muted">"Nothing is allowed by default, and a Deny beats any Allow."</p>
    }
    .into_any()
}

fn statement(list: Field, index: usize, draft: Memo<DraftStatement>, unfolded: Unfolded) -> AnyView {
    let (field, title) = (list.index(index), format!("Statement {}", index + 1));
    let is_open = Memo::new(move |_| unfolded.read().contains(&index));
    let has_errors = Memo::new(move |_| field.has_errors_within());
    Effect::new(move || {
        if has_errors.get() && !is_open.get() {
            unfolded.update(|unfolded| _ = unfolded.insert(index));
        }
    });
    let toggle = move |_| unfolded.update(|unfolded| _ = unfolded.remove(&index) || unfolded.insert(index));
    let remove = move |()| {
        let moved_up = |other: &usize| (*other != index).then(|| other - usize::from(*other > index));
        unfolded.update(|unfolded| *unfolded = unfolded.iter().filter_map(moved_up).collect());
        focus::soon(list.id());
        list.remove_item(index);
    };
    let summary = move || {
        let DraftStatement { effect, actions, resources } = draft.get();
        (!is_open.get()).then(|| format!("{effect} {} on {}", actions.join(", "), resources.join(", ")))
    };
    view! {
        <div class="field-group folding" role="group" aria-label=title.clone()>
            <div class="flex items-center gap-3">
                <button
                    type="button"
                    class="fold shrink-0 font-medium"
                    aria-expanded=move || is_open.get().to_string()
                    on:click=toggle
                >
                    <Icon glyph=Glyph::CHEVRON_RIGHT />
                    {title.clone()}
                </button>
                <span class="flex-1 truncate font-mono text-xs text-muted">{summary}</span>
                <div class="field-actions">
                    <Button variant=Variant::Ghost icon=Glyph::TRASH label=format!("Remove {title}") on_click=remove />
                </div>
            </div>
            {when(move || is_open.get(), move || fields(field, draft))}
        </div>
    }
    .into_any()
}

fn fields(field: Field, draft: Memo<DraftStatement>) -> AnyView {
    let forms = Memo::new(move |_| {
        let mut forms = Vec::new();
        for form in draft.read().named_actions().map(Action::resource_form) {
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
        forms
    });
    let resources = Signal::derive(move || {
        let every = |form: &String| {
            let segments: Vec<_> = form.split(':').map(|it| if it.starts_with('<') { "*" } else { it }).collect();
            Suggestion::new(format!("krn:capstan:{}", segments.join(":")), "")
        };
        [Suggestion::new("*", "Everything")].into_iter().chain(forms.read().iter().map(every)).collect()
    });
    let help = move || {
        let forms = forms.get();
        let is_short = (1..=AT_A_GLANCE).contains(&forms.len());
        let form = |form: &String| view! { <code class="block text-ink">{format!("krn:capstan:{form}")}</code> };
        is_short.then(|| ("These actions are checked on", forms.iter().map(form).collect_view()))
    };
    view! {
        <div class="mt-1 mb-1 grid items-start gap-x-4 gap-y-3 @md:grid-cols-[7rem_minmax(0,1fr)]">
            <SelectField field=field.key("effect") caption=Caption::new("Effect") options=choices(["Allow".into(), "Deny".into()]) />
            <NamesField
                field=field.key("actions")
                caption=Caption::new("Actions")
                suggestions=action_suggestions()
                placeholder="Search, or type a pattern such as *:List*"
            />
            <div class="flex min-w-0 flex-col gap-2 @md:col-start-2">
                <NamesField
                    field=field.key("resources")
                    caption=Caption::new("Resources").hint("* matches within a segment. At the end it covers all below, too.")
                    suggestions=resources
                    placeholder="Choose, or type a KRN"
                />
                <p class="text-xs text-muted wrap-anywhere empty:hidden">{help}</p>
                {composer(field.key("resources"))}
            </div>
        </div>
    }
    .into_any()
}

/// By area, each led by its wildcard. Reserved actions do nothing yet, so areas with only those come last.
fn action_suggestions() -> Vec<Suggestion> {
    let area_of = |action: &Action| action.name().split(':').next().unwrap_or_default();
    let mut suggestions = vec![Suggestion::new("*", "Every action")];
    for (index, first) in Action::ALL.iter().enumerate() {
        let area = area_of(first);
        if Action::ALL[..index].iter().all(|earlier| area_of(earlier) != area) {
            let within = |name: String, hint: &str| Suggestion { name, hint: hint.into(), group: area.into() };
            suggestions.push(within(format!("{area}:*"), "Every action of this area"));
            let actions = Action::ALL.iter().filter(|action| area_of(action) == area);
            suggestions.extend(actions.map(|action| within(action.name().into(), action.summary())));
        }
    }
    suggestions
}
