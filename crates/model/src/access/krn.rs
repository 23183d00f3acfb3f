//! Resource names and the patterns that match them.
//!
//! A resource is compared segment by segment and never parsed from text, so a `:` or `*` in a name cannot widen it.

use std::fmt;

use serde::{Deserialize, Serialize};

const PREFIXES: [&str; 3] = ["krn:capstan:", "krn:celum:", "krn:vks:"];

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
    /// A Helm release on the supervisor itself, which amounts to admin of the supervisor.
    SupervisorRelease {
        supervisor: &'a str,
        release: &'a str,
    },
}

impl Resource<'_> {
    fn with_segments<T>(self, read: impl FnOnce(&[&str]) -> T) -> T {
        match self {
            Self::Supervisor(name) => read(&["supervisor", name]),
            Self::Discovery(supervisor) => read(&["supervisor", supervisor, "discovery", "*"]),
            Self::Cluster { supervisor, namespace, name } => {
                read(&["supervisor", supervisor, "project", namespace, "cluster", name])
            }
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
                let covers_supervisor = self.0.iter().skip(2).all(|segment| segment == "*");
                (names_it || covers_supervisor) && self.denies(resource)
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
        Ok(Self(body.split(':').map(String::from).collect()))
    }
}

impl From<KrnPattern> for String {
    fn from(pattern: KrnPattern) -> Self {
        format!("{}{}", PREFIXES[0], pattern.0.join(":"))
    }
}
