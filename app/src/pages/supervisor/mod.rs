//! A supervisor's overview: its header and tabs.

mod actions;
mod summary;

use std::sync::Arc;

use leptos::prelude::*;
use leptos_router::{LazyRoute, lazy_route};
use model::{SupervisorRow, SupervisorSummary, operation::GetSupervisorSummary, supervisor_title};

use self::actions::{Continue, RefreshCache};
use super::for_each_path;
use crate::{
    clusters::CreateButton,
    data::use_live,
    kit::{Badge, Icon, Loaded, PageHeader, Status, Tabs},
    listing::Listing,
    supervisors::{label_glyph, state_look},
    urls,
};

struct Tab {
    /// Its value of `?tab=`.
    key: &'static str,
    title: &'static str,
    panel: fn(Listing, Memo<Arc<SupervisorSummary>>) -> AnyView,
}

/// The first also opens for any value of `?tab=` that is not here.
const TABS: &[Tab] = &[Tab { key: "summary", title: "Summary", panel: summary::panel }];

pub struct SupervisorRoute;

#[lazy_route]
impl LazyRoute for SupervisorRoute {
    fn data() -> Self {
        Self
    }

    fn view(_this: Self) -> AnyView {
        for_each_path(|parameter| page(parameter("supervisor")))
    }
}

fn page(name: String) -> AnyView {
    let listing = Listing::new(urls::supervisor(&name));
    let live = use_live(move || GetSupervisorSummary {
        supervisor: name.clone(),
        q: listing.get("q"),
        health: listing.get("health"),
        sort: listing.get("sort"),
        limit: None,
        offset: listing.offset(),
    });
    view! { <Loaded live gone="This supervisor is gone" let:summary><Overview listing summary /></Loaded> }.into_any()
}

#[component]
fn Overview(listing: Listing, summary: Memo<Arc<SupervisorSummary>>) -> impl IntoView {
    let supervisor = Memo::new(move |_| summary.read().supervisor.clone());
    let url = urls::supervisor(&supervisor.read_untracked().name);
    let tabs = TABS.iter().map(|tab| (tab.title, urls::with_query(&url, &[("tab", tab.key)]))).collect();
    let open = Memo::new(move |_| {
        TABS.iter().position(|tab| Some(tab.key) == listing.get("tab").as_deref()).unwrap_or_default()
    });
    view! {
        <Header supervisor />
        <Tabs label="Supervisor" tabs current=Signal::derive(move || TABS[open.get()].title) />
        {move || {
            let panel = TABS[open.get()].panel;
            untrack(|| panel(listing, summary))
        }}
    }
}

#[component]
fn Header(supervisor: Memo<SupervisorRow>) -> impl IntoView {
    let name = supervisor.read_untracked().name.clone();
    let badges = move || {
        let SupervisorRow { label, state, .. } = supervisor.get();
        let (tone, glyph, word) = state_look(state);
        let icon = view! { <Icon glyph=label_glyph(label.as_deref()) class="size-3.5" /> };
        view! {
            {label.map(|label| view! { <Badge>{icon}{label}</Badge> })}
            <Status tone glyph word />
        }
    };
    let facts = move || {
        let SupervisorRow { site, server, api_version, .. } = supervisor.get();
        let api_version = api_version.map(|version| format!("Cluster API {version}"));
        [server, site, api_version].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    };
    let title = supervisor_title(&name).to_owned();
    let can_refresh = Memo::new(move |_| supervisor.read().can.refresh);
    let actions = move || {
        view! {
            <Continue />
            {move || can_refresh.get().then(|| view! { <RefreshCache supervisor=name.clone() /> })}
            <CreateButton supervisors=Memo::new(move |_| vec![supervisor.get()]) />
        }
    };
    view! { <PageHeader title badges=move || badges actions>{facts}</PageHeader> }
}
