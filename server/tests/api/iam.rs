//! Users, groups, policies and tokens.

use serde_json::{Value, json};

use crate::support::{Answer, Caller, Console, PASSWORD, column, statements_of};

async fn console() -> (Console, Caller) {
    let console = Console::start(None, &[("CAPSTAN_ADMIN_PASSWORD", PASSWORD)]);
    let admin = console.sign_in("admin").await;
    (console, admin)
}

fn policy(name: &str, statements: &[(&str, &str, &str)]) -> Value {
    json!({ "name": name, "statements": statements_of(statements) })
}

async fn token(console: &Console, owner: &Caller, request: Value) -> Caller {
    let mut script = console.stranger();
    script.token = Some(owner.post("/api/iam/tokens", request).await.json["token"].as_str().unwrap().into());
    script
}

#[tokio::test]
async fn a_policy_is_refused_by_the_name_of_its_fault() {
    let (_console, admin) = console().await;
    let statements = [("Allow", "cluster:Explode", "supervisor:*"), ("Maybe", "cluster:list", "supervisors:eu")];
    let refused = admin.post("/api/iam/policies", policy("p", &statements)).await;
    assert_eq!(refused.fields(), ["statements[0].actions[0]", "statements[1].effect", "statements[1].resources[0]"]);
    assert!(refused.text.contains("cluster:Explode") && refused.text.contains("supervisors:eu"));

    for toothless in ["supervisor:eu:project:a:clusters:*", "supervisor:eu:cluster"] {
        let refused = admin.post("/api/iam/policies", policy("p", &[("Deny", "*", toothless)])).await;
        assert_eq!(refused.fields(), ["statements[0].resources[0]"], "{toothless}");
    }

    let everything = [("allow", "*", "*")];
    for (name, status) in [("a:b", 422), ("*", 422), ("..", 422), ("capstanadmin", 409), ("fine", 201), ("Fine", 409)] {
        assert_eq!(admin.post("/api/iam/policies", policy(name, &everything)).await.status, status, "{name}");
    }
    assert_eq!(admin.put("/api/iam/policies/CapstanViewer", json!({ "description": "" })).await.status, 409);
    assert_eq!(admin.get("/api/iam/policies").await.json["total"], 5);

    let shown = admin.get("/api/iam/policies/fine").await;
    let edit = async |text: &str| {
        let request = admin.request("PUT", "/api/iam/policies/fine").header("if-match", shown.header("etag"));
        Answer::to(request.json(&json!({ "description": text }))).await.status
    };
    assert_eq!((edit("first").await, edit("second").await), (200, 409));
    assert_eq!(admin.get("/api/iam/policies/fine").await.json["description"], "first");
}

#[tokio::test]
async fn nobody_gives_or_takes_more_than_they_hold() {
    let (console, admin) = console().await;
    let held = [
        ("Allow", "iam:*", "*"),
        ("Allow", "cluster:*", "supervisor:eu:*"),
        ("Deny", "cluster:Delete", "supervisor:*"),
    ];
    let lead = console.user("lead", &held).await;
    admin.post("/api/iam/groups", json!({ "name": "admins", "policies": ["CapstanAdmin"] })).await;
    admin.post("/api/iam/users", json!({ "username": "boss", "password": PASSWORD, "groups": ["admins"] })).await;
    let before = admin.get("/api/iam/users").await.text;

    let attempts = [
        ("POST", "policies", policy("wide", &[("Allow", "cluster:List", "supervisor:*")])),
        ("POST", "policies", policy("denied", &[("Allow", "cluster:*", "supervisor:eu:*")])),
        ("PUT", "policies/lead", json!({ "statements": statements_of(&held[..2]) })),
        ("POST", "users", json!({ "username": "mole", "password": PASSWORD, "policies": ["CapstanViewer"] })),
        ("PUT", "users/lead", json!({ "groups": ["admins"] })),
        ("PUT", "groups/admins", json!({ "members": ["boss", "lead"] })),
        ("PUT", "users/boss", json!({ "password": "another password" })),
        ("PUT", "users/boss", json!({ "disabled": true })),
        ("PUT", "users/boss", json!({ "policies": ["CapstanAdmin"] })),
        ("DELETE", "users/boss", json!({})),
        ("DELETE", "groups/admins", json!({})),
    ];
    for (method, path, body) in attempts {
        let answer = Answer::to(lead.request(method, &format!("/api/iam/{path}")).json(&body)).await;
        assert_eq!(answer.status, 403, "{method} {path} {body}: {}", answer.text);
    }
    assert_eq!(admin.get("/api/iam/users").await.text, before);
    assert_eq!(console.audit().await[0], "lead DeleteGroup krn:capstan:group:admins denied");

    let narrow = policy("narrow", &[("Allow", "cluster:Get", "supervisor:eu:project:a:*")]);
    assert_eq!(lead.post("/api/iam/policies", narrow).await.status, 201);
    let user = json!({ "username": " Dev ", "password": PASSWORD, "policies": ["narrow"] });
    assert_eq!(lead.post("/api/iam/users", user).await.json["username"], "dev");
    assert_eq!(lead.delete("/api/iam/policies/narrow").await.status, 409);
}

#[tokio::test]
async fn the_last_admin_cannot_be_locked_out_even_by_two_at_once() {
    let (console, admin) = console().await;
    admin.post("/api/iam/policies", policy("no-iam", &[("Deny", "iam:*", "*")])).await;
    for change in
        [json!({ "policies": [] }), json!({ "disabled": true }), json!({ "policies": ["CapstanAdmin", "no-iam"] })]
    {
        assert_eq!(admin.put("/api/iam/users/admin", change).await.status, 409);
    }
    assert_eq!(admin.delete("/api/iam/users/admin").await.status, 409);

    let other = console.user("other", &[("Allow", "*", "*")]).await;
    let (first, second) = tokio::join!(admin.delete("/api/iam/users/other"), other.delete("/api/iam/users/admin"));
    assert_eq!([first.status, second.status].iter().filter(|status| **status == 200).count(), 1);
}

#[tokio::test]
async fn a_token_is_never_stronger_than_its_owner_and_ends_with_them() {
    let (console, admin) = console().await;
    let owner = console.user("owner", &[("Allow", "iam:List*", "*")]).await;
    let plain = token(&console, &owner, json!({ "name": "plain" })).await;
    let scope = statements_of(&[("Allow", "iam:*", "user:owner")]);
    let scoped = token(&console, &owner, json!({ "name": "scoped", "expiresInDays": 1, "scope": scope })).await;
    assert_eq!(column(&plain.get("/api/iam/users").await.json["items"], "username"), ["admin", "owner"]);
    assert_eq!(column(&scoped.get("/api/iam/users").await.json["items"], "username"), ["owner"]);
    assert_eq!(scoped.put("/api/iam/users/owner", json!({})).await.status, 403);
    assert_eq!(scoped.post("/api/iam/tokens", json!({ "name": "wider" })).await.status, 403);
    assert_eq!(
        owner.post("/api/iam/tokens", json!({ "name": "x", "expiresInDays": 366 })).await.fields(),
        ["expiresInDays"]
    );

    let secret = plain.token.as_ref().unwrap().rsplit('_').next().unwrap();
    let stored = serde_json::to_string(&console.store().await.directory().await.unwrap().tokens).unwrap();
    let listed = owner.get("/api/iam/tokens").await;
    assert!(!format!("{stored}{}{}", listed.text, console.log()).contains(secret));
    let newest = format!("/api/iam/tokens/{}", listed.json["items"][0]["id"].as_str().unwrap());
    assert_eq!((admin.delete(&newest).await.status, owner.delete(&newest).await.status), (404, 200));
    assert_eq!(scoped.get("/api/auth/me").await.status, 401);

    let mut streams = [owner.watch("/api/auth/me").await, plain.watch("/api/auth/me").await];
    for events in &mut streams {
        events.until(|viewer| viewer["username"] == "owner").await;
    }
    admin.put("/api/iam/users/owner", json!({ "disabled": true })).await;
    for events in &mut streams {
        assert_eq!(events.next().await.unwrap().0, "signed-out");
    }
    admin.put("/api/iam/users/owner", json!({ "disabled": false })).await;
    assert_eq!((owner.get("/api/auth/me").await.status, plain.get("/api/auth/me").await.status), (401, 401));
}

#[tokio::test]
async fn an_expiring_token_ends_its_stream() {
    let (console, admin) = console().await;
    let soon = model::Timestamp::now() + std::time::Duration::from_secs(3);
    let mut events =
        token(&console, &admin, json!({ "name": "brief", "expiresAt": soon })).await.watch("/api/auth/me").await;
    events.until(|viewer| viewer["username"] == "admin").await;
    assert_eq!(events.next().await.unwrap().0, "signed-out");
}

#[tokio::test]
async fn the_simulator_names_the_deciding_statement() {
    let (console, admin) = console().await;
    console.user("dev", &[("Allow", "cluster:*", "supervisor:eu:*")]).await;
    let limits = [("Allow", "site:List", "*"), ("Deny", "cluster:Create", "supervisor:*:cluster:prod-*")];
    admin.post("/api/iam/policies", policy("limits", &limits)).await;
    admin.post("/api/iam/groups", json!({ "name": "team a/b", "policies": ["limits"], "members": ["DEV"] })).await;
    assert_eq!(admin.get("/api/iam/groups/team%20a%2Fb").await.json["members"], json!(["dev"]));
    let ask = async |action: &str, krn: &str| {
        admin
            .post(
                "/api/iam/simulations",
                json!({ "username": "dev", "action": action, "resource": format!("krn:vks:{krn}") }),
            )
            .await
    };
    let prod = "supervisor:eu:project:a:cluster:prod-1";
    let denied = ask("cluster:Create", prod).await.json;
    assert_eq!(denied["reason"], "Statement 2 of limits, held through group team a/b, denies it.");
    assert_eq!((&denied["allowed"], column(&denied["statements"], "policy")), (&json!(false), vec!["limits", "dev"]));
    assert_eq!(ask("cluster:get", prod).await.json["allowed"], true);
    assert_eq!(ask("supervisor:Refresh", "supervisor:eu").await.json["statements"], json!([]));
    assert_eq!(ask("cluster:Get", "supervisor:eu:*").await.fields(), ["resource"]);
}

#[tokio::test]
async fn a_new_password_ends_the_other_sign_ins() {
    let (console, here) = console().await;
    let (there, elsewhere) = (console.sign_in("admin").await, console.sign_in("admin").await);
    let sign_ins = here.get("/api/auth/sessions").await.json;
    assert_eq!((&sign_ins["total"], &sign_ins["items"][2]["current"]), (&json!(3), &json!(true)));
    here.delete(&format!("/api/auth/sessions/{}", sign_ins["items"][0]["id"].as_str().unwrap())).await;
    assert_eq!((there.get("/api/auth/me").await.status, elsewhere.get("/api/auth/me").await.status), (200, 401));

    let change = async |current: &str| {
        here.post("/api/auth/password", json!({ "currentPassword": current, "newPassword": "a new password" })).await
    };
    assert_eq!(change("wrong").await.fields(), ["currentPassword"]);
    assert_eq!(change(PASSWORD).await.status, 200);
    assert_eq!((here.get("/api/auth/me").await.status, there.get("/api/auth/me").await.status), (200, 401));
}

#[tokio::test]
async fn the_command_line_lets_the_admin_back_in() {
    let (console, admin) = console().await;
    let mut events = admin.watch("/api/auth/me").await;
    events.until(|viewer| viewer["username"] == "admin").await;
    let reset = |username: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_capstan"));
        command
            .args(["admin", "reset-password", username])
            .env_clear()
            .env("CAPSTAN_DATA_DIR", console.data_dir())
            .output()
            .unwrap()
    };
    assert!(String::from_utf8_lossy(&reset("nobody").stderr).contains("no user named nobody"));
    let printed = String::from_utf8(reset("admin").stdout).unwrap();
    assert_eq!(events.next().await.unwrap().0, "signed-out");
    let credentials = json!({ "username": "admin", "password": printed.trim().rsplit(' ').next() });
    assert_eq!(console.stranger().post("/api/auth/login", credentials).await.status, 200);
}

#[tokio::test]
async fn a_write_whose_body_is_slow_is_judged_by_the_grants_at_its_end() {
    let (console, admin) = console().await;
    let other = console.user("other", &[("Allow", "*", "*")]).await;
    let (finish, body) = futures::channel::mpsc::unbounded::<std::io::Result<&str>>();
    finish.unbounded_send(Ok("{")).unwrap();
    let slow = other.request("PUT", "/api/iam/users/other").header("content-type", "application/json");
    let demote = async {
        assert_eq!(other.get("/api/auth/me").await.status, 200);
        admin.put("/api/iam/users/other", json!({ "policies": [] })).await;
        finish.unbounded_send(Ok(r#""policies": ["CapstanAdmin"]}"#)).unwrap();
        finish.close_channel();
    };
    let (answer, ()) = tokio::join!(Answer::to(slow.body(reqwest::Body::wrap_stream(body))), demote);
    assert_eq!(answer.status, 404);
}

#[tokio::test]
async fn no_way_round_sets_ones_own_password_or_finds_a_hidden_name() {
    let (console, admin) = console().await;
    let script = token(&console, &admin, json!({ "name": "script" })).await;
    assert_eq!(
        script.put("/api/iam/users/admin", json!({ "password": "a new password" })).await.fields(),
        ["password"]
    );

    admin.post("/api/iam/groups", json!({ "name": "hidden" })).await;
    console.user("target", &[("Allow", "cluster:*", "supervisor:eu:project:secret:*")]).await;
    let clerk = console.user("clerk", &[("Allow", "iam:UpdateUser", "*")]).await;
    let join = async |group: &str| clerk.put("/api/iam/users/clerk", json!({ "groups": [group] })).await.text;
    assert_eq!(join("hidden").await.replace("hidden", "absent"), join("absent").await);
    let refused = clerk.put("/api/iam/users/target", json!({ "disabled": true })).await;
    assert!(refused.status == 403 && !refused.text.contains("secret"), "{}", refused.text);
}
