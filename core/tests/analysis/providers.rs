use super::*;

const FIRST: &str = "metricResults[0].measurements[0]";

fn measured(world: Value, metric: Value) -> (Lab, Value) {
    let mut lab = Lab::new(world);
    lab.analyse(json!({"metrics": [metric]}));
    let measurement = lab.check(FIRST);
    (lab, measurement)
}

fn web(settings: Value, condition: &str) -> Value {
    json!({"name": "m", "successCondition": condition, "provider": {"web": with(json!({"url": "http://checks/health"}), settings)}})
}

#[test]
fn prometheus_errors_are_the_real_ones() {
    let unclosed = "bad_data: invalid parameter \"query\": 1:7: parse error: unclosed left parenthesis";
    for (world, metric, message) in [
        (json!({}), metric("sum(up", json!({})), unclosed),
        (json!({"metricsOutage": true}), metric("vector(0)", json!({})), "server_error: server error: 503"),
        (
            json!({}),
            metric("1", json!({"provider": {"prometheus": {"address": "prometheus:9090"}}})),
            "prometheus address is not is url format",
        ),
    ] {
        assert_eq!(measured(world, metric).1.text("message"), message);
    }
}

#[test]
fn a_rewritten_script_starts_from_its_top() {
    let (mut lab, _) = measured(json!({"answers": {"q": [[0], [0]]}}), metric("q", json!({"interval": "10s"})));
    lab.act(Action::World(json!({"answers": {"q": [[0.3], [0]]}})));
    lab.wait(10);
    assert_eq!(lab.check("phase"), "Failed");
}

#[test]
fn the_web_provider_reads_the_first_match_of_its_path() {
    let body = json!({"data": {"ok": true, "scores": [1.0, 0.5]}});
    for (reply, settings, condition, phase, shown) in [
        (&body, json!({"jsonPath": "{$.data.scores[*]}"}), "result == 1", "Successful", "1"),
        (&body, json!({}), "!result.data.ok", "Failed", r#"{"data":{"ok":true,"scores":[1,0.5]}}"#),
        (
            &body,
            json!({"jsonPath": "{$.date.ok}"}),
            "result",
            "Error",
            "Could not find JSONPath in body: date is not found",
        ),
        (&body, json!({"jsonPath": "$.data.ok"}), "result", "Error", "expected bool, but got string"),
        (
            &body,
            json!({"body": "x"}),
            "true",
            "Error",
            "Body/JSONBody can only be used with POST or PUT WebMetric Method types",
        ),
        (&json!("unavailable"), json!({}), "true", "Error", "received non 2xx response code: 503"),
        (&json!("<html>"), json!({}), "false", "Successful", "<html>"),
    ] {
        let (_, measurement) =
            measured(json!({"answers": {"http://checks/health": [reply]}}), web(settings, condition));
        let field = if phase == "Error" { "message" } else { "value" };
        assert_eq!((measurement.text("phase"), measurement.text(field)), (phase, shown));
    }
}

fn job(script: &str, more: Value) -> Value {
    let container = json!({"name": "probe", "image": "alpine:3", "command": ["sh", "-c", script]});
    let spec = json!({"backoffLimit": 0, "template": {"spec": {"restartPolicy": "Never", "containers": [container]}}});
    with(json!({"name": "m", "provider": {"job": {"spec": spec}}}), more)
}

#[test]
fn endless_jobs_are_collected_and_leave_the_cluster_settled() {
    let (mut lab, _) = measured(json!({}), job("exit 0", json!({"interval": "10s"})));
    lab.wait(300);
    assert!(lab.check("metricResults[0].successful").as_i64() > Some(15));
    assert_eq!(lab.simulator.cluster().store.list("Job", "default").len(), 10);
    assert!(lab.simulator.is_settled());
}

#[test]
fn a_deleted_job_is_an_error_and_is_tried_again() {
    let (mut lab, measurement) = measured(json!({}), job("sleep 20", json!({})));
    lab.run(&format!("kubectl delete job {}", measurement.text("metadata.job-name")));
    lab.wait(60);
    assert_eq!((lab.check("metricResults[0].error"), lab.check("phase")), (json!(1), json!("Successful")));
}

#[test]
fn a_verdict_that_rests_on_an_unknown_program_is_marked() {
    for (script, is_marked) in [("curl http://web", true), ("exit 0", false)] {
        let (mut lab, _) = measured(json!({}), job(script, json!({})));
        lab.wait(60);
        assert_eq!((lab.check("phase"), lab.said("가정에 따른 결과")), (json!("Successful"), is_marked));
    }
}

#[test]
fn graphite_and_influxdb_take_an_empty_result_for_an_error() {
    for (provider, message) in [("graphite", "no values found"), ("influxdb", "no results returned from flux query")] {
        let metric =
            json!({"name": "m", "successCondition": "len(result) == 0", "provider": {provider: {"query": "q"}}});
        let (_, measurement) = measured(json!({"answers": {"q": [[]]}}), metric);
        assert_eq!((measurement.text("phase"), measurement.text("message")), ("Error", message));
    }
}
