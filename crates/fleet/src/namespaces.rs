//! Makes sure that a project's namespace exists.

use model::{FieldError, Problem, operation::Declaration};
use serde_json::{Value, json};

use crate::{Supervisor, kube_api::Failure};

const NAMESPACES: &str = "/api/v1/namespaces";

impl Supervisor {
    /// Creates the namespace if it is missing. One that exists is left exactly as it is.
    pub async fn ensure_namespace(&self, name: &str) -> Result<(), Problem> {
        let (api, _) = self.cluster_api()?;
        let refuse = |status, message: String| Problem::of_fields(status, vec![FieldError::new("namespace", message)]);
        match api.get(&format!("{NAMESPACES}/{}", Declaration::segment(name))).await {
            Ok(json) if is_terminating(&json) => {
                return Err(refuse(409, "This namespace is being deleted. Try again once it is gone.".into()));
            }
            Ok(_) => return Ok(()),
            // A credential may list namespaces without being allowed to get one.
            Err(failure) if failure.code() == Some(403) && self.has_listed_namespace(name) => return Ok(()),
            Err(failure) if matches!(failure.code(), Some(403 | 404)) => {}
            Err(failure) => return Err(failure.into()),
        }
        let metadata = json!({ "name": name, "labels": { "app.kubernetes.io/managed-by": "capstan" } });
        let namespace = json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": metadata });
        match api.post(&format!("{NAMESPACES}?fieldManager=capstan"), namespace.to_string().into_bytes()).await {
            Ok(_) => Ok(()),
            Err(failure) if failure.code() == Some(409) => Ok(()),
            Err(Failure::Refused(refusal)) if refusal.message.contains("cannot create resource") => Err(refuse(
                502,
                format!(
                    "Capstan's credential may not create namespaces on this supervisor. Allow it to, or run \
                     \"kubectl create namespace {name}\" there and try again."
                ),
            )),
            Err(failure) => Err(failure.into()),
        }
    }

    fn has_listed_namespace(&self, name: &str) -> bool {
        self.index().namespaces().iter().any(|known| known == name)
    }
}

fn is_terminating(namespace: &[u8]) -> bool {
    serde_json::from_slice::<Value>(namespace).is_ok_and(|it| !it["metadata"]["deletionTimestamp"].is_null())
}
