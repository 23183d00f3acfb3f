//! Capstan's operations: authorize, act, audit.
//!
//! Every interface names an operation by its method and URL, and calls [`Service::dispatch`].
//! Neither the fleet nor the database can be reached from outside this crate.

mod access;
mod admin;
mod audit;
mod dispatch;
mod gate;
mod license;
mod oidc;
mod operations;
mod password;
mod secrets;
mod stream;
mod throttle;
mod uploads;

use std::{net::IpAddr, sync::Arc};

pub use access::{Access, Caller};
pub use admin::reset_password;
use anyhow::Context as _;
pub use dispatch::Reply;
use fleet::Fleet;
pub use fleet::Sources;
pub use license::LicenseSettings;
use model::Problem;
pub use oidc::{Attempt, Callback, OidcSettings};
pub use secrets::{KeySource, MAKE_A_KEY, forget_secret_key};
use store::Store;
pub use stream::StreamEvent;
use tower_sessions::Session;

pub struct Settings {
    pub database_url: String,
    pub sources: Sources,
    pub secret_key: KeySource,
    /// For user `admin`, on the first start only.
    pub admin_password: Option<String>,
    pub oidc: Option<OidcSettings>,
    pub license: LicenseSettings,
}

pub struct Service {
    store: Store,
    fleet: Arc<Fleet>,
    access: Access,
    uploads: Arc<uploads::Uploads>,
    passwords: password::Passwords,
    provider: Option<oidc::Provider>,
    licensing: license::Licensing,
    recent_refusals: audit::RecentRefusals,
    /// Each open stream holds a clone.
    open_streams: Arc<()>,
}

/// What a request says of its sender.
#[derive(Clone)]
pub struct Visit {
    pub session: Session,
    /// An API token.
    pub bearer: Option<String>,
    pub address: IpAddr,
    pub user_agent: String,
    pub if_match: Option<String>,
}

/// Who is calling, and how.
#[derive(Clone)]
pub struct Context {
    pub caller: Option<Arc<Caller>>,
    pub visit: Visit,
    pub interface: Interface,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interface {
    Page,
    /// A page's own call to a REST route.
    PageRequest,
    Rest,
    Stream,
}

impl Service {
    /// Also returns the admin's password, if this is the first start and it had to be generated.
    pub async fn start(settings: Settings) -> anyhow::Result<(Arc<Self>, Option<String>)> {
        let provider = settings.oidc.map(oidc::Provider::new).transpose()?;
        let licensing = license::Licensing::new(settings.license)?;
        let fleet = Fleet::start(settings.sources).context("the folder in KUBECONFIGS_DIR cannot be listed")?;
        let store = Store::open(&settings.database_url).await.context("the database cannot be opened")?;
        let key = secrets::SecretKey::load(&settings.secret_key, &store).await?;
        let access = Access::start(store.clone());
        tokio::spawn(operations::audit_log::retention::keep_pruning(store.clone()));
        let service = Self {
            uploads: uploads::Uploads::start(access.clone(), fleet.clone(), key).await?,
            access,
            store,
            fleet,
            passwords: password::Passwords::default(),
            provider,
            licensing,
            recent_refusals: audit::RecentRefusals::default(),
            open_streams: Arc::default(),
        };
        service.licensing.record_first_start(&service.access).await?;
        let generated = admin::create_first_admin(&service, settings.admin_password).await?;
        Ok((Arc::new(service), generated))
    }

    /// The session store.
    pub fn access(&self) -> Access {
        self.access.clone()
    }

    pub async fn context(&self, visit: Visit, interface: Interface) -> Result<Context, Problem> {
        Ok(Context { caller: self.access.caller(&visit).await?, visit, interface })
    }

    /// Supervisors play no part: the trouble of one is its own.
    pub async fn check_ready(&self) -> Result<(), Problem> {
        self.store.access_revision().await.map(drop).map_err(storage_failed)
    }
}

/// The cause goes to the log: it is for whoever runs Capstan.
fn storage_failed(error: impl std::fmt::Display) -> Problem {
    tracing::error!(%error, "the database failed");
    Problem::new(503, "Capstan's database does not answer. Try again shortly.")
}

fn now_millis() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// Unique across replicas, and in order of time.
fn new_id() -> String {
    format!("{:016x}{:016x}", jiff::Timestamp::now().as_microsecond(), rand::random::<u64>())
}

fn timestamp(millis: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(millis).unwrap_or_default()
}
