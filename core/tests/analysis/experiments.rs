use super::*;

fn experiment(world: Value, spec: Value) -> Lab {
    let mut lab = Lab::new(with(json!({"answers": {"good": [[0]], "bad": [[0], [0.3]]}}), world));
    for (name, count) in [("good", 3), ("bad", 3), ("endless", 0)] {
        let metric = metric(if name == "bad" { "bad" } else { "good" }, json!({"interval": "10s", "count": count}));
        lab.apply(argo("AnalysisTemplate", name, json!({"metrics": [metric]})));
    }
    let template = json!({"name": "new", "selector": {"matchLabels": {"app": "web"}}, "template": pod_template("web:v2"), "service": {}});
    lab.apply(argo("Experiment", "trial", with(json!({"templates": [template]}), spec)));
    lab
}

fn analyses(template: &str, required: bool) -> Value {
    json!([{"name": "a", "templateName": template, "requiredForCompletion": required}])
}

#[test]
fn each_ending_comes_at_its_time() {
    let crashing = json!({"images": {"web:v2": {"fault": "CrashLoopBackOff"}}});
    for (world, spec, seconds, phase, message) in [
        (json!({}), json!({"duration": "1m", "analyses": analyses("endless", false)}), 62, "Successful", ""),
        (
            json!({}),
            json!({"duration": "1m", "analyses": analyses("bad", false)}),
            12,
            "Failed",
            "Metric \"m\" assessed Failed due to failed (1) > failureLimit (0)",
        ),
        (
            json!({}),
            json!({"duration": "1h", "analyses": analyses("good", true)}),
            22,
            "Successful",
            "Required AnalysisRuns completed",
        ),
        (
            json!({}),
            json!({"duration": "5s", "analyses": analyses("good", true)}),
            22,
            "Successful",
            "Required AnalysisRuns completed",
        ),
        (
            crashing,
            json!({"progressDeadlineSeconds": 40}),
            40,
            "Failed",
            "Template 'new' exceeded its progressDeadlineSeconds (40)",
        ),
    ] {
        let mut lab = experiment(world, spec.clone());
        lab.wait(seconds - 1);
        assert!(matches!(lab.get("Experiment", "trial").text("status.phase"), "Pending" | "Running"), "{spec}");
        lab.wait(1);
        let ended = lab.get("Experiment", "trial");
        assert_eq!((ended.text("status.phase"), ended.text("status.message")), (phase, message), "{spec}");
        // The pods' delay starts with the end of the duration, even if a required analysis is still running.
        let released = if spec["duration"] == "5s" { 7 } else { seconds };
        lab.wait(released + 29 - seconds);
        assert_eq!(lab.get("ReplicaSet", "trial-new").int("spec.replicas"), Some(1), "{spec}");
        lab.wait(5);
        assert_eq!(lab.get("ReplicaSet", "trial-new").int("spec.replicas"), Some(0), "{spec}");
        assert!(lab.get("Service", "trial-new").is_null() && lab.simulator.next_time().is_none(), "{spec}");
    }
}

#[test]
fn a_missing_template_is_an_error_before_any_pod_is_ready() {
    let mut lab = experiment(json!({}), json!({"analyses": analyses("typo", false)}));
    lab.wait(0);
    assert_eq!(
        lab.get("Experiment", "trial").text("status.message"),
        "AnalysisTemplate verification failed for analysis 'a': analysistemplate.argoproj.io \"typo\" not found"
    );
}

#[test]
fn without_a_duration_it_runs_until_it_is_terminated() {
    let mut lab = experiment(json!({}), json!({"scaleDownDelaySeconds": 0}));
    lab.wait(3600);
    assert_eq!(
        lab.plugin("list experiments"),
        "NAME        STATUS   DURATION  REMAINING  AGE\ntrial       Running  -         -          60m\n"
    );
    assert!(lab.plugin("get experiment trial").contains("Images:          web:v2 (Σ:new)\n"));
    assert_eq!(
        lab.get("Service", "trial-new").at("spec.selector"),
        lab.get("ReplicaSet", "trial-new").at("metadata.labels")
    );
    lab.plugin("terminate experiment trial");
    lab.wait(0);
    assert_eq!(lab.get("Experiment", "trial").text("status.phase"), "Successful");
    assert_eq!(lab.get("ReplicaSet", "trial-new").int("spec.replicas"), Some(0));
}

#[test]
fn an_experiment_step_measures_its_own_pods_and_aborts_the_rollout() {
    let mut lab = Lab::new(json!({"requestsPerSecond": 30, "images": {"web:v2": {"errorRate": 0.5}}}));
    let query = r#"sum(rate(http_requests_total{status="500",rollouts_pod_template_hash="{{args.hash}}"}[1m]))"#;
    let spec = json!({"args": [{"name": "hash"}], "metrics": [metric(query, json!({"initialDelay": "30s"}))]});
    lab.apply(argo("AnalysisTemplate", "errors", spec));
    let analysis = json!({"name": "a", "templateName": "errors", "args": [{"name": "hash", "value": "{{templates.new.podTemplateHash}}"}]});
    let step = json!({"experiment": {"duration": "5m", "templates": [{"name": "new", "specRef": "canary"}], "analyses": [analysis]}});
    lab.update(2, json!({"canary": {"steps": [step]}}));
    let hash = lab.get("Rollout", "web").text("status.currentPodHash").to_owned();
    let set = lab.get("ReplicaSet", &format!("web-{hash}-2-0-new"));
    assert!(set.label("rollouts-pod-template-hash").is_some_and(|own| own != hash));
    lab.wait(30);
    assert!(lab.get("Rollout", "web").flag("status.abort") && lab.said("실패 1번 > failureLimit 0"));
}
