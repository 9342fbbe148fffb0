//! `resource` and `http` templates, which act on the cluster.

use sai_core::action::Action;
use sai_core::step::NoticeKind;
use sai_lang::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, in_turn, manifest, say, spec, step};

fn settings() -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"mode": "fast", "n": "2"}})
}

fn resource(name: &str, action: &str, object: &Value, fields: Value) -> Value {
    let mut template = json!({"name": name, "resource": {"action": action, "manifest": object.to_string()}});
    sai_lang::json::merge_patch(&mut template["resource"], &fields);
    template
}

fn job(script: &str) -> Value {
    let container = json!({"name": "job", "image": "alpine:3", "command": ["sh", "-c", script]});
    let pod = json!({"spec": {"restartPolicy": "Never", "containers": [container]}});
    json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"generateName": "job-"}, "spec": {"backoffLimit": 0, "template": pod}})
}

#[test]
fn a_step_waits_for_its_job_and_ends_as_it_does() {
    let conditions = json!({"successCondition": "status.succeeded > 0", "failureCondition": "status.failed > 0"});
    let run = |script| Lab::finished(json!([resource("main", "create", &job(script), conditions.clone())]), json!({}));
    let lab = run("sleep 22");
    assert_eq!((lab.verdict().0, lab.seconds(), lab.all("Job").len()), ("Succeeded", 28, 1));
    let message = "main: Error (exit code 64): failure condition '{status.failed gt [0]}' evaluated true";
    assert_eq!(run("exit 1").verdict(), ("Failed", message));
}

#[test]
fn conditions_are_label_selectors_over_paths() {
    for (condition, phase) in [
        ("data.mode in (fast, slow), data.n < 3, !data.other, data.n", "Succeeded"),
        ("data.other != x,data.mode==fast", "Succeeded"),
        ("data.mode > 1", "Running"),
        ("data.mode notin (fast)", "Running"),
        ("data.n >= 2", "Failed"),
        ("data.mode == 'fast'", "Failed"),
        ("data.mode == fast && data.n == 2", "Failed"),
    ] {
        let main = resource("main", "create", &settings(), json!({"successCondition": condition}));
        assert_eq!(Lab::finished(json!([main]), json!({})).verdict().0, phase, "{condition}");
    }
}

#[test]
fn an_object_that_goes_while_it_is_awaited_fails_the_step() {
    let main = resource("main", "apply", &settings(), json!({"successCondition": "data.done"}));
    let mut lab = Lab::finished(json!([main]), json!({}));
    lab.run("kubectl delete configmap settings");
    lab.settle();
    assert!(lab.verdict().1.contains("The resource has been deleted"), "{:?}", lab.verdict());
}

#[test]
fn each_action_is_kubectls_and_outputs_are_read_from_the_object() {
    let mut read = resource("read", "get", &settings(), json!({}));
    read["outputs"] = json!({"parameters": [
        {"name": "mode", "valueFrom": {"jsonPath": "{.data.mode}"}},
        {"name": "keys", "valueFrom": {"jqFilter": ".data | keys"}},
    ]});
    let operations = json!([{"op": "replace", "path": "/data/mode", "value": "slow"}]);
    let flags = json!({"mergeStrategy": "json", "flags": ["configmap", "settings"]});
    let word = "{{steps.read.outputs.parameters.mode}} {{steps.read.outputs.parameters.keys}}";
    let templates = json!([
        in_turn(&[step("make"), step("change"), step("read"), say("tell", word, json!({})), step("remove")]),
        resource("make", "create", &settings(), json!({})),
        resource("change", "patch", &operations, flags),
        read,
        resource("remove", "delete", &settings(), json!({})),
    ]);
    let lab = Lab::finished(templates, json!({}));
    assert_eq!((lab.verdict(), lab.word("tell")), (("Succeeded", ""), r#"slow ["mode","n"]"#));
    assert!(lab.all("ConfigMap").is_empty());
}

#[test]
fn kubectls_refusal_is_the_steps_message() {
    let twice = in_turn(&[step("make"), json!({"name": "again", "template": "make"})]);
    let lab = Lab::finished(json!([twice, resource("make", "create", &settings(), json!({}))]), json!({}));
    assert_eq!(lab.phases(["make", "again"]), ["Succeeded", "Failed"]);
    assert!(lab.node("again").text("message").ends_with(r#"configmaps "settings" already exists"#));
}

#[test]
fn an_owned_object_from_an_artifact_or_a_manifest_goes_with_its_workflow() {
    let mut lab =
        Lab::finished(json!([resource("main", "create", &settings(), json!({"setOwnerReference": true}))]), json!({}));
    assert_eq!(lab.all("ConfigMap").len(), 1);
    lab.run("argo delete build");
    lab.settle();
    assert!(lab.all("ConfigMap").is_empty());

    let input = json!({"name": "it", "path": "/tmp/it.yaml", "raw": {"data": settings().to_string()}});
    let from = json!({"action": "create", "manifestFrom": {"artifact": {"name": "it"}}});
    let lab = Lab::finished(json!([{"name": "main", "inputs": {"artifacts": [input]}, "resource": from}]), json!({}));
    assert_eq!((lab.verdict().0, lab.all("ConfigMap").len()), ("Succeeded", 1));
}

fn request(http: Value, error_rate: f64) -> Lab {
    let mut lab = Lab::default();
    lab.act(Action::World(json!({"images": {"web:v1": {"errorRate": error_rate}}})));
    lab.run("kubectl create deployment web --image web:v1");
    lab.run("kubectl expose deployment web --port 80");
    lab.settle();
    lab.apply(&manifest("Workflow", "build", spec(json!([{"name": "main", "http": http}]), json!({}))));
    lab.settle();
    lab
}

#[test]
fn a_request_reaches_a_service_and_its_status_decides() {
    let lab = request(json!({"url": "http://web/"}), 0.0);
    assert_eq!((lab.verdict().0, lab.is_assumed(), lab.node("build").text("type")), ("Succeeded", false, "HTTP"));
    assert!(lab.node("build").text("outputs.result").contains("v1"));
    assert_eq!(
        request(json!({"url": "http://web/"}), 1.0).verdict(),
        ("Failed", "received non-2xx response code: 500")
    );
    let expects_errors = json!({"url": "http://web/", "successCondition": "response.statusCode == 500"});
    assert_eq!([0.0, 1.0].map(|rate| request(expects_errors.clone(), rate).verdict().0 == "Succeeded"), [false, true]);
    let (unknown, outside) = (json!({"url": "http://api.default.svc/"}), json!({"url": "https://api.example.com/"}));
    assert!(request(unknown, 0.0).verdict().1.ends_with("no such host"));
    assert!(request(outside, 0.0).asks(NoticeKind::Unsupported, "api.example.com"));
}
