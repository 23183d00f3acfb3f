use std::{
    collections::HashSet,
    fs::File,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

use flate2::read::GzDecoder;
use fleet::{Kind, facts, index::Index};
use serde_json::Value;

/// The folders of both versions' recordings. There are none, and it says so, without the shared folder.
pub fn recording_folders() -> Vec<PathBuf> {
    let Some(shared) = lab::shared_dir() else {
        eprintln!("skipped: there is no shared folder with recordings");
        return Vec::new();
    };
    ["cluster-api-1.14", "cluster-api-1.10"].map(|name| shared.join("recordings").join(name)).into()
}

pub fn read_story(path: &Path) -> Vec<Value> {
    let lines = BufReader::new(GzDecoder::new(File::open(path).unwrap())).lines();
    lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

pub fn kind(name: &str) -> Option<Kind> {
    let group = if name.contains("ControlPlane") { "controlplane.cluster.x-k8s.io" } else { "cluster.x-k8s.io" };
    Kind::new(group, "any", name, "any")
}

/// An index that has listed every kind, and found nothing.
pub fn listed_index() -> Index {
    let names = "Cluster ClusterClass KubeadmControlPlane KubeadmControlPlaneTemplate LabControlPlane \
                 MachineDeployment MachinePool Machine";
    let kinds: Vec<Kind> = names.split(' ').filter_map(kind).collect();
    let mut index = Index::new("eu");
    index.serve(&kinds);
    kinds.iter().for_each(|kind| index.finish_list(kind, &HashSet::new()));
    index
}

pub fn feed(index: &mut Index, object: &Value, deleted: bool) {
    let Some(kind) = kind(object["kind"].as_str().unwrap()) else { return };
    match facts::read(&kind, object.to_string().as_bytes()) {
        Some((key, facts)) if deleted => index.remove(&kind, key, &facts),
        Some((key, facts)) => index.apply(&kind, key, facts),
        None => {}
    }
}
