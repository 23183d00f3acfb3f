//! The controls in a supervisor's header.

use leptos::{prelude::*, task::spawn_local};
use model::{operation::RefreshSupervisor, supervisor_title};

use crate::{
    data::{call, use_hydrated},
    kit::{Button, Glyph, Icon, Tone, use_toasts},
    recent::{self, ClusterId},
    shell::use_session,
};

/// Only the browser knows where it leads, so its room is kept free and nothing moves when it appears.
#[component]
pub fn Continue() -> impl IntoView {
    let (session, hydrated) = (use_session(), use_hydrated());
    let last = Memo::new(move |_| {
        let viewer = session.viewer_id().filter(|_| hydrated.get())?;
        recent::list(&viewer).into_iter().next()
    });
    let tip = move || {
        let ClusterId { supervisor, namespace, name } = last.get()?;
        Some(format!("{name} · Cluster in {namespace} · {}", supervisor_title(&supervisor)))
    };
    view! {
        <a
            class="button max-sm:order-last"
            class:invisible=move || last.read().is_none()
            href=move || last.get().map(|cluster| cluster.url())
            aria-description=tip
            data-tip=tip
        >
            <Icon glyph=Glyph::CLOCK />
            <span class="max-sm:sr-only">"Continue"</span>
        </a>
    }
}

#[component]
pub fn RefreshCache(supervisor: String) -> impl IntoView {
    let (busy, toasts) = (RwSignal::new(false), use_toasts());
    let refresh = move |()| {
        let operation = RefreshSupervisor { supervisor: supervisor.clone() };
        busy.set(true);
        spawn_local(async move {
            let title = supervisor_title(&operation.supervisor);
            match call(&operation, &()).await {
                Ok(_) => toasts.show(Tone::Good, format!("Refreshing {title}. This page updates by itself.")),
                Err(problem) => toasts.show(Tone::Bad, format!("{title} was not refreshed. {problem}")),
            }
            busy.try_set(false);
        });
    };
    view! { <Button icon=Glyph::REFRESH busy on_click=refresh>"Refresh Cache"</Button> }
}
