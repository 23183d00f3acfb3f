use std::{io::IsTerminal, process::ExitCode, time::Duration};

use clap::{Parser, Subcommand};
use server::config::{Config, Storage};
use tracing_subscriber::{EnvFilter, filter::filter_fn, prelude::*};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A web console for fleets of Kubernetes clusters run by Cluster API.
#[derive(Parser)]
#[command(name = "capstan", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    /// Runs the console.
    Serve(Config),
    /// Repairs for whoever runs Capstan. They work on its database, whether or not it is running.
    #[command(subcommand)]
    Admin(Admin),
}

#[derive(Subcommand)]
enum Admin {
    /// Gives a user a new password and prints it, enables them, and ends their sign-ins and tokens.
    ResetPassword {
        /// User admin is also made again if need be, and left with the admin policy alone.
        #[arg(default_value = "admin")]
        username: String,
        #[command(flatten)]
        storage: Storage,
    },
    /// For a lost secret key: lets the next start take a new one. Uploaded kubeconfigs then have to be replaced.
    ForgetSecretKey(Storage),
}

impl Command {
    async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Serve(config) => server::serve(config).await,
            Self::Admin(Admin::ForgetSecretKey(storage)) => {
                service::forget_secret_key(&storage.database_url()?).await?;
                println!("Restart every replica with the new key, then replace each uploaded kubeconfig's credential.");
                Ok(())
            }
            Self::Admin(Admin::ResetPassword { username, storage }) => {
                let password = service::reset_password(&storage.database_url()?, &username).await?;
                println!("The new password of {username}, shown only once: {password}");
                Ok(())
            }
        }
    }
}

fn main() -> ExitCode {
    return_freed_memory();
    let command = Cli::parse().command;
    start_logging();
    let served = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let served = runtime.block_on(command.run());
        // A credential plugin that hangs must not keep the process alive.
        runtime.shutdown_timeout(Duration::from_secs(1));
        served
    });
    match served {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("capstan: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// mimalloc would sit on the 19 MiB of each password check, and take as much again for the next.
#[expect(unsafe_code, reason = "the allocator has no other way to be configured")]
fn return_freed_memory() {
    /// `mi_option_purge_delay` in the pinned version's `mimalloc.h`.
    const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
    // SAFETY: setting an option is only unsafe beside other threads, and there are none yet.
    unsafe { libmimalloc_sys::mi_option_set(PURGE_DELAY, 0) };
}

fn start_logging() {
    let wanted =
        EnvFilter::try_from_env("CAPSTAN_LOG").unwrap_or_else(|_| "info,tower_sessions=error,sqlx=warn".into());
    // At any level, kube can log whole responses and what a credential plugin printed.
    let without_kube = filter_fn(|metadata| !metadata.target().starts_with("kube"));
    let lines =
        tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal());
    tracing_subscriber::registry().with(lines.with_filter(wanted).with_filter(without_kube)).init();
}
