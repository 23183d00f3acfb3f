use model::{
    ClassSummary, ClusterClass, Schema, Variable, WorkerClass,
    spec::convention::{ADDONS_ANNOTATION, DESCRIPTION_ANNOTATION},
};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    AUTOSCALER_MAX, AUTOSCALER_MIN, Conditions, Facts, Key, Reference, Text, cluster::Annotated, conditions::NewStyle,
    object::Object, provider_of,
};

#[derive(Clone, Debug, PartialEq)]
pub struct ClassFacts {
    /// Its `stacked_etcd` does not yet consider the control plane's template.
    pub class: ClusterClass,
    pub control_plane_template: Option<Reference>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Spec {
    infrastructure: Templated,
    control_plane: Templated,
    workers: Workers,
    kubernetes_versions: Vec<String>,
    variables: Vec<Reference>,
    patches: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Templated {
    #[serde(alias = "ref")]
    template_ref: Option<Reference>,
    machine_infrastructure: Option<Box<Templated>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Workers {
    machine_deployments: Vec<Worker>,
    machine_pools: Vec<Worker>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Worker {
    class: String,
    metadata: Annotated,
    /// Where v1beta1 keeps the metadata.
    template: Option<Box<Worker>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Status {
    observed_generation: i64,
    variables: Vec<Discovered>,
    conditions: Conditions,
    v1beta2: Option<NewStyle>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Discovered {
    name: String,
    definitions_conflict: bool,
    definitions: Vec<Definition>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Definition {
    required: bool,
    schema: Wrapper,
    #[serde(alias = "deprecatedV1Beta1Metadata")]
    metadata: Annotated,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wrapper {
    #[serde(rename = "openAPIV3Schema")]
    schema: Schema,
}

pub(super) fn read(json: &[u8]) -> Option<(Key, Facts)> {
    let object = Object::<Spec, Status>::read(json)?;
    let unusable = unusable(&object);
    let Object { metadata, spec, status, .. } = object;
    let annotation = |key| metadata.annotations.get(key).map(Text::as_str);
    let control_plane_machines = spec.control_plane.machine_infrastructure.is_some_and(|it| it.template_ref.is_some());
    let patches_external_etcd = spec.patches.is_some_and(|patches| patches.get().contains("/etcd/external"));

    // Admission checks against the status, which is sorted by name. The author's order survives only in the spec.
    let mut variables: Vec<Variable> = status.variables.into_iter().filter_map(Discovered::variable).collect();
    let position = |name: &str| spec.variables.iter().position(|inline| inline.name == name).unwrap_or(usize::MAX);
    variables.sort_by_cached_key(|variable| position(&variable.name));

    let control_plane_template = spec.control_plane.template_ref;
    let class = ClusterClass {
        summary: ClassSummary {
            name: metadata.name.to_string(),
            namespace: metadata.namespace.to_string(),
            description: annotation(DESCRIPTION_ANNOTATION).map(String::from),
            provider: spec.infrastructure.template_ref.map(|template| provider_of(&template.kind)),
            control_plane_kind: control_plane_template.as_ref().map(|it| it.kind.trim_end_matches("Template").into()),
            unusable,
        },
        control_plane_machines,
        stacked_etcd: control_plane_machines && !patches_external_etcd,
        worker_classes: spec.workers.machine_deployments.into_iter().map(Worker::class).collect(),
        pool_classes: spec.workers.machine_pools.into_iter().map(Worker::class).collect(),
        kubernetes_versions: spec.kubernetes_versions,
        addons: annotation(ADDONS_ANNOTATION)
            .unwrap_or_default()
            .split(',')
            .map(|name| name.trim().to_owned())
            .filter(|name| !name.is_empty())
            .collect(),
        variables,
    };
    Some((metadata.key(), Facts::Class(Box::new(ClassFacts { class, control_plane_template }))))
}

fn unusable(Object { metadata, status, unreadable, .. }: &Object<Spec, Status>) -> Option<String> {
    let conditions = status.v1beta2.as_ref().map_or(&status.conditions, |newer| &newer.conditions);
    let variables = conditions.get("VariablesReady").or_else(|| conditions.get("VariablesReconciled"));
    if *unreadable {
        Some("This class has a shape that Capstan cannot read.".into())
    } else if metadata.deletion_timestamp.is_some() {
        Some("This class is being deleted.".into())
    } else if let Some(variable) = status.variables.iter().find(|variable| variable.definitions_conflict) {
        Some(format!("The definitions of this class's variable {} conflict.", variable.name))
    } else if let Some(failure) = variables.filter(|condition| !condition.is_true()) {
        Some(format!("This class's variables are not ready: {}", failure.line()))
    } else if status.observed_generation != metadata.generation {
        Some("Cluster API has not reconciled this class. If that lasts, check that its templates exist.".into())
    } else {
        None
    }
}

impl Discovered {
    fn variable(self) -> Option<Variable> {
        let Definition { required, schema: Wrapper { mut schema }, metadata } = self.definitions.into_iter().next()?;
        model::redact::mask_schema(&self.name, &mut schema);
        let of_variable = metadata.annotations.into_iter().map(|(key, value)| (key.into(), value.into()));
        let of_schema = schema.metadata.iter().flat_map(|metadata| metadata.annotations.clone());
        Some(Variable { name: self.name, required, annotations: of_variable.chain(of_schema).collect(), schema })
    }
}

impl Worker {
    fn class(self) -> WorkerClass {
        let annotations = self.template.map_or(self.metadata, |template| template.metadata).annotations;
        let autoscaled = annotations.contains_key(AUTOSCALER_MIN) || annotations.contains_key(AUTOSCALER_MAX);
        WorkerClass { name: self.class, autoscaled }
    }
}
