//! The service's live answers as server-sent events.

use std::{convert::Infallible, sync::Arc};

use axum::{
    extract::{RawQuery, State},
    response::{IntoResponse, Sse, sse::Event},
};
use futures::{StreamExt, stream};
use service::{Interface, StreamEvent};

use crate::{Console, caller::Visitor, problem::Failure};

pub async fn handle(
    State(console): State<Arc<Console>>,
    visitor: Visitor,
    RawQuery(query): RawQuery,
) -> Result<impl IntoResponse, Failure> {
    let query = query.unwrap_or_default();
    let parameters = form_urlencoded::parse(query.as_bytes());
    let once = parameters.into_iter().any(|(name, value)| name == "once" && value == "true");
    let urls = parameters.filter(|(name, _)| name == "watch").map(|(_, url)| url.into_owned()).collect();

    let rounds =
        console.service.watch(visitor.through(Interface::Stream), urls)?.take(if once { 1 } else { usize::MAX });
    let mut stopping = console.stopping.subscribe();
    let events = stream::iter([Event::default().event("hello").data(&console.site.build)])
        .chain(rounds.flat_map(stream::iter).map(event))
        .chain(stream::iter(once.then(|| signal("end"))))
        .take_until(async move { _ = stopping.wait_for(|stopping| *stopping).await });
    // nginx would otherwise hold events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], Sse::new(events.map(Ok::<_, Infallible>))))
}

fn event(event: StreamEvent) -> Event {
    match event {
        StreamEvent::Update(update) => {
            Event::default().event("update").data(serde_json::to_string(&update).unwrap_or_default())
        }
        StreamEvent::Heartbeat => signal("ping"),
        StreamEvent::SignedOut => signal("signed-out"),
    }
}

/// Browsers drop an event without data.
fn signal(name: &str) -> Event {
    Event::default().event(name).data("{}")
}
