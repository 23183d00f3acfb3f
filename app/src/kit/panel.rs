//! A panel at the side of a list. What it shows is in the URL, so it survives a reload and Back closes it.

use std::sync::Arc;

use leptos::{html, prelude::*};
use leptos_router::{NavigateOptions, hooks::use_navigate};

use super::{Glyph, Icon};
use crate::{data::use_hydrated, form::each, listing::Listing};

/// One parameter of the page's query, such as `edit=ops` or `new=group`.
#[derive(Clone, Copy)]
pub struct Panel {
    listing: Listing,
    parameter: &'static str,
    value: Memo<Option<String>>,
    navigate: Callback<String>,
}

impl Panel {
    pub fn new(listing: Listing, parameter: &'static str) -> Self {
        let navigate = use_navigate();
        let navigate = Callback::new(move |url: String| {
            navigate(&url, NavigateOptions { resolve: false, scroll: false, ..NavigateOptions::default() });
        });
        Self { listing, parameter, value: Memo::new(move |_| listing.get(parameter)), navigate }
    }

    /// None while it is closed.
    pub fn value(self) -> Option<String> {
        self.value.get()
    }

    /// The URL that opens it. Give the link `data-noscroll`, so that the list stays where it is.
    pub fn href(self, value: &str) -> String {
        self.listing.href_in_place(self.parameter, value)
    }

    pub fn open(self, value: &str) {
        self.navigate.run(untrack(|| self.href(value)));
    }

    /// Does nothing once the page has been left.
    pub fn close(self) {
        if self.value.try_get_untracked().flatten().is_some() {
            self.navigate.run(untrack(|| self.href("")));
        }
    }
}

/// `<SidePanel panel title=|name| format!("Edit {name}") let:name>`. Its children are drawn afresh for each value.
#[component]
pub fn SidePanel<V: IntoView + 'static>(
    panel: Panel,
    title: fn(&str) -> String,
    children: impl Fn(String) -> V + Send + Sync + 'static,
) -> impl IntoView {
    side_panel(panel, title, Arc::new(move |value| children(value).into_any()))
}

/// Not generic, so that it is in the WASM once.
fn side_panel(panel: Panel, title: fn(&str) -> String, body: Arc<dyn Fn(String) -> AnyView + Send + Sync>) -> AnyView {
    let (dialog, hydrated) = (NodeRef::<html::Dialog>::new(), use_hydrated());
    let is_open = Memo::new(move |_| panel.value().is_some());
    Effect::new(move || match (is_open.get(), dialog.get().filter(|_| hydrated.get())) {
        (true, Some(dialog)) => queue_microtask(move || {
            // The server can draw it open, but only a script can make it modal.
            _ = dialog.remove_attribute("open");
            _ = dialog.show_modal();
        }),
        (false, Some(dialog)) => dialog.close(),
        (_, None) => {}
    });
    // The event comes late, by when the panel may have been opened again.
    let closed = move |_| _ = dialog.try_get_untracked().flatten().filter(|it| !it.open()).map(|_| panel.close());
    let content = move |value: String| {
        view! {
            <div class="flex items-center justify-between gap-2 border-b py-2 pr-2 pl-5">
                <h2 class="truncate text-base font-semibold">{title(&value)}</h2>
                <a class="button ghost" href=move || panel.href("") aria-label="Close" data-noscroll>
                    <Icon glyph=Glyph::CLOSE />
                </a>
            </div>
            <div class="panel-body">{body(value)}</div>
        }
        .into_any()
    };
    view! {
        <dialog
            class="panel"
            open=is_open.get_untracked()
            aria-label=move || panel.value().map(|value| title(&value))
            node_ref=dialog
            on:close=closed
        >
            {each(move || panel.value().into_iter().collect(), content)}
        </dialog>
    }
    .into_any()
}
