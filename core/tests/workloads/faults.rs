//! Manifests that once ran, or ended, as they would in no cluster.

use std::fs;
use std::path::{Path, PathBuf};

use sai_core::scenario::{Report, Scenario};
use sai_core::view::gap::gaps;
use sai_lang::json::Json;

use crate::lab::Lab;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/workloads/scenarios")
}

fn play(path: &Path) -> (Lab, Report) {
    let (simulator, report) = Scenario::parse(&fs::read_to_string(path).unwrap()).unwrap().play();
    (Lab(simulator), report)
}

#[test]
fn what_needs_a_real_kubelet_ends_as_its_title_says() {
    let paths: Vec<_> = fs::read_dir(folder().join("unrecorded")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let (_, report) = play(&path);
        assert_eq!((report.unmet, report.checks.len()), (Vec::new(), 1), "{}", path.display());
    }
}

#[test]
fn a_controller_cannot_make_a_pod_without_an_image() {
    let (lab, _) = play(&folder().join("pod-without-image.yaml"));
    assert_eq!(lab.statuses(), ["Completed"]);
    assert!(lab.only("Workflow").text("status.message").ends_with("spec.containers[1].image: Required value"));
}

#[test]
fn a_user_cannot_store_an_impossible_object() {
    let (_, report) = play(&folder().join("impossible-objects.yaml"));
    for (place, words) in [(0, "spec.ports[0].port"), (3, "containers[0].name"), (4, "metadata.ownerReferences.uid")] {
        let outcome = &report.commands[place];
        assert!(outcome.fails && outcome.printed.contains(&format!("{words}: Invalid value")), "{}", outcome.printed);
    }
}

#[test]
fn a_sidecar_that_is_listed_first_neither_names_a_version_nor_hides_its_errors() {
    let (lab, _) = play(&folder().join("sidecar-first.yaml"));
    let totals = lab.cluster().traffic.totals_by_version(lab.0.now());
    let failing: Vec<_> = totals.iter().map(|(version, totals)| (version.as_str(), totals.failed > 0)).collect();
    assert_eq!(failing, [("v1", false), ("v2", true)]);
    let gap = gaps(lab.cluster()).shown.remove(0);
    assert_eq!([gap.declared.short(), gap.serving[0].release.short()], ["web:v2", "web:v1"]);
    assert_eq!(gap.phase.text, "Degraded");
}
