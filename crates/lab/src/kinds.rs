//! The custom kinds that a supervisor serves, and their paths.

use serde_json::Value;

use crate::{ApiVersion, object::Object};

const CORE: &str = "cluster.x-k8s.io";
const CONTROL_PLANE: &str = "controlplane.cluster.x-k8s.io";
const BOOTSTRAP: &str = "bootstrap.cluster.x-k8s.io";
const INFRASTRUCTURE: &str = "infrastructure.cluster.x-k8s.io";

const CLUSTER_SCOPED: [&str; 4] = ["Namespace", "Node", "VSphereDeploymentZone", "VirtualMachineClusterInstancetype"];

/// Kinds of one API group, with their version on a v1beta1 and on a v1beta2 supervisor. Empty means not installed.
const KINDS: &[(&str, &str, &str, &[&str])] = &[
    (CORE, "v1beta1", "v1beta2", &["Cluster", "ClusterClass", "Machine", "MachineDeployment", "MachinePool"]),
    (CONTROL_PLANE, "v1beta1", "v1beta2", &["KubeadmControlPlane", "KubeadmControlPlaneTemplate"]),
    (CONTROL_PLANE, "", "v1alpha2", &["KamajiControlPlane", "KamajiControlPlaneTemplate"]),
    (BOOTSTRAP, "v1beta1", "v1beta2", &["KubeadmConfigTemplate"]),
    (BOOTSTRAP, "", "v1beta2", &["RKE2ConfigTemplate"]),
    (INFRASTRUCTURE, "v1beta2", "v1beta2", &["AWSCluster", "AWSClusterTemplate", "AWSMachineTemplate"]),
    (INFRASTRUCTURE, "", "v1beta2", &["AWSMachinePoolTemplate", "DevMachinePoolTemplate"]),
    (INFRASTRUCTURE, "", "v1beta1", &["AzureASOManagedCluster", "AzureASOManagedClusterTemplate"]),
    (INFRASTRUCTURE, "", "v1beta1", &["AzureASOManagedControlPlane", "AzureASOManagedControlPlaneTemplate"]),
    (INFRASTRUCTURE, "", "v1beta1", &["AzureASOManagedMachinePoolTemplate"]),
    (INFRASTRUCTURE, "v1beta1", "v1beta2", &["DevCluster", "DevClusterTemplate", "DevMachineTemplate"]),
    (INFRASTRUCTURE, "", "v1beta2", &["DockerCluster", "DockerClusterTemplate", "DockerMachineTemplate"]),
    (INFRASTRUCTURE, "", "v1alpha1", &["KubevirtCluster", "KubevirtClusterTemplate", "KubevirtMachineTemplate"]),
    (INFRASTRUCTURE, "v1beta1", "v1beta1", &["Metal3Cluster", "Metal3ClusterTemplate", "Metal3MachineTemplate"]),
    (INFRASTRUCTURE, "", "v1alpha1", &["NimbusCluster", "NimbusClusterTemplate", "NimbusMachineTemplate"]),
    (INFRASTRUCTURE, "", "v1alpha2", &["ProxmoxCluster", "ProxmoxClusterTemplate", "ProxmoxMachineTemplate"]),
    (INFRASTRUCTURE, "", "v1alpha1", &["VCluster"]),
    (INFRASTRUCTURE, "v1beta1", "v1beta2", &["VSphereCluster", "VSphereClusterTemplate", "VSphereMachineTemplate"]),
    (INFRASTRUCTURE, "v1beta1", "v1beta2", &["VSphereDeploymentZone"]),
    ("instancetype.kubevirt.io", "", "v1beta1", &["VirtualMachineClusterInstancetype"]),
    ("vmoperator.vmware.com", "v1alpha3", "", &["VirtualMachineClass"]),
];

/// Group, version and kind.
pub fn served(api: ApiVersion) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    KINDS
        .iter()
        .flat_map(move |(group, old, new, kinds)| kinds.iter().map(move |kind| (*group, api.pick(*old, *new), *kind)))
        .filter(|(_, version, _)| !version.is_empty())
}

/// A kind that is only referred to and never served, such as an infrastructure machine, goes with its template.
pub fn api_version(kind: &str, api: ApiVersion) -> String {
    let known = served(api).find(|(_, _, served)| matches!(served.strip_prefix(kind), Some("" | "Template")));
    let (group, version, _) = known.unwrap_or((INFRASTRUCTURE, api.as_str(), kind));
    format!("{group}/{version}")
}

pub fn group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

pub fn plural(kind: &str) -> String {
    kind.to_lowercase() + if kind.ends_with('s') { "es" } else { "s" }
}

pub fn is_namespaced(kind: &str) -> bool {
    !CLUSTER_SCOPED.contains(&kind)
}

fn collection(api_version: &str, kind: &str, namespace: &str) -> String {
    let root = if api_version == "v1" { "api" } else { "apis" };
    let scope = if namespace.is_empty() { String::new() } else { format!("/namespaces/{namespace}") };
    format!("/{root}/{api_version}{scope}/{}", plural(kind))
}

/// The list of a custom kind; of every namespace when `namespace` is empty.
pub fn list_path(api: ApiVersion, kind: &str, namespace: &str) -> String {
    collection(&api_version(kind, api), kind, namespace)
}

pub fn named_path(api: ApiVersion, kind: &str, namespace: &str, name: &str) -> String {
    format!("{}/{name}", list_path(api, kind, namespace))
}

pub fn collection_of(object: &Value) -> String {
    collection(object.text("apiVersion"), object.kind(), object.namespace())
}

pub fn path_of(object: &Value) -> String {
    format!("{}/{}", collection_of(object), object.name())
}
