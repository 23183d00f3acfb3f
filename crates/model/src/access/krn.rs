//! Resource names and the patterns that match them.
//!
//! A resource is compared segment by segment and never parsed from text, so a `:` or `*` in a name cannot widen it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Action;

const PREFIXES: [&str; 3] = ["krn:capstan:", "krn:celum:", "krn:vks:"];
const MAX_BYTES: usize = 1024;
const ROOTS: [&str; 9] = ["supervisor", "kubeconfig", "site", "user", "group", "policy", "audit", "license", "app"];
const BELOW_A_SUPERVISOR: [&str; 7] = ["project", "cluster", "discovery", "capi", "ceph", "monitoring", "cilium"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resource<'a> {
    Supervisor(&'a str),
    /// What a supervisor offers: classes, namespaces, versions.
    Discovery(&'a str),
    Cluster {
        supervisor: &'a str,
        namespace: &'a str,
        name: &'a str,
    },
    Project {
        supervisor: &'a str,
        namespace: &'a str,
    },
    /// One of Capstan's own records, by kind and name, such as a user or a kubeconfig.
    Record(&'a str, &'a str),
    /// Anything else that a KRN can name.
    Other(&'a [&'a str]),
    /// A Helm release on the supervisor itself, which amounts to admin of the supervisor.
    SupervisorRelease {
        supervisor: &'a str,
        release: &'a str,
    },
}

impl<'a> Resource<'a> {
    /// What a KRN's segments name. A cluster in the short form is taken to be in no project that a policy names.
    pub fn from_segments(segments: &'a [&'a str]) -> Self {
        match *segments {
            ["supervisor", supervisor, "project", namespace, "cluster", name] => {
                Self::Cluster { supervisor, namespace, name }
            }
            ["supervisor", supervisor, "cluster", name] => Self::Cluster { supervisor, namespace: "", name },
            ["supervisor", supervisor, "cluster", own, "helm-release", release] if own == supervisor => {
                Self::SupervisorRelease { supervisor, release }
            }
            _ => Self::Other(segments),
        }
    }

    fn with_segments<T>(self, read: impl FnOnce(&[&str]) -> T) -> T {
        match self {
            Self::Supervisor(name) => read(&["supervisor", name]),
            Self::Discovery(supervisor) => read(&["supervisor", supervisor, "discovery", "*"]),
            Self::Cluster { supervisor, namespace, name } => {
                read(&["supervisor", supervisor, "project", namespace, "cluster", name])
            }
            Self::Project { supervisor, namespace } => read(&["supervisor", supervisor, "project", namespace]),
            Self::Record(kind, name) => read(&[kind, name]),
            Self::Other(segments) => read(segments),
            Self::SupervisorRelease { supervisor, release } => {
                read(&["supervisor", supervisor, "cluster", supervisor, "helm-release", release])
            }
        }
    }
}

impl fmt::Display for Resource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_segments(|segments| write!(f, "{}{}", PREFIXES[0], segments.join(":")))
    }
}

/// `*` matches inside one segment, and a pattern that ends in `*` also covers everything below.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct KrnPattern(Vec<String>);

impl KrnPattern {
    /// Whether a Deny of this pattern reaches the resource: under any name that it answers to.
    pub(super) fn denies(&self, resource: Resource) -> bool {
        resource.with_segments(|segments| self.matches(segments))
            || matches!(resource, Resource::Cluster { supervisor, name, .. }
                if self.matches(&["supervisor", supervisor, "cluster", name]))
    }

    /// Whether an Allow of this pattern reaches the resource. It is stricter than a Deny around
    /// `supervisor:<s>:cluster:<s>`, which names the supervisor itself and no tenant.
    pub(super) fn allows(&self, resource: Resource) -> bool {
        match resource {
            Resource::Cluster { supervisor, name, .. } if name == supervisor => {
                resource.with_segments(|segments| self.matches(segments))
            }
            Resource::SupervisorRelease { supervisor, .. } => {
                let names_it = self.0.get(3).is_some_and(|cluster| cluster == supervisor);
                (names_it || self.covers_whole_supervisors()) && self.denies(resource)
            }
            _ => self.denies(resource),
        }
    }

    /// Whether some cluster on this supervisor could match.
    pub(super) fn reaches_clusters_of(&self, supervisor: &str) -> bool {
        let short = [Some("supervisor"), Some(supervisor), Some("cluster"), None];
        let long = [Some("supervisor"), Some(supervisor), Some("project"), None, Some("cluster"), None];
        [&short[..], &long[..]].into_iter().any(|form| {
            self.fits_length(form.len())
                && self.0.iter().zip(form).all(|(pattern, segment)| segment.is_none_or(|text| glob(pattern, text)))
        })
    }

    /// From what someone typed. One that can match nothing is refused, since as a Deny it would give false comfort.
    pub(super) fn typed(text: &str) -> Result<Self, String> {
        let mut pattern = Self::try_from(text.trim().to_owned())?;
        if let [kind, name] = pattern.0.as_mut_slice()
            && kind == "user"
        {
            *name = name.to_lowercase();
        }
        let fits = |form: &str| {
            let fills = |(ours, slot): (&String, &str)| slot.starts_with('<') || glob(ours, slot);
            pattern.fits_length(form.split(':').count()) && pattern.0.iter().zip(form.split(':')).all(fills)
        };
        match Action::ALL.iter().flat_map(|action| action.resource_forms()).any(|form| fits(&form)) {
            true => Ok(pattern),
            false => Err(format!("\"{text}\" names nothing on which an action is checked")),
        }
    }

    pub fn segments(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    /// Whether an Allow of this pattern certainly reaches all that one of `other` does.
    pub(super) fn contains(&self, other: &Self) -> bool {
        // As text, a `*` in the other pattern can only be matched by one in this.
        let textually = self.matches(&other.segments());
        let names_a_supervisor = |cluster: &&String| !cluster.contains('*') && glob(&other.0[1], cluster);
        let opens_no_more_supervisors = match other.0.get(3).filter(names_a_supervisor) {
            _ if other.covers_whole_supervisors() => false,
            Some(cluster) if glob(&other.0[2], "cluster") => self.0.get(3) == Some(cluster),
            _ => true,
        };
        textually && (opens_no_more_supervisors || self.covers_whole_supervisors())
    }

    /// False only where no resource can match both.
    pub(super) fn may_overlap(&self, other: &Self) -> bool {
        // Below a supervisor the two forms of a cluster's name differ, so only like forms can be told apart.
        let is_cluster_form = |kind: &String| glob(kind, "cluster") || glob(kind, "project");
        let forms_differ = self.0.get(2).zip(other.0.get(2)).is_some_and(|(ours, theirs)| {
            is_cluster_form(ours) && is_cluster_form(theirs) && (ours != theirs || ours.contains('*'))
        });
        let compared = if forms_differ { 2 } else { usize::MAX };
        self.0.iter().zip(&other.0).take(compared).all(|(ours, theirs)| globs_may_overlap(ours, theirs))
            && (forms_differ || self.fits_length(other.0.len()) || other.fits_length(self.0.len()))
    }

    fn covers_whole_supervisors(&self) -> bool {
        self.0.iter().skip(2).all(|segment| segment == "*")
    }

    fn fits_length(&self, length: usize) -> bool {
        self.0.len() == length || (self.0.len() < length && self.0.last().is_some_and(|last| last.ends_with('*')))
    }

    fn matches(&self, segments: &[&str]) -> bool {
        self.fits_length(segments.len()) && self.0.iter().zip(segments).all(|(pattern, text)| glob(pattern, text))
    }
}

/// Matches text against a pattern in which only `*` is special.
pub(super) fn glob(pattern: &str, text: &str) -> bool {
    if pattern == "*" {
        return true;
    }
    let Some((prefix, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, suffix) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(prefix).and_then(|text| text.strip_suffix(suffix));
    inner.is_some_and(|inner| middle.split('*').try_fold(inner, |text, part| Some(text.split_once(part)?.1)).is_some())
}

pub(super) fn globs_may_overlap(left: &str, right: &str) -> bool {
    fn ends(pattern: &str) -> Option<(&str, &str)> {
        Some((pattern.split_once('*')?.0, pattern.rsplit_once('*')?.1))
    }
    match (ends(left), ends(right)) {
        (Some((a, y)), Some((b, z))) => (a.starts_with(b) || b.starts_with(a)) && (y.ends_with(z) || z.ends_with(y)),
        _ => glob(left, right) || glob(right, left),
    }
}

impl TryFrom<String> for KrnPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let body = match text.as_str() {
            "*" => Some("*"),
            _ => PREFIXES.iter().find_map(|prefix| text.strip_prefix(prefix)),
        };
        let body = body.ok_or_else(|| format!("\"{text}\" is not a KRN: start it with {}", PREFIXES[0]))?;
        if body.split(':').any(|segment| segment.is_empty() || segment.trim() != segment) {
            return Err(format!("\"{text}\" has a segment that is empty or padded with spaces"));
        }
        if text.len() > MAX_BYTES || text.contains(char::is_control) {
            return Err(format!("A KRN is one line of at most {MAX_BYTES} bytes"));
        }
        let mut segments = body.split(':');
        let (root, below) = (segments.next().unwrap_or_default(), segments.nth(1).unwrap_or("*"));
        for (segment, known) in [(root, &ROOTS[..]), (below, &BELOW_A_SUPERVISOR[..])] {
            if !known.iter().any(|kind| glob(segment, kind)) {
                return Err(format!("\"{text}\" names nothing: in place of \"{segment}\", use {}", known.join(", ")));
            }
        }
        if body.split(':').count() == 1 && !body.ends_with('*') {
            return Err(format!("\"{text}\" names nothing: add a name or * after it"));
        }
        Ok(Self(body.split(':').map(String::from).collect()))
    }
}

impl fmt::Display for KrnPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Resource::Other(&self.segments()).fmt(f)
    }
}

impl From<KrnPattern> for String {
    fn from(pattern: KrnPattern) -> Self {
        pattern.to_string()
    }
}
