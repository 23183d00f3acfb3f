//! What each operation does, a file for each area. Their declarations are in `model::operation`.

mod account;
pub mod audit_log;
mod cluster_list;
mod clusters;
mod discovery;
pub mod iam;
mod kubeconfigs;
mod projects;
mod query;
mod supervisors;
mod tokens;
