//! The REST API: every operation, at the route that it declares.

use std::{sync::Arc, time::Duration};

use axum::{
    body::{Bytes, to_bytes},
    extract::{Request, State},
    http::{Method, header},
    response::{AppendHeaders, IntoResponse, Response},
};
use model::{
    Problem,
    operation::{Declaration, Download},
};
use service::{Context, Reply};

use crate::{
    Console,
    caller::Visitor,
    problem::{Failure, status},
};

const MAX_BODY_BYTES: usize = 1 << 20;
const BODY_DEADLINE: Duration = Duration::from_secs(30);

pub async fn handle(
    State(console): State<Arc<Console>>,
    visitor: Visitor,
    request: Request,
) -> Result<Response, Failure> {
    let context = visitor.0;
    let url = request.uri().path_and_query().map_or("", |url| url.as_str());
    let url = url.strip_prefix(&console.public_url.base).unwrap_or(url).to_owned();
    let reply = match request.method().clone() {
        Method::GET | Method::HEAD => console.service.dispatch(&context, "GET", &url, &[]).await?,
        method => write(&console, context, method, url, json_body(request).await?).await?,
    };
    if let Some(media_type) = reply.declaration.download {
        return Ok(attachment(&reply, media_type)?);
    }
    let etag = AppendHeaders(reply.etag.map(|etag| (header::ETAG, etag)));
    let json = String::from(Box::<str>::from(reply.json));
    Ok((status(reply.declaration.status), [(header::CONTENT_TYPE, "application/json")], etag, json).into_response())
}

fn attachment(reply: &Reply, media_type: &str) -> Result<Response, Problem> {
    let file: Download =
        serde_json::from_str(reply.json.get()).map_err(|_| Problem::new(500, "The answer is not a file."))?;
    let disposition = format!("attachment; filename*=UTF-8''{}", Declaration::segment(&file.file_name));
    Ok(([(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &disposition)], file.content)
        .into_response())
}

/// Runs in a task of its own, so that a caller who hangs up cannot cut it off halfway.
pub async fn write(
    console: &Console,
    context: Context,
    method: Method,
    url: String,
    body: Bytes,
) -> Result<Reply, Problem> {
    let service = console.service.clone();
    let task = tokio::spawn(async move {
        // The body may have been long in coming, and the caller's grants may have gone meanwhile.
        let context = service.context(context.visit, context.interface).await?;
        service.dispatch(&context, method.as_str(), &url, &body).await
    });
    task.await.map_err(|_| Problem::new(500, "The operation ended unexpectedly."))?
}

async fn json_body(request: Request) -> Result<Bytes, Problem> {
    let media_type =
        request.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
    let is_json = media_type.is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"));
    let body = tokio::time::timeout(BODY_DEADLINE, to_bytes(request.into_body(), MAX_BODY_BYTES))
        .await
        .map_err(|_| Problem::new(400, "The body did not arrive within 30 seconds."))?
        .map_err(|_| Problem::new(413, "The body is larger than 1 MiB, or was cut short."))?;
    // No form on another site can send this type without asking first.
    if is_json || body.is_empty() { Ok(body) } else { Err(Problem::new(415, "Send the body as application/json.")) }
}
