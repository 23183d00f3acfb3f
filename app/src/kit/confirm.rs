//! Asks before something that cannot be taken back, and names what it would happen to.

use leptos::prelude::*;
use serde_json::Value;

use super::{Button, Dialog, Glyph, Variant};
use crate::form::{Refusal, Submission};

/// A button named "`verb` `target`", whose dialog asks "`verb` `noun` `target`?" and shows a refusal in place.
///
/// `on_confirm` sends with the submission that it is given, and closes the dialog unless its row goes away:
/// `move |it: Confirmed| it.submission.send_body(operation, (), move |_| it.close())`.
#[component]
pub fn ConfirmButton(
    verb: &'static str,
    noun: &'static str,
    #[prop(into)] target: String,
    /// Of the record. What it is when the dialog opens is sent as `If-Match`.
    #[prop(optional, into)]
    etag: Signal<String>,
    /// Shown in place of the verb, as in a table's row.
    #[prop(optional)]
    icon: Option<Glyph>,
    #[prop(default = Variant::Ghost)] variant: Variant,
    #[prop(into)] on_confirm: Callback<Confirmed>,
    /// What will follow from it.
    children: ChildrenFn,
) -> impl IntoView {
    let open = RwSignal::new(false);
    let question = move || {
        let submission = Submission::editing(Value::Null, etag);
        let confirm = move |()| on_confirm.run(Confirmed { submission, open });
        view! {
            <div class="flex flex-col gap-3 overflow-y-auto p-4 wrap-anywhere">
                <div class="flex flex-col gap-2 text-muted">{children()}</div>
                <Refusal submission />
            </div>
            <div class="flex justify-end gap-2 border-t px-4 py-3">
                <Button on_click=move |()| open.set(false)>"Cancel"</Button>
                <Button variant=Variant::Danger busy=submission.busy on_click=confirm>{format!("{verb} {noun}")}</Button>
            </div>
        }
    };
    let label = format!("{verb} {target}");
    view! {
        <Button variant label attr:title=icon.map(|_| verb) on_click=move |()| open.set(true)>
            {icon.map_or_else(|| verb.into_any(), |glyph| view! { <super::Icon glyph /> }.into_any())}
        </Button>
        <Dialog open title=format!("{verb} {noun} {target}?")>{question()}</Dialog>
    }
    .into_any()
}

#[derive(Clone, Copy)]
pub struct Confirmed {
    pub submission: Submission,
    open: RwSignal<bool>,
}

impl Confirmed {
    pub fn close(self) {
        self.open.try_set(false);
    }
}
