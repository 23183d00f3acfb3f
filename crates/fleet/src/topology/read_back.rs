//! A Cluster object as a spec.

use std::collections::BTreeSet;

use model::{
    ClusterClass, redact,
    spec::{ClusterSpec, Endpoint, Variables, WorkerGroup, convention::ADDON_LABEL_PREFIX, is_system_label},
};
use serde::Deserialize;
use serde_json::Value;

use crate::facts::autoscaling_of;

/// None for a cluster without a topology.
pub fn spec_of(cluster: &Value) -> Option<ClusterSpec> {
    let (metadata, network) = (&cluster["metadata"], &cluster["spec"]["clusterNetwork"]);
    let topology = cluster["spec"].get("topology")?;
    let ranges = |kind: &str| Some(texts(&network[kind]["cidrBlocks"]).join(",")).filter(|text| !text.is_empty());
    let groups = |list: &str| items(&topology["workers"][list]).map(group).collect();
    let mut spec = ClusterSpec {
        name: text(&metadata["name"])?,
        namespace: text(&metadata["namespace"])?,
        cluster_class: text(&topology["classRef"]["name"]).or_else(|| text(&topology["class"]))?,
        cluster_class_namespace: text(&topology["classRef"]["namespace"]).or_else(|| text(&topology["classNamespace"])),
        kubernetes_version: text(&topology["version"])?,
        control_plane_replicas: number(&topology["controlPlane"]["replicas"]),
        control_plane_overrides: variables(&topology["controlPlane"]["variables"]["overrides"]),
        control_plane_endpoint: Endpoint::deserialize(&cluster["spec"]["controlPlaneEndpoint"])
            .ok()
            .filter(|endpoint| !endpoint.host.is_empty()),
        worker_groups: groups("machineDeployments"),
        worker_pools: groups("machinePools"),
        pods_cidr: ranges("pods"),
        services_cidr: ranges("services"),
        service_domain: text(&network["serviceDomain"]),
        variables: variables(&topology["variables"]),
        ..ClusterSpec::default()
    };
    for (key, value) in metadata["labels"].as_object().into_iter().flatten().filter(|(key, _)| !is_system_label(key)) {
        match key.strip_prefix(ADDON_LABEL_PREFIX) {
            Some(addon) => _ = spec.addons.insert(addon.into(), value == "true"),
            None => _ = spec.labels.insert(key.clone(), text(value).unwrap_or_default()),
        }
    }
    spec.unfold_convention();
    Some(spec)
}

fn group(group: &Value) -> WorkerGroup {
    WorkerGroup {
        name: text(&group["name"]).unwrap_or_default(),
        class: text(&group["class"]).unwrap_or_default(),
        replicas: number(&group["replicas"]),
        autoscaling: Deserialize::deserialize(&group["metadata"]["annotations"]).ok().as_ref().and_then(autoscaling_of),
        vm_size: None,
        failure_domains: text(&group["failureDomain"]).into_iter().chain(texts(&group["failureDomains"])).collect(),
        overrides: variables(&group["variables"]["overrides"]),
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(String::from)
}

fn texts(list: &Value) -> Vec<String> {
    items(list).filter_map(text).collect()
}

fn number(value: &Value) -> Option<i32> {
    value.as_i64()?.try_into().ok()
}

fn variables(list: &Value) -> Variables {
    items(list).filter_map(|variable| Some((text(&variable["name"])?, variable["value"].clone()))).collect()
}

#[derive(Default)]
pub struct Masked {
    /// The names of the variables that held credentials.
    pub variables: BTreeSet<String>,
    pub values: Vec<String>,
}

/// Masks the credentials in a Cluster's variables and overrides.
pub fn mask_credentials(cluster: &mut Value, class: Option<&ClusterClass>) -> Masked {
    let mut masked = Masked::default();
    let mut mask_list = |holder: &mut Value, pointer: &str| {
        for variable in items_mut(holder, pointer) {
            let name = text(&variable["name"]).unwrap_or_default();
            let schema = class.and_then(|class| class.variable(&name)).map(|variable| &variable.schema);
            let values = variable.get_mut("value").map(|value| redact::mask(&name, value, schema)).unwrap_or_default();
            if !values.is_empty() {
                masked.variables.insert(name);
                masked.values.extend(values);
            }
        }
    };
    mask_list(cluster, "/spec/topology/variables");
    mask_list(cluster, "/spec/topology/controlPlane/variables/overrides");
    for list in ["/spec/topology/workers/machineDeployments", "/spec/topology/workers/machinePools"] {
        items_mut(cluster, list).for_each(|group| mask_list(group, "/variables/overrides"));
    }
    masked
}

fn items_mut<'a>(holder: &'a mut Value, pointer: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    holder.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
}
