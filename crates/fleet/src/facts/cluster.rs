use std::collections::BTreeMap;

use jiff::Timestamp;
use model::{Counts, Schema, redact, spec::Autoscaling};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, value::RawValue};

use super::{
    AUTOSCALER_MAX, AUTOSCALER_MIN, Conditions, Facts, Key, Reference, Text,
    object::{Object, TextMap},
};
use crate::topology::without_quoted_value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterFacts {
    pub uid: Text,
    pub generation: i64,
    pub created_at: Option<Timestamp>,
    pub deleted_at: Option<Timestamp>,
    pub labels: BTreeMap<String, String>,
    pub paused: bool,
    pub unreadable: bool,
    pub topology: Option<Topology>,
    pub infrastructure: Option<Reference>,
    pub control_plane: Option<Reference>,
    pub endpoint: Option<String>,
    pub pods_cidr: Option<String>,
    pub services_cidr: Option<String>,
    pub phase: Option<Text>,
    pub failure: Option<String>,
    pub initialized: bool,
    pub conditions: Conditions,
    pub control_plane_counts: Option<Counts>,
    pub worker_counts: Option<Counts>,
    pub failure_domains: Vec<Text>,
    /// Kept only while a failure could be quoting variables. See [`Self::scrub`].
    unscrubbed: Option<Box<Unscrubbed>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Unscrubbed {
    variables: Vec<(Text, Value)>,
    conditions: Conditions,
    failure: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Topology {
    pub class: Key,
    pub version: Text,
    pub control_plane_replicas: Option<i32>,
    pub groups: Vec<DesiredGroup>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DesiredGroup {
    /// `MachineDeployment` or `MachinePool`.
    pub kind: &'static str,
    pub name: Text,
    pub class: Text,
    pub replicas: Option<i32>,
    /// An annotation holds back its upgrade, or an earlier group's holds back all that follow.
    pub deferred: bool,
}

/// The provider behind an infrastructure cluster's kind, or its template's.
pub(crate) fn provider_of(kind: &str) -> String {
    let kind = kind.strip_suffix("Template").unwrap_or(kind);
    match kind {
        "VSphereCluster" => "vSphere",
        "VCluster" => "vCluster",
        "Metal3Cluster" => "Bare Metal",
        _ => kind.strip_suffix("Cluster").filter(|name| !name.is_empty()).unwrap_or(kind),
    }
    .to_owned()
}

pub(crate) fn autoscaling_of(annotations: &TextMap) -> Option<Autoscaling> {
    let bound = |key| annotations.get(key)?.parse().ok();
    Some(Autoscaling { min: bound(AUTOSCALER_MIN)?, max: bound(AUTOSCALER_MAX)? })
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Spec {
    paused: bool,
    topology: Option<TopologySpec>,
    infrastructure_ref: Option<Reference>,
    control_plane_ref: Option<Reference>,
    control_plane_endpoint: Endpoint,
    cluster_network: Network,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct TopologySpec {
    class: Text,
    class_namespace: Text,
    class_ref: Option<ClassRef>,
    version: Text,
    control_plane: Member,
    workers: Workers,
    variables: Vec<Variable>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClassRef {
    name: Text,
    namespace: Text,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Workers {
    machine_deployments: Vec<Member>,
    machine_pools: Vec<Member>,
}

/// The control plane or a group, as the topology asks for it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Member {
    name: Text,
    class: Text,
    replicas: Option<i32>,
    metadata: Annotated,
    variables: Overrides,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Annotated {
    pub annotations: TextMap,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Overrides {
    overrides: Vec<Variable>,
}

#[derive(Deserialize)]
struct Variable {
    name: Text,
    value: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Endpoint {
    host: String,
    port: i32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Network {
    pods: Ranges,
    services: Ranges,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Ranges {
    cidr_blocks: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Status {
    phase: Option<Text>,
    failure_message: Option<String>,
    failure_domains: Option<FailureDomains>,
    control_plane_ready: bool,
    initialization: Initialization,
    conditions: Conditions,
    control_plane: Option<Replicas>,
    workers: Option<Replicas>,
    /// Where v1beta1 keeps the new conditions and counts.
    v1beta2: Option<Box<Status>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum FailureDomains {
    List(Vec<Reference>),
    Map(BTreeMap<Text, IgnoredAny>),
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Initialization {
    control_plane_initialized: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Replicas {
    desired_replicas: Option<i32>,
    replicas: Option<i32>,
    available_replicas: Option<i32>,
    up_to_date_replicas: Option<i32>,
}

pub(super) fn read(json: &[u8]) -> Option<(Key, Facts)> {
    let Object { metadata, spec, mut status, unreadable } = Object::<Spec, Status>::read(json)?;
    let key = metadata.key();
    if let Some(newer) = status.v1beta2.take() {
        (status.conditions, status.control_plane, status.workers) =
            (newer.conditions, newer.control_plane, newer.workers);
    }
    let is_failing = status.failure_message.is_some() || status.conditions.when_false("TopologyReconciled").is_some();
    let unscrubbed = spec.topology.as_ref().filter(|_| is_failing).map(|topology| Unscrubbed {
        variables: topology.all_variables(),
        conditions: status.conditions.clone(),
        failure: status.failure_message.clone(),
    });
    status.conditions.0.shrink_to_fit();
    let counts = |replicas: Replicas| Counts {
        desired: replicas.desired_replicas,
        current: replicas.replicas,
        available: replicas.available_replicas,
        up_to_date: replicas.up_to_date_replicas,
    };
    let joined = |ranges: Ranges| Some(ranges.cidr_blocks.join(",")).filter(|text| !text.is_empty());
    let facts = ClusterFacts {
        paused: spec.paused || metadata.annotations.contains_key("cluster.x-k8s.io/paused"),
        uid: metadata.uid,
        generation: metadata.generation,
        created_at: metadata.creation_timestamp,
        deleted_at: metadata.deletion_timestamp,
        labels: metadata.labels.into_iter().map(|(key, value)| (key.into(), value.into())).collect(),
        unreadable,
        unscrubbed: unscrubbed.map(Box::new),
        topology: spec.topology.map(|topology| topology.facts(&key.namespace)),
        infrastructure: spec.infrastructure_ref,
        control_plane: spec.control_plane_ref,
        endpoint: spec.control_plane_endpoint.address(),
        pods_cidr: joined(spec.cluster_network.pods),
        services_cidr: joined(spec.cluster_network.services),
        phase: status.phase.filter(|phase| !phase.is_empty()),
        failure: status.failure_message,
        initialized: status.control_plane_ready
            || status.initialization.control_plane_initialized
            || status.conditions.when_true("ControlPlaneInitialized").is_some(),
        conditions: status.conditions,
        control_plane_counts: status.control_plane.map(counts),
        worker_counts: status.workers.map(counts),
        failure_domains: match status.failure_domains {
            Some(FailureDomains::List(domains)) => domains.into_iter().map(|domain| domain.name).collect(),
            Some(FailureDomains::Map(domains)) => domains.into_keys().collect(),
            None => Vec::new(),
        },
    };
    Some((key, Facts::Cluster(Box::new(facts))))
}

impl ClusterFacts {
    /// A failing patch or variable makes the controllers quote values, and `Available` repeats their messages.
    /// `schema_of` says what the class knows of a variable, which can change after the cluster was read.
    pub(crate) fn scrub<'a>(&mut self, schema_of: impl Fn(&str) -> Option<&'a Schema>) {
        let Some(original) = &self.unscrubbed else { return };
        let secrets_in = |(name, value): &(Text, Value)| redact::mask(name, &mut value.clone(), schema_of(name));
        let secrets: Vec<String> = original.variables.iter().flat_map(secrets_in).collect();
        let clean = |message: &str| redact::scrub(&without_quoted_value(message), &secrets);
        self.failure = original.failure.as_deref().map(clean);
        for (condition, original) in self.conditions.0.iter_mut().zip(&original.conditions.0) {
            condition.message = clean(&original.message).into();
        }
    }
}

impl TopologySpec {
    fn all_variables(&self) -> Vec<(Text, Value)> {
        let members = self.workers.machine_deployments.iter().chain(&self.workers.machine_pools);
        let overrides = members.chain([&self.control_plane]).flat_map(|member| &member.variables.overrides);
        let parsed = |it: &Variable| Some((it.name.clone(), serde_json::from_str(it.value.as_ref()?.get()).ok()?));
        self.variables.iter().chain(overrides).filter_map(parsed).collect()
    }

    fn facts(self, own_namespace: &str) -> Topology {
        let ClassRef { name, namespace } =
            self.class_ref.unwrap_or(ClassRef { name: self.class, namespace: self.class_namespace });
        let mut groups = Vec::new();
        let Workers { machine_deployments, machine_pools } = self.workers;
        for (kind, members) in [("MachineDeployment", machine_deployments), ("MachinePool", machine_pools)] {
            let mut held = false;
            for Member { name, class, replicas, metadata, .. } in members {
                held |= metadata.annotations.contains_key("topology.cluster.x-k8s.io/hold-upgrade-sequence");
                let deferred = held || metadata.annotations.contains_key("topology.cluster.x-k8s.io/defer-upgrade");
                groups.push(DesiredGroup { kind, name, class, replicas, deferred });
            }
        }
        Topology {
            class: Key::new(if namespace.is_empty() { own_namespace } else { &namespace }, &name),
            version: self.version,
            control_plane_replicas: self.control_plane.replicas,
            groups,
        }
    }
}

impl Endpoint {
    fn address(self) -> Option<String> {
        match self {
            Self { host, port } if host.is_empty() || port == 0 => None,
            Self { host, port } if host.contains(':') && !host.contains(['/', '[']) => Some(format!("[{host}]:{port}")),
            Self { host, port } => Some(format!("{host}:{port}")),
        }
    }
}
