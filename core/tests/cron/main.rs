//! CronWorkflow and CronJob, in what the recordings cannot show.

mod commands;
mod jobs;
#[path = "../workloads/lab.rs"]
#[expect(dead_code, reason = "the workloads' tests use the rest")]
mod lab;
mod workflows;

use sai_core::view::schedule::{SchedulePicture, schedules};
use sai_lang::json::{Json, merge_patch};
use sai_lang::time::Time;
use serde_json::{Value, json};

use lab::Lab;

const HOUR: i64 = 3600;

/// Named `nightly`, and due at every minute unless `spec` says otherwise.
fn cron_workflow(script: &str, spec: Value) -> Value {
    let template = json!({"name": "main", "container": {"image": "alpine:3", "command": ["sh", "-c", script]}});
    let mut cron = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "CronWorkflow", "metadata": {"name": "nightly"},
        "spec": {"schedules": ["* * * * *"], "workflowSpec": {"entrypoint": "main", "templates": [template]}}});
    merge_patch(&mut cron["spec"], &spec);
    cron
}

fn cron_job(script: &str, spec: Value) -> Value {
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "a", "image": "alpine:3", "command": ["sh", "-c", script]}]});
    let mut cron = json!({"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": "nightly"},
        "spec": {"schedule": "* * * * *", "jobTemplate": {"spec": {"template": {"spec": pod}}}}});
    merge_patch(&mut cron["spec"], &spec);
    cron
}

fn lab_with(cron: &Value) -> Lab {
    let mut lab = Lab::new(json!({}));
    lab.apply(cron);
    lab
}

/// When each object of a kind that is still there was made, in seconds.
fn starts(lab: &Lab, kind: &str) -> Vec<i64> {
    lab.all(kind)
        .iter()
        .filter_map(|run| Time::parse(run.text("metadata.creationTimestamp")))
        .map(|time| time.0)
        .collect()
}

fn picture(lab: &Lab) -> SchedulePicture {
    schedules(lab.cluster()).shown.remove(0)
}

#[test]
fn without_a_zone_two_at_night_is_eleven_in_seoul() {
    for (zone, hour) in [(Value::Null, 2), (json!("Asia/Seoul"), 17)] {
        let workflow = cron_workflow("true", json!({"schedules": ["0 2 * * *"], "timezone": zone}));
        let job = cron_job("true", json!({"schedule": "0 2 * * *", "timeZone": zone}));
        for (cron, kind) in [(workflow, "Workflow"), (job, "Job")] {
            let mut lab = lab_with(&cron);
            assert_eq!(starts(lab.wait(24 * HOUR), kind), [hour * HOUR]);
            let picture = picture(&lab);
            assert_eq!(picture.zone_warning.is_empty(), !zone.is_null());
            assert_eq!(picture.rows[0].korea, if zone.is_null() { "1월 1일 11:00" } else { "1월 2일 02:00" });
        }
    }
}

#[test]
fn a_schedule_never_keeps_the_cluster_from_being_settled() {
    for (cron, kind) in [(cron_workflow("sleep 200", json!({})), "Workflow"), (cron_job("sleep 200", json!({})), "Job")]
    {
        let mut lab = lab_with(&cron);
        assert_eq!(lab.settle().0.now(), Time(0));
        assert!(lab.wait(70).0.is_settled());
        // The run that was under way is finished, though three more have begun.
        assert!((260..280).contains(&lab.settle().0.now().0), "{}", lab.0.now());
        assert_eq!(lab.all(kind).len(), 4);
        assert_eq!(picture(&lab).tally, "최근 차례 4번: 성공 1 · 실행 중 3");
        assert_eq!(picture(&lab).lanes.iter().filter(|lane| lane.name.ends_with("실행")).count(), 4);
    }
}

#[test]
fn a_run_that_waits_for_an_answer_is_not_replaced_or_joined() {
    let spec = json!({"concurrencyPolicy": "Replace", "jobTemplate": {"spec": {"completionMode": "Indexed", "completions": 1}}});
    let mut lab = lab_with(&cron_job("true", spec));
    assert_eq!(starts(lab.wait(300), "Job"), [60]);
    assert_eq!(picture(&lab).rows[0].detail, "앞선 실행이 답을 기다림");
}
