//! The two forms that have to work without JavaScript. Each only calls its operation and redirects.

use std::sync::Arc;

use app::urls;
use axum::{
    Form,
    body::Bytes,
    extract::{RawQuery, State},
    http::Method,
    response::Redirect,
};
use model::{
    Credentials,
    operation::{Operation, SignIn, SignOut},
};
use service::Interface;

use crate::{Console, caller::Visitor, problem::Failure, rest};

/// The page that the caller was on the way to.
pub fn next_page(query: Option<&str>) -> String {
    let next = form_urlencoded::parse(query.unwrap_or_default().as_bytes()).find(|(name, _)| name == "next");
    urls::after_sign_in(next.as_ref().map(|(_, url)| url.as_ref()))
}

pub async fn sign_in(
    State(console): State<Arc<Console>>,
    visitor: Visitor,
    RawQuery(query): RawQuery,
    Form(credentials): Form<Credentials>,
) -> Result<Redirect, Failure> {
    let (context, next) = (visitor.through(Interface::Page), next_page(query.as_deref()));
    let body = serde_json::to_vec(&credentials).unwrap_or_default();
    let error = match rest::write(&console, context, Method::POST, SignIn {}.url(), body.into()).await {
        Ok(_) => return Ok(Redirect::to(&next)),
        Err(problem) if problem.status == 401 => "credentials",
        Err(problem) if problem.status == 429 => "rate",
        Err(problem) => return Err(problem.into()),
    };
    Ok(Redirect::to(&urls::with_query(&urls::sign_in(None), &[("error", error), ("next", &next)])))
}

pub async fn sign_out(State(console): State<Arc<Console>>, visitor: Visitor) -> Result<Redirect, Failure> {
    match rest::write(&console, visitor.through(Interface::Page), Method::POST, SignOut {}.url(), Bytes::new()).await {
        Err(problem) if problem.status != 401 => Err(problem.into()),
        _ => Ok(Redirect::to(&urls::sign_in(None))),
    }
}
