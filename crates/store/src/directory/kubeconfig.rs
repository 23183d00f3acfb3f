use serde::{Deserialize, Serialize};

/// What administrators have set for a supervisor. For one from a file, None follows the file and empty text overrides it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Kubeconfig {
    /// None for a supervisor from a file.
    pub upload: Option<Upload>,
    pub label: Option<String>,
    pub site: Option<String>,
    pub platform_tabs: Option<bool>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Upload {
    pub text: Sealed,
    pub server: String,
    pub uploaded_at: i64,
    pub disabled: bool,
}

/// Encrypted text. The nonce and the ciphertext are in base64.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sealed {
    pub key_id: String,
    pub nonce: String,
    pub ciphertext: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Site {
    pub description: String,
}
