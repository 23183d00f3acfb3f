//! Tells the binary where cargo-leptos puts the site, and has it built again when the site changes.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let target = env::var_os("CARGO_TARGET_DIR").map_or_else(|| PathBuf::from("../target"), PathBuf::from);
    let site = std::path::absolute(target.join("site"))?;
    // Lints and tests of the API need no site, and Cargo would rerun this every time for a missing folder.
    fs::create_dir_all(&site)?;
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") && !site.join("pkg/capstan.wasm").exists() {
        println!("cargo::error=The site has not been built. Run `make build` in a checkout.");
    }
    println!("cargo::rustc-env=CAPSTAN_SITE={}", site.display());
    println!("cargo::rerun-if-changed={}", site.display());
    println!("cargo::rerun-if-env-changed=CARGO_TARGET_DIR");
    Ok(())
}
