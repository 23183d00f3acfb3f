//! One supervisor: its index, and how well it can be read just now.

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;
use model::{Problem, SupervisorState, kubeconfig::Check};
use parking_lot::{MappedRwLockReadGuard, RwLock, RwLockReadGuard};
use tokio::sync::{Notify, watch};

use crate::{
    Kind, Role, check,
    facts::Key,
    index::{Coverage, Index},
    kube_api::{Api, Failure},
    kubeconfig::Descriptor,
};

/// How long a write waits to show up in the index, so that the next read finds it.
const ECHO_LIMIT: Duration = Duration::from_secs(2);

pub struct Supervisor {
    name: String,
    state: RwLock<State>,
    changes: watch::Sender<()>,
    pub(crate) refresh: Notify,
}

#[derive(Default)]
pub(crate) struct State {
    pub index: Index,
    pub descriptor: Descriptor,
    pub api: Option<Api>,
    /// Why its kubeconfig cannot be used.
    pub invalid: Option<String>,
    pub probe_failure: Option<Failure>,
    pub watch_failures: BTreeMap<Kind, Failure>,
    pub last_contact: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub state: SupervisorState,
    pub message: Option<String>,
    pub stale_since: Option<Timestamp>,
    pub indexed: bool,
    pub api_version: Option<String>,
    pub warnings: Vec<String>,
    pub server: Option<String>,
    pub label: Option<String>,
    pub site: Option<String>,
}

impl Supervisor {
    pub(crate) fn new(name: &str, changes: watch::Sender<()>) -> Self {
        let state = RwLock::new(State::new(name));
        Self { name: name.into(), state, changes, refresh: Notify::new() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Watches wait while this is held, so hold it briefly and never across an await.
    pub fn index(&self) -> MappedRwLockReadGuard<'_, Index> {
        RwLockReadGuard::map(self.state.read(), |state| &state.index)
    }

    pub fn status(&self) -> Status {
        self.state.read().status()
    }

    /// Connects afresh, rediscovers its kinds and lists each again, in the background.
    pub fn refresh(&self) {
        self.refresh.notify_one();
    }

    /// Tries the connection that is in use.
    pub async fn check(&self) -> Check {
        let api = {
            let state = self.state.read();
            state.api.clone().ok_or_else(|| state.invalid.clone().unwrap_or_else(|| STILL_READING.into()))
        };
        check::run(api).await
    }

    /// Why an answer about this role's objects would be empty for another reason than that there are none.
    pub fn require(&self, role: Role) -> Result<(), Problem> {
        let state = self.state.read();
        match state.index.kind(role) {
            Some((_, Coverage::Listed)) => Ok(()),
            Some((kind, Coverage::Withheld)) => Err(Problem::new(502, withheld(kind))),
            None if !state.index.kinds().is_empty() => Err(Problem::new(409, NOT_INSTALLED)),
            _ => Err(Problem::new(503, state.status().message.unwrap_or_else(|| STILL_READING.into()))),
        }
    }

    /// The connection and the Cluster kind, for a request that cannot come from memory.
    pub(crate) fn cluster_api(&self) -> Result<(Api, Kind), Problem> {
        self.require(Role::Cluster)?;
        let state = self.state.read();
        let reach = state.api.clone().zip(state.index.kind(Role::Cluster).map(|(kind, _)| kind.clone()));
        reach.ok_or_else(|| Problem::new(503, state.status().message.unwrap_or_default()))
    }

    pub(crate) async fn wait_for_cluster(&self, key: &Key, uid: &str) {
        let mut changes = self.changes.subscribe();
        let has_arrived = || self.index().cluster(key).is_some_and(|listed| listed.uid == uid);
        let arrival = async { while !has_arrived() && changes.changed().await.is_ok() {} };
        _ = tokio::time::timeout(ECHO_LIMIT, arrival).await;
    }

    /// Changes the state, brings the rows up to date, and wakes readers if they would see a difference.
    pub(crate) fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.write();
        let before = state.status();
        change(&mut state);
        let now = Timestamp::now();
        let stale_since = state.index.stale_since().or(state.last_contact).filter(|_| state.is_stale());
        state.index.set_stale_since(stale_since);
        let rows_changed = state.index.settle(now);
        let after = state.status();
        drop(state);
        if (before.state, &before.message) != (after.state, &after.message) {
            tracing::info!(supervisor = self.name, state = ?after.state, cause = after.message, "supervisor changed state");
        }
        if rows_changed || before != after {
            self.changes.send_replace(());
        }
    }
}

const NOT_INSTALLED: &str = "Cluster API is not installed on this supervisor.";
const STILL_READING: &str = "Capstan is still reading this supervisor. Try again in a moment.";

fn withheld(kind: &Kind) -> String {
    format!("Capstan's credential may not list and watch {} on this supervisor.", kind.plural)
}

impl State {
    pub fn new(supervisor: &str) -> Self {
        Self { index: Index::new(supervisor), ..Self::default() }
    }

    pub fn record_probe(&mut self, failure: Option<Failure>) {
        match &failure {
            None => self.last_contact = Some(Timestamp::now()),
            // An open watch can have died unnoticed, so each has to prove itself again before its rows count as fresh.
            Some(failure) => {
                let followed =
                    self.index.kinds().keys().filter(|kind| kind.role == Role::Cluster || kind.role.is_child());
                self.watch_failures.extend(followed.map(|kind| (kind.clone(), failure.clone())));
            }
        }
        self.probe_failure = failure;
    }

    /// What keeps its clusters from being followed.
    fn trouble(&self) -> Option<(SupervisorState, String)> {
        if let Some(fault) = &self.invalid {
            return Some((SupervisorState::Invalid, fault.clone()));
        }
        let of_clusters = self.watch_failures.iter().find(|(kind, _)| kind.role == Role::Cluster);
        let (failure, message) = match (&self.probe_failure, of_clusters) {
            (Some(failure), _) => (failure, failure.to_string()),
            (None, Some((kind, failure))) => (failure, describe(kind, failure)),
            (None, None) => return None,
        };
        Some((if failure.is_denial() { SupervisorState::Forbidden } else { SupervisorState::Unreachable }, message))
    }

    /// Children that are no longer followed falsify a row as much as a cluster that is not.
    fn is_stale(&self) -> bool {
        let is_frozen = |kind: &Kind| kind.role.is_child() && self.index.kinds().get(kind) == Some(&Coverage::Listed);
        self.trouble().is_some() || self.watch_failures.keys().any(is_frozen)
    }

    fn status(&self) -> Status {
        let (kinds, clusters) = (self.index.kinds(), self.index.kind(Role::Cluster));
        let (state, message) = match (self.trouble(), clusters) {
            (Some((state, message)), _) => (state, Some(message)),
            (None, Some((_, Coverage::Listed))) => (SupervisorState::Ready, None),
            (None, None) if !kinds.is_empty() => (SupervisorState::NotInstalled, Some(NOT_INSTALLED.into())),
            (None, _) => (SupervisorState::Connecting, None),
        };
        let worth_a_warning = self.watch_failures.iter().filter(|_| state == SupervisorState::Ready);
        let Descriptor { server, label, site } = self.descriptor.clone();
        Status {
            state,
            message,
            stale_since: self.index.stale_since(),
            indexed: !kinds.is_empty() && kinds.values().all(|coverage| *coverage != Coverage::Loading),
            api_version: clusters.map(|(kind, _)| kind.version.clone()),
            warnings: worth_a_warning.map(|(kind, failure)| describe(kind, failure)).collect(),
            server,
            label,
            site,
        }
    }
}

fn describe(kind: &Kind, failure: &Failure) -> String {
    match failure.code() {
        Some(403) => withheld(kind),
        _ => format!("Its {} cannot be followed. {failure}", kind.plural),
    }
}
