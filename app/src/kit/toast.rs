//! Short reports of what an action did.

use std::time::Duration;

use leptos::prelude::*;

use super::{Button, Glyph, Icon, Tone, Variant};

const SHOWN_FOR: Duration = Duration::from_secs(6);

#[derive(Clone)]
struct Toast {
    id: u32,
    tone: Tone,
    text: String,
}

#[derive(Clone, Copy)]
pub struct Toasts {
    shown: RwSignal<Vec<Toast>>,
    last_id: StoredValue<u32>,
}

impl Toasts {
    /// A failure stays until it is dismissed.
    pub fn show(self, tone: Tone, text: impl Into<String>) {
        let (id, text) = (self.last_id.get_value() + 1, text.into());
        self.last_id.set_value(id);
        self.shown.update(|shown| {
            shown.retain(|toast| toast.text != text);
            shown.push(Toast { id, tone, text });
        });
        if tone != Tone::Bad {
            set_timeout(move || self.dismiss(id), SHOWN_FOR);
        }
    }

    fn dismiss(self, id: u32) {
        self.shown.update(|shown| shown.retain(|toast| toast.id != id));
    }
}

pub fn provide_toasts() {
    provide_context(Toasts { shown: RwSignal::default(), last_id: StoredValue::new(0) });
}

pub fn use_toasts() -> Toasts {
    expect_context()
}

#[component]
pub fn Toaster() -> impl IntoView {
    let toasts = use_toasts();
    let toast = move |Toast { id, tone, text }| {
        view! {
            <div class=tone.on("flex items-center gap-2.5 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-float")>
                <Icon glyph=tone.glyph() class="text-(--tone)" />
                <p class="flex-1 wrap-anywhere">{text}</p>
                <Button variant=Variant::Ghost icon=Glyph::CLOSE label="Dismiss" on_click=move |()| toasts.dismiss(id) />
            </div>
        }
    };
    view! {
        <div class="fixed right-4 bottom-4 z-40 flex w-md max-w-[calc(100vw-2rem)] flex-col gap-2" aria-live="polite">
            <For each=move || toasts.shown.get() key=|toast| toast.id children=toast />
        </div>
    }
}
