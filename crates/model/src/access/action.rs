#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    SupervisorList,
    SupervisorGetSummary,
    SupervisorRefresh,
    ClusterList,
    ClusterGet,
    ClusterCreate,
    DiscoveryListClusterClasses,
    DiscoveryListNamespaces,
    DiscoveryListKubernetesVersions,
    DiscoveryListAvailabilityZones,
    DiscoveryListVmClasses,
}

impl Action {
    /// As policies write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::SupervisorList => "supervisor:List",
            Self::SupervisorGetSummary => "supervisor:GetSummary",
            Self::SupervisorRefresh => "supervisor:Refresh",
            Self::ClusterList => "cluster:List",
            Self::ClusterGet => "cluster:Get",
            Self::ClusterCreate => "cluster:Create",
            Self::DiscoveryListClusterClasses => "discovery:ListClusterClasses",
            Self::DiscoveryListNamespaces => "discovery:ListNamespaces",
            Self::DiscoveryListKubernetesVersions => "discovery:ListKubernetesVersions",
            Self::DiscoveryListAvailabilityZones => "discovery:ListAvailabilityZones",
            Self::DiscoveryListVmClasses => "discovery:ListVMClasses",
        }
    }
}
