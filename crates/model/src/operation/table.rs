//! Every operation that is served, in the order in which routes are tried.

macro_rules! table {
    ($dollar:tt $($name:ident)*) => {
        pub const DECLARATIONS: &[super::Declaration] = &[$(<super::$name as super::Operation>::DECLARATION),*];

        /// Hands every operation's name to another macro.
        #[macro_export]
        macro_rules! for_each_operation {
            ($dollar callback:ident) => { $dollar callback! { $($name)* } };
        }
    };
}

table! { $
    SignIn SignOut GetViewer ChangePassword ListSignIns EndSignIn ListTokens CreateToken DeleteToken
    GetSignInOptions GetLicense InstallLicense RemoveLicense
    ListSupervisors GetSupervisorSummary RefreshSupervisor
    ListClusters GetCluster GetClusterSpec PreviewCluster CreateCluster
    ListClusterClasses GetClusterClass ListNamespaces ListKubernetesVersions ListAvailabilityZones ListVmClasses
    ListKubeconfigs GetKubeconfig InspectKubeconfig CheckKubeconfig UploadKubeconfig UpdateKubeconfig
    ReplaceCredential ToggleKubeconfig DownloadKubeconfig DeleteKubeconfig
    ListSites GetSite CreateSite UpdateSite DeleteSite
    ListUsers GetUser CreateUser UpdateUser DeleteUser Simulate
    ListGroups GetGroup CreateGroup UpdateGroup DeleteGroup
    ListPolicies GetPolicy CreatePolicy UpdatePolicy DeletePolicy
    ListProjects CreateProject GetProject UpdateProject DeleteProject GetFreeCidrs
    ListAudit ExportAudit GetAuditRetention SetAuditRetention
}
