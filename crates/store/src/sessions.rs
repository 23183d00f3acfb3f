use crate::{Result, Store};

#[derive(Clone, Debug, PartialEq)]
pub struct StoredSession {
    pub id_hash: String,
    pub user_id: Option<String>,
    /// JSON.
    pub data: String,
    pub created_at: i64,
    pub expires_at: i64,
}

type Row = (String, Option<String>, String, i64, i64);

impl From<Row> for StoredSession {
    fn from((id_hash, user_id, data, created_at, expires_at): Row) -> Self {
        Self { id_hash, user_id, data, created_at, expires_at }
    }
}

impl Store {
    pub async fn create_session(&self, session: &StoredSession) -> Result<()> {
        sqlx::query(
            "INSERT INTO sessions (id_hash, user_id, data, created_at, expires_at) VALUES ($1, $2, $3, $4, $5)",
        )
        .bind(&session.id_hash)
        .bind(&session.user_id)
        .bind(&session.data)
        .bind(session.created_at)
        .bind(session.expires_at)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Never inserts, or a request that was under way would revive a session that has been signed out.
    pub async fn update_session(&self, session: &StoredSession) -> Result<()> {
        let mut transaction = self.change_access().await?;
        sqlx::query("UPDATE sessions SET user_id = $1, data = $2, expires_at = $3 WHERE id_hash = $4")
            .bind(&session.user_id)
            .bind(&session.data)
            .bind(session.expires_at)
            .bind(&session.id_hash)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    pub async fn session(&self, id_hash: &str, now: i64) -> Result<Option<StoredSession>> {
        let select = "SELECT id_hash, user_id, data, created_at, expires_at FROM sessions WHERE id_hash = $1 AND expires_at > $2";
        let row: Option<Row> = sqlx::query_as(select).bind(id_hash).bind(now).fetch_optional(&self.pool).await?;
        Ok(row.map(StoredSession::from))
    }

    /// Newest first.
    pub async fn sessions_of(&self, user_id: &str, now: i64) -> Result<Vec<StoredSession>> {
        let select = "SELECT id_hash, user_id, data, created_at, expires_at FROM sessions
                      WHERE user_id = $1 AND expires_at > $2 ORDER BY created_at DESC, id_hash";
        let rows: Vec<Row> = sqlx::query_as(select).bind(user_id).bind(now).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(StoredSession::from).collect())
    }

    /// False if there was none.
    pub async fn delete_session(&self, id_hash: &str) -> Result<bool> {
        let mut transaction = self.change_access().await?;
        let delete = sqlx::query("DELETE FROM sessions WHERE id_hash = $1").bind(id_hash);
        let existed = delete.execute(&mut *transaction).await?.rows_affected() > 0;
        match existed {
            true => transaction.commit().await?,
            false => transaction.rollback().await?,
        }
        Ok(existed)
    }

    pub async fn delete_expired_sessions(&self, now: i64) -> Result<()> {
        sqlx::query("DELETE FROM sessions WHERE expires_at <= $1").bind(now).execute(&self.pool).await?;
        Ok(())
    }
}
