use std::collections::BTreeSet;

use model::{addresses::Pool, project::Network};
use serde::{Deserialize, Serialize};

/// A namespace on a supervisor, with its members and its address ranges.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    pub supervisor: String,
    pub namespace: String,
    pub description: String,
    pub users: BTreeSet<String>,
    pub groups: BTreeSet<String>,
    pub pods: Option<Range>,
    pub services: Option<Range>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Range {
    cidr: String,
    block_prefix: u8,
}

impl Project {
    /// A supervisor's name cannot hold a slash.
    pub fn key(supervisor: &str, namespace: &str) -> String {
        format!("{supervisor}/{namespace}")
    }

    pub fn pool(&self, network: Network) -> Option<Pool> {
        let range = [&self.pods, &self.services][network as usize].as_ref()?;
        Pool::new(range.cidr.parse().ok()?, range.block_prefix).ok()
    }

    /// Those that it has.
    pub fn pools(&self) -> impl Iterator<Item = (Network, Pool)> {
        Network::ALL.into_iter().filter_map(|network| Some((network, self.pool(network)?)))
    }

    pub fn set_pool(&mut self, network: Network, pool: Option<Pool>) {
        let range = pool.map(|pool| Range { cidr: pool.range().to_string(), block_prefix: pool.block_prefix() });
        match network {
            Network::Pods => self.pods = range,
            Network::Services => self.services = range,
        }
    }
}
