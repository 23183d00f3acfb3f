//! Keeps one supervisor's index current: connects, probes, discovers, and runs a watch for each kind.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tokio::{
    sync::{Notify, watch},
    task::{AbortHandle, JoinSet},
    time::{Instant, sleep, timeout},
};

use crate::{
    AllowedHosts, Kind, Role, Supervisor,
    index::Coverage,
    kube_api::{
        Api, Failure, discovery,
        watch::{Change, follow, list},
    },
    kubeconfig::{self, Connection},
    sources::Source,
    supervisor::State,
    upload,
};

const PROBE_INTERVAL: Duration = Duration::from_secs(10);
const PROBE_INTERVAL_WHILE_DOWN: Duration = Duration::from_secs(2);
const REDISCOVERY_INTERVAL: Duration = Duration::from_secs(30);
const RELOAD_INTERVAL: Duration = Duration::from_secs(15);
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LAST_RETRY: Duration = Duration::from_secs(15);
/// How long the other kinds stand back for the clusters' first list.
const HEAD_START: Duration = Duration::from_secs(10);

pub(crate) async fn run(supervisor: Arc<Supervisor>, source: Source, hosts: AllowedHosts) {
    let clock = async {
        loop {
            sleep(Duration::from_secs(1)).await;
            supervisor.update(|state| state.index.pass_time());
        }
    };
    let watches = async {
        loop {
            let api = connect(&supervisor, &source, &hosts).await;
            Driver::new(supervisor.clone(), api).drive().await;
        }
    };
    tokio::join!(clock, watches);
}

/// Tries until it works: a credential plugin, or a file that the kubeconfig refers to, may recover by itself.
async fn connect(supervisor: &Supervisor, source: &Source, hosts: &AllowedHosts) -> Api {
    loop {
        let (source, hosts) = (source.clone(), hosts.clone());
        let load = move || match source {
            Source::File { path, .. } => {
                let file = path.file_name().unwrap_or_default().display().to_string();
                kubeconfig::from_file(&path).map_err(|fault| format!("{file}: {fault}"))
            }
            Source::InCluster => kubeconfig::in_cluster(),
            Source::Upload(text) => upload::connect(&text, &hosts),
            Source::Unusable(fault) => Err(fault),
        };
        let mut loading = tokio::task::spawn_blocking(load);
        let loaded = loop {
            match timeout(RELOAD_INTERVAL, &mut loading).await {
                Ok(loaded) => break loaded.unwrap_or_else(|_| Err("Its kubeconfig cannot be read.".into())),
                Err(_) => {
                    supervisor.update(|state| state.invalid = Some("The program in user.exec has not answered.".into()))
                }
            }
        };
        match loaded {
            Ok(Connection { api, descriptor }) => {
                supervisor.update(|state| {
                    if state.descriptor.server != descriptor.server {
                        // The old rows were another cluster's.
                        *state = State::new(supervisor.name());
                    }
                    (state.api, state.descriptor, state.invalid) = (Some(api.clone()), descriptor, None);
                });
                return api;
            }
            Err(fault) => supervisor.update(|state| (state.api, state.invalid) = (None, Some(fault))),
        }
        _ = timeout(RELOAD_INTERVAL, supervisor.refresh.notified()).await;
    }
}

/// What a supervisor's watches share.
struct Link {
    supervisor: Arc<Supervisor>,
    api: Api,
    /// A watch failed, so the probe should not wait for its turn.
    suspicion: Notify,
    /// The supervisor is back after an outage, which any open connection may not have survived.
    recovery: watch::Sender<()>,
    clusters_listed: watch::Sender<bool>,
}

struct Driver {
    link: Arc<Link>,
    tasks: JoinSet<()>,
    watches: BTreeMap<Kind, AbortHandle>,
    /// The group versions behind the current watches, and when their kinds were read.
    discovered: Option<(Vec<(String, String)>, Instant)>,
}

impl Driver {
    fn new(supervisor: Arc<Supervisor>, api: Api) -> Self {
        let (recovery, clusters_listed) = (watch::Sender::new(()), watch::Sender::new(false));
        let link = Arc::new(Link { supervisor, api, suspicion: Notify::new(), recovery, clusters_listed });
        Self { link, tasks: JoinSet::new(), watches: BTreeMap::new(), discovered: None }
    }

    /// Returns when the connection should be made again: a certificate on disk or from a plugin may have been renewed.
    async fn drive(mut self) {
        let link = self.link.clone();
        let mut down_since = None;
        loop {
            let failure = self.discover().await.err();
            let is_down = failure.is_some();
            link.supervisor.update(|state| state.record_probe(failure));
            if !is_down && down_since.take().is_some() {
                link.recovery.send_replace(());
            }
            tokio::select! {
                () = sleep(if is_down { PROBE_INTERVAL_WHILE_DOWN } else { PROBE_INTERVAL }) => {}
                () = link.suspicion.notified(), if !is_down => {
                    self.discovered = None;
                    sleep(FIRST_RETRY).await;
                }
                () = link.supervisor.refresh.notified() => break,
            }
            let gives_up = is_down && down_since.get_or_insert_with(Instant::now).elapsed() > RELOAD_INTERVAL;
            if gives_up || link.api.has_expired() {
                break;
            }
        }
        self.tasks.shutdown().await;
    }

    async fn discover(&mut self) -> Result<(), Failure> {
        let groups = discovery::group_versions(&self.link.api).await?;
        if self.discovered.as_ref().is_some_and(|(known, at)| *known == groups && at.elapsed() < REDISCOVERY_INTERVAL) {
            return Ok(());
        }
        let kinds = discovery::kinds(&self.link.api, &groups).await?;
        self.discovered = Some((groups, Instant::now()));

        self.watches.extract_if(.., |kind, _| !kinds.contains(kind)).for_each(|(_, task)| task.abort());
        while self.tasks.try_join_next().is_some() {}
        self.link.supervisor.update(|state| {
            state.watch_failures.retain(|kind, _| kinds.contains(kind));
            state.index.serve(&kinds);
        });
        if kinds.iter().all(|kind| kind.role != Role::Cluster) {
            self.link.clusters_listed.send_replace(true);
        }
        for kind in kinds {
            self.watches.entry(kind).or_insert_with_key(|kind| self.tasks.spawn(self.link.clone().watch(kind.clone())));
        }
        Ok(())
    }
}

/// Where a watch stands.
enum Position {
    /// To be listed, no older than this version. Empty asks for the very latest.
    Unlisted(String),
    Following(String),
}

impl Link {
    async fn watch(self: Arc<Self>, kind: Kind) {
        // The API server encodes lists on few cores, so rows come sooner if theirs goes first.
        if kind.role != Role::Cluster {
            _ = timeout(HEAD_START, self.clusters_listed.subscribe().wait_for(|listed| *listed)).await;
        }
        let (mut position, mut delay) = (Position::Unlisted("0".into()), FIRST_RETRY);
        let mut recovery = self.recovery.subscribe();
        loop {
            let started = Instant::now();
            let outcome = tokio::select! {
                outcome = self.advance(&kind, &mut position) => outcome,
                _ = recovery.changed() => continue,
            };
            if kind.role == Role::Cluster {
                self.clusters_listed.send_replace(true);
            }
            match outcome {
                Ok(Progress::Listed) => continue,
                Ok(Progress::Ended) => {}
                // A kind's cache answers so while it fills.
                Err(failure) if failure.code() == Some(429) && delay < LAST_RETRY && self.is_loading(&kind) => {}
                Err(failure) => self.absorb(&kind, failure, &mut position),
            }
            if started.elapsed() > LAST_RETRY {
                delay = FIRST_RETRY;
                continue;
            }
            delay = match timeout(delay, recovery.changed()).await {
                Ok(_) => FIRST_RETRY,
                Err(_) => (delay * 2).min(LAST_RETRY),
            };
        }
    }

    async fn advance(&self, kind: &Kind, position: &mut Position) -> Result<Progress, Failure> {
        let apply = |changes: Vec<Change>, following: bool| {
            self.supervisor.update(|state| {
                if following {
                    state.watch_failures.remove(kind);
                }
                for change in changes {
                    match change {
                        Change::Applied(key, facts) => state.index.apply(kind, key, facts),
                        Change::Deleted(key, facts) => state.index.remove(kind, key, &facts),
                    }
                }
            });
        };
        match position {
            Position::Unlisted(not_before) => {
                let listing = list(&self.api, kind, not_before, |changes| apply(changes, false)).await?;
                self.supervisor.update(|state| state.index.finish_list(kind, &listing.keys));
                *position = Position::Following(listing.version);
                Ok(Progress::Listed)
            }
            Position::Following(version) => {
                follow(&self.api, kind, version, |changes| apply(changes, true)).await.map(|()| Progress::Ended)
            }
        }
    }

    fn is_loading(&self, kind: &Kind) -> bool {
        self.supervisor.index().kinds().get(kind) == Some(&Coverage::Loading)
    }

    fn absorb(&self, kind: &Kind, failure: Failure, position: &mut Position) {
        let (Position::Unlisted(version) | Position::Following(version)) = position;
        match failure.code() {
            // The history since this version is gone, which is routine.
            Some(410) => return *position = Position::Unlisted(std::mem::take(version)),
            // The server is behind this version, as after a restore from backup.
            Some(504) => *position = Position::Unlisted(String::new()),
            Some(403) => *position = Position::Unlisted("0".into()),
            _ => self.suspicion.notify_one(),
        }
        self.supervisor.update(|state| {
            if failure.code() == Some(403) {
                state.index.withhold(kind);
            }
            state.watch_failures.insert(kind.clone(), failure);
        });
    }
}

enum Progress {
    Listed,
    /// The server ended the watch, as it does from time to time.
    Ended,
}
