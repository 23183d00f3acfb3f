//! What a page says when something is amiss or absent.

use leptos::prelude::*;

use super::{Glyph, Icon, Tone};

/// Add `attr:role="alert"` to one that answers what the user has just done.
#[component]
pub fn Notice(
    #[prop(optional)] tone: Tone,
    #[prop(optional)] glyph: Option<Glyph>,
    #[prop(optional, into)] title: Option<String>,
    children: Children,
) -> impl IntoView {
    view! {
        <div class=tone.on("notice")>
            <Icon glyph=glyph.unwrap_or(tone.glyph()) />
            <div class="min-w-0 flex-1">
                {title.map(|title| view! { <strong class="mr-2 font-semibold">{title}</strong> })}
                {children()}
            </div>
        </div>
    }
}

#[component]
pub fn EmptyState(
    glyph: Glyph,
    #[prop(optional)] tone: Tone,
    #[prop(into)] title: String,
    /// It is all that the page shows, so its title is the page's heading.
    #[prop(optional)]
    whole_page: bool,
    children: Children,
) -> impl IntoView {
    let heading = match whole_page {
        true => view! { <h1 class="text-xl font-semibold tracking-tight">{title}</h1> }.into_any(),
        false => view! { <h2 class="text-base font-semibold">{title}</h2> }.into_any(),
    };
    view! {
        <div class="mx-auto flex max-w-xl flex-col items-center gap-2 px-4 py-14 text-center wrap-anywhere">
            <span class=tone.on("mb-1 rounded-xl bg-(--tone-soft) p-3 text-(--tone)")><Icon glyph class="size-6" /></span>
            {heading}
            <div class="flex flex-col items-center gap-4 text-pretty text-muted">{children()}</div>
        </div>
    }
}
