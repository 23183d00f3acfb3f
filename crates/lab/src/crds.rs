//! Installs the CRDs: upstream's where they are at hand, light ones otherwise.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use futures::future::try_join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    ApiVersion,
    api::Api,
    kinds,
    object::{SIMULATED, merge},
};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

pub async fn install(api: &Api, version: ApiVersion, shared: Option<&Path>) -> Result<()> {
    let installs = kinds::served(version).map(|(group, served, kind)| async move {
        let file = format!("crds/{}/{group}_{}.yaml", version.release(), kinds::plural(kind));
        let contract = format!("cluster.x-k8s.io/{}", version.as_str());
        let definition = match shared.map(|dir| dir.join(file)).filter(|file| file.exists()) {
            Some(file) => stored_version_only(&std::fs::read_to_string(&file)?, &format!("{contract}: {served}"))
                .with_context(|| format!("{} names no stored version", file.display()))?,
            None => light(group, served, kind, &contract, version).to_string(),
        };
        api.call(Method::POST, CRDS, "application/yaml", definition).await
    });
    try_join_all(installs).await?;

    // Discovery is the last to learn of a CRD, and asking it starts no cache in the API server.
    let established = async {
        for (group, served, kind) in kinds::served(version) {
            let lists = |found: Value| found["resources"].to_string().contains(&format!("\"{kind}\""));
            while !api.find(&format!("/apis/{group}/{served}")).await?.is_some_and(lists) {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
        Ok(())
    };
    tokio::time::timeout(Duration::from_secs(120), established).await.context("the CRDs were not established")?
}

/// Drops the versions that would need a conversion webhook, and adds the contract label. It works on the text, which
/// controller-gen lays out predictably, because parsing megabytes of YAML takes a debug build many seconds.
fn stored_version_only(yaml: &str, label: &str) -> Option<String> {
    let (head, versions) = yaml.split_once("\n  versions:")?;
    let stored = versions.split("\n  - ").find(|version| version.contains("\n    storage: true"))?;
    let head = head.replacen("\nmetadata:", &format!("\nmetadata:\n  labels: {{{label}}}"), 1);
    Some(format!("{head}\n  versions:\n  - {stored}"))
}

fn light(group: &str, served: &str, kind: &str, contract: &str, version: ApiVersion) -> Value {
    let plural = kinds::plural(kind);
    let schema = if kind == "Cluster" { cluster_schema(version) } else { open_object() };
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}"), "labels": {contract: served, SIMULATED: "true"}},
        "spec": {
            "group": group,
            "names": {"kind": kind, "plural": plural},
            "scope": if kinds::is_namespaced(kind) { "Namespaced" } else { "Cluster" },
            "versions": [{
                "name": served, "served": true, "storage": true,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": schema},
            }],
        },
    })
}

fn open_object() -> Value {
    json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
}

/// The rules that a client of both versions can get wrong: field names, list keys, and v1beta2's ban on empties.
fn cluster_schema(version: ApiVersion) -> Value {
    let least = version.pick(0, 1);
    let object = |properties: Value| json!({"type": "object", "minProperties": least, "properties": properties});
    let named_list = |properties: Value| {
        let mut item = object(properties);
        item["required"] = json!(["name"]);
        json!({
            "type": "array", "minItems": least, "items": item,
            "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
        })
    };
    let open = |mut schema: Value| {
        merge(&mut schema, open_object());
        schema
    };
    let (text, integer, free) = (json!({"type": "string"}), json!({"type": "integer"}), open(object(json!({}))));
    let variables = named_list(json!({"name": text, "value": {"x-kubernetes-preserve-unknown-fields": true}}));
    let overrides = object(json!({"overrides": variables}));
    let label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    let name = json!({"type": "string", "pattern": version.pick(".".to_owned(), format!("^{label}(\\.{label})*$"))});
    let mut groups =
        named_list(json!({"name": name, "class": text, "replicas": integer, "metadata": free, "variables": overrides}));
    merge(&mut groups["items"], open_object());
    let mut topology = object(json!({
        "version": text,
        "variables": variables,
        "controlPlane": open(object(json!({"replicas": integer, "metadata": free, "variables": overrides}))),
        "workers": object(json!({"machineDeployments": groups, "machinePools": groups})),
    }));
    let class = version.pick(
        json!({"class": text, "classNamespace": text}),
        json!({"classRef": object(json!({"name": text, "namespace": text}))}),
    );
    merge(&mut topology["properties"], class);
    let blocks = object(json!({"cidrBlocks": {"type": "array", "minItems": least, "items": text}}));
    let network = json!({"pods": blocks, "services": blocks, "serviceDomain": text, "apiServerPort": integer});
    let spec = object(json!({
        "paused": {"type": "boolean"},
        "clusterNetwork": object(network),
        "controlPlaneEndpoint": object(json!({"host": text, "port": integer})),
        "controlPlaneRef": free,
        "infrastructureRef": free,
        "availabilityGates": {"type": "array", "items": free},
        "topology": topology,
    }));
    json!({"type": "object", "properties": {"spec": spec, "status": open_object()}})
}
