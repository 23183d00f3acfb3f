//! Renders pages, with the answers that they were drawn from.

use std::{
    collections::BTreeMap,
    pin::pin,
    sync::{Arc, OnceLock},
};

use app::{
    data::{BOOT_ELEMENT, Backend, Boot},
    urls,
};
use axum::{
    body::to_bytes,
    extract::{Request, State},
    http::header,
    response::{Html, IntoResponse, Redirect, Response},
};
use futures::FutureExt;
use leptos::{nonce::use_nonce, prelude::*};
use model::{Problem, Timestamp, operation::Answer};
use parking_lot::Mutex;
use service::{Context, Interface};

use crate::{
    Console,
    caller::Visitor,
    problem::{Failure, status},
    sign_in,
};

/// One page's render, for one caller.
struct Render {
    console: Arc<Console>,
    context: Context,
    answers: Mutex<BTreeMap<String, Answer>>,
    status: OnceLock<u16>,
    nonce: OnceLock<String>,
}

pub async fn handle(
    State(console): State<Arc<Console>>,
    visitor: Visitor,
    request: Request,
) -> Result<Response, Failure> {
    let (context, uri) = (visitor.through(Interface::Page), request.uri());
    match (context.caller.is_some(), uri.path() == urls::sign_in(None)) {
        (true, true) => return Ok(Redirect::to(&sign_in::next_page(uri.query())).into_response()),
        (false, false) => {
            let next = uri.path_and_query().map(|url| url.as_str()).filter(|url| *url != urls::fleet());
            return Ok(Redirect::to(&urls::sign_in(next)).into_response());
        }
        _ => {}
    }

    let (answers, status_code, nonce) = Default::default();
    let render = Arc::new(Render { console, context, answers, status: status_code, nonce });
    let now = Timestamp::now();
    let (for_context, assets) = (render.clone(), render.console.site.root());
    let options = LeptosOptions::builder().output_name("capstan").site_root("/nonexistent").build();
    let document = move || app::document(options.clone(), assets.clone());
    let response =
        leptos_axum::render_app_async_with_context(move || for_context.provide(now), document)(request).await;

    let failed = |_| Problem::new(500, "The page could not be rendered.");
    let html = to_bytes(response.into_body(), usize::MAX).await.map_err(failed)?;
    let html = String::from_utf8_lossy(&html).replacen("</body>", &format!("{}</body>", render.boot_script(now)), 1);
    let policy = content_security_policy(render.nonce.get().map_or("", String::as_str));
    let status = status(render.status.get().copied().unwrap_or(200));
    Ok((status, [(header::CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response())
}

impl Render {
    fn provide(self: &Arc<Self>, now: Timestamp) {
        let (reader, reporter) = (self.clone(), self.clone());
        provide_context(Backend {
            now,
            read: Arc::new(move |url| reader.read(url)),
            set_status: Arc::new(move |status| _ = reporter.status.set(status)),
        });
        provide_context(self.console.site.split_manifest());
        _ = self.nonce.set(use_nonce().map(|nonce| nonce.to_string()).unwrap_or_default());
    }

    /// Each URL is answered once, so that every part of the page agrees.
    fn read(&self, url: &str) -> Answer {
        if let Some(answer) = self.answers.lock().get(url) {
            return answer.clone();
        }
        // Reads from memory are ready at once. Only one that touches the database makes this thread wait.
        let mut pending = pin!(self.console.service.answer(&self.context, url));
        let answer = pending
            .as_mut()
            .now_or_never()
            .unwrap_or_else(|| tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(pending)));
        self.answers.lock().insert(url.into(), answer.clone());
        answer
    }

    fn boot_script(&self, now: Timestamp) -> String {
        let answers = std::mem::take(&mut *self.answers.lock());
        let boot = Boot { base: urls::base().into(), build: self.console.site.build.clone(), now, answers };
        // In JSON a `<` can only be inside a string, and without one nothing can close the element.
        let json = serde_json::to_string(&boot).unwrap_or_default().replace('<', "\\u003c");
        format!(r#"<script type="application/json" id="{BOOT_ELEMENT}">{json}</script>"#)
    }
}

fn content_security_policy(nonce: &str) -> String {
    format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; style-src 'self'; \
         img-src 'self' data:; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; \
         frame-ancestors 'none'"
    )
}
