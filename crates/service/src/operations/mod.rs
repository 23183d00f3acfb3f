//! What each operation does, a file for each area. Their declarations are in `model::operation`.

pub mod auth;
mod cluster_list;
mod clusters;
mod discovery;
mod query;
mod supervisors;
