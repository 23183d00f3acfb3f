//! Keeps the fleet in step with the stored kubeconfigs.

use std::{sync::Arc, time::Duration};

use fleet::{Fleet, Uploaded};
use model::{Problem, access::Resource};
use store::directory::{Sealed, Upload};

use crate::{Access, secrets::SecretKey};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Uploads {
    access: Access,
    fleet: Arc<Fleet>,
    key: SecretKey,
    /// Held from reading the records to handing them over, so that older ones never follow newer ones.
    turn: tokio::sync::Mutex<()>,
}

impl Uploads {
    /// Returns once the fleet has those stored now.
    pub async fn start(access: Access, fleet: Arc<Fleet>, key: SecretKey) -> Result<Arc<Self>, Problem> {
        let mut changes = access.changes();
        let uploads = Arc::new(Self { access, fleet, key, turn: Default::default() });
        uploads.hand_over().await?;
        let weak = Arc::downgrade(&uploads);
        tokio::spawn(async move {
            while changes.changed().await.is_ok() {
                let Some(uploads) = weak.upgrade() else { return };
                if uploads.hand_over().await.is_err() {
                    tokio::time::sleep(RETRY_INTERVAL).await;
                    changes.mark_changed();
                }
            }
        });
        Ok(uploads)
    }

    pub async fn hand_over(&self) -> Result<(), Problem> {
        let _turn = self.turn.lock().await;
        let directory = self.access.directory().await?;
        let uploaded = |name: &str, upload: &Upload| match self.open(name, upload) {
            _ if upload.disabled => Uploaded::Disabled,
            Ok(text) => Uploaded::Text(text.into()),
            Err(fault) => Uploaded::Unusable(fault.into()),
        };
        let stored = directory.kubeconfigs.iter();
        let uploads = stored.filter_map(|(name, record)| Some((name.clone(), uploaded(name, record.upload.as_ref()?))));
        self.fleet.set_uploads(uploads.collect());
        Ok(())
    }

    pub fn seal(&self, name: &str, text: &str) -> Result<Sealed, Problem> {
        self.key.seal(&record(name), text)
    }

    pub fn open(&self, name: &str, upload: &Upload) -> Result<String, &'static str> {
        let fault = "Its credential was encrypted under another secret key, or is damaged. Replace it.";
        self.key.open(&record(name), &upload.text).ok_or(fault)
    }
}

/// Stored text is bound to this, so its form cannot change.
fn record(name: &str) -> String {
    Resource::Record("kubeconfig", name).to_string()
}
