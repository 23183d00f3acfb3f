//! The states of a page whose data is not there.

use std::sync::Arc;

use leptos::prelude::*;
use model::Problem;

use super::{EmptyState, Glyph, Icon, LinkButton, Notice, PageTitle, Tone};
use crate::{
    data::{Live, set_status},
    urls,
};

#[derive(Clone, PartialEq)]
enum Stage {
    Loading,
    Ready,
    Failed(Problem),
}

/// Draws its children once, when the data arrives: `<Loaded live let:data>`. Updates reach them through the memo.
#[component]
pub fn Loaded<T, V>(
    live: Live<T>,
    /// The heading for something that was shown and then ceased to exist.
    #[prop(optional, into)]
    gone: Option<String>,
    /// It is only a part of the page, so a refusal is a notice.
    #[prop(optional)]
    inline: bool,
    children: impl Fn(Memo<Arc<T>>) -> V + Send + Sync + 'static,
) -> impl IntoView
where
    T: Send + Sync + 'static,
    V: IntoView + 'static,
{
    let stage = move || match live.problem() {
        Some(problem) => Stage::Failed(problem),
        None if live.data().is_some() => Stage::Ready,
        None => Stage::Loading,
    };
    let ready = move || {
        let first = live.data()?;
        // The children may run once more after a refusal, before they are removed.
        let latest = move |last: Option<&Arc<T>>| live.data().unwrap_or_else(|| last.unwrap_or(&first).clone());
        Some(children(Memo::new_with_compare(latest, |_, _| true)).into_any())
    };
    staged(Box::new(stage), Box::new(ready), gone, inline)
}

type Reader<T> = Box<dyn Fn() -> T + Send + Sync>;

/// Not generic, so that it is in the WASM once.
fn staged(stage: Reader<Stage>, ready: Reader<Option<AnyView>>, gone: Option<String>, inline: bool) -> AnyView {
    let stage = Memo::new(move |_| stage());
    let was_shown = StoredValue::new(false);
    let view = move || match stage.get() {
        Stage::Loading => view! {
            <p class="late flex items-center justify-center gap-2 py-24 text-muted" role="status">
                <Icon glyph=Glyph::PROGRESS class="animate-spin" />
                "Loading…"
            </p>
        }
        .into_any(),
        Stage::Ready => {
            was_shown.set_value(true);
            untrack(&ready).into_any()
        }
        Stage::Failed(Problem { title, detail, .. }) if inline => {
            view! { <Notice tone=Tone::Warn title>{detail}</Notice> }.into_any()
        }
        Stage::Failed(mut problem) => {
            if let Some(gone) = gone.as_ref().filter(|_| problem.status == 404 && was_shown.get_value()) {
                problem.title.clone_from(gone);
                problem.detail = "It was deleted while this page was open, or you may no longer see it.".into();
            }
            view! { <ProblemState problem /> }.into_any()
        }
    };
    view.into_any()
}

/// A refusal as the whole page, which takes its HTTP status.
#[component]
pub fn ProblemState(problem: Problem) -> impl IntoView {
    set_status(problem.status);
    let (glyph, tone) = match problem.status {
        404 => (Glyph::SEARCH, Tone::Neutral),
        401 | 403 => (Glyph::LOCK, Tone::Neutral),
        502..=504 => (Glyph::UNPLUGGED, Tone::Warn),
        _ => (Glyph::ALERT, Tone::Warn),
    };
    view! {
        <PageTitle text=problem.title.clone() />
        <EmptyState glyph tone title=problem.title whole_page=true>
            <p>{problem.detail}</p>
            <LinkButton href=urls::fleet()>"Back to the fleet"</LinkButton>
        </EmptyState>
    }
}
