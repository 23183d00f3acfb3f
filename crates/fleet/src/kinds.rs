//! The kinds that the index is made from.

pub(crate) const CLUSTER_API: &str = "cluster.x-k8s.io";
const CONTROL_PLANES: &str = "controlplane.cluster.x-k8s.io";
const INFRASTRUCTURE: &str = "infrastructure.cluster.x-k8s.io";

/// The groups worth discovering.
pub(crate) const GROUPS: [&str; 7] = [
    CLUSTER_API,
    CONTROL_PLANES,
    INFRASTRUCTURE,
    "run.tanzu.vmware.com",
    "topology.tanzu.vmware.com",
    "vmoperator.vmware.com",
    "instancetype.kubevirt.io",
];

/// What a kind's objects tell the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Cluster,
    Class,
    ControlPlane,
    ControlPlaneTemplate,
    Group,
    Machine,
    Node,
    Namespace,
    Release,
    Zone,
    VmClass,
}

impl Role {
    /// Its objects belong to a cluster, and go into its verdict.
    pub(crate) fn is_child(self) -> bool {
        matches!(self, Self::ControlPlane | Self::Group | Self::Machine)
    }

    pub fn of(group: &str, kind: &str) -> Option<Self> {
        Some(match (group, kind) {
            (CLUSTER_API, "Cluster") => Self::Cluster,
            (CLUSTER_API, "ClusterClass") => Self::Class,
            (CLUSTER_API, "MachineDeployment" | "MachinePool") => Self::Group,
            (CLUSTER_API, "Machine") => Self::Machine,
            (CONTROL_PLANES, "KubeadmControlPlaneTemplate") => Self::ControlPlaneTemplate,
            // Clouds keep their managed control planes with their infrastructure.
            (CONTROL_PLANES | INFRASTRUCTURE, kind) if kind.ends_with("ControlPlane") => Self::ControlPlane,
            ("", "Node") => Self::Node,
            ("", "Namespace") => Self::Namespace,
            ("run.tanzu.vmware.com", "TanzuKubernetesRelease") => Self::Release,
            ("topology.tanzu.vmware.com", "AvailabilityZone" | "Zone") | (INFRASTRUCTURE, "VSphereDeploymentZone") => {
                Self::Zone
            }
            ("vmoperator.vmware.com", "VirtualMachineClass")
            | ("instancetype.kubevirt.io", "VirtualMachineClusterInstancetype" | "VirtualMachineInstancetype") => {
                Self::VmClass
            }
            _ => return None,
        })
    }
}

/// A kind as one supervisor serves it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub role: Role,
    pub name: String,
    /// Empty for the core group.
    pub group: String,
    pub version: String,
    pub plural: String,
}

impl Kind {
    pub fn new(group: &str, version: &str, name: &str, plural: &str) -> Option<Self> {
        let role = Role::of(group, name)?;
        Some(Self { role, name: name.into(), group: group.into(), version: version.into(), plural: plural.into() })
    }

    /// The collection, in one namespace or across all.
    pub(crate) fn path(&self, namespace: Option<&str>) -> String {
        let Self { group, version, plural, .. } = self;
        let root = if group.is_empty() { "/api".to_owned() } else { format!("/apis/{group}") };
        match namespace.map(model::operation::Declaration::segment) {
            Some(namespace) => format!("{root}/{version}/namespaces/{namespace}/{plural}"),
            None => format!("{root}/{version}/{plural}"),
        }
    }
}
