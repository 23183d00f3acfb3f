use serde_json::json;

use crate::support::{Answer, Console, PASSWORD, SECRET_KEY};

const LOGIN: &str = "/api/auth/login";

fn console() -> Console {
    Console::start(None, &[("CAPSTAN_ADMIN_PASSWORD", PASSWORD)])
}

#[tokio::test]
async fn there_is_no_default_password() {
    let (first, second) = (Console::start(None, &[]), Console::start(None, &[]));
    let password = first.generated_password.clone().unwrap();
    assert!(password.len() >= 20 && second.generated_password.as_ref() != Some(&password));
    let attempt = async |password: &str| {
        first.stranger().post(LOGIN, json!({ "username": " Admin", "password": password })).await
    };
    assert_eq!(attempt("admin").await.status, 401);
    assert_eq!(attempt(&password).await.json["username"], "admin");
    assert!(!first.log().contains(&password));
    assert!(Console::start(None, &[("CAPSTAN_ADMIN_PASSWORD", "short")]).log().contains("from 8 characters"));
}

#[tokio::test]
async fn a_session_gets_a_new_id_at_sign_in_and_ends_at_sign_out() {
    let console = console();
    let first = console.sign_in("admin").await;
    let again = first.post(LOGIN, json!({ "username": "admin", "password": PASSWORD })).await;
    for attribute in ["HttpOnly", "SameSite=Lax", "Path=/console/"] {
        assert!(again.header("set-cookie").contains(attribute), "{attribute}");
    }
    assert_eq!(first.get("/api/auth/me").await.status, 401);

    let admin = console.sign_in("admin").await;
    assert_eq!(admin.get("/api/auth/me").await.status, 200);
    assert_eq!(Answer::to(admin.request("POST", "/logout")).await.header("location"), "/console/login");
    assert_eq!(admin.get("/api/auth/me").await.status, 401);
    assert_eq!(
        console.audit().await[..2],
        ["admin SignOut krn:capstan:user:admin succeeded", "admin SignIn - succeeded"]
    );
}

#[tokio::test]
async fn guessing_is_cut_off_and_no_typed_text_is_recorded() {
    let console = console();
    let attempt = async |username: &str, password: &str| {
        // Without CAPSTAN_TRUST_PROXY this header changes nothing.
        let request =
            console.stranger().request("POST", LOGIN).header("x-forwarded-for", format!("127.0.1.{}", password.len()));
        Answer::to(request.json(&json!({ "username": username, "password": password }))).await
    };
    assert_eq!(attempt(PASSWORD, "x").await.text, attempt("admin", "x").await.text);
    let guesses: Vec<String> = (1..30).map(|length| "y".repeat(length)).collect();
    let answers = futures::future::join_all(guesses.iter().map(|guess| attempt("admin", guess))).await;
    let checked = answers.iter().filter(|answer| answer.status == 401).count();
    assert!((9..=10).contains(&checked), "{checked} guesses were checked");
    assert_eq!(attempt("admin", PASSWORD).await.status, 429);
    assert!(!format!("{:?}{}", console.audit().await, console.log()).contains(PASSWORD));
}

#[tokio::test]
async fn another_site_cannot_write() {
    let console = console();
    let admin = console.sign_in("admin").await;
    for path in ["/api/auth/logout", "/logout", "/login"] {
        for (header, value) in [("origin", "http://localhost:1"), ("sec-fetch-site", "same-site")] {
            assert_eq!(Answer::to(admin.request("POST", path).header(header, value)).await.status, 403, "{path}");
        }
    }
    assert_eq!(
        Answer::to(admin.request("POST", LOGIN).header("content-type", "text/plain").body("{}")).await.status,
        415
    );
    assert_eq!(admin.get("/api/auth/logout").await.status, 405);
    assert_eq!(admin.get("/api/auth/me").await.status, 200);
}

#[tokio::test]
async fn two_replicas_on_postgresql_share_sessions_and_policy() {
    let postgres = lab::Postgres::start().await.unwrap();
    let url = postgres.url();
    let [one, other] = [(); 2].map(|()| {
        Console::start(
            None,
            &[("DATABASE_URL", &url), ("CAPSTAN_SECRET_KEY", SECRET_KEY), ("CAPSTAN_ADMIN_PASSWORD", PASSWORD)],
        )
    });
    let (on_one, mut on_other) = (one.sign_in("admin").await, other.stranger());
    on_other.cookie.clone_from(&on_one.cookie);
    let (reader, mut script) = (one.user("reader", &[("Allow", "iam:ListUsers", "*")]).await, other.stranger());
    script.token =
        reader.post("/api/iam/tokens", json!({ "name": "ci" })).await.json["token"].as_str().map(String::from);
    let mut users = script.watch("/api/iam/users").await;
    users.until(|list| list["total"] == 2).await;
    on_one.put("/api/iam/users/reader", json!({ "policies": [] })).await;
    users.until(|list| list["total"] == 0).await;

    let mut events = on_other.watch("/api/auth/me").await;
    events.until(|viewer| viewer["username"] == "admin").await;
    on_one.post("/api/auth/logout", json!({})).await;
    assert_eq!(events.next().await.unwrap().0, "signed-out");
    assert_eq!(on_other.get("/api/auth/me").await.status, 401);
}
