//! Settings. Each flag mirrors an environment variable, and an empty value counts as unset.

use std::{
    fs::{DirBuilder, OpenOptions},
    net::SocketAddr,
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::PathBuf,
};

use anyhow::{Context, ensure};
use service::{KeySource, MAKE_A_KEY, Settings, Sources};
use url::Url;

use crate::{license::LicenseConfig, oidc::OidcConfig};

#[derive(clap::Args)]
pub struct Config {
    /// The address to listen on.
    #[arg(long, env = "CAPSTAN_ADDR", default_value = "127.0.0.1:3000")]
    pub addr: String,
    /// The URL that browsers use, with its sub-path if it has one.
    #[arg(long, env = "CAPSTAN_PUBLIC_URL")]
    pub public_url: Option<String>,
    #[command(flatten)]
    storage: Storage,
    /// A folder in which each kubeconfig file is a supervisor.
    #[arg(long, env = "KUBECONFIGS_DIR")]
    kubeconfigs_dir: Option<String>,
    /// One kubeconfig file, for the supervisor named __default__.
    #[arg(long, env = "KUBECONFIG_PATH")]
    kubeconfig_path: Option<String>,
    /// The hosts that an uploaded kubeconfig may name, separated by commas: names, *.domains, addresses, CIDR ranges.
    #[arg(long, env = "CAPSTAN_SUPERVISOR_HOSTS")]
    supervisor_hosts: Option<String>,
    /// Encrypts stored credentials: 32 or more random characters. Without it, a key file is made in the data folder.
    #[arg(long, env = "CAPSTAN_SECRET_KEY", hide_env_values = true)]
    secret_key: Option<String>,
    /// The password of user admin, on the first start only. Without it, one is generated and shown once.
    #[arg(long, env = "CAPSTAN_ADMIN_PASSWORD", hide_env_values = true)]
    admin_password: Option<String>,
    /// Take each caller's address from the last entry of X-Forwarded-For. Only behind a proxy that sets it.
    #[arg(long, env = "CAPSTAN_TRUST_PROXY", value_parser = clap::builder::FalseyValueParser::new())]
    pub trust_proxy: bool,
    #[command(flatten)]
    oidc: OidcConfig,
    #[command(flatten)]
    license: LicenseConfig,
}

#[derive(clap::Args)]
pub struct Storage {
    /// Where the SQLite database is kept [default: capstan in $XDG_DATA_HOME or ~/.local/share].
    #[arg(long, env = "CAPSTAN_DATA_DIR")]
    data_dir: Option<String>,
    /// A PostgreSQL database to use instead of SQLite.
    #[arg(long, env = "DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
}

pub(crate) fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().filter(|text| !text.is_empty())
}

impl Config {
    fn key_source(&self) -> anyhow::Result<KeySource> {
        if let Some(text) = given(&self.secret_key) {
            return Ok(KeySource::Variable(text.into()));
        }
        ensure!(
            given(&self.storage.database_url).is_none_or(|url| !url.starts_with("postgres")),
            "PostgreSQL requires CAPSTAN_SECRET_KEY, the same on every replica. {MAKE_A_KEY}"
        );
        Ok(KeySource::File(self.storage.folder()?.join("secret.key")))
    }

    pub(crate) fn service_settings(&self, public_url: &PublicUrl) -> anyhow::Result<Settings> {
        Ok(Settings {
            oidc: self.oidc.settings(public_url)?,
            license: self.license.settings(),
            database_url: self.storage.database_url()?,
            secret_key: self.key_source()?,
            sources: Sources {
                dir: given(&self.kubeconfigs_dir).map(PathBuf::from),
                file: given(&self.kubeconfig_path).map(PathBuf::from),
                in_cluster: std::env::var_os("KUBERNETES_SERVICE_HOST").is_some(),
                allowed_hosts: given(&self.supervisor_hosts)
                    .unwrap_or_default()
                    .parse()
                    .map_err(|fault| anyhow::anyhow!("in CAPSTAN_SUPERVISOR_HOSTS, {fault}"))?,
            },
            // A Secret made from a file often ends in a newline, which nobody can type into the form.
            admin_password: given(&self.admin_password).map(|text| text.trim_end_matches(['\r', '\n']).into()),
        })
    }
}

impl Storage {
    pub fn database_url(&self) -> anyhow::Result<String> {
        given(&self.database_url).map_or_else(|| self.sqlite_url(), |url| Ok(url.into()))
    }

    fn folder(&self) -> anyhow::Result<PathBuf> {
        let xdg = std::env::var_os("XDG_DATA_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let default = xdg.or_else(|| Some(std::env::home_dir()?.join(".local/share"))).map(|path| path.join("capstan"));
        given(&self.data_dir).map(PathBuf::from).or(default).context("set CAPSTAN_DATA_DIR")
    }

    /// Creates the file, so that only this user can read it.
    fn sqlite_url(&self) -> anyhow::Result<String> {
        let folder = self.folder()?;
        let file = std::path::absolute(folder.join("capstan.db"))?;
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&folder)
            .and_then(|()| OpenOptions::new().append(true).create(true).mode(0o600).open(&file))
            .with_context(|| format!("cannot write to the data folder {}", folder.display()))?;
        let url = Url::from_file_path(&file).ok().context("the data folder's path cannot be used")?;
        Ok(format!("sqlite://{}", url.path()))
    }
}

pub(crate) struct PublicUrl {
    /// Such as `https://example.com`.
    pub origin: String,
    /// Empty, or such as `/console`.
    pub base: String,
    /// False where it is only the address that Capstan listens on.
    pub configured: bool,
}

impl PublicUrl {
    pub fn new(configured: Option<&str>, listening: SocketAddr) -> anyhow::Result<Self> {
        const EXPECTED: &str = "CAPSTAN_PUBLIC_URL must look like https://example.com or https://example.com/console";
        let Some(text) = configured.filter(|text| !text.is_empty()) else {
            return Ok(Self { origin: format!("http://{listening}"), base: String::new(), configured: false });
        };
        let url = Url::parse(text).context(EXPECTED)?;
        let base = url.path().trim_end_matches('/');
        let is_plain = !base.contains("//") && base.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.~".contains(c));
        let has_extras = url.query().is_some() || url.fragment().is_some() || !url.username().is_empty();
        ensure!(matches!(url.scheme(), "http" | "https") && is_plain && !has_extras, EXPECTED);
        Ok(Self { origin: url.origin().ascii_serialization(), base: base.into(), configured: true })
    }

    pub fn is_https(&self) -> bool {
        self.origin.starts_with("https:")
    }
}
