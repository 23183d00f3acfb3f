//! Which page each path shows.

use leptos::prelude::*;
use leptos_router::{
    Lazy,
    components::{FlatRoutes, Route, Router},
    hooks::use_location,
    path,
};
use model::Problem;

use crate::{
    account::AccountRoute,
    create::CreateClusterRoute,
    kit::{ProblemState, provide_toasts},
    pages::{ClusterRoute, FleetPage, SignInPage, SupervisorRoute, TimelineRoute},
    settings,
    shell::Shell,
    urls,
};

#[component]
pub fn App() -> impl IntoView {
    provide_toasts();
    view! { <Router base=urls::base()><Frame /></Router> }
}

/// Signing in and out both load a new document, so whether there is a shell is decided once.
#[component]
fn Frame() -> impl IntoView {
    match use_location().pathname.get_untracked().trim_end_matches('/') == urls::sign_in(None) {
        true => view! { <Pages /> }.into_any(),
        false => view! { <Shell><Pages /></Shell> }.into_any(),
    }
}

#[component]
fn Pages() -> impl IntoView {
    view! {
        <FlatRoutes fallback=NotFound>
            <Route path=path!("/") view=FleetPage />
            <Route path=path!("/login") view=SignInPage />
            <Route path=path!("/s/:supervisor") view={Lazy::<SupervisorRoute>::new()} />
            <Route path=path!("/s/:supervisor/create") view={Lazy::<CreateClusterRoute>::new()} />
            <Route path=path!("/s/:supervisor/clusters/:namespace/:name") view={Lazy::<ClusterRoute>::new()} />
            <Route path=path!("/s/:supervisor/clusters/:namespace/:name/timeline") view={Lazy::<TimelineRoute>::new()} />
            <Route path=path!("/account") view={Lazy::<AccountRoute>::new()} />
            <Route path=path!("/settings") view=settings::SettingsPage />
            <Route path=path!("/settings/users") view={Lazy::<settings::SectionRoute>::new()} />
            <Route path=path!("/settings/groups") view={Lazy::<settings::SectionRoute>::new()} />
            <Route path=path!("/settings/policies") view={Lazy::<settings::SectionRoute>::new()} />
            <Route path=path!("/settings/simulator") view={Lazy::<settings::SectionRoute>::new()} />
            <Route path=path!("/settings/projects") view={Lazy::<settings::SectionRoute>::new()} />
            <Route path=path!("/settings/audit") view={Lazy::<settings::SectionRoute>::new()} />
            <Route path=path!("/settings/licence") view={Lazy::<settings::SectionRoute>::new()} />
            <Route path=path!("/settings/kubeconfigs") view={Lazy::<settings::SectionRoute>::new()} />
            <Route path=path!("/settings/sites") view={Lazy::<settings::SectionRoute>::new()} />
        </FlatRoutes>
    }
}

#[component]
fn NotFound() -> impl IntoView {
    view! { <ProblemState problem=Problem::new(404, "There is no page at this address.") /> }
}
