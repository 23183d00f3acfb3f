//! Gives a cluster a past, by running the simulation in memory against a clock that is set back.

use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Timestamp};
use rand::{Rng, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use super::classes::NAMESPACE;
use crate::{
    ApiVersion,
    admission::variables,
    kinds,
    object::{CLUSTER_NAME, Object, SIMULATED, merge},
    sim::{self, AUTOSCALER_MAX, AUTOSCALER_MIN, FAULT, Family, Fault, Step},
};

/// Stands for a cluster without a class.
pub const VCLUSTER: &str = "";
/// What an upgrading cluster goes to.
const NEWEST: &str = "v1.36.2";
const STEP: SignedDuration = SignedDuration::from_secs(20);

/// What has happened to a cluster since it came up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Healthy,
    Paused,
    Staged(Fault),
}

pub struct Plan<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub class: &'a str,
    pub version: &'a str,
    pub control_plane: usize,
    /// Name and size. The name decides the rest: `gpu`, `spot` (a pool) and `burst` (autoscaled) are special.
    pub groups: &'a [(&'a str, usize)],
    pub labels: Value,
    pub age_in_days: i64,
    pub state: State,
}

pub struct Historian {
    api: ApiVersion,
    classes: Vec<Value>,
    rng: StdRng,
}

impl Historian {
    pub fn new(api: ApiVersion, seed: u64) -> Self {
        let classes = super::furniture(api).into_iter().filter(|object| object.kind() == "ClusterClass").collect();
        Self { api, classes, rng: StdRng::seed_from_u64(seed) }
    }

    /// The cluster and its children as they are now.
    pub fn tell(&mut self, plan: &Plan) -> Result<Vec<Value>> {
        let minutes_ago = |minutes: i64| Timestamp::now() - SignedDuration::from_mins(minutes);
        let created = minutes_ago(plan.age_in_days * 24 * 60 + self.rng.random_range(240..720));
        let mut family = self.create(plan, created)?;
        self.replay(&mut family, created, usize::MAX);

        let cluster = &mut family.cluster;
        let mut topology = cluster.at("spec.topology").clone();
        let (minutes, steps) = match plan.state {
            State::Healthy => (0, 0),
            State::Paused => {
                sim::edit_spec(cluster, json!({"paused": true}));
                (190, 1)
            }
            State::Staged(fault) => {
                cluster["metadata"]["annotations"] = json!({FAULT: fault.as_str()});
                let timing = match fault {
                    Fault::TenantDown => (12, 1),
                    Fault::NodeNotReady => (25, 1),
                    Fault::FailingPatch => (95, 1),
                    Fault::DrainBlocked => {
                        topology["workers"]["machineDeployments"][0]["replicas"] = json!(plan.groups[0].1 - 1);
                        (41, 3)
                    }
                    Fault::EndlessUpgrade => {
                        topology["version"] = json!(NEWEST);
                        // Far enough for the control plane and the first worker.
                        (10, 30)
                    }
                };
                sim::edit_spec(cluster, json!({"topology": topology}));
                timing
            }
        };
        self.replay(&mut family, minutes_ago(minutes), steps);
        Ok(family.children().chain([&family.cluster]).cloned().collect())
    }

    fn replay(&mut self, family: &mut Family, mut now: Timestamp, steps: usize) {
        let class = self.classes.iter().find(|class| class.name() == self.api.class_of(&family.cluster).1);
        for _ in 0..steps {
            let before = family.clone();
            Step { version: self.api, now, class, rng: &mut self.rng }.run(family);
            if *family == before {
                break;
            }
            now += STEP;
        }
    }

    fn create(&mut self, plan: &Plan, created: Timestamp) -> Result<Family> {
        let api = self.api;
        let mut object = |kind: &str, spec: Value| {
            let metadata = json!({"name": plan.name, "namespace": plan.namespace, "labels": plan.labels});
            let object =
                json!({"apiVersion": kinds::api_version(kind, api), "kind": kind, "metadata": metadata, "spec": spec});
            sim::as_stored(object, created, &mut self.rng)
        };
        if plan.class == VCLUSTER {
            let reference = api.reference("VCluster", plan.namespace, plan.name);
            let mut vcluster =
                object("VCluster", json!({"helmRelease": {"chart": {"name": "vcluster", "version": "0.22.1"}}}));
            vcluster["metadata"]["labels"] = json!({CLUSTER_NAME: plan.name, SIMULATED: "true"});
            let cluster = object("Cluster", json!({"infrastructureRef": reference, "controlPlaneRef": reference}));
            return Ok(Family { cluster, control_plane: Some(vcluster), ..Family::default() });
        }

        let class =
            self.classes.iter().find(|class| class.name() == plan.class).context("the demo has no such class")?;
        let mut topology = topology(api, plan);
        if class.items("spec.variables").iter().any(|variable| variable["name"] == "region") {
            topology["variables"] = json!([{"name": "region", "value": (["north", "south"][plan.name.len() % 2])}]);
        }
        let causes = variables::default_and_check(class, &mut topology, &Value::Null);
        ensure!(causes.is_empty(), "{} would not be admitted: {causes:?}", plan.name);
        let network = json!({"pods": {"cidrBlocks": ["10.244.0.0/16"]}, "services": {"cidrBlocks": ["10.96.0.0/16"]}});
        Ok(Family {
            cluster: object("Cluster", json!({"topology": topology, "clusterNetwork": network})),
            ..Family::default()
        })
    }
}

fn topology(api: ApiVersion, plan: &Plan) -> Value {
    let namespace = (plan.namespace != NAMESPACE).then_some(NAMESPACE);
    let mut topology = json!({"version": plan.version, "controlPlane": {"replicas": plan.control_plane}});
    let class = api.pick(
        json!({"class": plan.class, "classNamespace": namespace}),
        json!({"classRef": {"name": plan.class, "namespace": namespace}}),
    );
    merge(&mut topology, class);
    for (name, size) in plan.groups {
        let (list, mut group) = match *name {
            "spot" => ("machinePools", json!({"class": "spot-pool", "replicas": size})),
            "gpu" => {
                let large =
                    json!({"name": "workerVmSize", "value": {"numCPUs": 16, "memoryMiB": 65536, "diskGiB": 200}});
                (
                    "machineDeployments",
                    json!({"class": "gpu-worker", "replicas": size, "variables": {"overrides": [large]}}),
                )
            }
            "burst" => {
                let bounds = json!({AUTOSCALER_MIN: size.to_string(), AUTOSCALER_MAX: (size * 5).to_string()});
                ("machineDeployments", json!({"class": "default-worker", "metadata": {"annotations": bounds}}))
            }
            _ => ("machineDeployments", json!({"class": "default-worker", "replicas": size})),
        };
        group["name"] = json!(name);
        topology["workers"][list] = topology["workers"].items(list).iter().cloned().chain([group]).collect();
    }
    topology
}
