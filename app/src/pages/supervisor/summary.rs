//! The Summary tab. A card with nothing to show is left out.

use std::sync::Arc;

use leptos::prelude::*;
use model::{Capacity, NodeRollup, SupervisorSummary, VmClass};

use crate::{
    clusters::{ClusterTable, Columns, HealthFilters, NoClusters},
    kit::{Card, Gauge, Notice, Tile, Tone},
    listing::{Listing, SearchForm},
    supervisors::trouble_notice,
    text::{self, ABSENT},
};

pub fn panel(listing: Listing, summary: Memo<Arc<SupervisorSummary>>) -> AnyView {
    let supervisor = Memo::new(move |_| summary.read().supervisor.clone());
    let notices = move || {
        let supervisor = supervisor.get();
        let warning = |warning: &String| {
            let warning = warning.clone();
            view! { <Notice tone=Tone::Warn>{warning}</Notice> }
        };
        // With no clusters, their card says the same.
        let trouble = trouble_notice(&supervisor).filter(|_| supervisor.clusters > 0);
        (trouble, supervisor.warnings.iter().map(warning).collect_view())
    };
    let nodes = Memo::new(move |_| summary.read().nodes.filter(|nodes| nodes.total > 0));
    let offers = Memo::new(move |_| {
        let summary = summary.read();
        let plain = |names: &[String]| names.iter().map(|name| (name.clone(), String::new())).collect::<Vec<_>>();
        [
            ("Kubernetes Versions", plain(&summary.kubernetes_versions)),
            ("Availability Zones", plain(&summary.availability_zones)),
            ("VM Classes", summary.vm_classes.iter().map(|class| (class.name.clone(), size(class))).collect()),
        ]
    });
    view! {
        {notices}
        {move || nodes.get().map(tiles)}
        <TenantClusters listing summary />
        <div class="grid gap-4 empty:hidden md:grid-cols-3">
            {move || offers.get().into_iter().filter(|(_, items)| !items.is_empty()).map(offer).collect_view()}
        </div>
    }
    .into_any()
}

fn tiles(nodes: NodeRollup) -> AnyView {
    let not_ready = nodes.total.saturating_sub(nodes.ready);
    let (tone, readiness) = match not_ready {
        0 => (Tone::Good, "All ready".to_owned()),
        _ => (Tone::Warn, format!("{} ready, {not_ready} not ready", nodes.ready)),
    };
    view! {
        <section aria-label="The supervisor's own nodes">
            <div class="grid grid-cols-2 gap-3 lg:grid-cols-4">
                <Tile label="Nodes" value=text::grouped(nodes.total)>
                    <Gauge part=nodes.ready as u64 whole=nodes.total as u64 tone />
                    {readiness}
                </Tile>
                {capacity("CPU", nodes.cpu_millicores, text::cores)}
                {capacity("Memory", nodes.memory_bytes, text::bytes)}
                {capacity("Storage (raw)", nodes.storage_bytes, text::bytes)}
            </div>
            <p class="mt-2 text-xs text-faint">
                "The capacity of the supervisor's own nodes, and the share of it that pods may be given. This is not usage."
            </p>
        </section>
    }
    .into_any()
}

fn capacity(label: &'static str, Capacity { capacity, allocatable }: Capacity, unit: fn(u64) -> String) -> AnyView {
    let value = if capacity == 0 { ABSENT.into() } else { unit(capacity) };
    let share = match (capacity, allocatable) {
        (0, _) => "No node reports it".into_any(),
        (_, 0) => "No allocatable share reported".into_any(),
        _ => view! {
            <Gauge part=allocatable whole=capacity tone=Tone::Busy />
            {format!("{} allocatable", unit(allocatable))}
        }
        .into_any(),
    };
    view! { <Tile label value>{share}</Tile> }.into_any()
}

#[component]
fn TenantClusters(listing: Listing, summary: Memo<Arc<SupervisorSummary>>) -> impl IntoView {
    let page = Memo::new(move |_| summary.read().clusters.clone());
    let supervisors = Memo::new(move |_| vec![summary.read().supervisor.clone()]);
    let counts = Memo::new(move |_| page.read().counts);
    let is_empty = Memo::new(move |_| page.read().items.is_empty());
    let has_clusters = Memo::new(move |_| summary.read().supervisor.clusters > 0);
    let controls = move || {
        view! {
            <div class="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-3">
                <SearchForm listing label="Search clusters" placeholder="Name, class or label=value" />
                <HealthFilters listing counts compact=true />
            </div>
        }
    };
    view! {
        <Card title="Tenant Clusters">
            {move || has_clusters.get().then(controls)}
            {move || match is_empty.get() {
                true => view! { <NoClusters listing page supervisors /> }.into_any(),
                false => view! { <ClusterTable listing page columns=Columns::SUPERVISOR /> }.into_any(),
            }}
        </Card>
    }
}

fn size(class: &VmClass) -> String {
    let cpus = class.cpus.map(|cpus| format!("{cpus} vCPU"));
    let memory = class.memory_mib.map(|mebibytes| text::bytes(mebibytes.saturating_mul(1 << 20)));
    [cpus, memory].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn offer((title, items): (&'static str, Vec<(String, String)>)) -> AnyView {
    let count = text::grouped(items.len());
    let item = |(name, detail): (String, String)| {
        view! {
            <li class="flex justify-between gap-3 py-1">
                <span class="wrap-anywhere">{name}</span>
                <span class="shrink-0 text-muted">{detail}</span>
            </li>
        }
    };
    view! {
        <Card title aside=move || view! { <span class="text-xs text-muted">{count}</span> }>
            <ul class="max-h-72 overflow-y-auto px-4 py-2 tabular-nums -outline-offset-2" tabindex="0">
                {items.into_iter().map(item).collect_view()}
            </ul>
        </Card>
    }
    .into_any()
}
