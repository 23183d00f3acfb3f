//! Control flow for views that hold fields. A view is built once per key, so typing in it is never interrupted.

use std::sync::Arc;

use leptos::prelude::*;

/// One view for each key.
pub fn each(
    keys: impl Fn() -> Vec<String> + Send + Sync + 'static,
    view: impl Fn(String) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    keyed(Memo::new(move |_| keys()), Arc::new(view))
}

/// One view for each position in a list.
pub fn repeat(
    count: impl Fn() -> usize + Send + Sync + 'static,
    view: impl Fn(usize) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let positions = move || (0..count()).map(|position| position.to_string()).collect();
    each(positions, move |position| view(position.parse().unwrap_or_default()))
}

/// A view that exists only while the condition holds.
pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    view: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    repeat(move || condition().into(), move |_| view())
}

/// Not generic, so that the WASM holds one copy of `For`.
fn keyed(keys: Memo<Vec<String>>, view: Arc<dyn Fn(String) -> AnyView + Send + Sync>) -> AnyView {
    view! { <For each=move || keys.get() key=String::clone children=move |key| untrack(|| view(key)) /> }.into_any()
}
