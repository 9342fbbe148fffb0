use sai_core::action::Action;
use sai_core::controllers::workflow::CONTROLLER;
use sai_lang::json::Json;
use serde_json::json;

use super::{HOUR, Lab, cron_workflow, lab_with, picture, starts};

fn switch(lab: &mut Lab, enabled: bool) -> &mut Lab {
    lab.0.act(Action::Switch { controller: CONTROLLER, enabled });
    lab
}

#[test]
fn a_turn_missed_by_the_controller_starts_late_only_within_a_deadline() {
    for (deadline, expected) in [(None, vec![60]), (Some(20), vec![60]), (Some(21), vec![60, 200])] {
        let mut lab = lab_with(&cron_workflow("true", json!({"startingDeadlineSeconds": deadline})));
        switch(lab.wait(90), false).wait(110);
        assert_eq!(picture(&lab).tally, "최근 차례 3번: 성공 1 · 건너뜀 2");
        assert_eq!(starts(switch(&mut lab, true).wait(20), "Workflow"), expected);
        assert_eq!(picture(&lab).rows[0].detail.contains("20초 늦게 시작"), expected.len() == 2);
    }
}

#[test]
fn forbid_with_a_deadline_starts_the_skipped_turn_once_the_run_is_counted() {
    let spec = json!({"concurrencyPolicy": "Forbid", "startingDeadlineSeconds": 50});
    let mut lab = lab_with(&cron_workflow("sleep 70", spec));
    assert_eq!(starts(lab.wait(125), "Workflow"), [60]);
    assert_eq!(picture(&lab).lanes[1].name, "건너뜀");
    let late = lab.wait(30).all("Workflow")[1];
    assert_eq!(late["metadata"]["annotations"]["workflows.argoproj.io/scheduled-time"], "2026-01-01T00:02:00Z");
}

#[test]
fn a_day_keeps_only_the_history_limits_and_the_picture_counts_all() {
    let mut lab = lab_with(&cron_workflow("true", json!({"schedules": ["0 * * * *", "0,30 * * * *"]})));
    assert_eq!(lab.wait(24 * HOUR + 30).all("Workflow").len(), 3);
    assert_eq!(lab.only("CronWorkflow").int("status.succeeded"), Some(48));
    assert_eq!(picture(&lab).tally, "최근 차례 48번: 성공 48");
}

#[test]
fn when_can_space_the_runs() {
    let when =
        "{{= cronworkflow.lastScheduledTime == nil || (now() - cronworkflow.lastScheduledTime).Seconds() > 120 }}";
    let mut lab = lab_with(&cron_workflow("true", json!({"when": when})));
    assert_eq!(starts(lab.wait(330), "Workflow"), [60, 180, 300]);
}

#[test]
fn a_condition_that_is_not_simulated_is_asked_about_and_its_turn_waits() {
    let when = "{{= now().Weekday().String() == 'Thursday' }}";
    let mut lab = lab_with(&cron_workflow("true", json!({"when": when})));
    assert_eq!((lab.wait(200).cluster().questions().len(), starts(&lab, "Workflow")), (1, vec![]));
    lab.world(json!({"outcomes": {format!("CronWorkflow condition {when}"): "holds"}}));
    assert_eq!(starts(lab.wait(50), "Workflow"), [200, 240]);
}

#[test]
fn a_broken_condition_is_reported_and_starts_nothing() {
    for (spec, kind, failed) in [
        (json!({"stopStrategy": {"expression": "failed >= 3"}}), "SpecError", 0),
        (json!({"when": "{{= cronworkflow.failed < }}"}), "SubmissionError", 2),
    ] {
        let mut lab = lab_with(&cron_workflow("true", spec));
        let status = lab.wait(130).only("CronWorkflow").at("status");
        assert_eq!((status.text("conditions[0].type"), status.int("failed")), (kind, Some(failed)));
        assert!(lab.all("Workflow").is_empty());
    }
}

#[test]
fn an_invalid_schedule_is_silent_until_the_resync_finds_its_template() {
    let valid = cron_workflow("true", json!({}));
    let spec = json!({"workflowSpec": {"templates": null, "entrypoint": null, "workflowTemplateRef": {"name": "job"}}});
    let mut lab = lab_with(&cron_workflow("true", spec));
    assert!(!lab.wait(130).only("CronWorkflow").has("status"));
    assert_eq!(picture(&lab).standing.text, "선언 오류");
    lab.apply(&json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "WorkflowTemplate", "metadata": {"name": "job"},
        "spec": valid.at("spec.workflowSpec")}));
    assert_eq!(starts(lab.wait(1150), "Workflow"), [1260]);
}

#[test]
fn after_an_invalid_edit_the_old_spec_runs_once_more() {
    let mut lab = lab_with(&cron_workflow("true", json!({})));
    lab.wait(10).apply(&cron_workflow("true", json!({"workflowSpec": {"entrypoint": "typo"}})));
    assert_eq!(starts(lab.wait(130), "Workflow"), [60]);
    assert_eq!(lab.only("CronWorkflow").text("status.conditions[0].type"), "SpecError");
}
