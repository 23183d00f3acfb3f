//! The settings by which a distributor turns licensing on.

use service::LicenseSettings;

use crate::config::given;

#[derive(clap::Args)]
#[command(next_help_heading = "Licence")]
pub struct LicenseConfig {
    /// A distributor's Ed25519 public key. Without one, Capstan needs no licence.
    #[arg(long, env = "CAPSTAN_LICENSE_PUBLIC_KEY", allow_hyphen_values = true)]
    license_public_key: Option<String>,
    /// Refuse writes once the licence has run out, instead of only saying so.
    #[arg(long, env = "CAPSTAN_LICENSE_ENFORCE", value_parser = clap::builder::FalseyValueParser::new())]
    license_enforce: bool,
}

impl LicenseConfig {
    /// What was set at build time cannot be changed here.
    pub(crate) fn settings(&self) -> LicenseSettings {
        let built_in_key = option_env!("CAPSTAN_LICENSE_PUBLIC_KEY").filter(|key| !key.is_empty());
        LicenseSettings {
            public_key: built_in_key.or(given(&self.license_public_key)).map(String::from),
            enforce: self.license_enforce || matches!(option_env!("CAPSTAN_LICENSE_ENFORCE"), Some("true" | "1")),
        }
    }
}
