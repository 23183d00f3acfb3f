//! Every route, and the layers around them.

use std::sync::Arc;

use app::urls::{self, under_base};
use axum::{
    Router,
    extract::{DefaultBodyLimit, State},
    http::{HeaderName, HeaderValue, header},
    middleware::map_response,
    response::{IntoResponse, Redirect, Response},
    routing::{any, get, post},
};
use model::{Problem, operation::STREAM_PATH};
use tower_http::{CompressionLevel, compression::CompressionLayer, csrf::CsrfLayer};
use tower_sessions::{
    Expiry, SessionManagerLayer,
    cookie::{SameSite, time::Duration},
};

use crate::{Console, oidc, pages, problem::Failure, rest, sign_in, site, stream};

/// Counted from sign-in, since nothing writes to a session afterwards.
const SESSION_LIFETIME: Duration = Duration::hours(24);
const MAX_FORM_BYTES: usize = 16 << 10;

/// Each is set unless the handler has its own.
const DEFAULT_HEADERS: [(HeaderName, &str); 5] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
];

pub fn router(console: Arc<Console>) -> anyhow::Result<Router> {
    let public = &console.public_url;
    let sessions = SessionManagerLayer::new(console.service.access())
        .with_name("capstan_session")
        .with_path(urls::fleet())
        .with_secure(public.is_https())
        // Strict would show a signed-in user the sign-in page after following a link from a chat.
        .with_same_site(SameSite::Lax)
        .with_expiry(Expiry::OnInactivity(SESSION_LIFETIME));
    let cross_site = |_| Failure(Problem::new(403, "Requests from other sites are refused.")).into_response();
    // Behind a proxy the Host header may be an internal name.
    let csrf = if public.configured { CsrfLayer::new().add_trusted_origin(&public.origin)? } else { CsrfLayer::new() };

    // Routes carry the sub-path themselves: nesting would strip it from the URL that the pages' router reads.
    let mut router = Router::new()
        .route(&under_base(STREAM_PATH), get(stream::handle))
        .route(&under_base("/api/{*route}"), any(rest::handle))
        .route(&urls::sign_in(None), get(pages::handle).post(sign_in::sign_in))
        .route(&urls::single_sign_on(None), get(oidc::start))
        .route(&under_base(oidc::CALLBACK_PATH), get(oidc::callback))
        .route(&urls::sign_out(), post(sign_in::sign_out))
        .route(&urls::fleet(), get(pages::handle))
        .route(&under_base("/{*page}"), get(pages::handle))
        .layer(sessions)
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .route(&under_base(site::ROUTE), get(site::handle))
        .route(&under_base("/healthz"), get("ok"))
        .route(&under_base("/readyz"), get(ready));
    if !public.base.is_empty() {
        // Probes reach the process directly, and people leave out the last slash.
        let to_fleet = get(async || Redirect::temporary(&urls::fleet()));
        router = router.route("/healthz", get("ok")).route("/readyz", get(ready));
        router = router.route(&public.base, to_fleet.clone()).route("/", to_fleet);
    }
    Ok(router
        .fallback(async || Failure(Problem::new(404, format!("The console is at {}.", urls::fleet()))))
        .layer(csrf.with_rejection_response(cross_site))
        .layer(map_response(add_default_headers))
        .with_state(console.clone()))
}

async fn ready(State(console): State<Arc<Console>>) -> Result<&'static str, Failure> {
    console.service.check_ready().await?;
    Ok("ok")
}

async fn add_default_headers(mut response: Response) -> Response {
    for (name, value) in DEFAULT_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
