//! Builds the HTTP client for one API server.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    time::Duration,
    vec,
};

use hyper_util::{
    client::legacy::{
        self,
        connect::{HttpConnector, dns::Name},
    },
    rt::{TokioExecutor, TokioTimer},
};
use kube::{Client, Config, client::ConfigExt};
use tower::{BoxError, ServiceBuilder};
use tower_http::decompression::DecompressionLayer;

use super::Trust;
use crate::hosts::address_fault;

const CONNECT_DEADLINE: Duration = Duration::from_secs(5);

pub fn build(mut config: Config, trust: Trust) -> kube::Result<Client> {
    config.connect_timeout = Some(CONNECT_DEADLINE);
    // Its retries would repeat a POST.
    config.default_retry = false;
    // On loopback there is no bandwidth to save, and compressing would double the API server's work.
    let host = config.cluster_url.host().unwrap_or_default().trim_matches(['[', ']']);
    config.disable_compression |= host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    // Only kube's own stack knows proxies, and when a plugin's certificate expires.
    if config.proxy_url.is_some() || config.auth_info.exec.is_some() {
        return Client::try_from(config);
    }

    // That stack leaves Nagle's algorithm on, which holds the first request on each connection back for 40 ms.
    let mut tcp = HttpConnector::new_with_resolver(tower::service_fn(move |name| resolve(name, trust)));
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(config.connect_timeout);
    let connector = config.rustls_https_connector_with_connector(tcp)?;
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .layer(DecompressionLayer::new().gzip(!config.disable_compression))
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(legacy::Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()).build(connector));
    Ok(Client::new(service, config.default_namespace))
}

/// Addresses are judged at each connection, since a name can be pointed elsewhere after it was uploaded.
async fn resolve(name: Name, trust: Trust) -> io::Result<vec::IntoIter<SocketAddr>> {
    let mut addresses: Vec<SocketAddr> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
    addresses.retain(|address| trust == Trust::Configured || address_fault(address.ip()).is_none());
    match addresses.is_empty() {
        true => Err(io::Error::other("its name leads only to link-local or unspecified addresses")),
        false => Ok(addresses.into_iter()),
    }
}
