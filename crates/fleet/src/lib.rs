//! Supervisors: their kubeconfigs, connections and watches, the index that these feed, and the verdicts drawn from it.
//!
//! ```text
//! sources → kubeconfig → Supervisor → driver → discovery
//!                                            → watch (one per kind) → facts → Index → verdict
//! ```

mod driver;
pub mod facts;
pub mod index;
mod kinds;
mod kube_api;
mod kubeconfig;
mod registry;
mod sources;
mod supervisor;
pub mod topology;
mod verdict;

pub use kinds::{Kind, Role};
pub use registry::Fleet;
pub use sources::Sources;
pub use supervisor::{Status, Supervisor};
