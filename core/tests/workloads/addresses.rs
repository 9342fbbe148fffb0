//! The names and addresses by which a request reaches a pod.

use serde_json::{Value, json};

use crate::lab::{Lab, workload};

fn service(name: &str, spec: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec})
}

fn version_at(lab: &mut Lab, address: &str) -> String {
    lab.try_run(&format!("curl -s {address} | jq -r .version")).printed.trim().to_owned()
}

#[test]
fn a_cluster_ip_a_pod_ip_and_an_external_name_all_lead_to_the_pod() {
    let mut lab = Lab::new(json!({}));
    lab.apply(&workload("Deployment", json!({}))).run("kubectl expose deployment web --port=80").settle();
    lab.apply(&service("alias", json!({"type": "ExternalName", "externalName": "web.default.svc.cluster.local"})));
    for address in [
        "$(kubectl get service web -o jsonpath='{.spec.clusterIP}')",
        "$(kubectl get pods -o jsonpath='{.items[0].status.podIP}'):8080",
        "alias",
    ] {
        assert_eq!(version_at(&mut lab, address), "v1", "{address}");
    }
}

#[test]
fn a_headless_service_gives_each_pod_of_a_stateful_set_a_name() {
    let mut lab = Lab::new(json!({}));
    let strategy = json!({"type": "RollingUpdate", "rollingUpdate": {"partition": 1}});
    lab.apply(&service("web", json!({"clusterIP": "None", "selector": {"app": "web"}})));
    lab.apply(&workload("StatefulSet", json!({"replicas": 2, "serviceName": "web", "updateStrategy": strategy})));
    assert_eq!(version_at(lab.settle(), "web:8080"), "v1");
    lab.run("kubectl set image statefulset/web app=web:v2").settle();
    assert_eq!(version_at(&mut lab, "web-0.web"), "v1");
    assert_eq!(version_at(&mut lab, "web-1.web.default.svc.cluster.local"), "v2");
    assert!(lab.try_run("curl web-2.web").printed.contains("Could not resolve host"));
}

#[test]
fn the_time_of_a_request_is_said_to_be_made_up() {
    let mut lab = Lab::new(json!({}));
    lab.apply(&workload("Deployment", json!({}))).run("kubectl expose deployment web --port=80").settle();
    assert!(lab.try_run("curl -s -w '%{time_total}' web").help.contains("latencyMs"));
}
