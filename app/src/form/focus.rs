//! Moves the keyboard's focus.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// Focuses the first element that matches.
pub fn first(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        _ = element.unchecked_ref::<HtmlElement>().focus();
    }
}

/// Focuses an element once the changes made so far have been drawn.
pub fn soon(id: String) {
    // Views update in microtasks, which all run before a timer does.
    set_timeout(move || first(&format!("[id='{id}']")), std::time::Duration::ZERO);
}
