//! Control planes, MachineDeployments and MachinePools, which all keep a number of machines at a version.

use model::{Counts, spec::Autoscaling};
use serde::Deserialize;

use super::{Facts, Key, Text, autoscaling_of, object::Object};
use crate::Kind;

#[derive(Clone, Debug, PartialEq)]
pub struct ScalerFacts {
    pub kind: Text,
    pub name: Text,
    /// The group's name in the topology.
    pub topology_name: Option<Text>,
    /// Its controller has seen its latest spec, or does not say.
    pub observed: bool,
    pub deleting: bool,
    pub version: Option<Text>,
    pub running_version: Option<Text>,
    pub counts: Counts,
    pub autoscaling: Option<Autoscaling>,
}

impl ScalerFacts {
    pub fn title(&self) -> &str {
        self.topology_name.as_ref().unwrap_or(&self.name)
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Spec {
    cluster_name: Option<Text>,
    replicas: Option<i32>,
    version: Option<Text>,
    template: Template,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Template {
    spec: Versioned,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Versioned {
    version: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Status {
    observed_generation: Option<i64>,
    version: Option<Text>,
    versions: Vec<Versioned>,
    replicas: Option<i32>,
    available_replicas: Option<i32>,
    up_to_date_replicas: Option<i32>,
    ready_replicas: Option<i32>,
    updated_replicas: Option<i32>,
    v1beta2: Option<Box<Status>>,
}

pub(super) fn read(kind: &Kind, json: &[u8]) -> Option<(Key, Facts)> {
    let Object { metadata, spec, status, .. } = Object::<Spec, Status>::read(json)?;
    let cluster = metadata.cluster(spec.cluster_name)?;
    let counted = status.v1beta2.as_deref().filter(|newer| newer.available_replicas.is_some()).unwrap_or(&status);
    let counts = Counts {
        desired: spec.replicas,
        current: status.replicas,
        available: counted.available_replicas.or(counted.ready_replicas),
        up_to_date: counted.up_to_date_replicas.or(counted.updated_replicas),
    };
    let oldest_running =
        status.versions.into_iter().filter_map(|entry| entry.version).min_by_key(|text| model::Version::parse(text));
    let facts = ScalerFacts {
        kind: kind.name.as_str().into(),
        name: metadata.name.clone(),
        topology_name: metadata
            .label("topology.cluster.x-k8s.io/deployment-name")
            .or_else(|| metadata.label("topology.cluster.x-k8s.io/pool-name")),
        observed: status.observed_generation.is_none_or(|observed| observed >= metadata.generation),
        deleting: metadata.deletion_timestamp.is_some(),
        version: spec.version.or(spec.template.spec.version),
        running_version: status.version.or(oldest_running),
        counts,
        autoscaling: autoscaling_of(&metadata.annotations),
    };
    Some((metadata.key(), Facts::Scaler(cluster, Box::new(facts))))
}
