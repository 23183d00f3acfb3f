//! Talks to the identity provider.
//!
//! Its metadata and keys are read afresh at each step, so an outage or a new key needs no restart.

use std::{
    error::Error,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use anyhow::{Context, ensure};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use model::operation::SignOnFailure::{Unavailable, Unverified};
use oauth2_reqwest::ReqwestClient;
use openidconnect::{
    AccessToken, AdditionalClaims, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, DiscoveryError,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, IssuerUrl, Nonce, OAuth2TokenResponse, PkceCodeChallenge,
    PkceCodeVerifier, RedirectUrl, RequestTokenError, Scope, SubjectIdentifier, TokenResponse, UserInfoError,
    core::{
        CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreGenderClaim, CoreIdToken, CoreProviderMetadata,
    },
    url::Host,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    Attempt, Fault,
    person::{Person, claim},
};
use crate::now_millis;

const REQUEST_DEADLINE: Duration = Duration::from_secs(8);
/// How far the provider's clock may be behind ours.
const CLOCK_SKEW: Duration = Duration::from_secs(60);

/// Deliberately not `Debug`, so that the secret cannot reach a log.
pub struct OidcSettings {
    pub issuer: String,
    pub client_id: String,
    pub client_secret: String,
    pub scopes: Vec<String>,
    pub groups_claim: String,
    pub name: String,
    pub ca_file: Option<PathBuf>,
    pub callback_url: String,
}

pub(crate) struct Provider {
    pub settings: OidcSettings,
    issuer: IssuerUrl,
    callback: RedirectUrl,
    http: ReqwestClient,
}

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

#[derive(Debug, Serialize, Deserialize)]
struct OtherClaims {
    #[serde(flatten)]
    claims: Map<String, Value>,
}

impl AdditionalClaims for OtherClaims {}

impl Provider {
    /// Checks the settings, and asks the provider nothing.
    pub fn new(settings: OidcSettings) -> anyhow::Result<Self> {
        const EXPECTED: &str = "CAPSTAN_OIDC_ISSUER must look like https://id.example.com (http only on loopback)";
        let issuer = IssuerUrl::new(settings.issuer.clone()).context(EXPECTED)?;
        let url = issuer.url();
        let is_loopback = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        let is_https = url.scheme() == "https";
        let has_extras = url.query().is_some() || url.fragment().is_some() || url.authority().contains('@');
        ensure!((is_https || (url.scheme() == "http" && is_loopback)) && !has_extras, EXPECTED);

        #[expect(deprecated, reason = "ring, the one TLS provider in the binary, has no post-quantum key exchange")]
        let tls = rustls::crypto::ring::default_provider();
        _ = tls.install_default();
        let mut http = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .https_only(is_https)
            .timeout(REQUEST_DEADLINE);
        if let Some(path) = &settings.ca_file {
            let fault = || format!("CAPSTAN_OIDC_CA_FILE must name a file of PEM certificates, and {path:?} is none");
            let pem = std::fs::read(path).with_context(fault)?;
            let roots = reqwest::Certificate::from_pem_bundle(&pem).ok().filter(|roots| !roots.is_empty());
            http = http.tls_certs_merge(roots.with_context(fault)?);
        }
        let http = http.build().context("no client for the identity provider can be made")?.into();
        Ok(Self { issuer, callback: RedirectUrl::new(settings.callback_url.clone())?, http, settings })
    }

    /// Where to send the browser, and what it has to bring back.
    pub(super) async fn begin(&self, next: String) -> Result<(String, Attempt), Fault> {
        let client = self.discover().await?;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let scopes = self.settings.scopes.iter().filter(|scope| *scope != "openid").cloned().map(Scope::new);
        let (url, state, nonce) = client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random)
            .add_scopes(scopes)
            .set_pkce_challenge(challenge)
            .url();
        let (state, nonce, verifier) = (state.into_secret(), nonce.secret().clone(), verifier.into_secret());
        Ok((url.into(), Attempt { state, nonce, verifier, next, started_at: now_millis() }))
    }

    /// Trades the code for the provider's word on who this is. The tokens are not kept.
    pub(super) async fn identify(&self, code: String, attempt: Attempt) -> Result<Person, Fault> {
        let client = self.discover().await?;
        let exchange =
            client.exchange_code(AuthorizationCode::new(code)).map_err(|error| Fault::new(Unverified, error))?;
        let exchange = exchange.set_pkce_verifier(PkceCodeVerifier::new(attempt.verifier));
        // An error's description and an unreadable body may quote the code or a token, so neither is passed on.
        let tokens = exchange.request_async(&self.http).await.map_err(|error| match error {
            RequestTokenError::Request(error) => Fault::new(Unavailable, with_causes(&error)),
            RequestTokenError::ServerResponse(answer) => {
                Fault::new(Unverified, format_args!("the token endpoint answered {}", answer.error()))
            }
            _ => Fault::new(Unverified, "the token endpoint's answer cannot be read"),
        })?;
        let id_token = tokens.id_token().ok_or_else(|| Fault::new(Unverified, "there is no ID token"))?;
        let subject = self.verify(&client, id_token, attempt.nonce)?;

        let mut sources = vec![payload(id_token).ok_or_else(|| Fault::new(Unverified, "the ID token is not JSON"))?];
        let has_groups = claim(&sources[0], &self.settings.groups_claim).is_some();
        if !has_groups || claim(&sources[0], "preferred_username").is_none() {
            match self.user_info(&client, tokens.access_token(), &subject).await {
                Ok(claims) => sources.push(claims),
                // A group can carry a Deny, so nobody gets in while theirs are unknown.
                Err(fault) if !has_groups => return Err(fault),
                Err(_) => {}
            }
        }
        Ok(Person::new(&self.settings, subject.into(), &sources))
    }

    fn verify(&self, client: &Client, id_token: &CoreIdToken, nonce: String) -> Result<SubjectIdentifier, Fault> {
        let refused = |cause: &str| Fault::new(Unverified, format_args!("the ID token is refused: {cause}"));
        let verifier = client
            .id_token_verifier()
            .set_time_fn(|| (SystemTime::now() - CLOCK_SKEW).into())
            .set_other_audience_verifier_fn(|_| true);
        let claims = id_token.claims(&verifier, &Nonce::new(nonce)).map_err(|error| refused(&with_causes(&error)))?;
        // Some providers add audiences, which is safe only where they say that the token was issued to us.
        let is_ours = match claims.authorized_party() {
            Some(party) => **party == self.settings.client_id,
            None => claims.audiences().len() == 1,
        };
        match claims.subject() {
            _ if !is_ours => Err(refused("it was issued to another client")),
            subject if subject.trim().is_empty() => Err(refused("its subject is empty")),
            subject => Ok(subject.clone()),
        }
    }

    /// Null where the provider has no such endpoint.
    async fn user_info(
        &self,
        client: &Client,
        token: &AccessToken,
        subject: &SubjectIdentifier,
    ) -> Result<Value, Fault> {
        let Ok(request) = client.user_info(token.clone(), Some(subject.clone())) else { return Ok(Value::Null) };
        match request.request_async::<OtherClaims, _, CoreGenderClaim>(&self.http).await {
            Ok(claims) => serde_json::to_value(claims).map_err(|error| Fault::new(Unverified, error)),
            Err(UserInfoError::Request(error)) => Err(Fault::new(Unavailable, with_causes(&error))),
            Err(error) => Err(Fault::new(Unverified, format_args!("userinfo: {error}"))),
        }
    }

    async fn discover(&self) -> Result<Client, Fault> {
        let discovered = CoreProviderMetadata::discover_async(self.issuer.clone(), &self.http).await;
        let metadata = discovered.map_err(|error| {
            let is_down = matches!(error, DiscoveryError::Request(_) | DiscoveryError::Response(..));
            Fault::new(
                if is_down { Unavailable } else { Unverified },
                format_args!("discovery: {}", with_causes(&error)),
            )
        })?;
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let OidcSettings { client_id, client_secret, .. } = &self.settings;
        let (id, secret) = (ClientId::new(client_id.clone()), ClientSecret::new(client_secret.clone()));
        Ok(CoreClient::from_provider_metadata(metadata, id, Some(secret))
            .set_redirect_uri(self.callback.clone())
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody }))
    }
}

/// Every claim of a token that has been verified. The library's own type keeps only the standard ones.
fn payload(id_token: &CoreIdToken) -> Option<Value> {
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(id_token.to_string().split('.').nth(1)?).ok()?).ok()
}

fn with_causes(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
