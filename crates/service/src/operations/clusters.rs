use fleet::topology::TaggedSpec;
use jiff::Timestamp;
use model::{
    Problem,
    operation::{CreateCluster, GetCluster, GetClusterSpec, ListClusters, PreviewCluster},
    spec::ClusterSpec,
};

use super::cluster_list::cluster_page;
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
        handle.supervisor.preview_cluster(&spec).await.map(Output::from)
    }
}

impl Perform for CreateCluster {
    async fn perform(self, spec: ClusterSpec, handle: SupervisorHandle) -> Performed<Self> {
        handle.supervisor.create_cluster(&spec).await.map(tagged)
    }
}

fn tagged(TaggedSpec { spec, tag }: TaggedSpec) -> Output<ClusterSpec> {
    Output { value: spec, etag: Some(tag) }
}
