//! The demo's ClusterClasses and their templates.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::{
    ApiVersion, kinds,
    object::{Object, SIMULATED, merge},
};

/// Every class lives here, and clusters of other namespaces refer to it across namespaces.
pub const NAMESPACE: &str = "proj-demo";
const VERSIONS: [&str; 6] = ["v1.33.7", "v1.34.3", "v1.34.6", "v1.35.4", "v1.36.1", "v1.36.2"];
const VM_SIZES: &str = "controlPlaneVmSize workerVmSize";

static VARIABLES: LazyLock<Value> =
    LazyLock::new(|| serde_saphyr::from_str(include_str!("variables.yaml")).expect("variables.yaml is valid"));

/// Lists are separated by spaces.
#[derive(Default)]
struct Class {
    name: &'static str,
    description: &'static str,
    provider: &'static str,
    also_v1beta1: bool,
    hosted: bool,
    lists_versions: bool,
    extra_workers: &'static str,
    pools: &'static str,
    addons: &'static str,
    variables: &'static [&'static str],
}

fn catalog() -> [Class; 7] {
    [
        Class {
            name: "talos-kubevirt",
            description: "Virtual machines on the supervisor's own nodes. The usual choice.",
            provider: "Kubevirt",
            lists_versions: true,
            extra_workers: "gpu-worker",
            addons: "cniCilium platformAddons monitoring logs flows",
            variables: &[
                VM_SIZES,
                "tenantLB serviceTier proxyEnabled proxy registryMirrors registryPassword nodeLabels audit",
            ],
            ..Class::default()
        },
        Class {
            name: "kamaji-kubevirt",
            description: "A hosted control plane, with virtual machines as workers.",
            provider: "Kubevirt",
            hosted: true,
            lists_versions: true,
            addons: "cniCilium monitoring",
            variables: &["workerVmSize tenantLB"],
            ..Class::default()
        },
        Class {
            name: "vsphere-standard",
            description: "Virtual machines on vSphere, spread over three halls.",
            provider: "VSphere",
            also_v1beta1: true,
            variables: &["region", VM_SIZES, "sshKey"],
            ..Class::default()
        },
        Class {
            name: "aws-standard",
            description: "EC2 instances in three availability zones, with optional spot pools.",
            provider: "AWS",
            pools: "spot-pool",
            variables: &["instanceType sshKey"],
            ..Class::default()
        },
        Class {
            name: "metal3-baremetal",
            description: "Physical servers, for workloads that need the whole machine.",
            provider: "Metal3",
            also_v1beta1: true,
            variables: &["sshKey nodeLabels"],
            ..Class::default()
        },
        Class {
            name: "docker-dev",
            description: "Throw-away clusters in containers.",
            provider: "Docker",
            ..Class::default()
        },
        Class {
            name: "nimbus-edge",
            description: "Small sites on an in-house provider.",
            provider: "Nimbus",
            ..Class::default()
        },
    ]
}

/// The classes of a supervisor, each after its templates.
pub fn objects(version: ApiVersion) -> Vec<Value> {
    let classes = catalog().into_iter().filter(|class| version == ApiVersion::V1Beta2 || class.also_v1beta1);
    classes.flat_map(|class| class.objects(version)).collect()
}

impl Class {
    fn objects(&self, api: ApiVersion) -> Vec<Value> {
        let mut objects = Vec::new();
        let mut template = |kind: &str, role: &str| {
            let name = format!("{}-{role}", self.name);
            let mut template = object(api, kind, &name);
            template["spec"] = json!({"template": {"spec": template_spec(kind)}});
            let mut reference = json!({"apiVersion": template["apiVersion"], "kind": kind, "name": name});
            merge(&mut reference, json!({"namespace": api.pick(Some(NAMESPACE), None)}));
            objects.push(template);
            json!({api.pick("ref", "templateRef"): reference})
        };
        let provider = self.provider;
        let infrastructure = template(&format!("{provider}ClusterTemplate"), "cluster");
        let kind = if self.hosted { "KamajiControlPlaneTemplate" } else { "KubeadmControlPlaneTemplate" };
        let mut control_plane = template(kind, "control-plane");
        if !self.hosted {
            control_plane["machineInfrastructure"] = template(&format!("{provider}MachineTemplate"), "control-plane");
        }
        let mut workers = |names: &str, kind: &str| -> Option<Vec<Value>> {
            let classes = names.split_whitespace().map(|name| {
                let bootstrap = template("KubeadmConfigTemplate", name);
                let parts =
                    json!({"bootstrap": bootstrap, "infrastructure": template(&format!("{provider}{kind}"), name)});
                let mut class = api.pick(json!({"template": parts}), parts);
                class["class"] = json!(name);
                class
            });
            (!names.is_empty()).then(|| classes.collect())
        };
        let deployments = workers(&format!("default-worker {}", self.extra_workers), "MachineTemplate");
        let pools = workers(self.pools, "MachinePoolTemplate");
        let names = self.variables.iter().flat_map(|names| names.split_whitespace());
        let variables: Vec<Value> = names.map(|name| variable(api, name)).collect();

        let mut class = object(api, "ClusterClass", self.name);
        let addons = (!self.addons.is_empty()).then(|| self.addons.replace(' ', ","));
        let annotations = json!({"capstan.dev/description": self.description, "capstan.dev/addons": addons});
        let spec = json!({
            "infrastructure": infrastructure,
            "controlPlane": control_plane,
            "workers": {"machineDeployments": deployments, "machinePools": pools},
            "variables": (!variables.is_empty()).then_some(variables),
            "kubernetesVersions": self.lists_versions.then_some(VERSIONS),
        });
        merge(&mut class, json!({"metadata": {"annotations": annotations}, "spec": spec}));
        objects.push(class);
        objects
    }
}

fn object(api: ApiVersion, kind: &str, name: &str) -> Value {
    let metadata = json!({"name": name, "namespace": NAMESPACE, "labels": {SIMULATED: "true"}});
    json!({"apiVersion": kinds::api_version(kind, api), "kind": kind, "metadata": metadata})
}

fn template_spec(kind: &str) -> Value {
    match kind {
        "KubeadmControlPlaneTemplate" => {
            json!({"kubeadmConfigSpec": {"clusterConfiguration": {"etcd": {"local": {"dataDir": "/var/lib/etcd"}}}}})
        }
        "KubeadmConfigTemplate" => json!({"format": "cloud-config"}),
        _ => json!({}),
    }
}

fn variable(api: ApiVersion, name: &str) -> Value {
    let source = &VARIABLES[name];
    let annotations: Value =
        source.entries("form").map(|(key, value)| (format!("turtles-capi.cattle.io/{key}"), value.clone())).collect();
    let metadata = json!({"annotations": annotations});
    let mut variable = json!({"name": name, "required": source["required"] == true});
    variable["schema"]["openAPIV3Schema"] = source["schema"].clone();
    variable["schema"]["openAPIV3Schema"]["x-metadata"] = metadata.clone();
    merge(&mut variable, json!({"metadata": api.pick(Some(metadata), None)}));
    variable
}
