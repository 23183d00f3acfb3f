//! A cluster's two pages, and what they share.

mod conditions;
mod facts;
mod machines;
mod overview;
mod timeline;

use std::sync::Arc;

use leptos::prelude::*;
use leptos_router::{LazyRoute, lazy_route};
use model::{ClusterDetail, Health, HealthState, Timestamp, operation::GetCluster, supervisor_title};

use super::{Parameters, for_each_path};
use crate::{
    data::{use_live, use_now},
    kit::{Glyph, Loaded, Notice, Tone},
    recent::{self, ClusterId},
    shell::use_session,
    text,
};

type Detail = Memo<Arc<ClusterDetail>>;

pub struct ClusterRoute;

#[lazy_route]
impl LazyRoute for ClusterRoute {
    fn data() -> Self {
        Self
    }

    fn view(_this: Self) -> AnyView {
        for_each_path(|parameter| follow(parameter, overview::page))
    }
}

pub struct TimelineRoute;

#[lazy_route]
impl LazyRoute for TimelineRoute {
    fn data() -> Self {
        Self
    }

    fn view(_this: Self) -> AnyView {
        for_each_path(|parameter| follow(parameter, timeline::page))
    }
}

/// Follows the cluster in the path, and records it for Continue.
fn follow(parameter: Parameters, page: fn(ClusterId, Detail) -> AnyView) -> AnyView {
    let [supervisor, namespace, name] = ["supervisor", "namespace", "name"].map(parameter);
    let gone = format!("{name} is gone");
    let id = StoredValue::new(ClusterId { supervisor, namespace, name });
    let live = use_live(move || {
        let ClusterId { supervisor, namespace, name } = id.get_value();
        GetCluster { name, supervisor: Some(supervisor), namespace: Some(namespace) }
    });
    let exists = Memo::new(move |_| match live.problem() {
        Some(problem) => (problem.status == 404).then_some(false),
        None => live.data().map(|_| true),
    });
    let session = use_session();
    Effect::new(move || {
        if let (Some(viewer), Some(exists)) = (session.viewer_id(), exists.get()) {
            recent::record(&viewer, &id.read_value(), exists);
        }
    });
    view! { <Loaded live gone let:detail>{page(id.get_value(), detail)}</Loaded> }.into_any()
}

fn whereabouts(id: &ClusterId) -> String {
    format!("Cluster in {} on {}", id.namespace, supervisor_title(&id.supervisor))
}

/// What a state means for the tenant, and whether someone has to act.
fn meaning(health: &Health) -> &'static str {
    match health.state {
        HealthState::Down => "Its control plane does not answer.",
        HealthState::Stuck => "A change cannot finish until someone acts.",
        HealthState::Degraded => "It is serving, with machines missing.",
        HealthState::Unknown => "Cluster API has reported nothing to judge by.",
        HealthState::Progressing => "A change is under way.",
        HealthState::Paused => "It is waiting on purpose.",
        HealthState::Healthy => "It is serving, and no change is under way.",
    }
}

/// How long ago, with the exact time on hover.
fn ago(time: Option<Timestamp>, suffix: &'static str) -> AnyView {
    let Some(time) = time else { return text::ABSENT.into_any() };
    let now = use_now();
    let exact = time.to_string();
    view! { <time datetime=exact.clone() title=exact>{move || text::age(time, now.get()) + suffix}</time> }.into_any()
}

/// What makes the page less than the whole truth.
#[component]
fn Caveats(detail: Detail) -> impl IntoView {
    let stale_since = Memo::new(move |_| detail.read().cluster.stale_since);
    let gaps = Memo::new(move |_| detail.read().gaps.clone());
    let stale = |since| {
        view! {
            <Notice tone=Tone::Warn glyph=Glyph::CLOCK title="Stale">
                "Its supervisor cannot be read. This is how things stood "{ago(Some(since), " ago.")}
            </Notice>
        }
    };
    view! {
        {move || stale_since.get().map(stale)}
        {move || gaps.get().into_iter().map(|gap| view! { <Notice>{gap}</Notice> }).collect_view()}
    }
}
