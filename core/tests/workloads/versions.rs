//! A Deployment in the pictures, the measures and a trial, and how versions with several containers are named.

use sai_core::view::gap::{Link, gaps};
use sai_core::view::measures::Meter;
use sai_core::view::{autoscaler, workloads};
use sai_lang::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, workload};

fn requests(lab: &Lab) -> Vec<(String, u64, u64)> {
    let totals = lab.cluster().traffic.totals_by_version(lab.0.now());
    totals.into_iter().map(|(version, totals)| (version, totals.requests, totals.failed)).collect()
}

fn serving_names(lab: &Lab) -> Vec<String> {
    let mut names: Vec<_> = gaps(lab.cluster()).shown[0].serving.iter().map(|it| it.release.short()).collect();
    names.sort();
    names
}

fn with_sidecar(kind: &str, spec: Value) -> Value {
    let mut object = workload(kind, spec);
    object.set(
        "spec.template.spec.containers",
        json!([{"name": "log", "image": "logs/shipper:3.0"}, {"name": "server", "image": "shop:v1"}]),
    );
    object
}

#[test]
fn a_version_is_named_by_the_container_that_changed_and_fails_by_any() {
    let strategy = json!({"canary": {"steps": [{"setWeight": 50}, {"pause": {}}]}});
    let mut lab = Lab::new(json!({"requestsPerSecond": 10}));
    lab.apply(&with_sidecar("Rollout", json!({"replicas": 2, "strategy": strategy}))).wait(12);
    lab.run("kubectl argo rollouts set image web server=shop:v2").wait(2);
    lab.world(json!({"images": {"shop:v2": {"errorRate": 0.2}, "logs/shipper:3.0": {"errorRate": 0.5}}})).wait(10);
    assert_eq!(serving_names(&lab), ["shop:v1", "shop:v2"]);
    assert_eq!(requests(&lab), [("v1".to_owned(), 170, 25), ("v2".to_owned(), 50, 30)]);
}

#[test]
fn a_sidecar_that_alone_changes_names_the_version() {
    let mut lab = Lab::new(json!({}));
    lab.apply(&with_sidecar("Deployment", json!({"replicas": 2, "minReadySeconds": 10}))).settle();
    lab.run("kubectl set image deployment/web log=logs/shipper:3.1").wait(5);
    assert_eq!(serving_names(&lab), ["shipper:3.0", "shipper:3.1"]);
}

#[test]
fn a_deployment_has_a_gap_a_picture_and_measures() {
    let mut lab = Lab::new(json!({"requestsPerSecond": 10, "images": {"web:bad": {"fault": "CrashLoopBackOff"}}}));
    lab.apply(&workload("Deployment", json!({"replicas": 4, "progressDeadlineSeconds": 30}))).settle();
    let gap = |lab: &Lab| gaps(lab.cluster()).shown.remove(0);
    assert_eq!((gap(&lab).link, gap(&lab).phase.text), (Link::Same, "Healthy".to_owned()));
    let mut meter = Meter::after(&[], lab.cluster());
    lab.run("kubectl set image deployment/web app=web:bad").wait(5);
    assert_eq!((gap(&lab).link, gap(&lab).declared.short()), (Link::Closing, "web:bad".to_owned()));
    meter.observe(lab.settle().cluster());
    assert_eq!((gap(&lab).link, gap(&lab).phase.text), (Link::Apart, "Degraded".to_owned()));
    assert_eq!((meter.measures(lab.cluster()).peak_pods, meter.measures(lab.cluster()).failed_requests), (5, 0));
    let picture = workloads::workloads(lab.cluster()).shown.remove(0);
    let rows: Vec<_> = picture.flow.rows.shown.iter().map(|row| (&*row.role, &*row.tally, row.request_share)).collect();
    assert_eq!(rows, [("새 버전 · 리비전 2", "CrashLoopBackOff 2", 0.0), ("안정 버전 · 리비전 1", "Ready 3", 1.0)]);
    let undo = picture.offers.iter().find(|offer| offer.label == "undo").unwrap();
    assert_eq!(gap(lab.run(&undo.command).settle()).link, Link::Same);
}

#[test]
fn recreate_fails_requests_while_it_has_no_pod() {
    let mut lab = Lab::new(json!({"requestsPerSecond": 10, "podStartSeconds": 6, "podStopSeconds": 4}));
    lab.apply(&workload("Deployment", json!({"strategy": {"type": "Recreate"}}))).settle().wait(10);
    lab.run("kubectl set image deployment/web app=web:v2").wait(60);
    assert_eq!(lab.cluster().traffic.totals(lab.0.now()).failed, 100);
}

#[test]
fn users_of_a_rollout_and_its_deployment_are_counted_once() {
    let mut lab = Lab::new(json!({"requestsPerSecond": 10}));
    let reference = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"});
    lab.apply(&workload("Deployment", json!({"replicas": 3})));
    lab.apply(&workload("Rollout", json!({"template": null, "workloadRef": reference, "strategy": {"canary": {}}})))
        .wait(12);
    assert_eq!(requests(&lab), [("v1".to_owned(), 100, 0)]);
    let [gap] = &gaps(lab.cluster()).shown[..] else { panic!("one gap") };
    assert_eq!((gap.link, gap.serving[0].ready), (Link::Same, 4));
}

#[test]
fn sets_and_autoscalers_have_pictures() {
    let mut lab = Lab::new(json!({"podStartSeconds": 10}));
    lab.apply(&workload("StatefulSet", json!({"replicas": 3})))
        .run("kubectl autoscale statefulset web --min=2 --max=5")
        .settle();
    lab.run("kubectl set image statefulset/web app=web:v2").wait(5);
    let rows = workloads::workloads(lab.cluster()).shown.remove(0).flow.rows.shown;
    let rows: Vec<_> = rows.iter().map(|row| (row.release.short(), &*row.tally)).collect();
    assert_eq!(rows, [("web:v2".to_owned(), "Pending 1"), ("web:v1".to_owned(), "Ready 2")]);
    let picture = autoscaler::autoscalers(lab.cluster()).shown.remove(0);
    assert_eq!(picture.gauges.iter().map(|gauge| &*gauge.value).collect::<Vec<_>>(), ["?", "3개"]);
    assert!(picture.sentence.contains("요청당 CPU 사용량"));
}

fn answers(lab: &mut Lab) -> Vec<String> {
    let printed = lab.try_run("for i in 1 2 3 4 5 6; do curl -s http://web; done | sort -u").printed;
    printed.lines().map(str::to_owned).collect()
}

#[test]
fn a_service_with_affinity_keeps_a_client_on_one_version() {
    let mut lab = Lab::new(json!({}));
    lab.apply(&workload("Deployment", json!({"minReadySeconds": 60}))).run("kubectl expose deployment web --port=80");
    lab.settle().run("kubectl set image deployment/web app=web:v2").wait(5);
    assert_eq!(answers(&mut lab).len(), 2);
    assert_eq!(answers(lab.run(r#"kubectl patch service web -p '{"spec":{"sessionAffinity":"ClientIP"}}'"#)).len(), 1);
}

#[test]
fn a_request_names_the_container_that_changed_and_fails_by_any() {
    let mut lab = Lab::new(json!({"images": {"shop:v2": {"errorRate": 1}}}));
    lab.apply(&with_sidecar("Deployment", json!({"minReadySeconds": 60})))
        .run("kubectl expose deployment web --port=80");
    lab.settle().run("kubectl set image deployment/web server=shop:v2").wait(5);
    assert_eq!(answers(&mut lab), [r#"{"error":"Internal Server Error","version":"v2"}"#, r#"{"version":"v1"}"#]);
}
