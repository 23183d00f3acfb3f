use crate::{Result, Store};

/// Only these fields are ever recorded: never a request's body or an error's text.
#[derive(Clone, Debug, PartialEq)]
pub struct AuditRow {
    pub id: String,
    pub at: i64,
    /// None for a failed sign-in under a name that no user has.
    pub actor: Option<String>,
    /// The name of the API token that was used.
    pub token: Option<String>,
    pub address: String,
    pub interface: String,
    pub operation: String,
    pub action: Option<String>,
    pub resource: Option<String>,
    pub outcome: String,
}

impl Store {
    pub async fn insert_audit(&self, row: &AuditRow) -> Result<()> {
        sqlx::query(
            "INSERT INTO audit (id, at, actor, token, address, interface, operation, action, resource, outcome)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
        )
        .bind(&row.id)
        .bind(row.at)
        .bind(&row.actor)
        .bind(&row.token)
        .bind(&row.address)
        .bind(&row.interface)
        .bind(&row.operation)
        .bind(&row.action)
        .bind(&row.resource)
        .bind(&row.outcome)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn set_audit_outcome(&self, id: &str, outcome: &str) -> Result<()> {
        sqlx::query("UPDATE audit SET outcome = $1 WHERE id = $2").bind(outcome).bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// Newest first.
    pub async fn latest_audit(&self, limit: i64) -> Result<Vec<AuditRow>> {
        let rows = sqlx::query_as(
            "SELECT id, at, actor, token, address, interface, operation, action, resource, outcome FROM audit
             ORDER BY at DESC, id DESC LIMIT $1",
        );
        let row = |(id, at, actor, token, address, interface, operation, action, resource, outcome)| AuditRow {
            id,
            at,
            actor,
            token,
            address,
            interface,
            operation,
            action,
            resource,
            outcome,
        };
        Ok(rows.bind(limit).fetch_all(&self.pool).await?.into_iter().map(row).collect())
    }
}
