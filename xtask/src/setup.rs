//! Installs what is missing, and leaves alone what is present.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::tools::{Run, Tools};

const CONDA_PACKAGES: &str = "rust=1.96 rust-std-wasm32-unknown-unknown=1.96 wasm-pack binaryen";
const WASM_PACK_VERSION: &str = "0.14.0";
const BINARYEN_VERSION: u32 = 121;
const NODE_VERSION: u32 = 20;

pub(crate) fn everything(tools: &Tools) -> Result<()> {
    wasm_target(tools)?;
    wasm_bindgen(tools)?;
    optimisers(tools)?;
    browsers(tools)
}

/// This may change which Rust is on the PATH, so it comes before any other use of cargo.
pub(crate) fn wasm_target(tools: &Tools) -> Result<()> {
    let present = || {
        let folder = tools.printed("rustc --print target-libdir --target wasm32-unknown-unknown");
        folder.is_some_and(|folder| Path::new(&folder).is_dir())
    };
    if !present() && tools.find("micromamba").is_some() {
        eprintln!("Installing a Rust toolchain with the wasm32 target into {}", tools.cache.display());
        let line = format!("micromamba create --yes --quiet --channel conda-forge {CONDA_PACKAGES} --prefix");
        if let Err(error) = retrying(|| tools.command(&line).arg(tools.cache.join("toolchain")).run()) {
            eprintln!("{error:#}; trying rustup instead");
        }
    }
    if !present() {
        let remedy = "the wasm32-unknown-unknown target is missing: install rustup or micromamba, and run this again";
        tools.run("rustup target add wasm32-unknown-unknown").context(remedy)?;
        ensure!(present(), remedy);
    }
    Ok(())
}

pub(crate) fn wasm_bindgen(tools: &Tools) -> Result<()> {
    let version = &tools.bindgen_version;
    if tools.printed("wasm-bindgen --version").is_some_and(|line| line.split(' ').nth(1) == Some(version)) {
        return Ok(());
    }
    eprintln!("Installing wasm-bindgen {version}: a few minutes, once");
    let line = format!("cargo install wasm-bindgen-cli --version {version} --bin wasm-bindgen --force --root");
    retrying(|| tools.command(&line).arg(tools.cache.join(format!("wasm-bindgen-{version}"))).run())
}

/// wasm-pack and wasm-opt, which only the release build uses.
pub(crate) fn optimisers(tools: &Tools) -> Result<()> {
    if !tools.printed("wasm-pack build --help").is_some_and(|help| help.contains("--profile ")) {
        eprintln!("Installing wasm-pack {WASM_PACK_VERSION}: a few minutes, once");
        let line = format!("cargo install wasm-pack --version {WASM_PACK_VERSION} --root");
        retrying(|| tools.command(&line).arg(tools.cache.join("wasm-pack")).run())?;
    }
    // Older releases, such as Debian 12's, break the table of JavaScript values that wasm-bindgen keeps.
    if major_version(tools, "wasm-opt --version") < Some(BINARYEN_VERSION) {
        eprintln!("Installing wasm-opt {BINARYEN_VERSION}");
        let line = format!("npm install --no-audit --no-fund binaryen@{BINARYEN_VERSION} --prefix");
        retrying(|| tools.command(&line).arg(tools.cache.join("binaryen")).run())?;
    }
    Ok(())
}

pub(crate) fn npm_packages(tools: &Tools) -> Result<()> {
    ensure!(
        major_version(tools, "node --version") >= Some(NODE_VERSION),
        "Node.js {NODE_VERSION} or later is missing: install it from https://nodejs.org"
    );
    let wanted = fs::read(tools.root.join("package-lock.json")).context("cannot read package-lock.json")?;
    let stamp = tools.root.join("node_modules").join(".installed-lock.json");
    if fs::read(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    eprintln!("Installing the npm packages");
    retrying(|| tools.run("npm ci --include=dev --no-audit --no-fund"))?;
    Ok(fs::write(stamp, wanted)?)
}

pub(crate) fn browsers(tools: &Tools) -> Result<()> {
    npm_packages(tools)?;
    tools.script("install-browsers").run()
}

/// The first number that a `--version` command prints.
fn major_version(tools: &Tools, line: &str) -> Option<u32> {
    tools.printed(line)?.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok())
}

/// A download that breaks off usually works the second time.
fn retrying(install: impl Fn() -> Result<()>) -> Result<()> {
    install().or_else(|error| {
        eprintln!("{error:#}; trying once more");
        install()
    })
}
