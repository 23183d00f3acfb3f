//! What an operation acts on. The gate turns a target into the only handle to it, once the caller is authorized.

use crate::access::Action;

/// Needs no sign-in.
pub struct Anyone;

/// Whoever is signed in, and nothing else.
pub struct Caller;

/// Whoever is signed in with a session. A token may not manage sign-ins, passwords or tokens.
pub struct OwnSession;

/// Every supervisor on which the caller holds the action.
pub struct SupervisorRows;

/// Every cluster that the caller may list.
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

/// Every project that the caller may list.
pub struct ProjectRows;

/// Checked on `supervisor:<s>:project:<namespace>`. Its supervisor need not exist.
pub struct OneProject {
    pub supervisor: String,
    pub namespace: String,
}

/// A project to be made, on a supervisor that exists.
pub struct ProjectToMake(pub OneProject);

/// A kind of Capstan's own records, named `<kind>:<name>` in a KRN.
#[derive(Clone, Copy)]
pub struct RecordKind {
    pub name: &'static str,
    /// Whoever holds this on a record may know that it exists.
    pub list: Action,
    /// Its names are kept in lower case, however they are typed.
    pub lower_case: bool,
}

impl RecordKind {
    pub fn one(self, name: &str) -> OneRecord {
        OneRecord(self, if self.lower_case { name.trim().to_lowercase() } else { name.trim().into() })
    }

    pub fn to_make(self, name: &str) -> NewRecord {
        NewRecord(self, self.one(name).1)
    }
}

/// Every record of a kind on which the caller holds the action.
pub struct RecordRows(pub RecordKind);

pub struct OneRecord(pub RecordKind, pub String);

/// A record to be made, checked on the name that it will have.
pub struct NewRecord(pub RecordKind, pub String);

/// Something of which there is only one, checked on `<kind>:*`.
pub struct Singleton(pub &'static str);
