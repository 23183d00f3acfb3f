//! The audit log answers alike on SQLite and on a real PostgreSQL.
#![cfg(test)]

use store::{AuditFilter, AuditRow, Store};

#[tokio::test]
async fn sqlite() {
    let dir = tempfile::tempdir().unwrap();
    check_all(&format!("sqlite://{}/test.db?mode=rwc", dir.path().display())).await;
}

#[tokio::test]
async fn postgresql() {
    let postgres = lab::Postgres::start().await.unwrap();
    check_all(&postgres.url()).await;
}

const START: i64 = 1_800_000_000_000;
/// Id, time, actor, operation, resource and outcome.
const ROWS: [(&str, i64, &str, &str, &str, &str); 6] = [
    ("a", 0, "ada", "CreateUser", "krn:capstan:user:a_b", "succeeded"),
    ("b", 1, "ada", "CreateUser", "krn:capstan:user:axb", "denied"),
    ("c", 1, "zoë", "CreateGroup", "krn:capstan:group:ÉQUIPE 100%", "succeeded"),
    ("d", 2, "adam", "DeleteGroup", "krn:capstan:group:o'k\\!krn:capstan:user:", "failed"),
    ("e", 3, "", "SignIn", "", "failed"),
    ("f", 4, "user", "SignIn", "", "succeeded"),
];

async fn check_all(url: &str) {
    let store = Store::open(url).await.unwrap();
    for (id, at, actor, operation, resource, outcome) in ROWS {
        let some = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let row = AuditRow {
            id: id.into(),
            at: START + at,
            actor: some(actor),
            token: some(if id == "b" { "Nightly" } else { "" }),
            address: "::1".into(),
            interface: if id == "b" { "rest" } else { "ui" }.into(),
            operation: operation.into(),
            action: (operation != "SignIn").then(|| format!("iam:{operation}")),
            resource: some(resource),
            outcome: outcome.into(),
        };
        store.insert_audit(&row).await.unwrap();
    }
    filters_take_text_as_text(&store).await;

    let all = AuditFilter::default();
    let page = store.audit(&all, 2, 3).await.unwrap();
    assert_eq!([&page[0].id, &page[1].id], ["c", "b"]);
    assert!(store.audit(&all, 2, usize::MAX).await.unwrap().is_empty());

    assert_eq!(store.prune_audit(START + 2, 1).await.unwrap(), 1);
    assert_eq!(ids(&store, &all).await, "fedcb");
    assert_eq!(store.prune_audit(START + 2, 1000).await.unwrap(), 2);
    assert_eq!(ids(&store, &all).await, "fed");
}

async fn ids(store: &Store, filter: &AuditFilter) -> String {
    let rows = store.audit(filter, 100, 0).await.unwrap();
    assert_eq!(store.count_audit(filter).await.unwrap(), rows.len());
    rows.into_iter().map(|row| row.id).collect()
}

async fn filters_take_text_as_text(store: &Store) {
    let (all, some) = (AuditFilter::default, |text: &str| Some(text.to_owned()));
    let words = |text: &str| AuditFilter { words: text.split(' ').map(String::from).collect(), ..all() };
    let cases = [
        (all(), "fedcba"),
        (AuditFilter { actor: some("ada"), ..all() }, "ba"),
        (AuditFilter { actor: some("ada"), outcome: some("denied"), ..all() }, "b"),
        (AuditFilter { actor: some("ad%"), ..all() }, ""),
        (AuditFilter { operation: some("SignIn"), ..all() }, "fe"),
        (AuditFilter { action: some("iam:CreateGroup"), ..all() }, "c"),
        (AuditFilter { interface: some("rest"), ..all() }, "b"),
        (AuditFilter { resource_prefix: some("krn:capstan:USER:"), ..all() }, "ba"),
        (AuditFilter { resource_text: some("user"), ..all() }, "dba"),
        (AuditFilter { from: Some(START + 1), before: Some(START + 3), ..all() }, "dcb"),
        (words("a_b"), "a"),
        (words("%"), "c"),
        (words("Équipe ZOË"), "c"),
        (words("o'k\\!"), "d"),
        (words("nightly"), "b"),
        (words("ada group"), "d"),
    ];
    for (filter, expected) in cases {
        assert_eq!(ids(store, &filter).await, expected, "{filter:?}");
    }
}
