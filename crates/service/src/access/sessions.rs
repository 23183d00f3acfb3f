//! Sign-in sessions, as a store for tower-sessions.

use std::fmt;

use async_trait::async_trait;
use model::Problem;
use serde::{Deserialize, Serialize};
use store::{StoredSession, directory::User};
use tower_sessions::{
    SessionStore,
    cookie::time::OffsetDateTime,
    session::{Id, Record},
    session_store,
};

use super::{Access, Caller, sha256};
use crate::{Visit, now_millis, storage_failed};

/// The key of [`SignedIn`] in a session's data.
const SIGNED_IN: &str = "user";
const MAX_USER_AGENT_CHARS: usize = 300;

#[derive(Serialize, Deserialize)]
pub(crate) struct SignedIn {
    pub id: String,
    pub epoch: u64,
    pub address: String,
    pub user_agent: String,
}

impl SignedIn {
    pub fn of(session: &StoredSession) -> Option<Self> {
        Self::deserialize(serde_json::from_str::<serde_json::Value>(&session.data).ok()?.get(SIGNED_IN)?).ok()
    }

    pub fn is_good(&self, id_hash: &str, user: &User) -> bool {
        self.id == user.id && (self.epoch == user.session_epoch || user.spared_session.as_deref() == Some(id_hash))
    }
}

/// Signs the user in under a new id, so that one planted beforehand is worth nothing.
pub(crate) async fn open_session(visit: &Visit, user: &User) -> Result<(), Problem> {
    let signed_in = SignedIn {
        id: user.id.clone(),
        epoch: user.session_epoch,
        address: visit.address.to_string(),
        user_agent: visit.user_agent.chars().take(MAX_USER_AGENT_CHARS).collect(),
    };
    visit.session.cycle_id().await.map_err(storage_failed)?;
    visit.session.insert(SIGNED_IN, signed_in).await.map_err(storage_failed)
}

pub(crate) fn hash_of(id: &Id) -> String {
    sha256(id.0.to_le_bytes())
}

impl Access {
    pub(super) async fn session_caller(&self, id_hash: &str) -> Result<Option<Caller>, Problem> {
        let Some(session) = self.0.store.session(id_hash, now_millis()).await.map_err(storage_failed)? else {
            return Ok(None);
        };
        let Some(signed_in) = SignedIn::of(&session) else { return Ok(None) };
        Ok(Caller::new(
            self.latest_directory().await?,
            |user| signed_in.is_good(id_hash, user),
            session.expires_at,
            None,
        ))
    }

    /// The sign-ins that are still good, newest first.
    pub(crate) async fn sign_ins(&self, user: &User) -> Result<Vec<(StoredSession, SignedIn)>, Problem> {
        let sessions = self.0.store.sessions_of(&user.id, now_millis()).await.map_err(storage_failed)?;
        let read =
            sessions.into_iter().filter_map(|session| SignedIn::of(&session).map(|signed_in| (session, signed_in)));
        Ok(read.filter(|(session, signed_in)| signed_in.is_good(&session.id_hash, user)).collect())
    }

    pub(crate) async fn end_session(&self, id_hash: &str) -> store::Result<()> {
        if self.0.store.delete_session(id_hash).await? {
            self.forget();
        }
        Ok(())
    }
}

fn stored(record: &Record) -> session_store::Result<StoredSession> {
    Ok(StoredSession {
        id_hash: hash_of(&record.id),
        user_id: record.data.get(SIGNED_IN).and_then(|signed_in| signed_in["id"].as_str()).map(String::from),
        data: serde_json::to_string(&record.data).map_err(backend)?,
        created_at: now_millis(),
        expires_at: record.expiry_date.unix_timestamp() * 1000,
    })
}

fn backend(error: impl fmt::Display) -> session_store::Error {
    session_store::Error::Backend(error.to_string())
}

#[async_trait]
impl SessionStore for Access {
    async fn create(&self, record: &mut Record) -> session_store::Result<()> {
        self.0.store.create_session(&stored(record)?).await.map_err(backend)
    }

    async fn save(&self, record: &Record) -> session_store::Result<()> {
        self.0.store.update_session(&stored(record)?).await.map_err(backend)?;
        self.forget();
        Ok(())
    }

    async fn load(&self, id: &Id) -> session_store::Result<Option<Record>> {
        let Some(session) = self.0.store.session(&hash_of(id), now_millis()).await.map_err(backend)? else {
            return Ok(None);
        };
        Ok(Some(Record {
            id: *id,
            data: serde_json::from_str(&session.data).map_err(backend)?,
            expiry_date: OffsetDateTime::from_unix_timestamp(session.expires_at / 1000).map_err(backend)?,
        }))
    }

    async fn delete(&self, id: &Id) -> session_store::Result<()> {
        self.end_session(&hash_of(id)).await.map_err(backend)
    }
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Access")
    }
}
