//! Which page each path shows.

use leptos::prelude::*;
use leptos_meta::provide_meta_context;
use leptos_router::{
    components::{FlatRoutes, Route, Router},
    path,
};
use model::Problem;

use crate::{
    kit::{ProblemState, Toaster, provide_toasts},
    urls,
};

#[component]
pub fn App() -> impl IntoView {
    provide_meta_context();
    provide_toasts();
    view! {
        <Router base=urls::base()>
            <FlatRoutes fallback=NotFound>
                <Route path=path!("/") view=NotFound />
            </FlatRoutes>
            <Toaster />
        </Router>
    }
}

#[component]
fn NotFound() -> impl IntoView {
    view! { <ProblemState problem=Problem::new(404, "There is no page at this address.") /> }
}
