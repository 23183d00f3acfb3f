//! Supervisors as callers see them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::ClusterPage;

/// The name of the supervisor from `KUBECONFIG_PATH` or the pod's service account.
pub const DEFAULT_SUPERVISOR: &str = "__default__";

/// A supervisor's name as people read it.
pub fn supervisor_title(name: &str) -> &str {
    if name == DEFAULT_SUPERVISOR { "Default" } else { name }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SupervisorState {
    /// Its clusters are being listed for the first time.
    Connecting,
    Ready,
    /// It answers, and has no Cluster API.
    NotInstalled,
    /// It refuses Capstan's credential, or does not let it list clusters.
    Forbidden,
    Unreachable,
    /// Its kubeconfig cannot be used.
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SupervisorRow {
    pub name: String,
    /// The platform behind it, such as `talos` or `vmware`.
    pub label: Option<String>,
    pub site: Option<String>,
    /// Whether it is to show the platform tabs and the Helm panel.
    pub platform_tabs: bool,
    /// The address of its API server.
    pub server: Option<String>,
    pub state: SupervisorState,
    /// The cause of any state but `Ready` and `Connecting`.
    pub message: Option<String>,
    /// When it was last read, while it cannot be.
    pub stale_since: Option<Timestamp>,
    /// Every kind that it serves and permits has been listed.
    pub indexed: bool,
    /// The version of Cluster API in use: `v1beta2` or `v1beta1`.
    pub api_version: Option<String>,
    /// Kinds that cannot be read although clusters can, a sentence each.
    pub warnings: Vec<String>,
    /// How many of its clusters the caller may list.
    pub clusters: usize,
    pub can: Abilities,
}

/// What the caller may do on a supervisor, so that pages offer only that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Abilities {
    pub get_summary: bool,
    pub refresh: bool,
    /// Under some name, in some namespace.
    pub create_cluster: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SupervisorSummary {
    pub supervisor: SupervisorRow,
    /// Absent until its Nodes have been read.
    pub nodes: Option<NodeRollup>,
    pub clusters: ClusterPage,
    /// Newest first.
    pub kubernetes_versions: Vec<String>,
    pub availability_zones: Vec<String>,
    pub vm_classes: Vec<VmClass>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeRollup {
    pub total: usize,
    pub ready: usize,
    pub cpu_millicores: Capacity,
    pub memory_bytes: Capacity,
    /// The nodes' ephemeral storage.
    pub storage_bytes: Capacity,
}

/// Zero capacity means that no node reports any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capacity {
    pub capacity: u64,
    /// What is left for pods once the system has taken its share.
    pub allocatable: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct VmClass {
    pub cpus: Option<u32>,
    #[serde(rename = "memoryMiB")]
    pub memory_mib: Option<u64>,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refreshing {
    pub status: String,
}
