//! A cluster at a glance, then in detail.

use leptos::prelude::*;
use model::{ClusterRow, ControlPlane, Counts, Group, HealthState};

use super::{
    Caveats, Detail, ago,
    conditions::Conditions,
    facts::{Facts, Labels},
    machines::Machines,
    meaning, whereabouts,
};
use crate::{
    clusters::{ReplicaChip, look},
    data::use_now,
    kit::{Card, Gauge, Glyph, Icon, LinkButton, PageHeader, Table, Tile, Tone, headings},
    listing::Listing,
    recent::ClusterId,
    text::{self, or_absent},
};

pub fn page(id: ClusterId, detail: Detail) -> AnyView {
    let cluster = Memo::new(move |_| detail.read().cluster.clone());
    let state = Memo::new(move |_| cluster.read().health.state);
    let control_plane = Memo::new(move |_| detail.read().control_plane.clone());
    let groups = Memo::new(move |_| detail.read().groups.clone());
    let (href, place) = (id.timeline_url(), whereabouts(&id));
    let actions = move || view! { <LinkButton href icon=Glyph::CLOCK>"Timeline"</LinkButton> };
    view! {
        <PageHeader title=id.name.clone() actions>{place}</PageHeader>
        <Caveats detail />
        <Verdict detail />
        <div class="grid grid-cols-2 gap-3 lg:grid-cols-4">
            {move || tiles(&cluster.read())}
            <Age detail />
        </div>
        <div class="grid gap-x-3 gap-y-4 xl:grid-cols-4">
            <div class="grid min-w-0 xl:col-span-3"><Facts detail /></div>
            <Labels detail />
        </div>
        {move || control_plane.get().map(|control_plane| control_plane_card(control_plane, state.get()))}
        {move || Some(groups.get()).filter(|groups| !groups.is_empty()).map(|groups| groups_card(groups, state.get()))}
        <Machines listing=Listing::new(id.url()) detail />
        <Conditions detail />
    }
    .into_any()
}

#[component]
fn Verdict(detail: Detail) -> impl IntoView {
    let health = Memo::new(move |_| detail.read().cluster.health.clone());
    let is_unsettled = Memo::new(move |_| detail.read().conditions.iter().any(|condition| !condition.at_rest));
    let words = move || {
        let health = health.get();
        let since = health.since.map(|since| view! { <span class="text-muted">"for "{ago(Some(since), "")}</span> });
        view! {
            <Icon glyph=look(health.state).1 class="size-5" />
            <div class="min-w-0 flex-1 basis-56">
                <p class="flex flex-wrap items-baseline gap-x-2">
                    <strong class="text-base font-semibold text-(--tone)">{health.word.clone()}</strong>
                    {since}
                </p>
                <p>{health.reason.clone()}</p>
                <p class="text-muted">{meaning(&health)}</p>
            </div>
        }
    };
    view! {
        <section class=move || look(health.read().state).0.on("notice flex-wrap px-4 py-3") aria-label="Health">
            {words}
            {move || is_unsettled.get().then(|| view! { <a class="link" href="#conditions" rel="external">"See conditions"</a> })}
        </section>
    }
}

fn tiles(cluster: &ClusterRow) -> AnyView {
    let machines = |label, counts: Counts| {
        let gauge = counts.available.zip(counts.desired).map(|(available, desired)| {
            let tone = if available >= desired { Tone::Good } else { look(cluster.health.state).0 };
            view! { <Gauge part=available.max(0) as u64 whole=desired.max(0) as u64 tone /> }
        });
        let note = match (counts.available, counts.up_to_date) {
            (None, _) => "Availability not reported".into(),
            (Some(available), None) => format!("{available} available"),
            (Some(available), Some(up_to_date)) => format!("{available} available, {up_to_date} up to date"),
        };
        view! { <Tile label value=text::replicas(counts)>{gauge}{note}</Tile> }
    };
    let (running, desired) = (cluster.running_version.as_deref(), cluster.version.as_deref());
    let note = match (running, desired) {
        (Some(running), Some(desired)) if running != desired => "Running → asked for",
        (Some(_), _) => "Running on the control plane",
        (None, Some(_)) => "Asked for",
        (None, None) => "Not reported",
    };
    let value = text::version(running, desired);
    view! {
        {machines("Control plane", cluster.control_plane)}
        {machines("Workers", cluster.workers)}
        <Tile label="Kubernetes" value>{note}</Tile>
    }
    .into_any()
}

#[component]
fn Age(detail: Detail) -> impl IntoView {
    let now = use_now();
    let created = Memo::new(move |_| detail.read().cluster.created_at);
    let age = Memo::new(move |_| or_absent(created.get().map(|created| text::age(created, now.get()))));
    move || {
        let day = created.get().and_then(|created| Some(format!("Created {}", created.to_string().split_once('T')?.0)));
        view! { <Tile label="Age" value=age.get()>{day}</Tile> }
    }
}

fn count_cells(counts: Counts, state: HealthState) -> AnyView {
    view! {
        <td><ReplicaChip counts state /></td>
        <td>{or_absent(counts.current)}</td>
        <td>{or_absent(counts.up_to_date)}</td>
    }
    .into_any()
}

fn control_plane_card(control_plane: ControlPlane, state: HealthState) -> AnyView {
    let ControlPlane { kind, name, version, running_version, counts } = control_plane;
    let head = headings(&["Name", "Kind", "Version", "Available", "Current", "Up to date"]);
    view! {
        <Card title="Control plane">
            <Table label="Control plane" head>
                <tr>
                    <th scope="row">{name}</th>
                    <td>{kind}</td>
                    <td>{text::version(running_version.as_deref(), version.as_deref())}</td>
                    {count_cells(counts, state)}
                </tr>
            </Table>
        </Card>
    }
    .into_any()
}

fn groups_card(groups: Vec<Group>, state: HealthState) -> AnyView {
    let head = headings(&["Name", "Kind", "Class", "Version", "Available", "Current", "Up to date", "Autoscaling"]);
    let row = move |group: Group| {
        view! {
            <tr>
                <th scope="row" title=group.object_name>{group.name}</th>
                <td>{group.kind}</td>
                <td>{or_absent(group.class)}</td>
                <td>{or_absent(group.version)}</td>
                {count_cells(group.counts, state)}
                <td>{group.autoscaling.map_or("Off".into(), |bounds| format!("{} to {}", bounds.min, bounds.max))}</td>
            </tr>
        }
    };
    view! {
        <Card title="Worker groups">
            <Table label="Worker groups" head>{groups.into_iter().map(row).collect_view()}</Table>
        </Card>
    }
    .into_any()
}
