//! The names that pickers offer. Someone who may not list them gets none, and can still type one.

use leptos::prelude::*;
use model::{
    Page, Window,
    access::{Action, PROJECT_MEMBER_POLICY},
    operation::{ListGroups, ListPolicies, ListUsers, Operation},
};

use crate::{data::use_live_when, form::Suggestion, shell::use_session};

const ALL: Option<usize> = Some(Window::MAX_LIMIT);

pub fn users() -> Signal<Vec<Suggestion>> {
    let list = || ListUsers { limit: ALL, ..ListUsers::default() };
    of(Action::IamListUsers, list, |it| {
        Some(Suggestion::new(&it.username, it.display_name.clone().unwrap_or_default()))
    })
}

pub fn groups() -> Signal<Vec<Suggestion>> {
    let list = || ListGroups { limit: ALL, ..ListGroups::default() };
    of(Action::IamListGroups, list, |it| Some(Suggestion::new(&it.name, &it.description)))
}

/// Those that can be attached.
pub fn policies() -> Signal<Vec<Suggestion>> {
    let list = || ListPolicies { limit: ALL, ..ListPolicies::default() };
    of(Action::IamListPolicies, list, |it| {
        (it.name != PROJECT_MEMBER_POLICY).then(|| Suggestion::new(&it.name, &it.description))
    })
}

fn of<T: Send + Sync + 'static, O: Operation<Body = (), Output = Page<T>>>(
    action: Action,
    list: fn() -> O,
    suggest: fn(&T) -> Option<Suggestion>,
) -> Signal<Vec<Suggestion>> {
    let session = use_session();
    let live = use_live_when(move || session.may(action).then(list));
    Signal::derive(move || live.data().map(|page| page.items.iter().filter_map(suggest).collect()).unwrap_or_default())
}
