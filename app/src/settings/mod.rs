//! Administration, under `/settings/<section>`.
//!
//! A section is a line in [`SECTIONS`], an arm in [`SectionRoute`] and a route. The rest of this file loads at once.

mod audit;
mod groups;
mod kubeconfigs;
mod license;
mod list;
mod policies;
mod projects;
mod simulator;
mod sites;
pub mod statements;
mod suggestions;
mod users;

use leptos::prelude::*;
use leptos_router::{
    LazyRoute, NavigateOptions,
    hooks::{use_location, use_navigate},
    lazy_route,
};
use model::{Problem, access::Action};

use crate::{
    data::use_hydrated,
    kit::{Glyph, LinkButton, PageHeader, ProblemState},
    shell::{Session, use_session},
    urls,
};

#[derive(PartialEq)]
pub struct Section {
    /// Its segment of the path.
    pub key: &'static str,
    pub title: &'static str,
    pub glyph: Glyph,
    /// What the viewer has to hold to open it.
    pub action: Action,
}

pub const SECTIONS: &[Section] = &[
    Section { key: "users", title: "Users", glyph: Glyph::USER, action: Action::IamListUsers },
    Section { key: "groups", title: "Groups", glyph: Glyph::USERS, action: Action::IamListGroups },
    Section { key: "policies", title: "Policies", glyph: Glyph::SHIELD, action: Action::IamListPolicies },
    Section { key: "simulator", title: "Simulator", glyph: Glyph::QUESTION, action: Action::IamSimulate },
    Section { key: "projects", title: "Projects", glyph: Glyph::FOLDER, action: Action::ProjectList },
    Section { key: "kubeconfigs", title: "Kubeconfigs", glyph: Glyph::SERVER, action: Action::KubeconfigList },
    Section { key: "sites", title: "Sites", glyph: Glyph::PIN, action: Action::SiteList },
    Section { key: "audit", title: "Audit log", glyph: Glyph::LIST, action: Action::AuditList },
    Section { key: "licence", title: "Licence", glyph: Glyph::CHECK_CIRCLE, action: Action::LicenseUpdate },
];

impl Section {
    pub fn named(key: &str) -> Option<&'static Self> {
        SECTIONS.iter().find(|section| section.key == key)
    }

    pub fn open_to(session: Session) -> Vec<&'static Self> {
        SECTIONS.iter().filter(|section| session.may(section.action)).collect()
    }
}

/// One lazy route serves every section. With one each, the code that they share falls into nearly 200 small files.
pub struct SectionRoute;

#[lazy_route]
impl LazyRoute for SectionRoute {
    fn data() -> Self {
        Self
    }

    fn view(_this: Self) -> AnyView {
        let path = use_location().pathname.get_untracked();
        let key = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let page = match key {
            "audit" => audit::page,
            "groups" => groups::page,
            "kubeconfigs" => kubeconfigs::page,
            "licence" => license::page,
            "policies" => policies::page,
            "projects" => projects::page,
            "simulator" => simulator::page,
            "sites" => sites::page,
            "users" => users::page,
            _ => return ().into_any(),
        };
        only_with(Section::named(key).map(|section| section.action), page)
    }
}

/// Draws a page for as long as the viewer holds the action on something, and a refusal otherwise.
pub fn only_with(action: Option<Action>, page: fn() -> AnyView) -> AnyView {
    let session = use_session();
    let missing = Memo::new(move |_| action.filter(|action| !session.may(*action)));
    let view = move || match missing.get() {
        None => untrack(page),
        Some(action) => not_allowed(&format!("None of your policies allows {}.", action.name())),
    };
    view.into_any()
}

fn not_allowed(cause: &str) -> AnyView {
    view! { <ProblemState problem=Problem::new(403, format!("{cause} Ask an administrator for access.")) /> }.into_any()
}

/// Leads on to the first section that the viewer may open. Without JavaScript it lists them.
#[component]
pub fn SettingsPage() -> impl IntoView {
    let (session, hydrated, navigate) = (use_session(), use_hydrated(), use_navigate());
    let sections = Memo::new(move |_| Section::open_to(session));
    Effect::new(move || {
        if let Some(first) = sections.get().first().filter(|_| hydrated.get()) {
            navigate(
                &urls::settings(first.key),
                NavigateOptions { resolve: false, replace: true, ..Default::default() },
            );
        }
    });
    let link =
        |it: &'static Section| view! { <LinkButton href=urls::settings(it.key) icon=it.glyph>{it.title}</LinkButton> };
    move || match sections.get() {
        sections if sections.is_empty() => not_allowed("None of your policies opens any of the settings."),
        sections => view! {
            <PageHeader title="Settings" />
            <div class="flex flex-wrap gap-2">{sections.into_iter().map(link).collect_view()}</div>
        }
        .into_any(),
    }
}
