use fleet::Status;
use model::{
    Abilities, Refreshing, SupervisorRow, SupervisorSummary, Window,
    access::{Action, Resource},
    operation::{GetSupervisorSummary, ListClusters, ListSupervisors, RefreshSupervisor},
};

use super::{
    cluster_list::cluster_page,
    kubeconfigs::Profile,
    query::{Comparison, Search, order},
};
use crate::{
    dispatch::{Perform, Performed},
    gate::SupervisorHandle,
};

const SORT_KEYS: [(&str, Comparison<SupervisorRow>); 4] = [
    ("name", |a, b| a.name.cmp(&b.name)),
    ("label", |a, b| a.label.cmp(&b.label)),
    ("site", |a, b| a.site.cmp(&b.site)),
    ("clusters", |a, b| a.clusters.cmp(&b.clusters)),
];

impl Perform for ListSupervisors {
    async fn perform(self, (): (), supervisors: Vec<SupervisorHandle>) -> Performed<Self> {
        let (search, window) = (Search::new(self.q.as_deref())?, Window::new(self.limit, self.offset)?);
        let words = |row: &SupervisorRow| {
            [Some(&row.name), row.label.as_ref(), row.site.as_ref()]
                .map(|text| text.map_or("", String::as_str))
                .join("\n")
        };
        let named =
            supervisors.iter().filter(|it| self.supervisor.as_ref().is_none_or(|name| it.supervisor.name() == name));
        let mut rows: Vec<_> = named.map(row).filter(|row| search.matches(&words(row).to_lowercase())).collect();
        rows.sort_by(order(self.sort.as_deref(), &SORT_KEYS)?);
        Ok(window.cut(rows).into())
    }
}

impl Perform for GetSupervisorSummary {
    async fn perform(self, (): (), handle: SupervisorHandle) -> Performed<Self> {
        let Self { q, health, sort, limit, offset, .. } = self;
        let clusters =
            cluster_page(&ListClusters { supervisor: None, q, health, sort, limit, offset }, handle.clusters())?;
        let supervisor = row(&handle);
        let index = handle.supervisor.index();
        let summary = SupervisorSummary {
            supervisor,
            nodes: index.nodes(),
            clusters,
            kubernetes_versions: index.kubernetes_versions(),
            availability_zones: index.availability_zones(),
            vm_classes: index.vm_classes(),
        };
        Ok(summary.into())
    }
}

impl Perform for RefreshSupervisor {
    async fn perform(self, (): (), handle: SupervisorHandle) -> Performed<Self> {
        handle.supervisor.refresh();
        Ok(Refreshing { status: "refreshing".into() }.into())
    }
}

fn row(handle: &SupervisorHandle) -> SupervisorRow {
    let (name, grants) = (handle.supervisor.name(), &handle.caller.grants);
    let status = handle.supervisor.status();
    let Profile { label, site, platform_tabs } =
        Profile::of(handle.caller.directory.kubeconfigs.get(name), Some(&status));
    let Status { state, message, stale_since, indexed, api_version, warnings, server, .. } = status;
    let mut clusters = 0;
    handle.clusters().for_each(|_| clusters += 1);
    let can = Abilities {
        get_summary: grants.allows(Action::SupervisorGetSummary, Resource::Supervisor(name)),
        refresh: grants.allows(Action::SupervisorRefresh, Resource::Supervisor(name)),
        create_cluster: grants.rules(Action::ClusterCreate).allows_some_cluster_of(name),
    };
    SupervisorRow {
        name: name.into(),
        label,
        site,
        platform_tabs,
        server,
        state,
        message,
        stale_since,
        indexed,
        api_version,
        warnings,
        clusters,
        can,
    }
}
