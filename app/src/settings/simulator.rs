//! May this user do this to that, and which statement decides? The question is in the URL.

use leptos::prelude::*;
use leptos_router::{NavigateOptions, hooks::use_navigate};
use model::{
    FieldError,
    access::Action,
    iam::{Decision, Question, Ruling},
    operation::Simulate,
};
use serde_json::{Value, json};

use super::{
    policies::policy_url,
    statements::{placeholder_fault, statement_view},
    suggestions,
};
use crate::{
    data::use_hydrated,
    form::{Binding, Caption, Notation, SelectField, Submission, SubmitForm, TextField, plain},
    kit::{Card, Notice, PageHeader, Tone},
    listing::Listing,
    shell::use_session,
    urls,
};

const PARAMETERS: [&str; 3] = ["user", "action", "resource"];

pub(super) fn page() -> AnyView {
    let (listing, hydrated, navigate) = (Listing::new(urls::settings("simulator")), use_hydrated(), use_navigate());
    let in_url = Memo::new(move |_| PARAMETERS.map(|name| listing.get(name).unwrap_or_default()));
    let submission = Submission::new(document(in_url.get_untracked()));
    let fields @ [username, action, resource] =
        ["username", "action", "resource"].map(|key| submission.form.field(key));
    let typed = Memo::new(move |_| fields.map(|field| field.get().as_ref().map(plain).unwrap_or_default()));
    let answer = RwSignal::new(None::<([String; 3], Decision)>);

    let ask = move || {
        let asked = typed.get();
        let [username, action, resource] = asked.clone();
        let no_user = username.is_empty().then(|| FieldError::new("username", "Name a user."));
        let unfilled = placeholder_fault(&resource).map(|fault| FieldError::new("resource", fault));
        answer.set(None);
        match no_user.into_iter().chain(unfilled).collect::<Vec<_>>() {
            faults if !faults.is_empty() => submission.refuse(faults),
            _ => submission.send_body(Simulate {}, Question { username, action, resource }, move |decision| {
                answer.try_set(Some((asked, decision)));
            }),
        }
    };
    Effect::new(move || {
        let question = in_url.get();
        if hydrated.get() {
            let is_whole = question.iter().all(|part| !part.is_empty());
            submission.form.document.set(document(question));
            untrack(|| is_whole.then(ask));
        }
    });
    let on_submit = move |()| match typed.get() {
        question if question == in_url.get() || question.iter().any(String::is_empty) => ask(),
        question => {
            let query: Vec<_> = PARAMETERS.into_iter().zip(question.iter().map(String::as_str)).collect();
            let options = NavigateOptions { resolve: false, scroll: false, ..NavigateOptions::default() };
            navigate(&urls::with_query(&urls::settings("simulator"), &query), options);
        }
    };

    let choose = move |chosen: Option<Value>| {
        if let Some(known) = chosen.as_ref().and_then(|name| Action::from_name(name.as_str()?)) {
            resource.set(prefilled(known, &typed.get()[2]).into());
        }
        action.put(chosen);
    };
    let option = |action: &Action| (action.name().into(), format!("{} – {}", action.name(), action.summary()));
    let options: Vec<_> = Action::ALL.iter().map(option).collect();
    let users = suggestions::users();
    let suggestions = Signal::derive(move || users.read().iter().map(|user| user.name.clone()).collect());
    // An answer is shown only under the question that it answers.
    let decision = Memo::new(move |_| answer.get().filter(|(asked, _)| *asked == typed.get()).map(|(_, it)| it));
    view! {
        <div class="flex max-w-4xl flex-col gap-4">
            <PageHeader title="Simulator">"May this user do this to that, and which statement decides?"</PageHeader>
            <div class="card">
                <SubmitForm submission submit="Check" on_submit>
                    <div class="fields">
                        <TextField field=username caption=Caption::new("User") notation=Notation::Word suggestions />
                        <SelectField
                            field=action
                            caption=Caption::new("Action")
                            options
                            binding=Binding::new(move || action.get(), choose)
                        />
                    </div>
                    <TextField
                        field=resource
                        caption=Caption::new("Resource").hint("The KRN of one thing, which need not exist. Put a name in place of each <placeholder>.")
                        notation=Notation::Word
                    />
                </SubmitForm>
            </div>
            <div role="status" aria-label="Verdict">{move || decision.get().map(verdict)}</div>
            {move || decision.get().map(|decision| rulings(decision.statements))}
        </div>
    }
    .into_any()
}

fn document([username, action, resource]: [String; 3]) -> Value {
    let action = if action.is_empty() { Action::ClusterGet.name().into() } else { action };
    let known = Action::from_name(&action);
    let resource = known.filter(|_| resource.is_empty()).map_or(resource, |action| prefilled(action, ""));
    json!({"username": username, "action": known.map_or(action, |known| known.name().into()), "resource": resource})
}

/// The action's form of KRN, with the names that the last one gave.
fn prefilled(action: Action, last: &str) -> String {
    let (form, last) = (action.resource_form(), Vec::from_iter(last.split(':').skip(2)));
    let form = Vec::from_iter(form.split(':'));
    let filled = form.chunks(2).map(|pair| {
        let given = last.chunks_exact(2).find(|given| given[0] == pair[0] && pair[1].starts_with('<'));
        given.unwrap_or(pair).join(":")
    });
    format!("krn:capstan:{}", filled.collect::<Vec<_>>().join(":"))
}

fn verdict(Decision { allowed, reason, .. }: Decision) -> AnyView {
    let (tone, title) = if allowed { (Tone::Good, "Allowed") } else { (Tone::Bad, "Denied") };
    view! { <Notice tone title>{reason}</Notice> }.into_any()
}

fn rulings(mut rulings: Vec<Ruling>) -> AnyView {
    let may_read = use_session().may(Action::IamListPolicies);
    let item = move |Ruling { policy, via, index, statement }| {
        view! {
            <li class="flex flex-col gap-1.5 px-4 py-3">
                <p class="wrap-anywhere">
                    {format!("Statement {} of ", index + 1)}
                    <a class="font-medium" class:link=may_read href=may_read.then(|| policy_url(&policy))>{policy.clone()}</a>
                    {format!(", held {via}")}
                </p>
                {statement_view(&statement)}
            </li>
        }
    };
    let card = move |title, rulings: Vec<Ruling>| {
        (!rulings.is_empty()).then(|| {
            view! { <Card title><ul class="divide-y">{rulings.into_iter().map(item).collect_view()}</ul></Card> }
        })
    };
    let others = rulings.split_off(rulings.len().min(1));
    (card("Deciding statement", rulings), card("Other statements that have a say", others)).into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_action_keeps_the_names_that_fit_its_form() {
        let cluster = "krn:capstan:supervisor:eu:project:web:cluster:shop";
        assert_eq!(prefilled(Action::ClusterList, cluster), cluster);
        assert_eq!(prefilled(Action::DiscoveryListNamespaces, cluster), "krn:capstan:supervisor:eu:discovery:*");
        assert_eq!(prefilled(Action::IamUpdateGroup, cluster), "krn:capstan:group:<group>");
        for action in Action::ALL {
            assert_eq!(prefilled(*action, ""), format!("krn:capstan:{}", action.resource_form()));
        }
    }
}
