//! `capstan-lab`: runs the lab by itself, under the console, or for the benchmark.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use clap::{Args, Parser};
use lab::{Console, Lab, Options, Pace};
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
        }
    };
    // Leaving drops the work, which stops its servers and removes its files.
    tokio::select! {
        result = work => result,
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
    }
}

async fn serve(args: &LabArgs, console: Option<&Path>) -> Result<()> {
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
