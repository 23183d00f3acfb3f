//! An identity provider on loopback that says whatever a test tells it to, and the browser's part of the flow.

use std::{collections::HashMap, sync::Arc};

use axum::{
    Form, Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use model::Timestamp;
use parking_lot::Mutex;
use ring::signature::{Ed25519KeyPair, KeyPair};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::net::TcpListener;
use url::Url;

use crate::support::{Answer, Caller, Console};

/// Every secret that passes through the flow starts with this.
pub const MARKER: &str = "marker-oidc";
const SECRET: &str = "marker-oidc-secret";

#[derive(Default)]
pub struct Behaviour {
    pub down: bool,
    pub redirects: bool,
    pub published_key: u8,
    pub signing_key: u8,
    /// Null makes that endpoint fail.
    pub user_info: Option<Value>,
    /// By code: the PKCE challenge, and the ID token's claims.
    grants: HashMap<String, (String, Value)>,
}

#[derive(Clone)]
pub struct Provider {
    pub issuer: String,
    pub behaviour: Arc<Mutex<Behaviour>>,
}

/// A browser that has been sent to the provider.
pub struct Started {
    pub set_cookie: String,
    pub query: HashMap<String, String>,
}

fn key(seed: u8) -> Ed25519KeyPair {
    Ed25519KeyPair::from_seed_unchecked(&[seed; 32]).unwrap()
}

fn encode(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

impl Provider {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let provider = Self { issuer: format!("http://{}", listener.local_addr().unwrap()), behaviour: Arc::default() };
        let routes = Router::new()
            .route("/.well-known/openid-configuration", get(discovery))
            .route("/moved", get(async |State(provider): State<Self>| provider.metadata()))
            .route("/keys", get(keys))
            .route("/token", post(token))
            .route("/userinfo", get(user_info))
            .with_state(provider.clone());
        tokio::spawn(async { axum::serve(listener, routes).await });
        provider
    }

    pub fn settings(&self) -> [(&str, &str); 3] {
        [
            ("CAPSTAN_OIDC_ISSUER", &self.issuer),
            ("CAPSTAN_OIDC_CLIENT_ID", "capstan"),
            ("CAPSTAN_OIDC_CLIENT_SECRET", SECRET),
        ]
    }

    /// Returns the callback's path. `claims` replace those of a good ID token.
    pub fn approve(&self, Started { query, .. }: &Started, claims: Value) -> String {
        let now = Timestamp::now().as_second();
        let mut all =
            json!({ "iss": self.issuer, "aud": "capstan", "nonce": query["nonce"], "iat": now, "exp": now + 1 });
        all.as_object_mut().unwrap().extend(claims.as_object().unwrap().clone());
        let code = format!("{MARKER}-code-{}", query["nonce"]);
        self.behaviour.lock().grants.insert(code.clone(), (query["code_challenge"].clone(), all));
        format!("/auth/oidc/callback?code={code}&state={}", query["state"])
    }

    /// The error is the code with which the browser came back to the sign-in page.
    pub async fn sign_in(&self, console: &Console, claims: Value) -> Result<Caller, String> {
        let started = Started::at(console, "").await?;
        let answer = started.come_back(console, &self.approve(&started, claims)).await?;
        let cookies = answer.headers.get_all("set-cookie").iter().map(|cookie| cookie.to_str().unwrap());
        let session =
            cookies.filter_map(|cookie| cookie.split(';').next()).find(|it| it.starts_with("capstan_session="));
        let mut caller = console.stranger();
        caller.cookie = session.unwrap().into();
        Ok(caller)
    }

    fn metadata(&self) -> Json<Value> {
        let at = |path: &str| format!("{}/{path}", self.issuer);
        Json(json!({
            "issuer": self.issuer, "authorization_endpoint": at("authorize"), "token_endpoint": at("token"),
            "jwks_uri": at("keys"), "userinfo_endpoint": self.behaviour.lock().user_info.as_ref().map(|_| at("userinfo")),
            "response_types_supported": ["code"], "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["EdDSA"],
        }))
    }
}

impl Started {
    pub async fn at(console: &Console, query: &str) -> Result<Self, String> {
        let answer = unless_refused(console.stranger().get(&format!("/auth/oidc/start{query}")).await)?;
        let query = Url::parse(answer.header("location")).unwrap().query_pairs().into_owned().collect();
        Ok(Self { set_cookie: answer.header("set-cookie").into(), query })
    }

    pub async fn come_back(&self, console: &Console, callback: &str) -> Result<Answer, String> {
        let mut browser = console.stranger();
        browser.cookie = self.set_cookie.split(';').next().unwrap().into();
        unless_refused(browser.get(callback).await)
    }
}

fn unless_refused(answer: Answer) -> Result<Answer, String> {
    assert_eq!(answer.status, 303, "{}", answer.text);
    let Some(query) = answer.header("location").strip_prefix("/console/login?error=") else { return Ok(answer) };
    assert!(!format!("{:?}", answer.headers).contains("capstan_session"));
    Err(query.split('&').next().unwrap().into())
}

async fn discovery(State(provider): State<Provider>) -> Response {
    let Behaviour { down, redirects, .. } = *provider.behaviour.lock();
    match (down, redirects) {
        (true, _) => StatusCode::BAD_GATEWAY.into_response(),
        (_, true) => Redirect::to("/moved").into_response(),
        _ => provider.metadata().into_response(),
    }
}

async fn keys(State(provider): State<Provider>) -> Json<Value> {
    let x = encode(key(provider.behaviour.lock().published_key).public_key());
    Json(json!({ "keys": [{ "kty": "OKP", "crv": "Ed25519", "use": "sig", "x": x }] }))
}

async fn token(
    State(provider): State<Provider>,
    headers: HeaderMap,
    Form(form): Form<HashMap<String, String>>,
) -> Response {
    assert_eq!(headers["authorization"], format!("Basic {}", BASE64_STANDARD.encode(format!("capstan:{SECRET}"))));
    let mut behaviour = provider.behaviour.lock();
    let grant = behaviour.grants.remove(&form["code"]);
    let Some((_, claims)) = grant.filter(|(challenge, _)| *challenge == encode(Sha256::digest(&form["code_verifier"])))
    else {
        let refusal = json!({ "error": "invalid_grant", "error_description": form["code"] });
        return (StatusCode::BAD_REQUEST, Json(refusal)).into_response();
    };
    let signed = format!("{}.{}", encode(r#"{"alg":"EdDSA"}"#), encode(claims.to_string()));
    let id_token = format!("{signed}.{}", encode(key(behaviour.signing_key).sign(signed.as_bytes())));
    Json(json!({ "token_type": "Bearer", "access_token": format!("{MARKER}-access"), "id_token": id_token }))
        .into_response()
}

async fn user_info(State(provider): State<Provider>) -> Result<Json<Value>, StatusCode> {
    provider.behaviour.lock().user_info.clone().filter(Value::is_object).map(Json).ok_or(StatusCode::BAD_GATEWAY)
}
