//! Policy evaluation: nothing is allowed by default, and a Deny beats any Allow.

use serde::{Deserialize, Serialize};

use super::{
    Action, KrnPattern, Resource,
    krn::{glob, globs_may_overlap},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Effect {
    Allow,
    Deny,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statement {
    pub effect: Effect,
    /// Action names, in which `*` matches any text.
    pub actions: Vec<String>,
    pub resources: Vec<KrnPattern>,
}

/// Letter case is ignored, or a Deny typed as `cluster:create` would deny nothing.
pub(super) fn action_matches(pattern: &str, name: &str) -> bool {
    match pattern.contains('*') {
        true => glob(&pattern.to_ascii_lowercase(), &name.to_ascii_lowercase()),
        false => pattern.eq_ignore_ascii_case(name),
    }
}

impl Statement {
    fn names(&self, action: &str) -> bool {
        self.actions.iter().any(|pattern| action_matches(pattern, action))
    }

    /// Whether it has a say in this request.
    pub fn applies(&self, action: Action, resource: Resource) -> bool {
        let reaches = if self.effect == Effect::Allow { KrnPattern::allows } else { KrnPattern::denies };
        self.names(action.name()) && self.resources.iter().any(|pattern| reaches(pattern, resource))
    }
}

/// What one caller holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grants {
    /// Of all their policies.
    pub statements: Vec<Statement>,
    /// A token's own limit: a request has to pass this too.
    pub scope: Option<Vec<Statement>>,
}

impl From<Vec<Statement>> for Grants {
    fn from(statements: Vec<Statement>) -> Self {
        Self { statements, scope: None }
    }
}

/// A caller's patterns for one action, picked out once so that a list can be filtered row by row.
pub struct Rules<'a> {
    /// Each of these has to allow.
    allow: Vec<Vec<&'a KrnPattern>>,
    deny: Vec<&'a KrnPattern>,
}

impl Grants {
    fn layers(&self) -> impl Iterator<Item = &Vec<Statement>> {
        [&self.statements].into_iter().chain(&self.scope)
    }

    fn rules_where(&self, allows: impl Fn(&Statement) -> bool, denies: impl Fn(&Statement) -> bool) -> Rules<'_> {
        fn patterns(layer: &[Statement], effect: Effect, holds: impl Fn(&Statement) -> bool) -> Vec<&KrnPattern> {
            layer.iter().filter(|it| it.effect == effect && holds(it)).flat_map(|it| &it.resources).collect()
        }
        Rules {
            allow: self.layers().map(|layer| patterns(layer, Effect::Allow, &allows)).collect(),
            deny: self.layers().flat_map(|layer| patterns(layer, Effect::Deny, &denies)).collect(),
        }
    }

    pub fn rules(&self, action: Action) -> Rules<'_> {
        let names_it = |statement: &Statement| statement.names(action.name());
        self.rules_where(names_it, names_it)
    }

    pub fn allows(&self, action: Action, resource: Resource) -> bool {
        self.rules(action).allows(resource)
    }

    /// An action and a resource of this statement that the caller does not certainly hold in full.
    /// Only someone who holds all that a statement names may give it or take it away.
    pub fn lacks<'a>(&self, statement: &'a Statement) -> Option<(&'a str, &'a KrnPattern)> {
        statement.actions.iter().find_map(|action| {
            let overlaps =
                |pattern: &String| globs_may_overlap(&pattern.to_ascii_lowercase(), &action.to_ascii_lowercase());
            let rules = self.rules_where(|held| held.names(action), |held| held.actions.iter().any(overlaps));
            let is_held = |wanted: &&KrnPattern| {
                rules.allow.iter().all(|layer| layer.iter().any(|held| held.contains(wanted)))
                    && !rules.deny.iter().any(|denied| denied.may_overlap(wanted))
            };
            Some((action.as_str(), statement.resources.iter().find(|wanted| !is_held(wanted))?))
        })
    }
}

impl Rules<'_> {
    fn holds(&self, allows: impl Fn(&KrnPattern) -> bool, resource: Resource) -> bool {
        self.allow.iter().all(|layer| layer.iter().any(|pattern| allows(pattern)))
            && !self.deny.iter().any(|pattern| pattern.denies(resource))
    }

    pub fn allows(&self, resource: Resource) -> bool {
        self.holds(|pattern| pattern.allows(resource), resource)
    }

    /// Whether the action is worth offering for something of this kind, such as `user`. It authorizes nothing.
    pub fn allows_some(&self, kind: &str) -> bool {
        self.holds(|pattern| glob(pattern.segments()[0], kind), Resource::Record(kind, ""))
    }

    /// Whether the action is worth offering for a cluster that has no name yet. It authorizes nothing.
    pub fn allows_some_cluster_of(&self, supervisor: &str) -> bool {
        let any_cluster = Resource::Cluster { supervisor, namespace: "", name: "" };
        self.holds(|pattern| pattern.reaches_clusters_of(supervisor), any_cluster)
    }
}
