//! Argon2id, off the async threads and only a few at a time: each run takes 19 MiB.

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use model::Problem;
use tokio::sync::{Semaphore, SemaphorePermit};

const AT_ONCE: usize = 2;

pub struct Passwords(Semaphore);

/// The right to run Argon2 now.
pub struct Turn<'a> {
    _permit: SemaphorePermit<'a>,
}

impl Default for Passwords {
    fn default() -> Self {
        Self(Semaphore::new(AT_ONCE))
    }
}

impl Passwords {
    pub async fn turn(&self) -> Result<Turn<'_>, Problem> {
        Ok(Turn { _permit: self.0.acquire().await.map_err(failed)? })
    }
}

impl Turn<'_> {
    pub async fn hash(&self, password: String) -> Result<String, Problem> {
        let hash = move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string());
        tokio::task::spawn_blocking(hash).await.map_err(failed)?.map_err(failed)
    }

    /// Takes as long without a stored hash, so that the time does not tell which names exist.
    pub async fn verify(&self, password: String, stored: Option<String>) -> Result<bool, Problem> {
        let Some(stored) = stored else { return self.hash(password).await.map(|_| false) };
        let verify = move || {
            PasswordHash::new(&stored)
                .is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
        };
        tokio::task::spawn_blocking(verify).await.map_err(failed)
    }
}

fn failed<E>(_: E) -> Problem {
    Problem::new(500, "The password could not be checked.")
}
