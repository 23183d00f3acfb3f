//! The benchmark: the console against baselines that are timed in the same run, while the fleet keeps changing.

mod browser;
mod churn;
mod fleet;
mod managed_fields;
mod report;
mod session;

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use reqwest::{Method, StatusCode};
use tokio::{process::Command, task::JoinSet};

pub use self::{fleet::Fleet, report::Report};
use self::{
    report::{Row, Target},
    session::Session,
};
use crate::{ApiVersion, Console, FRANKFURT, Lab, RUNTIME, api::Api, kinds, object::Object};

const VERSION: ApiVersion = ApiVersion::V1Beta2;
const INDEXED_KINDS: [&str; 7] = [
    "Cluster",
    "ClusterClass",
    "KubeadmControlPlane",
    "KamajiControlPlane",
    "MachineDeployment",
    "MachinePool",
    "Machine",
];
const REST_QUERIES: usize = 300;
/// One more than is measured: the first load warms the browser up.
const PAGE_LOADS: usize = 16;

pub async fn run(binary: &Path, fleet: Fleet, seed: u64) -> Result<Report> {
    let mut rng = StdRng::seed_from_u64(seed);
    let progress = |step: &str| eprintln!("{fleet:?} fleet: {step}...");
    progress("seeding");
    let lab = Lab::empty().await?;
    let supervisor = lab.furnished(FRANKFURT, VERSION).await?;
    let seeded = fleet::seed(&supervisor, &lab.etcd, fleet, &mut rng).await?;

    progress("warming the API server's caches");
    let mut lists: Vec<String> = INDEXED_KINDS.iter().map(|kind| kinds::list_path(VERSION, kind, "")).collect();
    lists.extend(["/api/v1/nodes".to_owned(), "/api/v1/namespaces".to_owned()]);
    for list in &lists {
        download(&supervisor.api, list).await?;
    }
    let mut report = Report::new(format!("{fleet:?} fleet, seed {seed}: {}", seeded.summary));
    let mut churn = JoinSet::new();
    churn.spawn_on(churn::run(supervisor.api.clone(), seeded.paths, seed), RUNTIME.handle());

    progress("timing kubectl");
    let kubectl = time_kubectl(&lab, fleet).await?;

    // The very first start also creates the database and the admin. The timed ones reuse both, and the session.
    progress("timing starts");
    let mut console = Console::for_bench(binary, &lab).await?;
    let session = Session::sign_in(&console, "admin").await?;
    let [mut first_list, mut all_lists, mut first_rows, mut full_index, mut memory] = [const { Vec::new() }; 5];
    session.until_indexed(&mut console, Instant::now()).await?;
    for _ in 0..fleet.pick(7, 3) {
        memory.push(peak_memory(&console)?);
        console.process = None;
        first_list.push(timed(download(&supervisor.api, &lists[0])).await?);
        all_lists.push(timed(try_join_all(lists.iter().map(|list| download(&supervisor.api, list)))).await?);
        let started = Instant::now();
        console.start()?;
        let (rows, index) = session.until_indexed(&mut console, started).await?;
        first_rows.push(rows);
        full_index.push(index);
    }
    let total = session.get("/api/clusters?limit=1").await?.count("total");
    ensure!(total == fleet.clusters(), "the console lists {total} of {} clusters", fleet.clusters());

    progress("timing REST queries");
    let (page_queries, rest_queries) = queries(&mut rng);
    let (restricted, mut rest, mut restricted_rest) =
        (session.with_long_policy(&console).await?, Vec::new(), Vec::new());
    for query in &rest_queries {
        rest.push(session.time_fifty_rows(query).await?);
        restricted_rest.push(restricted.time_fifty_rows(query).await?);
    }

    progress("timing the browser");
    let browser = browser::measure(&console, &session, &supervisor, &page_queries).await?;
    memory.push(peak_memory(&console)?);
    if let Some(ended) = churn.try_join_next() {
        ended?.context("the fleet stopped changing")?;
    }

    let on_screen = Row::new("Fleet page on screen, empty cache", "ms", browser.on_screen, Target::Within(2.0));
    let hydrated = Row::new("  and hydrated", "ms", browser.hydrated, Target::Within(4.0));
    report.rows = vec![
        Row::new("50 rows over REST", "ms", rest.clone(), Target::Faster(fleet.pick(100.0, 500.0)))
            .against("kubectl", kubectl),
        Row::new("  for a caller with 200 statements", "ms", restricted_rest, Target::Within(2.0))
            .against("admin", rest),
        on_screen.against("static page", browser.static_page.clone()),
        hydrated.against("static page", browser.static_page),
        Row::new("Download on the first visit", "KB", browser.download_kb, Target::AtMost(550.0)),
        Row::new("From a write to the screen", "ms", browser.write_to_screen, Target::Behind(25.0))
            .against("bare watch", browser.bare_watch),
        Row::new("API-server requests for a list view", "", browser.api_requests, Target::AtMost(0.0)),
        Row::new("From start to the first rows", "ms", first_rows, Target::Within(2.0))
            .against("Cluster list", first_list),
        Row::new("  and to a full index", "ms", full_index, Target::Within(1.5)).against("all lists", all_lists),
        Row::new(
            "Server VmHWM, highest of all starts",
            "MB",
            vec![memory.into_iter().fold(0.0, f64::max)],
            Target::AtMost(fleet.pick(60.0, 150.0)),
        ),
    ];
    Ok(report)
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1000.0
}

async fn timed<T>(work: impl Future<Output = Result<T>>) -> Result<f64> {
    let started = Instant::now();
    work.await?;
    Ok(milliseconds(started))
}

/// Reads a whole list from the API server's cache, which answers 429 until it is full.
async fn download(api: &Api, list: &str) -> Result<()> {
    for _ in 0..1200 {
        let response = api.request(Method::GET, &format!("{list}?resourceVersion=0")).send().await?;
        if response.status() != StatusCode::TOO_MANY_REQUESTS {
            let mut response = response.error_for_status()?;
            while response.chunk().await?.is_some() {}
            return Ok(());
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    anyhow::bail!("the API server's cache of {list} never filled")
}

async fn time_kubectl(lab: &Lab, fleet: Fleet) -> Result<Vec<f64>> {
    let mut command = Command::new("kubectl");
    command.arg("--kubeconfig").arg(lab.kubeconfigs_dir().join(format!("{}.yaml", FRANKFURT.name)));
    command
        .arg("--cache-dir")
        .arg(lab.scratch.path().join("kubectl"))
        .args(["get", "clusters", "-A"])
        .kill_on_drop(true);
    let mut samples = Vec::new();
    for _ in 0..fleet.pick(16, 8) {
        let started = Instant::now();
        let output = command.output().await.context("cannot run kubectl")?;
        samples.push(milliseconds(started));
        let rows = String::from_utf8_lossy(&output.stdout).lines().skip(1).count();
        ensure!(
            rows == fleet.clusters(),
            "kubectl listed {rows} clusters: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    // The first run also fills kubectl's discovery cache.
    Ok(samples.split_off(1))
}

/// Query strings for the page and for REST, all different, each of which finds at least 50 rows.
fn queries(rng: &mut StdRng) -> (Vec<String>, Vec<String>) {
    let mut searches = Vec::new();
    for words in fleet::BROAD_SEARCHES {
        for key in ["name", "namespace", "supervisor", "health", "version", "provider", "class", "age"] {
            let words = words.replace('=', "%3D").replace(' ', "+");
            searches.extend(["", "-"].map(|direction| format!("q={words}&sort={direction}{key}")));
        }
    }
    searches.shuffle(rng);
    let rest = searches.split_off(PAGE_LOADS);
    let paged = (0..).flat_map(|page| rest.iter().map(move |search| format!("{search}&limit=50&offset={}", page * 5)));
    (searches, paged.take(REST_QUERIES).collect())
}

/// In MB of 1,024 kB, as the kernel counts them.
fn peak_memory(console: &Console) -> Result<f64> {
    let id = console.process.as_ref().context("the console is not running")?.id();
    let status = std::fs::read_to_string(format!("/proc/{id}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("the console has stopped")?;
    Ok(line.trim().trim_end_matches(" kB").parse::<f64>()? / 1024.0)
}
