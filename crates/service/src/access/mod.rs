//! Records, sessions and callers, served from memory until the database says that any has changed.

mod caller;
mod guard;
mod holdings;
mod sessions;
pub(crate) mod tokens;

use std::{collections::HashMap, sync::Arc, time::Duration};

pub use caller::Caller;
pub(crate) use guard::{guard, keep_an_admin};
pub(crate) use holdings::{Holding, holdings};
use model::Problem;
use parking_lot::Mutex;
pub(crate) use sessions::{SignedIn, hash_of, open_session};
use sha2::{Digest, Sha256};
use store::{Store, directory::Directory};
use tokio::{sync::watch, time::timeout};

use crate::{Visit, now_millis, storage_failed};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const POLL_DEADLINE: Duration = Duration::from_secs(1);
const POLLS_BETWEEN_SWEEPS: u64 = 7200;

#[derive(Clone)]
pub struct Access(Arc<Shared>);

struct Shared {
    store: Store,
    cache: Mutex<Cache>,
    /// Held while the directory is read, so that a change does not send every caller to the database at once.
    loading: tokio::sync::Mutex<()>,
    changes: watch::Sender<()>,
}

#[derive(Default)]
struct Cache {
    /// Grows with each clearing, so that what was read before one is not stored after it.
    epoch: u64,
    /// Nothing here is older than this.
    revision: Option<i64>,
    directory: Option<Arc<Directory>>,
    /// By the hash of a session's id or of a token.
    callers: HashMap<String, Arc<Caller>>,
}

impl Access {
    pub(crate) fn start(store: Store) -> Self {
        let (cache, loading) = Default::default();
        let access = Self(Arc::new(Shared { store, cache, loading, changes: watch::Sender::new(()) }));
        let weak = Arc::downgrade(&access.0);
        tokio::spawn(async move {
            for poll in 0u64.. {
                let Some(access) = weak.upgrade().map(Self) else { return };
                // While the database is away nothing can be vouched for, so nothing stays cached.
                let revision = timeout(POLL_DEADLINE, access.0.store.access_revision()).await.ok().and_then(Result::ok);
                let sweep = poll.is_multiple_of(POLLS_BETWEEN_SWEEPS);
                access.notice(revision.filter(|_| !sweep));
                if sweep {
                    _ = access.0.store.delete_expired_sessions(now_millis()).await.map_err(storage_failed);
                }
                drop(access);
                tokio::time::sleep(POLL_INTERVAL).await;
            }
        });
        access
    }

    /// Wakes when a record may have changed or a session ended.
    pub(crate) fn changes(&self) -> watch::Receiver<()> {
        self.0.changes.subscribe()
    }

    pub(crate) async fn directory(&self) -> Result<Arc<Directory>, Problem> {
        let _turn = self.0.loading.lock().await;
        let epoch = match &*self.0.cache.lock() {
            Cache { directory: Some(directory), .. } => return Ok(directory.clone()),
            Cache { epoch, .. } => *epoch,
        };
        let directory = Arc::new(self.0.store.directory().await.map_err(storage_failed)?);
        self.remember(epoch, |cache| cache.directory = Some(directory.clone()));
        Ok(directory)
    }

    /// Edits the latest records in one transaction, and returns them as stored. It checks no permission.
    pub(crate) async fn change(
        &self,
        edit: impl FnOnce(&Directory, &mut Directory) -> Result<(), Problem>,
    ) -> Result<Directory, Problem> {
        let change = self.0.store.begin_change().await.map_err(storage_failed)?;
        let mut after = change.before.clone();
        edit(&change.before, &mut after)?;
        change.commit(&after).await.map_err(storage_failed)?;
        self.forget();
        Ok(after)
    }

    /// A request that carries a token is judged by it alone, whatever cookie comes with it.
    pub(crate) async fn caller(&self, visit: &Visit) -> Result<Option<Arc<Caller>>, Problem> {
        let key = match (&visit.bearer, visit.session.id()) {
            (Some(token), _) => format!("token {}", sha256(token)),
            (None, Some(id)) => hash_of(&id),
            (None, None) => return Ok(None),
        };
        let is_current = |caller: &Arc<Caller>| caller.expires_at > now_millis();
        let epoch = {
            let cache = self.0.cache.lock();
            if let Some(caller) = cache.callers.get(&key) {
                return Ok(Some(caller.clone()).filter(is_current));
            }
            cache.epoch
        };
        let caller = match &visit.bearer {
            Some(token) => tokens::caller(token, self.latest_directory().await?),
            None => self.session_caller(&key).await?,
        };
        let Some(caller) = caller.map(Arc::new).filter(is_current) else { return Ok(None) };
        self.remember(epoch, |cache| _ = cache.callers.insert(key, caller.clone()));
        Ok(Some(caller))
    }

    /// Like [`Self::directory`], without the poll's delay: another replica may have just made what is being looked for.
    pub(crate) async fn latest_directory(&self) -> Result<Arc<Directory>, Problem> {
        self.notice(Some(self.0.store.access_revision().await.map_err(storage_failed)?));
        self.directory().await
    }

    fn notice(&self, revision: Option<i64>) {
        let mut cache = self.0.cache.lock();
        if revision.is_none() || revision != cache.revision {
            *cache = Cache { epoch: cache.epoch + 1, revision, ..Cache::default() };
            self.0.changes.send_replace(());
        }
    }

    fn remember(&self, epoch: u64, store: impl FnOnce(&mut Cache)) {
        let mut cache = self.0.cache.lock();
        if cache.epoch == epoch {
            store(&mut cache);
        }
    }

    fn forget(&self) {
        self.notice(None);
    }
}

/// In hexadecimal. It suits secrets that are random, and never passwords.
pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
