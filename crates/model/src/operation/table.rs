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
    ListSupervisors GetSupervisorSummary RefreshSupervisor
    ListClusters GetCluster GetClusterSpec PreviewCluster CreateCluster
    ListClusterClasses GetClusterClass ListNamespaces ListKubernetesVersions ListAvailabilityZones ListVmClasses
    ListUsers GetUser CreateUser UpdateUser DeleteUser Simulate
    ListGroups GetGroup CreateGroup UpdateGroup DeleteGroup
    ListPolicies GetPolicy CreatePolicy UpdatePolicy DeletePolicy
}
