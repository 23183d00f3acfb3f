//! The product's binary, run against a lab.

use std::{net::TcpListener, path::Path, process::Command, time::Duration};

use anyhow::{Result, ensure};

use crate::{
    Lab,
    process::{Process, Scratch, free_port},
    tls,
};

const USUAL_ADDRESS: &str = "127.0.0.1:3000";
/// Settings that would point the console at something other than the lab and its temporary folder.
const NOT_INHERITED: [&str; 4] =
    ["CAPSTAN_SUPERVISOR_HOSTS", "DATABASE_URL", "KUBECONFIG_PATH", "KUBERNETES_SERVICE_HOST"];

/// `capstan serve` with a fresh data folder, gone when dropped.
pub struct Console {
    pub(crate) process: Option<Process>,
    command: Command,
    _data: Scratch,
    /// Where to open it, without a final slash.
    pub url: String,
    /// Of user `admin`.
    pub password: String,
}

impl Console {
    /// Starts it for a person, keeping their address, public URL and password where they set any.
    pub async fn for_demo(binary: &Path, lab: &Lab) -> Result<Self> {
        let setting = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let address = match setting("CAPSTAN_ADDR") {
            Some(address) => address,
            None if TcpListener::bind(USUAL_ADDRESS).is_ok() => USUAL_ADDRESS.to_owned(),
            None => format!("127.0.0.1:{}", free_port()?),
        };
        let mut console =
            Self::new(binary, lab, &address, setting("CAPSTAN_ADMIN_PASSWORD").unwrap_or_else(tls::secret))?;
        console.start_and_wait().await?;
        if let Some(url) = setting("CAPSTAN_PUBLIC_URL") {
            url.trim_end_matches('/').clone_into(&mut console.url);
        }
        Ok(console)
    }

    /// Starts it on a free port, at the root path.
    pub(crate) async fn for_bench(binary: &Path, lab: &Lab) -> Result<Self> {
        let mut console = Self::new(binary, lab, &format!("127.0.0.1:{}", free_port()?), tls::secret())?;
        console.command.env_remove("CAPSTAN_PUBLIC_URL");
        console.start_and_wait().await?;
        Ok(console)
    }

    /// Fails unless there is a binary, so that nobody waits for a lab to learn that.
    pub fn check(binary: &Path) -> Result<()> {
        ensure!(binary.is_file(), "{} is not a file: build the console first", binary.display());
        Ok(())
    }

    fn new(binary: &Path, lab: &Lab, address: &str, password: String) -> Result<Self> {
        let data = Scratch::new()?;
        let mut command = Process::command(binary.canonicalize()?, "KILL");
        command.arg("serve").env("KUBECONFIGS_DIR", lab.kubeconfigs_dir()).env("CAPSTAN_DATA_DIR", data.path());
        command.env("CAPSTAN_ADDR", address).env("CAPSTAN_ADMIN_PASSWORD", &password);
        for name in NOT_INHERITED {
            command.env_remove(name);
        }
        Ok(Self { process: None, command, _data: data, url: format!("http://{address}"), password })
    }

    pub(crate) fn start(&mut self) -> Result<&mut Process> {
        Ok(self.process.insert(Process::spawn(&mut self.command, None)?))
    }

    async fn start_and_wait(&mut self) -> Result<()> {
        let (http, probe) = (tls::client(None)?, format!("{}/readyz", self.url));
        let answer = || http.get(&probe).timeout(Duration::from_secs(5)).send();
        self.start()?
            .ready("the console", || async { answer().await.is_ok_and(|answer| answer.status().is_success()) })
            .await
    }

    pub(crate) fn has_ended(&mut self) -> bool {
        self.process.as_mut().is_none_or(Process::has_ended)
    }

    /// Returns when the console has ended by itself.
    pub async fn ended(&mut self) {
        while !self.has_ended() {
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }
}
