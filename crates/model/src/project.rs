//! Projects as callers see and send them.

use serde::{Deserialize, Serialize};

use crate::{access::Action, addresses::IpNet, spec::name_fault};

/// Why this namespace cannot be a project.
pub fn namespace_fault(namespace: &str) -> Option<&'static str> {
    let dotted = namespace.contains('.').then_some("A namespace's name has no dots.");
    let system = namespace.starts_with("kube-").then_some("Names that start with kube- are Kubernetes' own.");
    name_fault(namespace).or(dotted).or(system)
}

/// What a project's range is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Network {
    Pods,
    Services,
}

impl Network {
    pub const ALL: [Self; 2] = [Self::Pods, Self::Services];

    pub fn noun(self) -> &'static str {
        ["pod", "service"][self as usize]
    }

    /// Its field in a project.
    pub fn range_field(self) -> &'static str {
        ["podRange", "serviceRange"][self as usize]
    }

    pub fn prefix_field(self) -> &'static str {
        ["podBlockPrefix", "serviceBlockPrefix"][self as usize]
    }

    /// Its field in a cluster's spec.
    pub fn cidr_field(self) -> &'static str {
        ["podsCidr", "servicesCidr"][self as usize]
    }

    /// A sixteenth of the range, within the sizes that suit a cluster.
    pub fn default_block_prefix(self, range: IpNet) -> u8 {
        let (widest, narrowest) = match (self, range) {
            (Self::Pods, IpNet::V4(_)) => (16, 22),
            (Self::Services, IpNet::V4(_)) => (20, 24),
            (Self::Pods, IpNet::V6(_)) => (56, 60),
            (Self::Services, IpNet::V6(_)) => (112, 120),
        };
        (range.prefix_len() + 4).clamp(widest, narrowest).max(range.prefix_len())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectRow {
    pub supervisor: String,
    pub namespace: String,
    pub description: String,
    /// Its supervisor has been removed or disabled.
    pub supervisor_gone: bool,
    /// How many of its clusters the caller may list.
    pub clusters: usize,
    /// This and what follows, but for `can`, is empty unless the caller holds `project:Get`.
    pub users: Vec<String>,
    pub groups: Vec<String>,
    pub pod_range: Option<String>,
    /// The prefix length of the block that each cluster gets.
    pub pod_block_prefix: Option<u8>,
    pub service_range: Option<String>,
    pub service_block_prefix: Option<u8>,
    pub etag: String,
    pub can: Vec<String>,
}

impl ProjectRow {
    pub fn allows(&self, action: Action) -> bool {
        self.can.iter().any(|name| name == action.name())
    }

    pub fn range(&self, network: Network) -> Option<(&str, u8)> {
        match network {
            Network::Pods => self.pod_range.as_deref().zip(self.pod_block_prefix),
            Network::Services => self.service_range.as_deref().zip(self.service_block_prefix),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct NewProject {
    pub namespace: String,
    pub description: String,
    pub users: Vec<String>,
    pub groups: Vec<String>,
    pub pod_range: Option<String>,
    pub pod_block_prefix: Option<i32>,
    pub service_range: Option<String>,
    pub service_block_prefix: Option<i32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct ProjectChange {
    pub description: Option<String>,
    pub users: Option<Vec<String>>,
    pub groups: Option<Vec<String>>,
    /// Empty text removes the range. A new range that comes without a block prefix gets the default one.
    pub pod_range: Option<String>,
    pub pod_block_prefix: Option<i32>,
    pub service_range: Option<String>,
    pub service_block_prefix: Option<i32>,
}

/// Each is absent where the project has no such range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FreeCidrs {
    pub pods: Option<RangeUse>,
    pub services: Option<RangeUse>,
}

impl FreeCidrs {
    pub fn of(&self, network: Network) -> Option<&RangeUse> {
        [&self.pods, &self.services][network as usize].as_ref()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RangeUse {
    pub range: String,
    pub block_prefix: u8,
    /// Counts stop at [`Self::MOST_BLOCKS`].
    pub blocks: u64,
    pub used_blocks: u64,
    /// The lowest free block, unless the range is exhausted.
    pub next: Option<String>,
    pub exhausted: bool,
}

impl RangeUse {
    /// The largest number that every JSON reader takes exactly.
    pub const MOST_BLOCKS: u64 = (1 << 53) - 1;
}
