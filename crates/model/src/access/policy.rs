//! Policy evaluation: nothing is allowed by default, and a Deny beats any Allow.

use serde::{Deserialize, Serialize};

use super::{Action, KrnPattern, Resource, krn::glob};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    Allow,
    Deny,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statement {
    pub effect: Effect,
    /// Action names, in which `*` matches any text.
    pub actions: Vec<String>,
    pub resources: Vec<KrnPattern>,
}

/// The statements of every policy that one caller holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grants(pub Vec<Statement>);

/// A caller's patterns for one action, picked out once so that a list can be filtered row by row.
pub struct Rules<'a> {
    allow: Vec<&'a KrnPattern>,
    deny: Vec<&'a KrnPattern>,
}

impl Grants {
    pub fn rules(&self, action: Action) -> Rules<'_> {
        // Letter case is ignored, or a Deny typed as `cluster:create` would deny nothing.
        let name = action.name().to_ascii_lowercase();
        let patterns = |effect| {
            self.0
                .iter()
                .filter(|statement| statement.effect == effect)
                .filter(|statement| statement.actions.iter().any(|pattern| glob(&pattern.to_ascii_lowercase(), &name)))
                .flat_map(|statement| &statement.resources)
                .collect()
        };
        Rules { allow: patterns(Effect::Allow), deny: patterns(Effect::Deny) }
    }

    pub fn allows(&self, action: Action, resource: Resource) -> bool {
        self.rules(action).allows(resource)
    }
}

impl Rules<'_> {
    pub fn allows(&self, resource: Resource) -> bool {
        self.allow.iter().any(|pattern| pattern.allows(resource))
            && !self.deny.iter().any(|pattern| pattern.denies(resource))
    }

    pub fn allows_anything(&self) -> bool {
        !self.allow.is_empty()
    }

    /// Whether the action is worth offering for a cluster that has no name yet. It authorizes nothing.
    pub fn allows_some_cluster_of(&self, supervisor: &str) -> bool {
        let any_cluster = Resource::Cluster { supervisor, namespace: "", name: "" };
        self.allow.iter().any(|pattern| pattern.reaches_clusters_of(supervisor))
            && !self.deny.iter().any(|pattern| pattern.denies(any_cluster))
    }
}
