//! The HTML document around the app.

use leptos::{nonce::use_nonce, prelude::*};
use leptos_meta::{MetaTags, provide_meta_context};

use crate::App;

/// Applies what this browser has stored before the first paint, so that nothing flashes.
const BEFORE_PAINT: &str =
    "try{const t=localStorage['capstan.theme'];if(t)document.documentElement.dataset.theme=t}catch{}";

/// `assets` is the URL, sub-path and build id included, under which the site's files are served.
pub fn document(options: LeptosOptions, assets: String) -> impl IntoView {
    provide_meta_context();
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <script nonce=use_nonce()>{BEFORE_PAINT}</script>
                <link rel="stylesheet" href=format!("{assets}/pkg/capstan.css") />
                <link rel="icon" type="image/svg+xml" href=format!("{assets}/favicon.svg") />
                <HydrationScripts options root=assets />
                <MetaTags />
            </head>
            <body>
                <App />
            </body>
        </html>
    }
}
