use serde::{Deserialize, Serialize};

/// Deliberately not `Debug`, so that the password cannot reach a log.
#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub username: String,
    pub password: String,
}

/// Who is signed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewer {
    pub id: String,
    pub username: String,
}
