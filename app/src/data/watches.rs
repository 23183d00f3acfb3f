//! The browser's register of what the page is showing, by operation URL.

use std::{cell::RefCell, collections::BTreeMap};

use leptos::{prelude::*, task::spawn_local};
use model::operation::Answer;

use super::{call, stream};

/// The last answer that a view was given, with the URL that it answers.
pub(super) type Slot = RwSignal<Option<(String, Answer)>>;

#[derive(Default)]
struct Watch {
    answer: Option<Answer>,
    slots: Vec<Slot>,
}

thread_local! {
    static WATCHES: RefCell<BTreeMap<String, Watch>> = RefCell::default();
}

pub(super) fn seed(answers: BTreeMap<String, Answer>) {
    let watch = |(url, answer)| (url, Watch { answer: Some(answer), slots: Vec::new() });
    WATCHES.set(answers.into_iter().map(watch).collect());
}

pub(super) fn known(url: &str) -> Option<Answer> {
    WATCHES.with_borrow(|watches| watches.get(url)?.answer.clone())
}

pub(super) fn join(url: String, slot: Slot) {
    WATCHES.with_borrow_mut(|watches| watches.entry(url.clone()).or_default().slots.push(slot));
    match known(&url) {
        Some(answer) => fill(slot, &url, answer),
        // The stream would answer too, but a plain request needs no new connection.
        None => spawn_local(async move {
            let answer = call::request(&url, None).await;
            if known(&url).is_none() {
                publish(&url, answer);
            }
        }),
    }
    stream::follow_watches();
}

pub(super) fn leave(url: &str, slot: Slot) {
    WATCHES.with_borrow_mut(|watches| watches.get_mut(url).map(|watch| watch.slots.retain(|other| *other != slot)));
    stream::follow_watches();
}

/// The URLs still on screen. Answers to the others are forgotten, since nothing keeps them current.
pub(super) fn prune() -> Vec<String> {
    WATCHES.with_borrow_mut(|watches| {
        watches.retain(|_, watch| !watch.slots.is_empty());
        watches.keys().cloned().collect()
    })
}

pub(super) fn publish(url: &str, answer: Answer) {
    let slots = WATCHES.with_borrow_mut(|watches| {
        let watch = watches.get_mut(url)?;
        watch.answer = Some(answer.clone());
        Some(watch.slots.clone())
    });
    for slot in slots.unwrap_or_default() {
        fill(slot, url, answer.clone());
    }
}

fn fill(slot: Slot, url: &str, answer: Answer) {
    let next = Some((url.to_owned(), answer));
    if slot.try_with_untracked(|current| *current != next) == Some(true) {
        slot.set(next);
    }
}
