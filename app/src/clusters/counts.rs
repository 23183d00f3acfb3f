//! Counts by health, each of them a filter.

use leptos::prelude::*;
use model::{HealthCounts, HealthState};

use super::look;
use crate::{
    kit::{Glyph, Icon, Tone},
    listing::Listing,
    text,
};

#[component]
pub fn HealthFilters(listing: Listing, counts: Memo<HealthCounts>, #[prop(optional)] compact: bool) -> impl IntoView {
    let chosen = Memo::new(move |_| {
        listing.get("health").unwrap_or_default().split(',').filter_map(HealthState::from_key).collect::<Vec<_>>()
    });
    let filter = move |state: Option<HealthState>| {
        let (tone, glyph) = state.map_or((Tone::Neutral, Glyph::GRID), look);
        let count = Memo::new(move |_| state.map_or(counts.get().total(), |state| counts.get().of(state)));
        let is_chosen = move || chosen.with(|chosen| state.map_or(chosen.is_empty(), |state| chosen.contains(&state)));
        // Choosing the one chosen state again lets go of it.
        let key = move || state.filter(|state| *chosen.read() != [*state]).map_or("", HealthState::key);
        view! {
            <a
                class=move || if count.get() == 0 { "none".into() } else { tone.on("some") }
                href=move || listing.href(&[("health", key())])
                aria-current=move || is_chosen().then_some("true")
                data-noscroll
            >
                <span><Icon glyph />{state.map_or("All", HealthState::word)}</span>
                " "
                <b>{move || text::grouped(count.get())}</b>
            </a>
        }
    };
    view! {
        <nav class=if compact { "counts compact" } else { "counts tiled" } aria-label="Filter by health" data-health-counts>
            {filter(None)}
            {HealthState::ALL.into_iter().map(Some).map(filter).collect_view()}
        </nav>
    }
}
