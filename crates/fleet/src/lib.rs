//! Supervisors: their kubeconfigs, connections and watches, the index that these feed, and the verdicts drawn from it.
//!
//! ```text
//! sources → kubeconfig → Supervisor → driver → discovery
//!                                            → watch (one per kind) → facts → Index → verdict
//! ```

mod check;
mod driver;
pub mod facts;
mod hosts;
pub mod index;
mod kinds;
mod kube_api;
mod kubeconfig;
mod namespaces;
mod registry;
mod sources;
mod supervisor;
pub mod topology;
mod upload;
mod verdict;

pub use hosts::AllowedHosts;
pub use kinds::{Kind, Role};
pub use registry::Fleet;
pub use sources::{Sources, Uploaded};
pub use supervisor::{Status, Supervisor};
pub use upload::{Rebuilt, Submitted};
