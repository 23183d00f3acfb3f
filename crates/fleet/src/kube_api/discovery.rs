//! Which kinds a supervisor serves, and in which version.

use futures::future::try_join_all;
use serde::Deserialize;

use super::{Api, Failure};
use crate::{
    Kind,
    kinds::{CLUSTER_API, GROUPS},
};

/// The versions of Cluster API that Capstan reads and writes, best first.
const CLUSTER_API_VERSIONS: [&str; 2] = ["v1beta2", "v1beta1"];

#[derive(Deserialize)]
struct GroupList {
    groups: Vec<Group>,
}

#[derive(Deserialize)]
struct Group {
    name: String,
    /// In the server's order of preference.
    versions: Vec<GroupVersion>,
}

#[derive(Deserialize)]
struct GroupVersion {
    version: String,
}

#[derive(Deserialize)]
struct ResourceList {
    resources: Vec<Resource>,
}

#[derive(Deserialize)]
struct Resource {
    name: String,
    kind: String,
}

/// Each relevant group's versions, best first. It is one small request, so it also serves as the probe.
pub async fn group_versions(api: &Api) -> Result<Vec<(String, String)>, Failure> {
    let GroupList { groups } = serde_json::from_slice(&api.get("/apis").await?).map_err(|_| Failure::malformed())?;
    let mut served = Vec::new();
    for Group { name, versions } in groups.into_iter().filter(|group| GROUPS.contains(&group.name.as_str())) {
        let mut versions: Vec<String> = versions.into_iter().map(|served| served.version).collect();
        if name == CLUSTER_API {
            let known = CLUSTER_API_VERSIONS.into_iter().map(String::from);
            versions = known.filter(|version| versions.contains(version)).collect();
        }
        served.extend(versions.into_iter().map(|version| (name.clone(), version)));
    }
    Ok(served)
}

/// Each kind in the best version that has it: providers share a group, and are versioned apart.
pub async fn kinds(api: &Api, group_versions: &[(String, String)]) -> Result<Vec<Kind>, Failure> {
    let lists = try_join_all(group_versions.iter().map(|(group, version)| resources(api, group, version))).await?;
    let core = [Kind::new("", "v1", "Node", "nodes"), Kind::new("", "v1", "Namespace", "namespaces")];
    let mut kinds: Vec<Kind> = core.into_iter().flatten().collect();
    for kind in lists.into_iter().flatten() {
        if kinds.iter().all(|known| known.name != kind.name) {
            kinds.push(kind);
        }
    }
    Ok(kinds)
}

async fn resources(api: &Api, group: &str, version: &str) -> Result<Vec<Kind>, Failure> {
    let json = match api.get(&format!("/apis/{group}/{version}")).await {
        // A group can go between two requests. Any other failure says nothing of its kinds, which stay as they were.
        Err(failure) if failure.code() == Some(404) => return Ok(Vec::new()),
        answer => answer?,
    };
    let ResourceList { resources } = serde_json::from_slice(&json).map_err(|_| Failure::malformed())?;
    let collections = resources.into_iter().filter(|resource| !resource.name.contains('/'));
    Ok(collections.filter_map(|resource| Kind::new(group, version, &resource.kind, &resource.name)).collect())
}
