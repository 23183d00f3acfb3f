//! A cluster's facts and labels.

use leptos::prelude::*;
use model::ClusterDetail;

use super::Detail;
use crate::{
    kit::{Card, CopyButton},
    text::ABSENT,
    urls,
};

struct Fact {
    title: &'static str,
    /// Its name in "Copy …", for a value that people paste elsewhere.
    copied_as: Option<&'static str>,
    value: fn(&ClusterDetail) -> Option<String>,
}

const FACTS: [Fact; 10] = [
    Fact { title: "Name", copied_as: Some("name"), value: |detail| Some(detail.cluster.name.clone()) },
    Fact { title: "Namespace", copied_as: Some("namespace"), value: |detail| Some(detail.cluster.namespace.clone()) },
    Fact { title: "Class", copied_as: Some("class"), value: |detail| detail.cluster.cluster_class.clone() },
    Fact { title: "Provider", copied_as: None, value: provider },
    Fact { title: "Phase", copied_as: None, value: |detail| detail.cluster.phase.clone() },
    Fact {
        title: "Available",
        copied_as: None,
        value: |detail| Some(if detail.cluster.available { "Yes" } else { "No" }.into()),
    },
    Fact { title: "API server", copied_as: Some("API server"), value: |detail| detail.cluster.api_server.clone() },
    Fact { title: "Pods CIDR", copied_as: Some("pods CIDR"), value: |detail| detail.cluster.pods_cidr.clone() },
    Fact {
        title: "Services CIDR",
        copied_as: Some("services CIDR"),
        value: |detail| detail.cluster.services_cidr.clone(),
    },
    Fact { title: "UID", copied_as: Some("UID"), value: |detail| Some(detail.uid.clone()) },
];

fn provider(detail: &ClusterDetail) -> Option<String> {
    let provider = detail.cluster.provider.as_ref()?;
    Some(detail.infrastructure_kind.as_ref().map_or_else(|| provider.clone(), |kind| format!("{provider} ({kind})")))
}

#[component]
pub fn Facts(detail: Detail) -> impl IntoView {
    let fact = move |Fact { title, copied_as, value }| {
        let value = Memo::new(move |_| value(&detail.read()));
        let shown = move || match value.get() {
            None => view! { <span class="text-muted">{ABSENT}</span> }.into_any(),
            Some(text) => view! {
                <span class="min-w-0 py-1.5 wrap-anywhere">{text.clone()}</span>
                {copied_as.map(|what| view! { <span class="flex no-js:hidden"><CopyButton text what /></span> })}
            }
            .into_any(),
        };
        view! {
            <div class="flex min-h-8 items-center">
                <dt class="w-26 shrink-0 text-muted">{title}</dt>
                <dd class="flex min-w-0 items-center gap-0.5">{shown}</dd>
            </div>
        }
    };
    view! {
        <Card title="Facts">
            <dl class="grid gap-x-4 px-4 py-2 md:grid-flow-col md:grid-cols-[3fr_4fr] md:grid-rows-[repeat(5,auto)]">
                {FACTS.into_iter().map(fact).collect_view()}
            </dl>
        </Card>
    }
}

#[component]
pub fn Labels(detail: Detail) -> impl IntoView {
    let labels = Memo::new(move |_| {
        let mut labels = detail.read().cluster.labels.clone();
        labels.retain(|key, _| !model::spec::is_system_label(key));
        labels
    });
    let label = |(key, value): (String, String)| {
        let label = format!("{key}={value}");
        let href = urls::with_query(&urls::fleet(), &[("q", &label)]);
        view! { <a class="badge neutral py-0.5 font-normal wrap-anywhere hover:bg-accent-soft hover:text-accent" href=href>{label}</a> }
    };
    view! {
        <Card title="Labels">
            <div class="flex flex-wrap gap-1.5 px-4 py-3 text-muted">
                {move || labels.get().into_iter().map(label).collect_view()}
                {move || labels.read().is_empty().then_some("It has no labels.")}
            </div>
        </Card>
    }
}
