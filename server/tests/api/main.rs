//! The real binary, under a sub-path, against real API servers.
#![cfg(test)]

mod create;
mod gate;
mod iam;
mod kubeconfigs;
mod lists;
mod outage;
mod secret_key;
mod sign_in;
mod support;
