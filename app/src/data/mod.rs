//! How views reach operations.
//!
//! [`use_live`] answers a read while the server renders, hands that answer to the browser with the page,
//! and keeps it current over the tab's one stream. [`call`] runs any operation from the browser.
//! Both go through the public REST routes, so a page can do nothing that a script cannot.

mod boot;
mod call;
mod live;
mod stream;
mod watches;

pub use boot::{BOOT_ELEMENT, Backend, Boot, finish_hydration, load_boot, set_status, use_hydrated, use_now};
pub use call::{call, call_if_unchanged};
pub use live::{Live, use_live, use_live_when, use_rendered};
pub use stream::use_connected;
