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
    let body = (O::DECLARATION.method == Method::Post).then(|| serde_json::to_string(body).unwrap_or_default());
    decode(&request(&operation.url(), body).await)
}

pub(super) fn decode<T: DeserializeOwned>(answer: &Answer) -> Result<T, Problem> {
    match answer {
        Answer::Data(json) => serde_json::from_str(json.get()).map_err(|_| unreadable()),
        Answer::Problem(problem) => Err(problem.clone()),
    }
}

pub(super) async fn request(url: &str, body: Option<String>) -> Answer {
    match send(&urls::under_base(url), body).await {
        Ok(json) => Answer::Data(json),
        Err(problem) => {
            if problem.status == 401 && url != SignIn::DECLARATION.path {
                sign_in_again();
            }
            Answer::Problem(problem)
        }
    }
}

async fn send(url: &str, body: Option<String>) -> Result<Arc<RawValue>, Problem> {
    let offline = |_| Problem::new(503, "Capstan did not answer. Check your connection, then try again.");
    let request = match body {
        Some(body) => Request::post(url).header("content-type", "application/json").body(body),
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
