//! Users and the policies that they hold.

use model::access::{Grants, Statement};
use sqlx::{Any, Transaction};

use crate::{Error, Result, Store};

/// Built in: allows everything.
pub const ADMIN_POLICY: &str = "CapstanAdmin";

pub struct User {
    pub id: String,
    pub username: String,
    pub password_hash: Option<String>,
}

pub struct NewUser<'a> {
    pub id: &'a str,
    pub username: &'a str,
    pub password_hash: &'a str,
    pub policies: &'a [&'a str],
    pub created_at: i64,
}

impl Store {
    pub async fn has_users(&self) -> Result<bool> {
        Ok(sqlx::query("SELECT 1 FROM users LIMIT 1").fetch_optional(&self.pool).await?.is_some())
    }

    /// False if the name is taken.
    pub async fn create_user(&self, user: &NewUser<'_>) -> Result<bool> {
        let mut transaction = self.change_access().await?;
        let created = insert_user(&mut transaction, user).await?;
        transaction.commit().await?;
        Ok(created)
    }

    pub async fn user_by_name(&self, username: &str) -> Result<Option<User>> {
        self.user("SELECT id, username, password_hash FROM users WHERE username = $1", username).await
    }

    pub async fn user_by_id(&self, id: &str) -> Result<Option<User>> {
        self.user("SELECT id, username, password_hash FROM users WHERE id = $1", id).await
    }

    async fn user(&self, sql: &'static str, key: &str) -> Result<Option<User>> {
        let row = sqlx::query_as(sql).bind(key).fetch_optional(&self.pool).await?;
        Ok(row.map(|(id, username, password_hash)| User { id, username, password_hash }))
    }

    /// Creates the policy, or replaces its statements.
    pub async fn put_policy(&self, name: &str, statements: &[Statement]) -> Result<()> {
        let statements = serde_json::to_string(statements).map_err(|_| Error::Policy(name.into()))?;
        let mut transaction = self.change_access().await?;
        sqlx::query(
            "INSERT INTO policies (name, statements) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET statements = excluded.statements",
        )
        .bind(name)
        .bind(statements)
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    /// Fails on a policy that cannot be read, since skipping it could drop a Deny.
    pub async fn grants(&self, user_id: &str) -> Result<Grants> {
        let policies: Vec<(String, String)> = sqlx::query_as(
            "SELECT name, statements FROM policies JOIN user_policies ON policy_name = name
             WHERE user_id = $1 ORDER BY name",
        )
        .bind(user_id)
        .fetch_all(&self.pool)
        .await?;
        let mut grants = Grants::default();
        for (name, statements) in policies {
            grants.0.extend(serde_json::from_str::<Vec<Statement>>(&statements).map_err(|_| Error::Policy(name))?);
        }
        Ok(grants)
    }
}

async fn insert_user(transaction: &mut Transaction<'_, Any>, user: &NewUser<'_>) -> Result<bool> {
    let inserted = sqlx::query(
        "INSERT INTO users (id, username, password_hash, created_at) VALUES ($1, $2, $3, $4)
         ON CONFLICT (username) DO NOTHING",
    )
    .bind(user.id)
    .bind(user.username)
    .bind(user.password_hash)
    .bind(user.created_at)
    .execute(&mut **transaction)
    .await?;
    if inserted.rows_affected() == 0 {
        return Ok(false);
    }
    for policy in user.policies {
        let attach = sqlx::query("INSERT INTO user_policies (user_id, policy_name) VALUES ($1, $2)");
        attach.bind(user.id).bind(*policy).execute(&mut **transaction).await?;
    }
    Ok(true)
}
