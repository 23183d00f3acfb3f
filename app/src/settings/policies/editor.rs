//! One policy: made, copied, changed or only read.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    Problem,
    access::Action,
    iam::{NewPolicy, PolicyChange, PolicyRow},
    operation::{CreatePolicy, GetPolicy, UpdatePolicy},
};
use serde_json::json;

use crate::{
    data::use_live,
    form::{Caption, Form, Notation, Submission, SubmitForm, TextField, plain, when},
    kit::{
        Badge, Card, CopyButton, Glyph, LinkButton, Loaded, PageHeader, Panel, ProblemState, Tone, Variant, use_toasts,
    },
    settings::{
        list::holds,
        statements::{Statements, blank_statement, statement_list},
    },
    shell::use_session,
    urls,
};

type Policy = Memo<Arc<PolicyRow>>;

pub fn copy(panel: Panel, name: String) -> AnyView {
    let live = use_live(move || GetPolicy { name: name.clone() });
    view! { <Loaded live let:policy>{create(panel, Some(&policy.get_untracked()))}</Loaded> }.into_any()
}

pub fn create(panel: Panel, original: Option<&PolicyRow>) -> AnyView {
    if !use_session().may(Action::IamCreatePolicy) {
        return view! { <ProblemState problem=Problem::new(403, "You may not create policies.") /> }.into_any();
    }
    let submission = Submission::new(match original {
        Some(it) => json!({"description": it.description, "statements": it.statements}),
        None => json!({"statements": [blank_statement()]}),
    });
    let (form, toasts) = (submission.form, use_toasts());
    let statements = Statements::new(form.field("statements"));
    let on_submit = move |()| match statements.checked() {
        Err(faults) => submission.refuse(faults),
        Ok(statements) => {
            let body = NewPolicy { name: text(form, "name"), description: text(form, "description"), statements };
            submission.send_body(CreatePolicy {}, body, move |policy| {
                toasts.show(Tone::Good, format!("Created policy {}.", policy.name));
                panel.close();
            });
        }
    };
    let subtitle = original
        .map_or("It does nothing until a user or a group holds it.".into(), |it| format!("A copy of {}.", it.name));
    view! {
        <div class="flex max-w-4xl flex-col gap-4">
            <PageHeader title="Create policy">{subtitle}</PageHeader>
            <section class="card" aria-labelledby="definition">
                <h2 id="definition" class="sr-only">"Definition"</h2>
                <SubmitForm submission submit="Create policy" on_submit on_cancel=move |()| panel.close()>
                    <div class="fields">
                        <TextField field=form.field("name") caption=Caption::new("Name").required() notation=Notation::Word />
                        <TextField field=form.field("description") caption=Caption::new("Description") />
                    </div>
                    {statements.editor("Statements")}
                </SubmitForm>
            </section>
        </div>
    }
    .into_any()
}

pub fn open(panel: Panel, name: String) -> AnyView {
    let live = use_live(move || GetPolicy { name: name.clone() });
    view! { <Loaded live gone="This policy is gone" let:policy>{existing(panel, policy)}</Loaded> }.into_any()
}

fn existing(panel: Panel, policy: Policy) -> AnyView {
    let (first, session) = (policy.get_untracked(), use_session());
    let (title, is_built_in) = (first.name.clone(), first.built_in);
    let copy = move || {
        let href = urls::with_query(&urls::settings("policies"), &[("copy", &first.name)]);
        view! { <LinkButton href icon=Glyph::COPY>"Copy to a new policy"</LinkButton> }.into_any()
    };
    let actions = move || {
        view! {
            <LinkButton href=Signal::derive(move || panel.href("")) icon=Glyph::CHEVRON_LEFT>"All policies"</LinkButton>
            {when(move || session.may(Action::IamCreatePolicy), copy)}
        }
    };
    let badges = move || is_built_in.then(|| view! { <Badge>"Built in"</Badge> });
    let may_edit = move || holds(&policy.read().can, Action::IamUpdatePolicy);
    view! {
        <div class="flex max-w-4xl flex-col gap-4">
            <PageHeader title badges actions>{move || holders(&policy.read())}</PageHeader>
            {when(may_edit, move || edit_form(panel, policy))}
            {when(move || !may_edit(), move || read_only(policy))}
        </div>
    }
    .into_any()
}

fn holders(policy: &PolicyRow) -> String {
    let groups = policy.groups.iter().map(|group| format!("group {group}"));
    match policy.users.iter().cloned().chain(groups).collect::<Vec<_>>() {
        holders if holders.is_empty() => "Attached to no user or group that you may see.".into(),
        holders => format!("Held by {}.", holders.join(", ")),
    }
}

fn read_only(policy: Policy) -> AnyView {
    let text = Signal::derive(move || serde_json::to_string_pretty(&policy.read().statements).unwrap_or_default());
    view! {
        <p class="wrap-anywhere">{move || policy.read().description.clone()}</p>
        <Card title="Statements" aside=move || view! { <CopyButton text what="JSON" variant=Variant::Ghost>"Copy JSON"</CopyButton> }>
            {move || statement_list(&policy.read().statements)}
        </Card>
    }
    .into_any()
}

fn edit_form(panel: Panel, policy: Policy) -> AnyView {
    let (first, toasts) = (policy.get_untracked(), use_toasts());
    let document = json!({"description": first.description, "statements": first.statements});
    let submission = Submission::editing(document, Signal::derive(move || policy.read().etag.clone()));
    let form = submission.form;
    let statements = Statements::new(form.field("statements"));
    let on_submit = move |()| match statements.checked() {
        Err(faults) => submission.refuse(faults),
        Ok(statements) => {
            let body = PolicyChange { description: Some(text(form, "description")), statements: Some(statements) };
            submission.send_body(UpdatePolicy { name: first.name.clone() }, body, move |policy| {
                toasts.show(Tone::Good, format!("Saved policy {}.", policy.name));
                panel.close();
            });
        }
    };
    view! {
        <section class="card" aria-labelledby="definition">
            <h2 id="definition" class="sr-only">"Definition"</h2>
            <SubmitForm submission submit="Save" on_submit on_cancel=move |()| panel.close()>
                <TextField field=form.field("description") caption=Caption::new("Description") />
                {statements.editor("Statements")}
            </SubmitForm>
        </section>
    }
    .into_any()
}

fn text(form: Form, key: &str) -> String {
    form.document.read().get(key).map(plain).unwrap_or_default()
}
