//! What a pod asks of its node and of its neighbours.

use serde_json::{Value, json};

use crate::lab::{Lab, serving};

fn rule(kind: &str, app: &str) -> Value {
    let term = json!({"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": app}}});
    json!({"affinity": {kind: {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}})
}

#[test]
fn a_pod_waits_for_the_neighbour_that_it_requires() {
    let mut lab = Lab::new(json!({}));
    lab.apply(&serving(json!({}), rule("podAffinity", "cache"))).run("kubectl scale deployment web --replicas=2");
    assert_eq!(lab.settle().statuses(), ["Pending"; 2]);
    assert!(lab.warnings()[0].ends_with("didn't match pod affinity rules."));
    assert_eq!(lab.run("kubectl create deployment cache --image=redis").settle().ready(), 3);
    assert_eq!(Lab::new(json!({})).apply(&serving(json!({}), rule("podAffinity", "web"))).settle().ready(), 1);
}

#[test]
fn what_only_the_real_nodes_could_refuse_is_marked_as_assumed() {
    let spread = |key: &str| json!({"topologySpreadConstraints": [{"maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": "DoNotSchedule"}]});
    let folder = |kind: &str| json!({"volumes": [{"name": "a", "hostPath": {"path": "/data", "type": kind}}]});
    let host_port = json!({"ports": [{"containerPort": 80, "hostPort": 80}]});
    for (container, spec, replicas, is_assumed) in [
        (json!({}), rule("podAntiAffinity", "web"), 3, false),
        (json!({}), rule("podAntiAffinity", "web"), 4, true),
        (host_port.clone(), json!({}), 3, false),
        (host_port, json!({}), 4, true),
        (json!({}), spread("kubernetes.io/hostname"), 1, false),
        (json!({}), spread("topology.kubernetes.io/zone"), 1, true),
        (json!({}), folder("DirectoryOrCreate"), 1, false),
        (json!({}), folder("Directory"), 1, true),
        (json!({"imagePullPolicy": "Never"}), json!({}), 1, true),
    ] {
        let mut deployment = serving(container, spec);
        deployment["spec"]["replicas"] = replicas.into();
        let mut lab = Lab::new(json!({}));
        assert_eq!(lab.apply(&deployment).settle().ready(), replicas, "{deployment}");
        assert_eq!(lab.cluster().is_assumed(lab.only("Deployment")), is_assumed, "{deployment}");
    }
}

#[test]
fn what_a_kubelet_or_an_admission_plugin_may_refuse_is_asked_about() {
    for (spec, questions) in [
        (json!({"os": {"name": "linux"}, "priority": 0, "preemptionPolicy": "PreemptLowerPriority"}), 0),
        (json!({"os": {"name": "windows"}}), 1),
        (json!({"priority": 100}), 1),
        (json!({"overhead": {"cpu": "10m"}}), 1),
        (json!({"securityContext": {"sysctls": [{"name": "net.core.somaxconn", "value": "1024"}]}}), 1),
    ] {
        let mut lab = Lab::new(json!({}));
        lab.apply(&serving(json!({}), spec.clone())).settle();
        assert_eq!((lab.cluster().questions().len(), lab.ready()), (questions, 1 - questions), "{spec}");
    }
}
