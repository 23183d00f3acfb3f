//! One's own API tokens.

use jiff::{SignedDuration, Timestamp};
use model::{
    FieldError, Problem, Window,
    access::check_statements,
    account::{DEFAULT_TOKEN_DAYS, IssuedToken, MAX_TOKEN_DAYS, NewToken, TokenRow},
    iam::record_name_fault,
    operation::{CreateToken, DeleteToken, ListTokens},
};
use store::directory::{Directory, Token};

use super::iam::refuse_if;
use crate::{
    access::tokens,
    dispatch::{Perform, Performed},
    gate::OwnSession,
    new_id, now_millis, timestamp,
};

const MAX_TOKENS_PER_USER: usize = 100;
/// Anyone can make tokens, and every replica holds them all.
const MAX_SCOPE_BYTES: usize = 16 << 10;

impl Perform for ListTokens {
    async fn perform(self, (): (), OwnSession { caller, .. }: OwnSession) -> Performed<Self> {
        let row = |(id, token): (&String, &Token)| TokenRow {
            id: id.clone(),
            name: token.name.clone(),
            created_at: timestamp(token.created_at),
            expires_at: timestamp(token.expires_at),
            scope: token.scope.clone(),
        };
        // Ids are in order of time.
        let own = caller.directory.tokens.iter().rev().filter(|(_, token)| token.user_id == caller.user.id);
        Ok(Window::new(self.limit, self.offset)?.cut(own.map(row).collect()).into())
    }
}

impl Perform for CreateToken {
    async fn perform(self, wanted: NewToken, own: OwnSession) -> Performed<Self> {
        let (id, name, user_id) = (new_id(), wanted.name.trim().to_owned(), own.caller.user.id.clone());
        refuse_if("name", record_name_fault(&name))?;
        let expires_at = expiry(&wanted).map_err(|error| Problem::invalid(vec![error]))?;
        let scope =
            wanted.scope.map(|scope| check_statements("scope", &scope)).transpose().map_err(Problem::invalid)?;
        let is_too_long = serde_json::to_vec(&scope).is_ok_and(|json| json.len() > MAX_SCOPE_BYTES);
        refuse_if("scope", is_too_long.then(|| "A scope takes at most 16 KiB.".into()))?;
        let (token, secret_hash) = tokens::issue(&id);
        let record = Token {
            user_id,
            name: name.clone(),
            secret_hash,
            scope,
            created_at: now_millis(),
            expires_at: expires_at.as_millisecond(),
        };
        let add = |before: &Directory, after: &mut Directory| {
            own.caller.require_current(before)?;
            after.tokens.retain(|_, token| token.user_id != record.user_id || token.expires_at > record.created_at);
            if after.tokens.values().filter(|token| token.user_id == record.user_id).count() >= MAX_TOKENS_PER_USER {
                return Err(Problem::new(409, format!("You have {MAX_TOKENS_PER_USER} tokens. Revoke one first.")));
            }
            after.tokens.insert(id.clone(), record);
            Ok(())
        };
        own.access().change(add).await?;
        Ok(IssuedToken { token, id, name, expires_at }.into())
    }
}

fn expiry(wanted: &NewToken) -> Result<Timestamp, FieldError> {
    let now = Timestamp::now();
    let after_days = |days: u32| now + SignedDuration::from_hours(24 * i64::from(days.min(MAX_TOKEN_DAYS + 1)));
    let (field, end) = match (wanted.expires_at, wanted.expires_in_days) {
        (Some(_), Some(_)) => return Err(FieldError::new("expiresAt", "Give this or expiresInDays, not both.")),
        (Some(end), None) => ("expiresAt", end),
        (None, days) => ("expiresInDays", after_days(days.unwrap_or(DEFAULT_TOKEN_DAYS))),
    };
    match now < end && end <= after_days(MAX_TOKEN_DAYS) {
        true => Ok(end),
        false => {
            Err(FieldError::new(field, format!("A token expires in the future, and within {MAX_TOKEN_DAYS} days.")))
        }
    }
}

impl Perform for DeleteToken {
    async fn perform(self, (): (), own: OwnSession) -> Performed<Self> {
        let remove = |_: &Directory, after: &mut Directory| {
            let removed = after.tokens.remove(&self.id).filter(|token| token.user_id == own.caller.user.id);
            removed.map(drop).ok_or_else(|| Problem::not_found("That token"))
        };
        own.access().change(remove).await?;
        Ok(().into())
    }
}
