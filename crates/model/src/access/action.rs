//! Every action that a policy can name.

macro_rules! actions {
    ($($variant:ident $name:literal $summary:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Action { $($variant),* }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// As policies write it.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn summary(self) -> &'static str {
                [$($summary),*][self as usize]
            }
        }
    };
}

actions! {
    SupervisorList "supervisor:List" "See a supervisor and its state"
    SupervisorGetSummary "supervisor:GetSummary" "Open a supervisor's overview"
    SupervisorRefresh "supervisor:Refresh" "Have a supervisor read again"
    ClusterList "cluster:List" "See a cluster in lists"
    ClusterGet "cluster:Get" "Open a cluster and read its spec"
    ClusterCreate "cluster:Create" "Create a cluster"
    DiscoveryListClusterClasses "discovery:ListClusterClasses" "See a supervisor's classes"
    DiscoveryListNamespaces "discovery:ListNamespaces" "See all of a supervisor's namespaces"
    DiscoveryListKubernetesVersions "discovery:ListKubernetesVersions" "See a supervisor's versions"
    DiscoveryListAvailabilityZones "discovery:ListAvailabilityZones" "See a supervisor's zones"
    DiscoveryListVmClasses "discovery:ListVMClasses" "See a supervisor's VM sizes"
    ProjectList "project:List" "See a project in lists"
    ProjectGet "project:Get" "Open a project, with its members and address ranges"
    ProjectCreate "project:Create" "Create a project"
    ProjectUpdate "project:Update" "Change a project's members and address ranges"
    ProjectDelete "project:Delete" "Delete a project"
    KubeconfigList "kubeconfig:List" "See a registered kubeconfig, without its credential"
    KubeconfigUpload "kubeconfig:Upload" "Register a supervisor"
    KubeconfigReplace "kubeconfig:Replace" "Give a registered supervisor another server or credential"
    KubeconfigCheck "kubeconfig:Check" "Test a kubeconfig's connection"
    KubeconfigUpdate "kubeconfig:Update" "Set a supervisor's label, site and platform tabs"
    KubeconfigToggle "kubeconfig:Toggle" "Enable or disable a supervisor"
    KubeconfigDownload "kubeconfig:Download" "Download a supervisor's own credential"
    KubeconfigDelete "kubeconfig:Delete" "Remove a registered supervisor"
    SiteList "site:List" "See a site"
    SiteCreate "site:Create" "Create a site"
    SiteUpdate "site:Update" "Change a site"
    SiteDelete "site:Delete" "Delete a site"
    IamListUsers "iam:ListUsers" "See a user"
    IamCreateUser "iam:CreateUser" "Create a user"
    IamUpdateUser "iam:UpdateUser" "Change a user's grants or password, or disable them"
    IamDeleteUser "iam:DeleteUser" "Delete a user"
    IamSimulate "iam:Simulate" "Ask what a user may do"
    IamListGroups "iam:ListGroups" "See a group"
    IamCreateGroup "iam:CreateGroup" "Create a group"
    IamUpdateGroup "iam:UpdateGroup" "Change a group's policies and members"
    IamDeleteGroup "iam:DeleteGroup" "Delete a group"
    IamListPolicies "iam:ListPolicies" "Read a policy"
    IamCreatePolicy "iam:CreatePolicy" "Create a policy"
    IamUpdatePolicy "iam:UpdatePolicy" "Change a policy"
    IamDeletePolicy "iam:DeletePolicy" "Delete a policy"
    AuditList "audit:List" "Read and export the audit log"
    AuditConfigure "audit:Configure" "Set how long the audit log is kept"
    LicenseUpdate "license:Update" "Install or remove the licence"
    ClusterUpdate "cluster:Update" "Reserved: change a cluster"
    ClusterDelete "cluster:Delete" "Reserved: delete a cluster"
    SupervisorBootstrap "supervisor:Bootstrap" "Reserved: install platform components"
    CapiGetStatus "capi:GetStatus" "Reserved: see the Cluster API engine"
    CapiInstall "capi:Install" "Reserved: install the Cluster API engine"
    CephGetStatus "ceph:GetStatus" "Reserved: see storage"
    MonitoringGetStatus "monitoring:GetStatus" "Reserved: see monitoring"
    CiliumGetDefaults "cilium:GetDefaults" "Reserved: see the Gateway API bundle"
    CiliumApply "cilium:Apply" "Reserved: repair the Gateway API bundle"
    AppList "app:List" "Reserved: see the app catalog"
    HelmReleaseList "helm-release:List" "Reserved: see Helm releases"
    HelmReleaseGetValues "helm-release:GetValues" "Reserved: read a release's values"
    HelmReleaseInstall "helm-release:Install" "Reserved: install an app"
    HelmReleaseUpgrade "helm-release:Upgrade" "Reserved: change a release"
    HelmReleaseUninstall "helm-release:Uninstall" "Reserved: uninstall a release"
}

impl Action {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|action| action.name().eq_ignore_ascii_case(name))
    }

    /// [`Self::resource_form`], and the same with a cluster named without its project.
    pub fn resource_forms(self) -> [String; 2] {
        let form = self.resource_form();
        [form.replace(":project:<namespace>:cluster", ":cluster"), form]
    }

    /// The form of KRN on which it is checked, after the prefix.
    pub fn resource_form(self) -> String {
        const CLUSTER: &str = "supervisor:<supervisor>:project:<namespace>:cluster:<cluster>";
        match self.name().split_once(':').unwrap_or_default() {
            ("supervisor", _) => "supervisor:<supervisor>".into(),
            ("project", _) => "supervisor:<supervisor>:project:<namespace>".into(),
            ("cluster", _) => CLUSTER.into(),
            ("helm-release", _) => format!("{CLUSTER}:helm-release:<release>"),
            ("iam", verb) if verb.contains("Group") => "group:<group>".into(),
            ("iam", verb) if verb.contains("Polic") => "policy:<policy>".into(),
            ("iam", _) => "user:<user>".into(),
            (area @ ("kubeconfig" | "site"), _) => format!("{area}:<name>"),
            (area @ ("audit" | "license" | "app"), _) => format!("{area}:*"),
            (area, _) => format!("supervisor:<supervisor>:{area}:*"),
        }
    }
}
