//! One management cluster: a real API server, with simulated admission and controllers around it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use reqwest::Method;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::{sync::Mutex, task::JoinSet};

use crate::{
    ApiVersion, Pace, RUNTIME, admission,
    api::{Answer, Api, JSON},
    crds,
    process::{Process, free_port},
    sim,
    tls::{self, Identity},
};

/// Logs the requests of the kubeconfig's user as they arrive, and nobody else's.
const AUDIT_POLICY: &str = "apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseStarted, ResponseComplete]
rules: [{level: Metadata, users: [capstan]}]";

const API_SERVER_FLAGS: [&str; 16] = [
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    "--tls-cert-file=tls.crt",
    "--tls-private-key-file=tls.key",
    "--token-auth-file=tokens.csv",
    "--authorization-mode=RBAC",
    "--service-account-issuer=https://lab.invalid",
    "--service-account-key-file=tls.pub",
    "--service-account-signing-key-file=tls.key",
    "--service-cluster-ip-range=10.96.0.0/24",
    "--audit-policy-file=audit.yaml",
    "--audit-log-path=audit.log",
    "--enable-priority-and-fairness=false",
    "--profiling=false",
    // Both rely on controllers that the lab does not run.
    "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
];

/// What a kubeconfig says about a supervisor.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub name: &'static str,
    pub label_and_city: Option<(&'static str, &'static str)>,
}

impl Site {
    pub fn kubeconfig(self, port: u16, identity: &Identity, token: &str) -> Result<String> {
        let name = self.name;
        let mut cluster =
            json!({"server": format!("https://127.0.0.1:{port}"), "certificate-authority-data": identity.ca_bundle()});
        if let Some((label, site)) = self.label_and_city {
            cluster["extensions"] = json!([{"name": "capstan", "extension": {"label": label, "site": site}}]);
        }
        Ok(serde_saphyr::to_string(&json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": name, "cluster": cluster}],
            "users": [{"name": "capstan", "user": {"token": token}}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": "capstan"}}],
            "current-context": name,
        }))?)
    }
}

pub struct Supervisor {
    tasks: JoinSet<()>,
    server: Mutex<Option<Process>>,
    pub(crate) api: Api,
    pub(crate) name: &'static str,
    version: ApiVersion,
    pub(crate) identity: Identity,
    dir: PathBuf,
    flags: [String; 3],
    kubeconfig: String,
}

impl Supervisor {
    /// Starts the API server and installs the CRDs.
    pub(crate) async fn launch(
        site: Site,
        version: ApiVersion,
        etcd_url: &str,
        scratch: &Path,
        shared: Option<&Path>,
    ) -> Result<Self> {
        let (identity, port) = (Identity::generate()?, free_port()?);
        let (lab_token, console_token) = (tls::secret(), tls::secret());
        let tokens = format!("{lab_token},lab,lab,system:masters\n{console_token},capstan,capstan,system:masters\n");
        let dir = scratch.join(site.name);
        std::fs::create_dir(&dir)?;
        for (file, content) in [
            ("tls.crt", identity.certificate.pem()),
            ("tls.key", identity.key.serialize_pem()),
            ("tls.pub", identity.key.public_key_pem()),
            ("tokens.csv", tokens),
            ("audit.yaml", AUDIT_POLICY.to_owned()),
        ] {
            std::fs::write(dir.join(file), content)?;
        }
        let supervisor = Self {
            tasks: JoinSet::new(),
            server: Mutex::new(None),
            api: Api::new(&format!("https://127.0.0.1:{port}"), &identity.ca_pem, &lab_token)?,
            name: site.name,
            version,
            kubeconfig: site.kubeconfig(port, &identity, &console_token)?,
            identity,
            dir,
            flags: [
                format!("--secure-port={port}"),
                format!("--etcd-servers={etcd_url}"),
                format!("--etcd-prefix=/{}", site.name),
            ],
        };
        supervisor.start().await?;
        crds::install(&supervisor.api, version, shared).await?;
        Ok(supervisor)
    }

    /// Starts the simulated admission and controllers.
    pub(crate) async fn simulate(&mut self, pace: Pace) -> Result<()> {
        let webhooks = admission::register(&self.api, self.version, &self.identity).await?;
        self.tasks.spawn_on(webhooks, RUNTIME.handle());
        self.tasks.spawn_on(sim::run(self.api.clone(), self.version, pace), RUNTIME.handle());
        admission::in_force(&self.api, self.version).await
    }

    /// Starts the API server after [`stop`](Self::stop), on the same port and with the same data.
    pub async fn start(&self) -> Result<()> {
        let mut server = self.server.lock().await;
        if server.is_none() {
            let mut command = Process::command("kube-apiserver", "KILL");
            command.current_dir(&self.dir).args(API_SERVER_FLAGS).args(&self.flags);
            let mut process = Process::spawn(&mut command, Some(&self.dir.join("kube-apiserver.log")))?;
            process.ready("kube-apiserver", || async { self.get("/readyz").await.is_ok() }).await?;
            *server = Some(process);
        }
        Ok(())
    }

    /// Kills the API server: open connections break and new ones are refused.
    pub async fn stop(&self) -> Result<()> {
        let server = self.server.lock().await.take();
        Ok(RUNTIME.spawn_blocking(move || drop(server)).await?)
    }

    pub fn api_version(&self) -> ApiVersion {
        self.version
    }

    /// The text of the kubeconfig file.
    pub fn kubeconfig(&self) -> String {
        self.kubeconfig.clone()
    }

    /// How many requests have arrived with the kubeconfig's token. The methods here use another.
    pub fn kubeconfig_requests(&self) -> Result<usize> {
        Ok(std::fs::read_to_string(self.audit_log())?.lines().count())
    }

    pub(crate) fn audit_log(&self) -> PathBuf {
        self.dir.join("audit.log")
    }

    pub async fn get(&self, path: &str) -> Result<Value> {
        self.api.get(path).await
    }

    pub async fn create(&self, path: &str, body: impl Serialize) -> Result<Value> {
        self.api.create(path, &serde_json::to_value(body)?).await
    }

    pub async fn merge_patch(&self, path: &str, body: impl Serialize) -> Result<Value> {
        self.api.merge_patch(path, &serde_json::to_value(body)?).await
    }

    pub async fn delete(&self, path: &str) -> Result<Value> {
        self.api.delete(path).await
    }

    /// Any request, with a refusal as an answer rather than an error. A PATCH with an array is a JSON Patch.
    pub async fn send(&self, method: &str, path: &str, body: &Value) -> Result<Answer> {
        let content_type = match (method, body) {
            ("PATCH", Value::Array(_)) => "application/json-patch+json",
            ("PATCH", _) => "application/merge-patch+json",
            _ => JSON,
        };
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.api.send(method.parse::<Method>()?, path, content_type, body).await
    }
}
