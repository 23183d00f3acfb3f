//! A spec as a Cluster object.

use model::{
    ClusterClass, Problem, Version,
    spec::{ClusterSpec, Variables, WorkerGroup, cidr_blocks, convention::ADDON_LABEL_PREFIX},
};
use serde_json::{Map, Value, json};

use crate::facts::{AUTOSCALER_MAX, AUTOSCALER_MIN};

/// `api_version` is `v1beta2` or `v1beta1`.
pub fn manifest(spec: &ClusterSpec, class: &ClusterClass, api_version: &str) -> Value {
    let addons = spec.addons.iter().map(|(name, enabled)| (format!("{ADDON_LABEL_PREFIX}{name}"), enabled.to_string()));
    let labels = Value::from_iter(spec.labels.clone().into_iter().chain(addons));
    let class_namespace = spec.cluster_class_namespace.as_ref().filter(|namespace| **namespace != spec.namespace);
    let ranges = |text: &Option<String>| object([("cidrBlocks", cidr_blocks(text.as_deref()).collect())]);

    let class_fields = match api_version {
        "v1beta1" => vec![("class", json!(spec.cluster_class)), ("classNamespace", json!(class_namespace))],
        _ => vec![("classRef", object([("name", json!(spec.cluster_class)), ("namespace", json!(class_namespace))]))],
    };
    let control_plane = [
        ("replicas", json!(spec.control_plane_replicas)),
        ("variables", overrides(spec.control_plane_overrides.clone())),
    ];
    let deployments =
        spec.worker_groups.iter().map(|it| group(it, ("failureDomain", json!(it.failure_domains.first()))));
    let pools = spec.worker_pools.iter().map(|it| group(it, ("failureDomains", json!(it.failure_domains))));
    let topology = class_fields.into_iter().chain([
        ("version", json!(Version::with_prefix(&spec.kubernetes_version))),
        ("controlPlane", object(control_plane)),
        ("workers", object([("machineDeployments", deployments.collect()), ("machinePools", pools.collect())])),
        ("variables", variable_list(spec.stored_variables(class))),
    ]);
    let network = [
        ("pods", ranges(&spec.pods_cidr)),
        ("services", ranges(&spec.services_cidr)),
        ("serviceDomain", json!(spec.service_domain.as_ref().filter(|domain| !domain.is_empty()))),
    ];
    json!({
        "apiVersion": format!("cluster.x-k8s.io/{api_version}"),
        "kind": "Cluster",
        "metadata": object([("name", json!(spec.name)), ("namespace", json!(spec.namespace)), ("labels", labels)]),
        "spec": object([
            ("clusterNetwork", object(network)),
            ("controlPlaneEndpoint", json!(spec.control_plane_endpoint)),
            ("topology", object(topology)),
        ]),
    })
}

fn group(group: &WorkerGroup, failure_domains: (&'static str, Value)) -> Value {
    let bounds =
        group.autoscaling.map(|it| json!({ AUTOSCALER_MIN: it.min.to_string(), AUTOSCALER_MAX: it.max.to_string() }));
    object([
        ("name", json!(group.name)),
        ("class", json!(group.class)),
        ("replicas", json!(group.replicas)),
        ("metadata", object([("annotations", json!(bounds))])),
        ("variables", overrides(group.stored_overrides())),
        failure_domains,
    ])
}

fn overrides(variables: Variables) -> Value {
    object([("overrides", variable_list(variables))])
}

/// Values stay exactly as given: `{}` and `[]` mean something there.
fn variable_list(variables: Variables) -> Value {
    variables.into_iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
}

/// Leaves out what is empty, which v1beta2 would reject.
fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let is_empty = |value: &Value| {
        value.is_null() || value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(Map::is_empty)
    };
    fields.into_iter().filter(|(_, value)| !is_empty(value)).collect()
}

/// A stored Cluster as a file that could be applied: without its status and what the server assigns.
pub(super) fn to_yaml(cluster: Value) -> Result<String, Problem> {
    let pick = |from: &Value, keys: &[&str]| object(keys.iter().map(|key| (*key, from[key].clone())));
    let mut file = pick(&cluster, &["apiVersion", "kind", "spec"]);
    file["metadata"] = pick(&cluster["metadata"], &["name", "namespace", "labels", "annotations"]);
    serde_saphyr::to_string(&file).map_err(|_| Problem::new(500, "The manifest cannot be written as YAML."))
}
