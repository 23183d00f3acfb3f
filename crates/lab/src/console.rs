//! The product's binary, run against a lab.

use std::{net::TcpListener, path::Path, time::Duration};

use anyhow::{Result, ensure};

use crate::{
    Lab,
    process::{Process, Scratch, free_port},
    tls,
};

const USUAL_ADDRESS: &str = "127.0.0.1:3000";
/// Settings that would point the console at something other than the lab and its temporary folder.
const NOT_INHERITED: [&str; 3] = ["DATABASE_URL", "KUBECONFIG_PATH", "KUBERNETES_SERVICE_HOST"];

/// A running `capstan serve` with a fresh data folder, gone when dropped.
pub struct Console {
    pub(crate) process: Process,
    _data: Scratch,
    /// Where to open it, without a final slash.
    pub url: String,
    /// Of user `admin`.
    pub password: String,
}

impl Console {
    /// For a person: keeps their address, public URL and password where they set any.
    pub async fn for_demo(binary: &Path, lab: &Lab) -> Result<Self> {
        let setting = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let address = match setting("CAPSTAN_ADDR") {
            Some(address) => address,
            None if TcpListener::bind(USUAL_ADDRESS).is_ok() => USUAL_ADDRESS.to_owned(),
            None => format!("127.0.0.1:{}", free_port()?),
        };
        let password = setting("CAPSTAN_ADMIN_PASSWORD").unwrap_or_else(tls::secret);
        let public_url = setting("CAPSTAN_PUBLIC_URL");
        let mut console = Self::spawn(binary, lab, &address, password, public_url.as_deref())?;
        let (http, probe) = (tls::client(None)?, format!("{}/readyz", console.url));
        let answer = || http.get(&probe).timeout(Duration::from_secs(5)).send();
        let is_ready = || async { answer().await.is_ok_and(|answer| answer.status().is_success()) };
        console.process.ready("the console", is_ready).await?;
        if let Some(url) = public_url {
            url.trim_end_matches('/').clone_into(&mut console.url);
        }
        Ok(console)
    }

    pub(crate) fn spawn(
        binary: &Path,
        lab: &Lab,
        address: &str,
        password: String,
        public_url: Option<&str>,
    ) -> Result<Self> {
        ensure!(binary.is_file(), "{} is not a file: build the console first", binary.display());
        let data = Scratch::new()?;
        let mut command = Process::command(binary.canonicalize()?, "KILL");
        command.arg("serve").env("KUBECONFIGS_DIR", lab.kubeconfigs_dir()).env("CAPSTAN_DATA_DIR", data.path());
        command.env("CAPSTAN_ADDR", address).env("CAPSTAN_ADMIN_PASSWORD", &password);
        command.env_remove("CAPSTAN_PUBLIC_URL").envs(public_url.map(|url| ("CAPSTAN_PUBLIC_URL", url)));
        for name in NOT_INHERITED {
            command.env_remove(name);
        }
        let process = Process::spawn(&mut command, None)?;
        Ok(Self { process, _data: data, url: format!("http://{address}"), password })
    }

    /// Returns when the console has ended by itself.
    pub async fn ended(&mut self) {
        while !self.process.has_ended() {
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }
}
