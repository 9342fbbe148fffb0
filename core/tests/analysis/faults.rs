//! Faults that hang on a pod's configuration or on its age.

use super::metrics::assert_gives;
use super::*;

const FAILURES: &str = r#"sum(rate(http_requests_total{status="500"}[30s])) or vector(0)"#;
const LATENCY: &str =
    "sum(rate(http_request_duration_seconds_sum[20s])) / sum(rate(http_request_duration_seconds_count[20s]))";

fn with_faults(faults: Value) -> Lab {
    Lab::new(json!({"requestsPerSecond": 100, "faults": faults}))
}

/// A Rollout whose container has these fields too.
fn configured(replicas: i64, strategy: Value, field: &str, value: Value) -> Value {
    let mut manifest = rollout(replicas, strategy);
    manifest["spec"]["template"]["spec"]["containers"][0][field] = value;
    manifest
}

#[test]
fn a_release_that_changes_only_a_variable_fails_in_its_own_pods() {
    let mut lab = with_faults(json!({"pool": {"env": {"DB_POOL": 1}, "errorRate": 0.5}}));
    for (pool, failures) in [("50", 0.0), ("1", 10.0)] {
        lab.apply(configured(5, paused_at(20), "env", json!([{"name": "DB_POOL", "value": pool}])));
        lab.wait(120);
        assert_gives(&mut lab, FAILURES, &[failures]);
    }
}

#[test]
fn an_edited_config_map_reaches_only_the_pods_that_start_after_it() {
    let settings = |pool: &str| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"POOL": pool}});
    for key in ["env", "configMap"] {
        let mut lab = with_faults(json!({"pool": {key: {"POOL": "1"}, "errorRate": 0.5}}));
        lab.apply(settings("50"));
        lab.apply(configured(2, json!({"canary": {}}), "envFrom", json!([{"configMapRef": {"name": "settings"}}])));
        lab.wait(10);
        lab.apply(settings("1"));
        lab.wait(120);
        assert_gives(&mut lab, FAILURES, &[0.0]);
        lab.plugin("restart web");
        lab.wait(120);
        assert_gives(&mut lab, FAILURES, &[50.0]);
    }
}

#[test]
fn a_pod_is_slow_while_young_and_fails_when_old() {
    let cold = json!({"untilAgeSeconds": 60, "latencyMs": 500});
    let mut lab = with_faults(json!({"cold": cold, "late": {"fromAgeSeconds": 600, "errorRate": 0.5}}));
    lab.apply(rollout(2, json!({"canary": {}})));
    for (seconds, latency, failures) in [(40, 0.5, 0.0), (260, 0.05, 0.0), (400, 0.05, 50.0)] {
        lab.wait(seconds);
        assert_gives(&mut lab, LATENCY, &[latency]);
        assert_gives(&mut lab, FAILURES, &[failures]);
    }
}

#[test]
fn a_fault_that_cannot_be_simulated_is_refused() {
    for fault in [
        json!({"fromAgeSeconds": 60, "untilAgeSeconds": 60, "errorRate": 1}),
        json!({"fromAgeSeconds": 60, "fault": "CrashLoopBackOff"}),
        json!({"fault": "ImagePullBackOff"}),
    ] {
        assert!(World::new(&json!({"faults": {"bad": fault}})).is_err(), "{fault}");
    }
}
