//! The audit log's table.

use sqlx::{AssertSqlSafe, Row, any::AnyRow};

use crate::{Result, Store};

const COLUMNS: &str = "id, at, actor, token, address, interface, operation, action, resource, outcome";
/// In the column `words`, it stands before the resource and nowhere else.
const RESOURCE_MARK: char = '\t';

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

/// A row has to meet all that is set. The first five match whole and exactly.
#[derive(Clone, Debug, Default)]
pub struct AuditFilter {
    pub actor: Option<String>,
    pub operation: Option<String>,
    pub action: Option<String>,
    pub outcome: Option<String>,
    pub interface: Option<String>,
    /// How the resource starts. This and the next two ignore letter case.
    pub resource_prefix: Option<String>,
    pub resource_text: Option<String>,
    /// Each has to occur in the actor, token, address, operation, action or resource.
    pub words: Vec<String>,
    pub from: Option<i64>,
    /// The first time that is left out.
    pub before: Option<i64>,
}

impl AuditRow {
    /// Lower-cased here, since the two databases disagree on letters beyond ASCII.
    fn words(&self) -> String {
        let fields = [
            self.actor.as_ref(),
            self.token.as_ref(),
            Some(&self.address),
            Some(&self.operation),
            self.action.as_ref(),
        ];
        let fields: Vec<String> = fields.into_iter().flatten().map(|text| searchable(text)).collect();
        format!("{}{RESOURCE_MARK}{}", fields.join("\n"), searchable(self.resource.as_deref().unwrap_or_default()))
    }

    fn read(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            at: row.try_get("at")?,
            actor: row.try_get("actor")?,
            token: row.try_get("token")?,
            address: row.try_get("address")?,
            interface: row.try_get("interface")?,
            operation: row.try_get("operation")?,
            action: row.try_get("action")?,
            resource: row.try_get("resource")?,
            outcome: row.try_get("outcome")?,
        })
    }
}

/// Letter by letter, so that a part of a text folds as it does within the whole.
fn searchable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).flat_map(char::to_lowercase).collect()
}

/// Text that stands for itself in a LIKE pattern whose escape character is `!`.
fn literal(text: &str) -> String {
    searchable(text).replace('!', "!!").replace('%', "!%").replace('_', "!_")
}

impl AuditFilter {
    /// The WHERE clause and the values to bind. The clause is made of constants and numbers only.
    fn clause(&self) -> (String, Vec<String>) {
        let (mut conditions, mut values) = (vec!["1 = 1".to_owned()], Vec::new());
        let exact = [
            ("actor", &self.actor),
            ("operation", &self.operation),
            ("action", &self.action),
            ("outcome", &self.outcome),
            ("interface", &self.interface),
        ];
        for (column, value) in exact.into_iter().filter_map(|(column, value)| Some((column, value.clone()?))) {
            values.push(value);
            conditions.push(format!("{column} = ${}", values.len()));
        }
        let prefix = self.resource_prefix.iter().map(|text| format!("%{RESOURCE_MARK}{}%", literal(text)));
        let part = self.resource_text.iter().map(|text| format!("%{RESOURCE_MARK}%{}%", literal(text)));
        for pattern in prefix.chain(part).chain(self.words.iter().map(|word| format!("%{}%", literal(word)))) {
            values.push(pattern);
            conditions.push(format!("words LIKE ${} ESCAPE '!'", values.len()));
        }
        conditions.extend(self.from.map(|from| format!("at >= {from}")));
        conditions.extend(self.before.map(|before| format!("at < {before}")));
        (conditions.join(" AND "), values)
    }
}

impl Store {
    pub async fn insert_audit(&self, row: &AuditRow) -> Result<()> {
        sqlx::query(
            "INSERT INTO audit (id, at, actor, token, address, interface, operation, action, resource, outcome, words)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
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
        .bind(row.words())
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn set_audit_outcome(&self, id: &str, outcome: &str) -> Result<()> {
        sqlx::query("UPDATE audit SET outcome = $1 WHERE id = $2").bind(outcome).bind(id).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn count_audit(&self, filter: &AuditFilter) -> Result<usize> {
        let count: i64 = self.select_audit("COUNT(*)", filter, "").await?[0].try_get(0)?;
        Ok(count.try_into().unwrap_or_default())
    }

    /// Newest first.
    pub async fn audit(&self, filter: &AuditFilter, limit: usize, offset: usize) -> Result<Vec<AuditRow>> {
        let [limit, offset] = [limit, offset].map(|number| u32::try_from(number).unwrap_or(u32::MAX));
        let rest = format!("ORDER BY at DESC, id DESC LIMIT {limit} OFFSET {offset}");
        Ok(self.select_audit(COLUMNS, filter, &rest).await?.iter().map(AuditRow::read).collect::<sqlx::Result<_>>()?)
    }

    /// Deletes the oldest rows from before a time, `limit` at most, and says how many.
    pub async fn prune_audit(&self, before: i64, limit: u32) -> Result<u64> {
        let delete =
            sqlx::query("DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE at < $1 ORDER BY at LIMIT $2)");
        Ok(delete.bind(before).bind(i64::from(limit)).execute(&self.pool).await?.rows_affected())
    }

    async fn select_audit(&self, columns: &str, filter: &AuditFilter, rest: &str) -> Result<Vec<AnyRow>> {
        let (clause, values) = filter.clause();
        // Each filter wants a plan of its own, and would only crowd other statements out of the cache.
        let query = sqlx::query(AssertSqlSafe(format!("SELECT {columns} FROM audit WHERE {clause} {rest}")));
        Ok(values
            .into_iter()
            .fold(query.persistent(false), |query, value| query.bind(value))
            .fetch_all(&self.pool)
            .await?)
    }
}
