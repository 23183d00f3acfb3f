//! What the lab's supervisors hold when they start.

mod classes;
mod fleet;
pub mod history;
mod inventory;
mod upstream;

use std::collections::BTreeSet;

use anyhow::Result;
use futures::future::try_join_all;
use jiff::{SignedDuration, Timestamp};
use rand::{SeedableRng, rngs::StdRng};
use serde_json::Value;

pub use self::{fleet::fleet, upstream::install_upstream_classes};
use crate::{ApiVersion, Supervisor, etcd::Etcd, object::Object, sim};

/// Gives a supervisor its Nodes, zones, VM classes and ClusterClasses.
pub async fn furnish(supervisor: &Supervisor, etcd: &Etcd) -> Result<()> {
    let version = supervisor.api_version();
    for node in inventory::nodes(version) {
        supervisor.create("/api/v1/nodes", node).await?;
    }
    store(supervisor, etcd, &furniture(version)).await
}

/// The custom objects among those, as stored long ago.
fn furniture(version: ApiVersion) -> Vec<Value> {
    let (created, mut rng) = (Timestamp::now() - SignedDuration::from_hours(24 * 900), StdRng::from_os_rng());
    let objects = classes::objects(version).into_iter().chain(inventory::zones_and_vm_classes(version));
    let mut objects: Vec<Value> = objects.map(|object| sim::as_stored(object, created, &mut rng)).collect();
    for class in objects.iter_mut().filter(|object| object.kind() == "ClusterClass") {
        sim::reconcile_class(class, version, created);
    }
    objects
}

/// Puts custom objects straight into etcd, and creates their namespaces.
pub async fn store(supervisor: &Supervisor, etcd: &Etcd, objects: &[Value]) -> Result<()> {
    create_namespaces(supervisor, objects.iter().map(Object::namespace).collect()).await?;
    let entries: Vec<_> =
        objects.iter().map(|object| (Etcd::key(supervisor.name, object), object.to_string())).collect();
    etcd.put(&entries).await
}

pub async fn create_namespaces(supervisor: &Supervisor, names: BTreeSet<&str>) -> Result<()> {
    let namespaces: Vec<Value> = names.into_iter().filter(|name| !name.is_empty()).map(inventory::namespace).collect();
    try_join_all(namespaces.iter().map(|namespace| supervisor.api.apply(namespace))).await.map(drop)
}
