//! Capstan's pages and components, rendered on the server and hydrated in the browser.
#![recursion_limit = "256"]

pub mod data;
pub mod urls;
pub mod kit;
mod document;
mod routes;

pub use document::document;
pub use routes::App;
