//! Everything that administrators keep, as one snapshot.
//!
//! Each record is stored as JSON. A field added to one needs a default, so that older records still open.

mod iam;
mod kubeconfig;
mod license;
mod project;
mod retention;

use std::collections::BTreeMap;

pub use iam::{Group, Identity, Policy, Token, User};
pub use kubeconfig::{Kubeconfig, Sealed, Site, Upload};
pub use license::Installation;
pub use project::Project;
pub use retention::Retention;
use serde::Serialize;
use sqlx::{Any, Executor, Transaction};

use crate::{Error, Result, Store};

/// Each field's name is the kind under which its records are stored.
macro_rules! directory {
    ($($(#[$doc:meta])* $kind:ident: $record:ty,)*) => {
        #[derive(Clone, Default, PartialEq)]
        pub struct Directory { $($(#[$doc])* pub $kind: BTreeMap<String, $record>,)* }

        impl Directory {
            /// A kind that only a newer version knows is passed over, and so kept.
            fn insert(&mut self, kind: &str, name: String, json: &str) -> serde_json::Result<()> {
                match kind {
                    $(stringify!($kind) => _ = self.$kind.insert(name, serde_json::from_str(json)?),)*
                    _ => {}
                }
                Ok(())
            }
        }

        impl Change {
            /// Stores what differs from [`Self::before`], all of it or none.
            pub async fn commit(mut self, after: &Directory) -> Result<()> {
                $(write(&mut self.transaction, stringify!($kind), &self.before.$kind, &after.$kind).await?;)*
                Ok(self.transaction.commit().await?)
            }
        }
    };
}

directory! {
    /// By user name, which is in lower case.
    users: User,
    groups: Group,
    /// The built-in ones are not stored.
    policies: Policy,
    /// By id.
    tokens: Token,
    /// By [`Project::key`].
    projects: Project,
    /// By what is kept.
    retentions: Retention,
    /// At most one, under [`Installation::KEY`].
    installations: Installation,
    /// By the supervisor's name.
    kubeconfigs: Kubeconfig,
    sites: Site,
    /// One value, which only the right key opens.
    secret_key: Sealed,
}

/// A change under way. No other can start, on any replica, until it is committed or dropped.
pub struct Change {
    transaction: Transaction<'static, Any>,
    pub before: Directory,
}

impl Store {
    pub async fn directory(&self) -> Result<Directory> {
        read(&self.pool).await
    }

    pub async fn begin_change(&self) -> Result<Change> {
        let mut transaction = self.change_access().await?;
        Ok(Change { before: read(&mut *transaction).await?, transaction })
    }
}

/// Fails on a record that cannot be read, since skipping it could drop a Deny.
async fn read(database: impl Executor<'_, Database = Any>) -> Result<Directory> {
    let rows: Vec<(String, String, String)> =
        sqlx::query_as("SELECT kind, name, json FROM records").fetch_all(database).await?;
    let mut directory = Directory::default();
    for (kind, name, json) in rows {
        directory.insert(&kind, name.clone(), &json).map_err(|_| Error::Record(kind, name))?;
    }
    Ok(directory)
}

async fn write<R: Serialize + PartialEq>(
    transaction: &mut Transaction<'_, Any>,
    kind: &'static str,
    before: &BTreeMap<String, R>,
    after: &BTreeMap<String, R>,
) -> Result<()> {
    for name in before.keys() {
        if !after.contains_key(name) {
            let delete = sqlx::query("DELETE FROM records WHERE kind = $1 AND name = $2");
            delete.bind(kind).bind(name).execute(&mut **transaction).await?;
        }
    }
    for (name, record) in after {
        if before.get(name) != Some(record) {
            let json = serde_json::to_string(record).map_err(|_| Error::Record(kind.into(), name.clone()))?;
            let put = sqlx::query(
                "INSERT INTO records (kind, name, json) VALUES ($1, $2, $3)
                 ON CONFLICT (kind, name) DO UPDATE SET json = excluded.json",
            );
            put.bind(kind).bind(name).bind(json).execute(&mut **transaction).await?;
        }
    }
    Ok(())
}
