//! What came of trying a credential.

use leptos::{prelude::*, task::spawn_local};
use model::{
    Problem,
    kubeconfig::{Check, MissingRight},
    operation::CheckKubeconfig,
};

use crate::{
    data::{call, use_hydrated},
    kit::{Button, Glyph, Notice, Tone},
};

#[derive(Clone, Default, PartialEq)]
pub enum Trial {
    #[default]
    NotRun,
    Running,
    Done(Result<Check, Problem>),
}

/// The button that starts a check, and its outcome.
pub fn trial_view(trial: RwSignal<Trial>, disabled: Signal<Option<String>>, start: Callback<()>) -> AnyView {
    let busy = Signal::derive(move || *trial.read() == Trial::Running);
    let outcome = move || match trial.get() {
        Trial::Done(Ok(check)) => Some(report(check)),
        Trial::Done(Err(Problem { title, detail, .. })) => {
            Some(view! { <Notice tone=Tone::Bad title>{detail}</Notice> }.into_any())
        }
        Trial::NotRun | Trial::Running => None,
    };
    view! {
        <div>
            <Button icon=Glyph::PULSE busy disabled on_click=start>"Check connection"</Button>
            <div class="flex flex-col gap-2 *:first:mt-2" role="status" aria-label="Result of the check">{outcome}</div>
        </div>
    }
    .into_any()
}

fn report(Check { reachable, fault, server_version, cluster_api, missing_rights }: Check) -> AnyView {
    let kubernetes = server_version.map(|version| format!("Kubernetes {version}. ")).unwrap_or_default();
    let (tone, title, words) = match (fault, cluster_api) {
        (Some(fault), _) if reachable => (Tone::Bad, "Not usable", fault),
        (Some(fault), _) => (Tone::Bad, "Not connected", fault),
        (None, None) => (Tone::Warn, "Connected", "Cluster API is not installed.".into()),
        (None, Some(version)) if missing_rights.is_empty() => (
            Tone::Good,
            "Connected",
            format!("Cluster API {version}. The credential has every right that Capstan uses."),
        ),
        (None, Some(version)) => (Tone::Good, "Connected", format!("Cluster API {version}.")),
    };
    let right = |MissingRight { resource, verbs }| view! { <li><code class="text-xs">{resource}</code>": "{verbs.join(", ")}</li> };
    let missing = (!missing_rights.is_empty()).then(|| {
        view! {
            <Notice tone=Tone::Warn title="Missing rights">
                "What needs them will not work."
                <ul class="mt-1">{missing_rights.into_iter().map(right).collect_view()}</ul>
            </Notice>
        }
    });
    view! { <Notice tone title>{kubernetes + &words}</Notice>{missing} }.into_any()
}

/// Checks a registered supervisor as soon as it is shown.
pub fn stored(name: String) -> AnyView {
    let (trial, hydrated) = (RwSignal::new(Trial::NotRun), use_hydrated());
    let start = Callback::new(move |()| {
        let operation = CheckKubeconfig { name: name.clone() };
        trial.set(Trial::Running);
        spawn_local(async move { _ = trial.try_set(Trial::Done(call(&operation, &()).await)) });
    });
    Effect::new(move |_| hydrated.get().then(|| start.run(())));
    view! {
        <p class="text-muted">"Capstan connects with this credential and asks what it may do. Nothing is changed."</p>
        {trial_view(trial, Signal::stored(None), start)}
    }
    .into_any()
}
