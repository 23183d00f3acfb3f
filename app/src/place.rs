//! Where in the console a path is.

use leptos_router::location::Url;

use crate::{recent::ClusterId, settings::Section, urls};

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Fleet,
    Overview(String),
    Create(String),
    Cluster(ClusterId),
    Timeline(ClusterId),
    /// The key of the section, which is empty on the way to the first, and the name of a record with its own page.
    Settings(String, Option<String>),
    Account,
    Unknown,
}

impl Place {
    pub fn of(path: &str) -> Self {
        let below_base = path.strip_prefix(urls::base()).unwrap_or(path);
        let segments: Vec<&str> = below_base.split('/').filter(|segment| !segment.is_empty()).collect();
        let id = |segments: [&str; 3]| {
            let [supervisor, namespace, name] = segments.map(Url::unescape);
            ClusterId { supervisor, namespace, name }
        };
        match segments[..] {
            [] => Self::Fleet,
            ["s", supervisor] => Self::Overview(Url::unescape(supervisor)),
            ["s", supervisor, "create"] => Self::Create(Url::unescape(supervisor)),
            ["s", supervisor, "clusters", namespace, name] => Self::Cluster(id([supervisor, namespace, name])),
            ["s", supervisor, "clusters", namespace, name, "timeline"] => {
                Self::Timeline(id([supervisor, namespace, name]))
            }
            ["account"] => Self::Account,
            ["settings"] => Self::Settings(String::new(), None),
            ["settings", section, ref record @ ..] if Section::named(section).is_some() => {
                Self::Settings(section.into(), (!record.is_empty()).then(|| Url::unescape(&record.join("/"))))
            }
            _ => Self::Unknown,
        }
    }

    pub fn supervisor(&self) -> Option<&str> {
        match self {
            Self::Overview(supervisor) | Self::Create(supervisor) => Some(supervisor),
            Self::Cluster(cluster) | Self::Timeline(cluster) => Some(&cluster.supervisor),
            Self::Fleet | Self::Settings(..) | Self::Account | Self::Unknown => None,
        }
    }
}
