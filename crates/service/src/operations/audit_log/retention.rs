//! For how long audit rows are kept, and the task that deletes older ones.

use std::time::Duration;

use model::{
    access::{Action, Resource},
    audit::{MAX_RETENTION_DAYS, MIN_RETENTION_DAYS, Retention, RetentionChange},
    operation::{GetAuditRetention, SetAuditRetention},
};
use store::{Store, directory::Directory};

use crate::{
    dispatch::{Output, Perform, Performed},
    gate::{Records, etag_of},
    now_millis,
    operations::iam::refuse_if,
};

const PRUNE_INTERVAL: Duration = Duration::from_secs(3600);
const BATCH_ROWS: u32 = 1000;
/// SQLite has one writer at a time, and every write waits for its own audit row.
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(100);
const MILLIS_PER_DAY: i64 = 86_400_000;

impl Perform for GetAuditRetention {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        Ok(answer(&records, records.directory()))
    }
}

impl Perform for SetAuditRetention {
    async fn perform(self, RetentionChange { days }: RetentionChange, records: Records) -> Performed<Self> {
        let is_allowed = (MIN_RETENTION_DAYS..=MAX_RETENTION_DAYS).contains(&days);
        refuse_if(
            "days",
            (!is_allowed).then(|| format!("Give from {MIN_RETENTION_DAYS} to {MAX_RETENTION_DAYS} days.")),
        )?;
        let set = |directory: &mut Directory| {
            records.require_unchanged(&answer(&records, directory).value.etag)?;
            directory.set_audit_retention_days(days);
            Ok(())
        };
        Ok(answer(&records, &records.change(set).await?))
    }
}

fn answer(records: &Records, directory: &Directory) -> Output<Retention> {
    let days = directory.audit_retention_days();
    let can = records.caller.can(Resource::Record("audit", "*"), &[Action::AuditConfigure]);
    Output::tagged(|retention| &retention.etag, Retention { days, etag: etag_of(&days), can })
}

/// Prunes now, and then every hour. Replicas that prune at once only share the work.
pub async fn keep_pruning(store: Store) {
    loop {
        if let Err(error) = prune(&store).await {
            tracing::error!(%error, "old audit rows cannot be deleted");
        }
        tokio::time::sleep(PRUNE_INTERVAL).await;
    }
}

async fn prune(store: &Store) -> store::Result<()> {
    loop {
        // Read for each batch, so that raising the setting again saves what is left.
        let days = store.directory().await?.audit_retention_days();
        if store.prune_audit(now_millis() - i64::from(days) * MILLIS_PER_DAY, BATCH_ROWS).await? == 0 {
            return Ok(());
        }
        tokio::time::sleep(PAUSE_BETWEEN_BATCHES).await;
    }
}
