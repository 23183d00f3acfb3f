//! Fills a text field from a file.

use leptos::{html, prelude::*, task::spawn_local};
use model::FieldError;

use super::Field;
use crate::kit::Button;

/// Half of what a request's body may be.
const MAX_BYTES: f64 = 512.0 * 1024.0;

#[component]
pub fn FileLoader(field: Field) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let load = move |_| {
        let Some((input, file)) = input.get().and_then(|input| input.files()?.get(0).map(|file| (input, file))) else {
            return;
        };
        // Or choosing the same file again would do nothing.
        input.set_value("");
        let refuse = move |fault: &str| field.form.errors.set(vec![FieldError::new(field.name(), fault)]);
        if file.size() > MAX_BYTES {
            return refuse("That file is larger than 512 KiB, so it is not the right one.");
        }
        spawn_local(async move {
            match file.text().await.ok().and_then(|text| text.as_string()) {
                _ if field.form.document.is_disposed() => {}
                Some(text) => field.set(text.into()),
                None => refuse("That file cannot be read."),
            }
        });
    };
    view! {
        <div class="no-js:hidden">
            <input type="file" hidden node_ref=input on:change=load />
            <Button on_click=move |()| _ = input.get().map(|input| input.click())>"Choose a file…"</Button>
        </div>
    }
}
