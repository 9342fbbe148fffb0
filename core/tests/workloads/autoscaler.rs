//! The HorizontalPodAutoscaler over longer times than the recordings have.

use sai_lang::json::{Json, merge_patch};
use serde_json::{Value, json};

use crate::lab::{Lab, serving};

/// Each pod requests 100m and is meant to use half of it, so 50 requests a second are one pod's worth.
fn scaled(replicas: i64, rate: i64, more: Value) -> Lab {
    let mut deployment = serving(json!({"resources": {"requests": {"cpu": "100m"}}}), json!({}));
    deployment.set("spec.replicas", replicas);
    let mut spec = json!({"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}, "maxReplicas": 20,
        "metrics": [cpu()]});
    merge_patch(&mut spec, &more);
    let mut lab = Lab::new(json!({"requestsPerSecond": rate, "cpuMillisPerRequest": 1}));
    lab.apply(&deployment);
    lab.apply(&json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": "web"}, "spec": spec}));
    lab
}

fn cpu() -> Value {
    json!({"type": "Resource", "resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 50}}})
}

/// The replicas after each of these waits.
fn sizes<const N: usize>(lab: &mut Lab, waits: [i64; N]) -> [i64; N] {
    waits.map(|seconds| lab.wait(seconds).only("Deployment").int("spec.replicas").unwrap())
}

#[test]
fn without_behavior_it_doubles_at_most_and_comes_down_after_five_quiet_minutes() {
    let mut lab = scaled(1, 800, json!({}));
    assert_eq!(sizes(&mut lab, [14, 1, 15, 15, 15]), [1, 4, 8, 16, 16]);
    let steps = lab.settle().0.steps_taken();
    lab.wait(3_000 - lab.0.now().0);
    assert!(lab.0.steps_taken() <= steps + 1, "a steady autoscaler takes no steps");
    lab.wait(5).world(json!({"requestsPerSecond": 96}));
    assert_eq!(sizes(&mut lab, [294, 1]), [16, 2]);
}

#[test]
fn policies_limit_each_period() {
    let policy = |unit: &str, value: i64| json!({"type": unit, "value": value, "periodSeconds": 60});
    let both = json!([policy("Pods", 1), policy("Percent", 50)]);
    for (start, rate, behavior, expected) in [
        (4, 900, json!({"scaleUp": {"policies": both}}), [6, 6, 9, 14]),
        (4, 900, json!({"scaleUp": {"policies": both, "selectPolicy": "Min"}}), [5, 5, 6, 7]),
        (4, 400, json!({"scaleUp": {"stabilizationWindowSeconds": 60}}), [4, 4, 8, 8]),
        (12, 48, json!({"scaleDown": {"policies": both, "stabilizationWindowSeconds": 0}}), [6, 6, 3, 1]),
        (12, 48, json!({"scaleDown": {"selectPolicy": "Disabled", "stabilizationWindowSeconds": 0}}), [12; 4]),
    ] {
        let mut lab = scaled(start, rate, json!({"behavior": behavior}));
        assert_eq!(sizes(&mut lab, [15, 45, 15, 60]), expected, "{behavior}");
        lab.settle();
    }
}

#[test]
fn another_metric_is_asked_about_and_one_that_cannot_be_read_forbids_scaling_down() {
    let memory = json!({"type": "Resource", "resource": {"name": "memory", "target": {"type": "Utilization", "averageUtilization": 70}}});
    for (answer, rate, replicas) in
        [("low", 96, 2), ("onTarget", 96, 4), ("unavailable", 96, 4), ("unavailable", 300, 6)]
    {
        let mut lab = scaled(4, rate, json!({"metrics": [cpu(), memory]}));
        assert_eq!((lab.settle().cluster().questions().len(), sizes(&mut lab, [600])), (1, [4]));
        lab.world(json!({"outcomes": {"HorizontalPodAutoscaler/web Resource metric memory": answer}})).settle();
        assert_eq!(sizes(&mut lab, [0]), [replicas], "{answer}");
    }
}

#[test]
fn it_says_why_it_cannot_work() {
    let reasons = |lab: &mut Lab| {
        let conditions = lab.settle().all("HorizontalPodAutoscaler")[0].items("status.conditions").to_vec();
        conditions
            .iter()
            .filter(|it| it.text("status") == "False")
            .map(|it| it.text("reason").to_owned())
            .next()
            .unwrap()
    };
    assert_eq!(reasons(&mut scaled(0, 100, json!({}))), "ScalingDisabled");
    assert_eq!(reasons(&mut scaled(2, 100, json!({"scaleTargetRef": {"name": "wed"}}))), "FailedGetScale");
    assert_eq!(
        reasons(scaled(2, 100, json!({})).world(json!({"cpuMillisPerRequest": null}))),
        "FailedGetResourceMetric"
    );
    assert_eq!(
        reasons(scaled(2, 100, json!({})).run("kubectl autoscale deployment web --name=second --max=3")),
        "AmbiguousSelector"
    );
}

#[test]
fn a_request_of_the_whole_pod_goes_before_its_containers() {
    let mut lab = scaled(2, 200, json!({}));
    lab.run(
        r#"kubectl patch deployment web -p '{"spec":{"template":{"spec":{"resources":{"requests":{"cpu":"200m"}}}}}}'"#,
    );
    assert_eq!(sizes(&mut lab, [60]), [2]);
}

#[test]
fn version_1_is_simulated_whole() {
    let mut lab = scaled(2, 200, json!({}));
    let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"});
    let spec = json!({"scaleTargetRef": target, "maxReplicas": 20, "targetCPUUtilizationPercentage": 25});
    lab.run("kubectl delete hpa web");
    lab.apply(&json!({"apiVersion": "autoscaling/v1", "kind": "HorizontalPodAutoscaler", "metadata": {"name": "web"}, "spec": spec}));
    assert_eq!((sizes(&mut lab, [60]), lab.cluster().notices.len()), ([8], 0));
}
