//! The real binary, under a sub-path, against real API servers.
#![cfg(test)]

mod create;
mod gate;
mod iam;
mod kubeconfigs;
mod license;
mod lists;
mod oidc;
mod outage;
mod secret_key;
mod sign_in;
mod support;
