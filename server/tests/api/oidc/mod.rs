//! Single sign-on, against a provider that can misbehave. The browser tests use a real one.

pub mod provider;

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use self::provider::{MARKER, Provider, Started};
use crate::support::{Answer, Caller, Console, PASSWORD};

fn console(provider: &Provider, more: &[(&str, &str)]) -> Console {
    let common = [("CAPSTAN_ADMIN_PASSWORD", PASSWORD), ("CAPSTAN_LOG", "trace,sqlx=warn")];
    Console::start(None, &[&common[..], &provider.settings(), more].concat())
}

async fn viewer(caller: Result<Caller, String>) -> Value {
    caller.unwrap().get("/api/auth/me").await.json
}

fn assert_log_keeps_secrets(console: &Console) {
    let log = console.log();
    assert!(!log.contains(MARKER) && !log.contains("eyJ"), "{log}");
}

#[tokio::test]
async fn a_user_is_an_issuer_and_a_subject_and_starts_with_nothing() {
    let provider = Provider::start().await;
    let console = console(&provider, &[]);
    let admin = console.sign_in("admin").await;
    let first =
        provider.sign_in(&console, json!({ "sub": "1", "preferred_username": "Dev.One", "name": "Dev One" })).await;
    let first = first.unwrap();
    let me = first.get("/api/auth/me").await.json;
    assert_eq!(
        (&me["username"], &me["displayName"], &me["actions"]),
        (&json!("dev.one"), &json!("Dev One"), &json!([]))
    );
    assert_eq!(console.audit().await[0], "dev.one SingleSignOn - succeeded");
    assert_eq!(
        viewer(provider.sign_in(&console, json!({ "sub": "1", "preferred_username": "admin" })).await).await,
        me
    );

    for (claims, start) in [
        (json!({ "sub": "2", "preferred_username": "dev.one" }), "dev.one-"),
        (json!({ "sub": "3", "preferred_username": " ADMIN " }), "admin-"),
        (json!({ "sub": "4", "preferred_username": "*:<b>\u{430}dmin" }), "b-dmin"),
        (json!({ "sub": "5", "preferred_username": "..", "email": "Dev@example.com" }), "dev@example.com"),
        (json!({ "sub": "6", "preferred_username": "x".repeat(900) }), "xxx"),
        (json!({ "sub": "7" }), "user"),
    ] {
        let other = viewer(provider.sign_in(&console, claims).await).await;
        let name = other["username"].as_str().unwrap();
        assert!(name.starts_with(start) && model::iam::record_name_fault(name).is_none(), "{name}");
        assert_eq!(other["actions"], json!([]));
    }
    let with_password = json!({ "username": "dev.one", "password": "" });
    assert_eq!(console.stranger().post("/api/auth/login", with_password).await.status, 401);

    // The ID token was good for one second.
    tokio::time::sleep(Duration::from_secs(2)).await;
    assert_eq!(first.get("/api/auth/me").await.status, 200);

    admin.put("/api/iam/users/dev.one", json!({ "disabled": true })).await;
    assert_eq!(first.get("/api/auth/me").await.status, 401);
    assert_eq!(provider.sign_in(&console, json!({ "sub": "1" })).await.err().unwrap(), "disabled");
    assert_eq!(console.audit().await[0], "dev.one SingleSignOn oidc:disabled denied");

    let elsewhere = Provider::start().await;
    let moved = self::console(&elsewhere, &[("CAPSTAN_DATA_DIR", console.data_dir().to_str().unwrap())]);
    assert_ne!(viewer(elsewhere.sign_in(&moved, json!({ "sub": "1" })).await).await["id"], me["id"]);
    assert_log_keeps_secrets(&console);
}

#[tokio::test]
async fn groups_follow_the_claim_at_each_sign_in() {
    let provider = Provider::start().await;
    let console = console(&provider, &[("CAPSTAN_OIDC_GROUPS_CLAIM", "realm_access.roles")]);
    let admin = console.sign_in("admin").await;
    admin.post("/api/iam/groups", json!({ "name": "viewers", "policies": ["CapstanViewer"] })).await;
    let with = |roles: Value| json!({ "sub": "1", "realm_access": { "roles": roles } });
    let claimed = async |claims: Value| {
        provider.sign_in(&console, claims).await?;
        Ok::<_, String>(admin.get("/api/iam/users/user").await.json["claimedGroups"].clone())
    };

    let member = provider.sign_in(&console, with(json!("viewers"))).await.unwrap();
    assert_ne!(member.get("/api/auth/me").await.json["actions"], json!([]));
    assert_eq!(claimed(with(json!(["a", 7, "", "b*"]))).await.unwrap(), json!(["a"]));
    assert_eq!(member.get("/api/auth/me").await.json["actions"], json!([]));
    assert_eq!(claimed(json!({ "sub": "1", "realm_access.roles": ["whole"] })).await.unwrap(), json!(["whole"]));
    assert_eq!(claimed(json!({ "sub": "1" })).await.unwrap(), json!([]));

    let many: Value = (0..1000).map(|number| format!("g{number}")).chain(["viewers".into()]).collect();
    let kept = claimed(with(many)).await.unwrap();
    assert_eq!((kept.as_array().unwrap().len(), &kept[199]), (200, &json!("viewers")));

    provider.behaviour.lock().user_info = Some(with(json!(["asked"])));
    assert_eq!(claimed(json!({ "sub": "1" })).await.unwrap(), json!(["asked"]));
    assert_eq!(claimed(with(json!([]))).await.unwrap(), json!([]));
    assert_eq!(claimed(json!({ "sub": "someone else" })).await.unwrap_err(), "unverified");
    provider.behaviour.lock().user_info = Some(Value::Null);
    assert_eq!(claimed(json!({ "sub": "1" })).await.unwrap_err(), "unverified");
    assert_eq!(claimed(with(json!(["told"]))).await.unwrap(), json!(["told"]));
    assert_log_keeps_secrets(&console);
}

#[tokio::test]
async fn a_bad_answer_signs_nobody_in_and_stores_almost_nothing() {
    let provider = Provider::start().await;
    let console = console(&provider, &[]);
    let store = console.store().await;
    let (revision, rows) = (store.access_revision().await.unwrap(), console.audit().await.len());
    for claims in [
        json!({ "sub": "" }),
        json!({ "sub": " " }),
        json!({}),
        json!({ "sub": "1", "nonce": "another" }),
        json!({ "sub": "1", "aud": "another" }),
        json!({ "sub": "1", "aud": ["capstan", "another"] }),
        json!({ "sub": "1", "azp": "another" }),
        json!({ "sub": "1", "iss": "http://127.0.0.1/another" }),
        json!({ "sub": "1", "exp": 1 }),
    ] {
        assert_eq!(provider.sign_in(&console, claims.clone()).await.err().as_deref(), Some("unverified"), "{claims}");
    }
    provider.behaviour.lock().signing_key = 9;
    assert_eq!(provider.sign_in(&console, json!({ "sub": "1" })).await.err().unwrap(), "unverified");
    provider.behaviour.lock().signing_key = 0;

    let (mine, theirs) = (Started::at(&console, "").await.unwrap(), Started::at(&console, "").await.unwrap());
    let their_callback = provider.approve(&theirs, json!({ "sub": "1" }));
    let their_code = their_callback.replace(&format!("state={}", theirs.query["state"]), "");
    let my = |path: &str| format!("{path}&state={}", mine.query["state"]);
    for (callback, error) in [
        (their_callback.clone(), "expired"),
        ("/auth/oidc/callback".into(), "expired"),
        (my(&their_code), "unverified"),
        (my("/auth/oidc/callback?error=access_denied&error_description=%3Cb%3E"), "declined"),
        (my("/auth/oidc/callback?error=%3Cb%3E"), "unverified"),
    ] {
        assert_eq!(mine.come_back(&console, &callback).await.err().as_deref(), Some(error), "{callback}");
    }

    let (name, value) = mine.set_cookie.split(';').next().unwrap().split_once('=').unwrap();
    let mut attempt: Value = serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(value).unwrap()).unwrap();
    attempt["started_at"] = (attempt["started_at"].as_i64().unwrap() - 601_000).into();
    let set_cookie = format!("{name}={}", BASE64_URL_SAFE_NO_PAD.encode(attempt.to_string()));
    let old = Started { set_cookie, query: mine.query.clone() };
    assert_eq!(old.come_back(&console, &provider.approve(&old, json!({ "sub": "1" }))).await.err().unwrap(), "expired");

    assert_eq!(store.access_revision().await.unwrap(), revision);
    let audit = console.audit().await;
    let reasons = ["declined denied", "expired failed", "unverified failed"];
    assert_eq!(audit[..audit.len() - rows], reasons.map(|reason| format!("- SingleSignOn oidc:{reason}")));
    assert!(console.log().contains("its subject is empty"));
    assert_log_keeps_secrets(&console);
}

#[tokio::test]
async fn an_attempt_is_used_once_on_any_replica_and_keeps_its_page() {
    let provider = Provider::start().await;
    let first = console(&provider, &[]);
    let second = console(&provider, &[("CAPSTAN_DATA_DIR", first.data_dir().to_str().unwrap())]);
    let started = Started::at(&first, "?next=%2Fconsole%2Fs%2Feu%3Ftab%3Dsummary").await.unwrap();
    for part in ["HttpOnly", "SameSite=Lax", "Path=/console/auth/oidc", "Max-Age=600"] {
        assert!(started.set_cookie.contains(part), "{part}");
    }
    assert_eq!(started.query["redirect_uri"], format!("{}/auth/oidc/callback", first.url));
    assert_eq!((&*started.query["code_challenge_method"], &*started.query["scope"]), ("S256", "openid profile email"));

    let callback = provider.approve(&started, json!({ "sub": "1", "aud": ["capstan", "api"], "azp": "capstan" }));
    let answer = started.come_back(&second, &callback).await.unwrap();
    assert_eq!(answer.header("location"), "/console/s/eu?tab=summary");
    assert!(
        answer.header("set-cookie").starts_with("capstan_oidc_") && answer.header("set-cookie").contains("Max-Age=0")
    );
    assert!(started.come_back(&first, &callback).await.is_err());

    for next in ["//127.0.0.1/".into(), format!("/console/?q={}", "x".repeat(3000))] {
        let started = Started::at(&first, &format!("?next={next}")).await.unwrap();
        let answer = started.come_back(&first, &provider.approve(&started, json!({ "sub": "1" }))).await.unwrap();
        assert_eq!(answer.header("location"), "/console/");
    }

    let mut crowded = first.stranger();
    crowded.cookie = ["old", "newer", "newest"].map(|it| format!("capstan_oidc_{it}={}", "x".repeat(900))).join("; ");
    let answer = Answer::to(crowded.request("GET", "/auth/oidc/start")).await;
    assert!(answer.header("set-cookie").starts_with("capstan_oidc_old=;"));
    assert_eq!(answer.headers.get_all("set-cookie").iter().count(), 2);
}

#[tokio::test]
async fn an_outage_or_a_new_key_needs_no_restart() {
    let provider = Provider::start().await;
    provider.behaviour.lock().down = true;
    let console = console(&provider, &[("CAPSTAN_OIDC_NAME", "Example ID")]);
    let sign_in = async || provider.sign_in(&console, json!({ "sub": "1" })).await.err();
    assert_eq!(console.stranger().get("/api/auth/options").await.json, json!({ "provider": "Example ID" }));
    assert_eq!(sign_in().await.unwrap(), "unavailable");
    console.sign_in("admin").await;

    provider.behaviour.lock().down = false;
    assert_eq!(sign_in().await, None);
    provider.behaviour.lock().published_key = 2;
    provider.behaviour.lock().signing_key = 2;
    assert_eq!(sign_in().await, None);
    provider.behaviour.lock().redirects = true;
    assert_eq!(sign_in().await.unwrap(), "unavailable");
}

#[tokio::test]
async fn settings_are_all_there_or_all_absent() {
    let plain = Console::start(None, &[]);
    assert_eq!(plain.stranger().get("/api/auth/options").await.json, json!({ "provider": null }));
    assert_eq!(plain.stranger().get("/auth/oidc/start").await.status, 404);

    let provider = Provider::start().await;
    for (setting, value, message) in [
        ("CAPSTAN_OIDC_CLIENT_ID", "", "single sign-on also needs CAPSTAN_OIDC_CLIENT_ID"),
        ("CAPSTAN_PUBLIC_URL", "", "single sign-on also needs CAPSTAN_PUBLIC_URL"),
        ("CAPSTAN_OIDC_ISSUER", "not a URL", "CAPSTAN_OIDC_ISSUER must look like"),
        ("CAPSTAN_OIDC_ISSUER", "ftp://127.0.0.1", "CAPSTAN_OIDC_ISSUER must look like"),
        ("CAPSTAN_OIDC_CA_FILE", "missing.pem", "CAPSTAN_OIDC_CA_FILE must name"),
    ] {
        let log = Console::start(None, &[&provider.settings()[..], &[(setting, value)]].concat()).log();
        assert!(log.contains(message) && !log.contains(MARKER), "{log}");
    }
}

#[tokio::test]
async fn a_token_needs_its_owner_to_have_signed_on_within_thirty_days() {
    let provider = Provider::start().await;
    let console = console(&provider, &[]);
    let sign_on = async || provider.sign_in(&console, json!({ "sub": "1" })).await.unwrap();
    let issued = sign_on().await.post("/api/iam/tokens", json!({ "name": "ci" })).await;
    let mut script = console.stranger();
    script.token = issued.json["token"].as_str().map(String::from);
    let mut events = script.watch("/api/auth/me").await;
    events.until(|viewer| viewer["username"] == "user").await;

    let change = console.store().await.begin_change().await.unwrap();
    let mut later = change.before.clone();
    later.users.get_mut("user").unwrap().identity.as_mut().unwrap().signed_in_at -= 31 * 24 * 60 * 60 * 1000;
    change.commit(&later).await.unwrap();
    assert_eq!(events.next().await.unwrap().0, "signed-out");
    sign_on().await;
    assert_eq!(script.get("/api/auth/me").await.status, 200);
}
