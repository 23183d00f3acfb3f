//! What all Kubernetes objects share. Unknown fields, `managedFields` among them, are skipped unparsed.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, de::DeserializeOwned};

/// Short text is stored inline, which most names, reasons and versions are.
pub type Text = compact_str::CompactString;
pub type TextMap = BTreeMap<Text, Text>;

pub(crate) const AUTOSCALER_MIN: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size";
pub(crate) const AUTOSCALER_MAX: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub namespace: Text,
    pub name: Text,
}

impl Key {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Reference {
    pub kind: Text,
    pub name: Text,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Metadata {
    pub name: Text,
    pub namespace: Text,
    pub uid: Text,
    pub generation: i64,
    pub creation_timestamp: Option<Timestamp>,
    pub deletion_timestamp: Option<Timestamp>,
    pub labels: TextMap,
    pub annotations: TextMap,
    pub owner_references: Vec<Reference>,
}

impl Metadata {
    pub fn key(&self) -> Key {
        Key { namespace: self.namespace.clone(), name: self.name.clone() }
    }

    pub fn label(&self, key: &str) -> Option<Text> {
        self.labels.get(key).cloned()
    }

    /// The cluster that this object belongs to, in its own namespace.
    pub fn cluster(&self, from_spec: Option<Text>) -> Option<Text> {
        let owner =
            || self.owner_references.iter().find(|owner| owner.kind == "Cluster").map(|owner| owner.name.clone());
        from_spec.or_else(|| self.label("cluster.x-k8s.io/cluster-name")).or_else(owner)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Object<Spec, Status> {
    pub metadata: Metadata,
    pub spec: Spec,
    pub status: Status,
    /// Only the metadata could be read.
    #[serde(skip)]
    pub unreadable: bool,
}

impl<Spec: Default + DeserializeOwned, Status: Default + DeserializeOwned> Object<Spec, Status> {
    /// An object of an unexpected shape is kept by name, so that it shows as unreadable instead of vanishing.
    pub fn read(json: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Named {
            metadata: Metadata,
        }

        let object = serde_json::from_slice(json).ok().or_else(|| {
            let Named { metadata } = serde_json::from_slice(json).ok()?;
            // The parser's message can quote a value, so it stays out of the log.
            tracing::warn!(namespace = %metadata.namespace, name = %metadata.name, "an object has an unexpected shape");
            Some(Self { metadata, unreadable: true, ..Self::default() })
        })?;
        Some(object).filter(|object| !object.metadata.name.is_empty())
    }
}

/// Of a list or of one object.
pub(crate) fn resource_version(json: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Versioned {
        metadata: Version,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Version {
        resource_version: String,
    }

    serde_json::from_slice::<Versioned>(json).ok().map(|object| object.metadata.resource_version)
}
