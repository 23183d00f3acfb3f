//! All supervisors, kept in step with their sources.

use std::{collections::BTreeMap, io, sync::Arc, time::Duration};

use model::kubeconfig::Check;
use parking_lot::{Mutex, RwLock};
use tokio::{sync::watch, task::JoinSet};

use crate::{AllowedHosts, Sources, Supervisor, Uploaded, check, driver, sources::Source, upload};

const SCAN_INTERVAL: Duration = Duration::from_secs(2);

pub struct Fleet {
    running: RwLock<BTreeMap<String, Running>>,
    wanted: Mutex<Wanted>,
    hosts: AllowedHosts,
    changes: watch::Sender<()>,
}

#[derive(Clone, Default, PartialEq)]
struct Wanted {
    files: BTreeMap<String, Source>,
    uploads: BTreeMap<String, Uploaded>,
}

impl Wanted {
    /// An upload keeps its name, so that a new file cannot switch its users to another server.
    fn is_hidden(&self, file: &str) -> bool {
        self.uploads.keys().any(|name| name.eq_ignore_ascii_case(file))
    }

    fn sources(&self) -> BTreeMap<String, Source> {
        let uploads = self.uploads.iter().filter_map(|(name, uploaded)| match uploaded {
            Uploaded::Text(text) => Some((name.clone(), Source::Upload(text.clone()))),
            Uploaded::Unusable(fault) => Some((name.clone(), Source::Unusable(fault.clone()))),
            Uploaded::Disabled => None,
        });
        self.files.clone().into_iter().filter(|(name, _)| !self.is_hidden(name)).chain(uploads).collect()
    }
}

struct Running {
    supervisor: Arc<Supervisor>,
    source: Source,
    /// Dropping it stops the driver and its watches.
    _driver: JoinSet<()>,
}

impl Fleet {
    /// Fails if the folder cannot be listed now. If that happens later, the supervisors stay as they are.
    pub fn start(sources: Sources) -> io::Result<Arc<Self>> {
        let (running, wanted, changes) = (RwLock::default(), Mutex::default(), watch::Sender::new(()));
        let fleet = Arc::new(Self { running, wanted, hosts: sources.allowed_hosts.clone(), changes });
        let found = sources.scan()?;
        fleet.adopt(|wanted| wanted.files = found);
        let weak = Arc::downgrade(&fleet);
        tokio::spawn(async move {
            let mut failing = false;
            loop {
                tokio::time::sleep(SCAN_INTERVAL).await;
                let sources = sources.clone();
                let scanned = tokio::task::spawn_blocking(move || sources.scan()).await;
                let (Some(fleet), Ok(scanned)) = (weak.upgrade(), scanned) else { return };
                match (std::mem::replace(&mut failing, scanned.is_err()), scanned) {
                    (_, Ok(found)) => fleet.adopt(|wanted| wanted.files = found),
                    (false, Err(error)) => tracing::warn!(%error, "the kubeconfig folder cannot be listed"),
                    (true, Err(_)) => {}
                }
            }
        });
        Ok(fleet)
    }

    /// By name.
    pub fn supervisors(&self) -> Vec<Arc<Supervisor>> {
        self.running.read().values().map(|running| running.supervisor.clone()).collect()
    }

    pub fn supervisor(&self, name: &str) -> Option<Arc<Supervisor>> {
        self.running.read().get(name).map(|running| running.supervisor.clone())
    }

    /// Wakes whenever an answer drawn from the fleet may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// All stored kubeconfigs, by name. They are among the supervisors when this returns.
    pub fn set_uploads(&self, uploads: BTreeMap<String, Uploaded>) {
        self.adopt(|wanted| wanted.uploads = uploads);
    }

    /// The names that do not come from uploads, including those that an upload hides.
    pub fn file_names(&self) -> Vec<String> {
        self.wanted.lock().files.keys().cloned().collect()
    }

    pub fn allowed_hosts(&self) -> &AllowedHosts {
        &self.hosts
    }

    /// Tries a rebuilt kubeconfig, on a connection of its own.
    pub async fn check_upload(&self, text: String) -> Check {
        let hosts = self.hosts.clone();
        let connected = tokio::task::spawn_blocking(move || upload::connect(&text, &hosts)).await;
        let connection = connected.unwrap_or_else(|_| Err("Its kubeconfig cannot be read.".into()));
        check::run(connection.map(|connection| connection.api)).await
    }

    fn adopt(&self, edit: impl FnOnce(&mut Wanted)) {
        let mut wanted = self.wanted.lock();
        let before = wanted.clone();
        edit(&mut wanted);
        if *wanted == before {
            return;
        }
        let was_hidden = |name: &str| before.files.contains_key(name) && before.is_hidden(name);
        for name in wanted.files.keys().filter(|name| wanted.is_hidden(name) && !was_hidden(name)) {
            tracing::warn!(supervisor = name, "a kubeconfig file is ignored, because an upload has its name");
        }
        let found = wanted.sources();
        let keeps_origin = |name: &str| before.uploads.contains_key(name) == wanted.uploads.contains_key(name);
        let mut running = self.running.write();
        running.retain(|name, _| found.contains_key(name) && keeps_origin(name));
        for (name, source) in found {
            let supervisor = match running.get(&name) {
                Some(known) if known.source == source => continue,
                // Its rows stay while it reconnects.
                Some(known) => known.supervisor.clone(),
                None => Arc::new(Supervisor::new(&name, self.changes.clone())),
            };
            let mut driver = JoinSet::new();
            driver.spawn(driver::run(supervisor.clone(), source.clone(), self.hosts.clone()));
            running.insert(name, Running { supervisor, source, _driver: driver });
        }
        self.changes.send_replace(());
    }
}
