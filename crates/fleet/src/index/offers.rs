//! What a supervisor consists of and offers to new clusters.

use std::collections::{BTreeMap, BTreeSet};

use model::{Capacity, ClassSummary, ClusterClass, NodeRollup, Version, VmClass};

use super::{Coverage, Index};
use crate::{
    Role,
    facts::{Key, PlatformFacts},
};

impl Index {
    pub fn classes(&self) -> Vec<ClassSummary> {
        self.classes.values().map(|facts| facts.class.summary.clone()).collect()
    }

    pub fn class(&self, key: &Key) -> Option<ClusterClass> {
        let facts = self.classes.get(key)?;
        let template = facts.control_plane_template.as_ref();
        let template =
            template.and_then(|it| self.platform.get(&(it.kind.to_string(), Key::new(&key.namespace, &it.name))));
        let external_etcd = template == Some(&PlatformFacts::ControlPlaneTemplate { external_etcd: true });
        Some(ClusterClass { stacked_etcd: facts.class.stacked_etcd && !external_etcd, ..facts.class.clone() })
    }

    pub fn namespaces(&self) -> Vec<String> {
        self.names_of(&PlatformFacts::Namespace).map(String::from).collect()
    }

    /// Newest first: what classes list, what Tanzu offers, and what clusters already run.
    pub fn kubernetes_versions(&self) -> Vec<String> {
        let of_classes = self.classes.values().flat_map(|facts| &facts.class.kubernetes_versions);
        let of_releases = self.platform.values().filter_map(|facts| match facts {
            PlatformFacts::Release(version) => Some(version),
            _ => None,
        });
        let in_use = self.clusters().filter_map(|listed| listed.row.version.as_ref());
        let distinct: BTreeSet<&String> = of_classes.chain(of_releases).chain(in_use).collect();
        let mut versions: Vec<String> = distinct.into_iter().cloned().collect();
        versions.sort_by_cached_key(|version| std::cmp::Reverse(Version::parse(version)));
        versions
    }

    pub fn availability_zones(&self) -> Vec<String> {
        let clusters = self.entries.values().filter_map(|entry| entry.cluster.as_ref());
        let of_clusters = clusters.flat_map(|cluster| &cluster.failure_domains).map(|domain| domain.as_str());
        let distinct: BTreeSet<&str> = self.names_of(&PlatformFacts::Zone).chain(of_clusters).collect();
        distinct.into_iter().map(String::from).collect()
    }

    /// Smallest first. A class that several namespaces hold is listed once.
    pub fn vm_classes(&self) -> Vec<VmClass> {
        let by_name: BTreeMap<&String, &VmClass> = self
            .platform
            .values()
            .filter_map(|facts| match facts {
                PlatformFacts::VmClass(class) => Some((&class.name, class)),
                _ => None,
            })
            .collect();
        let mut classes: Vec<VmClass> = by_name.into_values().cloned().collect();
        classes.sort();
        classes
    }

    pub fn nodes(&self) -> Option<NodeRollup> {
        self.kind(Role::Node).filter(|(_, coverage)| *coverage == Coverage::Listed)?;
        let add = |sum: &mut Capacity, more: Capacity| {
            sum.capacity = sum.capacity.saturating_add(more.capacity);
            sum.allocatable = sum.allocatable.saturating_add(more.allocatable);
        };
        let mut rollup = NodeRollup::default();
        for facts in self.platform.values() {
            let PlatformFacts::Node(node) = facts else { continue };
            rollup.total += 1;
            rollup.ready += usize::from(node.ready);
            add(&mut rollup.cpu_millicores, node.cpu_millicores);
            add(&mut rollup.memory_bytes, node.memory_bytes);
            add(&mut rollup.storage_bytes, node.storage_bytes);
        }
        Some(rollup)
    }

    fn names_of<'a>(&'a self, wanted: &'a PlatformFacts) -> impl Iterator<Item = &'a str> {
        self.platform.iter().filter(move |(_, facts)| *facts == wanted).map(|((_, key), _)| key.name.as_str())
    }
}
