use std::{os::unix::fs::MetadataExt, process::Stdio};

use anyhow::{Result, ensure};

use crate::{
    process::{Process, Scratch, free_port},
    tls,
};

/// A real PostgreSQL with one empty database, gone when dropped.
pub struct Postgres {
    _server: Process,
    _scratch: Scratch,
    url: String,
}

impl Postgres {
    pub async fn start() -> Result<Self> {
        let scratch = Scratch::new()?;
        let (data, password_file) = (scratch.path().join("data"), scratch.path().join("password"));
        let password = tls::secret();
        std::fs::write(&password_file, &password)?;

        // PostgreSQL refuses root. In a user namespace it sees another user, and can still read root's files.
        let is_root = scratch.path().metadata()?.uid() == 0;
        let launcher: &[&str] = if is_root { &["unshare", "--map-user=65534", "--map-group=65534"] } else { &["env"] };

        let mut initdb = tokio::process::Command::new(launcher[0]);
        initdb.args(&launcher[1..]).arg("initdb").arg("--pgdata").arg(&data).arg("--pwfile").arg(&password_file);
        initdb.args(["--username=capstan", "--auth=password", "--encoding=UTF8", "--no-locale", "--no-sync"]);
        let output = initdb.stdin(Stdio::null()).kill_on_drop(true).output().await?;
        ensure!(output.status.success(), "initdb failed: {}", String::from_utf8_lossy(&output.stderr));

        let port = free_port()?.to_string();
        let mut command = Process::command(launcher[0], "QUIT");
        command.args(&launcher[1..]).arg("postgres").arg("-D").arg(&data);
        command.args(["-h", "127.0.0.1", "-p", &port, "-k", "", "-F", "-c", "shared_buffers=16MB"]);
        let mut server = Process::spawn(&mut command, Some(&scratch.path().join("postgres.log")))?;
        let status = || std::fs::read_to_string(data.join("postmaster.pid")).unwrap_or_default();
        server.ready("PostgreSQL", || async { status().lines().any(|line| line.trim() == "ready") }).await?;

        let url = format!("postgres://capstan:{password}@127.0.0.1:{port}/postgres");
        Ok(Self { _server: server, _scratch: scratch, url })
    }

    pub fn url(&self) -> String {
        self.url.clone()
    }
}
