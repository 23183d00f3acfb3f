//! The wizard's page: its frame, its buttons, and which fields each step shows.

use leptos::prelude::*;
use model::supervisor_title;

use super::{
    basics::basics,
    classes::ClassPicker,
    machines::{control_plane, workers},
    network::{addons, network},
    review::Review,
    state::Creation,
    step::{Outline, Step},
};
use crate::{
    data::use_hydrated,
    form::{STEP_HEADING, StepLink, Wizard, document, each, focus, schema::Node, when},
    kit::{Button, Dialog, Glyph, Icon, LinkButton, Notice, PageHeader, Tone, Variant},
};

pub fn page(supervisor: String) -> AnyView {
    let subtitle = format!("On supervisor {}", supervisor_title(&supervisor));
    let creation = Creation::new(supervisor);
    let (picker, review, step) = (ClassPicker::new(creation), Review::new(creation), creation.step);

    let steps = Memo::new(move |_| {
        let with_errors: Vec<Step> = creation.form.errors.read().iter().map(|error| creation.step_of(error)).collect();
        let link = |to: Step| StepLink {
            title: to.title(),
            href: (to == Step::Class || creation.outline().is_some()).then(|| creation.step_url(to)),
            is_open: to == step.get(),
            has_errors: with_errors.contains(&to),
        };
        creation.steps().into_iter().map(link).collect::<Vec<_>>()
    });
    let next = move |()| match (step.get(), creation.steps().into_iter().find(|next| *next > step.get())) {
        (Step::Class, _) => picker.advance(),
        (_, Some(next)) => creation.advance(next),
        (_, None) => {}
    };
    let open_step = move || match step.get() {
        Step::Class => Some(Step::Class.slug().to_owned()),
        step => creation.outline().map(|_| format!("{} {}", step.slug(), creation.revision.get())),
    };
    let body = move |_| match (step.get(), creation.outline()) {
        (Step::Class, _) => picker.view(),
        (Step::Review, Some(_)) => review.view(),
        (step, Some(outline)) => fields(creation, &outline, step),
        (_, None) => ().into_any(),
    };
    let loading = || {
        view! {
            <p class="late flex items-center justify-center gap-2 py-16 text-muted no-js:hidden" role="status">
                <Icon glyph=Glyph::PROGRESS class="animate-spin" />
                "Loading…"
            </p>
        }
        .into_any()
    };
    let class = move || creation.chosen.get().map(|(_, name)| format!(", from class {name}"));
    view! {
        <div class="flex max-w-5xl flex-col gap-5">
            <PageHeader title="Create a cluster" actions=move || discard(creation)>{subtitle}{class}</PageHeader>
            <div class="hidden no-js:block">
                <Notice tone=Tone::Warn title="Creating a cluster needs JavaScript.">
                    "Turn it on, or send the cluster to the REST API."
                </Notice>
            </div>
            <Wizard
                steps
                purpose=Signal::derive(move || step.get().words()[2])
                on_next=next
                buttons=move || buttons(creation, review)
            >
                {class_trouble(creation)}
                {stray_errors(creation)}
                {each(move || open_step().into_iter().collect(), body)}
                {when(move || open_step().is_none(), loading)}
            </Wizard>
        </div>
    }
    .into_any()
}

fn fields(creation: Creation, outline: &Outline, step: Step) -> AnyView {
    let variables = Node::variables(creation.form.field("variables"), outline.variables.clone());
    let placed = variables.properties(&outline.variables_on(step), |section| Step::of_section(section).is_some());
    let fields = match step {
        Step::Basics => basics(creation, outline, placed),
        Step::ControlPlane => control_plane(creation, outline, variables, placed),
        Step::Workers => workers(creation, outline, variables, placed),
        Step::Network => network(creation.form, creation.projects, variables, placed),
        Step::Addons => addons(creation.form, outline),
        Step::Class | Step::Variables | Step::Review => placed,
    };
    view! { <div class="fields">{fields}</div> }.into_any()
}

fn buttons(creation: Creation, review: Review) -> AnyView {
    let step = creation.step;
    let previous = Memo::new(move |_| creation.steps().into_iter().rfind(|previous| *previous < step.get()));
    let back = move || {
        let href = Signal::derive(move || creation.step_url(previous.get().unwrap_or(Step::Class)));
        view! { <LinkButton href icon=Glyph::CHEVRON_LEFT>"Back"</LinkButton> }.into_any()
    };
    let can_skip =
        move || step.get() != Step::Class && creation.steps().iter().filter(|later| **later > step.get()).count() > 1;
    let skip = move || {
        view! {
            <Button variant=Variant::Ghost on_click=move |()| creation.advance(Step::Review)>"Skip to review"</Button>
        }
        .into_any()
    };
    let next = || view! { <Button variant=Variant::Primary submit=true>"Next"</Button> }.into_any();
    view! {
        {when(move || previous.get().is_some(), back)}
        <span class="flex-1"></span>
        {when(can_skip, skip)}
        {when(move || step.get() != Step::Review, next)}
        {when(move || step.get() == Step::Review, move || review.create_button())}
    }
    .into_any()
}

fn discard(creation: Creation) -> AnyView {
    let (hydrated, open) = (use_hydrated(), RwSignal::new(false));
    let ask = move || {
        view! {
            <Button variant=Variant::Ghost icon=Glyph::TRASH on_click=move |()| open.set(true)>"Discard draft"</Button>
        }
        .into_any()
    };
    let confirm = move |()| {
        open.set(false);
        creation.discard();
        focus::soon(STEP_HEADING.into());
    };
    let class = move || creation.drafted_class().map(|(_, name)| name);
    view! {
        {when(move || hydrated.get() && creation.drafted_class().is_some(), ask)}
        <Dialog open title="Discard the draft?">
            <p class="p-4">"Everything that you entered for this "{class}" cluster is lost."</p>
            <div class="flex justify-end gap-2 px-4 pb-4">
                <Button on_click=move |()| open.set(false)>"Keep"</Button>
                <Button variant=Variant::Primary on_click=confirm>"Discard"</Button>
            </div>
        </Dialog>
    }
    .into_any()
}

/// The class has gone, or has stopped being usable, since it was chosen.
fn class_trouble(creation: Creation) -> AnyView {
    let class = creation.live_class;
    let trouble = move || {
        let reason = class.problem().map(|problem| problem.detail).or_else(|| class.data()?.summary.unusable.clone());
        reason.filter(|_| !class.pending()).into_iter().collect()
    };
    each(trouble, |reason| {
        view! { <Notice tone=Tone::Warn title="This class cannot be used.">{reason}</Notice> }.into_any()
    })
}

/// The open step's errors that none of its fields shows. The review lists every error itself.
fn stray_errors(creation: Creation) -> AnyView {
    let lines = move || {
        let (step, mut errors) = (creation.step.get(), creation.form.stray_errors());
        errors.retain(|error| step != Step::Review && creation.step_of(error) == step);
        let line = |field: &str, message: &str| match step {
            Step::Class => message.to_owned(),
            _ => format!("{}: {message}", document::printable(field)),
        };
        let lines: Vec<_> = errors.iter().map(|error| line(&error.field, &error.message)).collect();
        (!lines.is_empty()).then(|| lines.join("\n")).into_iter().collect()
    };
    each(lines, |lines| {
        view! {
            <div class="rounded-lg whitespace-pre-line" role="alert" tabindex="-1" data-invalid>
                <Notice tone=Tone::Bad>{lines}</Notice>
            </div>
        }
        .into_any()
    })
}
