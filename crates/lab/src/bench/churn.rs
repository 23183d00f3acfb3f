//! Keeps the fleet changing, at ten writes a second.

use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;
use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use crate::{api::Api, object::timestamp};

const MACHINE_CONDITIONS: &[&str] = &["Available", "Ready", "NodeHealthy", "NodeReady"];
const CLUSTER_CONDITIONS: &[&str] = &["WorkerMachinesReady"];

/// The objects of healthy clusters.
#[derive(Default)]
pub struct Paths {
    pub clusters: Vec<String>,
    pub machines: Vec<String>,
}

/// Makes one object unready and then ready again, over and over, so that the mix of health stays as it was seeded.
pub async fn run(api: Api, paths: Paths, seed: u64) -> Result<()> {
    let mut rng = StdRng::seed_from_u64(seed);
    let mut ticks = tokio::time::interval(Duration::from_millis(100));
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
    loop {
        let (pool, kinds) = if rng.random_ratio(1, 4) {
            (&paths.clusters, CLUSTER_CONDITIONS)
        } else {
            (&paths.machines, MACHINE_CONDITIONS)
        };
        let path = pool.choose(&mut rng).context("the fleet is empty")?;
        let healthy = api.get(path).await?["status"]["conditions"].take();
        let mut unready = healthy.clone();
        let affected = |condition: &&mut Value| kinds.iter().any(|kind| condition["type"] == *kind);
        for condition in unready.as_array_mut().into_iter().flatten().filter(affected) {
            condition["status"] = json!("False");
            condition["reason"] = json!("NotReady");
            condition["lastTransitionTime"] = json!(timestamp(Timestamp::now()));
        }
        for conditions in [unready, healthy] {
            ticks.tick().await;
            api.merge_patch(&format!("{path}/status"), &json!({"status": {"conditions": conditions}})).await?;
        }
    }
}
