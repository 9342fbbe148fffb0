//! Follows the recipe for a new kind in docs/architecture.md, on a copy of the sources, and plays a scenario there.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::tools::{Run, Tools};

/// What cargo needs of the workspace.
const SOURCES: [&str; 8] = ["Cargo.toml", "Cargo.lock", "core", "lessons", "cli", "app", "bench", "xtask"];

/// The kind's and its controller's own files, each at its place in the tree.
const NEW_FILES: &str = "tests/recipe";

/// Every change to a file that was there: the file, how the list starts, and the line that it gains.
const NEW_LINES: [(&str, &str, &str); 4] = [
    ("core/crates/kinds/src/kinds/mod.rs", "pub mod ", "pub mod kettle;"),
    ("core/crates/kinds/src/kinds/mod.rs", "pub(crate) static ALL", "&kettle::KETTLE,"),
    ("core/src/controllers/mod.rs", "pub mod ", "pub mod kettle;"),
    ("core/src/controllers/mod.rs", "pub(crate) const SPECS", "kettle::SPEC,"),
];

pub(crate) fn follow(tools: &Tools) -> Result<()> {
    let workspace = tools.target_dir().join("tmp/recipe");
    if workspace.exists() {
        fs::remove_dir_all(&workspace)?;
    }
    fs::create_dir_all(&workspace)?;
    for source in SOURCES {
        copy(&tools.root.join(source), &workspace.join(source))?;
    }
    copy(&tools.root.join(NEW_FILES), &workspace)?;
    for (file, list, line) in NEW_LINES {
        let text = fs::read_to_string(workspace.join(file))?;
        let mut lines: Vec<_> = text.lines().collect();
        let start =
            lines.iter().position(|line| line.starts_with(list)).with_context(|| format!("{file} lacks `{list}`"))?;
        lines.insert(start + 1, line);
        fs::write(workspace.join(file), lines.join("\n"))?;
    }
    let mut test = tools.command("cargo test --locked --quiet --package sai-core --test kettle");
    test.current_dir(&workspace).env("CARGO_TARGET_DIR", tools.target_dir()).run()
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        fs::copy(from, to)?;
        return Ok(());
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}
