//! Every check runs on SQLite and on a real PostgreSQL.
#![cfg(test)]

use store::{
    AuditRow, Store, StoredSession,
    directory::{Directory, Group, User},
};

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
    a_change_is_stored_whole_or_not_at_all(&store).await;
    sessions_expire_and_never_revive(&store).await;
    audit_rows_read_back_whole(&store).await;
    writes_at_once_all_count(&store).await;
    let reopened = Store::open(url).await.unwrap();
    assert_eq!(reopened.directory().await.unwrap().users[ODD_NAME].created_at, 1_800_000_000_000);
}

const ODD_NAME: &str = "zoë'; --";

async fn change(store: &Store, edit: impl FnOnce(&mut Directory)) -> Directory {
    let change = store.begin_change().await.unwrap();
    let mut after = change.before.clone();
    edit(&mut after);
    change.commit(&after).await.unwrap();
    after
}

async fn a_change_is_stored_whole_or_not_at_all(store: &Store) {
    let user = User { id: "1".into(), created_at: 1_800_000_000_000, ..User::default() };
    change(store, |directory| directory.users.extend([(ODD_NAME.into(), user.clone()), ("gone".into(), user)])).await;
    let revision = store.access_revision().await.unwrap();
    let expected = change(store, |directory| {
        directory.users.remove("gone");
        directory.users.get_mut(ODD_NAME).unwrap().disabled = true;
        directory.groups.insert(ODD_NAME.into(), Group { description: "a\0b".into(), ..Group::default() });
    })
    .await;
    drop(store.begin_change().await.unwrap());
    assert!(store.directory().await.unwrap() == expected);
    assert_eq!(store.access_revision().await.unwrap(), revision + 1);
}

async fn sessions_expire_and_never_revive(store: &Store) {
    let mut session = StoredSession {
        id_hash: "a".into(),
        user_id: None,
        data: "{}".into(),
        created_at: 1,
        expires_at: 4_000_000_000_000,
    };
    store.create_session(&session).await.unwrap();
    assert_eq!(store.session("a", 1).await.unwrap().as_ref(), Some(&session));
    session.user_id = Some("1".into());
    store.update_session(&session).await.unwrap();
    assert_eq!(store.session("a", 1).await.unwrap().as_ref(), Some(&session));
    assert_eq!(store.sessions_of("1", 1).await.unwrap(), [session.clone()]);
    assert_eq!(store.session("a", session.expires_at).await.unwrap(), None);

    let revision = store.access_revision().await.unwrap();
    assert!(store.delete_session("a").await.unwrap());
    assert!(!store.delete_session("a").await.unwrap());
    assert_eq!(store.access_revision().await.unwrap(), revision + 1);
    store.update_session(&session).await.unwrap();
    assert_eq!(store.session("a", 1).await.unwrap(), None);

    store.create_session(&session).await.unwrap();
    store.delete_expired_sessions(session.expires_at).await.unwrap();
    assert_eq!(store.session("a", 1).await.unwrap(), None);
}

async fn audit_rows_read_back_whole(store: &Store) {
    let text = String::from;
    let first = AuditRow {
        id: text("1"),
        at: 1_800_000_000_000,
        actor: None,
        token: None,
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
    assert_eq!(
        store.audit(&Default::default(), 10, 0).await.unwrap(),
        [AuditRow { outcome: text("failed"), ..second }, first]
    );
}

async fn writes_at_once_all_count(store: &Store) {
    let revision = store.access_revision().await.unwrap();
    let mut writes = tokio::task::JoinSet::new();
    for _ in 0..20 {
        let store = store.clone();
        let count = |directory: &mut Directory| directory.users.get_mut(ODD_NAME).unwrap().session_epoch += 1;
        writes.spawn(async move { change(&store, count).await });
    }
    writes.join_all().await;
    assert_eq!(store.directory().await.unwrap().users[ODD_NAME].session_epoch, 20);
    assert_eq!(store.access_revision().await.unwrap(), revision + 20);
}
