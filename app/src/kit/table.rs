//! Dense tables, which scroll sideways by themselves on a narrow screen.

use leptos::prelude::*;

/// `head` is the heading cells, and the children are the rows.
#[component]
pub fn Table(label: &'static str, head: AnyView, children: Children) -> impl IntoView {
    view! {
        <div class="relative overflow-x-auto rounded-b-lg -outline-offset-2" tabindex="0" role="group" aria-label=label>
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
