//! Hands out the blocks of a project's ranges. What is taken is read from the clusters themselves, so nothing is
//! reserved and a deleted cluster frees its blocks.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use fleet::{Role, Supervisor, index::Listed};
use model::{
    FieldError, Problem,
    access::Action,
    addresses::{IpNet, Pool, overlap},
    operation::GetFreeCidrs,
    project::{FreeCidrs, Network, RangeUse},
    spec::{ClusterSpec, cidr_blocks},
};
use store::directory::Project;
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::{
    Caller,
    dispatch::{Perform, Performed},
    gate::{Projects, SupervisorHandle},
};

/// By project, for those in which a cluster is being created.
static TURNS: parking_lot::Mutex<BTreeMap<String, Weak<Mutex<()>>>> = parking_lot::Mutex::new(BTreeMap::new());

impl Perform for GetFreeCidrs {
    async fn perform(self, (): (), projects: Projects) -> Performed<Self> {
        let project = projects.0.find(&projects.0.directory().projects)?;
        let gone = || Problem::new(409, "This project's supervisor has been removed or disabled.");
        let supervisor = projects.supervisor_of(project).ok_or_else(gone)?;
        supervisor.require(Role::Cluster)?;
        let taken: Vec<IpNet> = neighbours(&supervisor, project, &projects.0.caller)
            .iter()
            .flat_map(|listed| networks_of(listed))
            .collect();
        let [pods, services] = Network::ALL.map(|network| Some(range_use(project.pool(network)?, &taken)));
        Ok(FreeCidrs { pods, services }.into())
    }
}

/// The clusters whose addresses count as taken. Another project's do not, or its members could use this one's up.
fn neighbours(supervisor: &Supervisor, project: &Project, caller: &Caller) -> Vec<Arc<Listed>> {
    let counts =
        |namespace: &str| namespace == project.namespace || caller.project(supervisor.name(), namespace).is_none();
    supervisor.index().clusters().filter(|listed| counts(&listed.row.namespace)).cloned().collect()
}

fn range_use(pool: Pool, taken: &[IpNet]) -> RangeUse {
    let count = |blocks: u128| u64::try_from(blocks).unwrap_or(u64::MAX).min(RangeUse::MOST_BLOCKS);
    let next = pool.next_free(taken).map(|block| block.to_string());
    RangeUse {
        range: pool.range().to_string(),
        block_prefix: pool.block_prefix(),
        blocks: count(pool.blocks()),
        used_blocks: count(pool.used_blocks(taken)),
        exhausted: next.is_none(),
        next,
    }
}

fn networks_of(Listed { row, .. }: &Listed) -> impl Iterator<Item = IpNet> {
    parsed(row.pods_cidr.as_deref()).chain(parsed(row.services_cidr.as_deref()))
}

/// What does not parse is left to the spec's own validation.
fn parsed(cidrs: Option<&str>) -> impl Iterator<Item = IpNet> {
    cidr_blocks(cidrs).filter_map(|block| block.parse().ok())
}

fn with_ranges<'a>(handle: &'a SupervisorHandle, namespace: &str) -> Option<&'a Project> {
    handle.caller.project(handle.supervisor.name(), namespace).filter(|project| project.pools().next().is_some())
}

/// Held while a cluster is created in a project with ranges, or two at once would be given the same block.
pub async fn take_turn(handle: &SupervisorHandle, namespace: &str) -> Option<OwnedMutexGuard<()>> {
    let project = with_ranges(handle, namespace)?;
    let turn = {
        let mut turns = TURNS.lock();
        turns.retain(|_, turn| turn.strong_count() > 0);
        let known = turns.entry(Project::key(&project.supervisor, &project.namespace)).or_default();
        let turn = known.upgrade().unwrap_or_default();
        *known = Arc::downgrade(&turn);
        turn
    };
    Some(turn.lock_owned().await)
}

/// Fills in the CIDRs that a spec leaves out, and refuses those that its project cannot give.
pub fn assign(handle: &SupervisorHandle, spec: &mut ClusterSpec) -> Result<(), Problem> {
    let Some(project) = with_ranges(handle, &spec.namespace) else { return Ok(()) };
    handle.supervisor.require(Role::Cluster)?;
    let mut others = neighbours(&handle.supervisor, project, &handle.caller);
    // A name that is taken is refused as such.
    others.retain(|other| (&other.row.namespace, &other.row.name) != (&spec.namespace, &spec.name));
    let mut taken: Vec<IpNet> = others.iter().flat_map(|other| networks_of(other)).collect();
    taken.extend(parsed(spec.pods_cidr.as_deref()).chain(parsed(spec.services_cidr.as_deref())));
    others.retain(|other| other.row.namespace == spec.namespace);

    let mut errors = Vec::new();
    for (network, pool) in project.pools() {
        let cidrs = match network {
            Network::Pods => &mut spec.pods_cidr,
            Network::Services => &mut spec.services_cidr,
        };
        let (range, next) =
            (format!("the project's {} range {}", network.noun(), pool.range()), pool.next_free(&taken));
        let fault = if cidr_blocks(cidrs.as_deref()).next().is_none() {
            *cidrs = next.map(|block| block.to_string());
            next.is_none().then(|| format!("No /{} block is free in {range}.", pool.block_prefix()))
        } else {
            let advice = next.map(|block| format!(" {block} is free.")).unwrap_or_default();
            parsed(cidrs.as_deref()).find_map(|block| match pool.range().contains(&block) {
                true => Some(format!("{block} overlaps {}.{advice}", holder(block, &others, &handle.caller)?)),
                false => Some(format!("{block} is outside {range}.{advice}")),
            })
        };
        errors.extend(fault.map(|message| FieldError::new(network.cidr_field(), message)));
    }
    if errors.is_empty() { Ok(()) } else { Err(Problem::invalid(errors)) }
}

/// The cluster that has some of these addresses, by name if the caller may list it.
fn holder(block: IpNet, clusters: &[Arc<Listed>], caller: &Caller) -> Option<String> {
    let holder = clusters.iter().find(|cluster| networks_of(cluster).any(|network| overlap(&network, &block)))?;
    Some(match caller.grants.allows(Action::ClusterList, Caller::resource_of(holder)) {
        true => format!("cluster {}", holder.row.name),
        false => "addresses that are in use".into(),
    })
}
