//! API tokens: `capstan_<id>_<secret>`. The prefix lets secret scanners find one that has leaked.

use std::sync::Arc;

use rand::distr::{Alphanumeric, SampleString};
use store::directory::Directory;

use super::{Caller, sha256};

const PREFIX: &str = "capstan_";
const SECRET_CHARS: usize = 40;
/// Capstan is not told when an identity provider removes someone, so their tokens need a recent sign-in there.
const VOUCHED_FOR_MILLIS: i64 = 30 * 24 * 60 * 60 * 1000;

/// A new token for this id, and the hash to store.
pub fn issue(id: &str) -> (String, String) {
    let secret = Alphanumeric.sample_string(&mut rand::rng(), SECRET_CHARS);
    (format!("{PREFIX}{id}_{secret}"), sha256(secret))
}

pub(super) fn caller(bearer: &str, directory: Arc<Directory>) -> Option<Caller> {
    let (id, secret) = bearer.strip_prefix(PREFIX)?.split_once('_')?;
    let token = directory.tokens.get(id).filter(|token| token.secret_hash == sha256(secret))?;
    let mut caller = Caller::new(directory.clone(), |user| user.id == token.user_id, token.expires_at, Some(token))?;
    if let Some(identity) = &caller.user.identity {
        caller.expires_at = caller.expires_at.min(identity.signed_in_at + VOUCHED_FOR_MILLIS);
    }
    Some(caller)
}
