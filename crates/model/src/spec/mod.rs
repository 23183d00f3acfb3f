//! A topology cluster as one declarative spec, alike on both versions of Cluster API.

pub mod convention;
mod names;
mod validate;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use names::{is_system_label, label_fault, name_fault};
pub use validate::{MAX_GROUPS, validate, validate_shape};

/// Class variables by name.
pub type Variables = BTreeMap<String, Value>;

/// Whatever is absent is left to the class and to Cluster API.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct ClusterSpec {
    pub name: String,
    pub namespace: String,
    pub cluster_class: String,
    /// Where the class lives, if not beside the cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster_class_namespace: Option<String>,
    pub kubernetes_version: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control_plane_replicas: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control_plane_vm_size: Option<VmSize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub control_plane_overrides: Variables,
    /// Providers normally assign it; a set-up with a virtual IP states it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control_plane_endpoint: Option<Endpoint>,
    /// MachineDeployments.
    pub worker_groups: Vec<WorkerGroup>,
    /// MachinePools.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub worker_pools: Vec<WorkerGroup>,
    /// Comma-separated for dual stack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pods_cidr: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub services_cidr: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_domain: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub addons: BTreeMap<String, bool>,
    #[serde(rename = "tenantLB", skip_serializing_if = "Option::is_none")]
    pub tenant_lb: Option<TenantLb>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    pub variables: Variables,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct WorkerGroup {
    pub name: String,
    pub class: String,
    /// Left out with `autoscaling`, or Cluster API and the autoscaler would fight over it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicas: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub autoscaling: Option<Autoscaling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vm_size: Option<VmSize>,
    /// One at most for a group; any number for a pool.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failure_domains: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub overrides: Variables,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Autoscaling {
    pub min: i32,
    pub max: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VmSize {
    #[serde(rename = "numCPUs", skip_serializing_if = "Option::is_none")]
    pub num_cpus: Option<i64>,
    #[serde(rename = "memoryMiB", skip_serializing_if = "Option::is_none")]
    pub memory_mib: Option<i64>,
    #[serde(rename = "diskGiB", skip_serializing_if = "Option::is_none")]
    pub disk_gib: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TenantLb {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Endpoint {
    pub host: String,
    pub port: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClusterPreview {
    /// The Cluster as YAML, with the supervisor's defaults filled in and credentials masked.
    pub manifest: String,
    /// What the supervisor warned of, and which variables are masked.
    pub warnings: Vec<String>,
}

impl ClusterSpec {
    pub fn class_namespace(&self) -> &str {
        self.cluster_class_namespace.as_deref().unwrap_or(&self.namespace)
    }
}

/// The blocks of a `podsCidr` or `servicesCidr`.
pub fn cidr_blocks(text: Option<&str>) -> impl Iterator<Item = &str> {
    text.unwrap_or_default().split(',').map(str::trim).filter(|block| !block.is_empty())
}
