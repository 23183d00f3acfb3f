//! Tenant clusters as several pages show them.

mod counts;
mod create_button;
mod empty;
mod health;
mod table;

pub use counts::HealthFilters;
pub use create_button::{CreateButton, creation_blocker};
pub use empty::NoClusters;
pub use health::{HealthStatus, ReplicaChip, look};
pub use table::{ClusterTable, Columns};
