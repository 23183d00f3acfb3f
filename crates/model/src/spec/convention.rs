//! VM sizes, the tenant load balancer and add-ons are no fields of Cluster API.
//! They travel in class variables and labels with agreed names.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{ClusterSpec, TenantLb, Variables, VmSize, WorkerGroup};
use crate::ClusterClass;

/// The variable behind `controlPlaneVmSize`.
pub const CONTROL_PLANE_VM_SIZE: &str = "controlPlaneVmSize";
/// The variable that a group's `vmSize` overrides.
pub const WORKER_VM_SIZE: &str = "workerVmSize";
/// The variable behind `tenantLB`.
pub const TENANT_LB: &str = "tenantLB";
/// Each add-on is a label of this prefix and its name, `true` or `false`.
pub const ADDON_LABEL_PREFIX: &str = "addons.capstan.dev/";
/// On a class: the add-ons that it offers, comma-separated.
pub const ADDONS_ANNOTATION: &str = "capstan.dev/addons";
/// On a class: what it is for.
pub const DESCRIPTION_ANNOTATION: &str = "capstan.dev/description";

pub const VM_SIZE_FIELDS: [&str; 3] = ["numCPUs", "memoryMiB", "diskGiB"];
pub const TENANT_LB_FIELDS: [&str; 2] = ["enabled", "pool"];

impl ClusterSpec {
    /// The cluster's variables as Cluster API will get them.
    pub fn stored_variables(&self, class: &ClusterClass) -> Variables {
        let mut variables = self.variables.clone();
        fold(&mut variables, CONTROL_PLANE_VM_SIZE, &self.control_plane_vm_size);
        if class.variable(TENANT_LB).is_some() {
            fold(&mut variables, TENANT_LB, &self.tenant_lb);
        }
        // An override does not satisfy a required variable, so the first group's size stands in.
        let mut groups = self.worker_groups.iter().chain(&self.worker_pools);
        if class.variable(WORKER_VM_SIZE).is_some_and(|size| size.must_be_set())
            && let Some(size) = groups.find_map(|group| group.stored_overrides().remove(WORKER_VM_SIZE))
        {
            variables.entry(WORKER_VM_SIZE.into()).or_insert(size);
        }
        variables
    }

    /// Moves what the convention names out of stored variables, into the spec's own fields.
    pub fn unfold_convention(&mut self) {
        self.control_plane_vm_size = unfold::<VmSize>(&mut self.variables, CONTROL_PLANE_VM_SIZE, &VM_SIZE_FIELDS);
        self.tenant_lb = unfold::<TenantLb>(&mut self.variables, TENANT_LB, &TENANT_LB_FIELDS);
        for group in self.worker_groups.iter_mut().chain(&mut self.worker_pools) {
            group.vm_size = unfold(&mut group.overrides, WORKER_VM_SIZE, &VM_SIZE_FIELDS);
        }
    }
}

impl WorkerGroup {
    /// The group's overrides as Cluster API will get them.
    pub fn stored_overrides(&self) -> Variables {
        let mut overrides = self.overrides.clone();
        fold(&mut overrides, WORKER_VM_SIZE, &self.vm_size);
        overrides
    }
}

/// The fields that are set in a VM size or a load balancer.
pub(super) fn fields_of(value: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(value) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

/// Merges, because a class may give the variable more fields than the convention names.
fn fold(variables: &mut Variables, name: &str, value: &impl Serialize) {
    let fields = fields_of(value);
    if !fields.is_empty()
        && let Value::Object(stored) = variables.entry(name.into()).or_insert_with(|| Map::new().into())
    {
        stored.extend(fields);
    }
}

fn unfold<T: DeserializeOwned>(variables: &mut Variables, name: &str, names: &[&str]) -> Option<T> {
    let stored = variables.get(name)?.as_object()?.clone();
    let (ours, rest): (Map<_, _>, Map<_, _>) = stored.into_iter().partition(|(key, _)| names.contains(&key.as_str()));
    if ours.is_empty() {
        return None;
    }
    let unfolded = serde_json::from_value(ours.into()).ok()?;
    match rest.is_empty() {
        true => variables.remove(name),
        false => variables.insert(name.into(), rest.into()),
    };
    Some(unfolded)
}
