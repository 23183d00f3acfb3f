//! Child processes and temporary folders that never outlive their parent.

use std::{
    ffi::OsStr,
    fs::File,
    future::Future,
    net::TcpListener,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

/// Runs the program in place of the shell, beside a watcher that signals their process group once the pipe from the
/// parent closes. The kernel closes it however the parent ends.
const TETHER: &str = r#"exec 3<&0 </dev/null; (read -r _ <&3; kill -s "$0" 0) & exec "$@" 3<&-"#;
/// The pause lets the servers die first, so that they write nothing afterwards.
const JANITOR: &str = r#"read -r _; sleep 2; rm -rf "$0""#;
/// Generous, because a machine that is also compiling can be very slow.
const START_DEADLINE: Duration = Duration::from_secs(180);

/// A program that ends when this is dropped.
pub struct Process {
    child: Child,
    log: Option<PathBuf>,
}

impl Process {
    /// A command whose program gets `signal` when its [`Process`] or this process ends.
    pub fn command(program: impl AsRef<OsStr>, signal: &str) -> Command {
        let mut command = shell(TETHER);
        command.arg(signal).arg(program);
        command
    }

    /// Without a `log`, the output goes to our standard error.
    pub fn spawn(command: &mut Command, log: Option<&Path>) -> Result<Self> {
        match log.map(File::create).transpose()? {
            Some(file) => command.stdout(file.try_clone()?).stderr(file),
            None => command.stdout(std::io::stderr()),
        };
        Ok(Self { child: command.spawn().context("cannot run sh")?, log: log.map(Path::to_owned) })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Polls `probe` until it passes. A failure quotes the end of the log.
    pub async fn ready<F: Future<Output = bool>>(&mut self, name: &str, probe: impl Fn() -> F) -> Result<()> {
        let started = Instant::now();
        while !probe().await {
            if self.has_ended() || started.elapsed() > START_DEADLINE {
                let log = self.log.as_ref().and_then(|path| std::fs::read_to_string(path).ok()).unwrap_or_default();
                let lines: Vec<&str> = log.lines().collect();
                bail!("{name} did not start\n{}", lines[lines.len().saturating_sub(12)..].join("\n"));
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.child.wait();
    }
}

/// A temporary folder that also goes when this process is killed.
pub struct Scratch {
    dir: TempDir,
    janitor: Child,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let dir = TempDir::with_prefix("capstan-lab-")?;
        let janitor = shell(JANITOR).arg(dir.path()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self { dir, janitor })
    }

    pub fn path(&self) -> &Path {
        self.dir.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = self.janitor.kill();
        let _ = self.janitor.wait();
    }
}

fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]).stdin(Stdio::piped()).process_group(0);
    command
}

/// A port below the range of outgoing connections, so that none takes it while its server starts or is stopped.
pub fn free_port() -> Result<u16> {
    (0..200)
        .map(|_| rand::random_range(12_000..32_000))
        .find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok())
        .context("no free port on loopback")
}
