//! Who gets what. The walk takes its routes from the operation table and the router, so none can be left out.

use leptos::prelude::*;
use model::operation::{DECLARATIONS, Declaration, Method};
use serde_json::{Value, json};

use crate::support::{Answer, Caller, Console, PASSWORD, column, spec, statements_of, stream_path};

/// Operations that need no sign-in, and those that need no grant. Nothing joins either list unnoticed.
const PUBLIC: [&str; 2] = ["SignIn", "GetSignInOptions"];
const ABOUT_ONESELF: [&str; 9] = [
    "SignOut",
    "GetViewer",
    "ChangePassword",
    "ListSignIns",
    "EndSignIn",
    "ListTokens",
    "CreateToken",
    "DeleteToken",
    "GetLicense",
];

/// Names that really exist, by the segment before each placeholder. `record` names one of Capstan's own.
fn fill(template: &str, supervisor: &str, record: &str) -> String {
    let mut path = Vec::new();
    for segment in template.split('/') {
        path.push(match (path.last().copied(), segment) {
            (_, "{supervisor}") => supervisor,
            (_, "{namespace}") => "proj-payments",
            (Some("cluster-classes"), "{name}") => "talos-kubevirt",
            (Some("clusters" | "proj-payments"), "{name}") => "ledger",
            (_, "{name}" | "{id}") => record,
            _ if segment.contains('{') => panic!("the walk has no real name for {segment} in {template}"),
            _ => segment,
        });
    }
    path.join("/")
}

/// Enough of a body to reach the gate.
fn body(operation: &Declaration, record: &str) -> Value {
    match operation.name {
        "CreateCluster" | "PreviewCluster" => spec("proj-demo", "walked"),
        "Simulate" => json!({ "username": record }),
        "ToggleKubeconfig" => json!({ "enabled": true }),
        "SetAuditRetention" => json!({ "days": 365 }),
        _ => json!({}),
    }
}

async fn call(caller: &Caller, operation: &Declaration, supervisor: &str, record: &str) -> Answer {
    let request = caller.request(operation.method.name(), &fill(operation.path, supervisor, record));
    Answer::to(if operation.method == Method::Get { request } else { request.json(&body(operation, record)) }).await
}

/// One of each kind of record, all named `walked` and all saying something that must not get out.
async fn furnish(admin: &Caller, lab: &lab::Lab) {
    let statements = statements_of(&[("Allow", "site:List", "site:Frankfurt")]);
    let records = [
        ("iam/users", json!({ "username": "walked", "password": PASSWORD, "displayName": "Frankfurt" })),
        ("iam/groups", json!({ "name": "walked", "description": "Frankfurt" })),
        ("iam/policies", json!({ "name": "walked", "statements": statements })),
        ("sites", json!({ "name": "walked", "description": "Frankfurt" })),
        ("kubeconfigs", json!({ "name": "walked", "text": lab.supervisor("ams-legacy").kubeconfig() })),
        ("supervisors/fra-prod/projects", json!({ "namespace": "proj-payments", "description": "Frankfurt" })),
    ];
    for (kind, record) in records {
        let made = admin.post(&format!("/api/{kind}"), record).await;
        assert_eq!(made.status, 201, "{kind}: {}", made.text);
    }
}

/// What only a caller with grants can have been told.
fn assert_tells_nothing(route: &str, text: &str) {
    for fact in ["Frankfurt", "ams-legacy", "proj-retail", "v1.3", "Kubevirt"] {
        assert!(!text.contains(fact), "{route} gave away {fact}");
    }
}

fn pages() -> Vec<String> {
    let routes = leptos_axum::generate_route_list(|| view! { <app::App /> });
    assert!(routes.len() >= 6);
    routes.iter().map(|route| fill(route.path(), "fra-prod", "walked")).chain(["/no/such/page".into()]).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn every_route_refuses_a_stranger_and_shows_nothing_without_grants() {
    let lab = lab::Lab::demo(lab::Options::default()).await.unwrap();
    let (console, admin) = Console::over(&lab).await;
    let (stranger, nobody) = (console.stranger(), console.user("nobody", &[]).await);
    furnish(&admin, &lab).await;
    assert_eq!(leptos::server_fn::axum::server_fn_paths().count(), 0, "a server function would bypass the gate");

    for page in pages().iter().filter(|page| *page != "/login") {
        let sent_away = stranger.get(page).await;
        assert!(sent_away.status == 303 && sent_away.header("location").starts_with("/console/login"), "{page}");
        let bare = nobody.get(page).await;
        let is_for_everyone = ["/", "/account"].contains(&page.as_str());
        assert!(
            if is_for_everyone { bare.status == 200 } else { [403, 404].contains(&bare.status) },
            "{page}: {}",
            bare.status
        );
        assert_tells_nothing(page, &bare.text);
        let full = admin.get(page).await;
        assert_eq!(full.status, if page == "/no/such/page" { 404 } else { 200 }, "{page}");
        assert!(
            full.text.contains("ams-legacy") && full.header("content-security-policy").contains("'nonce-"),
            "{page}"
        );
    }
    assert_tells_nothing("/login", &stranger.get("/login").await.text);

    let mut operations: Vec<&Declaration> = DECLARATIONS.iter().filter(|it| !PUBLIC.contains(&it.name)).collect();
    operations.sort_by_key(|operation| operation.method == Method::Delete);
    for operation in operations {
        let (name, watch) = (operation.name, stream_path(&fill(operation.path, "fra-prod", "walked")) + "&once=true");
        let refused = call(&stranger, operation, "fra-prod", "walked").await;
        assert_eq!((refused.status, refused.header("content-type")), (401, "application/problem+json"), "{name}");
        assert_eq!(stranger.get(&watch).await.status, 401, "{name}");
        assert_eq!(operation.action.is_none(), ABOUT_ONESELF.contains(&name), "{name} needs an action");
        assert_tells_nothing(name, &nobody.get(&watch).await.text);
        if operation.action.is_none() {
            continue;
        }

        let hidden = call(&nobody, operation, "fra-prod", "walked").await;
        let is_empty_list = hidden.status == 200 && hidden.json["total"] == 0 && hidden.json["items"] == json!([]);
        let names_something = operation.path.contains('{') || name == "Simulate";
        assert!(
            if names_something { hidden.status == 404 } else { is_empty_list || hidden.status == 403 },
            "{name}: {}",
            hidden.text
        );
        let missing = call(&nobody, operation, "no-where", "absent").await;
        let renamed = hidden.text.replace("fra-prod", "no-where").replace("walked", "absent");
        assert_eq!(renamed, missing.text, "{name} tells hidden from missing");

        // The same request passes for the admin, so each refusal above was the gate's.
        if operation.method == Method::Get {
            assert_eq!(admin.get(&watch).await.text.contains(r#""answer":{"data""#), operation.is_live(), "{name}");
        }
        let passed = call(&admin, operation, "fra-prod", "walked").await;
        assert!([operation.status, 409, 422].contains(&passed.status), "{name}: {}", passed.text);
    }

    let audit = console.audit().await;
    let walked = "CreateCluster krn:capstan:supervisor:fra-prod:project:proj-demo:cluster:walked";
    let download = "admin DownloadKubeconfig krn:capstan:kubeconfig:walked succeeded".to_owned();
    for row in [format!("nobody {walked} denied"), format!("admin {walked} succeeded"), download] {
        assert!(audit.contains(&row), "{row} is not in {audit:#?}");
    }
    assert!(!audit.iter().any(|row| row.starts_with("admin ListClusters")));
}

#[tokio::test]
async fn a_scoped_caller_gets_that_scope_and_loses_it_at_once() {
    let lab = lab::Lab::demo(lab::Options::default()).await.unwrap();
    let (console, admin) = Console::over(&lab).await;
    let grants = [
        ("Allow", "supervisor:List", "supervisor:fra-prod"),
        ("Allow", "cluster:*", "supervisor:fra-prod:project:proj-retail:*"),
        ("Deny", "*", "supervisor:*:cluster:catalog"),
        ("Deny", "cluster:Get", "supervisor:*:cluster:search"),
    ];
    let member = console.user("member", &grants).await;

    let list = member.get("/api/clusters?sort=name").await.json;
    assert_eq!(column(&list["items"], "name"), ["checkout", "search", "shop", "shop-staging"]);
    assert_eq!(list["counts"].as_object().unwrap().values().map(|n| n.as_u64().unwrap()).sum::<u64>(), 4);
    let supervisors = member.get("/api/supervisors").await.json;
    assert_eq!((&supervisors["total"], &supervisors["items"][0]["clusters"]), (&json!(1), &json!(4)));
    assert_eq!(supervisors["items"][0]["can"], json!({ "getSummary": false, "refresh": false, "createCluster": true }));

    // Two clusters are named shop. The admin has to choose; the member can see only one.
    let ambiguous = admin.get("/api/clusters/shop").await;
    assert!(ambiguous.status == 409 && ambiguous.text.contains("proj-demo") && ambiguous.text.contains("proj-retail"));
    assert_eq!(member.get("/api/clusters/shop").await.json["cluster"]["namespace"], "proj-retail");
    for (path, status) in [
        ("/api/clusters/shop?namespace=proj-demo", 404),
        ("/api/clusters/catalog", 404),
        ("/api/clusters/search", 403),
        ("/api/supervisors/fra-prod/summary", 403),
        ("/api/supervisors/ams-legacy/summary", 404),
    ] {
        assert_eq!(member.get(path).await.status, status, "{path}");
    }

    let create = "/api/supervisors/fra-prod/capi/clusters";
    assert_eq!(member.post(create, spec("proj-demo", "mine")).await.status, 403);
    let stored =
        lab.supervisor("fra-prod").get("/apis/cluster.x-k8s.io/v1beta2/namespaces/proj-demo/clusters/mine").await;
    assert_eq!(stored.unwrap_err().downcast_ref::<lab::Answer>().unwrap().status, 404);
    assert_eq!(member.post(create, spec("proj-retail", "mine")).await.status, 201);

    let mut events = member.watch("/api/clusters").await;
    events.until(|list| list["total"] == 5).await;
    admin.put("/api/iam/users/member", json!({ "policies": [] })).await;
    events.until(|list| list["total"] == 0 && list["permitted"] == false).await;
    member.post("/api/auth/logout", json!({})).await;
    let mut last = None;
    while let Some((name, _)) = events.next().await {
        last = Some(name);
    }
    assert_eq!(last.as_deref(), Some("signed-out"));
}
