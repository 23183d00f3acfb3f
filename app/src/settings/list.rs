//! The searchable, paged table that a section shows its records in.

use std::sync::Arc;

use leptos::prelude::*;
use model::{Page, access::Action};

use crate::{
    form::when,
    kit::{EmptyState, Glyph, Icon, LinkButton, Panel, Table, Variant, headings, keyed_rows},
    listing::{Listing, Pager, SearchForm},
    shell::use_session,
    text,
};

const NAMES_SHOWN: usize = 3;

#[derive(Clone, Copy)]
pub struct Records {
    /// Names the table, as in "Groups".
    pub title: &'static str,
    pub noun: &'static str,
    pub glyph: Glyph,
    /// Names the search field, and says what it looks at.
    pub search: (&'static str, &'static str),
    pub columns: &'static [&'static str],
    /// What to say while there is none.
    pub when_empty: &'static str,
}

impl Records {
    pub fn table<T: Clone + PartialEq + Send + Sync + 'static>(
        self,
        listing: Listing,
        page: Memo<Arc<Page<T>>>,
        key: fn(&T) -> String,
        row: impl Fn(Memo<T>) -> AnyView + Clone + Send + Sync + 'static,
    ) -> AnyView {
        let items = Memo::new(move |_| page.read().items.clone());
        let (total, is_empty) =
            (Signal::derive(move || page.read().total), Memo::new(move |_| items.read().is_empty()));
        self.card(listing, total, is_empty, Arc::new(move || keyed_rows(items, key, row.clone())))
    }

    fn card(self, listing: Listing, total: Signal<usize>, is_empty: Memo<bool>, rows: ChildrenFn) -> AnyView {
        let table = move || {
            let rows = rows.clone();
            view! {
                <Table label=self.title head=headings(self.columns)>{rows()}</Table>
                <Pager listing total noun=self.noun />
            }
            .into_any()
        };
        let empty = move || match listing.get("q").is_some() || total.get() > 0 {
            true => view! {
                <EmptyState glyph=Glyph::SEARCH title=format!("No {} matches", self.noun)>
                    <LinkButton href=listing.href(&[("q", "")])>"Show all"</LinkButton>
                </EmptyState>
            }
            .into_any(),
            false => view! {
                <EmptyState glyph=self.glyph title=format!("No {} yet", text::plural(self.noun))>
                    <p>{self.when_empty}</p>
                </EmptyState>
            }
            .into_any(),
        };
        view! {
            <div class="card">
                <div class="flex border-b px-4 py-3">
                    <SearchForm listing label=self.search.0 placeholder=self.search.1 />
                </div>
                {when(move || !is_empty.get(), table)}
                {move || is_empty.get().then(empty)}
            </div>
        }
        .into_any()
    }
}

/// Whether a row's `can` names the action.
pub fn holds(can: &[String], action: Action) -> bool {
    can.iter().any(|name| name == action.name())
}

/// Opens the panel for a new record, for those who may make one.
pub fn create_button(panel: Panel, noun: &'static str, action: Action) -> AnyView {
    let session = use_session();
    let button = move || {
        let href = Signal::derive(move || panel.href(noun));
        view! { <LinkButton href variant=Variant::Primary icon=Glyph::PLUS>{format!("Create {noun}")}</LinkButton> }
            .into_any()
    };
    when(move || session.may(action), button)
}

/// An icon in a row's last cell, `<td class="row-actions">`, named "`verb` `target`".
pub fn row_link(glyph: Glyph, verb: &'static str, target: &str, href: Signal<String>) -> AnyView {
    let label = format!("{verb} {target}");
    view! { <a class="button ghost" href=href aria-label=label title=verb data-noscroll><Icon glyph /></a> }.into_any()
}

/// The first few of a cell's names.
pub fn some_names(names: &[String]) -> AnyView {
    let badge = |name: &String| view! { <span class="badge neutral mr-1">{name.clone()}</span> };
    let rest = names.get(NAMES_SHOWN..).filter(|rest| !rest.is_empty());
    view! {
        {names.is_empty().then_some(text::ABSENT)}
        {names.iter().take(NAMES_SHOWN).map(badge).collect_view()}
        {rest.map(|rest| view! { <span class="text-xs" title=rest.join(", ")>{format!("+{}", rest.len())}</span> })}
    }
    .into_any()
}
