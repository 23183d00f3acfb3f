//! What the wizard knows, and how it moves between steps.

use std::sync::Arc;

use leptos::prelude::*;
use leptos_router::{
    NavigateOptions,
    hooks::{use_location, use_navigate},
};
use model::{
    ClassSummary, ClusterClass, FieldError, Page, VmClass, Window,
    access::Action,
    operation::{
        GetClusterClass, GetViewer, ListAvailabilityZones, ListKubernetesVersions, ListNamespaces, ListVmClasses,
    },
    spec::ClusterSpec,
};
use serde_json::{Value, json};

use super::{
    draft::Draft,
    project::{Projects, propose_cidrs},
    spec,
    step::{Outline, Step},
};
use crate::{
    data::{Live, use_hydrated, use_live, use_live_when},
    form::{Form, STEP_HEADING, focus},
    shell::use_session,
    urls,
};

/// A class's namespace and name.
pub type ClassId = (String, String);

/// What the supervisor offers to choose from.
#[derive(Clone, Copy)]
pub struct Offers {
    pub namespaces: Live<Page<String>>,
    pub versions: Live<Page<String>>,
    pub zones: Live<Page<String>>,
    pub vm_classes: Live<Page<VmClass>>,
}

impl Offers {
    fn new(supervisor: StoredValue<String>) -> Self {
        let (name, limit) = (move || supervisor.get_value(), Some(Window::MAX_LIMIT));
        let session = use_session();
        let namespaces = move || ListNamespaces { supervisor: name(), limit, ..Default::default() };
        Self {
            namespaces: use_live_when(move || session.may(Action::DiscoveryListNamespaces).then(namespaces)),
            versions: use_live(move || ListKubernetesVersions { supervisor: name(), ..Default::default() }),
            zones: use_live(move || ListAvailabilityZones { supervisor: name(), limit, ..Default::default() }),
            vm_classes: use_live(move || ListVmClasses { supervisor: name(), limit, ..Default::default() }),
        }
    }
}

/// The names in a list, or none if it was refused.
pub fn names(list: Live<Page<String>>) -> Signal<Vec<String>> {
    Memo::new(move |_| list.data().map(|page| page.items.clone()).unwrap_or_default()).into()
}

#[derive(Clone, Copy)]
pub struct Creation {
    pub supervisor: StoredValue<String>,
    pub form: Form,
    pub offers: Offers,
    pub projects: Projects,
    /// The class in the URL.
    pub chosen: Memo<Option<ClassId>>,
    pub live_class: Live<ClusterClass>,
    /// The class that the fields are drawn from. It catches up between steps, never under the user's hands.
    outline: RwSignal<Option<Arc<Outline>>>,
    /// Counts the changes of `outline`.
    pub revision: RwSignal<u32>,
    pub step: Memo<Step>,
    /// The field to focus on the step that is about to open.
    pub sought: StoredValue<Option<String>>,
    draft: Memo<Option<Draft>>,
    navigate: Callback<(String, bool)>,
}

impl Creation {
    pub fn new(supervisor: String) -> Self {
        let (supervisor, query) = (StoredValue::new(supervisor), use_location().query);
        let chosen = Memo::new(move |_| query.with(|query| query.get("classNamespace").zip(query.get("class"))));
        let live_class = use_live_when(move || {
            let (namespace, name) = chosen.get()?;
            Some(GetClusterClass { supervisor: supervisor.get_value(), name, namespace: Some(namespace) })
        });
        let outline = RwSignal::new(None::<Arc<Outline>>);
        let step = Memo::new(move |_| {
            let asked = query.read().get_str("step").and_then(Step::from_slug);
            let asked = asked.filter(|_| chosen.read().is_some()).unwrap_or(Step::Class);
            match outline.get().filter(|outline| Some(id_of(&outline.class.summary)) == chosen.get()) {
                Some(outline) if !outline.steps().contains(&asked) => Step::Basics,
                None if !live_class.pending() && live_class.problem().is_some() => Step::Class,
                _ => asked,
            }
        });
        let (viewer, hydrated, navigate) = (use_live(GetViewer::default), use_hydrated(), use_navigate());
        let (form, offers) = (Form::new(json!({})), Offers::new(supervisor));
        let creation = Self {
            supervisor,
            form,
            offers,
            projects: Projects::new(supervisor, form, offers.namespaces),
            chosen,
            live_class,
            outline,
            revision: RwSignal::new(0),
            step,
            sought: StoredValue::new(None),
            draft: Memo::new(move |_| {
                viewer.data().filter(|_| hydrated.get()).map(|viewer| Draft::new(&viewer, &supervisor.read_value()))
            }),
            navigate: Callback::new(move |(url, replace): (String, bool)| {
                navigate(&url, NavigateOptions { resolve: false, replace, ..NavigateOptions::default() });
            }),
        };
        creation.keep_draft();
        creation.follow_steps();
        propose_cidrs(creation);
        creation
    }

    /// None until the class in the URL has loaded.
    pub fn outline(self) -> Option<Arc<Outline>> {
        self.outline.get().filter(|outline| Some(id_of(&outline.class.summary)) == self.chosen.get())
    }

    /// The class that the document was filled in for.
    pub fn drafted_class(self) -> Option<ClassId> {
        let document = self.form.document.read();
        let text = |key: &str| document[key].as_str().map(str::to_owned);
        text("clusterClassNamespace").zip(text("clusterClass"))
    }

    pub fn steps(self) -> Vec<Step> {
        let always = || Step::ALL.into_iter().filter(|step| !matches!(step, Step::Addons | Step::Variables)).collect();
        self.outline().map_or_else(always, |outline| outline.steps())
    }

    pub fn url(self, class: Option<ClassId>, step: Step) -> String {
        let (namespace, name) = class.unwrap_or_default();
        let query = [("class", name.as_str()), ("classNamespace", &namespace), ("step", step.slug())];
        urls::with_query(&urls::create_cluster(&self.supervisor.read_value()), &query)
    }

    pub fn step_url(self, step: Step) -> String {
        self.url(self.chosen.get(), step)
    }

    pub fn go(self, url: String) {
        self.navigate.run((url, false));
    }

    pub fn step_of(self, error: &FieldError) -> Step {
        self.outline().map_or(Step::Class, |outline| outline.step_of_error(&error.field))
    }

    /// The spec as it would be sent, and its faults.
    pub fn check(self) -> Option<(ClusterSpec, Vec<FieldError>)> {
        let outline = self.outline()?;
        Some(spec::from_document(&self.form.document.read(), &outline))
    }

    /// Opens `to`, unless the open step has faults.
    pub fn advance(self, to: Step) {
        self.catch_up();
        let (step, Some((_, mut faults))) = (self.step.get(), self.check()) else { return };
        faults.retain(|fault| self.step_of(fault) == step);
        let passes = faults.is_empty();
        faults.extend(self.form.errors.get().into_iter().filter(|error| self.step_of(error) != step));
        self.form.errors.set(faults);
        if passes { self.go(self.step_url(to)) } else { self.form.focus_error(None) }
    }

    /// Leaves for `url`, with no way back to the review.
    pub fn finish(self, url: String) {
        self.navigate.run((url, true));
    }

    pub fn draft(self) -> Option<Draft> {
        self.draft.get_untracked()
    }

    pub fn discard(self) {
        self.go(urls::create_cluster(&self.supervisor.read_value()));
        self.outline.set(None);
        self.form.document.set(json!({}));
        self.form.errors.set(Vec::new());
        self.draft().inspect(|draft| draft.clear());
    }

    fn current_class(self) -> Option<Arc<ClusterClass>> {
        self.live_class.data().filter(|class| Some(id_of(&class.summary)) == self.chosen.get())
    }

    fn adopt(self, class: &ClusterClass) {
        self.outline.set(Some(Arc::new(Outline::new(class.clone()))));
        self.revision.update(|revision| *revision += 1);
    }

    fn catch_up(self) {
        if let Some((class, outline)) = self.current_class().zip(self.outline())
            && *class != outline.class
        {
            self.adopt(&class);
        }
    }

    /// Restores the draft, fits it to the chosen class, and saves every change.
    fn keep_draft(self) {
        let Self { form, offers, .. } = self;
        Effect::new(move |restored: Option<bool>| {
            let Some(draft) = self.draft.get() else { return false };
            if restored != Some(true) {
                form.document.set(draft.load().unwrap_or_else(|| json!({})));
            }
            // The lists come first, so that no default arrives after the user has begun.
            let has_offers = !offers.versions.pending() && !offers.namespaces.pending() && !self.projects.all.pending();
            if let Some(class) = self.current_class().filter(|_| has_offers && self.outline().is_none()) {
                untrack(|| self.begin(&class));
            }
            true
        });
        Effect::new(move || {
            if let Some((outline, draft)) = self.outline().zip(self.draft.get()) {
                draft.save(form.document.get(), &outline.variables);
            }
        });
    }

    fn begin(self, class: &ClusterClass) {
        if self.drafted_class() != Some(id_of(&class.summary)) {
            let versions = self.offers.versions.data();
            let suggested = spec::suggested(class, versions.as_ref().and_then(|page| page.items.first()));
            let mut document = spec::to_document(suggested, class);
            carry_over(&self.form.document.get(), &mut document);
            self.form.document.set(document);
        }
        self.projects.settle_namespace();
        self.form.errors.set(Vec::new());
        self.adopt(class);
    }

    /// Takes the focus along to each step that opens.
    fn follow_steps(self) {
        let open =
            Memo::new(move |_| Some(self.step.get()).filter(|step| *step == Step::Class || self.outline().is_some()));
        Effect::new(move |has_run: Option<()>| {
            let Some(step) = open.get() else { return };
            untrack(|| {
                self.catch_up();
                let name = self.form.field("name");
                match self.sought.write_value().take() {
                    Some(path) => self.form.focus_error(Some(path)),
                    None if step == Step::Basics && name.get().is_none_or(|name| name == "") => focus::soon(name.id()),
                    None if has_run.is_some() => focus::soon(STEP_HEADING.into()),
                    None => {}
                }
            });
        });
    }
}

pub fn id_of(class: &ClassSummary) -> ClassId {
    (class.namespace.clone(), class.name.clone())
}

/// Keeps what does not depend on the class, when another is chosen.
fn carry_over(from: &Value, to: &mut Value) {
    let own_namespace = (from["namespace"] != from["clusterClassNamespace"]).then_some("namespace");
    for key in ["name", "labels"].into_iter().chain(own_namespace) {
        if let Some(value) = from.get(key) {
            to[key] = value.clone();
        }
    }
}
