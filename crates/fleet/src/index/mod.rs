//! One supervisor's facts, with each cluster's row kept ready to serve. It does no I/O and reads no clock.

mod entry;
mod offers;

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

pub use entry::Listed;
use entry::{Entry, Surroundings};
use jiff::Timestamp;
use model::ClusterDetail;

use crate::{
    Kind, Role,
    facts::{ClassFacts, Facts, Key, PlatformFacts},
};

static NEXT_ROSTER: AtomicU64 = AtomicU64::new(1);

/// How far the index can be trusted about a kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    /// Its first list is still to come.
    Loading,
    Listed,
    /// Capstan may not list it.
    Withheld,
}

#[derive(Default)]
pub struct Index {
    supervisor: String,
    kinds: BTreeMap<Kind, Coverage>,
    entries: BTreeMap<Key, Entry>,
    classes: BTreeMap<Key, ClassFacts>,
    /// By the name of their kind.
    platform: BTreeMap<(String, Key), PlatformFacts>,
    stale_since: Option<Timestamp>,
    /// Clusters whose rows are out of date until the next `settle`.
    dirty: BTreeSet<Key>,
    changed: bool,
    roster: u64,
}

impl Index {
    pub fn new(supervisor: &str) -> Self {
        Self { supervisor: supervisor.into(), ..Self::default() }
    }

    pub fn apply(&mut self, kind: &Kind, key: Key, facts: Facts) {
        let owner = |cluster| Key { namespace: key.namespace.clone(), name: cluster };
        match facts {
            Facts::Cluster(cluster) => self.touch(key).cluster = Some(cluster),
            Facts::Machine(cluster, machine) => _ = self.touch(owner(cluster)).machines.insert(key.name, machine),
            Facts::Scaler(cluster, scaler) => {
                let scalers = self.touch(owner(cluster)).scalers_mut(kind.role);
                match scalers.binary_search_by(|other| (&other.name, &other.kind).cmp(&(&scaler.name, &scaler.kind))) {
                    Ok(position) => scalers[position] = *scaler,
                    Err(position) => scalers.insert(position, *scaler),
                }
            }
            Facts::Class(class) => {
                self.touch_clusters_of(&key);
                self.classes.insert(key, *class);
            }
            Facts::Platform(facts) => {
                self.changed |= self.platform.insert((kind.name.clone(), key), facts.clone()) != Some(facts);
            }
        }
    }

    /// `facts` are the object's last ones, which say whose it was.
    pub fn remove(&mut self, kind: &Kind, key: Key, facts: &Facts) {
        match facts {
            Facts::Cluster(_) => self.touch(key).cluster = None,
            Facts::Machine(cluster, _) | Facts::Scaler(cluster, _) => {
                self.touch(Key::new(&key.namespace, cluster)).retain(kind, |name| name != key.name);
            }
            Facts::Class(_) => {
                self.touch_clusters_of(&key);
                self.classes.remove(&key);
            }
            Facts::Platform(_) => self.changed |= self.platform.remove(&(kind.name.clone(), key)).is_some(),
        }
    }

    /// Ends a list: whatever of this kind it did not hold is gone.
    pub fn finish_list(&mut self, kind: &Kind, listed: &HashSet<Key>) {
        self.retain(kind, listed);
        self.kinds.insert(kind.clone(), Coverage::Listed);
    }

    pub fn withhold(&mut self, kind: &Kind) {
        // Rows stay, marked stale. Children that can no longer be followed would only falsify them.
        if kind.role != Role::Cluster && self.kinds.insert(kind.clone(), Coverage::Withheld) != Some(Coverage::Withheld)
        {
            self.retain(kind, &HashSet::new());
        }
    }

    /// Sets the kinds that the supervisor serves. A kind that only changes its version keeps its objects meanwhile.
    pub fn serve(&mut self, served: &[Kind]) {
        if self.kinds.len() == served.len() && served.iter().all(|kind| self.kinds.contains_key(kind)) {
            return;
        }
        let before = std::mem::take(&mut self.kinds);
        for gone in before.keys().filter(|old| served.iter().all(|kind| kind.name != old.name)) {
            self.retain(gone, &HashSet::new());
        }
        let coverage =
            |kind: &Kind| before.iter().find(|(old, _)| old.name == kind.name).map(|(_, coverage)| *coverage);
        self.kinds = served.iter().map(|kind| (kind.clone(), coverage(kind).unwrap_or(Coverage::Loading))).collect();
        self.touch_all();
    }

    pub fn set_stale_since(&mut self, since: Option<Timestamp>) {
        if std::mem::replace(&mut self.stale_since, since) != since {
            self.touch_all();
        }
    }

    /// Marks the clusters whose verdict can change by time alone.
    pub fn pass_time(&mut self) {
        let restless = self.entries.iter().filter(|(_, entry)| entry.is_restless());
        self.dirty.extend(restless.map(|(key, _)| key.clone()));
    }

    /// Brings rows up to date, and says whether anything that a caller can see has changed.
    pub fn settle(&mut self, now: Timestamp) -> bool {
        let surroundings = Surroundings::new(&self.supervisor, &self.kinds, &self.classes, self.stale_since);
        for key in std::mem::take(&mut self.dirty) {
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            let was_listed = entry.listed().is_some();
            self.changed |= entry.judge(&key, &surroundings, now);
            if was_listed != entry.listed().is_some() {
                self.roster = NEXT_ROSTER.fetch_add(1, Ordering::Relaxed);
            }
            if entry.is_empty() {
                self.entries.remove(&key);
            }
        }
        std::mem::take(&mut self.changed)
    }

    pub fn kinds(&self) -> &BTreeMap<Kind, Coverage> {
        &self.kinds
    }

    pub fn kind(&self, role: Role) -> Option<(&Kind, Coverage)> {
        self.kinds.iter().find(|(kind, _)| kind.role == role).map(|(kind, coverage)| (kind, *coverage))
    }

    pub fn stale_since(&self) -> Option<Timestamp> {
        self.stale_since
    }

    pub fn clusters(&self) -> impl Iterator<Item = &Arc<Listed>> {
        self.entries.values().filter_map(Entry::listed)
    }

    /// Changes whenever a cluster comes or goes, and never repeats in this process.
    pub fn roster(&self) -> u64 {
        self.roster
    }

    pub fn cluster(&self, key: &Key) -> Option<&Arc<Listed>> {
        self.entries.get(key)?.listed()
    }

    /// In one namespace, or in any.
    pub fn clusters_named(&self, name: &str, namespace: Option<&str>) -> Vec<&Arc<Listed>> {
        match namespace {
            Some(namespace) => self.cluster(&Key::new(namespace, name)).into_iter().collect(),
            None => self.clusters().filter(|listed| listed.row.name == name).collect(),
        }
    }

    pub fn detail(&self, key: &Key, now: Timestamp) -> Option<ClusterDetail> {
        let surroundings = Surroundings::new(&self.supervisor, &self.kinds, &self.classes, self.stale_since);
        self.entries.get(key)?.detail(&surroundings, now)
    }

    fn touch(&mut self, key: Key) -> &mut Entry {
        self.changed = true;
        self.dirty.insert(key.clone());
        let entry = self.entries.entry(key).or_default();
        entry.touched_at = None;
        entry
    }

    fn touch_all(&mut self) {
        self.changed = true;
        self.dirty.extend(self.entries.keys().cloned());
    }

    fn touch_clusters_of(&mut self, class: &Key) {
        self.changed = true;
        let users = self.entries.iter().filter(|(_, entry)| entry.class() == Some(class));
        self.dirty.extend(users.map(|(key, _)| key.clone()));
    }

    fn retain(&mut self, kind: &Kind, listed: &HashSet<Key>) {
        for (key, entry) in &mut self.entries {
            match kind.role {
                Role::Cluster if !listed.contains(key) => entry.cluster = None,
                _ => entry.retain(kind, |name| listed.contains(&Key::new(&key.namespace, name))),
            }
        }
        self.classes.retain(|key, _| kind.role != Role::Class || listed.contains(key));
        self.platform.retain(|(name, key), _| *name != kind.name || listed.contains(key));
        self.touch_all();
    }
}
