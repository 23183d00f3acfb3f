//! States, shown as icon, word and colour.

use leptos::prelude::*;

use super::{Glyph, Icon};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tone {
    #[default]
    Neutral,
    Good,
    Warn,
    Bad,
    Busy,
}

impl Tone {
    /// Adds the class that sets `--tone` and `--tone-soft`.
    pub fn on(self, classes: &str) -> String {
        [classes, ["neutral", "good", "warn", "bad", "busy"][self as usize]].join(" ")
    }

    pub fn glyph(self) -> Glyph {
        [Glyph::INFO, Glyph::CHECK_CIRCLE, Glyph::ALERT, Glyph::CROSS_CIRCLE, Glyph::PROGRESS][self as usize]
    }
}

#[component]
pub fn Status(tone: Tone, glyph: Glyph, #[prop(into)] word: String) -> impl IntoView {
    view! { <span class=tone.on("status")><Icon glyph />{word}</span> }
}

#[component]
pub fn Badge(#[prop(optional)] tone: Tone, children: Children) -> impl IntoView {
    view! { <span class=tone.on("badge")>{children()}</span> }
}
