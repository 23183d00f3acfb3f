//! The blocks that give a page its shape.

use leptos::prelude::*;

use super::Tone;

/// Names the browser's tab.
#[component]
pub fn PageTitle(#[prop(into)] text: Signal<String>) -> impl IntoView {
    let title = move || format!("{} · Capstan", text.get());
    // As plain text: the server writes the head last, by when the page's signals may be gone.
    #[cfg(feature = "ssr")]
    drop(view! { <leptos_meta::Title text=untrack(title) /> });
    Effect::new(move || document().set_title(&title()));
}

/// The page's heading, which names the browser's tab too. The shell draws the breadcrumbs above it from the URL.
#[component]
pub fn PageHeader(
    #[prop(into)] title: Signal<String>,
    #[prop(optional, into)] badges: Option<ViewFnOnce>,
    #[prop(optional, into)] actions: Option<ViewFnOnce>,
    /// The line under the heading.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    view! {
        <PageTitle text=title />
        <header class="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
            <div class="min-w-0 flex-1 basis-56">
                <div class="flex min-h-8 flex-wrap items-center gap-x-2.5">
                    <h1 class="text-xl font-semibold tracking-tight wrap-anywhere">{move || title.get()}</h1>
                    {badges.map(ViewFnOnce::run)}
                </div>
                <div class="text-muted wrap-anywhere">{children.map(|children| children())}</div>
            </div>
            <div class="flex flex-wrap items-center gap-2 empty:hidden">{actions.map(ViewFnOnce::run)}</div>
        </header>
    }
}

/// A titled region. Its children bring their own padding, so that a table can reach the edges.
#[component]
pub fn Card(
    title: &'static str,
    /// Stands opposite the title.
    #[prop(optional, into)]
    aside: Option<ViewFnOnce>,
    children: Children,
) -> impl IntoView {
    view! {
        <section class="card" aria-label=title>
            <div class="flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-1 border-b px-4 py-1.5">
                <h2 class="font-semibold">{title}</h2>
                {aside.map(ViewFnOnce::run)}
            </div>
            {children()}
        </section>
    }
}

/// One figure, with what explains it underneath.
#[component]
pub fn Tile(label: &'static str, value: String, children: Children) -> impl IntoView {
    view! {
        <div class="card flex flex-col gap-1.5 px-4 py-3" role="group" aria-label=label>
            <div class="text-xs font-medium text-muted">{label}</div>
            <div class="text-xl font-semibold tracking-tight tabular-nums wrap-anywhere">{value}</div>
            <div class="flex flex-col gap-1.5 text-xs text-muted">{children()}</div>
        </div>
    }
}

/// A bar for a share that the text beside it states.
#[component]
pub fn Gauge(part: u64, whole: u64, tone: Tone) -> impl IntoView {
    let percent = (part as f64 * 100.0 / whole.max(1) as f64).min(100.0) as u32;
    view! {
        <svg class=tone.on("h-1.5 w-full rounded-full bg-line fill-(--tone)") aria-hidden="true">
            <rect width=format!("{percent}%") height="100%" />
        </svg>
    }
}

/// Tabs are links, since the open one is in the URL.
#[component]
pub fn Tabs(
    label: &'static str,
    /// The title and URL of each.
    tabs: Vec<(&'static str, String)>,
    /// The title of the open one.
    #[prop(into)]
    current: Signal<&'static str>,
) -> impl IntoView {
    let tab = move |(title, href): (&'static str, String)| {
        view! { <a class="tab" href=href aria-current=move || (current.get() == title).then_some("page")>{title}</a> }
    };
    view! { <nav class="flex flex-wrap gap-x-5 border-b" aria-label=label>{tabs.into_iter().map(tab).collect_view()}</nav> }
}
