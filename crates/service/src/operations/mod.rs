//! What each operation does, a file for each area. Their declarations are in `model::operation`.

mod account;
mod cluster_list;
mod clusters;
mod discovery;
pub mod iam;
mod query;
mod supervisors;
mod tokens;
