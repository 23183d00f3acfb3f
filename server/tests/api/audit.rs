use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::json;
use store::{AuditFilter, AuditRow, Store};

use crate::support::{Console, PASSWORD, SECRET_KEY, column};

const DAY: i64 = 86_400_000;

fn console(database_url: Option<&str>) -> Console {
    let database = database_url.map(|url| ("DATABASE_URL", url));
    let settings = [("CAPSTAN_ADMIN_PASSWORD", PASSWORD), ("CAPSTAN_SECRET_KEY", SECRET_KEY)];
    Console::start(None, &Vec::from_iter(settings.into_iter().chain(database)))
}

fn row(id: &str, at: i64) -> AuditRow {
    AuditRow {
        id: id.into(),
        at,
        actor: Some("seeded".into()),
        token: None,
        address: "::1".into(),
        interface: "rest".into(),
        operation: "SignIn".into(),
        action: None,
        resource: None,
        outcome: "succeeded".into(),
    }
}

/// Adds many rows at once, a millisecond apart.
async fn seed(database_url: &str, count: i64, after: i64) {
    let insert = sqlx::query(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < $1)
         INSERT INTO audit (id, at, actor, address, interface, operation, outcome, words)
         SELECT 'bulk-' || n, $2 + n, 'seeded', '::1', 'rest', 'SignIn', 'failed', '' FROM numbers",
    );
    insert.bind(count).bind(after).execute(&sqlx::SqlitePool::connect(database_url).await.unwrap()).await.unwrap();
}

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis().try_into().unwrap()
}

#[tokio::test]
async fn the_log_is_filtered_and_exported_for_auditors_only() {
    let console = console(None);
    let (admin, mut eve) = (console.sign_in("admin").await, console.user("eve", &[]).await);
    let token = eve.post("/api/iam/tokens", json!({ "name": "@zoë" })).await.json["token"].as_str().map(String::from);
    eve.token = token.clone();
    for path in ["/api/audit", "/api/audit/export", "/api/audit/retention"] {
        assert_eq!(eve.get(path).await.status, 403);
    }

    let denied = admin.get("/api/audit?actor=EVE&outcome=denied&limit=2").await.json;
    assert_eq!(
        (&denied["total"], column(&denied["items"], "operation")),
        (&json!(3), vec!["GetAuditRetention", "ExportAudit"])
    );
    assert_eq!(column(&denied["items"], "token"), ["@zoë"; 2]);
    let totals = [
        ("operation=createuser", 1),
        ("operation=IAM:createuser", 1),
        ("action=audit:List&interface=rest", 3),
        ("resource=krn:capstan:audit", 3),
        ("resource=AUDIT&q=ZO%C3%8B+export", 1),
        ("q=%25", 0),
        ("offset=99999999999&actor=eve&outcome=denied", 3),
    ];
    for (query, total) in totals {
        assert_eq!(admin.get(&format!("/api/audit?{query}")).await.json["total"], total, "{query}");
    }
    for (name, value) in
        [("outcome", "fine"), ("from", "soon"), ("to", "2027-02-30"), ("actor", "a%00"), ("limit", "1001")]
    {
        let refused = admin.get(&format!("/api/audit?{name}={value}")).await;
        assert_eq!((refused.status, refused.fields()), (400, vec![name]));
    }

    // 2100-01-01T12:00:00Z.
    console.store().await.insert_audit(&row("noon", 4_102_488_000_000)).await.unwrap();
    let periods = [
        ("from=2100-01-01&to=2100-01-01", 1),
        ("from=2100-01-01T12:00", 1),
        ("from=2100-01-01T13:00:00%2B01:00", 1),
        ("from=2100-01-02", 0),
        ("to=2100-01-01T12:00:00Z", 0),
    ];
    for (query, total) in periods {
        assert_eq!(admin.get(&format!("/api/audit?actor=seeded&{query}")).await.json["total"], total, "{query}");
    }

    let file = admin.request("GET", "/api/audit/export?actor=eve&outcome=denied").send().await.unwrap();
    assert_eq!(file.headers()["content-type"], "text/csv; charset=utf-8");
    let file = String::from_utf8(file.bytes().await.unwrap().into()).unwrap();
    assert!(file.starts_with("\u{feff}\"time\",") && file.lines().count() == 4, "{file}");
    assert!(
        file.contains(r#"Z","eve","'@zoë","ListAudit","audit:List","krn:capstan:audit:*","denied","rest","#),
        "{file}"
    );
    assert_eq!(console.audit().await[1], "admin ExportAudit krn:capstan:audit:* succeeded");
    let everything = admin.get("/api/audit/export").await.text;
    assert!(!everything.contains(PASSWORD) && !everything.contains(&token.unwrap()));
}

#[tokio::test]
async fn retention_has_a_floor_and_prunes_what_is_older() {
    let dir = tempfile::tempdir().unwrap();
    let url = format!("sqlite://{}/test.db?mode=rwc", dir.path().display());
    let store = Store::open(&url).await.unwrap();
    for days in [29, 31, 366] {
        store.insert_audit(&row(&days.to_string(), now() - days * DAY)).await.unwrap();
    }
    seed(&url, 2500, 0).await;
    let until_left = async |expected: &[&str]| {
        let seeded = AuditFilter { actor: Some("seeded".into()), ..AuditFilter::default() };
        let pruned = async {
            while store.count_audit(&seeded).await.unwrap() > expected.len() {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(30), pruned).await.unwrap();
        assert_eq!(Vec::from_iter(store.audit(&seeded, 9, 0).await.unwrap().iter().map(|row| &row.id)), expected);
    };

    let first = console(Some(&url));
    until_left(&["29", "31"]).await;
    let (admin, auditor) =
        (first.sign_in("admin").await, first.user("al", &[("Allow", "audit:List", "audit:*")]).await);
    let path = "/api/audit/retention";
    assert_eq!(auditor.get(path).await.json["days"], 365);
    assert_eq!(auditor.put(path, json!({ "days": 30 })).await.status, 403);
    for days in [-1, 29, 3651] {
        assert_eq!(admin.put(path, json!({ "days": days })).await.fields(), ["days"]);
    }
    assert_eq!(admin.put(path, json!({ "days": 30 })).await.json["days"], 30);
    drop(first);
    let _second = console(Some(&url));
    until_left(&["29"]).await;
}

#[tokio::test]
async fn an_export_is_whole_or_refused() {
    let console = console(None);
    let admin = console.sign_in("admin").await;
    seed(&format!("sqlite://{}/capstan.db", console.data_dir().display()), 50_001, 4_102_444_800_000).await;
    let refused = admin.get("/api/audit/export?actor=seeded").await;
    assert!(refused.status == 422 && refused.text.contains("50001 rows match"), "{}", refused.status);
    let most = admin.get("/api/audit/export?actor=seeded&from=2100-01-01T00:00:00.002Z").await;
    assert_eq!((most.status, most.text.lines().count()), (200, 1 + 50_000));
}
