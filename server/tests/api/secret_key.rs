//! The key that encrypts stored credentials, across restarts and replicas.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, time::Duration};

use serde_json::json;
use tempfile::TempDir;
use tokio::{process::Command, time::timeout};

use crate::{
    kubeconfigs::{DeadPort, LIST, TOKEN, supervisors},
    support::{Console, PASSWORD, SECRET_KEY},
};

const DOWNLOAD: &str = "/api/kubeconfigs/eu/download";
const OTHER_KEY: &str = "another-key-0123456789-abcdefghijklmnop";

/// Whether a command that has to end by itself succeeded, and what it complained of.
async fn run(arguments: &[&str], data: &Path, settings: &[(&str, &str)]) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_capstan"));
    command.args(arguments).env_clear().env("CAPSTAN_ADDR", "127.0.0.1:0").env("CAPSTAN_DATA_DIR", data);
    let ended = command.envs(settings.iter().copied()).kill_on_drop(true).output();
    let output = timeout(Duration::from_secs(30), ended).await.expect("an end").unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

async fn assert_start_is_refused(data: &Path, settings: &[(&str, &str)], words: &str) {
    let (succeeded, complaint) = run(&["serve"], data, settings).await;
    assert!(!succeeded && complaint.contains(words) && !complaint.contains(OTHER_KEY), "{complaint}");
}

#[tokio::test]
async fn only_the_first_key_starts_a_database_until_it_is_forgotten() {
    let (port, folder) = (DeadPort::new(), TempDir::new().unwrap());
    let (data, file) = (folder.path(), folder.path().join("secret.key"));
    let start =
        || Console::start(None, &[("CAPSTAN_DATA_DIR", data.to_str().unwrap()), ("CAPSTAN_ADMIN_PASSWORD", PASSWORD)]);
    for weak in ["secret", &"ab".repeat(32)] {
        assert_start_is_refused(data, &[("CAPSTAN_SECRET_KEY", weak)], "openssl rand -base64 32").await;
    }
    let first = start();
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    assert_start_is_refused(data, &[("CAPSTAN_SECRET_KEY", OTHER_KEY)], "is not the key").await;
    first.sign_in("admin").await.post(LIST, port.upload("eu")).await;
    drop(first);

    let second = start();
    let admin = second.sign_in("admin").await;
    assert_eq!(supervisors(&admin).await, "eu");
    assert!(admin.get(DOWNLOAD).await.text.contains(TOKEN));
    drop(second);

    fs::remove_file(&file).unwrap();
    assert_start_is_refused(data, &[], "secret.key is missing").await;
    assert!(!file.exists());
    assert!(run(&["admin", "forget-secret-key"], data, &[]).await.0);
    let third = start();
    let admin = third.sign_in("admin").await;
    let row = admin.until("/api/kubeconfigs/eu", |row| row["state"] == "invalid").await;
    assert!(row["message"].as_str().unwrap().contains("another secret key"));
    assert_eq!(admin.get(DOWNLOAD).await.status, 409);
    admin.put("/api/kubeconfigs/eu/credential", json!({ "text": port.upload("eu")["text"] })).await;
    assert!(admin.get(DOWNLOAD).await.text.contains(TOKEN));
}

#[tokio::test]
async fn replicas_share_the_key_and_follow_each_others_uploads() {
    let (port, folder, postgres) = (DeadPort::new(), TempDir::new().unwrap(), lab::Postgres::start().await.unwrap());
    let url = postgres.url();
    let database = ("DATABASE_URL", url.as_str());
    assert_start_is_refused(folder.path(), &[database], "PostgreSQL requires CAPSTAN_SECRET_KEY").await;
    let settings = [database, ("CAPSTAN_SECRET_KEY", SECRET_KEY), ("CAPSTAN_ADMIN_PASSWORD", PASSWORD)];
    let [one, other] = [(); 2].map(|()| Console::start(None, &settings));
    assert_start_is_refused(folder.path(), &[database, ("CAPSTAN_SECRET_KEY", OTHER_KEY)], "is not the key").await;

    let (on_one, on_other) = (one.sign_in("admin").await, other.sign_in("admin").await);
    let (to_one, to_other) = tokio::join!(on_one.post(LIST, port.upload("eu")), on_other.post(LIST, port.upload("eu")));
    assert_eq!(to_one.status + to_other.status, 201 + 409);
    for admin in [&on_one, &on_other] {
        admin.until("/api/supervisors", |list| list["items"][0]["state"] == "unreachable").await;
        assert!(admin.get(DOWNLOAD).await.text.contains(TOKEN));
    }
    on_one.put("/api/kubeconfigs/eu/enabled", json!({ "enabled": false })).await;
    on_other.until("/api/supervisors", |list| list["total"] == 0).await;
}
