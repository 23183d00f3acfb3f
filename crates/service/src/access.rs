//! Sessions and grants, served from memory until the database says that either has changed.

use std::{collections::HashMap, fmt, sync::Arc, time::Duration};

use async_trait::async_trait;
use model::{Problem, Viewer, access::Grants};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use store::{Store, StoredSession};
use tokio::sync::watch;
use tower_sessions::{
    SessionStore,
    cookie::time::OffsetDateTime,
    session::{Id, Record},
    session_store,
};

use crate::{now_millis, storage_failed};

/// The key in a session's data that holds its user's id.
pub(crate) const USER_KEY: &str = "user";
const POLL_INTERVAL: Duration = Duration::from_secs(1);
const POLLS_BETWEEN_SWEEPS: u64 = 3600;

pub struct Caller {
    pub(crate) viewer: Viewer,
    pub(crate) grants: Grants,
}

#[derive(Clone)]
pub struct Access(Arc<Shared>);

struct Shared {
    store: Store,
    cache: Mutex<Cache>,
    changes: watch::Sender<()>,
}

#[derive(Default)]
struct Cache {
    /// Grows with each clearing, so that what was read before one is not stored after it.
    epoch: u64,
    /// With the time at which the session expires.
    callers: HashMap<Id, (Arc<Caller>, i64)>,
}

impl Access {
    pub(crate) fn start(store: Store) -> Self {
        let access = Self(Arc::new(Shared { store, cache: Mutex::default(), changes: watch::Sender::new(()) }));
        let weak = Arc::downgrade(&access.0);
        tokio::spawn(async move {
            let mut known = None;
            for poll in 0u64.. {
                let Some(access) = weak.upgrade().map(Self) else { return };
                // While the database is away nothing can be vouched for, so nothing stays cached.
                let revision = access.0.store.access_revision().await.ok();
                let sweep = poll.is_multiple_of(POLLS_BETWEEN_SWEEPS);
                if std::mem::replace(&mut known, revision) != revision || revision.is_none() || sweep {
                    access.forget();
                }
                if sweep {
                    _ = access.0.store.delete_expired_sessions(now_millis()).await.map_err(storage_failed);
                }
                drop(access);
                tokio::time::sleep(POLL_INTERVAL).await;
            }
        });
        access
    }

    /// Wakes when a session may have ended or a grant changed.
    pub(crate) fn changes(&self) -> watch::Receiver<()> {
        self.0.changes.subscribe()
    }

    pub(crate) async fn caller(&self, session: Option<Id>) -> Result<Option<Arc<Caller>>, Problem> {
        let Some(id) = session else { return Ok(None) };
        let epoch = {
            let cache = self.0.cache.lock();
            if let Some((caller, expires_at)) = cache.callers.get(&id) {
                return Ok((*expires_at > now_millis()).then(|| caller.clone()));
            }
            cache.epoch
        };
        let Some(found) = self.load_caller(&id).await.map_err(storage_failed)? else { return Ok(None) };
        let mut cache = self.0.cache.lock();
        if cache.epoch == epoch {
            cache.callers.insert(id, found.clone());
        }
        Ok(Some(found.0))
    }

    async fn load_caller(&self, id: &Id) -> store::Result<Option<(Arc<Caller>, i64)>> {
        let store = &self.0.store;
        let session = store.session(&hash(id), now_millis()).await?;
        let Some(StoredSession { user_id: Some(user_id), expires_at, .. }) = session else { return Ok(None) };
        let Some(user) = store.user_by_id(&user_id).await? else { return Ok(None) };
        let grants = store.grants(&user.id).await?;
        Ok(Some((Arc::new(Caller { viewer: Viewer { id: user.id, username: user.username }, grants }), expires_at)))
    }

    fn forget(&self) {
        let mut cache = self.0.cache.lock();
        *cache = Cache { epoch: cache.epoch + 1, callers: HashMap::new() };
        self.0.changes.send_replace(());
    }
}

fn hash(id: &Id) -> String {
    Sha256::digest(id.0.to_le_bytes()).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn stored(record: &Record) -> session_store::Result<StoredSession> {
    Ok(StoredSession {
        id_hash: hash(&record.id),
        user_id: record.data.get(USER_KEY).and_then(|id| id.as_str()).map(String::from),
        data: serde_json::to_string(&record.data).map_err(backend)?,
        expires_at: record.expiry_date.unix_timestamp() * 1000,
    })
}

fn backend(error: impl fmt::Display) -> session_store::Error {
    session_store::Error::Backend(error.to_string())
}

#[async_trait]
impl SessionStore for Access {
    async fn create(&self, record: &mut Record) -> session_store::Result<()> {
        self.0.store.create_session(&stored(record)?, now_millis()).await.map_err(backend)
    }

    async fn save(&self, record: &Record) -> session_store::Result<()> {
        self.0.store.update_session(&stored(record)?).await.map_err(backend)?;
        self.forget();
        Ok(())
    }

    async fn load(&self, id: &Id) -> session_store::Result<Option<Record>> {
        let Some(session) = self.0.store.session(&hash(id), now_millis()).await.map_err(backend)? else {
            return Ok(None);
        };
        Ok(Some(Record {
            id: *id,
            data: serde_json::from_str(&session.data).map_err(backend)?,
            expiry_date: OffsetDateTime::from_unix_timestamp(session.expires_at / 1000).map_err(backend)?,
        }))
    }

    async fn delete(&self, id: &Id) -> session_store::Result<()> {
        if self.0.store.delete_session(&hash(id)).await.map_err(backend)? {
            self.forget();
        }
        Ok(())
    }
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Access")
    }
}
