//! How health and machine counts look.

use leptos::prelude::*;
use model::{Counts, Health, HealthState};

use crate::{
    kit::{Glyph, Status, Tone},
    text,
};

/// Each state has a shape of its own, so that colour is never the only difference.
pub fn look(state: HealthState) -> (Tone, Glyph) {
    match state {
        HealthState::Down => (Tone::Bad, Glyph::CROSS_CIRCLE),
        HealthState::Stuck => (Tone::Warn, Glyph::BLOCKED),
        HealthState::Degraded => (Tone::Warn, Glyph::ALERT),
        HealthState::Unknown => (Tone::Neutral, Glyph::QUESTION),
        HealthState::Progressing => (Tone::Busy, Glyph::PROGRESS),
        HealthState::Paused => (Tone::Neutral, Glyph::PAUSE),
        HealthState::Healthy => (Tone::Good, Glyph::CHECK_CIRCLE),
    }
}

#[component]
pub fn HealthStatus(health: Health) -> impl IntoView {
    let (tone, glyph) = look(health.state);
    view! { <Status tone glyph word=health.word /> }
}

/// Available of desired. A shortfall takes the tone of its cause: expected during a change, a fault otherwise.
#[component]
pub fn ReplicaChip(counts: Counts, state: HealthState) -> impl IntoView {
    let is_short = counts.available.zip(counts.desired).is_some_and(|(available, desired)| available < desired);
    let tone = if is_short && state != HealthState::Healthy { look(state).0 } else { Tone::Neutral };
    let is_reported = counts.available.or(counts.desired).is_some();
    view! { <span class=if is_reported { tone.on("badge") } else { "px-1.5".into() }>{text::replicas(counts)}</span> }
}
