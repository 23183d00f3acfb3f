//! Tenant clusters as callers see them.

use std::{collections::BTreeMap, sync::Arc};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Health, HealthCounts};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterRow {
    pub name: String,
    pub namespace: String,
    pub supervisor: String,
    pub provider: Option<String>,
    pub phase: Option<String>,
    /// Cluster API's own signal. It is neither health nor progress: see `health`.
    pub available: bool,
    pub health: Health,
    pub cluster_class: Option<String>,
    /// The version asked for.
    pub version: Option<String>,
    /// The oldest version that the control plane runs.
    pub running_version: Option<String>,
    pub control_plane: Counts,
    pub workers: Counts,
    /// `host:port`, once assigned.
    pub api_server: Option<String>,
    /// Comma-separated where there are several.
    pub pods_cidr: Option<String>,
    pub services_cidr: Option<String>,
    pub labels: BTreeMap<String, String>,
    pub created_at: Option<Timestamp>,
    /// Set while the supervisor cannot be read: the row shows how things stood then.
    pub stale_since: Option<Timestamp>,
}

/// Machine counts. An absent count is unknown, not zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub desired: Option<i32>,
    pub current: Option<i32>,
    pub available: Option<i32>,
    pub up_to_date: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClusterPage {
    pub items: Vec<Arc<ClusterRow>>,
    pub total: usize,
    /// Of all rows that match the search, whichever health was asked for.
    pub counts: HealthCounts,
    /// False when no grant lets the caller list any cluster, which tells "not allowed" from "none yet".
    pub permitted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterDetail {
    pub cluster: Arc<ClusterRow>,
    pub uid: String,
    pub infrastructure_kind: Option<String>,
    pub control_plane: Option<ControlPlane>,
    pub groups: Vec<Group>,
    /// Control-plane machines first, then by group.
    pub machines: Vec<Machine>,
    pub conditions: Vec<Condition>,
    pub timeline: Timeline,
    /// What is missing from this answer and why, such as Machines that may not be listed.
    pub gaps: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ControlPlane {
    pub kind: String,
    pub name: String,
    pub version: Option<String>,
    pub running_version: Option<String>,
    pub counts: Counts,
}

/// A MachineDeployment or a MachinePool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Group {
    /// Its name in the topology, else the object's.
    pub name: String,
    pub kind: String,
    pub object_name: String,
    pub class: Option<String>,
    pub version: Option<String>,
    pub counts: Counts,
    pub autoscaling: Option<crate::spec::Autoscaling>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    pub name: String,
    pub control_plane: bool,
    pub group: Option<String>,
    pub phase: Option<String>,
    pub health: Health,
    pub version: Option<String>,
    pub node: Option<String>,
    pub address: Option<String>,
    pub failure_domain: Option<String>,
    pub created_at: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    #[serde(rename = "type")]
    pub kind: String,
    /// "True", "False" or "Unknown".
    pub status: String,
    /// Whether that status is the resting one: False is, for `RollingOut` and its like.
    pub at_rest: bool,
    pub reason: String,
    pub message: String,
    pub since: Option<Timestamp>,
}

/// How far the cluster has come towards what its spec asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    pub milestones: Vec<Milestone>,
    /// Every machine is as asked, and has stayed so for some seconds.
    pub done: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    pub title: String,
    pub state: MilestoneState,
    pub detail: Option<String>,
    /// When it was reached, where Cluster API says.
    pub at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MilestoneState {
    Waiting,
    Active,
    /// The next one to reach, while the cluster is stuck, down or paused.
    Blocked,
    Done,
}
