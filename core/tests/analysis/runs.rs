use sai_core::limits;

use super::*;

fn scripted(replies: Value, more: Value) -> Lab {
    let mut lab = Lab::new(json!({"answers": {"q": replies}}));
    lab.analyse(json!({"metrics": [metric("q", more)]}));
    lab
}

#[test]
fn each_limit_ends_the_run_when_it_should() {
    let (good, bad, down) = (json!([0.01]), json!([0.3]), json!("unavailable"));
    let undecided = json!({"failureCondition": "result[0] > 0.5", "inconclusiveLimit": 1});
    for (replies, settings, seconds, phase, reason) in [
        (json!([bad]), json!({"failureLimit": "2"}), 40, "Failed", "실패 3번 > failureLimit 2"),
        (json!([bad]), undecided, 20, "Inconclusive", "판정 보류 2번 > inconclusiveLimit 1"),
        (
            json!([down, good, down]),
            json!({"consecutiveErrorLimit": 1}),
            40,
            "Error",
            "연속 오류 2번 > consecutiveErrorLimit 1",
        ),
        (
            json!([good, bad, good]),
            json!({"failureLimit": 1, "consecutiveSuccessLimit": 2}),
            60,
            "Successful",
            "2번에 이르러",
        ),
        (json!([bad]), json!({"failureLimit": -1, "consecutiveSuccessLimit": 2}), 80, "Failed", "채우지 못해"),
        (json!([good]), json!({"initialDelay": "1m"}), 140, "Successful", "측정 5번을 마치는 동안"),
    ] {
        let mut lab = scripted(replies, with(json!({"interval": "20s", "count": 5}), settings));
        lab.wait(seconds - 1);
        assert_eq!(lab.check("phase"), "Running", "{reason}");
        lab.wait(1);
        assert_eq!(lab.check("phase"), phase, "{reason}");
        assert!(lab.said(reason), "{reason}");
    }
}

#[test]
fn settings_that_break_a_rule_are_an_error() {
    for (settings, message) in [
        (
            json!({"count": 2, "interval": "1s", "failureLimit": 3}),
            "count (2) must be >= failureLimit + consecutiveSuccessLimit (3 + 0) if both >= 0",
        ),
        (json!({"failureLimit": -1}), "failureLimit and consecutiveSuccessLimit cannot both be disabled"),
        (json!({"interval": "30"}), "invalid interval string: time: missing unit in duration \"30\""),
        (json!({"initialDelay": "1d"}), "invalid startDelay string: time: unknown unit \"d\" in duration \"1d\""),
        (json!({"provider": {"prometheus": null}}), "no provider specified"),
    ] {
        let lab = scripted(json!([[0]]), settings);
        assert_eq!(lab.check("phase"), "Error");
        assert_eq!(lab.check("message"), format!("Analysis spec invalid: metrics[0]: {message}"));
    }
}

#[test]
fn one_failed_metric_stops_the_others_at_once() {
    let mut lab = Lab::new(json!({"answers": {"bad": [[0.3]], "good": [[0]]}}));
    let slow = metric("good", json!({"name": "slow", "interval": "1h"}));
    lab.analyse(json!({"metrics": [slow, metric("bad", json!({})), metric("good", json!({"name": "late", "initialDelay": "1h"}))]}));
    assert_eq!(lab.check("phase"), "Failed");
    assert_eq!(lab.check("runSummary"), json!({"count": 3, "successful": 1, "failed": 1}));
}

#[test]
fn retention_trims_the_history_and_not_the_counts() {
    for (asked, kept) in [(0, 10), (3, 3), (1_000_000, limits::MEASUREMENTS_KEPT)] {
        let mut lab = Lab::new(json!({"answers": {"q": [[0]]}}));
        let retention = json!([{"metricName": ".*", "limit": asked}]);
        lab.analyse(json!({"metrics": [metric("q", json!({"interval": "1s"}))], "measurementRetention": retention}));
        lab.wait(119);
        assert_eq!(lab.check("metricResults[0].measurements").items("").len(), kept);
        assert_eq!(lab.check("metricResults[0].count"), 120);
    }
}

#[test]
fn a_secret_fills_an_argument_and_stays_out_of_messages() {
    let mut lab = Lab::new(json!({}));
    let mut spec = json!({
        "args": [{"name": "token", "valueFrom": {"secretKeyRef": {"name": "keys", "key": "token"}}}],
        "metrics": [{"name": "m", "provider": {"web": {"url": "http://checks/?t={{args.token}}"}}}],
    });
    lab.analyse(spec.clone());
    assert_eq!(lab.check("message"), "Unable to resolve metric arguments: secrets \"keys\" not found");
    let mut lab = Lab::new(json!({"answers": {"http://checks/?t=open-sesame": [{}]}}));
    lab.apply(json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "keys"}, "stringData": {"token": "open-sesame"}}));
    lab.analyse(spec.clone());
    assert_eq!(lab.check("phase"), "Successful");
    lab.act(Action::World(json!({"answers": null})));
    lab.run("kubectl delete analysisrun check");
    spec["metrics"][0]["provider"]["web"]["url"] = "checks/?t={{args.token}}".into();
    lab.analyse(spec);
    assert!(lab.check("metricResults[0].measurements[0].message").text("").contains("?t=*****"));
}

#[test]
fn a_finished_run_is_deleted_after_its_time_to_live() {
    let mut lab = Lab::new(json!({"answers": {"q": [[0]]}}));
    lab.analyse(json!({"metrics": [metric("q", json!({}))], "ttlStrategy": {"secondsAfterSuccess": 30}}));
    lab.wait(30);
    assert_eq!(lab.check("phase"), "Successful");
    lab.wait(1);
    assert_eq!(lab.get("AnalysisRun", "check"), Value::Null);
}

#[test]
fn endless_measuring_is_settled_only_when_nothing_will_come_of_it() {
    let every_minute = json!({"interval": "1m"});
    let mut late_failure = vec![json!([0]); 20];
    late_failure.push(json!([1]));
    let hopeless = json!({"interval": "1m", "failureLimit": -1, "consecutiveSuccessLimit": 2});
    assert!(scripted(json!([[0]]), every_minute.clone()).simulator.is_settled());
    assert!(scripted(json!([[1]]), hopeless).simulator.is_settled());
    assert!(!scripted(json!([[1]]), json!({"interval": "1m", "failureLimit": 100})).simulator.is_settled());
    let mut lab = scripted(late_failure.into(), every_minute);
    while !lab.simulator.is_settled() {
        lab.simulator.step();
    }
    assert_eq!(lab.check("phase"), "Failed");
}

#[test]
fn each_background_measurement_is_one_step() {
    let mut lab = Lab::new(json!({"requestsPerSecond": 100}));
    let query = r#"sum(rate(http_requests_total{status="500"}[1d])) or vector(0)"#;
    lab.apply(argo("AnalysisTemplate", "watch", json!({"metrics": [metric(query, json!({"interval": "10s"}))]})));
    lab.update(5, with(paused_at(20), json!({"canary": {"analysis": {"templates": [{"templateName": "watch"}]}}})));
    let before = lab.simulator.steps_taken();
    lab.wait(3600);
    assert_eq!(lab.simulator.steps_taken() - before, 360);
    assert!(lab.simulator.is_settled());
}

#[test]
fn terminate_ends_a_run_with_what_it_has() {
    let mut lab = scripted(json!([[0.3]]), json!({"interval": "1m", "failureLimit": 2}));
    assert_eq!(lab.plugin("terminate analysisrun check"), "analysisRun 'check' terminated\n");
    lab.wait(0);
    assert_eq!((lab.check("phase"), lab.check("message")), (json!("Successful"), json!("Run Terminated")));
}

#[test]
fn a_run_that_is_too_large_is_held() {
    let many: Vec<_> =
        (0..=limits::ANALYSIS_PARTS).map(|number| metric("1", json!({"name": format!("m{number}")}))).collect();
    let long = json!([{"name": "long", "value": "x".repeat(100_000)}]);
    let swollen = metric(&"{{args.long}}".repeat(10_000), json!({}));
    for spec in [json!({"metrics": many}), json!({"args": long, "metrics": [swollen]})] {
        let mut lab = Lab::new(json!({}));
        lab.analyse(spec);
        assert_eq!((lab.check("phase"), lab.check("metricResults")), (json!("Running"), Value::Null));
        assert_eq!(lab.simulator.cluster().questions().len(), 1);
    }
}
