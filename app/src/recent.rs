//! The workloads that a viewer opened last, kept in this browser only.

use serde::{Deserialize, Serialize};

use crate::{storage, urls};

const KEPT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClusterId {
    pub supervisor: String,
    pub namespace: String,
    pub name: String,
}

impl ClusterId {
    pub fn url(&self) -> String {
        urls::cluster(&self.supervisor, &self.namespace, &self.name)
    }

    pub fn timeline_url(&self) -> String {
        urls::cluster_timeline(&self.supervisor, &self.namespace, &self.name)
    }
}

fn key(viewer_id: &str) -> String {
    format!("capstan.recent.{viewer_id}")
}

/// Newest first.
pub fn list(viewer_id: &str) -> Vec<ClusterId> {
    storage::read(&key(viewer_id)).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// Puts a cluster first, or drops one that no longer exists.
pub fn record(viewer_id: &str, cluster: &ClusterId, exists: bool) {
    let others = list(viewer_id).into_iter().filter(|other| other != cluster);
    let recent: Vec<_> = exists.then(|| cluster.clone()).into_iter().chain(others).take(KEPT).collect();
    storage::write(&key(viewer_id), &serde_json::to_string(&recent).unwrap_or_default());
}
