//! `sai run`, as a program that calls it sees it.

use std::process::Command;

use serde_json::{Value, json};

const SETTINGS: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}";

/// The exit code, and standard output followed by standard error.
fn run(flags: &[&str], text: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("내 파일.yaml");
    std::fs::write(&file, text).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_sai")).arg("run").args(flags).arg(file).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn scenario(steps: &str) -> String {
    format!("scenario: 1\nfiles: {{a.yaml: '{SETTINGS}'}}\nsteps: {steps}\n")
}

#[test]
fn exits_by_whether_expectations_hold() {
    assert_eq!(run(&[], &scenario("[run: kubectl apply -f a.yaml, expect: {ConfigMap: [{}]}]")).0, 0);
    let (code, printed) = run(&[], &scenario("[run: kubectl apply -f a.yaml, expect: {ConfigMap: []}]"));
    assert!(code == 1 && printed.contains("steps 2번째 항목: ConfigMap"), "{printed}");
    let (code, printed) = run(&[], &scenario("[wait: soon]"));
    assert!(code == 2 && printed.contains("내 파일.yaml") && printed.contains("steps[0].wait"), "{printed}");
}

#[test]
fn json_has_each_command_and_each_check_even_after_a_failure() {
    let (_, printed) =
        run(&["--json"], &scenario("[run: kubectl get ro web, expect: {}, run: kubectl apply -f a.yaml, expect: {}]"));
    let result: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(result.as_object().unwrap().len(), 2);
    assert_eq!(result["commands"][0]["fails"], true);
    assert_eq!(result["commands"][1], json!({"fails": false, "printed": "configmap/settings created\n"}));
    assert_eq!(result["checks"][0], json!([]));
    assert_eq!(result["checks"][1][0]["metadata"]["name"], "settings");
}

#[test]
fn a_plain_manifest_is_run_until_settled() {
    let workflow = "{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {generateName: hello-}, spec: {entrypoint: main, \
                    templates: [{name: main, container: {image: alpine, command: [echo, hello]}}]}}";
    let (code, printed) = run(&[], &format!("{SETTINGS}\n---\n{workflow}\n"));
    assert!(
        code == 0 && printed.contains("workflow.argoproj.io/hello-") && printed.contains("   Succeeded   "),
        "{printed}"
    );
}
