//! What Capstan refuses before it asks a supervisor, including what Cluster API would let through.
//! The wizard and the service run the same checks.

use ipnet::IpNet;
use serde::Serialize;

use super::{
    ClusterSpec, Variables, VmSize, WorkerGroup, cidr_blocks,
    convention::{ADDON_LABEL_PREFIX, ADDONS_ANNOTATION, CONTROL_PLANE_VM_SIZE, TENANT_LB, WORKER_VM_SIZE, fields_of},
    label_fault, name_fault,
};
use crate::{ClusterClass, FieldError, Version, WorkerClass, redact};

/// Per list, as in Cluster API.
pub const MAX_GROUPS: usize = 2000;
const MAX_CIDR_BLOCKS: usize = 100;

/// Every fault that can be found without the supervisor.
pub fn validate(spec: &ClusterSpec, class: &ClusterClass) -> Vec<FieldError> {
    let mut faults = Faults(validate_shape(spec));
    if let Some(reason) = &class.summary.unusable {
        faults.add("clusterClass", reason);
        return faults.0;
    }
    faults.control_plane(spec, class);
    faults.group_classes("workerGroups", &spec.worker_groups, &class.worker_classes, class);
    faults.group_classes("workerPools", &spec.worker_pools, &class.pool_classes, class);
    faults.extras(spec, class);
    faults.cluster_variables(spec, class);
    faults.0
}

/// The faults that do not depend on the class.
pub fn validate_shape(spec: &ClusterSpec) -> Vec<FieldError> {
    let mut faults = Faults(Vec::new());
    faults.add_some("name", name_fault(&spec.name));
    let dotted = spec.namespace.contains('.').then_some("A namespace's name has no dots.");
    faults.add_some("namespace", name_fault(&spec.namespace).or(dotted));
    if spec.cluster_class.is_empty() {
        faults.add("clusterClass", "This is required.");
    }
    if Version::parse(&spec.kubernetes_version).is_none() {
        faults.add("kubernetesVersion", "Give a full version, such as v1.34.2.");
    }
    if spec.control_plane_replicas.is_some_and(|replicas| replicas < 1) {
        faults.add("controlPlaneReplicas", "A control plane needs at least 1 replica.");
    }
    faults.vm_size("controlPlaneVmSize", spec.control_plane_vm_size);
    faults.groups("workerGroups", &spec.worker_groups, 1);
    faults.groups("workerPools", &spec.worker_pools, usize::MAX);
    faults.network(spec);
    for (key, value) in &spec.labels {
        let reserved = key.starts_with(ADDON_LABEL_PREFIX).then_some("Switch add-ons under addons, not by label.");
        faults.add_some(format!("labels.{key}"), label_fault(key, value).or(reserved));
    }
    faults.0
}

struct Faults(Vec<FieldError>);

impl Faults {
    fn add(&mut self, field: impl Into<String>, message: impl Into<String>) {
        self.0.push(FieldError::new(field, message));
    }

    fn add_some(&mut self, field: impl Into<String>, message: Option<&str>) {
        if let Some(message) = message {
            self.add(field, message);
        }
    }

    fn vm_size(&mut self, path: &str, size: Option<VmSize>) {
        for (name, value) in fields_of(&size) {
            if value.as_i64().is_some_and(|number| number < 1) {
                self.add(format!("{path}.{name}"), "Use 1 or more.");
            }
        }
    }

    fn groups(&mut self, list: &str, groups: &[WorkerGroup], max_failure_domains: usize) {
        if groups.len() > MAX_GROUPS {
            return self.add(list, format!("A cluster takes at most {MAX_GROUPS} of these."));
        }
        let mut names = std::collections::BTreeSet::new();
        for (index, group) in groups.iter().enumerate() {
            let at = |field: &str| format!("{list}[{index}].{field}");
            let repeated = (!names.insert(&group.name)).then_some("Another group has this name.");
            self.add_some(at("name"), name_fault(&group.name).or(repeated));
            match (group.replicas, group.autoscaling) {
                (Some(..0), _) => self.add(at("replicas"), "Use 0 or more."),
                (Some(_), Some(_)) => self.add(at("replicas"), "Give replicas or autoscaling bounds, not both."),
                (_, Some(bounds)) if bounds.min < 0 => self.add(at("autoscaling.min"), "Use 0 or more."),
                (_, Some(bounds)) if bounds.max < bounds.min.max(1) => {
                    self.add(at("autoscaling.max"), format!("Use {} or more.", bounds.min.max(1)));
                }
                _ => {}
            }
            self.vm_size(&at("vmSize"), group.vm_size);
            if group.failure_domains.len() > max_failure_domains {
                self.add(at("failureDomains"), "A worker group lives in one failure domain: add a group for each.");
            }
        }
    }

    fn network(&mut self, spec: &ClusterSpec) {
        let mut taken: Vec<(&str, IpNet)> = Vec::new();
        for (field, owner, text) in
            [("podsCidr", "pod", &spec.pods_cidr), ("servicesCidr", "service", &spec.services_cidr)]
        {
            if cidr_blocks(text.as_deref()).count() > MAX_CIDR_BLOCKS {
                self.add(field, format!("Give at most {MAX_CIDR_BLOCKS} ranges."));
                continue;
            }
            for block in cidr_blocks(text.as_deref()) {
                let Ok(range) = block.parse::<IpNet>() else {
                    self.add(field, format!("\"{block}\" is not a range such as 10.244.0.0/16."));
                    continue;
                };
                if let Some((owner, other)) =
                    taken.iter().find(|(_, other)| other.contains(&range) || range.contains(other))
                {
                    self.add(field, format!("{block} overlaps the {owner} range {other}."));
                }
                taken.push((owner, range));
            }
        }
        if let Some(endpoint) = &spec.control_plane_endpoint {
            if endpoint.host.is_empty() {
                self.add("controlPlaneEndpoint.host", "Give a host, or leave the endpoint to the provider.");
            }
            if !(1..=65535).contains(&endpoint.port) {
                self.add("controlPlaneEndpoint.port", "Use a port from 1 to 65535.");
            }
        }
    }

    fn control_plane(&mut self, spec: &ClusterSpec, class: &ClusterClass) {
        let versions = &class.kubernetes_versions;
        if Version::parse(&spec.kubernetes_version).is_some()
            && !versions.is_empty()
            && !versions.contains(&Version::with_prefix(&spec.kubernetes_version))
        {
            self.add("kubernetesVersion", format!("This class takes only {}.", versions.join(", ")));
        }
        if class.stacked_etcd && spec.control_plane_replicas.is_some_and(|replicas| replicas > 0 && replicas % 2 == 0) {
            self.add("controlPlaneReplicas", "Use an odd number: etcd runs on these machines and needs a majority.");
        }
        for raw in [&spec.variables, &spec.control_plane_overrides] {
            self.set_twice("controlPlaneVmSize", &spec.control_plane_vm_size, CONTROL_PLANE_VM_SIZE, raw);
        }
        self.variables("controlPlaneOverrides", &spec.control_plane_overrides, class);
    }

    fn group_classes(&mut self, list: &str, groups: &[WorkerGroup], offered: &[WorkerClass], class: &ClusterClass) {
        for (index, group) in groups.iter().enumerate().take(MAX_GROUPS) {
            let at = |field: &str| format!("{list}[{index}].{field}");
            match offered.iter().find(|offer| offer.name == group.class) {
                None if offered.is_empty() => self.add(at("class"), format!("This class has no {list}.")),
                None => {
                    let names: Vec<&str> = offered.iter().map(|offer| offer.name.as_str()).collect();
                    self.add(at("class"), format!("Choose one of {}.", names.join(", ")));
                }
                Some(offer) if offer.autoscaled && group.replicas.is_some() => {
                    self.add(at("replicas"), "This worker class is autoscaled: leave replicas out.");
                }
                Some(_) => {}
            }
            self.set_twice(&at("vmSize"), &group.vm_size, WORKER_VM_SIZE, &group.overrides);
            let first = self.0.len();
            self.variables(&at("overrides"), &group.stored_overrides(), class);
            self.move_to_convention(first, &at("overrides"), WORKER_VM_SIZE, &at("vmSize"), &group.vm_size);
        }
    }

    fn extras(&mut self, spec: &ClusterSpec, class: &ClusterClass) {
        for (addon, &enabled) in &spec.addons {
            let field = format!("addons.{addon}");
            if enabled && !class.addons.contains(addon) {
                let class = &class.summary.name;
                self.add(field, format!("Class {class} does not list {addon} in its {ADDONS_ANNOTATION} annotation."));
            } else {
                self.add_some(field, label_fault(&format!("{ADDON_LABEL_PREFIX}{addon}"), ""));
            }
        }
        // A class without a load balancer already does what `enabled: false` asks.
        let switched_off = spec.tenant_lb.as_ref().is_some_and(|balancer| balancer.enabled == Some(false));
        if spec.tenant_lb.is_some() && !switched_off && class.variable(TENANT_LB).is_none() {
            self.add("tenantLB", format!("Class {} has no variable {TENANT_LB}.", class.summary.name));
        }
        self.set_twice("tenantLB", &spec.tenant_lb, TENANT_LB, &spec.variables);
    }

    fn cluster_variables(&mut self, spec: &ClusterSpec, class: &ClusterClass) {
        let variables = spec.stored_variables(class);
        let first = self.0.len();
        for variable in &class.variables {
            if variable.must_be_set() && !variables.contains_key(&variable.name) {
                self.add(format!("variables.{}", variable.name), "This is required.");
            }
        }
        self.variables("variables", &variables, class);
        let size = &spec.control_plane_vm_size;
        self.move_to_convention(first, "variables", CONTROL_PLANE_VM_SIZE, "controlPlaneVmSize", size);
        self.move_to_convention(first, "variables", TENANT_LB, "tenantLB", &spec.tenant_lb);
    }

    fn variables(&mut self, path: &str, variables: &Variables, class: &ClusterClass) {
        for (name, value) in variables {
            let path = format!("{path}.{name}");
            match class.variable(name) {
                None => self.add(path, format!("Class {} has no variable {name}.", class.summary.name)),
                Some(_) if redact::holds_mask(value) => self.add(path, "This holds a mask: give the real value."),
                Some(variable) => variable.schema.check(value, &path, &mut self.0),
            }
        }
    }

    /// Refuses a field that is also set through its variable, since one of the two would be dropped.
    fn set_twice(&mut self, path: &str, value: &impl Serialize, variable: &str, raw: &Variables) {
        let Some(raw) = raw.get(variable) else { return };
        for name in fields_of(value).keys().filter(|name| !raw.is_object() || raw.get(name).is_some()) {
            self.add(format!("{path}.{name}"), format!("The variable {variable} sets this too: keep one of them."));
        }
    }

    /// Reports faults of a variable at the spec's own field, where that is what the caller set.
    fn move_to_convention(&mut self, first: usize, list: &str, variable: &str, field: &str, value: &impl Serialize) {
        if fields_of(value).is_empty() {
            return;
        }
        let stored = format!("{list}.{variable}");
        for fault in &mut self.0[first..] {
            if let Some(rest) =
                fault.field.strip_prefix(&stored).filter(|rest| rest.is_empty() || rest.starts_with('.'))
            {
                fault.field = format!("{field}{rest}");
            }
        }
    }
}
