//! `capstan-lab`: runs the lab by itself, under the console, or for the benchmark.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use clap::{Args, Parser};
use lab::{Console, Lab, Options, Pace, bench::Fleet};
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

/// Cluster API supervisors on loopback: real API servers, simulated controllers.
#[derive(Parser)]
#[command(name = "capstan-lab", version)]
enum Command {
    /// Starts the demo's supervisors and prints {"kubeconfigsDir": "..."} when they are ready
    Up(LabArgs),
    /// Starts the demo's supervisors and the console
    Demo {
        /// The capstan binary
        #[arg(long)]
        console: PathBuf,
        #[command(flatten)]
        lab: LabArgs,
    },
    /// Measures the console against its speed targets, and fails if it misses one
    Bench {
        /// The capstan binary, a release build
        #[arg(long)]
        console: PathBuf,
        /// Only this fleet [default: both]
        #[arg(long, value_enum)]
        fleet: Option<Fleet>,
        /// Decides the fleet and the queries
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
}

#[derive(Args)]
struct LabArgs {
    /// How quickly clusters change
    #[arg(long, value_enum, default_value = "demo")]
    pace: Pace,
    /// Also install the shared folder's ClusterClasses into namespace "upstream"
    #[arg(long)]
    upstream_classes: bool,
    /// Also stop when standard input closes
    #[arg(long)]
    until_stdin_closes: bool,
}

#[tokio::main]
async fn main() -> Result<()> {
    let command = Command::parse();
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let work = async {
        match &command {
            Command::Up(lab) => serve(lab, None).await,
            Command::Demo { console, lab } => serve(lab, Some(console)).await,
            Command::Bench { console, fleet, seed } => benchmark(console, *fleet, *seed).await,
        }
    };
    // Leaving drops the work, which stops its servers and removes its files.
    tokio::select! {
        result = work => return result,
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
    }
    ensure!(!matches!(command, Command::Bench { .. }), "the benchmark was interrupted");
    Ok(())
}

async fn benchmark(console: &Path, only: Option<Fleet>, seed: u64) -> Result<()> {
    Console::check(console)?;
    let mut missed = 0;
    for fleet in only.map_or(vec![Fleet::Usual, Fleet::Large], |fleet| vec![fleet]) {
        let report = lab::bench::run(console, fleet, seed).await?;
        println!("{report}");
        missed += report.missed();
    }
    ensure!(missed == 0, "targets missed: {missed}");
    Ok(())
}

async fn serve(args: &LabArgs, console: Option<&Path>) -> Result<()> {
    console.map(Console::check).transpose()?;
    let crds = if lab::shared_dir().is_some() { "upstream" } else { "light" };
    eprintln!("Starting etcd and two API servers with {crds} CRDs and a simulated fleet...");
    let lab = Lab::demo(Options { pace: args.pace, upstream_classes: args.upstream_classes }).await?;
    let Some(binary) = console else {
        println!("{}", json!({"kubeconfigsDir": lab.kubeconfigs_dir()}));
        stdin_closed(args).await;
        return Ok(());
    };

    eprintln!("Starting the console...");
    let mut console = Console::for_demo(binary, &lab).await?;
    println!("\nCapstan is running at {}\n", console.url);
    println!("  User:      admin\n  Password:  {}\n", console.password);
    println!("The clusters are simulated. Kubeconfigs are in {}", lab.kubeconfigs_dir().display());
    println!("Press Ctrl-C to stop everything.");
    tokio::select! {
        () = stdin_closed(args) => Ok(()),
        () = console.ended() => bail!("the console has stopped"),
    }
}

/// Never returns without `--until-stdin-closes`.
async fn stdin_closed(args: &LabArgs) {
    let (open, closed) = tokio::sync::oneshot::channel::<()>();
    if args.until_stdin_closes {
        // A thread of our own: Tokio's reader would hold up the exit after a signal.
        std::thread::spawn(move || {
            let _ = std::io::stdin().read_to_end(&mut Vec::new());
            drop(open);
        });
    }
    let _ = closed.await;
}
