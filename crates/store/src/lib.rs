//! Capstan's database: SQLite or PostgreSQL, through one set of SQL. Times are milliseconds since the Unix epoch.

mod audit;
pub mod directory;
mod sessions;

use std::time::Duration;

pub use audit::{AuditFilter, AuditRow};
pub use sessions::StoredSession;
use sqlx::{Any, AnyPool, Transaction, any::AnyPoolOptions};

const CONNECTIONS: u32 = 8;
const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database URL must start with postgres:// or sqlite:")]
    Scheme,
    #[error(transparent)]
    Query(#[from] sqlx::Error),
    #[error("the database cannot be brought up to this version: {0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("the record {1} among the {0} cannot be read or written")]
    Record(String, String),
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone)]
pub struct Store {
    pool: AnyPool,
    is_sqlite: bool,
}

impl Store {
    /// Connects, and applies the migrations that are missing.
    pub async fn open(url: &str) -> Result<Self> {
        let is_sqlite = match url.split(':').next() {
            Some("sqlite") => true,
            Some("postgres" | "postgresql") => false,
            _ => return Err(Error::Scheme),
        };
        sqlx::any::install_default_drivers();
        let options = AnyPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(WAIT_FOR_CONNECTION);
        let pool = options.connect(url).await?;
        if is_sqlite {
            // The mode is kept in the file, and lets reads run beside a write.
            sqlx::query("PRAGMA journal_mode = WAL").execute(&pool).await?;
        }
        sqlx::migrate!("../../migrations").run(&pool).await?;
        Ok(Self { pool, is_sqlite })
    }

    /// Grows whenever a record changes or a session ends.
    pub async fn access_revision(&self) -> Result<i64> {
        Ok(sqlx::query_scalar("SELECT revision FROM access_revision").fetch_one(&self.pool).await?)
    }

    /// Starts a change to records or sessions. Committing it tells every replica, and such changes run one at a time.
    async fn change_access(&self) -> Result<Transaction<'static, Any>> {
        // SQLite fails, instead of waiting, when a reading transaction later wants to write.
        let mut transaction = self.pool.begin_with(if self.is_sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" }).await?;
        sqlx::query("UPDATE access_revision SET revision = revision + 1").execute(&mut *transaction).await?;
        Ok(transaction)
    }
}
