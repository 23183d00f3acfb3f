use crate::{Result, Store};

#[derive(Clone, Debug, PartialEq)]
pub struct StoredSession {
    pub id_hash: String,
    pub user_id: Option<String>,
    /// JSON.
    pub data: String,
    pub expires_at: i64,
}

impl Store {
    pub async fn create_session(&self, session: &StoredSession, now: i64) -> Result<()> {
        sqlx::query(
            "INSERT INTO sessions (id_hash, user_id, data, created_at, expires_at) VALUES ($1, $2, $3, $4, $5)",
        )
        .bind(&session.id_hash)
        .bind(&session.user_id)
        .bind(&session.data)
        .bind(now)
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
        let select = "SELECT id_hash, user_id, data, expires_at FROM sessions WHERE id_hash = $1 AND expires_at > $2";
        let row = sqlx::query_as(select).bind(id_hash).bind(now).fetch_optional(&self.pool).await?;
        Ok(row.map(|(id_hash, user_id, data, expires_at)| StoredSession { id_hash, user_id, data, expires_at }))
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
