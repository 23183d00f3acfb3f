//! Checks and sets a project's address ranges.

use model::{
    FieldError, Problem,
    access::Action,
    addresses::{Pool, overlap, parse_range},
    project::{Network, ProjectChange},
};
use store::directory::{Directory, Project};

use crate::{Caller, gate::project_resource};

pub fn apply(
    project: &mut Project,
    change: &ProjectChange,
    directory: &Directory,
    caller: &Caller,
) -> Result<(), Problem> {
    let asked = [(&change.pod_range, change.pod_block_prefix), (&change.service_range, change.service_block_prefix)];
    let mut errors = Vec::new();
    for (network, (range, prefix)) in Network::ALL.into_iter().zip(asked) {
        let pool = changed(network, project.pool(network), range.as_deref(), prefix);
        project.set_pool(network, pool.map_err(|error| errors.push(error)).ok().flatten());
    }
    if let Some((pods, services)) = project.pool(Network::Pods).zip(project.pool(Network::Services)) {
        let (pods, services) = (pods.range(), services.range());
        let mixed = pods.addr().is_ipv4() != services.addr().is_ipv4();
        let fault = (overlap(&pods, &services).then(|| format!("This overlaps the pod range {pods}.")))
            .or_else(|| mixed.then(|| "Give both ranges in IPv4, or both in IPv6.".into()));
        errors.extend(fault.map(|message| FieldError::new(Network::Services.range_field(), message)));
    }
    for (network, pool) in project.pools() {
        let fault = clash(pool, project, directory, caller);
        errors.extend(fault.map(|message| FieldError::new(network.range_field(), message)));
    }
    if errors.is_empty() { Ok(()) } else { Err(Problem::invalid(errors)) }
}

/// The pool that results from a change to `old`.
fn changed(
    network: Network,
    old: Option<Pool>,
    range: Option<&str>,
    prefix: Option<i32>,
) -> Result<Option<Pool>, FieldError> {
    let at_range = |message| FieldError::new(network.range_field(), message);
    let at_prefix = |message| FieldError::new(network.prefix_field(), message);
    let range = match range.map(str::trim) {
        None => old.map(Pool::range),
        Some("") => None,
        Some(text) => Some(parse_range(text).map_err(at_range)?),
    };
    match (range, prefix) {
        (None, None) => Ok(None),
        (None, Some(_)) => Err(at_prefix(format!("Give a {} range too, or leave this out.", network.noun()))),
        (Some(range), None) if old.map(Pool::range) == Some(range) => Ok(old),
        (Some(range), prefix) => {
            let prefix = prefix.map_or(network.default_block_prefix(range), |it| it.try_into().unwrap_or(u8::MAX));
            Pool::new(range, prefix).map(Some).map_err(at_prefix)
        }
    }
}

/// Says which other project's range this overlaps, as far as the caller may know.
fn clash(pool: Pool, project: &Project, directory: &Directory, caller: &Caller) -> Option<String> {
    let is_neighbour =
        |other: &&Project| other.supervisor == project.supervisor && other.namespace != project.namespace;
    directory.projects.values().filter(is_neighbour).find_map(|other| {
        let (network, theirs) = other.pools().find(|(_, theirs)| overlap(&theirs.range(), &pool.range()))?;
        Some(match caller.grants.allows(Action::ProjectGet, project_resource(other)) {
            true => format!("This overlaps the {} range {} of {}.", network.noun(), theirs.range(), other.namespace),
            false => "This overlaps a range that is already reserved on this supervisor.".into(),
        })
    })
}
