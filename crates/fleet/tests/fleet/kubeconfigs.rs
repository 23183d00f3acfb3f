//! Files become supervisors. Each here points at a port of this test's own that refuses connections.

use std::{collections::BTreeMap, fs, os::unix::fs::symlink, time::Duration};

use fleet::{Fleet, Sources, Status};
use model::SupervisorState;
use tempfile::TempDir;
use tokio::net::TcpSocket;

const SECRET: &str = "marker-secret";

struct Folder {
    dir: TempDir,
    port: TcpSocket,
}

impl Folder {
    fn new() -> Self {
        let port = TcpSocket::new_v4().unwrap();
        port.bind(([127, 0, 0, 1], 0).into()).unwrap();
        Self { dir: TempDir::new().unwrap(), port }
    }

    fn server(&self) -> String {
        format!("http://{}", self.port.local_addr().unwrap())
    }

    fn kubeconfig(&self) -> String {
        format!(
            "current-context: same\ncontexts:\n- name: same\n  context: {{cluster: c, user: u}}\nusers:\n- name: u\n  user:\n    \
             token: {SECRET}\nclusters:\n- name: c\n  cluster:\n    server: {}\n    extensions:\n    - name: capstan\n      \
             extension: {{label: Talos, site: Zürich}}\n",
            self.server()
        )
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.dir.path().join(name), bytes).unwrap();
    }

    fn start(&self) -> std::sync::Arc<Fleet> {
        Fleet::start(Sources { dir: Some(self.dir.path().into()), ..Sources::default() }).unwrap()
    }
}

async fn when(fleet: &Fleet, holds: impl Fn(&BTreeMap<String, Status>) -> bool) -> BTreeMap<String, Status> {
    let mut changes = fleet.changes();
    loop {
        let all: BTreeMap<_, _> = fleet.supervisors().iter().map(|it| (it.name().to_owned(), it.status())).collect();
        if all.values().all(|status| status.state != SupervisorState::Connecting) && holds(&all) {
            return all;
        }
        tokio::time::timeout(Duration::from_secs(20), changes.changed()).await.expect("a change").unwrap();
    }
}

#[tokio::test]
async fn a_file_loads_however_it_was_saved() {
    let folder = Folder::new();
    let text = folder.kubeconfig();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    folder.write("plain.yaml", &text);
    folder.write("bom.YML", &marked);
    folder.write("le.conf", marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("be.kubeconfig", marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    folder.write("as.json", serde_saphyr::from_str::<serde_json::Value>(&text).unwrap().to_string());
    folder.write("eu.prod", format!("\n---\n{}\n\n", text.replace("current-context: same", "")));
    for ignored in [".hidden", "plain.yaml~", "ca.crt"] {
        folder.write(ignored, "anything");
    }
    let all = when(&folder.start(), |_| true).await;
    assert_eq!(all.keys().collect::<Vec<_>>(), ["as", "be", "bom", "eu.prod", "le", "plain"]);
    for (name, status) in all {
        assert_eq!(status.state, SupervisorState::Unreachable, "{name}: {status:?}");
        assert_eq!((status.label.unwrap(), status.site.unwrap()), ("talos".into(), "Zürich".into()));
        assert_eq!(status.server, Some(folder.server()));
    }
}

#[tokio::test]
async fn a_bad_file_spoils_only_itself_and_names_its_field_but_no_value() {
    let folder = Folder::new();
    let good = folder.kubeconfig();
    let server = format!("server: {}", folder.server());
    let token = format!("token: {SECRET}");
    let cases = [
        (good.replace(&token, &format!("token: [{SECRET}]")), "users[0].user.token"),
        (good.replace(&token, &format!("token: \"{SECRET}")), "at line"),
        (good.replace(&token, &format!("tokenFile: /{SECRET}")), "tokenFile"),
        (good.replace(&token, &format!("client-certificate-data: {SECRET}\n    client-key-data: {SECRET}")), "client-"),
        (
            good.replace(&server, &format!("{server}\n    certificate-authority-data: {SECRET}")),
            "certificate-authority-data",
        ),
        (
            good.replace(&server, &format!("{server}\n    insecure-skip-tls-verify: {SECRET}")),
            "insecure-skip-tls-verify",
        ),
        (good.replace(&server, &format!("server: {SECRET}")), "cluster.server"),
        (good.replace(&server, "tls-server-name: x"), "cluster.server"),
        (good.replace("current-context: same", &format!("current-context: {SECRET}")), "current-context"),
        (good.replace("user: u}", &format!("user: {SECRET}}}")), "context.user"),
        (SECRET.into(), "not a kubeconfig"),
        (String::new(), "no contexts"),
    ];
    folder.write("good.yaml", &good);
    folder.write("binary", [0xff, 0xfe, 0x41]);
    cases.iter().enumerate().for_each(|(index, (text, _))| folder.write(&format!("{index}.yaml"), text));

    let all = when(&folder.start(), |_| true).await;
    assert_eq!(all["good"].state, SupervisorState::Unreachable);
    assert_eq!(all["binary"].message.as_deref(), Some("binary: It is not text in UTF-8 or UTF-16."));
    for (index, (_, field)) in cases.iter().enumerate() {
        let Status { state, message, .. } = &all[&index.to_string()];
        let message = message.as_deref().unwrap();
        assert!(
            *state == SupervisorState::Invalid && message.contains(field) && !message.contains(SECRET),
            "{field}: {message}"
        );
    }
}

#[tokio::test]
async fn a_mounted_secret_loads_and_its_updates_are_picked_up() {
    let folder = Folder::new();
    let path = |name: &str| folder.dir.path().join(name);
    // The kubelet writes each version into a hidden folder, then swaps one link.
    let publish = |version: &str, text: &str| {
        fs::create_dir(path(version)).unwrap();
        folder.write(&format!("{version}/eu.yaml"), text);
        symlink(version, path("..data_tmp")).unwrap();
        fs::rename(path("..data_tmp"), path("..data")).unwrap();
    };
    publish("..1", &folder.kubeconfig());
    symlink("..data/eu.yaml", path("eu.yaml")).unwrap();
    let fleet = folder.start();
    assert_eq!(when(&fleet, |_| true).await.keys().collect::<Vec<_>>(), ["eu"]);

    publish("..2", &folder.kubeconfig().replace("Zürich", "Bern"));
    when(&fleet, |all| all["eu"].site.as_deref() == Some("Bern")).await;
    folder.write("eu.json", folder.kubeconfig());
    let clash = when(&fleet, |all| all["eu"].state == SupervisorState::Invalid).await;
    assert!(clash["eu"].message.as_ref().unwrap().starts_with("Several files give the name eu."));
    ["eu.yaml", "eu.json"].iter().for_each(|name| fs::remove_file(path(name)).unwrap());
    when(&fleet, BTreeMap::is_empty).await;
}

#[tokio::test]
async fn one_named_file_is_the_default_supervisor() {
    let folder = Folder::new();
    folder.write("config", folder.kubeconfig());
    let fleet = Fleet::start(Sources { file: Some(folder.dir.path().join("config")), ..Sources::default() }).unwrap();
    assert_eq!(when(&fleet, |_| true).await["__default__"].server, Some(folder.server()));
}
