//! The real binary, under a sub-path, against real API servers.
#![cfg(test)]

mod create;
mod gate;
mod iam;
mod lists;
mod outage;
mod sign_in;
mod support;
