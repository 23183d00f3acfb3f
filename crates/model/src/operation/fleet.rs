//! Supervisors, their clusters and what they offer.

use super::{Declaration, target::*};
use crate::{
    ClassSummary, ClusterClass, ClusterDetail, ClusterPage, Page, Refreshing, SupervisorRow, SupervisorSummary,
    VmClass,
    access::Action,
    spec::{ClusterPreview, ClusterSpec},
};

operations! {
    /// Lists supervisors with their state.
    ListSupervisors {
        supervisor: Option<String>, q: Option<String>, sort: Option<String>,
        limit: Option<usize>, offset: Option<usize>,
    } (()) -> Page<SupervisorRow>
        = Declaration::get("/api/supervisors").needs(Action::SupervisorList),
        on SupervisorRows = |_, _| SupervisorRows;

    /// Sums up a supervisor: nodes, tenant clusters, versions, zones and VM classes.
    GetSupervisorSummary {
        supervisor: String, q: Option<String>, health: Option<String>, sort: Option<String>,
        limit: Option<usize>, offset: Option<usize>,
    } (()) -> SupervisorSummary
        = Declaration::get("/api/supervisors/{supervisor}/summary")
            .needs(Action::SupervisorGetSummary)
            .tool("get_supervisor_summary"),
        on OneSupervisor = |op, _| OneSupervisor(op.supervisor.clone());

    /// Rediscovers a supervisor's kinds and lists them again, in the background.
    RefreshSupervisor { supervisor: String } (()) -> Refreshing
        = Declaration::post("/api/supervisors/{supervisor}/refresh")
            .needs(Action::SupervisorRefresh)
            .answers(202)
            .tool("refresh_supervisor"),
        on OneSupervisor = |op, _| OneSupervisor(op.supervisor.clone());

    /// Lists tenant clusters across supervisors, with counts by health.
    ListClusters {
        supervisor: Option<String>, q: Option<String>, health: Option<String>, sort: Option<String>,
        limit: Option<usize>, offset: Option<usize>,
    } (()) -> ClusterPage
        = Declaration::get("/api/clusters").needs(Action::ClusterList).tool("list_clusters"),
        on ClusterRows = |_, _| ClusterRows;

    /// Shows a cluster: health, control plane, groups, machines, conditions and timeline.
    GetCluster { name: String, supervisor: Option<String>, namespace: Option<String> } (()) -> ClusterDetail
        = Declaration::get("/api/clusters/{name}").needs(Action::ClusterGet).tool("get_guest_cluster"),
        on OneCluster = |op, _| OneCluster {
            supervisor: op.supervisor.clone(), namespace: op.namespace.clone(), name: op.name.clone(),
        };

    /// Reads a topology cluster back as a spec, with credentials masked.
    GetClusterSpec { supervisor: String, name: String, namespace: Option<String> } (()) -> ClusterSpec
        = Declaration::get("/api/supervisors/{supervisor}/capi/clusters/{name}")
            .needs(Action::ClusterGet)
            .asks_supervisor(),
        on OneCluster = |op, _| OneCluster {
            supervisor: Some(op.supervisor.clone()), namespace: op.namespace.clone(), name: op.name.clone(),
        };

    /// Checks a spec with a dry run, and returns the manifest that creating it would store.
    PreviewCluster { supervisor: String } (ClusterSpec) -> ClusterPreview
        = Declaration::post("/api/supervisors/{supervisor}/capi/cluster-previews")
            .needs(Action::ClusterCreate)
            .changes_nothing(),
        on NewCluster = |op, spec| new_cluster(&op.supervisor, spec);

    /// Creates a topology cluster, and returns its spec as stored.
    CreateCluster { supervisor: String } (ClusterSpec) -> ClusterSpec
        = Declaration::post("/api/supervisors/{supervisor}/capi/clusters").needs(Action::ClusterCreate).answers(201),
        on NewCluster = |op, spec| new_cluster(&op.supervisor, spec);

    /// Lists a supervisor's ClusterClasses.
    ListClusterClasses { supervisor: String, q: Option<String>, limit: Option<usize>, offset: Option<usize> }
        (()) -> Page<ClassSummary>
        = Declaration::get("/api/supervisors/{supervisor}/cluster-classes").needs(Action::DiscoveryListClusterClasses),
        on Discovery = |op, _| Discovery(op.supervisor.clone());

    /// Shows a ClusterClass with the schemas of its variables.
    GetClusterClass { supervisor: String, name: String, namespace: Option<String> } (()) -> ClusterClass
        = Declaration::get("/api/supervisors/{supervisor}/cluster-classes/{name}")
            .needs(Action::DiscoveryListClusterClasses),
        on Discovery = |op, _| Discovery(op.supervisor.clone());

    /// Lists a supervisor's namespaces.
    ListNamespaces { supervisor: String, q: Option<String>, limit: Option<usize>, offset: Option<usize> }
        (()) -> Page<String>
        = Declaration::get("/api/supervisors/{supervisor}/namespaces").needs(Action::DiscoveryListNamespaces),
        on Discovery = |op, _| Discovery(op.supervisor.clone());

    /// Lists the Kubernetes versions that a supervisor offers or runs, newest first.
    ListKubernetesVersions { supervisor: String, q: Option<String>, limit: Option<usize>, offset: Option<usize> }
        (()) -> Page<String>
        = Declaration::get("/api/supervisors/{supervisor}/kubernetes-versions")
            .needs(Action::DiscoveryListKubernetesVersions),
        on Discovery = |op, _| Discovery(op.supervisor.clone());

    /// Lists a supervisor's failure domains.
    ListAvailabilityZones { supervisor: String, q: Option<String>, limit: Option<usize>, offset: Option<usize> }
        (()) -> Page<String>
        = Declaration::get("/api/supervisors/{supervisor}/availability-zones")
            .needs(Action::DiscoveryListAvailabilityZones),
        on Discovery = |op, _| Discovery(op.supervisor.clone());

    /// Lists a supervisor's VM sizes, smallest first.
    ListVmClasses { supervisor: String, q: Option<String>, limit: Option<usize>, offset: Option<usize> }
        (()) -> Page<VmClass>
        = Declaration::get("/api/supervisors/{supervisor}/vm-classes").needs(Action::DiscoveryListVmClasses),
        on Discovery = |op, _| Discovery(op.supervisor.clone());
}

fn new_cluster(supervisor: &str, spec: &ClusterSpec) -> NewCluster {
    NewCluster { supervisor: supervisor.into(), namespace: spec.namespace.clone(), name: spec.name.clone() }
}
