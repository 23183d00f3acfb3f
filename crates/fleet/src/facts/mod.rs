//! Objects reduced to the few fields that verdicts and pages need, alike for both versions of Cluster API.

mod class;
mod cluster;
mod conditions;
mod machine;
mod object;
mod platform;
mod scaler;

pub use class::ClassFacts;
pub use cluster::{ClusterFacts, DesiredGroup, Topology};
pub(crate) use cluster::{autoscaling_of, provider_of};
pub use conditions::{Condition, Conditions};
pub use machine::MachineFacts;
pub(crate) use object::{AUTOSCALER_MAX, AUTOSCALER_MIN, resource_version};
pub use object::{Key, Reference, Text};
pub use platform::{NodeFacts, PlatformFacts};
pub use scaler::ScalerFacts;

use crate::{Kind, Role};

pub enum Facts {
    Cluster(Box<ClusterFacts>),
    Class(Box<ClassFacts>),
    /// A control plane or a worker group, with the name of its cluster.
    Scaler(Text, Box<ScalerFacts>),
    Machine(Text, Box<MachineFacts>),
    Platform(PlatformFacts),
}

/// None for an object without a name, or one that no cluster has claimed yet.
pub fn read(kind: &Kind, json: &[u8]) -> Option<(Key, Facts)> {
    match kind.role {
        Role::Cluster => cluster::read(json),
        Role::Class => class::read(json),
        Role::ControlPlane | Role::Group => scaler::read(kind, json),
        Role::Machine => machine::read(json),
        _ => platform::read(kind.role, json),
    }
}
