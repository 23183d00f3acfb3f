//! Kubeconfigs and sites as callers see and send them. Types that hold a kubeconfig's text are not `Debug`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::SupervisorState;

/// Makes a service account with the rights that Capstan uses, and a kubeconfig for it that can be uploaded.
pub const SERVICE_ACCOUNT_COMMANDS: &str = include_str!("service-account.sh");
const MAX_NAME_CHARS: usize = 63;

fn is_plain_word(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    text.len() <= MAX_NAME_CHARS
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(is_allowed)
}

/// Why this cannot name a supervisor, or be its label. Both go into URLs, and a name into KRNs too.
pub fn word_fault(text: &str) -> Option<String> {
    (!is_plain_word(text)).then(|| {
        format!("Give up to {MAX_NAME_CHARS} letters (a to z), digits and . _ -, starting with a letter or digit.")
    })
}

/// Where the platform-tabs switch starts.
pub fn platform_tabs_by_default(label: Option<&str>) -> bool {
    label.is_none_or(|label| label.eq_ignore_ascii_case("talos"))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    Upload,
    /// A file, or the pod's service account. Only its label, site and switch can be set here.
    File,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KubeconfigRow {
    /// The supervisor's.
    pub name: String,
    pub origin: Origin,
    pub server: Option<String>,
    pub label: Option<String>,
    pub site: Option<String>,
    pub platform_tabs: bool,
    pub enabled: bool,
    /// None while it is disabled.
    pub state: Option<SupervisorState>,
    /// The cause of the state.
    pub message: Option<String>,
    pub warnings: Vec<String>,
    /// A file gives the same name. It is ignored for as long as this upload exists.
    pub hides_file: bool,
    /// When its credential was last given.
    pub uploaded_at: Option<Timestamp>,
    pub etag: String,
    pub can: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct NewKubeconfig {
    pub name: String,
    pub text: String,
    /// By default its `current-context`, or its only one.
    pub context: Option<String>,
    /// This and `site` default to what the `capstan` extension says. Empty text stands for none.
    pub label: Option<String>,
    pub site: Option<String>,
    pub platform_tabs: Option<bool>,
}

/// What is left out stays. Empty text removes a label or a site.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct KubeconfigChange {
    pub label: Option<String>,
    pub site: Option<String>,
    pub platform_tabs: Option<bool>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NewCredential {
    pub text: String,
    pub context: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Toggle {
    pub enabled: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckRequest {
    pub text: String,
    pub context: Option<String>,
    /// False only reads the text, and contacts no server.
    pub connect: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub contexts: Vec<ContextRow>,
    /// The chosen one. None where there are several and nothing chooses.
    pub context: Option<String>,
    /// Of the chosen context, if it can be uploaded.
    pub check: Option<Check>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ContextRow {
    pub name: String,
    /// Why it cannot be uploaded.
    pub fault: Option<String>,
    pub server: Option<String>,
    /// This and `site` come from the `capstan` extension.
    pub label: Option<String>,
    pub site: Option<String>,
}

/// What came of trying a credential.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    /// The server answered, whatever it said.
    pub reachable: bool,
    /// Why the check stopped short. With a fault, the fields below may be incomplete.
    pub fault: Option<String>,
    pub server_version: Option<String>,
    /// The version of Cluster API that Capstan would use. None where it is not installed.
    pub cluster_api: Option<String>,
    pub missing_rights: Vec<MissingRight>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MissingRight {
    /// As kubectl writes it, such as `clusters.cluster.x-k8s.io`.
    pub resource: String,
    pub verbs: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SiteRow {
    pub name: String,
    pub description: String,
    /// Of those that the caller may list.
    pub supervisors: Vec<String>,
    pub etag: String,
    pub can: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NewSite {
    pub name: String,
    pub description: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteChange {
    pub description: Option<String>,
}
