//! How far a cluster has come towards what was asked for.

use leptos::prelude::*;
use model::{ClusterDetail, HealthState, Milestone, MilestoneState, Timestamp};

use super::{Caveats, Detail, ago, machines::Machines, meaning, whereabouts};
use crate::{
    clusters::look,
    data::use_now,
    kit::{Card, Gauge, Glyph, Icon, LinkButton, PageHeader, Tone, Variant},
    listing::Listing,
    recent::ClusterId,
    text,
};

#[derive(Clone, PartialEq)]
struct Outlook {
    heading: String,
    status: String,
    tone: Tone,
    glyph: Glyph,
}

fn outlook(detail: &ClusterDetail) -> Outlook {
    let (name, health) = (&detail.cluster.name, &detail.cluster.health);
    let next = detail.timeline.milestones.iter().find(|milestone| milestone.state != MilestoneState::Done);
    let reason = health.reason.clone();
    let (state, predicate, status) = match health.state {
        _ if detail.timeline.done => (HealthState::Healthy, "available".into(), "Every machine is as asked.".into()),
        HealthState::Healthy => {
            (HealthState::Progressing, "settling".into(), "Checking that its machines stay as asked.".into())
        }
        HealthState::Progressing | HealthState::Unknown => {
            let predicate = match health.word.to_ascii_lowercase() {
                _ if health.state == HealthState::Unknown => "waiting for Cluster API".into(),
                word if word == "creating" => "being created".into(),
                word if word == "deleting" => "being deleted".into(),
                word => word,
            };
            let step = next.map(|milestone| format!("Next: {}", milestone.title));
            (health.state, predicate, reason.or(step).unwrap_or_else(|| meaning(health).into()))
        }
        state => (state, state.key().into(), reason.unwrap_or_else(|| meaning(health).into())),
    };
    // Stale data must not spin as though it were moving.
    let (tone, glyph) = if detail.cluster.stale_since.is_some() { (Tone::Neutral, Glyph::CLOCK) } else { look(state) };
    Outlook { heading: format!("{name} is {predicate}"), status, tone, glyph }
}

pub fn page(id: ClusterId, detail: Detail) -> AnyView {
    let outlook = Memo::new(move |_| outlook(&detail.read()));
    let milestones = Memo::new(move |_| detail.read().timeline.milestones.clone());
    let is_done = Memo::new(move |_| detail.read().timeline.done);
    let (href, place) = (id.url(), whereabouts(&id));
    let link = move || {
        let (variant, title) =
            if is_done.get() { (Variant::Primary, "Open cluster") } else { (Variant::Secondary, "Cluster details") };
        view! { <LinkButton href=href.clone() variant icon=Glyph::ARROW_RIGHT>{title}</LinkButton> }
    };
    let status = move || {
        let Outlook { heading, status, tone, glyph } = outlook.get();
        view! {
            <Icon glyph class=spinning(tone) />
            <p><span class="sr-only">{heading + ". "}</span>{status}</p>
        }
    };
    let progress = move || {
        let (total, tone) = (milestones.read().len(), outlook.read().tone);
        let done = milestones.read().iter().filter(|milestone| milestone.state == MilestoneState::Done).count();
        view! {
            <span class="shrink-0">{format!("{done} of {}", text::counted(total, "step"))}</span>
            <Gauge part=done as u64 whole=total as u64 tone />
        }
    };
    let steps = move || {
        let Outlook { tone, glyph, .. } = outlook.get();
        milestones.get().into_iter().map(|milestone| step(milestone, tone, glyph)).collect_view()
    };
    let changing_since = Memo::new(move |_| {
        let health = &detail.read().cluster.health;
        health.since.filter(|_| outlook.read().tone == Tone::Busy && health.state == HealthState::Progressing)
    });
    let aside = move || {
        view! {
            <div class="flex w-72 max-w-full items-center justify-end gap-3 text-xs text-muted tabular-nums">
                {move || changing_since.get().map(stopwatch)}
                {progress}
            </div>
        }
    };
    view! {
        <PageHeader title=Signal::derive(move || outlook.read().heading.clone()) actions=move || link>{place}</PageHeader>
        <div class=move || outlook.read().tone.on("notice px-4 py-3") role="status" aria-label="Progress">{status}</div>
        <Caveats detail />
        <Card title="Timeline" aside><ol class="timeline">{steps}</ol></Card>
        <Machines listing=Listing::new(id.timeline_url()) detail />
    }
    .into_any()
}

fn spinning(tone: Tone) -> &'static str {
    if tone == Tone::Busy { "animate-spin" } else { "" }
}

fn stopwatch(since: Timestamp) -> AnyView {
    let now = use_now();
    view! { <span class="shrink-0">{move || text::elapsed(since, now.get())}</span> }.into_any()
}

/// The step being worked on looks like the cluster as a whole, so a stuck one does not spin.
fn step(Milestone { title, state, detail, at }: Milestone, tone: Tone, glyph: Glyph) -> AnyView {
    let (tone, glyph, word) = match state {
        MilestoneState::Done => (Tone::Good, Glyph::CHECK_CIRCLE, "Done"),
        MilestoneState::Waiting => (Tone::Neutral, Glyph::CIRCLE, "Waiting"),
        MilestoneState::Active => (tone, glyph, "In progress"),
        MilestoneState::Blocked => (tone, glyph, "Blocked"),
    };
    let when = at.filter(|_| state == MilestoneState::Done).map(|at| view! { " "{ago(Some(at), " ago")} });
    view! {
        <li class=tone.on("step") aria-current=matches!(state, MilestoneState::Active | MilestoneState::Blocked).then_some("step")>
            <Icon glyph class=spinning(tone) />
            <div class="min-w-0 flex-1 wrap-anywhere">
                <p class=if state == MilestoneState::Waiting { "text-muted" } else { "font-medium" }>{title}</p>
                <p class="text-muted">{detail}</p>
            </div>
            <span class="shrink-0 text-xs leading-5 text-muted">{word}{when}</span>
        </li>
    }
    .into_any()
}
