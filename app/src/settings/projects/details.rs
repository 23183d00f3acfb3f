//! A project's members, its ranges with how much of them is used, and the way to its clusters.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    access::Action,
    operation::{GetFreeCidrs, GetProject},
    project::{Network, ProjectRow, RangeUse},
    supervisor_title,
};

use super::parts;
use crate::{
    clusters::creation_blocker,
    data::{use_live, use_live_when},
    form::when,
    kit::{Badge, Gauge, Glyph, LinkButton, Loaded, Notice, Tone, Variant},
    shell::use_session,
    supervisors::namespace_url,
    text, urls,
};

/// Beyond this, the exact number of blocks says nothing.
const COUNTLESS: u64 = 1_000_000_000;

pub fn details(key: &str) -> AnyView {
    let (supervisor, namespace) = parts(key);
    let live = use_live(move || GetProject { supervisor: supervisor.clone(), namespace: namespace.clone() });
    view! { <Loaded live inline=true let:project>{body(project)}</Loaded> }.into_any()
}

fn body(project: Memo<Arc<ProjectRow>>) -> AnyView {
    let (first, session) = (project.get_untracked(), use_session());
    let free = use_live_when(move || {
        let ProjectRow { supervisor, namespace, supervisor_gone, .. } = &**project.read();
        (!supervisor_gone).then(|| GetFreeCidrs { supervisor: supervisor.clone(), namespace: namespace.clone() })
    });
    let gone = || {
        view! {
            <Notice tone=Tone::Warn title="Its supervisor is gone.">
                "It has been removed or disabled. The project applies again once a supervisor has that name."
            </Notice>
        }
        .into_any()
    };
    let create = move || {
        let ProjectRow { supervisor, namespace, .. } = &*project.get_untracked();
        let href = urls::with_query(&urls::create_cluster(supervisor), &[("namespace", namespace)]);
        let disabled = Signal::derive(move || creation_blocker(&session.supervisor(&project.read().supervisor)?));
        view! { <LinkButton href variant=Variant::Primary icon=Glyph::PLUS disabled>"Create cluster"</LinkButton> }
            .into_any()
    };
    let can_create = move || project.read().allows(Action::ClusterCreate) && !project.read().supervisor_gone;
    let range = move |network: Network| {
        let view = move || match project.read().range(network) {
            None => view! { <p class="text-muted">"None. Each cluster chooses its own."</p> }.into_any(),
            Some((range, prefix)) => view! {
                <p>
                    <code>{range.to_owned()}</code>
                    <span class="text-muted">{format!(", a /{prefix} for each cluster")}</span>
                </p>
                {free.data().and_then(|free| free.of(network).map(usage))}
                {free.problem().map(|problem| view! { <p class="text-xs text-muted">{problem.detail}</p> })}
            }
            .into_any(),
        };
        view.into_any()
    };
    let description = move || Some(project.read().description.clone()).filter(|text| !text.is_empty());
    view! {
        {when(move || project.read().supervisor_gone, gone)}
        {move || description().map(|text| view! { <p class="wrap-anywhere">{text}</p> })}
        <div class="flex flex-wrap gap-2">
            <LinkButton href=namespace_url(&first.supervisor, &first.namespace) icon=Glyph::CLUSTER>
                {move || text::counted(project.read().clusters, "cluster")}
            </LinkButton>
            {when(can_create, create)}
        </div>
        <dl class="flex flex-col divide-y border-t">
            {fact("Supervisor", supervisor_title(&first.supervisor).to_owned().into_any())}
            {fact("Users", (move || names(&project.read().users)).into_any())}
            {fact("Groups", (move || names(&project.read().groups)).into_any())}
            {fact("Pod range", range(Network::Pods))}
            {fact("Service range", range(Network::Services))}
        </dl>
    }
    .into_any()
}

fn fact(title: &'static str, value: AnyView) -> AnyView {
    view! {
        <div class="flex gap-4 py-3">
            <dt class="w-24 shrink-0 text-muted">{title}</dt>
            <dd class="flex min-w-0 flex-1 flex-col gap-1.5 wrap-anywhere">{value}</dd>
        </div>
    }
    .into_any()
}

fn names(names: &[String]) -> AnyView {
    let badges = names.iter().cloned().map(|name| view! { <Badge>{name}</Badge> }).collect_view();
    view! { <p class="flex flex-wrap gap-1 text-muted">{names.is_empty().then_some("None")}{badges}</p> }.into_any()
}

fn usage(RangeUse { blocks, used_blocks, next, exhausted, .. }: &RangeUse) -> AnyView {
    let count = |count: u64| if count > COUNTLESS { "over a billion".into() } else { text::grouped(count as usize) };
    let outlook = next.as_ref().map_or("None is free.".into(), |block| format!("The next is {block}."));
    let words = format!("Blocks in use: {} of {}. {outlook}", count(*used_blocks), count(*blocks));
    view! {
        <Gauge part=*used_blocks whole=*blocks tone=if *exhausted { Tone::Warn } else { Tone::Busy } />
        <p class="text-xs text-muted">{words}</p>
    }
    .into_any()
}
