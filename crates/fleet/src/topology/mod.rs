//! Reads and creates topology clusters on a supervisor.

mod admission;
mod manifest;
mod read_back;

use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) use admission::without_quoted_value;
pub use admission::{field_errors, spec_field};
pub use manifest::manifest;
use model::{
    ClusterClass, FieldError, Problem,
    operation::Declaration,
    spec::{self, ClusterPreview, ClusterSpec},
};
pub use read_back::{mask_credentials, spec_of};
use serde_json::Value;

use crate::{Role, Supervisor, facts::Key};

/// A spec with credentials masked, and a tag that moves when the spec does and not when only the status does.
pub struct TaggedSpec {
    pub spec: ClusterSpec,
    pub tag: String,
}

struct Admitted {
    cluster: Value,
    warnings: Vec<String>,
}

impl Supervisor {
    pub async fn cluster_spec(&self, key: &Key) -> Result<TaggedSpec, Problem> {
        let (api, kind) = self.cluster_api()?;
        // Only the class knows all the variables that hold credentials.
        self.require(Role::Class)?;
        let path = format!("{}/{}", kind.path(Some(&key.namespace)), Declaration::segment(&key.name));
        let json = api.get(&path).await.map_err(|failure| match failure.code() {
            Some(404) => Problem::not_found(format_args!("Cluster {}", key.name)),
            _ => failure.into(),
        })?;
        self.tagged_spec(parse(&json)?)
    }

    pub async fn preview_cluster(&self, spec: &ClusterSpec) -> Result<ClusterPreview, Problem> {
        let class = self.class_for(spec)?;
        let Admitted { mut cluster, mut warnings } = self.submit(spec, &class, true).await?;
        let masked = mask_credentials(&mut cluster, Some(&class)).variables;
        if !masked.is_empty() {
            let names = masked.into_iter().collect::<Vec<_>>().join(", ");
            warnings
                .push(format!("Credentials are masked in {names}. Fill them in if you apply this manifest yourself."));
        }
        Ok(ClusterPreview { manifest: manifest::to_yaml(cluster)?, warnings })
    }

    pub async fn create_cluster(&self, spec: &ClusterSpec) -> Result<TaggedSpec, Problem> {
        let class = self.class_for(spec)?;
        // Only a dry run can show, before anything is stored, the warning that admission has checked nothing.
        self.submit(spec, &class, true).await?;
        let Admitted { cluster, .. } = self.submit(spec, &class, false).await?;
        let uid = cluster["metadata"]["uid"].as_str().unwrap_or_default();
        self.wait_for_cluster(&Key::new(&spec.namespace, &spec.name), uid).await;
        self.tagged_spec(cluster)
    }

    /// The spec's class, once the spec has passed every check that needs no request.
    fn class_for(&self, spec: &ClusterSpec) -> Result<ClusterClass, Problem> {
        self.require(Role::Class)?;
        let class = self.index().class(&Key::new(spec.class_namespace(), &spec.cluster_class));
        let class = class.ok_or_else(|| without_class(spec))?;
        let errors = spec::validate(spec, &class);
        if errors.is_empty() { Ok(class) } else { Err(Problem::invalid(errors)) }
    }

    async fn submit(&self, spec: &ClusterSpec, class: &ClusterClass, dry_run: bool) -> Result<Admitted, Problem> {
        let (api, kind) = self.cluster_api()?;
        let mut cluster = manifest(spec, class, &kind.version);
        let dry = if dry_run { "&dryRun=All" } else { "" };
        let path = format!("{}?fieldManager=capstan&fieldValidation=Strict{dry}", kind.path(Some(&spec.namespace)));
        let outcome = api.post(&path, cluster.to_string().into_bytes()).await;
        let secrets = mask_credentials(&mut cluster, Some(class)).values;
        let reply = outcome.map_err(|failure| admission::problem(failure, spec, &secrets, dry_run))?;
        let warnings: Vec<String> = reply.warnings.iter().map(|text| model::redact::scrub(text, &secrets)).collect();
        if let Some(unchecked) = warnings.iter().find(|text| dry_run && text.contains("has not been fully validated")) {
            return Err(Problem::invalid(vec![FieldError::new("clusterClass", unchecked)]));
        }
        Ok(Admitted { cluster: parse(&reply.body)?, warnings })
    }

    fn tagged_spec(&self, mut cluster: Value) -> Result<TaggedSpec, Problem> {
        let no_topology = || Problem::new(409, "This cluster was not made from a ClusterClass, so it has no spec.");
        let stored = spec_of(&cluster).ok_or_else(no_topology)?;
        // The generation, not the values: a hash of those would let a reader test guesses at a masked one.
        let mut hasher = DefaultHasher::new();
        let metadata = &cluster["metadata"];
        (metadata["uid"].as_str(), metadata["generation"].as_i64(), &stored.labels, &stored.addons).hash(&mut hasher);
        let class = self.index().class(&Key::new(stored.class_namespace(), &stored.cluster_class));
        mask_credentials(&mut cluster, class.as_ref());
        Ok(TaggedSpec {
            spec: spec_of(&cluster).ok_or_else(no_topology)?,
            tag: format!("\"{:016x}\"", hasher.finish()),
        })
    }
}

/// The answer to a spec whose class does not exist, or is hidden from the caller.
pub fn without_class(spec: &ClusterSpec) -> Problem {
    let (mut errors, name, namespace) = (spec::validate_shape(spec), &spec.cluster_class, spec.class_namespace());
    if !name.is_empty() {
        errors.push(FieldError::new("clusterClass", format!("There is no class {name} in namespace {namespace}.")));
    }
    Problem::invalid(errors)
}

fn parse(json: &[u8]) -> Result<Value, Problem> {
    serde_json::from_slice(json).map_err(|_| Problem::new(502, "The supervisor's answer is not JSON."))
}
