//! Kubeconfigs that come from users. A kubeconfig can run programs and read files, so none is used as it came:
//! a new one is written from the permitted inline fields of one context.

use kube::config::{Kubeconfig, KubeconfigError};
use model::kubeconfig::ContextRow;
use serde_json::{Map, Value, json};
use serde_saphyr::Error as YamlError;

use crate::{
    AllowedHosts,
    kube_api::Trust,
    kubeconfig::{Connection, Descriptor, default_context, describe, entries_of, open},
};

const MAX_KUBECONFIG_BYTES: usize = 512 << 10;
const MAX_CONTEXTS: usize = 500;
const RUNS: &str = "it runs a program on Capstan's server";
const READS: &str = "it names a file on Capstan's server (kubectl config view --minify --flatten embeds certificates)";
const IMPERSONATES: &str = "Capstan acts only as the credential's own user";
const BASIC: &str = "Kubernetes no longer takes passwords";

/// Leaving these out would change what the kubeconfig means, so they are refused instead.
const REFUSED_OF_CLUSTER: [(&str, &str); 3] = [
    ("certificate-authority", READS),
    ("insecure-skip-tls-verify", "anyone in between could take the credential (give certificate-authority-data)"),
    ("proxy-url", "a proxy is for whoever runs Capstan to set, in HTTPS_PROXY"),
];
const REFUSED_OF_USER: [(&str, &str); 11] = [
    ("exec", RUNS),
    ("auth-provider", "it can run a program on Capstan's server"),
    ("tokenFile", "it names a file on Capstan's server"),
    ("client-certificate", READS),
    ("client-key", READS),
    ("as", IMPERSONATES),
    ("as-uid", IMPERSONATES),
    ("as-groups", IMPERSONATES),
    ("as-user-extra", IMPERSONATES),
    ("username", BASIC),
    ("password", BASIC),
];
const KEPT_OF_CLUSTER: [&str; 3] = ["server", "certificate-authority-data", "tls-server-name"];
const KEPT_OF_USER: [&str; 3] = ["token", "client-certificate-data", "client-key-data"];

/// A kubeconfig as a user gave it. Its methods block, and fail with a sentence that quotes no value.
pub struct Submitted(Kubeconfig);

/// One context, fit to be stored.
pub struct Rebuilt {
    pub text: String,
    pub server: String,
    pub label: Option<String>,
    pub site: Option<String>,
}

impl Submitted {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Err("Paste a kubeconfig, or choose its file.".into());
        }
        if text.len() > MAX_KUBECONFIG_BYTES {
            return Err("It is larger than 512 KiB. Cut it down with kubectl config view --minify --flatten.".into());
        }
        limit_expansion(text)?;
        let kubeconfig = Kubeconfig::from_yaml(text).map_err(|error| describe(error, text))?;
        match kubeconfig.contexts.len() {
            0 => Err("It has no contexts.".into()),
            1..=MAX_CONTEXTS => Ok(Self(kubeconfig)),
            _ => Err(format!("It has more than {MAX_CONTEXTS} contexts.")),
        }
    }

    /// The context that was asked for, or else the one that the kubeconfig itself chooses.
    pub fn choose(&self, context: Option<&str>) -> Result<&str, &'static str> {
        let named = match context {
            Some(name) => self.0.contexts.iter().find(|it| it.name == name).ok_or("It has no context of this name.")?,
            None => default_context(&self.0)?,
        };
        Ok(&named.name)
    }

    pub fn contexts(&self, hosts: &AllowedHosts) -> Vec<ContextRow> {
        let row = |name: &String| match self.permitted(name, hosts) {
            Ok((_, Descriptor { server, label, site })) => {
                ContextRow { name: name.clone(), fault: None, server, label, site }
            }
            Err(fault) => ContextRow { name: name.clone(), fault: Some(fault), ..ContextRow::default() },
        };
        self.0.contexts.iter().map(|named| row(&named.name)).collect()
    }

    /// Also proves that a client can be made from it, without connecting.
    pub fn rebuild(&self, context: &str, hosts: &AllowedHosts) -> Result<Rebuilt, String> {
        let (document, Descriptor { server, label, site }) = self.permitted(context, hosts)?;
        let text = serde_saphyr::to_string(&document).map_err(|_| "It cannot be written as YAML.")?;
        connect(&text, hosts)?;
        Ok(Rebuilt { text, server: server.unwrap_or_default(), label, site })
    }

    fn permitted(&self, context: &str, hosts: &AllowedHosts) -> Result<(Value, Descriptor), String> {
        let (cluster, user, extension) = entries_of(&self.0, context)?;
        let (cluster, user) = (json!(cluster), json!(user));
        let refusals = [refusals("user", &user, &REFUSED_OF_USER), refusals("cluster", &cluster, &REFUSED_OF_CLUSTER)];
        if refusals.iter().any(|sentences| !sentences.is_empty()) {
            return Err(refusals.concat().join(" "));
        }
        let (mut cluster, user) = (kept(&cluster, &KEPT_OF_CLUSTER), kept(&user, &KEPT_OF_USER));
        let server = hosts.admit(cluster.get("server").and_then(Value::as_str).ok_or("cluster.server is missing.")?)?;
        cluster.insert("server".into(), server.clone().into());
        check_credential(&user)?;
        let document = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": context,
            "contexts": [{ "name": context, "context": { "cluster": context, "user": context } }],
            "clusters": [{ "name": context, "cluster": cluster }],
            "users": [{ "name": context, "user": user }],
        });
        Ok((document, extension.describe(server)))
    }
}

/// Stored text passes the same rules as new text, since the list of hosts may have changed. Blocks.
pub(crate) fn connect(text: &str, hosts: &AllowedHosts) -> Result<Connection, String> {
    let submitted = Submitted::parse(text)?;
    let (document, _) = submitted.permitted(submitted.choose(None)?, hosts)?;
    let kubeconfig = serde_json::from_value(document).map_err(|_| "It is not a usable kubeconfig.")?;
    open(kubeconfig, Trust::Uploaded)
}

/// A few lines of aliases can stand for gigabytes.
fn limit_expansion(text: &str) -> Result<(), String> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: 50_000,
            max_depth: 32,
            max_total_scalar_bytes: 2 * MAX_KUBECONFIG_BYTES,
        },
    };
    match serde_saphyr::from_multiple_with_options::<Value>(text, options) {
        Ok(_) => Ok(()),
        Err(error) if is_excess(&error) => Err("It is nested too deeply, or its aliases expand to too much.".into()),
        // Without the text, which must not be parsed again beyond the limits.
        Err(error) => Err(describe(KubeconfigError::Parse(Box::new(error)), "{}")),
    }
}

fn is_excess(error: &YamlError) -> bool {
    match error.without_snippet() {
        YamlError::AliasError { error, .. } => is_excess(error),
        error => matches!(error, YamlError::Budget { .. } | YamlError::AliasReplayLimitExceeded { .. }),
    }
}

fn refusals(part: &str, entry: &Value, refused: &[(&str, &str)]) -> Vec<String> {
    let is_set = |field: &str| match &entry[field] {
        Value::Null | Value::Bool(false) => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty() || field == "exec",
        _ => true,
    };
    let found = refused.iter().filter(|(field, _)| is_set(field));
    found.map(|(field, reason)| format!("{part}.{field} is refused: {reason}.")).collect()
}

fn kept(entry: &Value, fields: &[&str]) -> Map<String, Value> {
    let text = |field: &str| entry[field].as_str().map(str::trim).filter(|text| !text.is_empty());
    fields.iter().filter_map(|field| Some(((*field).to_owned(), text(field)?.into()))).collect()
}

fn check_credential(user: &Map<String, Value>) -> Result<(), &'static str> {
    let [token, certificate, key] = KEPT_OF_USER.map(|field| user.get(field).and_then(Value::as_str));
    if token.is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
        Err("user.token holds a space, a line break or another character that no token has.")
    } else if certificate.is_some() != key.is_some() {
        Err("user.client-certificate-data and user.client-key-data go together.")
    } else if token.or(key).is_none() {
        Err("It has no credential: give user.token, or user.client-certificate-data and user.client-key-data.")
    } else {
        Ok(())
    }
}
