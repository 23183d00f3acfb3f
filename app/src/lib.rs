//! Capstan's pages and components, rendered on the server and hydrated in the browser.
#![recursion_limit = "256"]

pub mod data;
pub mod urls;
pub mod kit;
mod document;
mod routes;
mod clusters;
mod create;
pub mod form;
mod listing;
mod pages;
mod place;
mod recent;
mod shell;
mod storage;
mod supervisors;
mod text;

pub use document::document;
pub use routes::App;
