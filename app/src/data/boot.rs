//! What passes from the server's render to the browser, so that both draw the same page.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use leptos::prelude::*;
use model::{Timestamp, operation::Answer};
use serde::{Deserialize, Serialize};

use super::{stream, watches};
use crate::urls;

/// The id of the JSON block that holds [`Boot`].
pub const BOOT_ELEMENT: &str = "capstan-boot";

#[derive(Serialize, Deserialize)]
pub struct Boot {
    pub base: String,
    pub build: String,
    pub now: Timestamp,
    /// By the operation's URL.
    pub answers: BTreeMap<String, Answer>,
}

/// The server's handle to the service, in context while it renders a page for one caller.
#[derive(Clone)]
pub struct Backend {
    pub now: Timestamp,
    pub read: Arc<dyn Fn(&str) -> Answer + Send + Sync>,
    pub set_status: Arc<dyn Fn(u16) + Send + Sync>,
}

thread_local! {
    static NOW: ArcRwSignal<Timestamp> = ArcRwSignal::default();
    static HYDRATED: ArcRwSignal<bool> = ArcRwSignal::default();
}

/// The server's time, ticking once hydrated. Ages count from it, whatever the browser's clock says.
pub fn use_now() -> Signal<Timestamp> {
    match use_context::<Backend>() {
        Some(backend) => Signal::stored(backend.now),
        None => NOW.with(Clone::clone).into(),
    }
}

/// False on the server and until the whole page is interactive.
pub fn use_hydrated() -> Signal<bool> {
    HYDRATED.with(Clone::clone).into()
}

/// Sets the status of the page that the server is rendering.
pub fn set_status(status: u16) {
    if let Some(backend) = use_context::<Backend>() {
        (backend.set_status)(status);
    }
}

/// Reads the page's [`Boot`]. The browser calls it before hydrating.
pub fn load_boot() -> Option<()> {
    let boot: Boot = serde_json::from_str(&document().get_element_by_id(BOOT_ELEMENT)?.text_content()?).ok()?;
    urls::set_base(boot.base);
    NOW.with(|now| now.set(boot.now));
    watches::seed(boot.answers);
    stream::expect_build(boot.build);
    Some(())
}

/// Lets the page change. Until hydration is over, it has to stay as the server drew it.
pub fn finish_hydration() {
    let skew = NOW.with(|now| now.get_untracked().as_millisecond()) - js_sys::Date::now() as i64;
    let tick = move || {
        if let Ok(time) = Timestamp::from_millisecond(js_sys::Date::now() as i64 + skew) {
            NOW.with(|now| now.set(time));
        }
    };
    set_interval(tick, Duration::from_secs(1));
    stream::start();
    HYDRATED.with(|hydrated| hydrated.set(true));
    // After the effects that the line above has queued, so that fields are enabled by then.
    let mark = || _ = document().document_element().map(|root| root.set_attribute("data-hydrated", ""));
    set_timeout(mark, Duration::ZERO);
}
