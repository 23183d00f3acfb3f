//! What projects mean for a new cluster: where it may go, and which addresses it gets.

use leptos::prelude::*;
use leptos_router::hooks::use_location;
use model::{
    Page, Window,
    access::Action,
    operation::{GetFreeCidrs, ListProjects},
    project::{FreeCidrs, Network, ProjectRow},
};
use serde_json::Value;

use super::{spec, state::Creation, step::Step};
use crate::{
    data::{Live, use_live_when},
    form::{Field, Form},
    kit::{Notice, Tone},
    shell::use_session,
};

#[derive(Clone, Copy)]
pub struct Projects {
    /// Those on the supervisor that the viewer may list.
    pub all: Live<Page<ProjectRow>>,
    /// The only namespaces on offer, for someone who may not list them all. Empty for anyone else.
    pub choices: Memo<Vec<String>>,
    namespace: Field,
    /// The one that the URL named when the wizard opened, until it has been filled in.
    asked: StoredValue<Option<String>>,
    /// The project that the cluster would be in, if it has ranges.
    ranged: Memo<Option<ProjectRow>>,
    free: Live<FreeCidrs>,
}

impl Projects {
    pub fn new(supervisor: StoredValue<String>, form: Form, namespaces: Live<Page<String>>) -> Self {
        let (session, namespace, limit) = (use_session(), form.field("namespace"), Some(Window::MAX_LIMIT));
        let all = use_live_when(move || {
            let list = ListProjects { supervisor: Some(supervisor.get_value()), limit, ..Default::default() };
            session.may(Action::ProjectList).then_some(list)
        });
        let choices = Memo::new(move |_| {
            let is_refused = namespaces.problem().is_some_and(|problem| problem.status == 403);
            let projects = all.data().filter(|_| is_refused || !session.may(Action::DiscoveryListNamespaces));
            let open = projects.iter().flat_map(|page| &page.items).filter(|it| it.allows(Action::ClusterCreate));
            open.map(|project| project.namespace.clone()).collect()
        });
        let ranged = Memo::new(move |_| {
            let (name, all) = (namespace.get()?, all.data()?);
            let has_ranges = |project: &&ProjectRow| Network::ALL.iter().any(|it| project.range(*it).is_some());
            all.items.iter().find(|project| name == project.namespace).filter(has_ranges).cloned()
        });
        let free = use_live_when(move || {
            ranged.get().map(|ProjectRow { supervisor, namespace, .. }| GetFreeCidrs { supervisor, namespace })
        });
        let asked = StoredValue::new(use_location().query.get_untracked().get("namespace"));
        Self { all, choices, namespace, asked, ranged, free }
    }

    /// Replaces a namespace that was not asked for, or that is not on offer.
    pub fn settle_namespace(self) {
        if let Some(asked) = self.asked.write_value().take() {
            self.namespace.set(asked.into());
        }
        let (choices, current) = (self.choices.get(), self.namespace.get().unwrap_or_default());
        if !choices.is_empty() && choices.iter().all(|choice| current != *choice) {
            self.namespace.put(choices.first().filter(|_| choices.len() == 1).cloned().map(Value::from));
        }
    }

    pub fn has_range(self, network: Network) -> bool {
        self.ranged.read().as_ref().is_some_and(|project| project.range(network).is_some())
    }

    /// Says where the addresses have to come from.
    pub fn notice(self) -> AnyView {
        let view = move || {
            let project = self.ranged.get()?;
            let is_full =
                |network| self.free.data().is_some_and(|free| free.of(network).is_some_and(|it| it.exhausted));
            let line = |network: Network| {
                let (range, prefix) = project.range(network)?;
                Some(match is_full(network) {
                    true => format!("Its {} range {range} has no free /{prefix} left.", network.noun()),
                    false => format!("Its {} range is {range}.", network.noun()),
                })
            };
            let lines = Network::ALL.into_iter().filter_map(line).collect::<Vec<_>>().join(" ");
            let words = format!("Addresses come from project {}. {lines}", project.namespace);
            let tone = if Network::ALL.into_iter().any(is_full) { Tone::Warn } else { Tone::Neutral };
            Some(view! { <div class="col-span-full"><Notice tone>{words}</Notice></div> })
        };
        view.into_any()
    }
}

/// Keeps each CIDR at the project's next free block, or at the usual default, until the user changes it.
pub fn propose_cidrs(creation: Creation) {
    let Creation { form, projects, .. } = creation;
    let fields =
        Network::ALL.map(Network::cidr_field).map(|key| (form.field(key), form.field(spec::PROPOSED).key(key)));
    Effect::new(move || {
        // What is under review has to stay what would be sent.
        let Some(outline) = creation.outline().filter(|_| creation.step.get() != Step::Review) else { return };
        let (usual, project) = (spec::suggested(&outline.class, None), projects.ranged.get());
        let free = projects.free.data().filter(|_| !projects.free.pending());
        let defaults = [usual.pods_cidr, usual.services_cidr];
        for ((network, (field, proposed)), usual) in Network::ALL.into_iter().zip(fields).zip(defaults) {
            // Until the proposal arrives the field is empty, which leaves the choice to the server.
            let wanted = match project.as_ref().and_then(|project| project.range(network)) {
                Some(_) => free.as_ref().and_then(|free| free.of(network)?.next.clone()),
                None => usual.clone(),
            };
            untrack(|| {
                let (current, wanted) = (field.get().unwrap_or_default(), Value::from(wanted));
                if current == proposed.get().unwrap_or(usual.into()) && current != wanted {
                    field.put(Some(wanted.clone()).filter(Value::is_string));
                    proposed.set(wanted);
                }
            });
        }
    });
}
