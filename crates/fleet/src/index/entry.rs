//! One cluster with its children, and the row and detail drawn from them.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use jiff::{SignedDuration, Timestamp};
use model::{ClusterDetail, ClusterRow, ControlPlane, Counts, Group, HealthState, Machine, Schema, Version};

use super::Coverage;
use crate::{
    Kind, Role,
    facts::{ClassFacts, ClusterFacts, Key, ScalerFacts, Text, provider_of},
    verdict::{self, Machines, Observed},
};

/// A group's counts lag its generation, so "done" has to hold this long.
const DONE_AFTER: SignedDuration = SignedDuration::from_secs(3);

/// Stands in for every variable's schema while the classes cannot be read.
static ALL_SECRET: LazyLock<Schema> = LazyLock::new(|| Schema { format: Some("password".into()), ..Schema::default() });

/// A row, with what searching and sorting need worked out beforehand.
#[derive(PartialEq)]
pub struct Listed {
    pub row: Arc<ClusterRow>,
    pub uid: Text,
    /// Every searchable field in lower case, each ended by a newline; a label reads `key=value`.
    pub words: String,
    pub version: Option<Version>,
}

#[derive(Default)]
pub(super) struct Entry {
    /// Children can arrive before their cluster, and outlast it.
    pub cluster: Option<Box<ClusterFacts>>,
    pub machines: Machines,
    /// When any of its objects last changed. None until the next verdict.
    pub touched_at: Option<Timestamp>,
    control_planes: Vec<ScalerFacts>,
    groups: Vec<ScalerFacts>,
    listed: Option<Arc<Listed>>,
    /// The generation at which nothing was outstanding, and since when.
    quiet: Option<(i64, Timestamp)>,
    done: bool,
}

/// What a cluster's verdict needs from the rest of the index.
pub(super) struct Surroundings<'a> {
    supervisor: &'a str,
    kinds: &'a BTreeMap<Kind, Coverage>,
    classes: &'a BTreeMap<Key, ClassFacts>,
    stale_since: Option<Timestamp>,
}

impl<'a> Surroundings<'a> {
    pub fn new(
        supervisor: &'a str,
        kinds: &'a BTreeMap<Kind, Coverage>,
        classes: &'a BTreeMap<Key, ClassFacts>,
        stale_since: Option<Timestamp>,
    ) -> Self {
        Self { supervisor, kinds, classes, stale_since }
    }

    fn knows(&self, role: Role) -> bool {
        let mut of_role = self.kinds.iter().filter(|(kind, _)| kind.role == role).peekable();
        of_role.peek().is_some() && of_role.all(|(_, coverage)| *coverage == Coverage::Listed)
    }

    /// The kinds that this cluster's children can be of. Another provider's trouble is not its own.
    fn children_of(&self, cluster: &ClusterFacts) -> impl Iterator<Item = (&'a Kind, Coverage)> {
        let is_relevant = |kind: &Kind| match kind.role {
            Role::ControlPlane => cluster.control_plane.as_ref().is_some_and(|reference| reference.kind == kind.name),
            role => role.is_child(),
        };
        self.kinds.iter().filter(move |(kind, _)| is_relevant(kind)).map(|(kind, coverage)| (kind, *coverage))
    }

    /// Stale facts are judged as of their own time, or every change under way would come to look stuck.
    fn clock(&self, now: Timestamp) -> Timestamp {
        self.stale_since.unwrap_or(now)
    }
}

impl Entry {
    pub fn listed(&self) -> Option<&Arc<Listed>> {
        self.listed.as_ref()
    }

    pub fn class(&self) -> Option<&Key> {
        Some(&self.cluster.as_ref()?.topology.as_ref()?.class)
    }

    pub fn is_empty(&self) -> bool {
        self.cluster.is_none() && self.machines.is_empty() && self.control_planes.is_empty() && self.groups.is_empty()
    }

    pub fn is_restless(&self) -> bool {
        let waiting =
            |listed: &Arc<Listed>| !matches!(listed.row.health.state, HealthState::Healthy | HealthState::Paused);
        self.listed.as_ref().is_some_and(waiting) || (self.quiet.is_some() && !self.done)
    }

    pub fn scalers_mut(&mut self, role: Role) -> &mut Vec<ScalerFacts> {
        if role == Role::ControlPlane { &mut self.control_planes } else { &mut self.groups }
    }

    /// Keeps the children of this kind whose names pass.
    pub fn retain(&mut self, kind: &Kind, keep: impl Fn(&str) -> bool) {
        match kind.role {
            Role::Machine => self.machines.retain(|name, _| keep(name)),
            Role::ControlPlane | Role::Group => {
                self.scalers_mut(kind.role).retain(|scaler| scaler.kind != kind.name || keep(&scaler.name));
            }
            _ => {}
        }
    }

    fn observe<'a>(&'a self, around: &Surroundings<'a>) -> Option<Observed<'a>> {
        let cluster = self.cluster.as_deref()?;
        let reference = cluster.control_plane.as_ref();
        let is_referenced = |it: &&ScalerFacts| reference.is_some_and(|to| to.kind == it.kind && to.name == it.name);
        Some(Observed {
            cluster,
            class_missing: around.knows(Role::Class)
                && self.class().is_some_and(|key| !around.classes.contains_key(key)),
            control_plane: self.control_planes.iter().find(is_referenced),
            groups: &self.groups,
            machines: around.knows(Role::Machine).then_some(&self.machines),
            listed_kinds: around
                .children_of(cluster)
                .filter(|(_, it)| *it == Coverage::Listed)
                .map(|(kind, _)| &*kind.name)
                .collect(),
            loading: around.children_of(cluster).any(|(_, coverage)| coverage == Coverage::Loading),
            touched_at: self.touched_at,
        })
    }

    /// Draws the row again, and says whether it or the end of the rollout has changed.
    pub fn judge(&mut self, key: &Key, around: &Surroundings, now: Timestamp) -> bool {
        self.touched_at.get_or_insert(now);
        let class = self.class().and_then(|key| around.classes.get(key));
        if let Some(cluster) = &mut self.cluster {
            cluster.scrub(|name| match class {
                Some(facts) => facts.class.variable(name).map(|variable| &variable.schema),
                None => (!around.knows(Role::Class)).then_some(&*ALL_SECRET),
            });
        }
        let observed = self.observe(around);
        let listed = observed.as_ref().map(|observed| list(key, observed, around, now));
        let quiet_at = observed.filter(|it| verdict::outstanding(it).is_none()).map(|it| it.cluster.generation);
        self.quiet =
            quiet_at.map(|generation| self.quiet.filter(|(at, _)| *at == generation).unwrap_or((generation, now)));
        let done = self.quiet.is_some_and(|(_, since)| around.clock(now).duration_since(since) >= DONE_AFTER);

        let changed = self.listed.as_deref() != listed.as_ref();
        if changed {
            self.listed = listed.map(Arc::new);
        }
        changed | (std::mem::replace(&mut self.done, done) != done)
    }

    pub fn detail(&self, around: &Surroundings, now: Timestamp) -> Option<ClusterDetail> {
        let (observed, row) = (self.observe(around)?, self.listed.as_ref()?.row.clone());
        let cluster = observed.cluster;
        let group = |group: &ScalerFacts| Group {
            name: group.title().into(),
            kind: group.kind.to_string(),
            object_name: group.name.to_string(),
            class: observed.desired(group).map(|desired| desired.class.to_string()),
            version: owned(&group.version),
            counts: group.counts,
            autoscaling: group.autoscaling,
        };
        let condition = |condition: &crate::facts::Condition| model::Condition {
            kind: condition.kind.to_string(),
            status: condition.status.to_string(),
            at_rest: condition.at_rest(),
            reason: condition.reason.to_string(),
            message: condition.message.to_string(),
            since: condition.since,
        };
        let gap = |(kind, coverage): (&Kind, Coverage)| match coverage {
            Coverage::Loading => Some(format!("{}s are still being read.", kind.name)),
            Coverage::Withheld => Some(format!("Capstan's credential may not list {}s on this supervisor.", kind.name)),
            Coverage::Listed => None,
        };
        Some(ClusterDetail {
            uid: cluster.uid.to_string(),
            infrastructure_kind: cluster.infrastructure.as_ref().map(|reference| reference.kind.to_string()),
            control_plane: cluster.control_plane.as_ref().map(|reference| ControlPlane {
                kind: reference.kind.to_string(),
                name: reference.name.to_string(),
                version: observed.control_plane.and_then(|scaler| owned(&scaler.version)),
                running_version: row.running_version.clone(),
                counts: observed.control_plane.map_or(row.control_plane, |scaler| scaler.counts),
            }),
            groups: self.groups.iter().map(group).collect(),
            machines: self.machine_rows(around.clock(now)),
            conditions: cluster.conditions.0.iter().map(condition).collect(),
            timeline: verdict::timeline(&observed, &row.health, self.done),
            gaps: around.children_of(cluster).filter_map(gap).collect(),
            cluster: row,
        })
    }

    fn machine_rows(&self, now: Timestamp) -> Vec<Machine> {
        let titles: BTreeMap<&Text, &str> = self.groups.iter().map(|group| (&group.name, group.title())).collect();
        let mut rows: Vec<Machine> = self
            .machines
            .iter()
            .map(|(name, machine)| Machine {
                name: name.to_string(),
                control_plane: machine.control_plane,
                group: machine.owner.as_ref().map(|owner| titles.get(owner).copied().unwrap_or(owner).into()),
                phase: owned(&machine.phase),
                health: verdict::machine_health(machine, now),
                version: owned(&machine.version),
                node: owned(&machine.node),
                address: owned(&machine.address),
                failure_domain: owned(&machine.failure_domain),
                created_at: machine.created_at,
            })
            .collect();
        rows.sort_by(|a, b| (!a.control_plane, &a.group).cmp(&(!b.control_plane, &b.group)));
        rows
    }
}

fn owned(text: &Option<Text>) -> Option<String> {
    text.as_ref().map(Text::to_string)
}

fn list(key: &Key, observed: &Observed, around: &Surroundings, now: Timestamp) -> Listed {
    let cluster = observed.cluster;
    let class = cluster.topology.as_ref().map(|topology| &topology.class);
    // A topology cluster has no infrastructure until the controller makes it.
    let provider_of_class = || around.classes.get(class?)?.class.summary.provider.clone();
    let row = ClusterRow {
        name: key.name.to_string(),
        namespace: key.namespace.to_string(),
        supervisor: around.supervisor.into(),
        provider: cluster.infrastructure.as_ref().map(|it| provider_of(&it.kind)).or_else(provider_of_class),
        phase: owned(&cluster.phase),
        available: observed.available(),
        health: verdict::health(observed, around.clock(now)),
        cluster_class: class.map(|class| class.name.to_string()),
        version: observed.version().map(Text::to_string),
        running_version: observed.control_plane.and_then(|scaler| owned(&scaler.running_version)),
        // Before Cluster API 1.9 the Cluster has no counts of its own.
        control_plane: cluster.control_plane_counts.or(observed.control_plane.map(|it| it.counts)).unwrap_or_default(),
        workers: cluster
            .worker_counts
            .or_else(|| observed.each_group().map(|it| it.counts).reduce(add))
            .unwrap_or_default(),
        api_server: cluster.endpoint.clone(),
        pods_cidr: cluster.pods_cidr.clone(),
        services_cidr: cluster.services_cidr.clone(),
        labels: cluster.labels.clone(),
        created_at: cluster.created_at,
        stale_since: around.stale_since,
    };
    let optional = [&row.provider, &row.cluster_class, &row.version].into_iter().flatten();
    let fields = [&row.name, &row.namespace, &row.supervisor].into_iter().chain(optional).map(|it| format!("{it}\n"));
    // Cluster API's own labels are on every cluster, so they would match every search for "cluster".
    let labels = row.labels.iter().filter(|(key, _)| !model::spec::is_system_label(key));
    let words: String = fields.chain(labels.map(|(key, value)| format!("{key}={value}\n"))).collect();
    let version = row.version.as_deref().and_then(Version::parse);
    Listed { row: Arc::new(row), uid: cluster.uid.clone(), words: words.to_lowercase(), version }
}

fn add(left: Counts, right: Counts) -> Counts {
    let sum = |left: Option<i32>, right: Option<i32>| left.into_iter().chain(right).reduce(i32::saturating_add);
    Counts {
        desired: sum(left.desired, right.desired),
        current: sum(left.current, right.current),
        available: sum(left.available, right.available),
        up_to_date: sum(left.up_to_date, right.up_to_date),
    }
}
