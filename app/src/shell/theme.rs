//! Light, dark, or as the system prefers.

use leptos::prelude::*;

use crate::{data::use_hydrated, kit::Glyph, storage};

/// The document's inline script reads it too.
const STORAGE_KEY: &str = "capstan.theme";

#[derive(Clone, Copy, PartialEq)]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::System, Self::Light, Self::Dark];

    pub fn key(self) -> &'static str {
        ["system", "light", "dark"][self as usize]
    }

    pub fn glyph(self) -> Glyph {
        [Glyph::SCREEN, Glyph::SUN, Glyph::MOON][self as usize]
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

#[derive(Clone, Copy)]
pub struct ThemeChoice(RwSignal<Theme>);

impl ThemeChoice {
    pub fn new() -> Self {
        let theme = RwSignal::new(Theme::System);
        let hydrated = use_hydrated();
        Effect::new(move || {
            let stored = hydrated.get().then(|| storage::read(STORAGE_KEY)).flatten();
            if let Some(stored) = Theme::ALL.into_iter().find(|theme| Some(theme.key()) == stored.as_deref()) {
                theme.set(stored);
            }
        });
        Self(theme)
    }

    pub fn get(self) -> Theme {
        self.0.get()
    }

    pub fn set(self, theme: Theme) {
        self.0.set(theme);
        storage::write(STORAGE_KEY, theme.key());
        _ = document().document_element().map(|root| root.set_attribute("data-theme", theme.key()));
    }
}
