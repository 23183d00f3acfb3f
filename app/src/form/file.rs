//! Fills a text field from a file.

use js_sys::Uint8Array;
use leptos::{html, prelude::*, task::spawn_local};
use model::FieldError;

use super::Field;
use crate::kit::{Button, Glyph};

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
            match file.array_buffer().await.ok().and_then(|buffer| decode(&Uint8Array::new(&buffer).to_vec())) {
                _ if field.form.document.is_disposed() => {}
                Some(text) => field.set(text.into()),
                None => refuse("That file cannot be read as text in UTF-8 or UTF-16."),
            }
        });
    };
    view! {
        <div class="no-js:hidden">
            <input type="file" hidden node_ref=input on:change=load />
            <Button icon=Glyph::UPLOAD on_click=move |()| _ = input.get().map(|input| input.click())>"Choose a file"</Button>
        </div>
    }
}

/// By its byte-order mark: Windows PowerShell redirects output as UTF-16.
fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>()).ok(),
        _ => None,
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.into()).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_decoded_by_its_mark() {
        let marked = "\u{feff}site: Zürich";
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.into(), marked[3..].into()] {
            assert_eq!(decode(&bytes).as_deref(), Some("site: Zürich"));
        }
        assert_eq!((decode(&[0xff, 0xfe, 0x41]), decode(&[0xc3])), (None, None));
    }
}
