//! Capstan's pages and components, rendered on the server and hydrated in the browser.
#![recursion_limit = "256"]

mod account;
mod clusters;
mod create;
pub mod data;
mod document;
pub mod form;
pub mod kit;
mod listing;
mod pages;
mod place;
mod recent;
mod routes;
mod settings;
mod shell;
mod storage;
mod supervisors;
mod text;
pub mod urls;

pub use document::document;
pub use routes::App;
