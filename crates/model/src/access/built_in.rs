//! The policies that come with Capstan. They are code, not records, so a new version brings them up to date.

use super::{Effect, Statement};

pub const ADMIN_POLICY: &str = "CapstanAdmin";
/// Held through a project's membership, for that project, and never attached.
pub const PROJECT_MEMBER_POLICY: &str = "CapstanProjectMember";

pub struct BuiltIn {
    pub name: &'static str,
    pub description: &'static str,
    /// Actions, separated by spaces, and the resource on which they are allowed.
    allows: &'static [(&'static str, &'static str)],
}

const DISCOVERY: &str = "discovery:ListClusterClasses discovery:ListKubernetesVersions discovery:ListAvailabilityZones \
                         discovery:ListVMClasses";

pub const BUILT_IN: [BuiltIn; 4] = [
    BuiltIn { name: ADMIN_POLICY, description: "Everything.", allows: &[("*", "*")] },
    BuiltIn {
        name: "CapstanOperator",
        description: "Runs supervisors, clusters and apps. Manages no users, projects or credentials.",
        allows: &[
            ("supervisor:* cluster:* discovery:* capi:* helm-release:* ceph:* monitoring:* cilium:*", "supervisor:*"),
            ("project:List project:Get kubeconfig:List site:List app:List", "*"),
        ],
    },
    BuiltIn {
        name: "CapstanViewer",
        description: "Sees every supervisor and cluster, and changes nothing.",
        allows: &[
            ("supervisor:List supervisor:GetSummary cluster:List cluster:Get project:List discovery:*", "supervisor:*"),
            ("capi:GetStatus ceph:GetStatus monitoring:GetStatus helm-release:List", "supervisor:*"),
            ("app:List", "app:*"),
        ],
    },
    BuiltIn {
        name: PROJECT_MEMBER_POLICY,
        description: "What each member of a project holds there. Add members to a project to give it.",
        allows: &[
            ("cluster:* helm-release:*", "supervisor:<supervisor>:project:<namespace>:cluster:*"),
            ("project:List project:Get", "supervisor:<supervisor>:project:<namespace>"),
            ("supervisor:List", "supervisor:<supervisor>"),
            (DISCOVERY, "supervisor:<supervisor>:discovery:*"),
            ("app:List", "app:*"),
        ],
    },
];

impl BuiltIn {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILT_IN.iter().find(|policy| policy.name == name)
    }

    pub fn statements(&self) -> Vec<Statement> {
        self.statements_for("<supervisor>", "<namespace>")
    }

    /// None at all where a name would read as more than itself.
    pub fn statements_for(&self, supervisor: &str, namespace: &str) -> Vec<Statement> {
        let statement = |(actions, resource): &(&str, &str)| {
            let resource = resource.replace("<namespace>", namespace).replace("<supervisor>", supervisor);
            let resources = vec![format!("krn:capstan:{resource}").try_into().ok()?];
            Some(Statement {
                effect: Effect::Allow,
                actions: actions.split(' ').map(String::from).collect(),
                resources,
            })
        };
        let is_plain = !supervisor.contains([':', '*']) && !namespace.contains([':', '*']);
        self.allows.iter().filter(|_| is_plain).filter_map(statement).collect()
    }
}
