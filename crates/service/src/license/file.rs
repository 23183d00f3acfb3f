//! The signed file: between two marker lines, the Base64 of a JSON object followed by its Ed25519 signature.

use anyhow::Context;
use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use ring::signature::{ED25519, UnparsedPublicKey};
use serde::Deserialize;

const BEGIN: &str = "-----BEGIN CAPSTAN LICENSE-----";
const END: &str = "-----END CAPSTAN LICENSE-----";
const MAX_FILE_BYTES: usize = 16 << 10;
const SIGNATURE_BYTES: usize = 64;
/// What precedes an Ed25519 key in the DER of a `PUBLIC KEY`.
const KEY_PREFIX: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Trial,
    Full,
}

/// An unknown field is refused: a misspelt `installationId` would otherwise make a file that works anywhere.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Terms {
    pub licensee: String,
    pub kind: Kind,
    pub issued_at: Option<Timestamp>,
    pub expires_at: Timestamp,
    #[serde(default)]
    pub grace_days: u16,
    pub installation_id: Option<String>,
}

pub struct PublicKey([u8; 32]);

impl PublicKey {
    /// Takes a `PUBLIC KEY` in PEM, or its Base64 line alone.
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let der = decode(between(text, "-----BEGIN PUBLIC KEY-----", "-----END PUBLIC KEY-----").unwrap_or(text));
        let key = der.and_then(|der| der.strip_prefix(KEY_PREFIX)?.try_into().ok());
        key.map(Self)
            .context("CAPSTAN_LICENSE_PUBLIC_KEY must be an Ed25519 public key, as `openssl pkey -pubout` prints it")
    }

    /// The error is a sentence for whoever sent the file.
    pub fn read(&self, file: &str, installation_id: &str) -> Result<Terms, String> {
        if file.len() > MAX_FILE_BYTES {
            return Err("This is too large to be a licence file.".into());
        }
        let body = between(file, BEGIN, END)
            .ok_or_else(|| format!("This is not a whole licence file, which runs from {BEGIN} to {END}."))?;
        let damaged = "The file is damaged: what lies between its first and last line cannot be read.";
        let bytes = decode(body).ok_or(damaged)?;
        let (json, signature) = bytes.split_last_chunk::<SIGNATURE_BYTES>().ok_or(damaged)?;
        UnparsedPublicKey::new(&ED25519, self.0)
            .verify(json, signature)
            .map_err(|_| "The signature does not match: the file was changed, or another distributor signed it.")?;
        let terms: Terms = serde_json::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json))
            .map_err(|error| format!("The file is signed, but its terms cannot be read: {error}."))?;
        match &terms.installation_id {
            Some(other) if other != installation_id => {
                Err(format!("The file is for another installation, {other}. This one is {installation_id}."))
            }
            _ => Ok(terms),
        }
    }
}

fn between<'a>(text: &'a str, begin: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(begin)?.1.split_once(end)?.0)
}

fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).ok()
}
