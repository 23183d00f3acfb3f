use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use reqwest::{Method, RequestBuilder, header::HeaderMap, redirect::Policy};
use serde_json::{Value, json};
use store::Store;
use tempfile::TempDir;

pub const PASSWORD: &str = "marker-password";
pub const SECRET_KEY: &str = "marker-key-0123456789-abcdefghijklmnop";
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Console {
    process: Child,
    data: TempDir,
    /// With the sub-path.
    pub url: String,
    pub generated_password: Option<String>,
}

impl Console {
    /// Started, with every reachable supervisor read.
    pub async fn over(lab: &lab::Lab) -> (Self, Caller) {
        let console = Self::start(Some(lab.kubeconfigs_dir()), &[("CAPSTAN_ADMIN_PASSWORD", PASSWORD)]);
        let admin = console.sign_in("admin").await;
        let is_read = |it: &Value| it["indexed"] == true || it["state"] == "unreachable";
        admin.until("/api/supervisors", |list| list["items"].as_array().unwrap().iter().all(is_read)).await;
        (console, admin)
    }

    pub fn start(kubeconfigs: Option<&Path>, settings: &[(&str, &str)]) -> Self {
        let data = TempDir::new().unwrap();
        let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let url = format!("http://{address}/console");
        let mut command = Command::new(env!("CARGO_BIN_EXE_capstan"));
        command.arg("serve").current_dir(data.path()).env_clear().env("CAPSTAN_LOG", "debug");
        command
            .env("CAPSTAN_ADDR", address.to_string())
            .env("CAPSTAN_PUBLIC_URL", &url)
            .env("CAPSTAN_DATA_DIR", data.path());
        command.envs(kubeconfigs.map(|dir| ("KUBECONFIGS_DIR", dir))).envs(settings.iter().copied());
        command.stdout(Stdio::piped()).stderr(File::create(data.path().join("log")).unwrap());
        let mut process = command.spawn().unwrap();
        let lines = BufReader::new(process.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let before_ready = lines.take_while(|line| !line.starts_with("Capstan is at"));
        let generated_password = before_ready.last().map(|line| line.rsplit(' ').next().unwrap().into());
        Self { process, data, url, generated_password }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.data.path().join("log")).unwrap()
    }

    pub async fn store(&self) -> Store {
        Store::open(&format!("sqlite://{}/capstan.db", self.data.path().display())).await.unwrap()
    }

    /// Newest first, each as `actor operation resource outcome`.
    pub async fn audit(&self) -> Vec<String> {
        let rows = self.store().await.audit(&Default::default(), 1000, 0).await.unwrap().into_iter();
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        rows.map(|row| format!("{} {} {} {}", or_dash(row.actor), row.operation, or_dash(row.resource), row.outcome))
            .collect()
    }

    pub fn stranger(&self) -> Caller {
        lab::install_tls();
        let http = reqwest::Client::builder().redirect(Policy::none()).no_proxy().timeout(PATIENCE).build().unwrap();
        Caller { http, url: self.url.clone(), cookie: String::new(), token: None }
    }

    pub async fn sign_in(&self, username: &str) -> Caller {
        let answer =
            self.stranger().post("/api/auth/login", json!({ "username": username, "password": PASSWORD })).await;
        assert_eq!(answer.status, 200, "{}", answer.text);
        Caller { cookie: answer.header("set-cookie").split(';').next().unwrap().into(), ..self.stranger() }
    }

    /// A new user, signed in, with a policy of the same name.
    pub async fn user(&self, name: &str, statements: &[(&str, &str, &str)]) -> Caller {
        let admin = self.sign_in("admin").await;
        let policies = Vec::from_iter((!statements.is_empty()).then_some(name));
        for policy in &policies {
            let made = admin
                .post("/api/iam/policies", json!({ "name": policy, "statements": statements_of(statements) }))
                .await;
            assert_eq!(made.status, 201, "{}", made.text);
        }
        let made =
            admin.post("/api/iam/users", json!({ "username": name, "password": PASSWORD, "policies": policies })).await;
        assert_eq!(made.status, 201, "{}", made.text);
        self.sign_in(name).await
    }

    pub fn data_dir(&self) -> &Path {
        self.data.path()
    }
}

/// Each is an effect, an action and a KRN less its prefix.
pub fn statements_of(statements: &[(&str, &str, &str)]) -> Value {
    let resources = |krn| [format!("krn:capstan:{krn}")];
    statements
        .iter()
        .map(|(effect, action, krn)| json!({ "effect": effect, "actions": [action], "resources": resources(krn) }))
        .collect()
}

impl Drop for Console {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub struct Caller {
    http: reqwest::Client,
    url: String,
    pub cookie: String,
    pub token: Option<String>,
}

pub struct Answer {
    pub status: u16,
    pub text: String,
    pub json: Value,
    pub headers: HeaderMap,
}

impl Answer {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await.unwrap();
        Self { status, headers, json: serde_json::from_str(&text).unwrap_or_default(), text }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn fields(&self) -> Vec<&str> {
        column(&self.json["errors"], "field")
    }
}

pub fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    rows.as_array().into_iter().flatten().map(|row| row[field].as_str().unwrap()).collect()
}

impl Caller {
    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        let request = self.http.request(method.parse::<Method>().unwrap(), format!("{}{path}", self.url));
        self.token.iter().fold(request.header("cookie", &self.cookie), RequestBuilder::bearer_auth)
    }

    pub async fn put(&self, path: &str, body: Value) -> Answer {
        Answer::to(self.request("PUT", path).json(&body)).await
    }

    pub async fn delete(&self, path: &str) -> Answer {
        Answer::to(self.request("DELETE", path)).await
    }

    pub async fn get(&self, path: &str) -> Answer {
        Answer::to(self.request("GET", path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        Answer::to(self.request("POST", path).json(&body)).await
    }

    pub async fn watch(&self, path: &str) -> Events {
        Events { response: self.request("GET", &stream_path(path)).send().await.unwrap(), buffer: Vec::new() }
    }

    /// The first answer on the stream that passes.
    pub async fn until(&self, path: &str, holds: impl Fn(&Value) -> bool) -> Value {
        self.watch(path).await.until(holds).await
    }
}

pub fn stream_path(watched: &str) -> String {
    form_urlencoded::Serializer::for_suffix(String::from("/api/stream?"), 12).append_pair("watch", watched).finish()
}

pub struct Events {
    response: reqwest::Response,
    buffer: Vec<u8>,
}

impl Events {
    /// An event's name and data, or None once the stream has ended.
    pub async fn next(&mut self) -> Option<(String, String)> {
        loop {
            if let Some(end) = self.buffer.windows(2).position(|pair| pair == b"\n\n") {
                let event = String::from_utf8(self.buffer.drain(..end + 2).collect()).unwrap();
                let field = |name| event.lines().find_map(|line| line.strip_prefix(name)).unwrap().to_owned();
                return Some((field("event: "), field("data: ")));
            }
            self.buffer.extend(self.response.chunk().await.expect("the awaited event")?);
        }
    }

    /// The next data or problem that passes.
    pub async fn until(&mut self, holds: impl Fn(&Value) -> bool) -> Value {
        loop {
            let (name, data) = self.next().await.expect("an open stream");
            if name == "update" {
                let update: Value = serde_json::from_str(&data).unwrap();
                let answer = update["answer"].as_object().unwrap().values().next().unwrap();
                if holds(answer) {
                    return answer.clone();
                }
            }
        }
    }
}

/// A spec that the class `vsphere-standard` takes, on either supervisor.
pub fn spec(namespace: &str, name: &str) -> Value {
    json!({
        "name": name, "namespace": namespace, "clusterClass": "vsphere-standard", "clusterClassNamespace": "proj-demo",
        "kubernetesVersion": "v1.33.4", "controlPlaneReplicas": 1, "variables": { "region": "north" },
        "workerGroups": [{ "name": "md0", "class": "default-worker", "replicas": 2 }],
    })
}
