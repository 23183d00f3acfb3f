//! What the server and the browser share: types, operation declarations, validation and policy evaluation.
//! Nothing here does I/O.

pub mod access;
pub mod account;
pub mod addresses;
pub mod audit;
mod class;
mod cluster;
mod health;
pub mod iam;
pub mod kubeconfig;
pub mod license;
pub mod operation;
mod page;
mod problem;
pub mod project;
pub mod redact;
mod schema;
mod session;
pub mod spec;
mod supervisor;
mod version;

pub use class::{ClassSummary, ClusterClass, Variable, WorkerClass};
pub use cluster::{
    ClusterDetail, ClusterPage, ClusterRow, Condition, ControlPlane, Counts, Group, Machine, Milestone, MilestoneState,
    Timeline,
};
pub use health::{Health, HealthCounts, HealthState};
pub use jiff::Timestamp;
pub use page::{MAX_SEARCH_CHARS, Page, Window};
pub use problem::{FieldError, Problem};
pub use schema::{Schema, SchemaMetadata, SchemaRule, SchemaType};
pub use session::{Credentials, Viewer};
pub use supervisor::{
    Abilities, Capacity, DEFAULT_SUPERVISOR, NodeRollup, Refreshing, SupervisorRow, SupervisorState, SupervisorSummary,
    VmClass, supervisor_title,
};
pub use version::Version;
