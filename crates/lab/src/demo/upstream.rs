//! Installs ClusterClasses that others wrote, to try the generated form on.

use std::path::Path;

use anyhow::{Context, Result};
use futures::future::try_join_all;
use jiff::Timestamp;
use regex::Regex;
use serde_json::{Value, json};

use super::inventory;
use crate::{Supervisor, kinds, object::Object, sim};

const NAMESPACE: &str = "upstream";
/// Below the top level the CRD keeps anything, where Cluster API's own types would drop all but these.
const KEYWORDS: &str = "type description example default enum minLength maxLength pattern format minimum maximum \
    exclusiveMinimum exclusiveMaximum items minItems maxItems uniqueItems properties required additionalProperties \
    minProperties maxProperties allOf anyOf oneOf not x-metadata x-kubernetes-validations x-kubernetes-int-or-string \
    x-kubernetes-preserve-unknown-fields";

pub async fn install_upstream_classes(supervisor: &Supervisor, shared: &Path) -> Result<()> {
    let (api, version) = (&supervisor.api, supervisor.api_version());
    let placeholder = Regex::new(r"\$\{[A-Z_]+\}")?;
    let mut objects = Vec::new();
    for entry in std::fs::read_dir(shared.join("clusterclasses"))? {
        let path = entry?.path();
        let text = std::fs::read_to_string(&path)?;
        if !text.contains(&format!("apiVersion: cluster.x-k8s.io/{}\nkind: ClusterClass", version.as_str())) {
            continue;
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let text = text.replace("${CLUSTER_CLASS_NAME}", &name).replace("${NAMESPACE}", NAMESPACE);
        let documents: Vec<Value> = serde_saphyr::from_multiple(&placeholder.replace_all(&text, "example"))
            .with_context(|| format!("cannot read {}", path.display()))?;
        objects.extend(
            documents
                .into_iter()
                .filter(|object| object.kind() == "ClusterClass" || object.kind().ends_with("Template")),
        );
    }

    api.apply(&inventory::namespace(NAMESPACE)).await?;
    let installs = objects.into_iter().map(|mut object| async move {
        object["metadata"]["namespace"] = json!(NAMESPACE);
        for variable in object.pointer_mut("/spec/variables").and_then(Value::as_array_mut).into_iter().flatten() {
            drop_unknown_keywords(&mut variable["schema"]["openAPIV3Schema"]);
        }
        let mut stored =
            api.create(&format!("{}?fieldValidation=Ignore", kinds::collection_of(&object)), &object).await?;
        if stored.kind() == "ClusterClass" {
            sim::reconcile_class(&mut stored, version, Timestamp::now());
            api.replace(&format!("{}/status", kinds::path_of(&stored)), &stored).await?;
        }
        anyhow::Ok(())
    });
    try_join_all(installs).await.map(drop)
}

fn drop_unknown_keywords(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| KEYWORDS.split_whitespace().any(|known| known == keyword));
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(drop_unknown_keywords),
            ("allOf" | "anyOf" | "oneOf", Value::Array(schemas)) => schemas.iter_mut().for_each(drop_unknown_keywords),
            ("items" | "additionalProperties" | "not", schema) => drop_unknown_keywords(schema),
            _ => {}
        }
    }
}
