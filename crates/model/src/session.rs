use serde::{Deserialize, Serialize};

/// Deliberately not `Debug`, so that the password cannot reach a log.
#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub username: String,
    pub password: String,
}

/// Who is signed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Viewer {
    pub id: String,
    pub username: String,
    pub display_name: Option<String>,
    /// False for someone who signs in through the identity provider.
    pub has_password: bool,
    /// The actions that they hold on at least something, so that pages offer only those.
    pub actions: Vec<String>,
}

impl Viewer {
    pub fn may(&self, action: crate::access::Action) -> bool {
        self.actions.iter().any(|name| name == action.name())
    }
}
