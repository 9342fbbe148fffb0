//! Kubernetes Jobs.

use sai_core::step::NoticeKind;
use sai_lang::json::{Json, merge_patch};
use serde_json::{Value, json};

use crate::lab::Lab;

fn started(script: &str, fields: Value) -> Lab {
    let container = json!({"name": "probe", "image": "alpine:3", "command": ["sh", "-c", script]});
    let mut spec = json!({"template": {"spec": {"restartPolicy": "Never", "containers": [container]}}});
    merge_patch(&mut spec, &fields);
    let mut lab = Lab::default();
    lab.apply(&json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "probe"}, "spec": spec}));
    lab
}

/// Why and when the Job ended, and how many pods it leaves. It ends only once a deleted pod has stopped, a second later.
fn ending(mut lab: Lab) -> (String, i64, usize) {
    lab.settle();
    let job = &lab.all("Job")[0];
    let last = job.items("status.conditions").last().unwrap();
    (last.text("reason").to_owned(), last.time("lastTransitionTime").unwrap().0, lab.all("Pod").len())
}

#[test]
fn a_job_ends_by_its_counts_or_its_deadline() {
    let in_place = json!({"backoffLimit": 2, "template": {"spec": {"restartPolicy": "OnFailure"}}});
    for (script, fields, reason, second, pods) in [
        ("sleep 10", json!({"completions": 3, "parallelism": 2}), "CompletionsReached", 24, 3),
        ("exit 1", json!({"backoffLimit": 2}), "BackoffLimitExceeded", 2 + 12 + 22, 3),
        ("exit 1", in_place, "BackoffLimitExceeded", 13, 0),
        (
            "sleep 99",
            json!({"backoffLimit": 0, "template": {"spec": {"activeDeadlineSeconds": 5}}}),
            "BackoffLimitExceeded",
            7,
            1,
        ),
        ("sleep 99", json!({"activeDeadlineSeconds": 20}), "DeadlineExceeded", 21, 0),
    ] {
        assert_eq!(ending(started(script, fields)), (reason.to_owned(), second, pods));
    }
}

#[test]
fn a_deleted_pod_counts_as_a_failure() {
    let mut lab = started("sleep 99", json!({"backoffLimit": 0}));
    lab.wait(5);
    lab.run("kubectl delete pod -l job-name=probe");
    assert_eq!(ending(lab), ("BackoffLimitExceeded".to_owned(), 6, 0));
}

#[test]
fn a_suspended_job_has_no_pod_and_counts_no_failure() {
    let mut lab = started("sleep 10", json!({"backoffLimit": 0}));
    lab.wait(5);
    lab.run(r#"kubectl patch job probe -p '{"spec": {"suspend": true}}'"#);
    lab.wait(20);
    assert!(lab.all("Pod").is_empty());
    lab.run(r#"kubectl patch job probe -p '{"spec": {"suspend": false}}'"#);
    assert_eq!(ending(lab), ("CompletionsReached".to_owned(), 37, 1));
}

#[test]
fn every_container_of_a_pod_counts() {
    let other = |name: &str, script: &str| json!({"name": name, "image": "alpine:3", "command": ["sh", "-c", script]});
    let never = |pod: Value| json!({"backoffLimit": 0, "template": {"spec": pod}});
    let in_place = json!({"restartPolicy": "OnFailure", "initContainers": [other("a", "exit 1")]});
    for (fields, reason, second) in [
        (never(json!({"containers": [other("a", "true"), other("b", "sleep 10")]})), "CompletionsReached", 12),
        (never(json!({"containers": [other("a", "sleep 10"), other("b", "exit 1")]})), "BackoffLimitExceeded", 12),
        (never(json!({"initContainers": [other("a", "sleep 3; exit 1")]})), "BackoffLimitExceeded", 5),
        (json!({"backoffLimit": 2, "template": {"spec": in_place}}), "BackoffLimitExceeded", 13),
    ] {
        let (ended_for, ended_at, _) = ending(started("true", fields.clone()));
        assert_eq!((ended_for.as_str(), ended_at), (reason, second), "{fields}");
    }
}

#[test]
fn a_job_with_an_unsupported_field_waits_past_its_deadline_for_an_answer() {
    let mut lab =
        started("sleep 10", json!({"completionMode": "Indexed", "completions": 1, "activeDeadlineSeconds": 20}));
    lab.wait(100);
    assert!(lab.asks(NoticeKind::Unsupported, "completionMode") && lab.all("Pod").is_empty());
    lab.answer(json!("ignore"));
    assert!(lab.simulator.cluster().is_assumed(&lab.all("Job")[0]));
    assert_eq!(ending(lab), ("CompletionsReached".to_owned(), 112, 1));
}
