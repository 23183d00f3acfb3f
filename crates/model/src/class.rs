//! ClusterClasses, reduced to what a form and its validation need.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Schema;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClassSummary {
    pub name: String,
    pub namespace: String,
    pub description: Option<String>,
    pub provider: Option<String>,
    /// Such as `KubeadmControlPlane`.
    pub control_plane_kind: Option<String>,
    /// Why no cluster can be made from it now.
    pub unusable: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterClass {
    pub summary: ClassSummary,
    /// False for a hosted or managed control plane.
    pub control_plane_machines: bool,
    /// etcd runs on the control-plane machines, so their number must be odd.
    pub stacked_etcd: bool,
    pub worker_classes: Vec<WorkerClass>,
    pub pool_classes: Vec<WorkerClass>,
    /// Oldest first. Where there are any, no other version is admitted.
    pub kubernetes_versions: Vec<String>,
    pub addons: Vec<String>,
    /// In the author's order.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkerClass {
    pub name: String,
    /// The class itself gives autoscaler bounds, so a group of it takes no replica count.
    pub autoscaled: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub required: bool,
    pub schema: Schema,
    /// Hints for forms, from the variable's metadata and its schema's `x-metadata` together.
    pub annotations: BTreeMap<String, String>,
}

impl Variable {
    /// A required variable with a default may be left out.
    pub fn must_be_set(&self) -> bool {
        self.required && self.schema.default.is_none()
    }
}

impl ClusterClass {
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.name == name)
    }
}
