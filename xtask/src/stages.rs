//! `cargo xtask test`: every check, the quickest first.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::site::{self, Profile};
use crate::tools::{Run, Tools};
use crate::{recipe, setup};

type Stage = (&'static str, fn(&Tools) -> Result<()>);

/// `size` and `browser` look at whatever `build` last left in dist/.
const STAGES: &[Stage] = &[
    ("format", |tools| tools.run("cargo fmt --all --check")),
    ("typescript", typescript),
    ("clippy", clippy),
    ("rust", rust),
    ("recipe", recipe::follow),
    ("lessons", |tools| tools.run("cargo run --locked --quiet --profile quick --package sai-cli -- check")),
    ("build", |tools| site::build(tools, Profile::Release)),
    ("size", size),
    ("browser", browser),
];

pub(crate) fn names() -> String {
    STAGES.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

pub(crate) fn run(tools: &Tools, wanted: &[&str]) -> Result<()> {
    for name in wanted {
        let stage = STAGES.iter().find(|(known, _)| known == name);
        stage.with_context(|| format!("no stage `{name}`; the stages are {}", names()))?;
    }
    setup::wasm_target(tools)?;
    let mut report = String::new();
    let mut failed = Vec::new();
    for (name, stage) in STAGES.iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(name)) {
        eprintln!("\n== {name}");
        let started = Instant::now();
        let outcome = stage(tools).inspect_err(|error| eprintln!("{error:#}"));
        let verdict = if outcome.is_ok() { "ok" } else { "FAILED" };
        report += &format!("{name:<12}{verdict:<8}{:>5} s\n", started.elapsed().as_secs());
        if outcome.is_err() {
            failed.push(*name);
            // The later stages would judge an older site.
            if *name == "build" {
                break;
            }
        }
    }
    eprint!("\n{report}");
    ensure!(failed.is_empty(), "run again with `cargo xtask test {}`", failed.join(" "));
    Ok(())
}

fn typescript(tools: &Tools) -> Result<()> {
    setup::npm_packages(tools)?;
    tools.run("npm run --silent check")
}

fn clippy(tools: &Tools) -> Result<()> {
    let clippy = "cargo clippy --locked --keep-going --all-targets";
    let native = tools.run(&format!("{clippy} --workspace --exclude sai-app -- -D warnings"));
    // The app runs only in a browser. This also lints core and lessons as wasm32 sees them.
    let wasm = tools.run(&format!("{clippy} --package sai-app --target wasm32-unknown-unknown -- -D warnings"));
    native.and(wasm)
}

fn rust(tools: &Tools) -> Result<()> {
    let has_upstream = std::env::var_os("SAI_UPSTREAM").is_some() || tools.root.join("../shared/upstream").is_dir();
    let mut test = tools.command("cargo test --locked --profile quick --no-fail-fast --workspace --exclude sai-app");
    test.arg("--").args(has_upstream.then_some("--include-ignored"));
    let is_installed = |tool: &str| tools.command(&format!("{tool} version")).output().is_ok();
    if has_upstream && !(is_installed("helm") && is_installed("kustomize")) {
        eprintln!("helm or kustomize is not on the PATH, so the tests that run them are left out");
        test.args(["--skip", "beside_the_real_tools"]);
    }
    test.run()
}

fn size(tools: &Tools) -> Result<()> {
    setup::npm_packages(tools)?;
    tools.script("size").run()
}

fn browser(tools: &Tools) -> Result<()> {
    setup::browsers(tools)?;
    // One test holds the page's simulator against this program.
    tools.run("cargo build --locked --quiet --profile quick --package sai-cli")?;
    tools.command("npx playwright test").env("SAI_PROGRAM", tools.target_dir().join("quick/sai")).run()
}

/// `cargo xtask bench`. Every part runs, and each fails when a figure misses its target.
pub(crate) fn bench(tools: &Tools) -> Result<()> {
    site::build(tools, Profile::Release)?;
    setup::browsers(tools)?;
    tools.run("cargo build --locked --release --quiet --package sai-cli --package sai-bench")?;
    let native = tools.run("cargo run --locked --release --quiet --package sai-bench");
    let browser = tools.run("npx playwright test --config bench/playwright.config.ts");
    native.and(browser).and(size(tools))
}
