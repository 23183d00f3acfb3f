//! A benchmark fleet: a few dozen simulated clusters, stamped out under many names, straight into etcd.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use rand::{Rng, rngs::StdRng};
use serde_json::{Value, json};

use super::{VERSION, churn::Paths, managed_fields};
use crate::{
    Supervisor,
    demo::{
        self,
        history::{Historian, Plan, State},
    },
    etcd::Etcd,
    kinds,
    object::{Object, timestamp},
    sim::Fault,
};

/// Each of these finds about half of the fleet or more.
pub const BROAD_SEARCHES: [&str; 8] =
    ["env=prod", "region=eu-central", "talos", "kubevirt", "v1.35", "proj", "proj env=prod", "kubevirt v1.3"];

const TEAMS: [&str; 10] =
    ["retail", "payments", "data", "platform", "edge", "mobile", "finance", "media", "support", "research"];
const APPS: [&str; 12] = [
    "shop", "checkout", "search", "ledger", "billing", "catalog", "identity", "gateway", "reports", "stream", "portal",
    "batch",
];
const ENVS: [&str; 5] = ["prod", "prod", "prod", "staging", "dev"];
const REGIONS: [&str; 5] = ["eu-central", "eu-central", "eu-central", "eu-west", "us-east"];
const CLASSES: [&str; 5] = ["talos-kubevirt", "talos-kubevirt", "talos-kubevirt", "vsphere-standard", "aws-standard"];
const VERSIONS: [&str; 5] = ["v1.35.4", "v1.35.4", "v1.35.4", "v1.34.6", "v1.36.2"];
/// One cluster in ten is in one of these states.
const TROUBLES: [State; 6] = [
    State::Staged(Fault::EndlessUpgrade),
    State::Staged(Fault::NodeNotReady),
    State::Staged(Fault::DrainBlocked),
    State::Staged(Fault::FailingPatch),
    State::Staged(Fault::TenantDown),
    State::Paused,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Fleet {
    /// 200 clusters and 2,000 Machines.
    Usual,
    /// 2,000 clusters and 20,000 Machines. The API server needs about 7 GB.
    Large,
}

impl Fleet {
    pub(super) fn pick<T>(self, usual: T, large: T) -> T {
        if self == Self::Usual { usual } else { large }
    }

    pub(super) fn clusters(self) -> usize {
        self.pick(200, 2000)
    }
}

pub struct Seeded {
    pub paths: Paths,
    /// How many objects there are of each kind, and how big.
    pub summary: String,
}

/// An object with `@placeholders@` in its key, path and JSON.
struct Stencil {
    kind: String,
    key: String,
    path: String,
    json: String,
}

pub async fn seed(supervisor: &Supervisor, etcd: &Etcd, fleet: Fleet, rng: &mut StdRng) -> Result<Seeded> {
    let mut historian = Historian::new(VERSION, rng.random());
    let mut models = BTreeMap::new();
    let (mut paths, mut namespaces, mut batch) = (Paths::default(), BTreeSet::new(), Vec::new());
    let mut sizes: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for index in 0..fleet.clusters() {
        let trouble = (index % 10 == 9).then_some(index / 10 % TROUBLES.len());
        let (class, version) =
            if trouble.is_some() { (CLASSES[0], VERSIONS[0]) } else { (any(&CLASSES, rng), any(&VERSIONS, rng)) };
        let model = (trouble, class, version);
        if let Entry::Vacant(entry) = models.entry(model) {
            let state = trouble.map_or(State::Healthy, |trouble| TROUBLES[trouble]);
            entry.insert(stencils(&mut historian, supervisor.name, class, version, state)?);
        }

        let (team, env) = (any(&TEAMS, rng), any(&ENVS, rng));
        let namespace = format!("proj-{team}-{}", rng.random_range(1..=fleet.pick(2, 20)));
        let created = Timestamp::now() - SignedDuration::from_mins(rng.random_range(32 * 24 * 60..900 * 24 * 60));
        let values = [
            ("@name@", format!("{}-{env}-{index}", any(&APPS, rng))),
            ("@namespace@", namespace.clone()),
            ("@env@", env.to_owned()),
            ("@team@", team.to_owned()),
            ("@region@", any(&REGIONS, rng).to_owned()),
            ("@created@", timestamp(created)),
            ("@uid@", format!("{index:08x}")),
        ];
        let fill = |text: &str| {
            values.iter().fold(text.to_owned(), |text, (placeholder, value)| text.replace(placeholder, value))
        };
        for stencil in &models[&model] {
            let json = fill(&stencil.json);
            let (count, bytes) = sizes.entry(stencil.kind.clone()).or_default();
            (*count, *bytes) = (*count + 1, *bytes + json.len());
            batch.push((fill(&stencil.key), json));
            match (trouble, stencil.kind.as_str()) {
                (None, "Cluster") => paths.clusters.push(fill(&stencil.path)),
                (None, "Machine") => paths.machines.push(fill(&stencil.path)),
                _ => {}
            }
        }
        namespaces.insert(namespace);
        if batch.len() >= 1000 {
            etcd.put(&std::mem::take(&mut batch)).await?;
        }
    }
    etcd.put(&batch).await?;
    demo::create_namespaces(supervisor, namespaces.iter().map(String::as_str).collect()).await?;

    let kinds = sizes
        .iter()
        .map(|(kind, (count, bytes))| format!("{count} {kind}s of {:.1} KB", (bytes / count) as f64 / 1000.0));
    Ok(Seeded { paths, summary: kinds.collect::<Vec<_>>().join(", ") })
}

fn any(choices: &[&'static str], rng: &mut StdRng) -> &'static str {
    choices[rng.random_range(0..choices.len())]
}

fn stencils(
    historian: &mut Historian,
    supervisor: &str,
    class: &str,
    version: &str,
    state: State,
) -> Result<Vec<Stencil>> {
    let mut objects = historian.tell(&Plan {
        namespace: "@namespace@",
        name: "@name@",
        class,
        version,
        control_plane: 3,
        groups: &[("md0", 4), ("md1", 3)],
        labels: json!({"env": "@env@", "team": "@team@", "region": "@region@"}),
        age_in_days: 30,
        state,
    })?;
    objects.retain(|object| recorded_size(object).is_some());
    let uids: Vec<String> = objects.iter().map(|object| object.text("metadata.uid").to_owned()).collect();
    let stencil = |mut object: Value| {
        managed_fields::add(&mut object);
        if object.kind() == "Cluster" {
            object["metadata"]["creationTimestamp"] = json!("@created@");
        }
        let shortfall = recorded_size(&object).unwrap_or_default().saturating_sub(object.to_string().len());
        if shortfall > 0 {
            object["metadata"]["annotations"]["lab.capstan.dev/padding"] = json!("x".repeat(shortfall));
        }
        let json = uids.iter().fold(object.to_string(), |json, uid| json.replace(uid, &format!("@uid@{}", &uid[8..])));
        Stencil {
            kind: object.kind().to_owned(),
            key: Etcd::key(supervisor, &object),
            path: kinds::path_of(&object),
            json,
        }
    };
    Ok(objects.into_iter().map(stencil).collect())
}

/// The bytes that such an object takes under the real controllers of Cluster API 1.14.
fn recorded_size(object: &Value) -> Option<usize> {
    match object.kind() {
        "Cluster" => Some(9500),
        "KubeadmControlPlane" => Some(8500),
        "MachineDeployment" => Some(6700),
        "Machine" if object.label("cluster.x-k8s.io/control-plane").is_some() => Some(10_300),
        "Machine" => Some(7600),
        _ => None,
    }
}
