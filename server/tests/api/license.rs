//! The licence: its file, its states, and what read-only refuses.

use base64::{Engine, prelude::BASE64_STANDARD};
use model::{Timestamp, operation::DECLARATIONS};
use ring::signature::{Ed25519KeyPair, KeyPair};
use serde_json::{Value, json};
use store::directory::Installation;

use crate::{
    oidc::provider::Provider,
    support::{Answer, Caller, Console, PASSWORD},
};

const DAY: i64 = 24 * 60 * 60;

struct Distributor(Ed25519KeyPair);

impl Distributor {
    fn new(seed: u8) -> Self {
        Self(Ed25519KeyPair::from_seed_unchecked(&[seed; 32]).unwrap())
    }

    fn public_key(&self) -> String {
        format!("MCowBQYDK2VwAyEA{}", BASE64_STANDARD.encode(self.0.public_key()))
    }

    fn console(&self, more: &[(&str, &str)]) -> Console {
        let key = self.public_key();
        Console::start(
            None,
            &[&[("CAPSTAN_ADMIN_PASSWORD", PASSWORD), ("CAPSTAN_LICENSE_PUBLIC_KEY", &key)], more].concat(),
        )
    }

    fn sign(&self, terms: &Value) -> String {
        let json = terms.to_string();
        file_of(&[json.as_bytes(), self.0.sign(json.as_bytes()).as_ref()].concat())
    }
}

fn file_of(bytes: &[u8]) -> String {
    format!("-----BEGIN CAPSTAN LICENSE-----\n{}\n-----END CAPSTAN LICENSE-----\n", BASE64_STANDARD.encode(bytes))
}

fn terms(days: i64, installation: &Value) -> Value {
    let expiry = Timestamp::from_second(Timestamp::now().as_second() + days * DAY).unwrap();
    json!({ "licensee": "Example Ltd", "kind": "full", "expiresAt": expiry, "graceDays": 14, "installationId": installation })
}

async fn install(caller: &Caller, file: &str) -> Answer {
    caller.put("/api/license", json!({ "file": file })).await
}

async fn edit_installation(console: &Console, edit: impl FnOnce(&mut Installation)) {
    let change = console.store().await.begin_change().await.unwrap();
    let mut after = change.before.clone();
    edit(after.installations.get_mut(Installation::KEY).unwrap());
    change.commit(&after).await.unwrap();
}

async fn outlive_the_trial(console: &Console, caller: &Caller) -> Value {
    edit_installation(console, |installation| installation.first_started_at -= 31 * DAY * 1000).await;
    caller.until("/api/license", |status| status["state"] == "read-only").await
}

#[tokio::test]
async fn without_a_key_there_is_no_licence() {
    let console = Console::start(None, &[("CAPSTAN_ADMIN_PASSWORD", PASSWORD)]);
    let admin = console.sign_in("admin").await;
    let status = admin.get("/api/license").await.json;
    assert_eq!((&status["state"], &status["daysLeft"]), (&json!("not-in-use"), &Value::Null));
    assert_eq!(install(&admin, &Distributor::new(1).sign(&terms(90, &Value::Null))).await.status, 409);
    assert_eq!(console.stranger().get("/api/license").await.status, 401);

    for (setting, value) in [("CAPSTAN_LICENSE_PUBLIC_KEY", "bm90IGEga2V5"), ("CAPSTAN_LICENSE_ENFORCE", "true")] {
        let log = Console::start(None, &[(setting, value)]).log();
        assert!(log.contains(&format!("capstan: {setting}")), "{log}");
    }
}

#[tokio::test]
async fn a_file_is_installed_only_if_it_is_whole_signed_and_for_here() {
    let distributor = Distributor::new(1);
    let console = distributor.console(&[]);
    let (admin, nobody) = (console.sign_in("admin").await, console.user("nobody", &[]).await);
    let trial = nobody.get("/api/license").await.json;
    assert_eq!((&trial["state"], &trial["daysLeft"]), (&json!("trial"), &json!(30)));
    let here = &trial["installationId"];

    for (terms, state, days_left) in [
        (terms(365, &Value::Null), "activation-due", 30),
        (terms(-4, here), "grace", 10),
        (terms(12, here), "expiring", 12),
        (terms(365, here), "valid", 365),
    ] {
        let from_windows = format!("\u{feff}{}", distributor.sign(&terms).replace('\n', "\r\n"));
        let status = install(&admin, &from_windows).await.json;
        assert_eq!((&status["state"], &status["daysLeft"]), (&json!(state), &json!(days_left)), "{status}");
    }

    let (installed, good) = (admin.get("/api/license").await.json, distributor.sign(&terms(400, here)));
    let signature = distributor.0.sign(terms(400, here).to_string().as_bytes());
    let mut misspelt = terms(400, &Value::Null);
    misspelt["installationID"] = here.clone();
    for (file, cause) in [
        (Distributor::new(2).sign(&terms(400, here)), "signature does not match"),
        (file_of(&[terms(4000, here).to_string().as_bytes(), signature.as_ref()].concat()), "signature does not match"),
        (distributor.sign(&terms(400, &json!("elsewhere"))), "another installation, elsewhere"),
        (distributor.sign(&terms(-15, here)), "has expired"),
        (distributor.sign(&misspelt), "installationID"),
        (good[..100].into(), "not a whole licence file"),
        (String::new(), "not a whole licence file"),
        (good.replacen('\n', "\n!", 1), "damaged"),
        (file_of(b"short"), "damaged"),
        (good.repeat(100), "too large"),
    ] {
        let refused = install(&admin, &file).await;
        assert_eq!((refused.status, refused.fields()), (422, vec!["file"]), "{cause}");
        assert!(refused.text.contains(cause), "{cause}: {}", refused.text);
    }
    assert_eq!((install(&nobody, &good).await.status, nobody.delete("/api/license").await.status), (403, 403));
    let stale = admin.request("DELETE", "/api/license").header("if-match", trial["etag"].as_str().unwrap());
    assert_eq!(Answer::to(stale).await.status, 409);
    assert_eq!(admin.get("/api/license").await.json, installed);

    assert_eq!(admin.delete("/api/license").await.json, trial);
    assert_eq!(admin.delete("/api/license").await.status, 404);
    assert!(console.audit().await.contains(&"admin RemoveLicense krn:capstan:license:* succeeded".into()));

    let foreign = Distributor::new(2).sign(&terms(400, here));
    edit_installation(&console, |installation| installation.license_file = Some(foreign)).await;
    let status = admin.until("/api/license", |status| status["installed"] == true).await;
    assert!(status["state"] == "trial" && status["message"].as_str().unwrap().contains("is ignored"), "{status}");

    let status = outlive_the_trial(&console, &admin).await;
    assert!(status["message"].as_str().unwrap().contains("once it is, Capstan would be read-only"), "{status}");
    assert_eq!(admin.post("/api/iam/groups", json!({ "name": "unenforced" })).await.status, 201);
}

#[tokio::test]
async fn read_only_refuses_every_write_but_signing_in_and_the_licence() {
    let (distributor, provider) = (Distributor::new(1), Provider::start().await);
    let console = distributor.console(&[&provider.settings()[..], &[("CAPSTAN_LICENSE_ENFORCE", "true")]].concat());
    let status = outlive_the_trial(&console, &console.sign_in("admin").await).await;
    let admin = console.sign_in("admin").await;
    provider.sign_in(&console, json!({ "sub": "1" })).await.unwrap();

    assert_eq!(admin.post("/api/iam/groups", json!({ "name": "late" })).await.status, 403);
    assert_eq!(console.audit().await[0], "admin CreateGroup krn:capstan:group:late denied");
    for operation in DECLARATIONS.iter().filter(|it| it.name != "SignOut") {
        let path: Vec<&str> = operation.path.split('/').map(|it| if it.contains('{') { "x" } else { it }).collect();
        let answer = Answer::to(admin.request(operation.method.name(), &path.join("/")).json(&json!({}))).await;
        let is_refused = answer.status == 403 && answer.json["detail"] == status["message"];
        assert_eq!(is_refused, !operation.while_read_only, "{}: {}", operation.name, answer.text);
    }
    let audit = console.audit().await;
    for operation in DECLARATIONS.iter().filter(|it| !it.while_read_only) {
        let is_its_row =
            |row: &String| row.starts_with(&format!("admin {} ", operation.name)) && row.ends_with("denied");
        assert!(audit.iter().any(is_its_row), "{}", operation.name);
    }

    assert_eq!(install(&admin, &distributor.sign(&terms(365, &status["installationId"]))).await.status, 200);
    assert_eq!(admin.post("/api/iam/groups", json!({ "name": "late" })).await.status, 201);
    assert_eq!(admin.delete("/api/license").await.json["state"], "read-only");
    assert_eq!(admin.post("/api/auth/logout", json!({})).await.status, 200);
}
