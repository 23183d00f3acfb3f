//! The way into the wizard.

use leptos::prelude::*;
use model::{SupervisorRow, access::Action, supervisor_title};

use crate::{
    form::when,
    kit::{Button, Dialog, Glyph, Icon, LinkButton, Variant},
    shell::use_session,
    supervisors::{label_glyph, trouble},
    text, urls,
};

/// Why no cluster can be created there.
pub fn creation_blocker(supervisor: &SupervisorRow) -> Option<String> {
    match supervisor.can.create_cluster {
        true => trouble(supervisor).map(|trouble| trouble.title + "."),
        false => Some(format!("You may not create clusters on {}.", supervisor_title(&supervisor.name))),
    }
}

/// Asks on which supervisor, where there are several. Someone who may create a cluster on none is not offered it.
#[component]
pub fn CreateButton(supervisors: Memo<Vec<SupervisorRow>>) -> impl IntoView {
    let session = use_session();
    let open = Memo::new(move |_| supervisors.get().into_iter().filter(|it| it.can.create_cluster).collect::<Vec<_>>());
    let is_offered =
        move || !open.read().is_empty() || (supervisors.read().is_empty() && session.may(Action::ClusterCreate));
    when(is_offered, move || button(open).into_any())
}

fn button(supervisors: Memo<Vec<SupervisorRow>>) -> impl IntoView {
    let disabled = Memo::new(move |_| match supervisors.read().as_slice() {
        [] => Some("There is no supervisor to create one on.".into()),
        [only] => creation_blocker(only),
        several => several
            .iter()
            .all(|supervisor| creation_blocker(supervisor).is_some())
            .then(|| "No supervisor is both ready and open to you for new clusters.".into()),
    });
    let only = Memo::new(move |_| match supervisors.read().as_slice() {
        [only] => Some(urls::create_cluster(&only.name)),
        _ => None,
    });
    let choosing = RwSignal::new(false);
    move || match only.get() {
        Some(href) => view! {
            <LinkButton href variant=Variant::Primary icon=Glyph::PLUS disabled>"Create cluster"</LinkButton>
        }
        .into_any(),
        None => view! {
            <Button variant=Variant::Primary icon=Glyph::PLUS disabled on_click=move |()| choosing.set(true)>
                "Create cluster"
            </Button>
            <Dialog open=choosing title="Create a cluster on">
                <ul class="overflow-y-auto p-2">{supervisors.get_untracked().iter().map(choice).collect_view()}</ul>
            </Dialog>
        }
        .into_any(),
    }
}

fn choice(supervisor: &SupervisorRow) -> AnyView {
    let blocker = creation_blocker(supervisor);
    let is_blocked = blocker.is_some();
    let facts =
        [supervisor.label.clone(), supervisor.site.clone(), Some(text::counted(supervisor.clusters, "cluster"))];
    view! {
        <li>
            <a
                class="flex items-center gap-3 rounded-md px-3 py-2 wrap-anywhere -outline-offset-2 aria-disabled:text-faint [[href]]:hover:bg-accent-soft"
                href=(!is_blocked).then(|| urls::create_cluster(&supervisor.name))
                role=is_blocked.then_some("link")
                aria-disabled=is_blocked.then_some("true")
            >
                <Icon glyph=label_glyph(supervisor.label.as_deref()) class="size-5 text-faint" />
                <span class="flex-1">
                    <span class="block font-medium">{supervisor_title(&supervisor.name).to_owned()}</span>
                    <span class="text-xs text-muted">
                        {blocker.unwrap_or_else(|| facts.into_iter().flatten().collect::<Vec<_>>().join(" · "))}
                    </span>
                </span>
                {(!is_blocked).then(|| view! { <Icon glyph=Glyph::CHEVRON_RIGHT class="text-faint" /> })}
            </a>
        </li>
    }
    .into_any()
}
