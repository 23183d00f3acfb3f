//! Supervisors on loopback, for the demo, tests and benchmarks. `docs/lab.md` says what is real and what is simulated.
//!
//! The lab shares no code with the product, so that tests of the product do not merely agree with themselves.

mod admission;
mod api;
pub mod bench;
mod console;
mod crds;
mod demo;
mod etcd;
mod kinds;
mod object;
mod postgres;
mod process;
mod sim;
mod supervisor;
mod tls;
mod version;

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
    time::Duration,
};

use anyhow::Result;
use tokio::{net::TcpSocket, runtime::Runtime};

pub use crate::{
    api::Answer, console::Console, object::Object, postgres::Postgres, supervisor::Supervisor, tls::install_tls,
    version::ApiVersion,
};
use crate::{etcd::Etcd, process::Scratch, supervisor::Site};

const FRANKFURT: Site = Site { name: "fra-prod", label_and_city: Some(("talos", "Frankfurt")) };
const AMSTERDAM: Site = Site { name: "ams-legacy", label_and_city: Some(("vmware", "Amsterdam")) };
const SINGAPORE: Site = Site { name: "sin-edge", label_and_city: None };

/// The simulation has its own threads, so it keeps running while a test blocks or after the test's runtime has ended.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.worker_threads(2).thread_name("lab").enable_all().build().expect("the system starts two threads")
});

/// How quickly the simulated controllers work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Pace {
    /// A cluster comes up in about 25 s.
    Demo,
    /// A cluster comes up in about 6 s.
    #[default]
    Fast,
}

impl Pace {
    fn step(self) -> Duration {
        Duration::from_millis(if self == Self::Demo { 2500 } else { 600 })
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub pace: Pace,
    /// Also installs the classes of [`shared_dir`], where there is one, into namespace `upstream`.
    pub upstream_classes: bool,
}

/// The folder of upstream CRDs, classes and recordings: `CAPSTAN_SHARED_DIR`, else `shared` beside the checkout.
pub fn shared_dir() -> Option<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let dir = std::env::var_os("CAPSTAN_SHARED_DIR").map_or_else(beside, PathBuf::from);
    dir.canonicalize().ok().filter(|dir| dir.is_dir())
}

/// Running supervisors. Dropping it stops every server and removes every file.
pub struct Lab {
    // Fields drop in this order: API servers, their etcd, then the files.
    supervisors: Vec<Supervisor>,
    etcd: Etcd,
    refusing_port: Option<TcpSocket>,
    kubeconfigs: PathBuf,
    scratch: Scratch,
}

impl Lab {
    /// `fra-prod` (v1beta2) and `ams-legacy` (v1beta1) with their fleets, and the unreachable `sin-edge`.
    pub async fn demo(options: Options) -> Result<Self> {
        let mut lab = Self::empty().await?;
        let (frankfurt, amsterdam) = tokio::try_join!(
            lab.simulated(FRANKFURT, ApiVersion::V1Beta2, options, true),
            lab.simulated(AMSTERDAM, ApiVersion::V1Beta1, options, true),
        )?;
        lab.supervisors = vec![frankfurt, amsterdam];

        // A port that is bound but not listening refuses connections, and nobody else can take it.
        let socket = TcpSocket::new_v4()?;
        socket.bind(([127, 0, 0, 1], 0).into())?;
        let port = socket.local_addr()?.port();
        lab.publish(SINGAPORE, &SINGAPORE.kubeconfig(port, &tls::Identity::generate()?, &tls::secret())?)?;
        lab.refusing_port = Some(socket);
        Ok(lab)
    }

    /// One supervisor, `fra-prod`, with the demo's classes for that API version and no clusters.
    pub async fn single(version: ApiVersion) -> Result<Self> {
        let mut lab = Self::empty().await?;
        lab.supervisors = vec![lab.simulated(FRANKFURT, version, Options::default(), false).await?];
        Ok(lab)
    }

    /// A folder with one kubeconfig per supervisor and nothing else.
    pub fn kubeconfigs_dir(&self) -> &Path {
        &self.kubeconfigs
    }

    /// Panics unless the lab runs a supervisor of this name.
    pub fn supervisor(&self, name: &str) -> &Supervisor {
        let found = self.supervisors.iter().find(|supervisor| supervisor.name == name);
        found.unwrap_or_else(|| panic!("the lab runs no supervisor named {name}"))
    }

    async fn empty() -> Result<Self> {
        let scratch = Scratch::new()?;
        let kubeconfigs = scratch.path().join("kubeconfigs");
        std::fs::create_dir(&kubeconfigs)?;
        let etcd = Etcd::start(scratch.path()).await?;
        Ok(Self { supervisors: Vec::new(), etcd, refusing_port: None, kubeconfigs, scratch })
    }

    /// A supervisor with its classes and inventory, before any simulation runs.
    async fn furnished(&self, site: Site, version: ApiVersion) -> Result<Supervisor> {
        let shared = shared_dir();
        let supervisor =
            Supervisor::launch(site, version, &self.etcd.url, self.scratch.path(), shared.as_deref()).await?;
        demo::furnish(&supervisor, &self.etcd).await?;
        self.publish(site, &supervisor.kubeconfig())?;
        Ok(supervisor)
    }

    async fn simulated(&self, site: Site, version: ApiVersion, options: Options, fleet: bool) -> Result<Supervisor> {
        let clusters = RUNTIME.spawn_blocking(move || if fleet { demo::fleet(version) } else { Ok(Vec::new()) });
        let mut supervisor = self.furnished(site, version).await?;
        if let Some(shared) = shared_dir().filter(|_| options.upstream_classes) {
            demo::install_upstream_classes(&supervisor, &shared).await?;
        }
        demo::store(&supervisor, &self.etcd, &clusters.await??).await?;
        supervisor.simulate(options.pace).await?;
        Ok(supervisor)
    }

    fn publish(&self, site: Site, kubeconfig: &str) -> Result<()> {
        Ok(std::fs::write(self.kubeconfigs.join(format!("{}.yaml", site.name)), kubeconfig)?)
    }
}
