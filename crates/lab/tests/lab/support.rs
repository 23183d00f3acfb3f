use std::{
    io::{BufRead, BufReader, Write},
    time::Duration,
};

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use lab::{ApiVersion, Lab, Object, Supervisor};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

/// A namespace on a shared supervisor.
pub struct Space {
    pub supervisor: &'static Supervisor,
    pub version: ApiVersion,
    pub name: String,
}

impl Space {
    pub async fn new(version: ApiVersion, name: &str) -> Result<Self> {
        static LABS: [OnceCell<Lab>; 2] = [const { OnceCell::const_new() }; 2];
        let supervisor =
            LABS[version.pick(0, 1)].get_or_try_init(|| Lab::single(version)).await?.supervisor("fra-prod");
        supervisor.create("/api/v1/namespaces", json!({"metadata": {"name": name}})).await?;
        Ok(Self { supervisor, version, name: name.to_owned() })
    }

    pub fn path(&self, rest: &str) -> String {
        let group = if rest.contains("controlplanes") { "controlplane.cluster.x-k8s.io" } else { "cluster.x-k8s.io" };
        format!("/apis/{group}/{}/namespaces/{}/{rest}", self.version.as_str(), self.name)
    }

    pub async fn list(&self, plural: &str) -> Result<Vec<Value>> {
        Ok(self.supervisor.get(&self.path(plural)).await?.items("items").to_vec())
    }

    /// Creates cluster `shop` from one of the demo's classes.
    pub async fn create(&self, class: &str, mut topology: Value) -> Result<Value> {
        match self.version {
            ApiVersion::V1Beta1 => (topology["class"], topology["classNamespace"]) = (json!(class), json!("proj-demo")),
            ApiVersion::V1Beta2 => topology["classRef"] = json!({"name": class, "namespace": "proj-demo"}),
        }
        let api_version = format!("cluster.x-k8s.io/{}", self.version.as_str());
        let cluster = json!({
            "apiVersion": api_version, "kind": "Cluster", "metadata": {"name": "shop"}, "spec": {"topology": topology},
        });
        self.supervisor.create(&self.path("clusters"), cluster).await
    }

    pub async fn shop(&self) -> Result<Value> {
        self.supervisor.get(&self.path("clusters/shop")).await
    }

    pub async fn edit(&self, spec: Value) -> Result<Value> {
        self.supervisor.merge_patch(&self.path("clusters/shop"), json!({"spec": spec})).await
    }
}

/// A new-style condition, in either API version.
pub fn condition<'a>(object: &'a Value, kind: &str) -> &'a Value {
    let conditions = modern(object).items("conditions");
    conditions.iter().find(|condition| condition["type"] == kind).unwrap_or(&Value::Null)
}

pub fn is(object: &Value, kind: &str) -> bool {
    condition(object, kind)["status"] == "True"
}

/// Where the new-style conditions and counts are.
pub fn modern(object: &Value) -> &Value {
    object["status"].get("v1beta2").unwrap_or(&object["status"])
}

pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> Result<bool>) -> Result<()> {
    let poll = async {
        while !holds().await? {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        Ok(())
    };
    tokio::time::timeout(Duration::from_secs(120), poll).await.with_context(|| format!("never happened: {what}"))?
}

/// The lines of a recorded story, or `None` with a notice where the recordings are not at hand.
pub fn recording(version: ApiVersion, story: &str) -> Result<Option<Vec<Value>>> {
    let Some(shared) = lab::shared_dir() else {
        // Not `eprintln!`, which the test harness would hide.
        writeln!(std::io::stderr(), "skipped: the comparison with recording {story:?} needs ../shared")?;
        return Ok(None);
    };
    let file = std::fs::File::open(shared.join(format!("recordings/{}/{story}.jsonl.gz", version.release())))?;
    BufReader::new(GzDecoder::new(file)).lines().map(|line| Ok(Some(serde_json::from_str::<Value>(&line?)?))).collect()
}
