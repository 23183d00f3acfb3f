//! Every check runs on SQLite and on a real PostgreSQL.
#![cfg(test)]

use model::access::{Action, Effect, Resource, Statement};
use store::{ADMIN_POLICY, AuditRow, NewUser, Store, StoredSession};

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

async fn check_all(url: &str) {
    let store = Store::open(url).await.unwrap();
    users_hold_their_policies(&store).await;
    a_user_is_made_whole_or_not_at_all(&store).await;
    sessions_expire_and_never_revive(&store).await;
    audit_rows_read_back_whole(&store).await;
    writes_at_once_all_count(&store).await;
    let reopened = Store::open(url).await.unwrap();
    assert_eq!(reopened.user_by_id("1").await.unwrap().unwrap().username, "zoë'; --");
}

fn user<'a>(id: &'a str, username: &'a str, policies: &'a [&'a str]) -> NewUser<'a> {
    NewUser { id, username, password_hash: "hash", policies, created_at: 1_800_000_000_000 }
}

async fn users_hold_their_policies(store: &Store) {
    assert!(!store.has_users().await.unwrap());
    store.put_policy("limit", &[]).await.unwrap();
    assert!(store.create_user(&user("1", "zoë'; --", &[ADMIN_POLICY, "limit"])).await.unwrap());
    assert!(store.has_users().await.unwrap());
    assert_eq!(store.user_by_name("zoë'; --").await.unwrap().unwrap().password_hash.as_deref(), Some("hash"));
    let may_refresh =
        async || store.grants("1").await.unwrap().allows(Action::SupervisorRefresh, Resource::Supervisor("eu"));
    assert!(may_refresh().await);

    let revision = store.access_revision().await.unwrap();
    let resources = vec!["krn:vks:supervisor:eu".to_owned().try_into().unwrap()];
    store
        .put_policy("limit", &[Statement { effect: Effect::Deny, actions: vec!["*".into()], resources }])
        .await
        .unwrap();
    assert!(!may_refresh().await);
    assert_eq!(store.access_revision().await.unwrap(), revision + 1);
}

async fn a_user_is_made_whole_or_not_at_all(store: &Store) {
    assert!(!store.create_user(&user("2", "zoë'; --", &[])).await.unwrap());
    assert!(store.create_user(&user("3", "half", &["no such policy"])).await.is_err());
    assert!(store.user_by_name("half").await.unwrap().is_none());
}

async fn sessions_expire_and_never_revive(store: &Store) {
    let mut session =
        StoredSession { id_hash: "a".into(), user_id: None, data: "{}".into(), expires_at: 4_000_000_000_000 };
    store.create_session(&session, 1).await.unwrap();
    assert_eq!(store.session("a", 1).await.unwrap().as_ref(), Some(&session));
    session.user_id = Some("1".into());
    store.update_session(&session).await.unwrap();
    assert_eq!(store.session("a", 1).await.unwrap().as_ref(), Some(&session));
    assert_eq!(store.session("a", session.expires_at).await.unwrap(), None);

    let revision = store.access_revision().await.unwrap();
    assert!(store.delete_session("a").await.unwrap());
    assert!(!store.delete_session("a").await.unwrap());
    assert_eq!(store.access_revision().await.unwrap(), revision + 1);
    store.update_session(&session).await.unwrap();
    assert_eq!(store.session("a", 1).await.unwrap(), None);

    store.create_session(&session, 1).await.unwrap();
    store.delete_expired_sessions(session.expires_at).await.unwrap();
    assert_eq!(store.session("a", 1).await.unwrap(), None);
}

async fn audit_rows_read_back_whole(store: &Store) {
    let text = String::from;
    let first = AuditRow {
        id: text("1"),
        at: 1_800_000_000_000,
        actor: None,
        address: text("::1"),
        interface: text("rest"),
        operation: text("SignIn"),
        action: None,
        resource: None,
        outcome: text("started"),
    };
    let second = AuditRow { id: text("2"), actor: Some(text("admin")), resource: Some(text("krn")), ..first.clone() };
    store.insert_audit(&first).await.unwrap();
    store.insert_audit(&second).await.unwrap();
    store.set_audit_outcome("2", "failed").await.unwrap();
    assert_eq!(store.latest_audit(10).await.unwrap(), [AuditRow { outcome: text("failed"), ..second }, first]);
}

async fn writes_at_once_all_count(store: &Store) {
    let revision = store.access_revision().await.unwrap();
    let mut writes = tokio::task::JoinSet::new();
    for index in 0..20 {
        let store = store.clone();
        writes.spawn(async move { store.put_policy(&format!("policy{index}"), &[]).await.unwrap() });
    }
    writes.join_all().await;
    assert_eq!(store.access_revision().await.unwrap(), revision + 20);
}
