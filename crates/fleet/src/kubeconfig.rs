//! Turns a kubeconfig file into a connection.
//!
//! A parser's message can quote the file, so none is passed on: each fault is told by its field or line alone.

use std::{fs, path::Path};

use kube::{
    Config,
    config::{KubeConfigOptions, Kubeconfig, KubeconfigError, LoadDataError, NamedExtension},
};
use serde::Deserialize;

use crate::kube_api::Api;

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
struct Extension {
    label: Option<String>,
    site: Option<String>,
}

/// Blocks: it reads files, and runs the credential plugin that the file names.
pub fn from_file(path: &Path) -> Result<Connection, String> {
    let bytes = fs::read(path).map_err(|error| format!("It cannot be read: {error}."))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        return Err("It is not text in UTF-8 or UTF-16.".into());
    }
    let mut kubeconfig = Kubeconfig::read_from(path).map_err(|error| describe(error, &text))?;
    let extension = select_context(&mut kubeconfig)?;
    let config = futures::executor::block_on(Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()));
    connect(config.map_err(|error| describe(error, &text))?, extension)
}

pub fn in_cluster() -> Result<Connection, String> {
    let config = Config::incluster().map_err(|error| format!("The pod's service account cannot be used: {error}."))?;
    connect(config, Extension::default())
}

/// Settles on a context, checks that what it names exists, and returns its cluster's extension.
fn select_context(kubeconfig: &mut Kubeconfig) -> Result<Extension, &'static str> {
    let named = match (kubeconfig.current_context.as_deref(), kubeconfig.contexts.as_slice()) {
        (_, []) => return Err("It has no contexts."),
        (None | Some(""), [only]) => only,
        (None | Some(""), _) => return Err("It has several contexts, and current-context does not choose one."),
        (Some(current), all) => {
            all.iter().find(|named| named.name == current).ok_or("current-context names no entry of contexts.")?
        }
    };
    let context = named.context.as_ref().ok_or("The current entry of contexts has no context field.")?;
    if context
        .user
        .as_ref()
        .is_some_and(|user| !user.is_empty() && kubeconfig.auth_infos.iter().all(|it| it.name != *user))
    {
        return Err("context.user names no entry of users.");
    }
    let cluster = kubeconfig.clusters.iter().find(|named| named.name == context.cluster);
    let cluster =
        cluster.and_then(|named| named.cluster.as_ref()).ok_or("context.cluster names no entry of clusters.")?;
    let ours = cluster.extensions.iter().flatten().find(|named| named.name == "capstan");
    let extension = ours.map(|NamedExtension { extension, .. }| Extension::deserialize(extension)).transpose();
    let extension = extension.map_err(|_| "In the cluster extension named capstan, label and site must be text.")?;
    kubeconfig.current_context = Some(named.name.clone());
    Ok(extension.unwrap_or_default())
}

fn connect(config: Config, Extension { label, site }: Extension) -> Result<Connection, String> {
    let url = &config.cluster_url;
    let (Some(scheme @ ("http" | "https")), Some(authority)) = (url.scheme_str(), url.authority()) else {
        return Err("cluster.server must start with https:// or http://.".into());
    };
    let host = authority.as_str().rsplit('@').next().unwrap_or_default();
    let server = Some(format!("{scheme}://{host}{}", url.path().trim_end_matches('/')));
    let uses_plugin = config.auth_info.exec.is_some();
    let api = Api::new(config).map_err(|error| match error {
        kube::Error::Auth(_) if uses_plugin => "The program in user.exec gave no credential.",
        kube::Error::Auth(_) => "user.token, user.tokenFile or user.auth-provider cannot be used.",
        kube::Error::ProxyProtocolUnsupported { .. } => "cluster.proxy-url has an unsupported scheme.",
        _ => "user.client-certificate, user.client-key or cluster.certificate-authority cannot be used.",
    })?;
    let tidy = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let descriptor = Descriptor { server, label: tidy(label).map(|label| label.to_lowercase()), site: tidy(site) };
    Ok(Connection { api, descriptor })
}

fn describe(error: KubeconfigError, text: &str) -> String {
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
