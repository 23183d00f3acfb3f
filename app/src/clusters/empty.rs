//! Why a list of clusters is empty.

use leptos::prelude::*;
use model::{ClusterPage, SupervisorRow, SupervisorState, access::Action};

use crate::{
    kit::{EmptyState, Glyph, LinkButton, Tone, Variant},
    listing::Listing,
    shell::use_session,
    supervisors::{Trouble, trouble},
    urls,
};

#[derive(Clone, Debug, PartialEq)]
enum Cause {
    NotAllowed,
    PastTheEnd,
    NoMatch,
    NoSupervisor,
    /// Of the one supervisor in question.
    Trouble(Trouble),
    NoneReadable,
    NoneYet,
}

fn cause(page: &ClusterPage, supervisors: &[SupervisorRow], is_filtered: bool) -> Cause {
    let has_clusters = supervisors.iter().any(|supervisor| supervisor.clusters > 0);
    let is_readable = supervisors.iter().any(|supervisor| supervisor.state == SupervisorState::Ready);
    match supervisors {
        _ if !page.permitted => Cause::NotAllowed,
        _ if page.total > 0 => Cause::PastTheEnd,
        _ if is_filtered && (has_clusters || supervisors.is_empty()) => Cause::NoMatch,
        [] => Cause::NoSupervisor,
        [only] => trouble(only).map_or(Cause::NoneYet, Cause::Trouble),
        _ if is_readable => Cause::NoneYet,
        _ => Cause::NoneReadable,
    }
}

/// `supervisors` are those whose clusters the list would hold.
#[component]
pub fn NoClusters(listing: Listing, page: Memo<ClusterPage>, supervisors: Memo<Vec<SupervisorRow>>) -> impl IntoView {
    let is_filtered = move || ["q", "health", "supervisor"].into_iter().any(|name| listing.get(name).is_some());
    let cause = Memo::new(move |_| cause(&page.read(), &supervisors.read(), is_filtered()));
    let session = use_session();
    let holds_nothing = move || session.viewer.read().as_ref().is_some_and(|viewer| viewer.actions.is_empty());
    let link = move |title: &'static str, cleared: &'static [(&str, &str)]| {
        view! { <LinkButton href=Signal::derive(move || listing.href(cleared))>{title}</LinkButton> }.into_any()
    };
    move || {
        let (glyph, title, words, more) = match cause.get() {
            Cause::Trouble(Trouble { tone, glyph, title, cause, advice }) => {
                return view! {
                    <EmptyState glyph tone title>
                        {cause.map(|cause| view! { <p class="rounded-md bg-sunken px-3 py-2 text-ink">{cause}</p> })}
                        <p>{advice}</p>
                    </EmptyState>
                }
                .into_any();
            }
            Cause::NotAllowed if holds_nothing() => (
                Glyph::LOCK,
                "You have no access yet",
                "Ask an administrator to add you to a project or a group, or to give you a policy. \
                 This page fills by itself once they have.",
                None,
            ),
            Cause::NoSupervisor if !session.may(Action::KubeconfigList) => (
                Glyph::CLUSTER,
                "No clusters to show",
                "There is none that you may see. If you expect some, ask an administrator.",
                None,
            ),
            Cause::NotAllowed => (
                Glyph::LOCK,
                "You may not list clusters",
                "None of your policies allows cluster:List. Ask an administrator for access.",
                None,
            ),
            Cause::PastTheEnd => (
                Glyph::SEARCH,
                "Nothing on this page",
                "The list ends before it.",
                Some(link("Go to the first page", &[])),
            ),
            Cause::NoMatch => (
                Glyph::SEARCH,
                "No cluster matches",
                "Search looks at name, namespace, supervisor, class, provider and version, and at labels as key=value.",
                Some(link("Clear filters", &[("q", ""), ("health", ""), ("supervisor", "")])),
            ),
            Cause::NoSupervisor => (
                Glyph::SERVER,
                "Add a supervisor",
                "A supervisor is a Kubernetes cluster that runs Cluster API.",
                Some(ways_to_add()),
            ),
            Cause::NoneReadable => {
                (Glyph::UNPLUGGED, "No supervisor can be read", "Their clusters appear here as soon as one can.", None)
            }
            Cause::NoneYet => {
                (Glyph::CLUSTER, "No clusters yet", "A cluster appears here the moment that it is created.", None)
            }
        };
        view! { <EmptyState glyph tone=Tone::Neutral title><p>{words}</p>{more}</EmptyState> }.into_any()
    }
}

fn ways_to_add() -> AnyView {
    let may_register = [Action::KubeconfigList, Action::KubeconfigUpload].map(|action| use_session().may(action));
    let register = (may_register == [true; 2]).then(|| {
        let href = urls::with_query(&urls::settings("kubeconfigs"), &[("new", "supervisor")]);
        view! { <LinkButton href variant=Variant::Primary icon=Glyph::PLUS>"Register a supervisor"</LinkButton> }
    });
    let lead_in = match register {
        Some(_) => "Whoever runs Capstan can also give it one in these ways.",
        None => "An administrator can register one in Settings, or give it to Capstan in these ways.",
    };
    view! {
        {register}
        <p>{lead_in}</p>
        <ul class="divide-y rounded-lg border text-left *:px-4 *:py-3 [&_b]:block [&_b]:font-medium [&_b]:text-ink [&_code]:text-xs [&_code]:text-ink">
            <li>
                <b>"A folder of kubeconfigs"</b>
                "Put a kubeconfig file in the folder named by "<code>"KUBECONFIGS_DIR"</code>
                ". It is picked up without a restart, and the file's name becomes the supervisor's."
            </li>
            <li>
                <b>"A single kubeconfig"</b>
                "Start Capstan with "<code>"KUBECONFIG_PATH"</code>" set to the file."
            </li>
            <li>
                <b>"From inside the cluster"</b>
                "Run Capstan in the supervisor with neither set, and it uses its own service account."
            </li>
        </ul>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use model::{Abilities, HealthCounts};

    use super::*;

    fn supervisor(state: SupervisorState, clusters: usize) -> SupervisorRow {
        SupervisorRow {
            name: "eu".into(),
            label: None,
            site: None,
            platform_tabs: true,
            server: None,
            state,
            message: None,
            stale_since: None,
            indexed: true,
            api_version: None,
            warnings: Vec::new(),
            clusters,
            can: Abilities { get_summary: true, refresh: true, create_cluster: true },
        }
    }

    fn empty(permitted: bool) -> ClusterPage {
        ClusterPage { items: Vec::new(), total: 0, counts: HealthCounts::default(), permitted }
    }

    #[test]
    fn each_kind_of_emptiness_is_told_apart() {
        use SupervisorState::*;
        assert_eq!(cause(&empty(false), &[], false), Cause::NotAllowed);
        assert_eq!(cause(&empty(true), &[], false), Cause::NoSupervisor);
        assert_eq!(cause(&empty(true), &[supervisor(Ready, 0)], false), Cause::NoneYet);
        assert_eq!(cause(&empty(true), &[supervisor(Ready, 3)], true), Cause::NoMatch);
        assert_eq!(
            cause(&empty(true), &[supervisor(Invalid, 0), supervisor(Unreachable, 0)], false),
            Cause::NoneReadable
        );
        let titles =
            [NotInstalled, Unreachable].map(|state| match cause(&empty(true), &[supervisor(state, 0)], true) {
                Cause::Trouble(trouble) => trouble.title,
                other => format!("{other:?}"),
            });
        assert_eq!(titles, ["Cluster API is not installed on eu", "eu is unreachable"]);
    }
}
