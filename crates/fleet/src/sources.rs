//! Where supervisors come from.

use std::{
    collections::BTreeMap,
    fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use model::DEFAULT_SUPERVISOR;

use crate::AllowedHosts;

const EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "conf", "kubeconfig"];
/// Files that a kubeconfig beside them refers to.
const COMPANIONS: [&str; 4] = ["crt", "key", "pem", "token"];
const MAX_FILE_BYTES: u64 = 4 << 20;

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Each file in it is a supervisor.
    pub dir: Option<PathBuf>,
    /// The default supervisor's file.
    pub file: Option<PathBuf>,
    /// The process runs in a pod, whose service account is used where nothing else is configured.
    pub in_cluster: bool,
    /// The servers that uploads may name.
    pub allowed_hosts: AllowedHosts,
}

/// A stored kubeconfig. Whatever its state, it holds its name against files.
#[derive(Clone, PartialEq)]
pub enum Uploaded {
    Text(Arc<str>),
    Unusable(String),
    Disabled,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    /// The fingerprint tells when the content has changed.
    File {
        path: PathBuf,
        fingerprint: u64,
    },
    InCluster,
    Upload(Arc<str>),
    Unusable(String),
}

impl Sources {
    /// By supervisor name. Blocks.
    pub(crate) fn scan(&self) -> io::Result<BTreeMap<String, Source>> {
        let mut sources = BTreeMap::new();
        if let Some(dir) = &self.dir {
            let paths = fs::read_dir(dir)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            // `is_file` follows links, which is all that a mounted Secret's folder holds.
            for path in paths.into_iter().filter(|path| path.is_file()) {
                let Some(name) = supervisor_name(&path) else { continue };
                let source = if sources.contains_key(&name) {
                    Source::Unusable(format!("Several files give the name {name}. Rename or remove all but one."))
                } else if name.contains([':', '*']) {
                    Source::Unusable("A policy cannot name a supervisor with : or * in it. Rename the file.".into())
                } else {
                    file_source(path)
                };
                sources.insert(name, source);
            }
        }
        if let Some(path) = &self.file {
            sources.insert(DEFAULT_SUPERVISOR.into(), file_source(path.clone()));
        } else if self.in_cluster && self.dir.is_none() {
            sources.insert(DEFAULT_SUPERVISOR.into(), Source::InCluster);
        }
        Ok(sources)
    }
}

/// None for hidden files, editors' backups and certificates.
fn supervisor_name(path: &Path) -> Option<String> {
    let file_name = path.file_name()?.to_string_lossy();
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((&file_name, ""));
    let extension = extension.to_ascii_lowercase();
    if file_name.starts_with('.') || file_name.ends_with('~') || COMPANIONS.contains(&extension.as_str()) {
        return None;
    }
    Some(if EXTENSIONS.contains(&extension.as_str()) { stem } else { &file_name }.to_owned())
}

fn file_source(path: PathBuf) -> Source {
    let read = || match fs::metadata(&path)?.len() {
        ..=MAX_FILE_BYTES => fs::read(&path),
        _ => Err(io::Error::other("it is larger than 4 MiB")),
    };
    match read() {
        Ok(bytes) => Source::File { fingerprint: BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes), path },
        Err(error) => Source::Unusable(format!("Its kubeconfig cannot be read: {error}.")),
    }
}
