//! Encrypts stored credentials, with XChaCha20-Poly1305 under the key from `CAPSTAN_SECRET_KEY` or the key file.

use std::{
    collections::BTreeSet,
    fs::{self, DirBuilder, OpenOptions},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use chacha20poly1305::{
    KeyInit, XChaCha20Poly1305, XNonce,
    aead::{Aead, Payload},
};
use model::Problem;
use sha2::{Digest, Sha256};
use store::{Store, directory::Sealed};

use crate::access::sha256;

const MIN_KEY_CHARS: usize = 32;
const MIN_DISTINCT_CHARS: usize = 10;
/// The name of the record that tells whether a key is the database's.
const CHECK: &str = "check";
pub const MAKE_A_KEY: &str = "Make one with: openssl rand -base64 32";
const IF_LOST: &str = "If it is lost, run `capstan admin forget-secret-key`, then upload each kubeconfig again";

pub enum KeySource {
    Variable(String),
    /// Generated on the first start.
    File(PathBuf),
}

pub(crate) struct SecretKey {
    cipher: XChaCha20Poly1305,
    id: String,
}

impl SecretKey {
    /// Fails unless it is the key that the database was first opened with.
    pub async fn load(source: &KeySource, store: &Store) -> anyhow::Result<Self> {
        // Changes run one at a time, so processes that start together agree on one key.
        let change = store.begin_change().await.context("the database cannot be read")?;
        let check = change.before.secret_key.get(CHECK);
        let (text, origin) = match source {
            KeySource::Variable(text) => (text.clone(), "CAPSTAN_SECRET_KEY".into()),
            KeySource::File(path) => (read_file(path, check.is_none())?, format!("the key in {}", path.display())),
        };
        let key = Self::new(&text).with_context(|| format!("{origin} is too weak"))?;
        if let Some(check) = check {
            let is_right = key.open(CHECK, check).is_some();
            ensure!(is_right, "{origin} is not the key that this database was set up with. Give that key. {IF_LOST}");
            return Ok(key);
        }
        let mut after = change.before.clone();
        after.secret_key.insert(CHECK.into(), key.seal(CHECK, "")?);
        change.commit(&after).await.context("the database cannot be written")?;
        Ok(key)
    }

    fn new(text: &str) -> anyhow::Result<Self> {
        let text = text.trim();
        let is_strong =
            text.chars().count() >= MIN_KEY_CHARS && BTreeSet::from_iter(text.chars()).len() >= MIN_DISTINCT_CHARS;
        ensure!(is_strong, "it takes {MIN_KEY_CHARS} or more random characters. {MAKE_A_KEY}");
        let key: [u8; 32] = Sha256::digest(format!("capstan secret key\n{text}")).into();
        let id = sha256(format!("capstan key id\n{text}"))[..16].into();
        Ok(Self { cipher: XChaCha20Poly1305::new(&key.into()), id })
    }

    /// The result opens only under the same record's name.
    pub fn seal(&self, record: &str, text: &str) -> Result<Sealed, Problem> {
        let nonce: [u8; 24] = rand::random();
        let ciphertext = self.cipher.encrypt(&nonce.into(), Payload { msg: text.as_bytes(), aad: record.as_bytes() });
        let ciphertext = ciphertext.map_err(|_| Problem::new(500, "The credential cannot be encrypted."))?;
        Ok(Sealed {
            key_id: self.id.clone(),
            nonce: BASE64_STANDARD.encode(nonce),
            ciphertext: BASE64_STANDARD.encode(ciphertext),
        })
    }

    /// None under another key or name, and for what has been altered.
    pub fn open(&self, record: &str, sealed: &Sealed) -> Option<String> {
        let nonce = XNonce::try_from(BASE64_STANDARD.decode(&sealed.nonce).ok()?.as_slice()).ok()?;
        let ciphertext = BASE64_STANDARD.decode(&sealed.ciphertext).ok().filter(|_| sealed.key_id == self.id)?;
        let text = self.cipher.decrypt(&nonce, Payload { msg: &ciphertext, aad: record.as_bytes() });
        String::from_utf8(text.ok()?).ok()
    }
}

fn read_file(path: &Path, may_generate: bool) -> anyhow::Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        read => return read.with_context(|| format!("the key file {} cannot be read", path.display())),
    }
    if !may_generate {
        bail!(
            "this database was set up with a secret key, but CAPSTAN_SECRET_KEY is not set and {} is missing. \
             Set the one or restore the other. {IF_LOST}",
            path.display()
        );
    }
    let text = BASE64_STANDARD.encode(rand::random::<[u8; 32]>());
    let write = || {
        DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(path))?;
        let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
        writeln!(file, "{text}")?;
        file.sync_all()
    };
    write().with_context(|| format!("the key file {} cannot be written", path.display()))?;
    Ok(text)
}

/// Lets the next start take a new key. What the old one encrypted is kept, and opens again only under that key.
pub async fn forget_secret_key(database_url: &str) -> anyhow::Result<()> {
    let store = Store::open(database_url).await.context("the database cannot be opened")?;
    let change = store.begin_change().await?;
    let mut after = change.before.clone();
    after
        .secret_key
        .remove(CHECK)
        .context("this database has no secret key: check CAPSTAN_DATA_DIR or DATABASE_URL")?;
    change.commit(&after).await?;
    crate::admin::audit_command(&store, "ForgetSecretKey", model::access::Resource::Record("kubeconfig", "*")).await;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sealed_text_opens_only_whole_under_its_key_and_name() {
        let [key, other] = ["a", "b"].map(|end| SecretKey::new(&format!("{}{end}", "0123456789".repeat(4))).unwrap());
        let sealed = key.seal("eu", "token").unwrap();
        assert_eq!(key.open("eu", &sealed).as_deref(), Some("token"));
        assert_eq!(key.open("us", &sealed), None);
        assert_eq!(other.open("eu", &Sealed { key_id: other.id.clone(), ..sealed.clone() }), None);
        let again = key.seal("eu", "token").unwrap();
        assert_ne!(again.nonce, sealed.nonce);
        assert_eq!(key.open("eu", &Sealed { ciphertext: again.ciphertext, ..sealed }), None);
    }
}
