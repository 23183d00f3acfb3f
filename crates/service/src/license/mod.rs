//! The licence. There is none unless a distributor has configured a public key.

mod file;
mod operations;
mod standing;

use anyhow::ensure;
use model::{
    Problem,
    license::{LicenseState, LicenseStatus},
    operation::Declaration,
};
use parking_lot::Mutex;
use store::directory::{Directory, Installation};

use self::{
    file::{PublicKey, Terms},
    standing::standing,
};
use crate::{Access, Context, gate::etag_of, now_millis};

const NOT_IN_USE: &str = "This installation needs no licence.";

pub struct LicenseSettings {
    pub public_key: Option<String>,
    pub enforce: bool,
}

type Reading = Result<Terms, String>;

pub(crate) struct Licensing {
    key: Option<PublicKey>,
    enforced: bool,
    /// Every page and each round of every stream asks for the state, so a file's signature is checked only once.
    last_read: Mutex<Option<(Installation, Reading)>>,
}

impl Licensing {
    pub fn new(settings: LicenseSettings) -> anyhow::Result<Self> {
        let key = settings.public_key.as_deref().map(PublicKey::parse).transpose()?;
        ensure!(key.is_some() || !settings.enforce, "CAPSTAN_LICENSE_ENFORCE needs CAPSTAN_LICENSE_PUBLIC_KEY");
        Ok(Self { key, enforced: settings.enforce, last_read: Mutex::default() })
    }

    /// Only with a key, so that an old installation which is given one still gets its whole trial.
    pub async fn record_first_start(&self, access: &Access) -> Result<(), Problem> {
        if self.key.is_none() || access.directory().await?.installations.contains_key(Installation::KEY) {
            return Ok(());
        }
        let id = format!("{:032x}", rand::random::<u128>());
        let installation = Installation { id, first_started_at: now_millis(), license_file: None };
        let record = |_: &Directory, after: &mut Directory| {
            // Another replica may have been first.
            after.installations.entry(Installation::KEY.into()).or_insert(installation);
            Ok(())
        };
        access.change(record).await.map(drop)
    }

    /// Why the licence does not let this operation run, if it does not.
    pub fn refusal(&self, operation: &Declaration, context: &Context) -> Option<Problem> {
        let caller = context.caller.as_ref().filter(|_| self.enforced && !operation.while_read_only)?;
        let status = self.status(&caller.directory);
        (status.state == LicenseState::ReadOnly).then(|| Problem::new(403, status.message))
    }

    fn status(&self, directory: &Directory) -> LicenseStatus {
        let Some(key) = &self.key else {
            return LicenseStatus { message: NOT_IN_USE.into(), etag: etag_of(&()), ..LicenseStatus::default() };
        };
        let installation = directory.installations.get(Installation::KEY).cloned().unwrap_or_default();
        let reading = self.read(key, &installation);
        let terms = reading.as_ref().and_then(|reading| reading.as_ref().ok());
        let standing = standing(terms, installation.first_started_at, now_millis());
        let mut message = standing.message(terms, self.enforced);
        if let Some(Err(fault)) = &reading {
            message = format!("{message} The installed file is ignored. {fault}");
        }
        LicenseStatus {
            state: standing.state,
            enforced: self.enforced,
            days_left: Some(standing.days_left),
            message,
            installed: reading.is_some(),
            licensee: terms.map(|terms| terms.licensee.clone()),
            expires_at: terms.map(|terms| terms.expires_at),
            grace_days: terms.map_or(0, |terms| terms.grace_days),
            activated: terms.is_some_and(|terms| terms.installation_id.is_some()),
            etag: etag_of(&installation.license_file),
            installation_id: Some(installation.id),
        }
    }

    /// None without a file.
    fn read(&self, key: &PublicKey, installation: &Installation) -> Option<Reading> {
        let file = installation.license_file.as_ref()?;
        let mut last_read = self.last_read.lock();
        last_read.take_if(|(known, _)| known != installation);
        Some(last_read.get_or_insert_with(|| (installation.clone(), key.read(file, &installation.id))).1.clone())
    }
}
