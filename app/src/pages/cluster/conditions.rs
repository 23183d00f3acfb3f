//! Cluster API's own conditions, behind the verdict.

use leptos::prelude::*;
use model::{Condition, HealthState};

use super::{Detail, ago};
use crate::{
    clusters::look,
    kit::{Card, Glyph, Status, Table, Tone, headings},
    text::ABSENT,
};

#[component]
pub fn Conditions(detail: Detail) -> impl IntoView {
    let conditions = Memo::new(move |_| {
        let (resting, others): (Vec<_>, Vec<_>) =
            detail.get().conditions.iter().cloned().partition(|each| each.at_rest);
        [others, resting].concat()
    });
    let state = Memo::new(move |_| detail.read().cluster.health.state);
    let is_empty = Memo::new(move |_| conditions.read().is_empty());
    let table = move || match is_empty.get() {
        true => view! { <p class="px-4 py-3 text-muted">"Cluster API has reported none."</p> }.into_any(),
        false => view! {
            <Table label="Conditions" head=headings(&["Condition", "Status", "Reason", "Message", "Since"])>
                {move || conditions.get().into_iter().map(|condition| row(condition, state.get())).collect_view()}
            </Table>
        }
        .into_any(),
    };
    view! { <div id="conditions"><Card title="Conditions">{table}</Card></div> }
}

fn row(condition: Condition, state: HealthState) -> AnyView {
    // Out of its resting status, a condition is as grave as the cluster's state: expected in a change, else a fault.
    let (tone, glyph) = match state {
        _ if condition.at_rest => (Tone::Neutral, Glyph::CHECK),
        HealthState::Healthy => (Tone::Neutral, Glyph::INFO),
        state => look(state),
    };
    view! {
        <tr>
            <th scope="row">{condition.kind}</th>
            <td><Status tone glyph word=condition.status /></td>
            <td>{if condition.reason.is_empty() { ABSENT.into() } else { condition.reason }}</td>
            <td class="prose">{condition.message}</td>
            <td>{ago(condition.since, "")}</td>
        </tr>
    }
    .into_any()
}
