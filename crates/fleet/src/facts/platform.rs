//! What a supervisor consists of and offers: nodes, namespaces, versions, zones and VM sizes.

use model::{Capacity, Version, VmClass};
use serde_json::Value;

use super::{Facts, Key, object::Object};
use crate::Role;

const MEBIBYTE: f64 = 1024.0 * 1024.0;

#[derive(Clone, Debug, PartialEq)]
pub enum PlatformFacts {
    Node(NodeFacts),
    Namespace,
    Release(String),
    Zone,
    VmClass(VmClass),
    ControlPlaneTemplate {
        external_etcd: bool,
    },
    /// It exists, and offers nothing: it is being deleted, or marked unfit.
    Withdrawn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeFacts {
    pub ready: bool,
    pub cpu_millicores: Capacity,
    pub memory_bytes: Capacity,
    pub storage_bytes: Capacity,
}

pub(super) fn read(role: Role, json: &[u8]) -> Option<(Key, Facts)> {
    let Object { metadata, spec, status, .. } = Object::<Value, Value>::read(json)?;
    let unfit = ["incompatible", "deactivated", "invalid"].iter().any(|label| metadata.labels.contains_key(*label));
    let facts = match role {
        Role::Node => PlatformFacts::Node(node(&status)),
        _ if metadata.deletion_timestamp.is_some() => PlatformFacts::Withdrawn,
        Role::Namespace => PlatformFacts::Namespace,
        Role::Zone => PlatformFacts::Zone,
        Role::Release => match spec["version"].as_str() {
            Some(version) if !unfit => PlatformFacts::Release(Version::with_prefix(version)),
            _ => PlatformFacts::Withdrawn,
        },
        Role::VmClass => {
            let either = |vm_operator, kubevirt| quantity(spec.pointer(vm_operator).or(spec.pointer(kubevirt))?);
            PlatformFacts::VmClass(VmClass {
                name: metadata.name.to_string(),
                cpus: either("/hardware/cpus", "/cpu/guest").map(|cpus| cpus as u32),
                memory_mib: either("/hardware/memory", "/memory/guest").map(|bytes| (bytes / MEBIBYTE) as u64),
            })
        }
        Role::ControlPlaneTemplate => PlatformFacts::ControlPlaneTemplate {
            external_etcd: spec
                .pointer("/template/spec/kubeadmConfigSpec/clusterConfiguration/etcd/external")
                .is_some(),
        },
        _ => return None,
    };
    Some((metadata.key(), Facts::Platform(facts)))
}

fn node(status: &Value) -> NodeFacts {
    let resource = |name: &str, scale: f64| {
        let amount = |list: &str| (quantity(&status[list][name]).unwrap_or_default() * scale).round() as u64;
        Capacity { capacity: amount("capacity"), allocatable: amount("allocatable") }
    };
    let mut conditions = status["conditions"].as_array().into_iter().flatten();
    NodeFacts {
        ready: conditions.any(|condition| condition["type"] == "Ready" && condition["status"] == "True"),
        cpu_millicores: resource("cpu", 1000.0),
        memory_bytes: resource("memory", 1.0),
        storage_bytes: resource("ephemeral-storage", 1.0),
    }
}

/// A Kubernetes quantity, such as `500m`, `16Gi` or `1e3`.
fn quantity(value: &Value) -> Option<f64> {
    const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
    let Some(text) = value.as_str() else { return value.as_f64() };
    let (number, suffix) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let power = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix).map(|index| index as i32);
    let scale = power(&BINARY).map(|n| 1024f64.powi(n + 1)).or_else(|| power(&DECIMAL).map(|n| 1000f64.powi(n - 3)))?;
    Some(number.parse::<f64>().ok()? * scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_form_of_quantity() {
        let cases = [("8", 8.0), ("500m", 0.5), ("2Ki", 2048.0), ("1.5Gi", 1_610_612_736.0), ("2G", 2e9), ("1e3", 1e3)];
        for (text, expected) in cases {
            assert_eq!(quantity(&text.into()), Some(expected), "{text}");
        }
        assert_eq!(quantity(&4.into()), Some(4.0));
        for text in ["", "Gi", "3 apples", "1KI"] {
            assert_eq!(quantity(&text.into()), None, "{text}");
        }
    }
}
