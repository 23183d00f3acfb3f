use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::{Condition, Conditions, Facts, Key, Reference, Text, conditions::NewStyle, object::Object};

/// A condition that dates from this soon after its Machine was made has never changed.
const FIRST_REPORT: SignedDuration = SignedDuration::from_secs(30);

#[derive(Clone, Debug, PartialEq)]
pub struct MachineFacts {
    pub control_plane: bool,
    /// The name of its MachineDeployment or MachinePool object.
    pub owner: Option<Text>,
    pub phase: Option<Text>,
    pub version: Option<Text>,
    pub node: Option<Text>,
    pub address: Option<Text>,
    pub failure_domain: Option<Text>,
    pub created_at: Option<Timestamp>,
    pub deleted_at: Option<Timestamp>,
    pub last_change: Option<Timestamp>,
    pub ready: bool,
    /// Not ready, and never has been.
    pub booting: bool,
    /// None where its owner does not say.
    pub up_to_date: Option<bool>,
    /// Only the conditions that are not at rest: on most machines, none.
    pub troubles: Conditions,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Spec {
    cluster_name: Option<Text>,
    version: Option<Text>,
    failure_domain: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Status {
    phase: Option<Text>,
    node_ref: Option<Reference>,
    addresses: Vec<Address>,
    conditions: Conditions,
    v1beta2: Option<NewStyle>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Address {
    r#type: Text,
    address: Text,
}

pub(super) fn read(json: &[u8]) -> Option<(Key, Facts)> {
    let Object { metadata, spec, status, .. } = Object::<Spec, Status>::read(json)?;
    let cluster = metadata.cluster(spec.cluster_name)?;
    let conditions = status.v1beta2.map_or(status.conditions, |newer| newer.conditions);
    let node = status.node_ref.map(|node| node.name);
    // The legacy `Ready` says nothing about the Node.
    let ready = node.is_some()
        && conditions.when_true("Ready").is_some()
        && conditions.get("NodeHealthy").is_none_or(Condition::is_true);
    let internal = status.addresses.iter().find(|address| address.r#type == "InternalIP");
    let facts = MachineFacts {
        control_plane: metadata.labels.contains_key("cluster.x-k8s.io/control-plane"),
        owner: metadata
            .label("cluster.x-k8s.io/deployment-name")
            .or_else(|| metadata.label("cluster.x-k8s.io/pool-name")),
        phase: status.phase,
        version: spec.version,
        address: internal.or(status.addresses.first()).map(|address| address.address.clone()),
        failure_domain: spec.failure_domain.filter(|domain| !domain.is_empty()),
        created_at: metadata.creation_timestamp,
        deleted_at: metadata.deletion_timestamp,
        last_change: conditions.last_change().max(metadata.creation_timestamp).max(metadata.deletion_timestamp),
        ready,
        booting: !ready && (node.is_none() || never_available(&conditions, metadata.creation_timestamp)),
        node,
        up_to_date: conditions.get("UpToDate").map(Condition::is_true),
        troubles: Conditions(conditions.0.iter().filter(|condition| !condition.at_rest()).cloned().collect()),
    };
    Some((metadata.key(), Facts::Machine(cluster, Box::new(facts))))
}

/// `Available` is False from the first report on, so it has been True only if it changed after the machine was built.
fn never_available(conditions: &Conditions, created_at: Option<Timestamp>) -> bool {
    let Some(since) = conditions.when_false("Available").and_then(|available| available.since) else { return false };
    match conditions.when_true("InfrastructureReady") {
        Some(infrastructure) => Some(since) <= infrastructure.since,
        None => created_at.is_some_and(|created_at| since.duration_since(created_at) <= FIRST_REPORT),
    }
}
