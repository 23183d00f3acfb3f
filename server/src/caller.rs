//! Finds out who sent a request.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    extract::{ConnectInfo, FromRequestParts},
    http::request::Parts,
};
use model::Problem;
use service::{Context, Interface};
use tower_sessions::Session;

use crate::{Console, problem::Failure};

/// The service's context for this request. Its caller may be signed out.
pub struct Visitor(Context);

impl Visitor {
    pub fn through(self, interface: Interface) -> Context {
        Context { interface, ..self.0 }
    }
}

impl FromRequestParts<Arc<Console>> for Visitor {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, console: &Arc<Console>) -> Result<Self, Failure> {
        let (Some(session), Some(ConnectInfo(peer))) =
            (parts.extensions.get::<Session>(), parts.extensions.get::<ConnectInfo<SocketAddr>>())
        else {
            return Err(Problem::new(500, "This route has no session.").into());
        };
        // Only the last entry is the proxy's own word. The caller can write the others.
        let header = parts.headers.get_all("x-forwarded-for").iter().next_back().filter(|_| console.trust_proxy);
        let forwarded = header.and_then(|header| header.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        Ok(Self(console.service.context(session.clone(), Interface::Rest, forwarded.unwrap_or(peer.ip())).await?))
    }
}
