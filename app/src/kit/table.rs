//! Dense tables, which scroll sideways by themselves on a narrow screen.

use std::collections::BTreeMap;

use leptos::prelude::*;

/// `head` is the heading cells, and the children are the rows.
#[component]
pub fn Table(label: &'static str, head: AnyView, children: Children) -> impl IntoView {
    view! {
        <div class="scroller" tabindex="0" role="group" aria-label=label>
            <table class="data-table" aria-label=label>
                <thead><tr>{head}</tr></thead>
                <tbody>{children()}</tbody>
            </table>
        </div>
    }
}

pub fn headings(titles: &[&'static str]) -> AnyView {
    titles.iter().map(|&title| view! { <th scope="col">{title}</th> }).collect_view().into_any()
}

/// Draws each item once and hands it a memo, so that an update touches only the rows that changed.
pub fn keyed_rows<T: Clone + PartialEq + Send + Sync + 'static>(
    items: Memo<Vec<T>>,
    key: fn(&T) -> String,
    row: impl Fn(Memo<T>) -> AnyView + Clone + Send + 'static,
) -> AnyView {
    let positions = Memo::new(move |_| items.read().iter().map(key).zip(0..).collect::<BTreeMap<String, usize>>());
    let child = move |first: T| {
        let id = key(&first);
        row(Memo::new(move |last: Option<&T>| {
            let position = positions.read().get(&id).copied();
            let current = position.and_then(|position| items.read().get(position).cloned());
            current.unwrap_or_else(|| last.unwrap_or(&first).clone())
        }))
    };
    view! { <For each=move || items.get() key=key children=child /> }.into_any()
}
