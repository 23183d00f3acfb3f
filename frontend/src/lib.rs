//! The hydration entry.
#![cfg(target_arch = "wasm32")]
#![recursion_limit = "256"]

use leptos::{mount::hydrate_from_async, prelude::document, task};

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    let (Some(()), Some(body)) = (app::data::load_boot(), document().body()) else { return };
    _ = any_spawner::Executor::init_wasm_bindgen();
    task::spawn_local(async move {
        hydrate_from_async(body, app::App).await.forget();
        app::data::finish_hydration();
    });
}
