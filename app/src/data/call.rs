//! Calls to the REST API from the browser.

use std::sync::Arc;

use gloo_net::http::Request;
use leptos::prelude::window;
use model::{
    Problem,
    operation::{Answer, Method, Operation, SignIn},
};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::urls;

/// Runs an operation. Pass `&()` for one without a body.
pub async fn call<O: Operation>(operation: &O, body: &O::Body) -> Result<O::Output, Problem> {
    call_if_unchanged(operation, body, "").await
}

/// Like [`call`], but refused with 409 if what it changes no longer has the `etag` that was shown.
pub async fn call_if_unchanged<O: Operation>(operation: &O, body: &O::Body, etag: &str) -> Result<O::Output, Problem> {
    let method = O::DECLARATION.method;
    let write =
        (method != Method::Get).then(|| Write { method, json: serde_json::to_string(body).unwrap_or_default(), etag });
    decode(&request(&operation.url(), write).await)
}

pub(super) struct Write<'a> {
    method: Method,
    json: String,
    etag: &'a str,
}

pub(super) fn decode<T: DeserializeOwned>(answer: &Answer) -> Result<T, Problem> {
    match answer {
        Answer::Data(json) => serde_json::from_str(json.get()).map_err(|_| unreadable()),
        Answer::Problem(problem) => Err(problem.clone()),
    }
}

pub(super) async fn request(url: &str, write: Option<Write<'_>>) -> Answer {
    match send(&urls::under_base(url), write).await {
        Ok(json) => Answer::Data(json),
        Err(problem) => {
            if problem.status == 401 && url != SignIn::DECLARATION.path {
                sign_in_again();
            }
            Answer::Problem(problem)
        }
    }
}

async fn send(url: &str, write: Option<Write<'_>>) -> Result<Arc<RawValue>, Problem> {
    let offline = |_| Problem::new(503, "Capstan did not answer. Check your connection, then try again.");
    let request = match write {
        Some(Write { method, json, etag }) => {
            let request = match method {
                Method::Put => Request::put(url),
                Method::Delete => Request::delete(url),
                Method::Get | Method::Post => Request::post(url),
            };
            let request = if etag.is_empty() { request } else { request.header("if-match", etag) };
            request.header("content-type", "application/json").body(json)
        }
        None => Request::get(url).build(),
    };
    let response = request.map_err(offline)?.send().await.map_err(offline)?;
    let text = response.text().await.map_err(offline)?;
    match response.ok() {
        true => RawValue::from_string(text).map(Arc::from).map_err(|_| unreadable()),
        false => Err(serde_json::from_str(&text).unwrap_or_else(|_| unreadable())),
    }
}

fn unreadable() -> Problem {
    Problem::new(500, "The answer could not be read. Reload the page.")
}

/// Leaves for the sign-in page, which leads back here.
pub(super) fn sign_in_again() {
    let location = window().location();
    let here = location.pathname().unwrap_or_default() + &location.search().unwrap_or_default();
    _ = location.assign(&urls::sign_in(Some(&here)));
}
