//! Single sign-on: its settings, and the two redirects.

use std::{path::PathBuf, sync::Arc};

use anyhow::ensure;
use app::urls;
use axum::{
    extract::{RawQuery, State},
    http::{HeaderMap, header},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
};
use model::{Problem, operation::SignOnFailure};
use service::{Attempt, Callback, Interface, OidcSettings};
use tower_sessions::cookie::{Cookie, SameSite, time::Duration};

use crate::{
    Console,
    caller::Visitor,
    config::{PublicUrl, given},
    problem::Failure,
    sign_in::next_page,
};

pub const CALLBACK_PATH: &str = "/auth/oidc/callback";
/// Each attempt has a cookie of its own, named after its state, so that tabs do not undo each other.
const COOKIE_PREFIX: &str = "capstan_oidc_";
/// Proxies refuse a request whose cookies are too large, so older attempts make way beyond this.
const MAX_KEPT_BYTES: usize = 2048;
/// A longer one would not fit in a cookie.
const MAX_NEXT_BYTES: usize = 2000;

#[derive(clap::Args)]
#[command(next_help_heading = "Single sign-on")]
pub struct OidcConfig {
    /// The OpenID Connect provider's issuer URL, exactly as the provider states it.
    #[arg(long, env = "CAPSTAN_OIDC_ISSUER")]
    oidc_issuer: Option<String>,
    /// Capstan's client id at the provider.
    #[arg(long, env = "CAPSTAN_OIDC_CLIENT_ID")]
    oidc_client_id: Option<String>,
    /// That client's secret.
    #[arg(long, env = "CAPSTAN_OIDC_CLIENT_SECRET", hide_env_values = true)]
    oidc_client_secret: Option<String>,
    /// The scopes to ask for, with spaces or commas between them [default: openid profile email].
    #[arg(long, env = "CAPSTAN_OIDC_SCOPES")]
    oidc_scopes: Option<String>,
    /// The claim that names a user's groups, such as realm_access.roles [default: groups].
    #[arg(long, env = "CAPSTAN_OIDC_GROUPS_CLAIM")]
    oidc_groups_claim: Option<String>,
    /// What the sign-in page calls the provider [default: SSO].
    #[arg(long, env = "CAPSTAN_OIDC_NAME")]
    oidc_name: Option<String>,
    /// A file of PEM certificates to trust for the provider, besides the system's.
    #[arg(long, env = "CAPSTAN_OIDC_CA_FILE")]
    oidc_ca_file: Option<String>,
}

impl OidcConfig {
    /// None where nothing is set.
    pub(crate) fn settings(&self, public_url: &PublicUrl) -> anyhow::Result<Option<OidcSettings>> {
        let required = [&self.oidc_issuer, &self.oidc_client_id, &self.oidc_client_secret].map(given);
        let optional = [&self.oidc_scopes, &self.oidc_groups_claim, &self.oidc_name, &self.oidc_ca_file].map(given);
        if required.iter().chain(&optional).all(Option::is_none) {
            return Ok(None);
        }
        let names = ["CAPSTAN_OIDC_ISSUER", "CAPSTAN_OIDC_CLIENT_ID", "CAPSTAN_OIDC_CLIENT_SECRET"];
        let unset = names.into_iter().zip(required).filter_map(|(name, value)| value.is_none().then_some(name));
        let missing: Vec<&str> = unset.chain((!public_url.configured).then_some("CAPSTAN_PUBLIC_URL")).collect();
        ensure!(missing.is_empty(), "single sign-on also needs {}", missing.join(" and "));

        // A Secret made from a file often ends in a newline.
        let [issuer, client_id, client_secret] = required.map(|value| value.unwrap_or_default().trim().to_owned());
        let [scopes, groups_claim, name, ca_file] = optional;
        let scopes = scopes.unwrap_or("openid profile email").replace(',', " ");
        Ok(Some(OidcSettings {
            issuer,
            client_id,
            client_secret,
            scopes: scopes.split_whitespace().map(String::from).collect(),
            groups_claim: groups_claim.unwrap_or("groups").trim().into(),
            name: name.unwrap_or("SSO").trim().into(),
            ca_file: ca_file.map(PathBuf::from),
            callback_url: format!("{}{}{CALLBACK_PATH}", public_url.origin, public_url.base),
        }))
    }
}

pub async fn start(
    State(console): State<Arc<Console>>,
    visitor: Visitor,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    require_provider(&console)?;
    let next =
        Some(next_page(query.as_deref())).filter(|next| next.len() <= MAX_NEXT_BYTES).unwrap_or_else(urls::fleet);
    let (url, attempt) = match console.service.begin_sign_on(&visitor.through(Interface::Page), next.clone()).await {
        Ok(begun) => begun,
        Err(failure) => return Ok(back_to_sign_in(failure, &next).into_response()),
    };
    // Browsers send the oldest first.
    let (mut older, mut bytes) = (attempt_cookies(&headers), 0);
    older.reverse();
    older.retain(|cookie| {
        bytes += cookie.name().len() + cookie.value().len();
        bytes > MAX_KEPT_BYTES
    });
    let mut cookies: Vec<_> = older.iter().map(|cookie| set_cookie(&console, cookie.name(), None)).collect();
    cookies.push(set_cookie(&console, &format!("{COOKIE_PREFIX}{}", attempt.state), Some(&attempt)));
    Ok((AppendHeaders(cookies), Redirect::to(&url)).into_response())
}

pub async fn callback(
    State(console): State<Arc<Console>>,
    visitor: Visitor,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    require_provider(&console)?;
    let callback = Callback::parse(&query.unwrap_or_default());
    let name = format!("{COOKIE_PREFIX}{}", callback.state);
    let cookie = attempt_cookies(&headers).into_iter().find(|cookie| cookie.name() == name);
    let attempt = cookie.as_ref().and_then(|cookie| Attempt::decode(cookie.value()));
    let next = urls::after_sign_in(attempt.as_ref().map(|attempt| attempt.next.as_str()));

    // In a task of its own, so that a caller who hangs up cannot come between a new user and their audit row.
    let (service, context) = (console.service.clone(), visitor.through(Interface::Page));
    let finished = tokio::spawn(async move { service.finish_sign_on(&context, attempt, callback).await });
    let redirect = match finished.await.unwrap_or(Err(SignOnFailure::Internal)) {
        Ok(()) => Redirect::to(&next),
        Err(failure) => back_to_sign_in(failure, &next),
    };
    Ok((AppendHeaders(cookie.map(|_| set_cookie(&console, &name, None))), redirect).into_response())
}

fn require_provider(console: &Console) -> Result<(), Problem> {
    console
        .service
        .has_identity_provider()
        .then_some(())
        .ok_or_else(|| Problem::new(404, "Single sign-on is not set up."))
}

fn back_to_sign_in(failure: SignOnFailure, next: &str) -> Redirect {
    Redirect::to(&urls::with_query(&urls::sign_in(None), &[("error", failure.code()), ("next", next)]))
}

fn attempt_cookies(headers: &HeaderMap) -> Vec<Cookie<'static>> {
    let lines =
        headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()).into_owned());
    lines.flat_map(Cookie::split_parse).flatten().filter(|cookie| cookie.name().starts_with(COOKIE_PREFIX)).collect()
}

/// Without an attempt, it removes the cookie.
fn set_cookie(console: &Console, name: &str, attempt: Option<&Attempt>) -> (header::HeaderName, String) {
    let cookie = Cookie::build((name, attempt.map(Attempt::encode).unwrap_or_default()))
        .path(urls::under_base("/auth/oidc"))
        .http_only(true)
        .secure(console.public_url.is_https())
        // The callback is a navigation from the provider's site, which a Strict cookie would miss.
        .same_site(SameSite::Lax)
        .max_age(Duration::seconds(attempt.map_or(0, |_| Attempt::LIFETIME_SECONDS)));
    (header::SET_COOKIE, cookie.to_string())
}
