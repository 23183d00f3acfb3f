//! The first step: which class the cluster is made from.

use leptos::{ev, prelude::*};
use model::{
    ClassSummary, FieldError, Page, SupervisorState, Window,
    operation::{ListClusterClasses, ListSupervisors},
};

use super::{
    state::{Creation, id_of},
    step::Step,
};
use crate::{
    data::{Live, set_status, use_hydrated, use_live},
    form::{each, when},
    kit::{Badge, Button, EmptyState, Glyph, Icon, Notice, Tone},
};

const CARDS_AT_A_TIME: usize = 40;
const NONE_CHOSEN: &str = "Choose a class.";

/// Why there are no cards.
#[derive(Clone, PartialEq)]
struct Absence {
    glyph: Glyph,
    title: &'static str,
    detail: String,
}

#[derive(Clone, Copy)]
pub struct ClassPicker {
    creation: Creation,
    search: RwSignal<String>,
    limit: RwSignal<usize>,
    classes: Live<Page<ClassSummary>>,
    is_advancing: RwSignal<bool>,
}

impl ClassPicker {
    pub fn new(creation: Creation) -> Self {
        let (search, limit) = (RwSignal::new(String::new()), RwSignal::new(CARDS_AT_A_TIME));
        let classes = use_live(move || ListClusterClasses {
            supervisor: creation.supervisor.get_value(),
            q: Some(search.read().trim().to_owned()),
            limit: Some(limit.get()),
            offset: None,
        });
        if let Some(refusal) = untrack(|| classes.problem()).filter(|problem| matches!(problem.status, 403 | 404)) {
            set_status(refusal.status);
        }
        let picker = Self { creation, search, limit, classes, is_advancing: RwSignal::new(false) };
        // Enter can come before the answer to the search.
        Effect::new(move || {
            if picker.is_advancing.get() && !classes.pending() {
                picker.is_advancing.set(false);
                untrack(|| picker.go_on());
            }
        });
        picker
    }

    pub fn advance(self) {
        self.is_advancing.set(true);
    }

    /// Goes on with the only match, or with the draft's class if nothing was searched for.
    fn go_on(self) {
        let creation = self.creation;
        let found = self.classes.data().filter(|page| page.total == 1);
        let only = found.and_then(|page| page.items.first().filter(|class| class.unusable.is_none()).map(id_of));
        match only.or_else(|| creation.drafted_class().filter(|_| self.search.read().trim().is_empty())) {
            Some(class) => creation.go(creation.url(Some(class), Step::Basics)),
            None => {
                creation.form.errors.set(vec![FieldError::new("clusterClass", NONE_CHOSEN)]);
                creation.form.focus_error(None);
            }
        }
    }

    pub fn view(self) -> AnyView {
        let Self { creation, search, limit, classes, .. } = self;
        on_cleanup(move || {
            creation.form.errors.try_update(|errors| errors.retain(|error| error.message != NONE_CHOSEN));
        });
        let (hydrated, absence) = (use_hydrated(), self.absence());
        let page = Memo::new(move |_| classes.data().filter(|_| absence.read().is_none()));
        let keys = move || page.get().iter().flat_map(|page| &page.items).map(key_of).collect();
        let card = move |key: String| {
            let class = Memo::new(move |_| page.get()?.items.iter().find(|class| key_of(class) == key).cloned());
            view! { <li>{move || class.get().map(|class| card(creation, class))}</li> }.into_any()
        };
        let input = move |event: ev::Event| {
            search.set(event_target_value(&event));
            limit.set(CARDS_AT_A_TIME);
        };
        let count = move || {
            page.get().map(|page| match (page.items.len(), page.total) {
                (_, 1) => "1 class".to_owned(),
                (shown, total) if shown < total => format!("{shown} of {total} classes"),
                (_, total) => format!("{total} classes"),
            })
        };
        let search_box = move || {
            view! {
                <div class="flex items-center justify-between gap-4 no-js:hidden">
                    <div class="relative min-w-0 flex-1 sm:max-w-xs">
                        <Icon glyph=Glyph::SEARCH class="absolute top-2 left-2.5 text-faint" />
                        <input
                            type="search"
                            class="input w-full pl-8"
                            aria-label="Search classes"
                            placeholder="Search classes"
                            disabled=move || !hydrated.get()
                            prop:value=search
                            on:input=input
                        />
                    </div>
                    <p class="text-muted" role="status">{count}</p>
                </div>
            }
            .into_any()
        };
        let has_more = move || page.get().is_some_and(|page| page.items.len() < page.total.min(Window::MAX_LIMIT));
        let more = move |()| limit.update(|limit| *limit = (*limit + CARDS_AT_A_TIME).min(Window::MAX_LIMIT));
        let empty_state = move || {
            let Absence { glyph, title, detail } = absence.get()?;
            Some(view! { <EmptyState glyph title><p>{detail}</p></EmptyState> })
        };
        let draft_note = || {
            view! {
                <Notice>
                    "Choosing another class keeps your draft's name, namespace and labels, and resets the rest."
                </Notice>
            }
            .into_any()
        };
        view! {
            {when(move || absence.read().is_none() || !search.read().is_empty() || classes.pending(), search_box)}
            {when(move || hydrated.get() && creation.drafted_class().is_some(), draft_note)}
            <ul class="grid gap-3 empty:hidden @lg:grid-cols-2" aria-label="Classes">{each(keys, card)}</ul>
            {when(has_more, move || view! { <div><Button on_click=more>"Show more"</Button></div> }.into_any())}
            {empty_state}
        }
        .into_any()
    }

    fn absence(self) -> Memo<Option<Absence>> {
        let name = self.creation.supervisor;
        let supervisors =
            use_live(move || ListSupervisors { supervisor: Some(name.get_value()), ..Default::default() });
        Memo::new(move |last: Option<&Option<Absence>>| {
            if self.classes.pending() {
                return last.cloned().flatten();
            }
            let supervisor = supervisors.data().and_then(|page| page.items.first().cloned());
            let (problem, is_empty) = (self.classes.problem(), self.classes.data().is_none_or(|page| page.total == 0));
            let cause = supervisor.as_ref().and_then(|row| row.message.clone());
            let cause = cause.or_else(|| problem.as_ref().map(|problem| problem.detail.clone()));
            let (glyph, title, detail) = match (supervisor.as_ref().map(|row| row.state), problem.map(|it| it.status)) {
                _ if supervisor.as_ref().is_some_and(|row| !row.can.create_cluster) => {
                    (Glyph::LOCK, "Not allowed", "You may not create clusters on this supervisor.")
                }
                (Some(SupervisorState::Forbidden), _) | (_, Some(403)) => (Glyph::LOCK, "Not allowed", ""),
                (Some(SupervisorState::NotInstalled), _) => (Glyph::LAYERS, "Cluster API is not installed", ""),
                (Some(SupervisorState::Unreachable | SupervisorState::Invalid), _) => {
                    (Glyph::UNPLUGGED, "The supervisor is unreachable", "")
                }
                (Some(SupervisorState::Connecting), _) if is_empty => {
                    (Glyph::CLOCK, "Connecting", "The classes appear once the supervisor has been read.")
                }
                (_, Some(_)) => (Glyph::ALERT, "The classes cannot be listed", ""),
                _ if !is_empty => return None,
                _ if self.search.read().trim().is_empty() => {
                    (Glyph::LAYERS, "No classes yet", "Apply a ClusterClass to this supervisor, and it appears here.")
                }
                _ => (Glyph::SEARCH, "No class matches", "Try fewer or other words."),
            };
            Some(Absence {
                glyph,
                title,
                detail: if detail.is_empty() { cause.unwrap_or_default() } else { detail.into() },
            })
        })
    }
}

fn key_of(class: &ClassSummary) -> String {
    format!("{}/{}", class.namespace, class.name)
}

fn card(creation: Creation, class: ClassSummary) -> AnyView {
    let (id, is_usable, hydrated) = (id_of(&class), class.unusable.is_none(), use_hydrated());
    let href = is_usable.then(|| creation.url(Some(id.clone()), Step::Basics));
    let is_drafted = Memo::new(move |_| hydrated.get() && creation.drafted_class().as_ref() == Some(&id));
    let facts = [class.provider, class.control_plane_kind].into_iter().flatten();
    view! {
        <a
            class="choice-card"
            href=href
            role=(!is_usable).then_some("link")
            tabindex=(!is_usable).then_some("0")
            aria-disabled=(!is_usable).then_some("true")
            aria-current=move || is_drafted.get().then_some("true")
        >
            <div class="flex flex-wrap items-center gap-x-2">
                <h3 class="font-semibold">{class.name}</h3>
                <p class="flex-1 text-xs text-faint">"in "{class.namespace}</p>
                {move || is_drafted.get().then(|| view! { <Badge tone=Tone::Busy>"Your draft"</Badge> })}
            </div>
            {class.description.map(|text| view! { <p class="line-clamp-3 text-muted">{text}</p> })}
            {class.unusable.map(|reason| view! {
                <p class="flex gap-1.5 text-warn"><Icon glyph=Glyph::BLOCKED class="mt-0.5" />{reason}</p>
            })}
            <div class="mt-auto flex flex-wrap gap-1 pt-1">
                {facts.map(|fact| view! { <Badge>{fact}</Badge> }).collect_view()}
            </div>
        </a>
    }
    .into_any()
}
