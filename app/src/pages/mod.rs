//! One module per route.

mod cluster;
mod fleet;
mod sign_in;
mod supervisor;

pub use cluster::{ClusterRoute, TimelineRoute};
pub use fleet::FleetPage;
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
pub use sign_in::SignInPage;
pub use supervisor::SupervisorRoute;

/// Gives a parameter of the path by its name.
type Parameters<'a> = &'a dyn Fn(&str) -> String;

/// Draws a page afresh for other path parameters. The router would keep it, with the last one's data and state.
fn for_each_path(page: fn(Parameters) -> AnyView) -> AnyView {
    let parameters = use_params_map();
    let draw = move |_| untrack(|| page(&|name| parameters.read().get(name).unwrap_or_default()));
    view! { <For each=move || [parameters.read().to_query_string()] key=Clone::clone children=draw /> }.into_any()
}
