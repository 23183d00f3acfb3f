//! The one etcd of a lab.

use std::path::Path;

use anyhow::{Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

use crate::{
    kinds,
    object::Object,
    process::{Process, free_port},
    tls,
};

/// With the largest objects, this stays under etcd's limit of 1.5 MB a request.
const BATCH: usize = 100;

pub struct Etcd {
    _server: Process,
    http: reqwest::Client,
    pub url: String,
}

impl Etcd {
    pub async fn start(dir: &Path) -> Result<Self> {
        let url = format!("http://127.0.0.1:{}", free_port()?);
        let mut command = Process::command("etcd", "KILL");
        command.arg("--data-dir").arg(dir.join("etcd"));
        command.args(["--listen-client-urls", &url, "--advertise-client-urls", &url]);
        command.args(["--listen-peer-urls", "http://127.0.0.1:0", "--logger=zap", "--log-level=warn"]);
        // Without progress reports, a watch of a quiet kind that names no resourceVersion ends in 504.
        command.arg("--experimental-watch-progress-notify-interval=500ms");
        let mut server = Process::spawn(&mut command, Some(&dir.join("etcd.log")))?;
        let http = tls::client(None)?;
        let health = || http.get(format!("{url}/health")).send();
        server.ready("etcd", || async { health().await.is_ok_and(|answer| answer.status().is_success()) }).await?;
        Ok(Self { _server: server, http, url })
    }

    /// Where a supervisor keeps a custom object.
    pub fn key(supervisor: &str, object: &Value) -> String {
        let (group, plural) = (kinds::group(object.text("apiVersion")), kinds::plural(object.kind()));
        let parts = [supervisor, group, &plural, object.namespace(), object.name()];
        parts.iter().filter(|part| !part.is_empty()).map(|part| format!("/{part}")).collect()
    }

    /// Stores keys and values as they are: quick, and the only way to give an object a creation time in the past.
    pub async fn put(&self, entries: &[(String, String)]) -> Result<()> {
        for batch in entries.chunks(BATCH) {
            let puts = batch.iter().map(|(key, value)| {
                let (key, value) = (BASE64_STANDARD.encode(key), BASE64_STANDARD.encode(value));
                format!(r#"{{"requestPut":{{"key":"{key}","value":"{value}"}}}}"#)
            });
            let transaction = format!(r#"{{"success":[{}]}}"#, puts.collect::<Vec<_>>().join(","));
            let answer = self.http.post(format!("{}/v3/kv/txn", self.url)).body(transaction).send().await?;
            ensure!(answer.status().is_success(), "etcd refused a batch: {}", answer.text().await?);
        }
        Ok(())
    }
}
