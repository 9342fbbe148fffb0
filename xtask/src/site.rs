//! Compiles the app to wasm, and has web/tools put the site together around it.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use lzma_rust2::{CheckType, LzmaOptions, XzOptions, XzWriter};

use crate::setup;
use crate::tools::{Run, Tools};

const WASM_FEATURES: &str = "--enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext \
    --enable-mutable-globals --enable-reference-types --enable-multivalue";
/// For the smallest download, which is not the smallest module: small functions compress better than merged ones, and
/// ordering by name puts the copies of a generic function side by side. The lowest kilobyte is the stack's unused end.
const WASM_PASSES: &str = "--one-caller-inline-max-function-size 0 --low-memory-unused --zero-filled-memory \
    --skip-pass local-cse --flatten --rereloop -Oz -Oz --reorder-functions-by-name --strip-debug --strip-producers";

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
            compile_small(tools, &out.join("release"))?;
            compress(tools, &out.join("release"))?;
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
    if modified(&out.join("sai_app_bg.wasm")) > modified(&wasm) {
        return Ok(());
    }
    tools.command("wasm-bindgen --target web --no-typescript --out-dir").arg(out).arg(wasm).run()
}

fn compile_small(tools: &Tools, out: &Path) -> Result<()> {
    setup::optimisers(tools)?;
    // wasm-pack would download its own wasm-bindgen and wasm-opt, which a closed network refuses.
    let pack = "wasm-pack build app --target web --profile site --mode no-install --no-opt --no-pack --no-typescript";
    tools.command(pack).arg("--out-dir").arg(out).run()?;
    let wasm = out.join("sai_app_bg.wasm");
    tools.command(&format!("wasm-opt {WASM_FEATURES} {WASM_PASSES}")).arg(&wasm).arg("--output").arg(&wasm).run()
}

/// The other end of web/packing/unpack.ts.
fn compress(tools: &Tools, out: &Path) -> Result<()> {
    let streams = out.join("sai_app.streams");
    tools.script("split-wasm").arg(out.join("sai_app_bg.wasm")).arg(&streams).run()?;
    let mut options = XzOptions::with_preset(9);
    // The streams have no alignment, and the decoder in the page knows no other checksum.
    options.lzma_options =
        LzmaOptions { dict_size: 2 << 20, pb: 0, nice_len: LzmaOptions::NICE_LEN_MAX, ..options.lzma_options };
    options.check_type = CheckType::Crc32;
    let mut writer = XzWriter::new(File::create(out.join("sai_app.xz"))?, options)?;
    writer.write_all(&fs::read(streams)?)?;
    writer.finish()?;
    Ok(())
}
