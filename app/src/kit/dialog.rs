//! A modal on the native element, which traps focus and closes on Escape.

use leptos::{ev::Event, html, prelude::*};

use super::{Button, Glyph, Variant};

/// Its children exist only while it is open.
#[component]
pub fn Dialog(
    open: RwSignal<bool>,
    #[prop(into)] title: String,
    /// Leaves out the title bar.
    #[prop(optional)]
    bare: bool,
    children: ChildrenFn,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    let is_open = Memo::new(move |_| open.get());
    Effect::new(move || match (is_open.get(), dialog.get()) {
        // Once the children are there, so that one of them takes the focus.
        (true, Some(dialog)) => queue_microtask(move || _ = dialog.show_modal()),
        (false, Some(dialog)) => dialog.close(),
        (_, None) => {}
    });
    // A click on the backdrop, or Escape. Waiting for `close` would lose a request to open it that comes in between.
    let dismiss = move |event: Event| {
        if event.target() == dialog.get().map(Into::into) {
            open.set(false);
        }
    };
    // The event comes late, by when the dialog may have been opened again.
    let closed = move |_| _ = open.try_set(dialog.try_get_untracked().flatten().is_some_and(|dialog| dialog.open()));
    let title = StoredValue::new(title);
    let title_bar = move || {
        view! {
            <div class="flex items-center justify-between border-b py-2 pr-2 pl-4">
                <h2 class="font-semibold wrap-anywhere">{title.get_value()}</h2>
                <Button variant=Variant::Ghost icon=Glyph::CLOSE label="Close" on_click=move |()| open.set(false) />
            </div>
        }
    };
    view! {
        <dialog
            class="dialog"
            aria-label=title.get_value()
            node_ref=dialog
            on:close=closed
            on:cancel=dismiss
            on:click=move |event| dismiss(event.into())
        >
            {move || is_open.get().then(|| untrack(|| ((!bare).then(title_bar), children())))}
        </dialog>
    }
}
