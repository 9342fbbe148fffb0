//! `sai rehearse` and `sai explain`, as a program that calls them sees them.

use std::fs;
use std::path::Path;
use std::process::Command;

use sai_core::scenario::Scenario;
use serde_json::{Value, json};

fn fixture(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests").join(path)).unwrap()
}

/// Runs in a folder of these files. Gives the exit code and standard output.
fn sai(line: &str, files: &[(&str, &str)]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_sai")).current_dir(&folder).args(line.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_rehearsal_exits_as_its_answer_says() {
    let answers: Value = serde_json::from_str(&fixture("rehearsal/answers.json")).unwrap();
    for (name, answer) in answers.as_object().unwrap() {
        let (code, printed) = sai("rehearse --json a.yaml", &[("a.yaml", &fixture(&format!("rehearsal/{name}.yaml")))]);
        let report: Value = serde_json::from_str(&printed).unwrap();
        assert_eq!(answer["exit"], code, "{name}");
        assert_eq!(report["workloads"][0]["trials"]["errors"]["outcome"], answer["trials"]["errors"], "{name}");
    }
}

#[test]
fn an_overlay_is_rehearsed_and_its_findings_point_at_the_base() {
    let manifest = fixture("rehearsal/spring-unfiltered.yaml");
    let files = [
        ("base/web.yaml", manifest.as_str()),
        ("base/kustomization.yaml", "resources: [web.yaml]"),
        ("prod/kustomization.yaml", "resources: [../base]\nnamespace: shop"),
    ];
    let (code, printed) = sai("rehearse prod", &files);
    assert!(code == 0 && printed.contains("25%") && printed.contains("## base/web.yaml:25"), "{printed}");
}

#[test]
fn what_cannot_be_used_exits_with_two() {
    let files = [("map.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"), ("broken.yaml", "a: [")];
    for line in
        ["rehearse map.yaml", "rehearse broken.yaml", "rehearse absent.yaml", "explain map.yaml", "explain broken.yaml"]
    {
        assert_eq!(sai(line, &files), (2, String::new()), "{line}");
    }
}

#[test]
fn a_dump_is_explained_with_each_way_out() {
    let scenario = Scenario::parse(&fixture("recordings/resume/paused.yaml")).unwrap();
    let (code, printed) = sai("explain --json dump.yaml", &[("dump.yaml", &*scenario.files["dump.yaml"])]);
    let result: Value = serde_json::from_str(&printed).unwrap();
    let rollout = &result["objects"][0];
    assert_eq!((code, &rollout["phase"], &result["lacks"]), (0, &json!("Paused"), &json!([])));
    assert_eq!(rollout["futures"]["abort"]["command"], "kubectl argo rollouts abort web -n default");
    assert_eq!(rollout["futures"]["abort"]["outcome"], "Degraded");
}
