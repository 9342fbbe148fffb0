//! The Job controller. The expectations are what Kubernetes 1.34's did.

use sai_lang::json::{Json, merge_patch};
use serde_json::{Value, json};

use crate::lab::Lab;

fn started(world: Value, script: &str, more: Value) -> Lab {
    let container = json!({"name": "a", "image": "busybox", "command": ["sh", "-c", script]});
    let mut spec = json!({"template": {"spec": {"restartPolicy": "Never", "containers": [container]}}});
    merge_patch(&mut spec, &more);
    let mut lab = Lab::new(world);
    lab.apply(&json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "a"}, "spec": spec}));
    lab
}

fn row(lab: &mut Lab) -> String {
    lab.try_run("kubectl get job a --no-headers").printed.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_failed_job_ends_only_when_its_pods_have_gone() {
    let mut lab =
        started(json!({"podStopSeconds": 8}), "sleep 100", json!({"activeDeadlineSeconds": 6, "parallelism": 2}));
    assert_eq!(row(lab.wait(13)), "a FailureTarget 0/1 of 2 13s 13s");
    assert_eq!(["status.failed", "status.terminating"].map(|path| lab.only("Job").int(path)), [Some(2); 2]);
    assert_eq!(row(lab.wait(1)), "a Failed 0/1 of 2 14s 14s");
    assert_eq!(lab.warnings(), ["DeadlineExceeded: Job was active longer than specified deadline"]);
}

#[test]
fn a_deleted_pod_is_a_failure_with_its_back_off() {
    let mut lab = started(json!({}), "sleep 100", json!({}));
    for seconds in [10, 20] {
        lab.wait(5).run("kubectl delete pod -l job-name=a --wait=false");
        assert_eq!((lab.wait(seconds - 1).statuses().len(), lab.wait(1).statuses().len()), (0, 1));
    }
    assert_eq!(lab.only("Job").int("status.failed"), Some(2));
}

#[test]
fn a_job_gets_a_selector_that_no_copy_can_use() {
    let mut lab = started(json!({}), "true", json!({}));
    let mut job = lab.settle().only("Job").clone();
    assert_eq!(job["spec"]["selector"], json!({"matchLabels": {"batch.kubernetes.io/controller-uid": job.uid()}}));
    assert_eq!(job["metadata"]["labels"], lab.only("Pod")["metadata"]["labels"]);
    assert_eq!(lab.try_run("kubectl apply -f a.yaml").printed.trim(), "job.batch/a unchanged");
    job["metadata"] = json!({"name": "b"});
    assert!(lab.write(&job).try_run("kubectl create -f a.yaml").printed.contains("labels[job-name]: Invalid value"));
}

#[test]
fn a_job_is_suspended_resumed_refused_and_cleaned_up() {
    let template = json!({"spec": {"serviceAccountName": "runner"}});
    let spec =
        json!({"suspend": true, "activeDeadlineSeconds": 30, "ttlSecondsAfterFinished": 60, "template": template});
    let mut lab = started(json!({}), "sleep 10", spec);
    assert_eq!(lab.wait(100).only("Job").condition("Suspended").text("reason"), "JobSuspended");
    lab.run(r#"kubectl patch job a -p '{"spec":{"suspend":false}}'"#).wait(5);
    assert_eq!(lab.only("Job").condition("Suspended").text("reason"), "JobResumed");
    assert!(lab.warnings()[0].starts_with("FailedCreate: Error creating: pods \"a-\" is forbidden"));
    lab.run("kubectl create serviceaccount runner").wait(71);
    assert_eq!(lab.only("Job").condition("Complete").text("status"), "True");
    assert_eq!((lab.wait(1).all("Job").len(), lab.all("Pod").len()), (0, 0));
}

#[test]
fn a_lower_parallelism_takes_the_pod_that_is_not_ready() {
    let spec = json!({"completions": 2, "template": {"spec": {"restartPolicy": "OnFailure"}}});
    let mut lab = started(json!({"podStartSeconds": 1, "podStopSeconds": 1}), "sleep 20; exit 1", spec);
    lab.wait(30).run(r#"kubectl patch job a -p '{"spec":{"parallelism":2}}'"#);
    assert_eq!((lab.wait(15).all("Pod").len(), lab.ready()), (2, 1));
    lab.run(r#"kubectl patch job a -p '{"spec":{"parallelism":1}}'"#);
    assert_eq!(lab.wait(3).statuses(), ["Running"]);
}
