//! The tab's one event stream.
//!
//! Over HTTP/1.1 a browser opens six connections to a host, for all its tabs together. So a hidden tab holds none,
//! and of the visible ones only the three used last keep theirs: the others ask every two seconds.

use std::{cell::RefCell, collections::BTreeSet, time::Duration};

use leptos::prelude::*;
use model::operation::{self, GetViewer, STREAM_PATH};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{BroadcastChannel, Event, EventSource, EventTarget, MessageEvent};

use super::{call, watches};
use crate::urls;

const STREAMING_TABS: usize = 3;
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// Long enough for one navigation to finish changing its watches.
const REGROUP_DELAY: Duration = Duration::from_millis(40);
/// The server sends a heartbeat every 15 seconds.
const SILENCE_LIMIT: Duration = Duration::from_secs(40);
const FIRST_RETRY: Duration = Duration::from_millis(500);
const MAX_DOUBLINGS: u32 = 5;

type Listener = Closure<dyn Fn(Event)>;

#[derive(Default)]
struct Tab {
    id: String,
    build: String,
    started: bool,
    source: Option<EventSource>,
    /// The one pending step: a reconnection, the next poll, or giving up on a silent stream.
    timer: Option<TimeoutHandle>,
    failures: u32,
    peers: Option<BroadcastChannel>,
    /// Visible tabs that were used after this one.
    newer_tabs: BTreeSet<String>,
}

thread_local! {
    static TAB: RefCell<Tab> = RefCell::default();
    static CONNECTED: ArcRwSignal<bool> = ArcRwSignal::new(true);
    static ON_EVENT: Listener = Closure::new(on_event);
}

/// False while the page cannot reach Capstan, and so may be out of date.
pub fn use_connected() -> Signal<bool> {
    CONNECTED.with(Clone::clone).into()
}

pub(super) fn expect_build(build: String) {
    TAB.with_borrow_mut(|tab| tab.build = build);
}

pub(super) fn start() {
    let peers = BroadcastChannel::new("capstan-tabs").ok();
    if let Some(peers) = &peers {
        listen(peers, "message", |event| on_peer(&data_of(&event)));
    }
    TAB.with_borrow_mut(|tab| {
        (tab.id, tab.started, tab.peers) = ((js_sys::Math::random().to_bits()).to_string(), true, peers);
    });
    listen(&document(), "visibilitychange", |_| on_visibility());
    listen(&window(), "online", |_| on_visibility());
    listen(&window(), "pagehide", |_| leave());
    listen(&window(), "focus", |_| with_rank_change(claim));
    on_visibility();
}

pub(super) fn follow_watches() {
    if TAB.with_borrow(|tab| tab.started) {
        close();
        schedule(REGROUP_DELAY, open);
    }
}

fn listen(target: &EventTarget, event: &str, handler: fn(Event)) {
    _ = target.add_event_listener_with_callback(event, Listener::new(handler).into_js_value().unchecked_ref());
}

fn data_of(event: &Event) -> String {
    event.dyn_ref::<MessageEvent>().and_then(|event| event.data().as_string()).unwrap_or_default()
}

fn is_visible() -> bool {
    js_sys::Reflect::get(&document(), &"visibilityState".into()).is_ok_and(|state| state != "hidden")
}

fn polls() -> bool {
    TAB.with_borrow(|tab| tab.newer_tabs.len() >= STREAMING_TABS)
}

fn tell_peers(sign: char) {
    TAB.with_borrow(|tab| tab.peers.as_ref().map(|peers| peers.post_message(&format!("{sign}{}", tab.id).into())));
}

fn claim() {
    TAB.with_borrow_mut(|tab| tab.newer_tabs.clear());
    tell_peers('+');
}

fn leave() {
    tell_peers('-');
    close();
}

fn on_visibility() {
    if is_visible() {
        claim();
        follow_watches();
    } else {
        leave();
    }
}

fn on_peer(message: &str) {
    with_rank_change(|| {
        TAB.with_borrow_mut(|tab| match message.split_at_checked(1) {
            Some(("+", id)) => tab.newer_tabs.insert(id.into()),
            Some((_, id)) => tab.newer_tabs.remove(id),
            None => false,
        });
    });
}

fn with_rank_change(change: impl FnOnce()) {
    let polled = polls();
    change();
    if polls() != polled {
        follow_watches();
    }
}

fn schedule(delay: Duration, step: fn()) {
    let timer = set_timeout_with_handle(step, delay).ok();
    if let Some(previous) = TAB.with_borrow_mut(|tab| std::mem::replace(&mut tab.timer, timer)) {
        previous.clear();
    }
}

fn close() {
    TAB.with_borrow_mut(|tab| {
        tab.source.take().inspect(|source| source.close());
        tab.timer.take().inspect(|timer| timer.clear());
    });
}

fn open() {
    let watched = watches::prune();
    if watched.is_empty() || !is_visible() {
        return;
    }
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.extend_pairs(watched.iter().map(|url| ("watch", url))).extend_pairs(polls().then_some(("once", "true")));
    let Ok(source) = EventSource::new(&urls::under_base(&format!("{STREAM_PATH}?{}", query.finish()))) else { return };
    for event in ["hello", "update", "ping", "end", "signed-out", "error"] {
        _ = ON_EVENT.with(|listener| source.add_event_listener_with_callback(event, listener.as_ref().unchecked_ref()));
    }
    TAB.with_borrow_mut(|tab| tab.source = Some(source));
    schedule(SILENCE_LIMIT, retry);
}

fn on_event(event: Event) {
    schedule(SILENCE_LIMIT, retry);
    let data = data_of(&event);
    match event.type_().as_str() {
        "hello" if TAB.with_borrow(|tab| tab.build != data) => _ = window().location().reload(),
        "hello" => {
            TAB.with_borrow_mut(|tab| tab.failures = 0);
            set_connected(true);
        }
        "update" => {
            if let Ok(operation::Update { url, answer }) = serde_json::from_str(&data) {
                watches::publish(&url, answer);
            }
        }
        "end" => {
            close();
            schedule(POLL_INTERVAL, open);
        }
        "signed-out" => {
            close();
            call::sign_in_again();
        }
        "error" => retry(),
        _ => {}
    }
}

fn retry() {
    close();
    let failures = TAB.with_borrow_mut(|tab| {
        tab.failures += 1;
        tab.failures
    });
    // One failure is normal, when the page unloads or a proxy recycles the connection.
    if failures > 1 {
        set_connected(false);
        // EventSource hides the status. A plain request tells whether the session is over, and then leaves.
        leptos::task::spawn_local(async { _ = call::call(&GetViewer {}, &()).await });
    }
    schedule(FIRST_RETRY * 2u32.pow((failures - 1).min(MAX_DOUBLINGS)), open);
}

fn set_connected(connected: bool) {
    CONNECTED.with(|signal| signal.maybe_update(|current| std::mem::replace(current, connected) != connected));
}
