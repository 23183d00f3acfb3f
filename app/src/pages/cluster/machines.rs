//! A cluster's machines, searched and paged so that a thousand stay quick.

use leptos::prelude::*;
use model::{HealthState, Machine};

use super::{Detail, ago};
use crate::{
    clusters::HealthStatus,
    kit::{Card, Table, headings, keyed_rows},
    listing::{Listing, PAGE_SIZE, Pager, SearchForm},
    text::or_absent,
};

/// More machines than this get a search field.
const AT_A_GLANCE: usize = 10;

#[component]
pub fn Machines(listing: Listing, detail: Detail) -> impl IntoView {
    let found = Memo::new(move |_| select(&detail.read().machines, &listing.get("q").unwrap_or_default()));
    let shown = Memo::new(move |_| {
        found.read().iter().skip(listing.offset().unwrap_or(0)).take(PAGE_SIZE).cloned().collect::<Vec<_>>()
    });
    let is_empty = Memo::new(move |_| found.read().is_empty());
    let is_searchable = Memo::new(move |_| detail.read().machines.len() > AT_A_GLANCE || listing.get("q").is_some());
    let search = move || {
        let form =
            || view! { <SearchForm listing label="Search machines" placeholder="Name, group, status or address" /> };
        view! { <div class="flex w-72 max-w-full empty:hidden">{is_searchable.get().then(form)}</div> }
    };
    let none =
        move || if listing.get("q").is_some() { "No machine matches." } else { "There are no machines to show." };
    let table = move || {
        match is_empty.get() {
        true => view! { <p class="px-4 py-3 text-muted">{none}</p> }.into_any(),
        false => view! {
            <Table label="Machines" head=headings(&["Name", "Group", "Status", "Reason", "Version", "Node", "Address", "Zone", "Age"])>
                {keyed_rows(shown, |machine| machine.name.clone(), row)}
            </Table>
            <Pager listing total=Signal::derive(move || found.read().len()) noun="machine" in_place=true />
        }
        .into_any(),
    }
    };
    view! { <Card title="Machines" aside=move || search>{table}</Card> }
}

fn group(machine: &Machine) -> Option<&str> {
    if machine.control_plane { Some("Control plane") } else { machine.group.as_deref() }
}

/// Those that are not healthy come first, or they could hide on the last page.
fn select(machines: &[Machine], search: &str) -> Vec<Machine> {
    let search = search.to_ascii_lowercase();
    let matches = |machine: &&Machine| {
        let Machine { name, health, version, node, address, failure_domain, .. } = machine;
        let optional = [version, node, address, failure_domain].map(Option::as_deref);
        let fields =
            || [name.as_str(), &health.word].into_iter().chain(group(machine)).chain(optional.into_iter().flatten());
        search.split_ascii_whitespace().all(|word| fields().any(|field| field.to_ascii_lowercase().contains(word)))
    };
    let in_state = |state| machines.iter().filter(move |machine| machine.health.state == state);
    HealthState::ALL.into_iter().flat_map(in_state).filter(matches).cloned().collect()
}

fn row(machine: Memo<Machine>) -> AnyView {
    let cells = move || {
        let machine = machine.get();
        let group = or_absent(group(&machine));
        view! {
            <th scope="row">{machine.name}</th>
            <td>{group}</td>
            <td><HealthStatus health=machine.health.clone() /></td>
            <td class="fill" title=machine.health.reason.clone()>{machine.health.reason.clone()}</td>
            <td>{or_absent(machine.version)}</td>
            <td>{or_absent(machine.node)}</td>
            <td>{or_absent(machine.address)}</td>
            <td>{or_absent(machine.failure_domain)}</td>
            <td>{ago(machine.created_at, "")}</td>
        }
    };
    view! { <tr>{cells}</tr> }.into_any()
}
