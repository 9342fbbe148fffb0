//! Pods with more than one container.

use sai_lang::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, in_turn, say, sh, step};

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

#[test]
fn an_init_container_is_started_by_the_runtime_and_a_sidecar_by_the_emissary() {
    let broken = json!([{"name": "a", "image": "alpine:3", "command": ["echo hi"]}]);
    for (list, code) in [("initContainers", "(exit code 128)"), ("sidecars", "(exit code 64)")] {
        let lab = Lab::finished(json!([sh("main", "sleep 5", json!({list: broken}))]), json!({}));
        let (phase, message) = lab.verdict();
        assert!(phase == "Failed" && message.ends_with(code), "{list}: {phase} {message}");
    }
}

#[test]
fn a_timeout_replaces_even_a_shorter_deadline_of_the_pod() {
    let limits = json!({"timeout": "60s", "activeDeadlineSeconds": 10});
    let phase = |script| Lab::finished(json!([sh("main", script, limits.clone())]), json!({})).verdict().0.to_owned();
    assert_eq!([phase("sleep 30"), phase("sleep 90")], ["Succeeded", "Failed"]);
}

#[test]
fn a_timeout_of_two_seconds_is_an_error_before_any_pod() {
    let run = |timeout| Lab::finished(json!([sh("main", "true", json!({"timeout": timeout}))]), json!({}));
    let lab = run("2s");
    assert_eq!(lab.verdict(), ("Error", "error in entry template execution: build exceeded its deadline"));
    assert!(lab.all("Pod").is_empty());
    assert_eq!(run("10s").verdict().0, "Succeeded");
}

fn set(members: &[(&str, &str, &[&str])], fields: Value) -> Lab {
    let member = |(name, script, dependencies): &(&str, &str, &[&str])| {
        let mut member = container(name, script);
        member["dependencies"] = json!(dependencies);
        member
    };
    let containers: Value = members.iter().map(member).collect();
    let set = json!({"volumeMounts": [{"name": "work", "mountPath": "/work"}], "containers": containers});
    let mut main = json!({"name": "main", "volumes": [{"name": "work", "emptyDir": {}}], "containerSet": set});
    sai_lang::json::merge_patch(&mut main, &fields);
    Lab::finished(json!([main]), json!({}))
}

#[test]
fn the_containers_of_a_set_wait_for_their_dependencies() {
    let outputs = json!({"outputs": {"parameters": [{"name": "last", "valueFrom": {"path": "/work/last"}}]}});
    let members: [(&str, &str, &[&str]); 3] = [
        ("last", "sleep 5; cp /work/first /work/last", &["main"]),
        ("main", "sleep 10; test -f /work/first", &["first"]),
        ("first", "sleep 20; echo a > /work/first", &[]),
    ];
    let lab = set(&members, outputs);
    assert_eq!((lab.verdict().0, lab.seconds()), ("Succeeded", 38));
    assert_eq!(lab.node("build").text("outputs.parameters[0].value"), "a");
}

#[test]
fn a_failure_in_a_set_ends_the_other_containers() {
    let members: [(&str, &str, &[&str]); 4] =
        [("a", "exit 3", &[]), ("b", "true", &["a"]), ("c", "true", &["b"]), ("d", "sleep 50", &[])];
    let lab = set(&members, json!({}));
    assert_eq!(lab.phases(["build", "a", "b", "c", "d"]), ["Failed", "Failed", "Error", "Error", "Failed"]);
    assert!(lab.seconds() < 10 && lab.node("d").text("message").contains("exit code 143"));
    assert!(lab.node("c").text("message").ends_with(r#"dependency "b" exited with non-zero code: 3"#));
}

#[test]
fn a_daemon_serves_the_later_steps_and_is_then_ended() {
    let steps = in_turn(&[step("db"), say("use", "{{steps.db.ip}}", json!({})), step("slow")]);
    let run = |script| Lab::finished(json!([steps, sh("db", script, json!({"daemon": true}))]), json!({}));
    for script in ["postgres", "sleep 600"] {
        let lab = run(script);
        assert_eq!((lab.verdict().0, lab.phases(["db"])), ("Succeeded", ["Succeeded"]), "{script}");
        assert!(lab.word("use").starts_with("10.") && lab.seconds() < 60);
        assert!(lab.all("Pod").iter().all(|pod| pod.text("status.phase") != "Running"));
    }
    assert_eq!(run("sleep 10").verdict().0, "Failed");
}
