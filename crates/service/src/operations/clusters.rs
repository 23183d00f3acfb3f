use fleet::{
    Role,
    topology::{TaggedSpec, without_class},
};
use jiff::Timestamp;
use model::{
    Problem,
    operation::{CreateCluster, GetCluster, GetClusterSpec, ListClusters, PreviewCluster},
    spec::ClusterSpec,
};

use super::{cluster_list::cluster_page, projects::blocks};
use crate::{
    dispatch::{Output, Perform, Performed},
    gate::{ClusterHandle, SupervisorHandle, VisibleClusters},
};

impl Perform for ListClusters {
    async fn perform(self, (): (), clusters: VisibleClusters) -> Performed<Self> {
        cluster_page(&self, clusters).map(Output::from)
    }
}

impl Perform for GetCluster {
    async fn perform(self, (): (), ClusterHandle { supervisor, key }: ClusterHandle) -> Performed<Self> {
        let detail = supervisor.index().detail(&key, Timestamp::now());
        detail.map(Output::from).ok_or_else(|| Problem::not_found(format_args!("Cluster {}", self.name)))
    }
}

impl Perform for GetClusterSpec {
    async fn perform(self, (): (), ClusterHandle { supervisor, key }: ClusterHandle) -> Performed<Self> {
        supervisor.cluster_spec(&key).await.map(tagged)
    }
}

impl Perform for PreviewCluster {
    async fn perform(self, spec: ClusterSpec, handle: SupervisorHandle) -> Performed<Self> {
        let spec = within_projects(spec, &handle)?;
        handle.supervisor.preview_cluster(&spec).await.map(Output::from)
    }
}

impl Perform for CreateCluster {
    async fn perform(self, spec: ClusterSpec, handle: SupervisorHandle) -> Performed<Self> {
        let _turn = blocks::take_turn(&handle, &spec.namespace).await;
        let spec = within_projects(spec, &handle)?;
        handle.supervisor.create_cluster(&spec).await.map(tagged)
    }
}

/// The spec with its project's address blocks, unless its class is another project's own.
fn within_projects(mut spec: ClusterSpec, handle: &SupervisorHandle) -> Result<ClusterSpec, Problem> {
    handle.supervisor.require(Role::Class)?;
    blocks::assign(handle, &mut spec)?;
    if handle.shows_classes_in(spec.class_namespace()) { Ok(spec) } else { Err(without_class(&spec)) }
}

fn tagged(TaggedSpec { spec, tag }: TaggedSpec) -> Output<ClusterSpec> {
    Output { value: spec, etag: Some(tag) }
}
