//! Every cluster that the viewer may see.

use leptos::prelude::*;
use model::{
    ClusterPage, HealthCounts, HealthState, SupervisorRow, SupervisorState, operation::ListClusters, supervisor_title,
};

use crate::{
    clusters::{ClusterTable, Columns, CreateButton, HealthFilters, NoClusters, look},
    data::use_live,
    kit::{Icon, Loaded, PageHeader},
    listing::{Filter, Listing, SearchForm},
    shell::use_session,
    supervisors::trouble_notice,
    text::{counted, grouped},
    urls,
};

/// More troubled supervisors than this are folded away, so that the clusters stay in sight.
const NOTICES_SHOWN: usize = 3;

#[component]
pub fn FleetPage() -> impl IntoView {
    let listing = Listing::new(urls::fleet());
    let live = use_live(move || ListClusters {
        supervisor: listing.get("supervisor"),
        q: listing.get("q"),
        health: listing.get("health"),
        sort: listing.get("sort"),
        limit: None,
        offset: listing.offset(),
    });
    view! { <Loaded live let:page><Fleet listing page=Memo::new(move |_| ClusterPage::clone(&page.read())) /></Loaded> }
}

#[component]
fn Fleet(listing: Listing, page: Memo<ClusterPage>) -> impl IntoView {
    let all = use_session().supervisors;
    let supervisors = Memo::new(move |_| {
        let chosen = listing.get("supervisor");
        all.get().into_iter().filter(|row| chosen.as_ref().is_none_or(|name| *name == row.name)).collect::<Vec<_>>()
    });
    let counts = Memo::new(move |_| page.read().counts);
    let is_empty = Memo::new(move |_| page.read().items.is_empty());
    let is_permitted = Memo::new(move |_| page.read().permitted);
    // With nothing to search, the explanation stands alone.
    let has_controls = Memo::new(move |_| {
        page.read().permitted && (counts.get().total() > 0 || !all.read().is_empty() || listing.get("q").is_some())
    });
    let troubled = Memo::new(move |_| {
        let supervisors = supervisors.get();
        let list_explains = is_empty.get() && matches!(&supervisors[..], [only] if only.clusters == 0);
        supervisors.into_iter().filter(|row| row.state != SupervisorState::Ready && !list_explains).collect::<Vec<_>>()
    });
    let choices = Memo::new(move |_| {
        let choice = |row: &SupervisorRow| (row.name.clone(), supervisor_title(&row.name).to_owned());
        [(String::new(), "All supervisors".into())].into_iter().chain(all.read().iter().map(choice)).collect()
    });
    let search = move || {
        view! {
            <div class="flex border-b px-4 py-3">
                <SearchForm
                    listing
                    label="Search clusters"
                    placeholder="Name, namespace, class, version or label=value"
                    filter=Filter { name: "supervisor", label: "Supervisor", choices }
                />
            </div>
        }
    };
    view! {
        <PageHeader title="Fleet" actions=move || view! { <CreateButton supervisors /> }>
            {move || is_permitted.get().then(|| view! { <Verdict listing counts troubled /> })}
        </PageHeader>
        {move || has_controls.get().then(|| view! { <HealthFilters listing counts /> })}
        {move || notices(&troubled.read())}
        <div class="card">
            {move || has_controls.get().then(search)}
            {move || match is_empty.get() {
                true => view! { <NoClusters listing page supervisors /> }.into_any(),
                false => view! { <ClusterTable listing page columns=Columns::FLEET /> }.into_any(),
            }}
        </div>
    }
}

fn notices(troubled: &[SupervisorRow]) -> AnyView {
    let notices = troubled.iter().filter_map(trouble_notice).collect_view();
    match troubled.len() {
        0 => ().into_any(),
        1..=NOTICES_SHOWN => view! { <div class="flex flex-col gap-2">{notices}</div> }.into_any(),
        count => view! {
            <details class="notice warn block">
                <summary class="font-semibold">{format!("{count} supervisors are not ready")}</summary>
                <div class="flex flex-col gap-2 pt-2">{notices}</div>
            </details>
        }
        .into_any(),
    }
}

#[component]
fn Verdict(listing: Listing, counts: Memo<HealthCounts>, troubled: Memo<Vec<SupervisorRow>>) -> impl IntoView {
    let verdict = Memo::new(move |_| verdict(counts.get(), listing.get("q").is_some(), troubled.read().len()));
    let line = move || {
        let (state, words) = verdict.get();
        let (tone, glyph) = look(state);
        view! { <span class=tone.on("status mt-0.5")><Icon glyph class="size-4.5" /></span><span>{words}</span> }
    };
    let href = move || {
        let keys = HealthState::ALL.into_iter().filter(|state| state.needs_attention()).map(HealthState::key);
        let health = keys.collect::<Vec<_>>().join(",");
        (counts.get().needing_attention() > 0).then(|| listing.href(&[("health", &health)]))
    };
    view! { <a class="flex w-fit items-start gap-2 text-base text-ink [[href]]:hover:underline" href=href>{line}</a> }
}

/// The state whose look it takes, and the line itself.
fn verdict(counts: HealthCounts, is_search: bool, unread_supervisors: usize) -> (HealthState, String) {
    let (total, attention) = (counts.total(), counts.needing_attention());
    let noun = if is_search { "matching cluster" } else { "cluster" };
    let all = counted(total, noun);
    let worst = HealthState::ALL.into_iter().find(|state| counts.of(*state) > 0).unwrap_or(HealthState::Unknown);
    let verb = |count: usize, one: &'static str, several: &'static str| if count == 1 { one } else { several };
    let words = match total {
        0 => format!("No {noun}s to show"),
        _ if attention > 0 => format!("{} of {all} {} attention", grouped(attention), verb(attention, "needs", "need")),
        1 if counts.healthy == 1 => format!("The only {noun} is healthy"),
        _ if counts.healthy == total => format!("All {all} are healthy"),
        _ => format!(
            "{} of {all} {} healthy, and none is failing",
            grouped(counts.healthy),
            verb(counts.healthy, "is", "are")
        ),
    };
    match unread_supervisors {
        0 => (worst, words),
        // Nothing can be called well while part of the fleet is out of sight.
        count => {
            let unread = format!("{} {} not ready", counted(count, "supervisor"), verb(count, "is", "are"));
            (worst.min(HealthState::Unknown), format!("{words}; {unread}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verdict_is_no_better_than_what_is_known() {
        let well = HealthCounts { healthy: 2000, ..HealthCounts::default() };
        assert_eq!(verdict(well, false, 0), (HealthState::Healthy, "All 2,000 clusters are healthy".into()));
        assert_eq!(verdict(well, false, 1).0, HealthState::Unknown);
        let changing = HealthCounts { healthy: 2, progressing: 1, ..HealthCounts::default() };
        assert_eq!(verdict(changing, false, 0).1, "2 of 3 clusters are healthy, and none is failing");
        let failing = HealthCounts { down: 1, ..changing };
        assert_eq!(verdict(failing, true, 0), (HealthState::Down, "1 of 4 matching clusters needs attention".into()));
    }
}
