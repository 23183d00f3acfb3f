use serde::{Deserialize, Serialize};

/// This installation, as a licence knows it. It is made at the first start with a distributor's key.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Installation {
    pub id: String,
    pub first_started_at: i64,
    /// The signed file. It is checked whenever it is loaded, so editing the database grants nothing.
    pub license_file: Option<String>,
}

impl Installation {
    /// The name of the only one.
    pub const KEY: &str = "this";
}
