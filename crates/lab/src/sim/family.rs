//! A Cluster with everything that it owns, and reading and writing that as a whole.

use anyhow::Result;
use serde_json::{Value, json};

use super::{FAULT, Fault};
use crate::{
    ApiVersion,
    api::{Api, optional},
    kinds,
    object::{CLUSTER_NAME, Object},
};

#[derive(Clone, Default, PartialEq)]
pub struct Family {
    pub cluster: Value,
    /// Absent when the control plane's object is also the infrastructure, as with a VCluster.
    pub infrastructure: Option<Value>,
    pub control_plane: Option<Value>,
    /// MachineDeployments and MachinePools.
    pub groups: Vec<Value>,
    pub machines: Vec<Value>,
}

/// Whether a control plane or group runs on Machines. Hosted control planes and pools do not.
pub fn has_machines(owner: &Value) -> bool {
    owner.kind() == "MachineDeployment" || owner.has("spec.machineTemplate")
}

pub fn wanted_version(owner: &Value) -> &str {
    owner.at("spec.template.spec.version").as_str().unwrap_or(owner.text("spec.version"))
}

pub fn owns(owner: &Value, machine: &Value) -> bool {
    let reference = &machine.at("metadata.ownerReferences")[0];
    reference["name"] == owner.name() && reference["kind"] == owner.kind()
}

pub fn is_control_plane(machine: &Value) -> bool {
    machine.label("cluster.x-k8s.io/control-plane").is_some()
}

pub fn phase(object: &Value) -> &str {
    object.text("status.phase")
}

impl Family {
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        self.infrastructure.iter().chain(&self.control_plane).chain(&self.groups).chain(&self.machines)
    }

    pub fn machines_of(&self, owner: &Value) -> Vec<&Value> {
        self.machines.iter().filter(|machine| owns(owner, machine)).collect()
    }

    /// Whether a control plane or group, with all its Machines, is at `version`.
    pub fn runs(&self, owner: &Value, version: &str) -> bool {
        wanted_version(owner) == version
            && owner.at("status.version").as_str().is_none_or(|running| running == version)
            && self.machines_of(owner).iter().all(|machine| machine.text("spec.version") == version)
    }

    pub fn suffers(&self, fault: Fault) -> bool {
        self.cluster.annotation(FAULT) == Some(fault.as_str())
    }

    pub async fn read(api: &Api, version: ApiVersion, cluster: Value) -> Result<Self> {
        let referenced = async |reference: &Value| match reference["name"].as_str() {
            Some(name) => api.find(&kinds::named_path(version, reference.kind(), cluster.namespace(), name)).await,
            None => Ok(None),
        };
        let labelled = async |kind: &str| {
            let path = kinds::list_path(version, kind, cluster.namespace());
            api.list(&format!("{path}?labelSelector={CLUSTER_NAME}%3D{}", cluster.name())).await
        };
        let control_plane = referenced(cluster.at("spec.controlPlaneRef")).await?;
        let infrastructure = referenced(cluster.at("spec.infrastructureRef")).await?;
        let shared = cluster.at("spec.infrastructureRef") == cluster.at("spec.controlPlaneRef");
        let groups = [labelled("MachineDeployment").await?, labelled("MachinePool").await?].concat();
        let machines = labelled("Machine").await?;
        Ok(Self { infrastructure: infrastructure.filter(|_| !shared), control_plane, groups, machines, cluster })
    }

    /// Writes the difference from `before`. The Cluster's spec goes first, so that no child is created unnamed, and its
    /// status last, so that it never claims what the children do not show yet.
    pub async fn write(&self, api: &Api, before: &Self) -> Result<()> {
        let cluster = write_spec(api, &before.cluster, &self.cluster).await?;
        let same = |one: &Value, other: &Value| one.name() == other.name() && one.kind() == other.kind();
        for child in self.children() {
            let stored = match before.children().find(|old| same(old, child)) {
                None => api.apply(&without_server_fields(child)).await?,
                Some(old) if old == child => continue,
                Some(old) if child.is_deleting() && !old.is_deleting() => api.delete(&kinds::path_of(child)).await?,
                Some(old) => write_spec(api, old, child).await?,
            };
            write_status(api, stored, child).await?;
        }
        for gone in before.children().filter(|old| !self.children().any(|child| same(old, child))) {
            let path = kinds::path_of(gone);
            optional(api.merge_patch(&path, &json!({"metadata": {"finalizers": null}})).await)?;
            optional(api.delete(&path).await)?;
        }
        let released = self.cluster.is_deleting() && self.cluster.items("metadata.finalizers").is_empty();
        if released { Ok(()) } else { write_status(api, cluster, &self.cluster).await }
    }
}

/// Returns the object as it is stored afterwards.
async fn write_spec(api: &Api, old: &Value, new: &Value) -> Result<Value> {
    if old["spec"] == new["spec"] && old["metadata"] == new["metadata"] {
        return Ok(old.clone());
    }
    api.replace(&kinds::path_of(new), new).await
}

async fn write_status(api: &Api, mut stored: Value, new: &Value) -> Result<()> {
    if stored["status"] != new["status"] {
        stored["status"] = new["status"].clone();
        api.replace(&format!("{}/status", kinds::path_of(new)), &stored).await?;
    }
    Ok(())
}

fn without_server_fields(object: &Value) -> Value {
    let mut metadata = object["metadata"].clone();
    if let Some(fields) = metadata.as_object_mut() {
        fields.retain(|name, _| !["uid", "generation", "creationTimestamp"].contains(&name.as_str()));
    }
    json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "metadata": metadata, "spec": object["spec"]})
}
