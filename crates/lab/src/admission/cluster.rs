//! What the webhooks decide about a Cluster, and about deleting its class.

use std::{sync::LazyLock, time::Duration};

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use regex::Regex;
use serde_json::{Value, json};

use super::{
    cause::{Cause, refusal},
    schema, variables,
};
use crate::{
    ApiVersion,
    api::Api,
    kinds,
    object::Object,
    sim::{self, AUTOSCALER_MAX, AUTOSCALER_MIN, Family, WORKER_LISTS},
};

const VERSION: &str = "spec.topology.version";
const SKIP_VERSION_CHECKS: &str = "unsafe.topology.cluster.x-k8s.io/disable-update-version-check";

/// One admission request. Each method returns the response.
pub struct Review<'a> {
    pub api: &'a Api,
    pub version: ApiVersion,
    pub new: &'a Value,
    /// Null on a create.
    pub old: &'a Value,
}

impl Review<'_> {
    pub async fn fill_defaults(&self) -> Result<Value> {
        let mut topology = self.new.at("spec.topology").clone();
        if !topology.is_object() {
            return Ok(json!({"allowed": true}));
        }
        if !topology.text("version").starts_with('v') {
            topology["version"] = json!(format!("v{}", topology.text("version")));
        }
        if self.version.class_of(self.new).1.is_empty() {
            let (field, detail) =
                self.version.pick(("class", "class cannot be empty"), ("classRef.name", "cannot be empty"));
            return Ok(refusal(self.new, &[Cause::required(&format!("spec.topology.{field}"), detail)]));
        }
        if let Some(class) = self.class().await? {
            let causes = variables::default_and_check(&class, &mut topology, self.old.at("spec.topology"));
            if !causes.is_empty() {
                return Ok(refusal(self.new, &causes));
            }
        }
        let patch = json!([{"op": "replace", "path": "/spec/topology", "value": topology}]);
        Ok(json!({"allowed": true, "patchType": "JSONPatch", "patch": BASE64_STANDARD.encode(patch.to_string())}))
    }

    pub async fn validate(&self) -> Result<Value> {
        let mut causes = self.shape();
        let mut warnings = Vec::new();
        if self.new.has("spec.topology") && !self.new.is_deleting() {
            let class = self.class().await?;
            let (namespace, name) = self.version.class_of(self.new);
            causes.extend(self.kubernetes_version(class.as_ref().unwrap_or(&Value::Null)).await?);
            match &class {
                Some(class) => causes.extend(self.worker_groups(class)),
                None if self.old.is_null() => warnings.push(format!(
                    "Cluster refers to ClusterClass {namespace}/{name}, but this ClusterClass does not exist. Cluster \
                     topology has not been fully validated. The ClusterClass must be created to reconcile the Cluster"
                )),
                None => {
                    let message = format!("Internal error: ClusterClass {namespace}/{name} not found");
                    causes.push(Cause::new("InternalError", "spec.topology.class", message));
                }
            }
        }
        Ok(if causes.is_empty() { json!({"allowed": true, "warnings": warnings}) } else { refusal(self.new, &causes) })
    }

    pub async fn delete_class(&self) -> Result<Value> {
        let name = self.old.name();
        let clusters = self.api.list(&kinds::list_path(self.version, "Cluster", "")).await?;
        let users = clusters.iter().filter(|cluster| self.version.class_of(cluster) == (self.old.namespace(), name));
        let users: Vec<String> = users.map(|cluster| format!("{}/{}", cluster.namespace(), cluster.name())).collect();
        if users.is_empty() {
            return Ok(json!({"allowed": true}));
        }
        let message = format!(
            "ClusterClass.cluster.x-k8s.io {name:?} is forbidden: ClusterClass cannot be deleted because it is used by \
             Cluster(s): {}",
            users.join(",")
        );
        let details = json!({"name": name, "group": "cluster.x-k8s.io", "kind": "ClusterClass"});
        let status =
            json!({"status": "Failure", "code": 403, "reason": "Forbidden", "message": message, "details": details});
        Ok(json!({"allowed": false, "status": status}))
    }

    /// The Cluster's class, after waiting up to 2 s for a new or edited one to be reconciled.
    async fn class(&self) -> Result<Option<Value>> {
        let (namespace, name) = self.version.class_of(self.new);
        let path = kinds::named_path(self.version, "ClusterClass", namespace, name);
        for _ in 0..20 {
            match self.api.find(&path).await? {
                Some(class) if !sim::is_reconciled(&class) => tokio::time::sleep(Duration::from_millis(100)).await,
                settled => return Ok(settled),
            }
        }
        self.api.find(&path).await
    }

    fn shape(&self) -> Vec<Cause> {
        let mut causes = Vec::new();
        if self.new.name().len() > 63 {
            let unit = self.version.pick("characters", "bytes");
            let detail = format!("must be a valid label value must be no more than 63 {unit}");
            causes.push(Cause::invalid("metadata.name", self.new.at("metadata.name"), &detail));
        }
        for field in ["spec.clusterNetwork.pods.cidrBlocks", "spec.clusterNetwork.services.cidrBlocks"] {
            for (index, block) in self.new.items(field).iter().enumerate() {
                let text = block.as_str().unwrap_or_default();
                if !schema::is_cidr(text) {
                    let detail = format!("invalid CIDR address: {text}");
                    causes.push(Cause::invalid(&format!("{field}[{index}]"), block, &detail));
                }
            }
        }
        if self.old.has("spec.topology") && !self.new.has("spec.topology") {
            causes.push(Cause::forbidden("spec.topology", "cannot be removed from an existing Cluster"));
        }
        if !self.old.is_null() && !self.old.has("spec.topology") && self.new.has("spec.topology") {
            causes.push(Cause::forbidden("spec.topology.class", "class cannot be set on an existing Cluster"));
        }
        causes
    }

    fn worker_groups(&self, class: &Value) -> Vec<Cause> {
        let mut causes = Vec::new();
        for (list, kind, _) in WORKER_LISTS {
            let field = format!("spec.topology.workers.{list}");
            for (index, group) in self.new.items(&field).iter().enumerate() {
                let Some(worker_class) = sim::worker_class(class, list, group) else {
                    let (wanted, class) = (&group["class"], class.name());
                    let detail = format!("{kind}Class with name {wanted} does not exist in ClusterClass {class:?}");
                    causes.push(Cause::invalid(&format!("{field}[{index}].class"), wanted, &detail));
                    continue;
                };
                let annotations = sim::group_annotations(worker_class, group);
                let autoscaled = [AUTOSCALER_MIN, AUTOSCALER_MAX].iter().any(|key| annotations.get(key).is_some());
                if kind == "MachineDeployment" && autoscaled && group.has("replicas") {
                    let detail = format!(
                        "cannot be set for cluster {:?} in namespace {:?} if the same MachineDeploymentTopology has \
                         autoscaler annotations",
                        self.new.name(),
                        self.new.namespace()
                    );
                    let field = format!("{field}[{}].replicas", group.text("name"));
                    causes.push(Cause::invalid(&field, &group["replicas"], &detail));
                }
            }
        }
        causes
    }

    async fn kubernetes_version(&self, class: &Value) -> Result<Option<Cause>> {
        let (new, old) = (self.new.text(VERSION), self.old.text(VERSION));
        let refuse = |detail: &str| Ok(Some(Cause::invalid(VERSION, self.new.at(VERSION), detail)));
        let Some(to) = semver(new) else { return refuse("version must be a valid semantic version") };
        let listed = class.items("spec.kubernetesVersions");
        if !listed.is_empty() && !listed.contains(self.new.at(VERSION)) {
            return refuse("version must match one of the versions defined in the ClusterClass");
        }
        let unchecked = new == old || self.new.annotation(SKIP_VERSION_CHECKS).is_some();
        let Some(from) = semver(old).filter(|_| !unchecked) else { return Ok(None) };
        let change = format!("from {:?} to {:?}", old.trim_start_matches('v'), new.trim_start_matches('v'));
        if to < from {
            return refuse(&format!("version cannot be decreased {change}"));
        }
        if listed.is_empty() && (to[0], to[1]) > (from[0], from[1] + 1) {
            return refuse(&format!("version cannot be increased {change}"));
        }

        let family = Family::read(self.api, self.version, self.old.clone()).await?;
        let mut obstacles = Vec::new();
        match &family.control_plane {
            Some(control_plane) if !control_plane.has("status.version") => {
                obstacles.push("control plane is currently provisioning".to_owned());
            }
            Some(control_plane) if !family.runs(control_plane, old) => {
                obstacles.push("control plane is still completing a previous upgrade".to_owned());
            }
            _ => {}
        }
        let behind: Vec<&str> =
            family.groups.iter().filter(|group| !family.runs(group, old)).map(Object::name).collect();
        if !behind.is_empty() {
            let names = behind.join(", ");
            obstacles.push(format!("there are still MachineDeployments completing a previous upgrade: [{names}]"));
        }
        if obstacles.is_empty() {
            Ok(None)
        } else {
            refuse(&format!("version cannot be changed: [{}]", obstacles.join(", ")))
        }
    }
}

fn semver(version: &str) -> Option<[u64; 3]> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^v([0-9]+)\.([0-9]+)\.([0-9]+)([-+][-+.0-9A-Za-z]+)?$").expect("the pattern is valid")
    });
    let parts = PATTERN.captures(version)?;
    Some([parts[1].parse().ok()?, parts[2].parse().ok()?, parts[3].parse().ok()?])
}
