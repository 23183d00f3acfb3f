//! Turns a kubeconfig file into a connection.
//!
//! A parser's message can quote the file, so none is passed on: each fault is told by its field or line alone.

use std::{fs, path::Path};

use kube::{
    Config,
    client::RustlsTlsError,
    config::{AuthInfo, Cluster, KubeConfigOptions, Kubeconfig, KubeconfigError, LoadDataError, NamedContext},
};
use serde::Deserialize;

use crate::kube_api::{Api, Trust};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Descriptor {
    pub server: Option<String>,
    pub label: Option<String>,
    pub site: Option<String>,
}

pub struct Connection {
    pub api: Api,
    pub descriptor: Descriptor,
}

/// The cluster extension named `capstan`.
#[derive(Default, Deserialize)]
pub struct Extension {
    label: Option<String>,
    site: Option<String>,
}

impl Extension {
    pub fn describe(self, server: String) -> Descriptor {
        let tidy = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let label = tidy(self.label).map(|label| label.to_lowercase());
        Descriptor { server: Some(server), label, site: tidy(self.site) }
    }
}

/// Blocks: it reads files, and runs the credential plugin that the file names.
pub fn from_file(path: &Path) -> Result<Connection, String> {
    let bytes = fs::read(path).map_err(|error| format!("It cannot be read: {error}."))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        return Err("It is not text in UTF-8 or UTF-16.".into());
    }
    open(Kubeconfig::read_from(path).map_err(|error| describe(error, &text))?, Trust::Configured)
}

/// Blocks, and does whatever the kubeconfig says.
pub fn open(kubeconfig: Kubeconfig, trust: Trust) -> Result<Connection, String> {
    let context = default_context(&kubeconfig)?.name.clone();
    let (_, _, extension) = entries_of(&kubeconfig, &context)?;
    let options = KubeConfigOptions { context: Some(context), ..KubeConfigOptions::default() };
    let config = futures::executor::block_on(Config::from_custom_kubeconfig(kubeconfig, &options));
    connect(config.map_err(|error| describe(error, ""))?, extension, trust)
}

pub fn in_cluster() -> Result<Connection, String> {
    let config = Config::incluster().map_err(|error| format!("The pod's service account cannot be used: {error}."))?;
    connect(config, Extension::default(), Trust::Configured)
}

pub fn default_context(kubeconfig: &Kubeconfig) -> Result<&NamedContext, &'static str> {
    match (kubeconfig.current_context.as_deref(), kubeconfig.contexts.as_slice()) {
        (_, []) => Err("It has no contexts."),
        (None | Some(""), [only]) => Ok(only),
        (None | Some(""), _) => Err("It has several contexts, and current-context does not choose one."),
        (Some(current), all) => {
            all.iter().find(|named| named.name == current).ok_or("current-context names no entry of contexts.")
        }
    }
}

/// What a context names, which has to exist.
pub fn entries_of<'a>(
    kubeconfig: &'a Kubeconfig,
    context: &str,
) -> Result<(&'a Cluster, Option<&'a AuthInfo>, Extension), &'static str> {
    let named = kubeconfig.contexts.iter().find(|named| named.name == context);
    let context =
        named.and_then(|named| named.context.as_ref()).ok_or("Its entry of contexts has no context field.")?;
    let find_user = |user: &String| {
        kubeconfig.auth_infos.iter().find(|named| named.name == *user).ok_or("context.user names no entry of users.")
    };
    let user = context.user.as_ref().filter(|user| !user.is_empty()).map(find_user).transpose()?;
    let cluster = kubeconfig.clusters.iter().find(|named| named.name == context.cluster);
    let cluster =
        cluster.and_then(|named| named.cluster.as_ref()).ok_or("context.cluster names no entry of clusters.")?;
    let ours = cluster.extensions.iter().flatten().find(|named| named.name == "capstan");
    let extension = ours.map(|named| Extension::deserialize(&named.extension)).transpose();
    let extension = extension.map_err(|_| "In the cluster extension named capstan, label and site must be text.")?;
    Ok((cluster, user.and_then(|named| named.auth_info.as_ref()), extension.unwrap_or_default()))
}

fn connect(config: Config, extension: Extension, trust: Trust) -> Result<Connection, String> {
    let url = &config.cluster_url;
    let (Some(scheme @ ("http" | "https")), Some(authority)) = (url.scheme_str(), url.authority()) else {
        return Err("cluster.server must start with https:// or http://.".into());
    };
    let host = authority.as_str().rsplit('@').next().unwrap_or_default();
    let server = format!("{scheme}://{host}{}", url.path().trim_end_matches('/'));
    let uses_plugin = config.auth_info.exec.is_some();
    let api = Api::new(config, trust).map_err(|error| match error {
        kube::Error::Auth(_) if uses_plugin => "The program in user.exec gave no credential.",
        kube::Error::Auth(_) => "user.token, user.tokenFile or user.auth-provider cannot be used.",
        kube::Error::ProxyProtocolUnsupported { .. } => "cluster.proxy-url has an unsupported scheme.",
        kube::Error::RustlsTls(RustlsTlsError::InvalidServerName(_)) => "cluster.tls-server-name is not a host name.",
        _ => "user.client-certificate, user.client-key or cluster.certificate-authority cannot be used.",
    })?;
    Ok(Connection { api, descriptor: extension.describe(server) })
}

/// `text` is what failed to parse, where that is the fault.
pub fn describe(error: KubeconfigError, text: &str) -> String {
    let of_data = |field: &str, error| match error {
        LoadDataError::DecodeBase64(_) => format!("{field}-data is not valid base64."),
        _ => format!("The file in {field} cannot be read."),
    };
    match error {
        KubeconfigError::Parse(error) => match (misshapen_field(text), error.location()) {
            (Some(field), _) if field == "." => "It is not a kubeconfig.".into(),
            (Some(field), _) => format!("{field} is incomplete or of the wrong type."),
            (None, Some(place)) => format!("It is not valid YAML or JSON, at line {}.", place.line()),
            (None, None) => "It is not valid YAML or JSON.".into(),
        },
        KubeconfigError::MissingClusterUrl => "cluster.server is missing.".into(),
        KubeconfigError::ParseClusterUrl(_) => "cluster.server is not a URL.".into(),
        KubeconfigError::ParseProxyUrl(_) => "cluster.proxy-url is not a URL.".into(),
        KubeconfigError::LoadCertificateAuthority(error) => of_data("cluster.certificate-authority", error),
        KubeconfigError::LoadClientCertificate(error) => of_data("user.client-certificate", error),
        KubeconfigError::LoadClientKey(error) => of_data("user.client-key", error),
        KubeconfigError::ParseCertificates(_) => "cluster.certificate-authority is not a PEM certificate.".into(),
        KubeconfigError::KindMismatch | KubeconfigError::ApiVersionMismatch => {
            "Its documents differ in kind or apiVersion.".into()
        }
        _ => "It is not a usable kubeconfig.".into(),
    }
}

/// The path of the field at fault, in a file that is valid YAML.
fn misshapen_field(text: &str) -> Option<String> {
    let document: serde_json::Value = serde_saphyr::from_str(text).ok()?;
    Some(serde_path_to_error::deserialize::<_, Kubeconfig>(document).err()?.path().to_string())
}
