//! Turns a supervisor's refusal of a Cluster into errors at the spec's own fields.

use model::{
    FieldError, Problem, redact,
    spec::{
        ClusterSpec,
        convention::{CONTROL_PLANE_VM_SIZE, TENANT_LB, TENANT_LB_FIELDS, VM_SIZE_FIELDS, WORKER_VM_SIZE},
    },
};
use serde::de::IgnoredAny;

use crate::kube_api::{Failure, Refusal};

/// Paths in a Cluster that have no name or index in them, with the spec's field.
const PLAIN_FIELDS: [(&str, &str); 12] = [
    ("metadata.name", "name"),
    ("metadata.namespace", "namespace"),
    ("metadata.labels", "labels"),
    ("spec.topology.version", "kubernetesVersion"),
    ("spec.topology.class", "clusterClass"),
    ("spec.topology.controlPlane.replicas", "controlPlaneReplicas"),
    ("spec.clusterNetwork.pods", "podsCidr"),
    ("spec.clusterNetwork.services", "servicesCidr"),
    ("spec.clusterNetwork.serviceDomain", "serviceDomain"),
    ("spec.controlPlaneEndpoint.host", "controlPlaneEndpoint.host"),
    ("spec.controlPlaneEndpoint.port", "controlPlaneEndpoint.port"),
    ("spec.controlPlaneEndpoint", "controlPlaneEndpoint"),
];

pub(super) fn problem(failure: Failure, spec: &ClusterSpec, secrets: &[String], dry_run: bool) -> Problem {
    let at = |status, field, message: String| Problem::of_fields(status, vec![FieldError::new(field, message)]);
    let Failure::Refused(mut refusal) = failure else {
        let doubt =
            if dry_run { "" } else { " The cluster may have been created all the same: look before you retry." };
        return Problem::new(503, format!("{failure}{doubt}"));
    };
    refusal.message = redact::scrub(&without_quoted_value(&refusal.message), secrets);
    let Refusal { code, message, details } = &refusal;
    match code {
        409 => at(409, "name", format!("A cluster named {} already exists in {}.", spec.name, spec.namespace)),
        404 if details.kind == "namespaces" => {
            at(422, "namespace", format!("There is no namespace {} on this supervisor.", spec.namespace))
        }
        422 if !details.causes.is_empty() => {
            let causes = details.causes.iter().map(|cause| (cause.field.as_str(), cause.message.as_str()));
            Problem::invalid(field_errors(causes, spec, secrets))
        }
        403 if message.contains("being terminated") => at(422, "namespace", message.clone()),
        400 | 422 => at(422, "", message.clone()),
        // A policy engine or a quota, as opposed to a right that Capstan's credential lacks.
        403 if !message.contains("cannot create resource") => at(422, "", message.clone()),
        _ => Failure::Refused(refusal).into(),
    }
}

/// From causes, each a path in the Cluster and a message. Admission can repeat one.
pub fn field_errors<'a>(
    causes: impl IntoIterator<Item = (&'a str, &'a str)>,
    spec: &ClusterSpec,
    secrets: &[String],
) -> Vec<FieldError> {
    let mut errors = Vec::new();
    for (path, message) in causes {
        let text = redact::scrub(&without_quoted_value(message), secrets);
        // A missing variable is named only in the message.
        let missing = message.split('"').nth(1).filter(|_| path == "spec.topology.variables");
        let error = match missing.map(|name| format!("variables.{name}")).or_else(|| spec_field(path, spec)) {
            Some(field) => FieldError::new(field, text),
            None if path.is_empty() || path == "<nil>" => FieldError::new("", text),
            None => FieldError::new("", format!("{path}: {text}")),
        };
        if !errors.contains(&error) {
            errors.push(error);
        }
    }
    errors
}

/// The spec's field for a path in the Cluster.
pub fn spec_field(path: &str, spec: &ClusterSpec) -> Option<String> {
    if let Some(rest) = path.strip_prefix("spec.topology.variables") {
        let (name, below) = variable(rest)?;
        return Some(match name {
            CONTROL_PLANE_VM_SIZE if spec.control_plane_vm_size.is_some() && is_one_of(below, &VM_SIZE_FIELDS) => {
                format!("controlPlaneVmSize{below}")
            }
            TENANT_LB if spec.tenant_lb.is_some() && is_one_of(below, &TENANT_LB_FIELDS) => format!("tenantLB{below}"),
            _ => format!("variables.{name}{below}"),
        });
    }
    if let Some((name, below)) = path.strip_prefix("spec.topology.controlPlane.variables.overrides").and_then(variable)
    {
        return Some(format!("controlPlaneOverrides.{name}{below}"));
    }
    if let Some(rest) = path.strip_prefix("spec.topology.workers.") {
        return worker_field(rest, spec);
    }
    PLAIN_FIELDS.iter().find(|(prefix, _)| path.starts_with(prefix)).map(|(_, field)| (*field).into())
}

fn worker_field(path: &str, spec: &ClusterSpec) -> Option<String> {
    let (list, groups, rest) = match path.strip_prefix("machinePools") {
        Some(rest) => ("workerPools", &spec.worker_pools, rest),
        None => ("workerGroups", &spec.worker_groups, path.strip_prefix("machineDeployments")?),
    };
    let Some((key, rest)) = bracketed(rest) else { return Some(list.into()) };
    // Webhooks put the group's name in the brackets for overrides and replicas. All else has its index.
    let by_name = rest.starts_with(".variables") || rest == ".replicas";
    let index = groups.iter().position(|group| by_name && group.name == key).or_else(|| key.parse().ok())?;
    let field = match rest.strip_prefix(".variables.overrides").and_then(variable) {
        Some((WORKER_VM_SIZE, below)) if groups.get(index)?.vm_size.is_some() && is_one_of(below, &VM_SIZE_FIELDS) => {
            format!(".vmSize{below}")
        }
        Some((name, below)) => format!(".overrides.{name}{below}"),
        None if rest.is_empty() => ".name".into(),
        None if rest.starts_with(".failureDomain") => ".failureDomains".into(),
        None if rest.starts_with(".metadata") => ".autoscaling".into(),
        None => rest.into(),
    };
    Some(format!("{list}[{index}]{field}"))
}

fn bracketed(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('[')?.split_once(']')
}

/// `[audit].value.keepDays` is `audit` and `.keepDays`.
fn variable(text: &str) -> Option<(&str, &str)> {
    bracketed(text).map(|(name, rest)| (name, rest.strip_prefix(".value").unwrap_or("")))
}

fn is_one_of(below: &str, fields: &[&str]) -> bool {
    below.strip_prefix('.').is_none_or(|field| fields.contains(&field))
}

/// Drops the value from `Invalid value: "…": reason`. It is the whole variable, credentials included.
pub(crate) fn without_quoted_value(message: &str) -> String {
    const LEADS: [&str; 2] = ["Invalid value: ", "Unsupported value: "];
    let (mut kept, mut rest) = (String::new(), message);
    while let Some((start, lead)) = LEADS.iter().filter_map(|lead| Some((rest.find(lead)?, lead))).min() {
        kept.push_str(&rest[..start]);
        rest = &rest[start + lead.len()..];
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        rest = match values.next() {
            Some(Ok(_)) => rest[values.byte_offset()..].trim_start_matches([':', ' ']),
            // Older servers print Go's own syntax, whose end can only be guessed: keep the last clause.
            _ => rest.rsplit_once(": ").map_or("", |(_, reason)| reason),
        };
    }
    Some(kept + rest).filter(|text| !text.is_empty() || message.is_empty()).unwrap_or_else(|| "Invalid value".into())
}
