//! Live answers. A watched operation is run again, through the gate, whenever the fleet or a grant changes,
//! and sent when its answer differs. So a stream can show nothing that its caller could not ask for just then.

use std::{sync::Arc, time::Duration};

use futures::{Stream, stream};
use model::{
    Problem,
    operation::{Answer, MAX_WATCHES, Source, Update},
};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

use crate::{Context, Interface, Service, dispatch::route};

const HEARTBEAT: Duration = Duration::from_secs(15);
const DATABASE_INTERVAL: Duration = Duration::from_secs(10);
/// The pause between rounds grows with the number of streams, which bounds the work of all together.
const SHORTEST_PAUSE: Duration = Duration::from_millis(4);
const PAUSE_PER_STREAM: Duration = Duration::from_micros(500);
/// A stream rests this many times as long as its last round took, so that a heavy one cannot hold a core.
const REST_FACTOR: u32 = 9;
/// Changes go out at once, until they come faster than this for longer than the burst.
const SEND_INTERVAL: Duration = Duration::from_millis(50);
const SEND_BURST: Duration = Duration::from_secs(1);

pub enum StreamEvent {
    Update(Update),
    Heartbeat,
    SignedOut,
}

struct Watcher {
    service: Arc<Service>,
    context: Context,
    /// Each URL, with the answer last sent.
    watched: Vec<(String, Option<Answer>)>,
    fleet_changes: watch::Receiver<()>,
    access_changes: watch::Receiver<()>,
    next_round: Instant,
    /// When the sends so far will have been paid for, at one for each `SEND_INTERVAL`.
    paid_until: Instant,
    last_event: Instant,
    /// Until then, a change in the fleet is no reason to ask the database again.
    database_due: Instant,
    ended: bool,
    open_streams: Arc<()>,
}

impl Service {
    /// Yields the current answers, then each round of changes. A reader that lags gets the latest, never a backlog.
    pub fn watch(
        self: &Arc<Self>,
        context: Context,
        urls: Vec<String>,
    ) -> Result<impl Stream<Item = Vec<StreamEvent>> + use<>, Problem> {
        context.caller.as_ref().ok_or_else(Problem::signed_out)?;
        if !(1..=MAX_WATCHES).contains(&urls.len()) {
            return Err(Problem::bad_parameter("watch", format!("Name from 1 to {MAX_WATCHES} URLs to watch.")));
        }
        let now = Instant::now();
        let mut watcher = Watcher {
            service: self.clone(),
            context: Context { interface: Interface::Stream, ..context },
            watched: urls.into_iter().map(|url| (url, None)).collect(),
            fleet_changes: self.fleet.changes(),
            access_changes: self.access.changes(),
            next_round: now,
            paid_until: now,
            last_event: now,
            database_due: now,
            ended: false,
            open_streams: self.open_streams.clone(),
        };
        watcher.fleet_changes.mark_changed();
        Ok(stream::unfold(watcher, |mut watcher| async move { Some((watcher.next().await?, watcher)) }))
    }
}

impl Watcher {
    async fn next(&mut self) -> Option<Vec<StreamEvent>> {
        while !self.ended {
            let wake_at = self.expiry().min(self.last_event + HEARTBEAT);
            tokio::select! {
                biased;
                _ = self.access_changes.changed() => self.database_due = Instant::now(),
                _ = self.fleet_changes.changed() => {}
                () = sleep_until(wake_at) => {}
            }
            // The rest delays only the answers. A session's end does not wait for it.
            loop {
                // If the database is away the stream just ends, and the browser tries again.
                self.context.caller = self.service.access.caller(&self.context.visit).await.ok()?;
                self.ended = self.context.caller.is_none();
                if self.ended || self.next_round <= Instant::now() {
                    break;
                }
                tokio::select! {
                    _ = self.access_changes.changed() => self.database_due = Instant::now(),
                    () = sleep_until(self.next_round) => {}
                }
            }
            self.fleet_changes.mark_unchanged();

            let started = Instant::now();
            let mut events = if self.ended { vec![StreamEvent::SignedOut] } else { self.round().await };
            let now = Instant::now();
            if events.is_empty() && now >= self.last_event + HEARTBEAT {
                events.push(StreamEvent::Heartbeat);
            }
            let streams = u32::try_from(Arc::strong_count(&self.open_streams)).unwrap_or(u32::MAX);
            self.next_round = now + SHORTEST_PAUSE.max(PAUSE_PER_STREAM * streams).max((now - started) * REST_FACTOR);
            if !events.is_empty() {
                self.paid_until = self.paid_until.max(now) + SEND_INTERVAL;
                self.next_round = self.next_round.max(now + (self.paid_until - now).saturating_sub(SEND_BURST));
                self.last_event = now;
                return Some(events);
            }
        }
        None
    }

    fn expiry(&self) -> Instant {
        let millis = self.context.caller.as_ref().map_or(0, |caller| caller.expires_at - crate::now_millis());
        Instant::now() + Duration::from_millis(millis.try_into().unwrap_or(0))
    }

    async fn round(&mut self) -> Vec<StreamEvent> {
        let spares_database = Instant::now() < self.database_due;
        if !spares_database {
            self.database_due = Instant::now() + DATABASE_INTERVAL;
        }
        let mut events = Vec::new();
        for (url, sent) in &mut self.watched {
            let reads_database = route("GET", url).is_ok_and(|(declaration, _)| declaration.source == Source::Database);
            if reads_database && spares_database {
                continue;
            }
            let answer = self.service.answer(&self.context, url).await;
            if sent.as_ref() != Some(&answer) {
                *sent = Some(answer.clone());
                events.push(StreamEvent::Update(Update { url: url.clone(), answer }));
            }
        }
        events
    }
}
