//! The wizard that creates a topology cluster.

mod basics;
mod classes;
mod draft;
mod machines;
mod network;
mod overrides;
mod page;
mod project;
mod review;
mod spec;
mod state;
mod step;
mod summary;

use leptos::prelude::*;
use leptos_router::{LazyRoute, hooks::use_params_map, lazy_route};
use model::access::Action;

use crate::{form::each, settings::only_with};

pub struct CreateClusterRoute;

#[lazy_route]
impl LazyRoute for CreateClusterRoute {
    fn data() -> Self {
        Self
    }

    fn view(_this: Self) -> AnyView {
        only_with(Some(Action::ClusterCreate), || {
            let parameters = use_params_map();
            // Each supervisor has its own draft, so the wizard starts afresh for another one.
            each(move || parameters.read().get("supervisor").into_iter().collect(), page::page)
        })
    }
}
