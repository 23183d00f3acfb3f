//! Finds out who sent a request.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    extract::{ConnectInfo, FromRequestParts},
    http::request::Parts,
};
use model::Problem;
use service::{Context, Interface, Visit};
use tower_sessions::Session;

use crate::{Console, problem::Failure};

/// The service's context for this request. Its caller may be signed out.
pub struct Visitor(pub Context);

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
        let text = |name| parts.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
        // Another scheme is a proxy's own business.
        let bearer = |header: String| {
            let (scheme, token) = header.split_once(' ')?;
            scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().to_owned())
        };
        let visit = Visit {
            session: session.clone(),
            bearer: text("authorization").and_then(bearer),
            address: forwarded.unwrap_or(peer.ip()),
            user_agent: text("user-agent").unwrap_or_default(),
            if_match: text("if-match"),
        };
        // Browsers send one of these with every write and download, and scripts have no reason to.
        let from_page = visit.bearer.is_none() && (text("sec-fetch-site").is_some() || text("referer").is_some());
        Ok(Self(
            console.service.context(visit, if from_page { Interface::PageRequest } else { Interface::Rest }).await?,
        ))
    }
}
