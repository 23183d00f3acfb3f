//! The site's files, embedded in the binary and served under the build's id, so that they can be cached for ever.

use std::{collections::HashMap, sync::Arc};

use axum::{
    extract::{Path, State},
    http::{HeaderMap, header},
    response::{AppendHeaders, IntoResponse},
};
use leptos::{WasmSplitManifest, prelude::ArcStoredValue};
use model::Problem;
use rust_embed::Embed;
use sha2::{Digest, Sha256};

use crate::{Console, problem::Failure};

pub const ROUTE: &str = "/assets/{build}/{*file}";
const SPLIT_LOADER: &str = "__wasm_split.______________________.js";
/// Best first, each with the suffix of its precompressed file.
const ENCODINGS: [(&str, &str); 2] = [("br", "br"), ("gzip", "gz")];

#[derive(Embed)]
#[folder = "$CAPSTAN_SITE"]
struct Files;

pub struct Site {
    /// Changes with any file's content.
    pub build: String,
    /// The chunks that each lazy route needs.
    chunks: HashMap<String, Vec<String>>,
}

impl Site {
    pub fn embedded() -> Self {
        let files = Files::iter().filter_map(|name| Files::get(&name));
        let digest =
            files.fold(Sha256::new(), |digest, file| digest.chain_update(file.metadata.sha256_hash())).finalize();
        let manifest = Files::get("pkg/__wasm_split_manifest.json");
        Self {
            build: digest[..8].iter().map(|byte| format!("{byte:02x}")).collect(),
            chunks: manifest.and_then(|file| serde_json::from_slice(&file.data).ok()).unwrap_or_default(),
        }
    }

    pub fn root(&self) -> String {
        app::urls::under_base(&format!("/assets/{}", self.build))
    }

    /// Leptos would look for this on disk, and preload nothing without it.
    pub fn split_manifest(&self) -> WasmSplitManifest {
        WasmSplitManifest(ArcStoredValue::new((
            format!("{}/pkg", self.root()),
            self.chunks.clone(),
            SPLIT_LOADER.into(),
        )))
    }
}

pub async fn handle(
    State(console): State<Arc<Console>>,
    Path((build, name)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Failure> {
    // Another build's chunk would not fit the WASM that an old tab is running.
    let file = Files::get(&name).filter(|_| build == console.site.build);
    let file = file.ok_or_else(|| Problem::new(404, "This build of Capstan has no such file."))?;
    let accepted = headers.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let compressed = ENCODINGS
        .into_iter()
        .filter(|(encoding, _)| accepted.split(',').any(|offer| offer.trim() == *encoding))
        .find_map(|(encoding, suffix)| Some((encoding, Files::get(&format!("{name}.{suffix}"))?.data)));
    let encoding = AppendHeaders(compressed.as_ref().map(|(encoding, _)| (header::CONTENT_ENCODING, *encoding)));
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype().to_owned()),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable".into()),
        (header::VARY, "accept-encoding".into()),
    ];
    Ok((headers, encoding, compressed.map_or(file.data, |(_, data)| data)))
}
