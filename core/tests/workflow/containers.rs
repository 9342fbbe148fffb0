//! Pods with more than one container.

use sai_core::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, sh};

fn container(name: &str, script: &str) -> Value {
    json!({"name": name, "image": "alpine:3", "command": ["sh", "-c", script]})
}

#[test]
fn init_containers_run_in_turn_before_the_main_one() {
    let with = |second: &str| json!({"initContainers": [container("a", "sleep 10"), container("b", second)]});
    let lab = Lab::finished(json!([sh("main", "sleep 5", with("sleep 20"))]), json!({}));
    assert_eq!((lab.verdict().0, lab.seconds()), ("Succeeded", 38));
    let mut lab = Lab::finished(json!([sh("main", "echo ran", with("exit 1"))]), json!({}));
    assert_eq!(lab.verdict(), ("Failed", "b: Error (exit code 1)"));
    assert_eq!(lab.run("argo logs build"), "");
}

#[test]
fn a_sidecar_fails_its_node_only_if_it_fails_by_itself() {
    for (script, verdict, is_assumed) in [
        ("sleep 600", ("Succeeded", ""), false),
        ("postgres", ("Succeeded", ""), true),
        ("sleep 1; exit 3", ("Failed", "db: Error (exit code 3)"), false),
    ] {
        let lab =
            Lab::finished(json!([sh("main", "sleep 5", json!({"sidecars": [container("db", script)]}))]), json!({}));
        assert_eq!((lab.verdict(), lab.seconds(), lab.is_assumed()), (verdict, 8, is_assumed), "{script}");
    }
}

#[test]
fn kubernetes_expands_earlier_variables_in_later_ones() {
    let env = json!([{"name": "HOST", "value": "shop"}, {"name": "URL", "value": "$(HOST)/$$(HOST)/$(LATER)"}]);
    let main = sh("main", r#"[ "$URL" = 'shop/$''(HOST)/$''(LATER)' ]"#, json!({"container": {"env": env}}));
    assert_eq!(Lab::finished(json!([main]), json!({})).workflow().text("status.phase"), "Succeeded");
}
