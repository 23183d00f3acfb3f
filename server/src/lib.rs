//! The console's HTTP server: configuration, sessions, pages, REST, the stream and the embedded site.

mod caller;
pub mod config;
mod license;
mod oidc;
mod pages;
mod problem;
mod rest;
mod router;
mod sign_in;
mod site;
mod stream;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Context;
use axum::{ServiceExt, extract::Request, serve::ListenerExt};
use config::{Config, PublicUrl};
use service::Service;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    sync::watch,
};

/// How long requests under way get to finish at shutdown.
const DRAIN_LIMIT: Duration = Duration::from_secs(10);

/// What every handler shares.
struct Console {
    service: Arc<Service>,
    public_url: PublicUrl,
    trust_proxy: bool,
    site: site::Site,
    stopping: watch::Sender<bool>,
}

/// Serves until SIGINT or SIGTERM.
pub async fn serve(config: Config) -> anyhow::Result<()> {
    // Before anything is stored, so that a generated password is not spent on a start that fails.
    let listener =
        TcpListener::bind(&config.addr).await.with_context(|| format!("cannot listen on {}", config.addr))?;
    let public_url = PublicUrl::new(config.public_url.as_deref(), listener.local_addr()?)?;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    app::urls::set_base(public_url.base.clone());
    _ = any_spawner::Executor::init_tokio();

    let (service, generated_password) = Service::start(config.service_settings(&public_url)?).await?;
    if let Some(password) = generated_password {
        println!("Sign in as admin with this password, which is shown only once: {password}");
    }
    println!("Capstan is at {}{}/", public_url.origin, public_url.base);

    let stopping = watch::Sender::new(false);
    let (site, trust_proxy) = (site::Site::embedded(), config.trust_proxy);
    let console = Arc::new(Console { service, public_url, trust_proxy, site, stopping: stopping.clone() });
    let routes = ServiceExt::<Request>::into_make_service_with_connect_info::<SocketAddr>(router::router(console)?);
    // Small events must not wait for the acknowledgement of earlier ones.
    let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
    let mut stopped = stopping.subscribe();
    let server = axum::serve(listener, routes).with_graceful_shutdown(async move { _ = stopped.changed().await });
    let deadline = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        stopping.send_replace(true);
        tokio::time::sleep(DRAIN_LIMIT).await;
    };
    tokio::select! {
        served = server => Ok(served?),
        () = deadline => Ok(()),
    }
}
