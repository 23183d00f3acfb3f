//! Simulated Cluster API controllers.
//!
//! [`Step::run`] is a pure function that moves one cluster a single step towards its spec; all state is in the objects.
//! The driver repeats it against an API server, and the demo repeats it in memory to give its fleet a past.

mod class;
mod cluster_status;
mod condition;
mod driver;
mod family;
mod group_status;
mod machine_status;
mod machines;
mod topology;

use jiff::Timestamp;
use rand::{Rng, rngs::StdRng};
use serde_json::{Value, json};

use self::condition::Condition;
pub use self::{
    class::{is_reconciled, reconcile_class},
    driver::run,
    family::Family,
    machine_status::node_info,
    topology::{AUTOSCALER_MAX, AUTOSCALER_MIN, WORKER_LISTS, group_annotations, worker_class, zones},
};
use crate::{
    ApiVersion, kinds,
    object::{CLUSTER_NAME, Object, SIMULATED, merge, timestamp},
};

/// The Cluster annotation that stages a [`Fault`]. Removing it lets the cluster recover.
pub const FAULT: &str = "lab.capstan.dev/fault";
const CLUSTER_FINALIZER: &str = "cluster.cluster.x-k8s.io";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    TenantDown,
    NodeNotReady,
    DrainBlocked,
    FailingPatch,
    EndlessUpgrade,
}

impl Fault {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::TenantDown => "tenant-down",
            Self::NodeNotReady => "node-not-ready",
            Self::DrainBlocked => "drain-blocked",
            Self::FailingPatch => "failing-patch",
            Self::EndlessUpgrade => "endless-upgrade",
        }
    }
}

/// What a step needs besides the cluster's own objects.
pub struct Step<'a> {
    pub version: ApiVersion,
    pub now: Timestamp,
    pub class: Option<&'a Value>,
    pub rng: &'a mut StdRng,
}

impl Step<'_> {
    pub fn run(&mut self, family: &mut Family) {
        if let Some(cause) = pause_cause(&family.cluster) {
            return self.freeze(family, cause);
        }
        // Each stage acts on what the later ones left in the previous step, which spreads a change over time.
        self.advance_machines(family);
        self.scale_groups(family);
        self.provision_infrastructure(family);
        let topology = self.reconcile_topology(family);
        if family.cluster.has("spec.infrastructureRef") {
            self.report(family, topology);
        } else {
            self.set_conditions(&mut family.cluster, topology.as_slice());
        }
    }

    /// A paused cluster says so on every object, and nothing else changes.
    fn freeze(&self, family: &mut Family, cause: &str) {
        let paused = [Condition::yes("Paused", "Paused").saying(cause)];
        if family.cluster.has("spec.topology") {
            self.set_conditions(&mut family.cluster, &[Condition::no("TopologyReconciled", "Paused").saying(cause)]);
        }
        self.set_conditions(&mut family.cluster, &paused);
        for child in family.control_plane.iter_mut().chain(&mut family.groups).chain(&mut family.machines) {
            self.set_conditions(child, &paused);
        }
    }

    /// A new object of `cluster` that belongs to `owner`.
    fn child(&mut self, cluster: &Value, owner: &Value, kind: &str, name: &str, extra: Value) -> Value {
        let mut child = json!({
            "apiVersion": kinds::api_version(kind, self.version),
            "kind": kind,
            "metadata": {
                "name": name,
                "namespace": cluster.namespace(),
                "labels": {CLUSTER_NAME: cluster.name(), SIMULATED: "true"},
                "ownerReferences": [{
                    "apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner.name(),
                    "uid": owner.at("metadata.uid"), "controller": true, "blockOwnerDeletion": true,
                }],
            },
        });
        if cluster.has("spec.topology") {
            child["metadata"]["labels"][topology::OWNED] = json!("");
        }
        merge(&mut child, extra);
        as_stored(child, self.now, self.rng)
    }

    fn generated_name(&mut self, prefix: &str) -> String {
        const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
        let suffix: String = (0..5).map(|_| char::from(LETTERS[self.rng.random_range(0..LETTERS.len())])).collect();
        // The name is also a label value.
        format!("{prefix:.57}-{suffix}")
    }
}

/// Adds the fields that an API server gives a new object.
pub fn as_stored(mut object: Value, created: Timestamp, rng: &mut StdRng) -> Value {
    merge(&mut object["metadata"], json!({"uid": uid(rng), "generation": 1, "creationTimestamp": timestamp(created)}));
    object
}

pub fn uid(rng: &mut StdRng) -> String {
    let hex = format!("{:032x}", rng.random::<u128>());
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

/// Merges `change` into an object's spec and counts the generation up if that changed it, as an API server does.
pub fn edit_spec(object: &mut Value, change: Value) {
    let before = object["spec"].clone();
    merge(&mut object["spec"], change);
    if object["spec"] != before {
        object["metadata"]["generation"] = json!(object.count("metadata.generation") + 1);
    }
}

fn pause_cause(cluster: &Value) -> Option<&'static str> {
    if cluster.at("spec.paused") == true {
        return Some("Cluster spec.paused is set to true");
    }
    cluster.annotation("cluster.x-k8s.io/paused").map(|_| "Cluster has the cluster.x-k8s.io/paused annotation")
}
