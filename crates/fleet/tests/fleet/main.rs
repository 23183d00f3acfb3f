#![cfg(test)]

mod admission;
mod index;
mod kubeconfigs;
mod manifests;
mod recordings;
mod support;
