//! Compiles the app to wasm, and has web/tools put the site together around it.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use lzma_rust2::{XzOptions, XzWriter};

use crate::setup;
use crate::tools::{Run, Tools};

const WASM_FEATURES: &str = "--enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext \
    --enable-mutable-globals --enable-reference-types --enable-multivalue --enable-simd";
/// Not `-Os`, which makes the module smaller and its download larger: inlining hides what repeats.
/// Functions with like names have like bodies, which compress better side by side.
const WASM_PASSES: &str = "--optimize-level=2 --shrink-level=2 \
    --duplicate-function-elimination --dae --simplify-locals-nostructure --vacuum \
    --remove-unused-brs --optimize-instructions --precompute-propagate --coalesce-locals --reorder-locals \
    --merge-blocks --vacuum --duplicate-function-elimination --remove-unused-module-elements --memory-packing \
    --reorder-functions-by-name --strip-debug --strip-producers";
const WASM: &str = "sai_app_bg.wasm";
const COMPRESSED: &str = "sai_app_bg.wasm.xz";

#[derive(Clone, Copy)]
pub(crate) enum Profile {
    Dev,
    Release,
}

pub(crate) fn build(tools: &Tools, profile: Profile) -> Result<()> {
    setup::npm_packages(tools)?;
    setup::wasm_target(tools)?;
    setup::wasm_bindgen(tools)?;
    let out = tools.target_dir().join("web");
    match profile {
        Profile::Dev => {
            compile_quickly(tools, &out.join("dev"))?;
            tools.script("pack").arg(out.join("dev")).arg("--dev").run()
        }
        Profile::Release => {
            compile_optimised(tools, &out.join("release"))?;
            tools.script("pack").arg(out.join("release")).run()
        }
    }
}

pub(crate) fn serve(tools: &Tools, profile: Profile, port: Option<&str>) -> Result<()> {
    let port: u16 = port.unwrap_or("8080").parse().context("the port must be a number up to 65535")?;
    build(tools, profile)?;
    tools.script("serve").arg(port.to_string()).run()
}

fn compile_quickly(tools: &Tools, out: &Path) -> Result<()> {
    tools.run("cargo build --package sai-app --target wasm32-unknown-unknown")?;
    let wasm = tools.target_dir().join("wasm32-unknown-unknown/debug/sai_app.wasm");
    let modified = |file: &Path| file.metadata().and_then(|about| about.modified()).ok();
    if modified(&out.join(COMPRESSED)) > modified(&wasm) {
        return Ok(());
    }
    tools.command("wasm-bindgen --target web --no-typescript --out-dir").arg(out).arg(wasm).run()?;
    compress(out, 0)
}

fn compile_optimised(tools: &Tools, out: &Path) -> Result<()> {
    setup::optimisers(tools)?;
    // wasm-pack would download its own wasm-bindgen and wasm-opt, which a closed network refuses.
    let pack = "wasm-pack build app --target web --profile site --mode no-install --no-opt --no-pack --no-typescript";
    tools.command(pack).arg("--out-dir").arg(out).run()?;
    let wasm = out.join(WASM);
    tools.command(&format!("wasm-opt {WASM_FEATURES} {WASM_PASSES}")).arg(&wasm).arg("--output").arg(&wasm).run()?;
    compress(out, 7)
}

/// `preset` is xz's own scale of effort, from 0 to 9.
fn compress(out: &Path, preset: u32) -> Result<()> {
    let mut options = XzOptions::with_preset(preset);
    // Wasm's instructions are not aligned, so the byte before says more than the position does.
    (options.lzma_options.lc, options.lzma_options.pb) = (4, 0);
    let mut xz = XzWriter::new(Vec::new(), options)?;
    xz.write_all(&fs::read(out.join(WASM))?)?;
    Ok(fs::write(out.join(COMPRESSED), xz.finish()?)?)
}
