//! Holds the simulator against the recordings of the real controllers. `ONLY=text` plays those whose name has it.

use std::fs;
use std::path::{Path, PathBuf};

use sai_core::scenario::Scenario;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn every_recording_matches() {
    let families = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/recordings"));
    let mut paths: Vec<_> = families.flat_map(|family| entries(&family)).collect();
    paths.sort();
    paths.retain(|path| path.to_string_lossy().contains(&std::env::var("ONLY").unwrap_or_default()));
    assert!(!paths.is_empty());
    let mut failures = Vec::new();
    for path in &paths {
        let scenario = Scenario::parse(&fs::read_to_string(path).unwrap());
        let (_, report) = scenario.unwrap_or_else(|problems| panic!("{}: {}", path.display(), problems[0])).play();
        let lines =
            report.unmet.iter().take(4).map(|unmet| format!("\n    {}: {}", unmet.instruction + 1, unmet.explanation));
        if !report.unmet.is_empty() {
            failures.push(format!("{}{}", path.file_name().unwrap().display(), lines.collect::<String>()));
        }
    }
    assert!(failures.is_empty(), "{} of {} differ:\n{}", failures.len(), paths.len(), failures.join("\n"));
}
