//! Runs the simulation against an API server. A cluster at rest costs nothing until a watch reports a change.

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::Result;
use jiff::Timestamp;
use rand::{SeedableRng, rngs::StdRng};
use serde_json::Value;
use tokio::{
    sync::{Notify, mpsc},
    task::JoinSet,
    time::{Instant, sleep, sleep_until, timeout},
};

use super::{Family, Fault, Step, is_reconciled, reconcile_class};
use crate::{
    ApiVersion, Pace,
    api::{Api, status_of},
    kinds,
    object::{CLUSTER_NAME, Object},
};

const WATCHED: [&str; 5] = ["ClusterClass", "Cluster", "MachineDeployment", "MachinePool", "Machine"];
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
const RETRY: Duration = Duration::from_millis(500);
/// The time between two steps of an endless upgrade.
const CRAWL: Duration = Duration::from_secs(15);

#[derive(Default)]
struct Signals {
    /// Any object of the cluster changed.
    touched: Notify,
    /// The Cluster's spec or annotations changed.
    edited: Notify,
}

#[derive(Clone)]
struct Driver {
    api: Api,
    version: ApiVersion,
    pace: Pace,
}

enum Outcome {
    AtRest,
    Moved,
    Crawled,
}

/// Runs until dropped, and outlasts an outage of the API server.
pub async fn run(api: Api, version: ApiVersion, pace: Pace) {
    let driver = Driver { api, version, pace };
    let (sender, mut changes) = mpsc::unbounded_channel();
    let mut tasks = JoinSet::new();
    for kind in WATCHED {
        tasks.spawn(driver.clone().watch(kind, sender.clone()));
    }
    let mut clusters: HashMap<(String, String), (Arc<Signals>, String)> = HashMap::new();
    while let Some((kind, object)) = changes.recv().await {
        while tasks.try_join_next().is_some() {}
        if kind == "ClusterClass" {
            let waiting: Vec<Arc<Signals>> = clusters.values().map(|(signals, _)| signals.clone()).collect();
            tasks.spawn(driver.clone().tend_class(object, waiting));
            continue;
        }
        let name = if kind == "Cluster" { object.name() } else { object.label(CLUSTER_NAME).unwrap_or_default() };
        let key = (object.namespace().to_owned(), name.to_owned());
        if kind == "Cluster" {
            let (signals, edition) = clusters.entry(key.clone()).or_insert_with(|| {
                let signals = Arc::<Signals>::default();
                let path = kinds::named_path(version, "Cluster", &key.0, &key.1);
                tasks.spawn(driver.clone().tend_cluster(path, signals.clone()));
                (signals, String::new())
            });
            let latest = format!("{}{}", object.at("metadata.generation"), object.at("metadata.annotations"));
            if std::mem::replace(edition, latest) != *edition {
                signals.edited.notify_one();
            }
        }
        if let Some((signals, _)) = clusters.get(&key) {
            signals.touched.notify_one();
        }
    }
}

impl Driver {
    async fn watch(self, kind: &'static str, changes: mpsc::UnboundedSender<(&'static str, Value)>) {
        let path = kinds::list_path(self.version, kind, "");
        loop {
            if let Ok(mut watch) = self.api.watch(&path, "resourceVersion=0", METADATA_ONLY).await {
                while let Some(mut event) = watch.next().await {
                    let _ = changes.send((kind, event["object"].take()));
                }
            }
            sleep(RETRY).await;
        }
    }

    async fn tend_class(self, class: Value, clusters: Vec<Arc<Signals>>) {
        let path = kinds::named_path(self.version, "ClusterClass", class.namespace(), class.name());
        let result = async {
            if let Some(mut class) = self.api.find(&path).await?.filter(|class| !is_reconciled(class)) {
                reconcile_class(&mut class, self.version, Timestamp::now());
                self.api.replace(&format!("{path}/status"), &class).await?;
                clusters.iter().for_each(|signals| signals.touched.notify_one());
            }
            Ok(())
        };
        // A conflict or an outage is followed by another watch event, which tries again.
        if let Err(error) = result.await {
            complain(&error, &mut String::new());
        }
    }

    async fn tend_cluster(self, path: String, signals: Arc<Signals>) {
        let mut last_complaint = String::new();
        loop {
            signals.touched.notified().await;
            loop {
                let next = Instant::now() + self.pace.step();
                match self.step(&path).await {
                    Ok(Outcome::AtRest) => break,
                    Ok(Outcome::Moved) => sleep_until(next).await,
                    Ok(Outcome::Crawled) => drop(timeout(CRAWL, signals.edited.notified()).await),
                    Err(error) => {
                        complain(&error, &mut last_complaint);
                        sleep(RETRY).await;
                    }
                }
            }
        }
    }

    async fn step(&self, path: &str) -> Result<Outcome> {
        let (api, version) = (&self.api, self.version);
        let Some(cluster) = api.find(path).await? else { return Ok(Outcome::AtRest) };
        let class = match version.class_of(&cluster) {
            (_, "") => None,
            (namespace, name) => api.find(&kinds::named_path(version, "ClusterClass", namespace, name)).await?,
        };
        let before = Family::read(api, version, cluster).await?;
        let mut family = before.clone();
        Step { version, now: Timestamp::now(), class: class.as_ref(), rng: &mut StdRng::from_os_rng() }
            .run(&mut family);
        if family == before {
            return Ok(Outcome::AtRest);
        }
        family.write(api, &before).await?;
        let crawls = family.suffers(Fault::EndlessUpgrade) && !family.cluster.is_deleting();
        Ok(if crawls { Outcome::Crawled } else { Outcome::Moved })
    }
}

/// Reports a refusal once. Conflicts and outages are part of normal life.
fn complain(error: &anyhow::Error, last: &mut String) {
    let text = format!("{error:#}");
    if matches!(status_of(error), Some(400 | 403 | 404 | 422 | 500)) && text != *last {
        eprintln!("lab: {text}");
        *last = text;
    }
}
