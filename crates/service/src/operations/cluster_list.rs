//! Searches, counts, sorts and pages the clusters that a caller may see.

use std::sync::Arc;

use fleet::index::Listed;
use model::{ClusterPage, HealthCounts, HealthState, Problem, Window, operation::ListClusters};

use super::query::{Comparison, Search, order};
use crate::gate::VisibleClusters;

const SORT_KEYS: [(&str, Comparison<Listed>); 11] = [
    ("health", |a, b| a.row.health.state.cmp(&b.row.health.state)),
    ("name", |a, b| a.row.name.cmp(&b.row.name)),
    ("namespace", |a, b| a.row.namespace.cmp(&b.row.namespace)),
    ("supervisor", |a, b| a.row.supervisor.cmp(&b.row.supervisor)),
    ("version", |a, b| a.version.cmp(&b.version)),
    ("provider", |a, b| a.row.provider.cmp(&b.row.provider)),
    ("phase", |a, b| a.row.phase.cmp(&b.row.phase)),
    ("class", |a, b| a.row.cluster_class.cmp(&b.row.cluster_class)),
    ("clusterClass", |a, b| a.row.cluster_class.cmp(&b.row.cluster_class)),
    ("age", |a, b| b.row.created_at.cmp(&a.row.created_at)),
    ("createdAt", |a, b| a.row.created_at.cmp(&b.row.created_at)),
];

pub fn cluster_page(query: &ListClusters, clusters: VisibleClusters) -> Result<ClusterPage, Problem> {
    let (mut search, window) = (Search::new(query.q.as_deref())?, Window::new(query.limit, query.offset)?);
    let namespaces = search.take_values("namespace:");
    let (states, by_key) = (states(query.health.as_deref())?, order(query.sort.as_deref(), &SORT_KEYS)?);
    let clusters = clusters.only_on(query.supervisor.as_deref());

    let (mut counts, mut found) = (HealthCounts::default(), Vec::new());
    clusters.for_each(|listed| {
        if search.matches(&listed.words) && (namespaces.is_empty() || namespaces.contains(&listed.row.namespace)) {
            counts.add(listed.row.health.state);
            if states.contains(&listed.row.health.state) {
                found.push(listed.clone());
            }
        }
    });

    // Ties are broken in full, so that pages neither overlap nor skip a row.
    let compare = |a: &Arc<Listed>, b: &Arc<Listed>| {
        let (x, y) = (&a.row, &b.row);
        by_key(a, b).then_with(|| (&x.name, &x.namespace, &x.supervisor).cmp(&(&y.name, &y.namespace, &y.supervisor)))
    };
    let (total, end) = (found.len(), window.offset.saturating_add(window.limit));
    if end < total {
        found.select_nth_unstable_by(end, compare);
        found.truncate(end);
    }
    found.sort_unstable_by(compare);
    let items = found.iter().skip(window.offset).map(|listed| listed.row.clone()).collect();
    Ok(ClusterPage { items, total, counts, permitted: clusters.permitted() })
}

fn states(health: Option<&str>) -> Result<Vec<HealthState>, Problem> {
    let Some(health) = health else { return Ok(HealthState::ALL.into()) };
    health.split(',').map(|key| HealthState::from_key(key.trim())).collect::<Option<_>>().ok_or_else(|| {
        Problem::bad_parameter("health", format!("Choose from {}.", HealthState::ALL.map(HealthState::key).join(", ")))
    })
}
