//! The table of clusters.

use std::sync::Arc;

use leptos::prelude::*;
use model::{ClusterPage, ClusterRow, Counts, Timestamp, access::Action, supervisor_title};

use super::{HealthStatus, ReplicaChip};
use crate::{
    data::use_now,
    kit::{Badge, Glyph, Icon, Table, Tone, keyed_rows},
    listing::{Listing, Pager},
    shell::use_session,
    text::{self, or_absent},
    urls,
};

const DEFAULT_SORT: &str = "health";

/// The columns between a cluster's reason and its age.
#[derive(Clone, Copy)]
pub struct Columns {
    /// The title of each, and the key that sorts by it.
    pub headings: &'static [(&'static str, Option<&'static str>)],
    pub cells: fn(&ClusterRow) -> AnyView,
}

impl Columns {
    pub const FLEET: Self = Self {
        headings: &[
            ("Supervisor", Some("supervisor")),
            ("Control plane", None),
            ("Workers", None),
            ("Version", Some("version")),
            ("Provider", Some("provider")),
            ("Class", Some("class")),
        ],
        cells: |row| {
            view! {
                <td>{supervisor_title(&row.supervisor).to_owned()}</td>
                <td><ReplicaChip counts=row.control_plane state=row.health.state /></td>
                <td><ReplicaChip counts=row.workers state=row.health.state /></td>
                <td>{version(row)}</td>
                <td>{or_absent(row.provider.as_ref())}</td>
                <td>{or_absent(row.cluster_class.as_ref())}</td>
            }
            .into_any()
        },
    };

    pub const SUPERVISOR: Self = Self {
        headings: &[
            ("Control plane", None),
            ("Workers", None),
            ("Version", Some("version")),
            ("Provider", Some("provider")),
            ("Class", Some("class")),
            ("Phase", None),
            ("Available", None),
            ("API server", None),
            ("Pods CIDR", None),
            ("Services CIDR", None),
        ],
        cells: |row| {
            let machines = |counts: Counts| {
                let up_to_date = counts.up_to_date.map(|count| format!("{count} up to date"));
                view! { <td><ReplicaChip counts state=row.health.state /><span class="ml-1.5 text-xs">{up_to_date}</span></td> }
            };
            view! {
                {machines(row.control_plane)}
                {machines(row.workers)}
                <td>{version(row)}</td>
                <td>{or_absent(row.provider.as_ref())}</td>
                <td>{or_absent(row.cluster_class.as_ref())}</td>
                <td>{or_absent(row.phase.as_ref())}</td>
                <td>{if row.available { "Yes" } else { "No" }}</td>
                <td>{or_absent(row.api_server.as_ref())}</td>
                <td>{or_absent(row.pods_cidr.as_ref())}</td>
                <td>{or_absent(row.services_cidr.as_ref())}</td>
            }
            .into_any()
        },
    };
}

fn version(row: &ClusterRow) -> String {
    text::version(row.running_version.as_deref(), row.version.as_deref())
}

#[component]
pub fn ClusterTable(listing: Listing, page: Memo<ClusterPage>, columns: Columns) -> impl IntoView {
    let first =
        [("Name", Some("name")), ("Namespace", Some("namespace")), ("Status", Some("health")), ("Reason", None)];
    let headings = first.iter().chain(columns.headings).chain(&[("Age", Some("age"))]);
    let head = headings.map(|&(title, sort)| heading(listing, title, sort)).collect_view().into_any();
    let (items, now) = (Memo::new(move |_| page.read().items.clone()), use_now());
    view! {
        <Table label="Clusters" head>{keyed_rows(items, |row| id(row), move |cluster| row(cluster, columns, now))}</Table>
        <Pager listing total=Signal::derive(move || page.read().total) noun="cluster" />
    }
}

fn id(row: &ClusterRow) -> String {
    [&*row.supervisor, &row.namespace, &row.name].join("/")
}

fn heading(listing: Listing, title: &'static str, sort: Option<&'static str>) -> AnyView {
    let Some(key) = sort else { return view! { <th scope="col">{title}</th> }.into_any() };
    let is_ascending = Memo::new(move |_| {
        let sort = listing.get("sort").unwrap_or_else(|| DEFAULT_SORT.into());
        (sort.trim_start_matches('-') == key).then(|| !sort.starts_with('-'))
    });
    let href = move || {
        let reversed = if is_ascending.get() == Some(true) { "-" } else { "" };
        listing.href(&[("sort", &[reversed, key].concat())])
    };
    let arrow = |is_ascending| view! { <Icon glyph=if is_ascending { Glyph::ARROW_UP } else { Glyph::ARROW_DOWN } /> };
    view! {
        <th scope="col" aria-sort=move || is_ascending.get().map(|up| if up { "ascending" } else { "descending" })>
            <a href=href data-noscroll>{title}{move || is_ascending.get().map(arrow)}</a>
        </th>
    }
    .into_any()
}

fn row(cluster: Memo<Arc<ClusterRow>>, columns: Columns, now: Signal<Timestamp>) -> AnyView {
    let first = cluster.get_untracked();
    let stale = move |since| {
        view! { <Badge tone=Tone::Warn>{move || format!("Stale {}", text::age(since, now.get()))}</Badge> }
    };
    let changing = move || {
        let cluster = cluster.get();
        let reason = cluster.health.reason.clone();
        let note = match cluster.stale_since {
            Some(since) => view! { {stale(since)}" "{reason.clone()} }.into_any(),
            None => reason.clone().into_any(),
        };
        view! {
            <td><HealthStatus health=cluster.health.clone() /></td>
            <td class="fill" title=reason>{note}</td>
            {(columns.cells)(&cluster)}
        }
    };
    let (session, url) = (use_session(), urls::cluster(&first.supervisor, &first.namespace, &first.name));
    view! {
        <tr data-cluster=id(&first) data-health=move || cluster.read().health.state.key()>
            <th scope="row">
                <a href=move || session.may(Action::ClusterGet).then(|| url.clone())>{first.name.clone()}</a>
            </th>
            <td>{first.namespace.clone()}</td>
            {changing}
            <td>{move || or_absent(cluster.read().created_at.map(|created| text::age(created, now.get())))}</td>
        </tr>
    }
    .into_any()
}
