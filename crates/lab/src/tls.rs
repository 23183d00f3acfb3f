//! Certificates and secrets, generated for each lab.

use std::sync::Arc;

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use rand::distr::{Alphanumeric, SampleString};
use rcgen::{BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{ServerConfig, crypto::CryptoProvider, pki_types::PrivatePkcs8KeyDer};

/// A CA and the certificate that it issued for 127.0.0.1.
pub struct Identity {
    pub ca_pem: String,
    pub certificate: Certificate,
    pub key: KeyPair,
}

impl Identity {
    pub fn generate() -> Result<Self> {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(DnType::CommonName, "Capstan lab CA");
        let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;

        let key = KeyPair::generate()?;
        let mut server = CertificateParams::new(["127.0.0.1".to_owned(), "localhost".to_owned()])?;
        server.distinguished_name.push(DnType::CommonName, "Capstan lab");
        Ok(Self { ca_pem: authority.pem(), certificate: server.signed_by(&key, &authority)?, key })
    }

    /// The CA as kubeconfigs and webhook configurations carry it.
    pub fn ca_bundle(&self) -> String {
        BASE64_STANDARD.encode(&self.ca_pem)
    }

    pub fn server_config(&self) -> Result<Arc<ServerConfig>> {
        let builder = ServerConfig::builder_with_provider(provider().into()).with_safe_default_protocol_versions()?;
        let key = PrivatePkcs8KeyDer::from(self.key.serialize_der()).into();
        let chain = vec![self.certificate.der().clone()];
        Ok(Arc::new(builder.with_no_client_auth().with_single_cert(chain, key)?))
    }
}

/// An HTTP client for loopback that trusts `ca_pem` and nothing else.
pub fn client(ca_pem: Option<&str>) -> Result<reqwest::Client> {
    install_tls();
    let roots = ca_pem.map(|pem| reqwest::Certificate::from_pem(pem.as_bytes())).transpose()?;
    Ok(reqwest::Client::builder().no_proxy().tls_certs_only(roots).build()?)
}

/// reqwest needs a provider even for plain HTTP.
pub fn install_tls() {
    // Fails only when one is installed already.
    let _ = provider().install_default();
}

pub fn secret() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), 20)
}

#[expect(deprecated, reason = "ring has no post-quantum key exchange, which loopback does not need")]
fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}
