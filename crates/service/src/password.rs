//! Argon2id, off the async threads and only a few at a time: each run takes 19 MiB.

use std::{net::IpAddr, time::Instant};

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use model::Problem;
use tokio::{sync::Semaphore, task::spawn_blocking};

use crate::throttle::Throttle;

const AT_ONCE: usize = 2;

pub struct Passwords {
    turns: Semaphore,
    throttle: Throttle,
}

impl Default for Passwords {
    fn default() -> Self {
        Self { turns: Semaphore::new(AT_ONCE), throttle: Throttle::default() }
    }
}

impl Passwords {
    pub async fn hash(&self, password: String) -> Result<String, Problem> {
        let _turn = self.turns.acquire().await.map_err(failed)?;
        spawn_blocking(move || hash(&password)).await.map_err(failed)?
    }

    /// Refuses with 429 after too many failures. Without a stored hash it takes as long,
    /// so that the time does not tell which names exist.
    pub async fn verify(
        &self,
        username: &str,
        address: IpAddr,
        password: String,
        stored: Option<String>,
    ) -> Result<bool, Problem> {
        self.throttle.check(username, address, Instant::now())?;
        let _turn = self.turns.acquire().await.map_err(failed)?;
        // Again after the wait, or guesses sent together would all pass before the first had failed.
        self.throttle.check(username, address, Instant::now())?;
        let verify = move || match stored.as_deref().and_then(|stored| PasswordHash::new(stored).ok()) {
            Some(stored) => Ok(Argon2::default().verify_password(password.as_bytes(), &stored).is_ok()),
            None => hash(&password).map(|_| false),
        };
        let verified = spawn_blocking(verify).await.map_err(failed)??;
        if !verified {
            self.throttle.record_failure(username, address, Instant::now());
        }
        Ok(verified)
    }
}

fn hash(password: &str) -> Result<String, Problem> {
    Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()).map_err(failed)
}

fn failed<E>(_: E) -> Problem {
    Problem::new(500, "The password could not be checked.")
}
