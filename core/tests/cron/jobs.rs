use serde_json::json;

use super::{Lab, cron_job, lab_with, picture, starts};

#[test]
fn resuming_starts_the_last_missed_turn_unless_its_deadline_has_passed() {
    for (deadline, expected) in [(None, vec![200]), (Some(21), vec![200]), (Some(20), vec![])] {
        let mut lab = lab_with(&cron_job("true", json!({"suspend": true, "startingDeadlineSeconds": deadline})));
        let resume = picture(lab.wait(200)).offers.remove(0).command;
        assert_eq!(picture(&lab).tally, "최근 차례 3번: 건너뜀 3");
        assert_eq!(starts(lab.run(&resume).wait(10), "Job"), expected);
    }
}

#[test]
fn forbid_defers_a_turn_and_replace_deletes_the_job() {
    let mut lab = lab_with(&cron_job("sleep 70", json!({"concurrencyPolicy": "Forbid"})));
    assert!(matches!(starts(lab.wait(150), "Job")[..], [60, 130..140]), "{:?}", starts(&lab, "Job"));
    let mut lab = lab_with(&cron_job("sleep 70", json!({"concurrencyPolicy": "Replace"})));
    assert_eq!(starts(lab.wait(150), "Job"), [120]);
    assert_eq!(picture(&lab).tally, "최근 차례 2번: 교체됨 1 · 실행 중 1");
}

#[test]
fn a_job_made_by_hand_is_not_active() {
    let mut lab = lab_with(&cron_job("sleep 100", json!({"concurrencyPolicy": "Forbid"})));
    assert_eq!(lab.run("kubectl create job now --from=cronjob/nightly").wait(70).all("Job").len(), 2);
    assert!(lab.warnings()[0].starts_with("UnexpectedJob"));
}

#[test]
fn the_api_server_reads_the_schedule_and_the_zone() {
    for (spec, message) in [
        (json!({"schedule": "0 0 9 * * *"}), "expected exactly 5 fields, found 6"),
        (json!({"timeZone": "KST"}), r#"spec.timeZone: Invalid value: "KST": unknown time zone KST"#),
        (json!({"timeZone": ""}), "timeZone must be nil or non-empty string"),
        (json!({"jobTemplate": {"spec": {"selector": {}}}}), "`selector` will be auto-generated"),
    ] {
        let outcome = Lab::new(json!({})).write(&cron_job("true", spec)).try_run("kubectl apply -f a.yaml");
        assert!(outcome.fails && outcome.printed.contains(message), "{}", outcome.printed);
    }
}
