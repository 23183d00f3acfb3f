//! A signed-in client of the console's REST API.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use reqwest::header;
use serde_json::{Value, json};

use super::milliseconds;
use crate::{Console, object::Object, tls};

const POLL: Duration = Duration::from_millis(4);
const DEADLINE: Duration = Duration::from_secs(240);

pub struct Session {
    http: reqwest::Client,
    url: String,
    /// `name=value`.
    pub cookie: String,
}

impl Session {
    pub async fn sign_in(console: &Console, username: &str) -> Result<Self> {
        let (http, url) = (tls::client(None)?, console.url.clone());
        let credentials = json!({"username": username, "password": console.password});
        let answer = http.post(format!("{url}/api/auth/login")).json(&credentials).send().await?.error_for_status()?;
        let cookie = answer.headers().get(header::SET_COOKIE).context("signing in set no cookie")?.to_str()?;
        Ok(Self { cookie: cookie.split(';').next().unwrap_or_default().to_owned(), http, url })
    }

    /// Signs in a new user with 200 statements, of which only the last allows most clusters: the worst order.
    pub async fn with_long_policy(&self, console: &Console) -> Result<Self> {
        let statement = |number: usize| {
            let (effect, resource) = match number % 3 {
                _ if number == 199 => ("Allow", "project:proj-*".to_owned()),
                0 => ("Allow", format!("project:team-{number}:*")),
                1 => ("Allow", format!("cluster:*-app{number}-*")),
                _ => ("Deny", format!("cluster:*-{number:04}")),
            };
            json!({"effect": effect, "actions": ["cluster:*"], "resources": [format!("krn:capstan:supervisor:*:{resource}")]})
        };
        let policy = json!({"name": "long", "statements": Value::from_iter((0..200).map(statement))});
        let user = json!({"username": "long", "password": console.password, "policies": ["long"]});
        for (kind, body) in [("policies", policy), ("users", user)] {
            let request = self.http.post(format!("{}/api/iam/{kind}", self.url)).header(header::COOKIE, &self.cookie);
            request.json(&body).send().await?.error_for_status()?;
        }
        Self::sign_in(console, "long").await
    }

    async fn fetch(&self, path: &str) -> Result<Vec<u8>> {
        let request = self.http.get(format!("{}{path}", self.url)).header(header::COOKIE, &self.cookie);
        Ok(request.timeout(DEADLINE).send().await?.error_for_status()?.bytes().await?.into())
    }

    pub async fn get(&self, path: &str) -> Result<Value> {
        Ok(serde_json::from_slice(&self.fetch(path).await?)?)
    }

    /// Milliseconds until the last byte of the answer.
    pub async fn time_fifty_rows(&self, query: &str) -> Result<f64> {
        let started = Instant::now();
        let body = self.fetch(&format!("/api/clusters?{query}")).await?;
        let elapsed = milliseconds(started);
        let rows = serde_json::from_slice::<Value>(&body)?.items("items").len();
        ensure!(rows == 50, "/api/clusters?{query} answered {rows} rows, not 50");
        Ok(elapsed)
    }

    /// Milliseconds from `started` until the console lists a cluster, and until it has indexed every kind.
    pub async fn until_indexed(&self, console: &mut Console, started: Instant) -> Result<(f64, f64)> {
        let mut until = async |path: &str, holds: fn(&Value) -> bool| loop {
            let answer = self.get(path).await;
            if answer.as_ref().is_ok_and(|list| list.items("items").iter().any(holds)) {
                return Ok(milliseconds(started));
            }
            ensure!(!console.has_ended(), "the console has stopped");
            ensure!(started.elapsed() < DEADLINE, "gave up on {path}, which last answered {answer:?}");
            // Longer waits are polled less often, which costs them 1% of precision and leaves the CPU to the console.
            tokio::time::sleep(POLL.max(started.elapsed() / 100)).await;
        };
        let rows = until("/api/clusters?limit=1", |_| true).await?;
        Ok((rows, until("/api/supervisors", |supervisor| supervisor["indexed"] == true).await?))
    }
}
