//! `sai run` on a kustomization or a chart.

use std::fs;
use std::process::Command;

fn run(files: &[(&str, &str)], argument: &str) -> String {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
        fs::write(root.path().join(name), text).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_sai"))
        .args(["run", argument])
        .current_dir(root.path().join("app"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn an_overlay_brings_its_base_along() {
    let files = [
        ("base/kustomization.yaml", "resources: [account.yaml]"),
        ("base/account.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}"),
        ("app/kustomization.yaml", "{resources: [../base], namePrefix: prod-, namespace: shop}"),
    ];
    for argument in [".", "kustomization.yaml"] {
        assert!(run(&files, argument).contains("serviceaccount/prod-web created"), "{argument}");
    }
}

#[test]
fn a_chart_is_rendered_under_its_own_name() {
    let files = [
        ("app/Chart.yaml", "{name: My_Shop, version: 1.0.0}"),
        (
            "app/templates/account.yaml",
            "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: {{ .Release.Name }}\n",
        ),
    ];
    assert!(run(&files, ".").contains("serviceaccount/my-shop created"));
}
