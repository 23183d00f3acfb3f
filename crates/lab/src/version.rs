//! Where the two Cluster API versions keep the same facts.

use serde_json::{Value, json};

use crate::{kinds, object::Object};

/// The one Cluster API version that a supervisor serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiVersion {
    V1Beta1,
    V1Beta2,
}

impl ApiVersion {
    pub fn as_str(self) -> &'static str {
        self.pick("v1beta1", "v1beta2")
    }

    /// The Cluster API release that the lab imitates, as the shared folder names it.
    pub fn release(self) -> &'static str {
        self.pick("cluster-api-1.10", "cluster-api-1.14")
    }

    pub fn pick<T>(self, v1beta1: T, v1beta2: T) -> T {
        match self {
            Self::V1Beta1 => v1beta1,
            Self::V1Beta2 => v1beta2,
        }
    }

    /// The path of the new-style conditions.
    pub(crate) fn conditions(self) -> &'static str {
        self.pick("status.v1beta2.conditions", "status.conditions")
    }

    pub(crate) fn legacy_conditions(self) -> &'static str {
        self.pick("status.conditions", "status.deprecated.v1beta1.conditions")
    }

    /// The namespace and name of a Cluster's class.
    pub(crate) fn class_of(self, cluster: &Value) -> (&str, &str) {
        let topology = cluster.at("spec.topology");
        let namespace = topology.at(self.pick("classNamespace", "classRef.namespace")).as_str();
        (namespace.unwrap_or(cluster.namespace()), topology.text(self.pick("class", "classRef.name")))
    }

    /// The template that a part of a class names, such as `spec.controlPlane` or a worker class's `bootstrap`.
    pub(crate) fn template<'a>(self, holder: &'a Value, part: &str) -> &'a Value {
        holder.get("template").unwrap_or(holder).at(part).at(self.pick("ref", "templateRef"))
    }

    pub(crate) fn reference(self, kind: &str, namespace: &str, name: &str) -> Value {
        let api_version = kinds::api_version(kind, self);
        self.pick(
            json!({"apiVersion": api_version, "kind": kind, "name": name, "namespace": namespace}),
            json!({"apiGroup": kinds::group(&api_version), "kind": kind, "name": name}),
        )
    }
}
