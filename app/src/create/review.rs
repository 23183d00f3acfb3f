//! The last step: a dry run, its manifest, and the button that creates the cluster.

use leptos::{ev, prelude::*, task::spawn_local};
use model::{
    FieldError, Problem,
    operation::{CreateCluster, PreviewCluster},
    spec::{ClusterPreview, ClusterSpec},
};

use super::{spec::at_document_paths, state::Creation, step::Step, summary::summary};
use crate::{
    data::call,
    form::{STEP_HEADING, document, focus, when},
    kit::{Button, CopyButton, Glyph, Icon, Notice, Tone, Variant},
    urls,
};

#[derive(Clone, PartialEq)]
enum Verdict {
    Checking,
    Accepted(ClusterPreview),
    /// The form's errors say why.
    Refused,
    /// For a reason that is in no field.
    Failed(Problem),
}

#[derive(Clone, Copy)]
pub struct Review {
    creation: Creation,
    verdict: RwSignal<Verdict>,
    /// Counts dry runs, so that the answer to an earlier one is ignored.
    attempt: StoredValue<u32>,
    is_creating: RwSignal<bool>,
}

impl Review {
    pub fn new(creation: Creation) -> Self {
        let (verdict, is_creating) = (RwSignal::new(Verdict::Checking), RwSignal::new(false));
        Self { creation, verdict, attempt: StoredValue::new(0), is_creating }
    }

    pub fn view(self) -> AnyView {
        let creation = self.creation;
        let (Some(outline), Some((spec, _))) = (creation.outline(), creation.check()) else { return ().into_any() };
        self.dry_run();
        on_cleanup(move || _ = self.attempt.try_update_value(|attempt| *attempt += 1));
        let file = format!("{}.yaml", spec.name);
        let preview = Memo::new(move |_| match self.verdict.get() {
            Verdict::Accepted(preview) => Some(preview),
            _ => None,
        });
        view! {
            <div class="flex flex-col gap-2 has-[>.sr-only]:absolute" role="status">{move || self.verdict_view()}</div>
            {when(move || !creation.form.errors.read().is_empty(), move || error_list(self))}
            {summary(creation, &spec, &outline)}
            {move || preview.get().map(|preview| manifest(preview.manifest, file.clone()))}
        }
        .into_any()
    }

    pub fn create_button(self) -> AnyView {
        let disabled = Signal::derive(move || match *self.verdict.read() {
            Verdict::Accepted(_) => None,
            Verdict::Checking => Some("The supervisor is still checking the cluster.".to_owned()),
            Verdict::Refused => Some("Correct the errors first.".to_owned()),
            Verdict::Failed(_) => Some("The dry run has to pass first.".to_owned()),
        });
        // The button takes the place of Next, so a double click on that must not create the cluster.
        let ignore_second_click = |event: ev::MouseEvent| {
            if event.detail() > 1 {
                event.stop_propagation();
            }
        };
        view! {
            <div on:click:capture=ignore_second_click>
                <Button variant=Variant::Primary disabled busy=self.is_creating on_click=move |()| self.create()>
                    "Create cluster"
                </Button>
            </div>
        }
        .into_any()
    }

    /// The spec, unless the browser itself finds faults in it.
    fn sendable(self) -> Option<ClusterSpec> {
        let (spec, faults) = self.creation.check()?;
        let passes = faults.is_empty();
        self.creation.form.errors.set(faults);
        if !passes {
            self.verdict.set(Verdict::Refused);
        }
        passes.then_some(spec)
    }

    fn dry_run(self) {
        let Some(spec) = self.sendable() else { return };
        self.verdict.set(Verdict::Checking);
        self.attempt.update_value(|attempt| *attempt += 1);
        let (attempt, supervisor) = (self.attempt.get_value(), self.creation.supervisor.get_value());
        spawn_local(async move {
            let answer = call(&PreviewCluster { supervisor }, &spec).await;
            match answer {
                _ if self.attempt.try_get_value() != Some(attempt) => {}
                Ok(preview) => self.verdict.set(Verdict::Accepted(preview)),
                Err(problem) => self.refuse(problem),
            }
        });
    }

    fn create(self) {
        let Some(spec) = self.sendable() else { return };
        self.is_creating.set(true);
        let (draft, supervisor) = (self.creation.draft(), self.creation.supervisor.get_value());
        spawn_local(async move {
            let timeline = urls::cluster_timeline(&supervisor, &spec.namespace, &spec.name);
            let answer = call(&CreateCluster { supervisor }, &spec).await;
            if let Some(draft) = draft.filter(|_| answer.is_ok()) {
                draft.clear();
            }
            match answer {
                _ if self.is_creating.is_disposed() => {}
                Ok(_) => self.creation.finish(timeline),
                Err(problem) => {
                    self.is_creating.set(false);
                    self.refuse(problem);
                    self.creation.form.focus_error(None);
                }
            }
        });
    }

    fn refuse(self, problem: Problem) {
        let form = self.creation.form;
        form.errors.set(at_document_paths(problem.errors.clone(), &form.document.get_untracked()));
        self.verdict.set(if problem.errors.is_empty() { Verdict::Failed(problem) } else { Verdict::Refused });
    }

    fn again_button(self) -> AnyView {
        let again = move |()| {
            focus::soon(STEP_HEADING.into());
            self.dry_run();
        };
        view! { <div class="mt-2"><Button icon=Glyph::REFRESH on_click=again>"Check again"</Button></div> }.into_any()
    }

    fn verdict_view(self) -> AnyView {
        let warning = |text: String| view! { <Notice tone=Tone::Warn>{text}</Notice> };
        match self.verdict.get() {
            Verdict::Checking => view! {
                <Notice tone=Tone::Busy>"The supervisor is checking the cluster…"</Notice>
            }
            .into_any(),
            Verdict::Accepted(ClusterPreview { warnings, .. }) => view! {
                <Notice tone=Tone::Good title="The dry run passed.">"Nothing has been created yet."</Notice>
                {warnings.into_iter().map(warning).collect_view()}
            }
            .into_any(),
            Verdict::Refused => view! { <span class="sr-only">"The cluster has errors."</span> }.into_any(),
            Verdict::Failed(Problem { title, detail, .. }) => view! {
                <div class="rounded-lg" tabindex="-1" data-invalid>
                    <Notice tone=Tone::Bad title=format!("{title}.")>{detail}{self.again_button()}</Notice>
                </div>
            }
            .into_any(),
        }
    }
}

/// Every error, as a link to its field.
fn error_list(review: Review) -> AnyView {
    let creation = review.creation;
    let in_order = move || {
        let mut errors = creation.form.errors.get();
        errors.sort_by_key(|error| creation.step_of(error) as usize);
        errors
    };
    let is_beyond_the_form = move |error: &FieldError| creation.step_of(error) == Step::Review;
    let item = move |error: FieldError| {
        let (step, place) = (creation.step_of(&error), document::printable(&error.field));
        let seek = move |_| creation.sought.set_value(Some(error.field.clone()));
        let place = match step {
            Step::Review => view! {
                <code class="mr-2 text-xs empty:hidden">{(!place.is_empty()).then_some(place)}</code>
            }
            .into_any(),
            _ => view! {
                <a class="link mr-2" href=creation.step_url(step) on:click=seek>
                    {format!("{}: {place}", step.title())}
                </a>
            }
            .into_any(),
        };
        view! { <li>{place}{error.message}</li> }
    };
    view! {
        <div class="rounded-lg" tabindex="-1" data-invalid>
            <Notice tone=Tone::Bad title="Correct these first.">
                <ul class="mt-1 flex flex-col gap-1" aria-label="Errors">
                    {move || in_order().into_iter().map(item).collect_view()}
                </ul>
                {when(move || in_order().iter().any(is_beyond_the_form), move || review.again_button())}
            </Notice>
        </div>
    }
    .into_any()
}

fn manifest(yaml: String, file: String) -> AnyView {
    let href = format!("data:application/yaml;charset=utf-8,{}", js_sys::encode_uri_component(&yaml));
    let text = yaml.clone();
    view! {
        <div class="min-w-0 rounded-lg border">
            <div class="flex items-center gap-1 border-b py-1 pr-1 pl-3">
                <h3 class="flex-1 font-semibold">"Manifest"</h3>
                <CopyButton text what="manifest">"Copy"</CopyButton>
                <a class="button ghost" href=href download=file aria-label="Download manifest">
                    <Icon glyph=Glyph::DOWNLOAD />
                    "Download"
                </a>
            </div>
            <pre
                class="max-h-128 overflow-auto rounded-b-lg bg-sunken p-3 font-mono text-xs/5 -outline-offset-2"
                tabindex="0"
                role="region"
                aria-label="Manifest"
            >
                {yaml}
            </pre>
        </div>
    }
    .into_any()
}
