//! Lists a kind, then follows it. Objects are reduced to facts as they stream in.

use std::{collections::HashSet, time::Duration};

use bytes::Bytes;
use http::Method;
use http_body_util::BodyExt;
use kube::client::Body;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Api, Failure, Refusal, split::Splitter, within};
use crate::{
    Kind,
    facts::{self, Facts, Key, resource_version},
};

/// The API server gives up on a list after 60 seconds.
const LIST_SILENCE: Duration = Duration::from_secs(70);
/// The server ends each watch after this long, so a longer silence means that the connection is dead.
const WATCH_SECONDS: u64 = 120;
const WATCH_SILENCE: Duration = Duration::from_secs(WATCH_SECONDS + 10);
/// A watch that stays open this long has been accepted.
const PROOF: Duration = Duration::from_millis(500);

pub enum Change {
    Applied(Key, Facts),
    Deleted(Key, Facts),
}

pub struct Listing {
    pub keys: HashSet<Key>,
    pub version: String,
}

#[derive(Deserialize)]
struct Event<'a> {
    r#type: &'a str,
    #[serde(borrow)]
    object: &'a RawValue,
}

/// Version `0` is served from the API server's cache, in one piece: far faster than paging through etcd.
/// It may be older than what was seen before, so a second list passes the last version seen, meaning "not older".
pub async fn list(api: &Api, kind: &Kind, not_before: &str, apply: impl Fn(Vec<Change>)) -> Result<Listing, Failure> {
    let path = format!("{}?resourceVersion={not_before}", kind.path(None));
    let mut body = within(LIST_SILENCE, api.send(Method::GET, &path, Vec::new())).await?.into_body();
    let (mut splitter, mut keys) = (Splitter::for_list(), HashSet::new());
    while let Some(chunk) = next_chunk(&mut body, LIST_SILENCE).await? {
        let mut changes = Vec::new();
        let read = |item: &[u8]| {
            if let Some((key, facts)) = facts::read(kind, item) {
                keys.insert(key.clone());
                changes.push(Change::Applied(key, facts));
            }
        };
        splitter.feed(&chunk, read).map_err(|_| Failure::malformed())?;
        apply(changes);
    }
    Ok(Listing { keys, version: resource_version(splitter.envelope()).ok_or_else(Failure::malformed)? })
}

/// Follows changes after `version`, moving it along, until the server ends the watch.
/// `apply` is called, with no change if need be, once the watch has proved good: errors arrive inside a 200.
pub async fn follow(api: &Api, kind: &Kind, version: &mut String, apply: impl Fn(Vec<Change>)) -> Result<(), Failure> {
    let options = format!("watch=true&allowWatchBookmarks=true&timeoutSeconds={WATCH_SECONDS}");
    let path = format!("{}?{options}&resourceVersion={version}", kind.path(None));
    let mut body = within(super::READ_DEADLINE, api.send(Method::GET, &path, Vec::new())).await?.into_body();
    let (mut splitter, mut proved) = (Splitter::for_watch(), false);
    loop {
        let chunk = tokio::select! {
            chunk = next_chunk(&mut body, WATCH_SILENCE) => chunk?,
            () = tokio::time::sleep(PROOF), if !proved => Some(Bytes::new()),
        };
        let Some(chunk) = chunk else { return Ok(()) };
        let (mut changes, mut failure) = (Vec::new(), None);
        let read = |line: &[u8]| match read_event(kind, line, version) {
            Ok(change) => changes.extend(change),
            Err(cause) => failure = Some(cause),
        };
        let fed = splitter.feed(&chunk, read);
        // A chunk may hold only the start of an error.
        if !changes.is_empty() || chunk.is_empty() {
            proved = true;
            apply(changes);
        }
        fed.map_err(|_| Failure::malformed())?;
        failure.map_or(Ok(()), Err)?;
    }
}

fn read_event(kind: &Kind, line: &[u8], version: &mut String) -> Result<Option<Change>, Failure> {
    let event: Event = serde_json::from_slice(line).map_err(|_| Failure::malformed())?;
    let object = event.object.get().as_bytes();
    if event.r#type == "ERROR" {
        return Err(serde_json::from_slice::<Refusal>(object).map_or_else(|_| Failure::malformed(), Failure::Refused));
    }
    *version = resource_version(object).ok_or_else(Failure::malformed)?;
    Ok(match event.r#type {
        "ADDED" | "MODIFIED" => facts::read(kind, object).map(|(key, facts)| Change::Applied(key, facts)),
        "DELETED" => facts::read(kind, object).map(|(key, facts)| Change::Deleted(key, facts)),
        _ => None,
    })
}

async fn next_chunk(body: &mut Body, silence: Duration) -> Result<Option<Bytes>, Failure> {
    let frame = async { body.frame().await.transpose().map_err(|error| Failure::from_error(&error)) };
    Ok(within(silence, frame).await?.map(|frame| frame.into_data().unwrap_or_default()))
}
