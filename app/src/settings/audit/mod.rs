//! The audit log.

mod filters;
mod retention;

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    Page,
    access::Action,
    audit::{AuditEvent, MAX_EXPORT_ROWS},
    operation::{ExportAudit, GetAuditRetention, ListAudit, Operation},
};

use super::list::holds;
use crate::{
    data::use_live,
    form::when,
    kit::{
        Badge, EmptyState, Glyph, Icon, LinkButton, Loaded, PageHeader, Panel, SidePanel, Status, Table, Tone,
        headings, keyed_rows,
    },
    listing::{Listing, Pager},
    text, urls,
};

const COLUMNS: [&str; 7] = ["Time (UTC)", "Who", "What", "Resource", "Outcome", "Interface", "Address"];

fn query(listing: Listing) -> ListAudit {
    let [q, actor, operation, resource, outcome, interface, from, to] = filters::NAMES.map(|name| listing.get(name));
    let offset = listing.offset();
    ListAudit { actor, operation, action: None, resource, outcome, interface, from, to, q, limit: None, offset }
}

pub(super) fn page() -> AnyView {
    let listing = Listing::new(urls::settings("audit"));
    let (live, kept) = (use_live(move || query(listing)), use_live(GetAuditRetention::default));
    let configuring = Panel::new(listing, "edit");
    let total = Signal::derive(move || live.data().map(|page| page.total));
    let configure = move || {
        let href = Signal::derive(move || configuring.href("retention"));
        view! { <LinkButton href icon=Glyph::CLOCK>"Retention"</LinkButton> }.into_any()
    };
    let may_configure = move || kept.data().is_some_and(|kept| holds(&kept.can, Action::AuditConfigure));
    view! {
        <PageHeader title="Audit log" actions=move || (when(may_configure, configure), export_link(listing, total))>
            "Every write, download, sign-in and refusal."
            {move || kept.data().map(|kept| format!(" Events are kept for {} days.", kept.days))}
        </PageHeader>
        {filters::form(listing)}
        <Loaded live inline=true let:page>{events(listing, page)}</Loaded>
        <SidePanel panel=configuring title=|_| "Retention".into() let:_what>
            <Loaded live=kept inline=true let:kept>{retention::form(kept, configuring)}</Loaded>
        </SidePanel>
    }
    .into_any()
}

fn export_link(listing: Listing, total: Signal<Option<usize>>) -> AnyView {
    let href = move || {
        let ListAudit { actor, operation, action, resource, outcome, interface, from, to, q, .. } = query(listing);
        urls::under_base(&ExportAudit { actor, operation, action, resource, outcome, interface, from, to, q }.url())
    };
    // The export adds a row of its own before it counts.
    let disabled = Signal::derive(move || match total.get() {
        None => Some("The list has to load first.".to_owned()),
        Some(MAX_EXPORT_ROWS..) => {
            Some(format!("An export holds {} events. Narrow the filters.", text::grouped(MAX_EXPORT_ROWS)))
        }
        Some(_) => None,
    });
    view! {
        <LinkButton href=Signal::derive(href) icon=Glyph::DOWNLOAD disabled attr:download="" attr:rel="external">
            "Export CSV"
        </LinkButton>
    }
    .into_any()
}

fn events(listing: Listing, page: Memo<Arc<Page<AuditEvent>>>) -> AnyView {
    let (items, total) = (Memo::new(move |_| page.read().items.clone()), Signal::derive(move || page.read().total));
    let table = move || {
        view! {
            <Table label="Audit log" head=headings(&COLUMNS)>
                {keyed_rows(items, |event| event.id.clone(), move |event| row(event, listing))}
            </Table>
            <Pager listing total noun="event" />
        }
        .into_any()
    };
    let empty = || {
        view! {
            <EmptyState glyph=Glyph::SEARCH title="No event matches">
                <LinkButton href=urls::settings("audit")>"Show all"</LinkButton>
            </EmptyState>
        }
        .into_any()
    };
    let is_empty = move || items.read().is_empty();
    view! { <div class="card pt-1.5">{when(move || !is_empty(), table)}{when(is_empty, empty)}</div> }.into_any()
}

fn outcome_look(outcome: &str) -> (Tone, Glyph, &'static str) {
    match outcome {
        "succeeded" => (Tone::Good, Glyph::CHECK_CIRCLE, "Succeeded"),
        "failed" => (Tone::Bad, Glyph::CROSS_CIRCLE, "Failed"),
        "denied" => (Tone::Warn, Glyph::LOCK, "Denied"),
        "not-found" => (Tone::Neutral, Glyph::QUESTION, "Not found"),
        _ => (Tone::Busy, Glyph::CLOCK, "Started"),
    }
}

fn interface_title(interface: &str) -> String {
    if interface == "stream" { "Stream".into() } else { interface.to_ascii_uppercase() }
}

fn row(event: Memo<AuditEvent>, listing: Listing) -> AnyView {
    let AuditEvent { at, actor, token, operation, action, resource, interface, address, .. } = event.get_untracked();
    let narrowing = move |name: &'static str, value: String| {
        let text = value.clone();
        view! { <a class="hover:text-accent hover:underline" href=move || listing.href(&[(name, &value)])>{text}</a> }
            .into_any()
    };
    let at = at.to_string();
    let time = at.get(..19).unwrap_or_default().replace('T', " ");
    let unknown = || view! { <i class="font-normal text-muted">"Unknown user"</i> }.into_any();
    let who = actor.map_or_else(unknown, |name| narrowing("actor", name));
    let token = token.map(|name| {
        view! {
            " "<Badge><Icon glyph=Glyph::KEY class="size-3" /><span class="sr-only">"with token "</span>{name}</Badge>
        }
    });
    let outcome = move || {
        let (tone, glyph, word) = outcome_look(&event.read().outcome);
        view! { <Status tone glyph word /> }
    };
    view! {
        <tr>
            <td><time datetime=at>{time}</time></td>
            <td><span class="font-medium text-ink">{who}</span>{token}</td>
            <td>
                <span class="text-ink">{narrowing("operation", operation)}</span>
                {action.map(|action| view! { " "<span class="text-xs text-faint">{action}</span> })}
            </td>
            <td class="prose font-mono text-xs max-xl:whitespace-nowrap">
                {resource.map_or_else(|| text::ABSENT.into_any(), |krn| narrowing("resource", krn))}
            </td>
            <td>{outcome}</td>
            <td>{interface_title(&interface)}</td>
            <td>{address}</td>
        </tr>
    }
    .into_any()
}
