//! Reading Kubernetes objects held as plain JSON.

use serde_json::Value;

/// On every object that a simulated controller made or maintains.
pub const SIMULATED: &str = "lab.capstan.dev/simulated";
pub const CLUSTER_NAME: &str = "cluster.x-k8s.io/cluster-name";

/// Paths are dotted, and a missing field reads as null, empty or zero.
pub trait Object {
    fn at(&self, path: &str) -> &Value;

    fn has(&self, path: &str) -> bool {
        !self.at(path).is_null()
    }

    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    fn count(&self, path: &str) -> usize {
        self.at(path).as_u64().unwrap_or_default() as usize
    }

    fn items(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    fn entries(&self, path: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.at(path).as_object().into_iter().flatten()
    }

    fn kind(&self) -> &str {
        self.text("kind")
    }

    fn name(&self) -> &str {
        self.text("metadata.name")
    }

    fn namespace(&self) -> &str {
        self.text("metadata.namespace")
    }

    fn label(&self, key: &str) -> Option<&str> {
        self.at("metadata.labels")[key].as_str()
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        self.at("metadata.annotations")[key].as_str()
    }

    fn is_deleting(&self) -> bool {
        self.has("metadata.deletionTimestamp")
    }
}

impl Object for Value {
    fn at(&self, path: &str) -> &Value {
        path.split('.').fold(self, |value, key| &value[key])
    }
}

/// Copies the fields of `extra` into `target`, merging objects at every depth and skipping nulls.
pub fn merge(target: &mut Value, extra: Value) {
    match extra {
        Value::Null => {}
        Value::Object(fields) => {
            for (key, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
                merge(&mut target[key], value);
            }
        }
        other => *target = other,
    }
}

/// A time as Kubernetes writes it, in whole seconds.
pub fn timestamp(time: jiff::Timestamp) -> String {
    format!("{time:.0}")
}
