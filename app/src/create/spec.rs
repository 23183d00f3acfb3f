//! Between a [`ClusterSpec`] and the form that edits it.
//!
//! The form's document is the spec's JSON with one difference: VM sizes and the tenant load balancer sit in their
//! variables, as Cluster API stores them. So the class's schema describes them, further properties included.

use model::{
    ClusterClass, FieldError,
    spec::{
        ClusterSpec, WorkerGroup,
        convention::{CONTROL_PLANE_VM_SIZE, TENANT_LB, WORKER_VM_SIZE},
        validate,
    },
};
use serde_json::{Value, json};

use super::step::Outline;
use crate::form::{
    document, encloses,
    schema::{Scope, drop_hidden},
};

pub const GROUP_LISTS: [&str; 2] = ["workerGroups", "workerPools"];
/// Where the document remembers which CIDRs were filled in for the user, as opposed to typed.
pub const PROPOSED: &str = "\0proposed";

/// What a new cluster of this class starts as. `running` is the newest version that the supervisor knows.
pub fn suggested(class: &ClusterClass, running: Option<&String>) -> ClusterSpec {
    // A hosted or managed control plane has its own rules for its size and its ranges.
    let own_machines = class.control_plane_machines;
    let first_group = |offered: &[_], list| Vec::from_iter(new_group(offered, list, &Value::Null));
    let worker_groups = first_group(&class.worker_classes, GROUP_LISTS[0]);
    ClusterSpec {
        namespace: class.summary.namespace.clone(),
        cluster_class: class.summary.name.clone(),
        cluster_class_namespace: Some(class.summary.namespace.clone()),
        kubernetes_version: class.kubernetes_versions.last().or(running).cloned().unwrap_or_default(),
        control_plane_replicas: own_machines.then_some(3),
        worker_pools: first_group(if worker_groups.is_empty() { &class.pool_classes } else { &[] }, GROUP_LISTS[1]),
        worker_groups,
        pods_cidr: own_machines.then(|| "10.244.0.0/16".into()),
        services_cidr: own_machines.then(|| "10.96.0.0/12".into()),
        // One of them is usually the network, without which no Node becomes ready.
        addons: class.addons.iter().map(|name| (name.clone(), true)).collect(),
        ..ClusterSpec::default()
    }
}

/// A group for one of the document's [`GROUP_LISTS`], under a name that is free there.
pub fn new_group(offered: &[model::WorkerClass], list: &str, document: &Value) -> Option<WorkerGroup> {
    let class = offered.first()?;
    let prefix = if list == GROUP_LISTS[0] { "md" } else { "mp" };
    let is_free = |name: &String| items(&document[list]).all(|group| group["name"] != *name);
    let name = (0..).map(|number: usize| format!("{prefix}-{number}")).find(is_free)?;
    let replicas = (!class.autoscaled).then_some(2);
    Some(WorkerGroup { name, class: class.name.clone(), replicas, ..WorkerGroup::default() })
}

pub fn to_document(mut spec: ClusterSpec, class: &ClusterClass) -> Value {
    spec.variables = spec.stored_variables(class);
    spec.cluster_class_namespace = Some(spec.class_namespace().to_owned());
    (spec.control_plane_vm_size, spec.tenant_lb) = (None, None);
    for group in spec.worker_groups.iter_mut().chain(&mut spec.worker_pools) {
        group.overrides = group.stored_overrides();
        group.vm_size = None;
    }
    json!(spec)
}

/// The spec to send, and every fault that the browser can find, at the document's paths.
pub fn from_document(document: &Value, outline: &Outline) -> (ClusterSpec, Vec<FieldError>) {
    let (mut json, mut faults) = document::read(&without_hidden(document, outline));
    drop_half_bounds(&mut json, &mut faults);
    let Ok(mut spec) = serde_json::from_value::<ClusterSpec>(json) else {
        faults.push(FieldError::new("", "This draft cannot be read. Discard it and start again."));
        return (ClusterSpec::default(), faults);
    };
    spec.cluster_class_namespace.take_if(|namespace| *namespace == spec.namespace);
    spec.unfold_convention();
    for error in at_document_paths(validate(&spec, &outline.class), document) {
        // What was left out as unreadable would be reported again, as missing.
        let is_repeated = |known: &FieldError| {
            known.field == error.field || (encloses(&error.field, &known.field) && error.message.contains("required"))
        };
        if !faults.iter().any(is_repeated) {
            faults.push(error);
        }
    }
    (spec, faults)
}

/// Moves errors from a spec's VM sizes and load balancer to the variables that hold them in the document.
pub fn at_document_paths(mut errors: Vec<FieldError>, document: &Value) -> Vec<FieldError> {
    let mut moves = vec![
        (CONTROL_PLANE_VM_SIZE.to_owned(), format!("variables.{CONTROL_PLANE_VM_SIZE}")),
        (TENANT_LB.to_owned(), format!("variables.{TENANT_LB}")),
    ];
    let mut sizes = Vec::new();
    for list in GROUP_LISTS {
        for (index, group) in items(&document[list]).enumerate() {
            let size = format!("{list}[{index}].overrides.{WORKER_VM_SIZE}");
            moves.push((format!("{list}[{index}].vmSize"), size.clone()));
            sizes.push((group["overrides"][WORKER_VM_SIZE].is_null(), size));
        }
    }
    // The first group with a size stands in for the cluster's own.
    let stand_in = sizes.into_iter().min_by_key(|(is_unset, _)| *is_unset);
    if let Some((_, size)) = stand_in.filter(|_| document["variables"][WORKER_VM_SIZE].is_null()) {
        moves.push((format!("variables.{WORKER_VM_SIZE}"), size));
    }
    for error in &mut errors {
        if let Some((from, to)) = moves.iter().find(|(from, _)| encloses(from, &error.field)) {
            error.field.replace_range(..from.len(), to);
        }
    }
    errors
}

/// Visits the cluster's variables and each set of overrides.
pub fn for_each_variable_set(document: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    for (key, value) in document.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            ("variables" | "controlPlaneOverrides", variables) => visit(variables),
            (list, Value::Array(groups)) if GROUP_LISTS.contains(&list) => {
                groups.iter_mut().filter_map(|group| group.get_mut("overrides")).for_each(&mut *visit);
            }
            _ => {}
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn without_hidden(document: &Value, outline: &Outline) -> Value {
    let variables = Scope { schema: &outline.variables, value: document.get("variables") };
    let mut shown = document.clone();
    shown.as_object_mut().map(|fields| fields.remove(PROPOSED));
    for_each_variable_set(&mut shown, &mut |set| {
        // An override follows the cluster's toggles, as its field does.
        let Some(set) = set.as_object_mut() else { return };
        set.retain(|name, value| {
            if let Some(schema) = outline.variables.child(name) {
                drop_hidden(value, schema, variables);
            }
            variables.shows(name, variables)
        });
    });
    shown
}

/// A spec has no place for one autoscaling bound without the other.
fn drop_half_bounds(json: &mut Value, faults: &mut Vec<FieldError>) {
    for list in GROUP_LISTS {
        let groups = json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for (index, bounds) in groups.enumerate().filter_map(|(at, group)| Some((at, group.get_mut("autoscaling")?))) {
            let missing: Vec<_> = ["min", "max"].into_iter().filter(|bound| bounds[bound].is_null()).collect();
            for bound in missing {
                let path = format!("{list}[{index}].autoscaling.{bound}");
                if faults.iter().all(|fault| fault.field != path) {
                    faults.push(FieldError::new(path, "Autoscaling needs both bounds."));
                }
                *bounds = Value::Null;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::create::step::tests::outline;

    fn named(outline: &Outline) -> Value {
        let spec = ClusterSpec { name: "demo".into(), ..suggested(&outline.class, Some(&"v1.29.7+rke2r1".into())) };
        to_document(spec, &outline.class)
    }

    fn faults(document: &Value, outline: &Outline) -> Vec<String> {
        from_document(document, outline).1.into_iter().map(|fault| fault.field).collect()
    }

    fn size() -> Value {
        let properties = json!({"numCPUs": {"type": "integer", "maximum": 8}, "pool": {"type": "string"}});
        json!({"type": "object", "properties": properties, "required": ["pool"]})
    }

    #[test]
    fn a_name_is_all_that_a_new_cluster_needs() {
        let outline = outline(json!([["tier", true, {"default": "silver"}]]));
        let (spec, faults) = from_document(&named(&outline), &outline);
        assert_eq!(faults, []);
        assert!(spec.variables.is_empty() && spec.cluster_class_namespace.is_none());
    }

    #[test]
    fn a_managed_control_plane_gets_no_replicas_and_pools_stand_in_for_groups() {
        let mut class = outline(json!([])).class;
        class.control_plane_machines = false;
        class.pool_classes = std::mem::take(&mut class.worker_classes);
        let spec = suggested(&class, None);
        assert_eq!((spec.control_plane_replicas, spec.worker_groups.len(), spec.worker_pools.len()), (None, 0, 1));
    }

    #[test]
    fn a_spec_comes_back_as_it_went_in() {
        let outline = outline(json!([["controlPlaneVmSize", false, size()], ["workerVmSize", false, size()]]));
        let spec = json!({
            "name": "demo", "namespace": "team", "clusterClass": "standard", "clusterClassNamespace": "classes",
            "kubernetesVersion": "v1.34.2", "controlPlaneVmSize": {"numCPUs": 4},
            "workerGroups": [{
                "name": "a", "class": "worker", "autoscaling": {"min": 0, "max": 2},
                "vmSize": {"numCPUs": 2}, "overrides": {"workerVmSize": {"pool": "slow"}},
            }],
            "variables": {"controlPlaneVmSize": {"pool": "fast"}},
        });
        let document = to_document(serde_json::from_value(spec.clone()).unwrap(), &outline.class);
        let (sent, faults) = from_document(&document, &outline);
        assert_eq!((json!(sent), faults), (spec, vec![]));
    }

    #[test]
    fn faults_of_a_vm_size_land_on_its_fields() {
        let outline = outline(json!([["controlPlaneVmSize", false, size()], ["workerVmSize", true, size()]]));
        let mut document = named(&outline);
        assert_eq!(faults(&document, &outline), ["workerGroups[0].overrides.workerVmSize"]);
        document["workerGroups"][0]["overrides"]["workerVmSize"] = json!({"numCPUs": 2, "pool": "a"});
        document["variables"]["controlPlaneVmSize"] = json!({"numCPUs": 9});
        let expected = ["variables.controlPlaneVmSize.pool", "variables.controlPlaneVmSize.numCPUs"];
        assert_eq!(faults(&document, &outline), expected);
    }

    #[test]
    fn unreadable_text_and_half_a_range_are_reported_once() {
        let outline = outline(json!([["port", true, {"type": "integer"}]]));
        let mut document = named(&outline);
        document["variables"]["port"] = document::unreadable("8o", "Give a whole number.");
        document["workerGroups"][0] = json!({"name": "a", "class": "worker", "autoscaling": {"min": 1}});
        assert_eq!(faults(&document, &outline), ["variables.port", "workerGroups[0].autoscaling.max"]);
    }

    #[test]
    fn a_hidden_variable_is_neither_sent_nor_checked() {
        let toggled = json!({"x-metadata": {"annotations": {"turtles-capi.cattle.io/toggled-by": "on"}}});
        let outline = outline(json!([["on", false, {}], ["proxy", false, toggled]]));
        let mut document = named(&outline);
        document["variables"]["proxy"] = document::unfilled();
        document["workerGroups"][0]["overrides"]["proxy"] = json!("a");
        let (spec, faults) = from_document(&document, &outline);
        assert!(faults.is_empty() && spec.variables.is_empty() && spec.worker_groups[0].overrides.is_empty());
    }
}
