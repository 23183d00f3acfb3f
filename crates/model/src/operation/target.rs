//! What an operation acts on. The gate turns a target into the only handle to it, once the caller is authorized.

/// Needs no sign-in.
pub struct Anyone;

/// Whoever is signed in, and nothing else.
pub struct Caller;

/// Every supervisor on which the caller holds the action.
pub struct SupervisorRows;

/// Every cluster on which the caller holds the action.
pub struct ClusterRows;

/// Checked on `supervisor:<s>`.
pub struct OneSupervisor(pub String);

/// Checked on `supervisor:<s>:discovery:*`.
pub struct Discovery(pub String);

/// An existing cluster. What is left out is filled in from the one match that the caller may see.
pub struct OneCluster {
    pub supervisor: Option<String>,
    pub namespace: Option<String>,
    pub name: String,
}

/// A cluster to be made, checked on the name that it will have.
pub struct NewCluster {
    pub supervisor: String,
    pub namespace: String,
    pub name: String,
}
