//! Runs the script that takes the measurements in a browser.

use std::{path::Path, process::Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;
use tokio::{io::AsyncWriteExt, process::Command};

use super::session::Session;
use crate::{Console, Supervisor};

/// Milliseconds, unless the name says otherwise.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Samples {
    pub on_screen: Vec<f64>,
    pub hydrated: Vec<f64>,
    pub static_page: Vec<f64>,
    pub download_kb: Vec<f64>,
    pub api_requests: Vec<f64>,
    pub write_to_screen: Vec<f64>,
    pub bare_watch: Vec<f64>,
}

pub async fn measure(
    console: &Console,
    session: &Session,
    supervisor: &Supervisor,
    queries: &[String],
) -> Result<Samples> {
    let settings = json!({
        "url": console.url,
        "cookie": session.cookie,
        "queries": queries,
        "auditLog": supervisor.audit_log(),
        "apiServer": {"url": supervisor.api.server, "token": supervisor.api.token, "ca": supervisor.identity.ca_pem},
    });
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../end2end/bench/main.ts");
    let mut command = Command::new("node");
    command.args(["--experimental-strip-types", "--no-warnings"]).arg(script);
    let mut node =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().context("cannot run node")?;
    node.stdin.take().context("node has no input")?.write_all(settings.to_string().as_bytes()).await?;
    let output = node.wait_with_output().await?;
    ensure!(output.status.success(), "the browser measurements failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}
