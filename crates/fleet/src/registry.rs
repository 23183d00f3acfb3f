//! All supervisors, kept in step with their sources.

use std::{collections::BTreeMap, io, sync::Arc, time::Duration};

use parking_lot::RwLock;
use tokio::{sync::watch, task::JoinSet};

use crate::{Sources, Supervisor, driver, sources::Source};

const SCAN_INTERVAL: Duration = Duration::from_secs(2);

pub struct Fleet {
    running: RwLock<BTreeMap<String, Running>>,
    changes: watch::Sender<()>,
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
        let fleet = Arc::new(Self { running: RwLock::default(), changes: watch::Sender::new(()) });
        fleet.adopt(sources.scan()?);
        let weak = Arc::downgrade(&fleet);
        tokio::spawn(async move {
            let mut failing = false;
            loop {
                tokio::time::sleep(SCAN_INTERVAL).await;
                let sources = sources.clone();
                let scanned = tokio::task::spawn_blocking(move || sources.scan()).await;
                let (Some(fleet), Ok(scanned)) = (weak.upgrade(), scanned) else { return };
                match (std::mem::replace(&mut failing, scanned.is_err()), scanned) {
                    (_, Ok(found)) => fleet.adopt(found),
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

    fn adopt(&self, found: BTreeMap<String, Source>) {
        let mut running = self.running.write();
        let count = running.len();
        running.retain(|name, _| found.contains_key(name));
        let mut changed = running.len() != count;
        for (name, source) in found {
            let supervisor = match running.get(&name) {
                Some(known) if known.source == source => continue,
                // Its rows stay while it reconnects.
                Some(known) => known.supervisor.clone(),
                None => Arc::new(Supervisor::new(&name, self.changes.clone())),
            };
            let mut driver = JoinSet::new();
            driver.spawn(driver::run(supervisor.clone(), source.clone()));
            running.insert(name, Running { supervisor, source, _driver: driver });
            changed = true;
        }
        if changed {
            self.changes.send_replace(());
        }
    }
}
