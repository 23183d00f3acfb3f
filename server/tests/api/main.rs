//! The real binary, under a sub-path, against real API servers.
#![cfg(test)]

mod audit;
mod create;
mod gate;
mod iam;
mod kubeconfigs;
mod license;
mod lists;
mod oidc;
mod outage;
mod projects;
mod secret_key;
mod sign_in;
mod support;
