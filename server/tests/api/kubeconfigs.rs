//! Registered supervisors and sites. Every server here is the lab's, or a port of the test's own that refuses.

use std::{fs, process::Stdio};

use lab::{ApiVersion, Lab};
use model::kubeconfig::SERVICE_ACCOUNT_COMMANDS;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{net::TcpSocket, process::Command};

use crate::support::{Answer, Caller, Console, PASSWORD, column};

pub const LIST: &str = "/api/kubeconfigs";
pub const TOKEN: &str = "marker-token-7f3a";
const CHECK: &str = "/api/kubeconfigs/check";
const ADMIN: (&str, &str) = ("CAPSTAN_ADMIN_PASSWORD", PASSWORD);

pub struct DeadPort(TcpSocket);

impl DeadPort {
    pub fn new() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        Self(socket)
    }

    fn server(&self) -> String {
        format!("https://{}", self.0.local_addr().unwrap())
    }

    fn document(&self) -> Value {
        json!({
            "current-context": "main",
            "contexts": [{ "name": "main", "context": { "cluster": "c", "user": "u" } }],
            "clusters": [{ "name": "c", "cluster": { "server": self.server() } }],
            "users": [{ "name": "u", "user": { "token": TOKEN } }],
        })
    }

    pub fn upload(&self, name: &str) -> Value {
        json!({ "name": name, "text": self.document().to_string() })
    }
}

pub async fn supervisors(caller: &Caller) -> String {
    column(&caller.get("/api/supervisors").await.json["items"], "name").join(" ")
}

#[tokio::test]
async fn the_commands_make_a_credential_that_registers_and_lacks_no_right() {
    let lab = Lab::single(ApiVersion::V1Beta2).await.unwrap();
    let (work, own) = (TempDir::new().unwrap(), lab.kubeconfigs_dir().join("fra-prod.yaml"));
    // The lab runs no controller that fills in a token's Secret.
    let _tokens = Command::new("kube-controller-manager")
        .args(["--controllers=serviceaccount-token", "--leader-elect=false", "--secure-port=0", "--kubeconfig"])
        .arg(&own)
        .arg("--service-account-private-key-file")
        .arg(lab.kubeconfigs_dir().join("../fra-prod/tls.key"))
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", SERVICE_ACCOUNT_COMMANDS]).current_dir(&work).env("KUBECONFIG", &own).env("HOME", work.path());
    let ran = shell.output().await.unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let text = fs::read_to_string(work.path().join("capstan.kubeconfig")).unwrap();

    let console = Console::start(None, &[ADMIN]);
    let admin = console.sign_in("admin").await;
    let check = admin.post(CHECK, json!({ "text": text })).await.json["check"].take();
    assert!(check["serverVersion"].as_str().unwrap().starts_with("v1."), "{check}");
    assert_eq!((&check["clusterApi"], &check["missingRights"]), (&json!("v1beta2"), &json!([])), "{check}");
    assert_eq!((&check["reachable"], &check["fault"]), (&json!(true), &Value::Null));

    let path = "/api/kubeconfigs/eu";
    assert_eq!(admin.post(LIST, json!({ "name": "eu", "text": text })).await.status, 201);
    assert_eq!(supervisors(&admin).await, "eu");
    let list = admin.until("/api/supervisors", |list| list["items"][0]["indexed"] == true).await;
    assert_eq!((&list["items"][0]["state"], &list["items"][0]["warnings"]), (&json!("ready"), &json!([])));
    let created = admin.post("/api/supervisors/eu/capi/clusters", crate::support::spec("proj-demo", "first")).await;
    assert_eq!(created.status, 201, "{}", created.text);

    let off = admin.put(&format!("{path}/enabled"), json!({ "enabled": false })).await;
    assert_eq!((&off.json["enabled"], &off.json["state"]), (&json!(false), &Value::Null));
    assert_eq!(
        (supervisors(&admin).await, admin.get("/api/clusters").await.json["total"].take()),
        ("".into(), json!(0))
    );
    let rules = json!([{ "apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list", "watch"] }]);
    let role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/capstan";
    lab.supervisor("fra-prod").merge_patch(role, json!({ "rules": rules })).await.unwrap();
    let check = admin.post(&format!("{path}/check"), json!({})).await.json;
    let missing = ["namespaces", "clusters.cluster.x-k8s.io"].map(|it| json!({ "resource": it, "verbs": ["create"] }));
    assert_eq!(check["missingRights"], json!(missing));
    admin.put(&format!("{path}/enabled"), json!({ "enabled": true })).await;
    admin.until("/api/clusters", |list| list["total"] == 1).await;

    let (supervisor, crd) = (
        lab.supervisor("fra-prod"),
        "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/clusters.cluster.x-k8s.io",
    );
    let mut versions = supervisor.get(crd).await.unwrap()["spec"]["versions"].take();
    versions.as_array_mut().unwrap().iter_mut().for_each(|version| version["served"] = false.into());
    supervisor.merge_patch(crd, json!({ "spec": { "versions": versions } })).await.unwrap();
    admin.until(path, |row| row["state"] == "notInstalled").await;
    let check = admin.post(&format!("{path}/check"), json!({})).await.json;
    assert_eq!(
        [&check["reachable"], &check["fault"], &check["clusterApi"]],
        [&json!(true), &Value::Null, &Value::Null]
    );

    // The API server's reply to this names the Secret that was asked for.
    let server = admin.get(path).await.json["server"].as_str().unwrap().to_owned();
    let elsewhere = text.replace(&server, &format!("{server}/api/v1/namespaces/default/secrets"));
    let check = admin.post(CHECK, json!({ "text": elsewhere })).await.json["check"].take();
    assert_eq!(check["fault"], "The API server answered 404.");
    admin.put(&format!("{path}/credential"), json!({ "text": elsewhere })).await;
    assert_eq!(admin.until(path, |row| row["state"] == "unreachable").await["message"], check["fault"]);

    let wrong = format!("{}token: {TOKEN}\n", text.rsplit_once("token: ").unwrap().0);
    admin.put(&format!("{path}/credential"), json!({ "text": wrong })).await;
    let refused = admin.until(path, |row| row["state"] == "forbidden").await;
    assert!(!format!("{refused}{}", console.log()).contains(TOKEN));
    assert_eq!(admin.delete(path).await.status, 200);
    assert_eq!((supervisors(&admin).await, admin.get(path).await.status), ("".into(), 404));
}

#[test]
fn the_manual_lists_every_resource_that_the_commands_grant() {
    let manual = include_str!("../../../docs/supervisors.md");
    let lists = SERVICE_ACCOUNT_COMMANDS.split("resources: [").skip(1).map(|rest| rest.split(']').next().unwrap());
    for resource in lists.flat_map(|list| list.split(',')).map(str::trim).filter(|resource| *resource != "\"*\"") {
        assert!(manual.contains(&format!("`{resource}`")), "{resource}");
    }
}

#[tokio::test]
async fn an_upload_is_rebuilt_and_its_token_is_seen_only_by_downloading() {
    let (port, console) = (DeadPort::new(), Console::start(None, &[ADMIN, ("CAPSTAN_LOG", "trace")]));
    let (admin, mut seen) = (console.sign_in("admin").await, String::new());
    let ran = console.data_dir().join("ran");
    let plugin = json!({ "apiVersion": "client.authentication.k8s.io/v1", "command": "touch", "args": [ran, TOKEN] });
    let cases = [
        ("user", "exec", plugin.clone()),
        ("user", "auth-provider", json!({ "name": "oidc", "config": { "id-token": TOKEN } })),
        ("user", "tokenFile", json!(TOKEN)),
        ("user", "client-certificate", json!(TOKEN)),
        ("user", "client-key", json!(TOKEN)),
        ("user", "as", json!(TOKEN)),
        ("user", "as-groups", json!([TOKEN])),
        ("user", "password", json!(TOKEN)),
        ("user", "token", json!(format!("{TOKEN}\nmore"))),
        ("user", "token", json!([TOKEN])),
        ("user", "token", json!("")),
        ("user", "client-key-data", json!(TOKEN)),
        ("cluster", "certificate-authority", json!(TOKEN)),
        ("cluster", "certificate-authority-data", json!(TOKEN)),
        ("cluster", "tls-server-name", json!(format!("{TOKEN} x"))),
        ("cluster", "insecure-skip-tls-verify", json!(true)),
        ("cluster", "proxy-url", json!(port.server())),
        ("cluster", "server", json!(port.server().replace("https", "http"))),
        ("cluster", "server", json!(port.server().replace("//", &format!("//me:{TOKEN}@")))),
    ];
    for (part, field, value) in cases {
        let mut document = port.document();
        document[format!("{part}s")][0][part][field] = value;
        let refused = admin.post(LIST, json!({ "name": "eu", "text": document.to_string() })).await;
        assert_eq!((refused.status, refused.fields()), (422, vec!["text"]), "{field}: {}", refused.text);
        assert!(refused.json["errors"][0]["message"].as_str().unwrap().contains(&format!("{part}.{field}")), "{field}");
        assert!(field != "exec" || refused.json["detail"].as_str().unwrap().ends_with(SERVICE_ACCOUNT_COMMANDS));
        let checked = admin.post(CHECK, json!({ "text": document.to_string() })).await;
        assert_eq!(checked.json["check"], Value::Null, "{field}");
        seen += &(refused.text + &checked.text);
    }
    let laughs = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect::<String>();
    for (text, fault) in [
        (format!("a0: &a0 [{TOKEN}]\n{laughs}"), "expand"),
        (format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(50)), "expand"),
        ("#".repeat(600_000), "512 KiB"),
        (format!("users: \"{TOKEN}"), "line"),
        (TOKEN.into(), "not a kubeconfig"),
    ] {
        let refused = admin.post(LIST, json!({ "name": "eu", "text": text })).await;
        assert!(refused.status == 422 && refused.text.contains(fault), "{fault}: {}", refused.text);
        seen += &refused.text;
    }

    let mut document = port.document();
    let other = json!({ "name": "cloud", "context": { "cluster": "c", "user": "cloud" } });
    document["contexts"].as_array_mut().unwrap().push(other);
    document["users"].as_array_mut().unwrap().push(json!({ "name": "cloud", "user": { "exec": plugin } }));
    document["current-context"] = "cloud".into();
    document["clusters"][0]["cluster"]["extensions"] =
        json!([{ "name": "capstan", "extension": { "label": "VMware" } }]);
    let text = format!("\u{feff}{document:#}").replace('\n', "\r\n");
    let checked = admin.post(CHECK, json!({ "text": text, "context": "main" })).await;
    assert_eq!(column(&checked.json["contexts"], "name"), ["main", "cloud"]);
    assert!(checked.json["contexts"][1]["fault"].as_str().unwrap().starts_with("user.exec is refused"));
    assert_eq!(checked.json["check"]["reachable"], false);
    assert_eq!(admin.post(LIST, json!({ "name": "eu", "text": text, "context": "none" })).await.fields(), ["context"]);
    let made = admin.post(LIST, json!({ "name": "eu", "text": text, "context": "main" })).await;
    assert_eq!((&made.json["label"], &made.json["platformTabs"]), (&json!("vmware"), &json!(false)), "{}", made.text);
    seen += &admin.until(LIST, |list| list["items"][0]["state"] == "unreachable").await.to_string();
    seen += &(checked.text + &made.text + &admin.post("/api/kubeconfigs/eu/check", json!({})).await.text);
    for path in [LIST, "/api/supervisors", "/api/supervisors/eu/summary", "/settings/kubeconfigs", "/"] {
        seen += &admin.get(path).await.text;
    }

    let file = admin.get("/api/kubeconfigs/eu/download").await;
    assert!(file.text.contains(TOKEN) && !file.text.contains("exec") && !file.text.contains("cloud"), "{}", file.text);
    assert!(file.header("content-disposition").ends_with("eu.yaml"));
    assert_eq!(admin.post(LIST, json!({ "name": "again", "text": file.text })).await.status, 201);
    let audit = console.audit().await;
    assert!(audit.contains(&"admin DownloadKubeconfig krn:capstan:kubeconfig:eu succeeded".into()));
    assert!(!format!("{seen}{audit:?}").contains(TOKEN) && !ran.exists());
    // The log, the database and its journal.
    for path in fs::read_dir(console.data_dir()).unwrap().map(|entry| entry.unwrap().path()) {
        assert!(!String::from_utf8_lossy(&fs::read(&path).unwrap()).contains(TOKEN), "{}", path.display());
    }
}

#[tokio::test]
async fn uploads_and_files_share_one_set_of_names() {
    let (port, folder) = (DeadPort::new(), TempDir::new().unwrap());
    let filed = DeadPort::new();
    let write = |file: &str| fs::write(folder.path().join(file), filed.document().to_string()).unwrap();
    write("filed.yaml");
    let console = Console::start(Some(folder.path()), &[ADMIN, ("CAPSTAN_SUPERVISOR_HOSTS", "127.0.0.1")]);
    let admin = console.sign_in("admin").await;
    assert_eq!(admin.post(LIST, port.upload("eu")).await.json["platformTabs"], true);
    let malformed = ["", "a:b", "a*", "a/b", "..", "a b"].map(|name| (name, 422));
    for (name, status) in ["EU", "Filed", "__default__"].map(|name| (name, 409)).into_iter().chain(malformed) {
        let refused = admin.post(LIST, port.upload(name)).await;
        assert_eq!((refused.status, refused.fields()), (status, vec!["name"]), "{name}");
    }
    let unlisted = port.document().to_string().replace("127.0.0.1", "localhost");
    assert!(admin.post(LIST, json!({ "name": "x", "text": unlisted })).await.text.contains("CAPSTAN_SUPERVISOR_HOSTS"));

    let (path, change) = ("/api/kubeconfigs/filed", json!({ "label": "OpenStack" }));
    let shown = admin.until(path, |row| row["state"] == "unreachable").await;
    assert_eq!(shown["can"], json!(["kubeconfig:Check", "kubeconfig:Update"]));
    let edit =
        || Answer::to(admin.request("PUT", path).header("if-match", shown["etag"].as_str().unwrap()).json(&change));
    assert_eq!((edit().await.status, edit().await.status), (200, 409));
    let row = admin.get("/api/supervisors?q=openstack").await.json["items"][0].take();
    assert_eq!((&row["name"], &row["platformTabs"]), (&json!("filed"), &json!(false)));
    assert_eq!(admin.put(path, json!({ "platformTabs": true })).await.json["label"], "openstack");
    assert_eq!(admin.get("/api/supervisors?q=filed").await.json["items"][0]["platformTabs"], true);
    assert_eq!(admin.post(&format!("{path}/check"), json!({})).await.json["reachable"], false);
    assert_eq!(admin.delete(path).await.status, 409);
    assert_eq!(admin.get(&format!("{path}/download")).await.status, 409);
    assert_eq!(admin.put(&format!("{path}/enabled"), json!({ "enabled": false })).await.status, 409);

    write("eu.yaml");
    admin.until("/api/kubeconfigs/eu", |row| row["hidesFile"] == true).await;
    assert_eq!(admin.get("/api/supervisors").await.json["items"][0]["server"], port.server());
    admin.put("/api/kubeconfigs/eu/enabled", json!({ "enabled": false })).await;
    assert_eq!(supervisors(&admin).await, "filed");
    admin.delete("/api/kubeconfigs/eu").await;
    admin.until("/api/kubeconfigs/eu", |row| row["origin"] == "file" && row["server"] == filed.server()).await;
}

#[tokio::test]
async fn each_operation_takes_its_own_action_and_sites_in_use_stay() {
    let (port, console) = (DeadPort::new(), Console::start(None, &[ADMIN]));
    let admin = console.sign_in("admin").await;
    for name in ["Zürich Nord", "Hidden"] {
        assert_eq!(admin.post("/api/sites", json!({ "name": name })).await.status, 201);
    }
    assert_eq!(admin.post("/api/sites", json!({ "name": "hidden" })).await.status, 409);
    for name in ["eu", "us"] {
        admin.post(LIST, port.upload(name)).await;
        let placed = admin.put(&format!("{LIST}/{name}"), json!({ "site": "zürich nord" })).await;
        assert_eq!(placed.json["site"], "Zürich Nord");
    }
    let statements = [
        ("Allow", "kubeconfig:List", "kubeconfig:eu"),
        ("Allow", "kubeconfig:Update", "kubeconfig:eu"),
        ("Allow", "site:List", "site:Z*"),
    ];
    let editor = console.user("editor", &statements).await;
    let list = editor.get(LIST).await.json;
    assert_eq!((&list["total"], &list["items"][0]["can"]), (&json!(1), &json!(["kubeconfig:Update"])));
    assert_eq!(editor.get("/api/sites").await.json["items"][0]["supervisors"], json!(["eu"]));
    for (method, rest, body) in [
        ("POST", "/check", json!({})),
        ("PUT", "/credential", json!({})),
        ("PUT", "/enabled", json!({ "enabled": false })),
        ("GET", "/download", json!({})),
        ("DELETE", "", json!({})),
    ] {
        let ask = |name| Answer::to(editor.request(method, &format!("{LIST}/{name}{rest}")).json(&body));
        assert_eq!((ask("eu").await.status, ask("us").await.status), (403, 404), "{method} {rest}");
        assert_eq!(ask("us").await.text.replace(" us ", " no "), ask("no").await.text);
    }
    assert_eq!(
        (editor.post(LIST, port.upload("us")).await.status, editor.post(CHECK, json!({})).await.status),
        (403, 403)
    );
    let place = |site| editor.put("/api/kubeconfigs/eu", json!({ "site": site }));
    let hidden = place("Hidden").await;
    assert_eq!((hidden.status, hidden.text), (422, place("Nowhere").await.text));

    let site = "/api/sites/Z%C3%BCrich%20Nord";
    assert_eq!(admin.put(site, json!({ "description": "Hall 2" })).await.json["supervisors"], json!(["eu", "us"]));
    assert_eq!(place("").await.json["site"], Value::Null);
    assert_eq!(admin.delete(site).await.status, 409);
    admin.delete("/api/kubeconfigs/us").await;
    assert_eq!((admin.delete(site).await.status, admin.get(site).await.status), (200, 404));
}
