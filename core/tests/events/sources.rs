//! How events come about.

use sai_core::korean::Korean;
use serde_json::{Value, json};

use crate::lab::Lab;
use crate::{START_SECONDS, curl, event_bus, plain_sensor, route, source, started, webhooks};

fn reading(key: &str) -> Value {
    let mut sensor = plain_sensor(&["a"]);
    sensor["spec"]["triggers"][0]["template"]["k8s"]["parameters"][0]["src"]["dataKey"] = key.into();
    sensor
}

fn watching(group: &str, resource: &str) -> Value {
    let watched =
        json!({"namespace": "default", "group": group, "version": "v1", "resource": resource, "eventTypes": ["ADD"]});
    source(json!({"resource": {"a": watched}}))
}

#[test]
fn a_webhook_with_a_secret_takes_only_its_token() {
    let (mut lab, mut guarded) = (Lab::new(json!({})), webhooks());
    guarded["spec"]["webhook"]["a"]["authSecret"] = json!({"name": "token", "key": "value"});
    lab.run("kubectl create secret generic token --from-literal value=right");
    lab.apply(&event_bus()).apply(&guarded).apply(&plain_sensor(&["a"])).wait(START_SECONDS);
    for token in ["wrong", "right"] {
        let line = format!("{} -H 'Authorization: Bearer {token}'", curl("a", token));
        assert_eq!(lab.try_run(&line).fails, token == "wrong");
    }
    assert_eq!(lab.wait(1).made(), [json!({"a": "right"})]);
}

#[test]
fn a_push_is_an_event_of_a_github_source() {
    let hook = json!({"repositories": [{"owner": "shop", "names": ["web"]}], "webhook": route("a")});
    let mut lab = started(&source(json!({"github": {"a": hook}})), &reading("body.ref"));
    lab.run("git add .").run("git commit -m one").run("git push");
    assert_eq!(lab.wait(2).made(), [json!({"a": "refs/heads/main"})]);
}

#[test]
fn a_source_that_is_not_simulated_takes_typed_events_and_asks_nothing() {
    let kafka = source(json!({"kafka": {"a": {"url": "kafka:9092", "topic": "releases"}}}));
    let mut lab = started(&kafka, &plain_sensor(&["a"]));
    assert!(lab.try_run("sai event hook z -d '{}'").fails);
    assert!(lab.try_run("sai event hook a -d v1").fails);
    lab.run(r#"sai event hook a -d '{"body": {"tag": "v1"}}'"#);
    assert_eq!(lab.wait(1).made(), [json!({"a": "v1"})]);
    assert!(lab.cluster().questions().is_empty());
}

#[test]
fn a_misnamed_resource_is_told_its_right_name() {
    let cases = [
        ("apps", "deployment", true),
        ("", "deployments", true),
        ("apps", "deployments", false),
        ("example.com", "jobs", false),
    ];
    for (group, resource, is_misnamed) in cases {
        let (mut lab, mut told) = (Lab::new(json!({})), String::new());
        let end = lab.apply(&event_bus()).apply(&watching(group, resource)).0.now() + START_SECONDS;
        while let Some(step) = lab.0.step_until(end) {
            told.extend(step.reasons.iter().map(|reason| reason.korean()));
        }
        assert_eq!(told.contains("그런 리소스가 없습니다"), is_misnamed, "{group} {resource}");
    }
}

#[test]
fn a_resource_that_is_never_stored_says_so() {
    let lab = started(&watching("", "events"), &plain_sensor(&["a"]));
    assert!(lab.cluster().notices.iter().any(|notice| notice.text.starts_with("events 리소스")));
}
