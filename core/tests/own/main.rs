//! Somebody's own manifests and dumps. See docs/own.md.

mod diagnosis;
mod rehearsal;
mod resumption;

use std::fs;
use std::path::{Path, PathBuf};

/// A path under the repository's `tests/`.
fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests").join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(fixture(path)).unwrap()
}
