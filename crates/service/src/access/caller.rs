//! Who is calling, with all that they hold.

use std::{collections::HashMap, sync::Arc};

use fleet::index::{Index, Listed};
use model::{
    Problem, Viewer,
    access::{Action, Grants, Resource},
};
use parking_lot::Mutex;
use store::directory::{Directory, Token, User};

use super::holdings::statements_held;

/// For each of a supervisor's clusters in order, whether the caller may list it.
type Visibility = Arc<[bool]>;

/// It lasts until any record changes, so whatever is worked out from it can be kept in it.
pub struct Caller {
    pub(crate) viewer: Viewer,
    pub(crate) user: User,
    pub(crate) grants: Grants,
    /// The name of the API token in use.
    pub(crate) token: Option<String>,
    pub(crate) expires_at: i64,
    pub(crate) directory: Arc<Directory>,
    /// By supervisor, with the roster that it was worked out for.
    visibility: Mutex<HashMap<String, (u64, Visibility)>>,
}

impl Caller {
    /// None if there is no such user, or they are disabled.
    pub(crate) fn new(
        directory: Arc<Directory>,
        is_them: impl Fn(&User) -> bool,
        expires_at: i64,
        token: Option<&Token>,
    ) -> Option<Self> {
        let (username, user) = directory.users.iter().find(|(_, user)| is_them(user) && !user.disabled)?;
        let scope = token.and_then(|token| token.scope.clone());
        let grants = Grants { statements: statements_held(&directory, username, user), scope };
        let is_offered = |action: &&Action| {
            grants.rules(**action).allows_some(action.resource_form().split(':').next().unwrap_or_default())
        };
        let viewer = Viewer {
            id: user.id.clone(),
            username: username.clone(),
            display_name: user.display_name.clone(),
            has_password: user.password_hash.is_some(),
            actions: Action::ALL.iter().filter(is_offered).map(|action| action.name().into()).collect(),
        };
        let (user, token) = (user.clone(), token.map(|token| token.name.clone()));
        Some(Self { viewer, user, grants, token, expires_at, directory, visibility: Mutex::default() })
    }

    /// Refuses a change if, by the time of its transaction, they are no longer who they were at the gate.
    pub(crate) fn require_current(&self, directory: &Directory) -> Result<(), Problem> {
        let username = &self.viewer.username;
        let is_same = |user: &&User| (&user.id, user.session_epoch) == (&self.user.id, self.user.session_epoch);
        let user = directory.users.get(username).filter(is_same).ok_or_else(Problem::signed_out)?;
        match statements_held(directory, username, user) == self.grants.statements {
            true => Ok(()),
            false => Err(Problem::new(409, "Your permissions have just changed. Try again.")),
        }
    }

    /// Clusters change all the time, but rarely come or go. So long policies are evaluated only then.
    pub(crate) fn visibility(&self, supervisor: &str, index: &Index) -> Visibility {
        if let Some((_, known)) = self.visibility.lock().get(supervisor).filter(|(roster, _)| *roster == index.roster())
        {
            return known.clone();
        }
        let rules = self.grants.rules(Action::ClusterList);
        let visibility: Visibility = index.clusters().map(|listed| rules.allows(Self::resource_of(listed))).collect();
        self.visibility.lock().insert(supervisor.into(), (index.roster(), visibility.clone()));
        visibility
    }

    pub(crate) fn resource_of(Listed { row, .. }: &Listed) -> Resource<'_> {
        Resource::Cluster { supervisor: &row.supervisor, namespace: &row.namespace, name: &row.name }
    }

    /// The names of those actions that they hold on this resource, for a page to offer.
    pub(crate) fn can(&self, resource: Resource, actions: &[Action]) -> Vec<String> {
        actions
            .iter()
            .filter(|action| self.grants.allows(**action, resource))
            .map(|action| action.name().into())
            .collect()
    }
}
