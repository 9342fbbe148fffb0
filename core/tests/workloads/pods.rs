//! The kubelet.

use sai_kinds::pod;
use sai_lang::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, serving};

fn script(text: &str) -> Value {
    json!({"image": "busybox", "command": ["sh", "-c", text]})
}

fn named(name: &str, mut container: Value) -> Value {
    container["name"] = name.into();
    container
}

fn started(world: Value, container: Value, spec: Value) -> Lab {
    let mut lab = Lab::new(world);
    lab.apply(&serving(container, spec));
    lab
}

#[test]
fn a_serving_command_that_ends_is_restarted_ever_more_slowly() {
    for text in ["exit 1", "echo done"] {
        let mut lab = started(json!({}), script(text), json!({}));
        // It starts at 2 s, is restarted at once, and then after 10, 20, 40 ... 300 s.
        for (seconds, restarts) in [(2, 1), (9, 1), (1, 2), (20, 3), (40, 4), (80 + 160 + 299, 6), (1, 7)] {
            lab.wait(seconds);
            assert_eq!((pod::most_restarts(lab.only("Pod")), lab.ready()), (restarts, 0), "{text}");
            assert_eq!(lab.statuses(), ["CrashLoopBackOff"]);
        }
        lab.settle();
    }
}

#[test]
fn a_command_that_keeps_running_serves_and_lets_the_cluster_settle() {
    for container in
        [script("sleep 3600"), script("while true; do echo alive; sleep 5; done"), json!({"args": ["--port=80"]})]
    {
        let mut lab = started(json!({}), container.clone(), json!({}));
        lab.settle();
        assert_eq!((lab.ready(), lab.0.now().0), (1, 2), "{container}");
        assert!(lab.cluster().assumptions().all(|assumption| !assumption.is_guess()), "{container}");
    }
}

#[test]
fn init_containers_run_in_order_and_a_broken_one_holds_the_pod() {
    let init = json!([named("a", script("sleep 10")), named("b", script("migrate"))]);
    let mut lab =
        started(json!({"programs": {"migrate": {"exitCodes": [1, 1, 0]}}}), json!({}), json!({"initContainers": init}));
    for (seconds, status) in [(5, "Init:0/2"), (10, "Init:CrashLoopBackOff"), (10, "Running")] {
        assert_eq!(lab.wait(seconds).statuses(), [status]);
    }
    assert_eq!(lab.ready(), 1);
}

#[test]
fn a_native_sidecar_holds_nothing_up_and_counts_towards_readiness() {
    let sidecar = json!({"name": "proxy", "image": "proxy:1", "restartPolicy": "Always"});
    let mut lab = started(json!({}), json!({}), json!({"initContainers": [sidecar]}));
    assert_eq!(lab.settle().ready(), 1);
    lab.world(json!({"images": {"proxy:1": {"fault": "CrashLoopBackOff"}}})).wait(1);
    assert_eq!((lab.ready(), lab.only("Pod").text("status.phase")), (0, "Running"));
}

#[test]
fn probes_and_hooks_put_off_readiness() {
    let probe = |more: Value| {
        let mut probe = json!({"tcpSocket": {"port": 80}});
        sai_lang::json::merge_patch(&mut probe, &more);
        probe
    };
    for (container, seconds) in [
        (json!({"readinessProbe": probe(json!({"initialDelaySeconds": 20}))}), 20),
        (json!({"readinessProbe": probe(json!({"successThreshold": 3, "periodSeconds": 4}))}), 8),
        (
            json!({"startupProbe": probe(json!({"initialDelaySeconds": 30})), "readinessProbe": probe(json!({"initialDelaySeconds": 5}))}),
            30,
        ),
        (json!({"lifecycle": {"postStart": {"exec": {"command": ["sleep", "7"]}}}}), 7),
    ] {
        let mut lab = started(json!({}), container.clone(), json!({}));
        assert_eq!((lab.wait(1 + seconds).ready(), lab.wait(1).ready()), (0, 1), "{container}");
    }
    let misnamed =
        json!({"ports": [{"name": "web", "containerPort": 80}], "readinessProbe": {"httpGet": {"port": "http"}}});
    assert_eq!(started(json!({}), misnamed, json!({})).settle().ready(), 0);
}

#[test]
fn a_deleted_pod_takes_its_hook_and_its_stop_but_no_more_than_its_grace() {
    let sleeping = |seconds: i64| json!({"exec": {"command": ["/bin/sh", "-c", format!("sleep {seconds}")]}});
    for (hook, stop, grace, seconds) in [
        (sleeping(10), 1, 30, 11),
        (json!({"sleep": {"seconds": 5}}), 3, 30, 8),
        (sleeping(20), 20, 25, 25),
        (sleeping(60), 9, 30, 32),
        (Value::Null, 20, 5, 5),
    ] {
        let spec = json!({"terminationGracePeriodSeconds": grace});
        let mut lab = started(json!({"podStopSeconds": stop}), json!({"lifecycle": {"preStop": hook}}), spec);
        lab.settle().run("kubectl scale deployment web --replicas=0");
        assert_eq!(
            (lab.wait(seconds - 1).statuses().len(), lab.wait(1).statuses().len()),
            (1, 0),
            "{hook} {stop} {grace}"
        );
    }
}

#[test]
fn what_no_kubelet_would_start_does_not_start() {
    for (container, spec, status) in [
        (json!({"image": "shop/web:${TAG}"}), json!({}), "InvalidImageName"),
        (
            json!({"securityContext": {"runAsUser": 0}}),
            json!({"securityContext": {"runAsNonRoot": true}}),
            "CreateContainerConfigError",
        ),
        (json!({}), json!({"nodeSelector": {"kubernetes.io/os": "windows"}}), "Pending"),
        (json!({}), json!({"schedulingGates": [{"name": "approval"}]}), "SchedulingGated"),
        (
            json!({"image": "Registry.example.com:5000/web:V1"}),
            json!({"nodeSelector": {"kubernetes.io/os": "linux"}}),
            "Running",
        ),
    ] {
        let mut lab = started(json!({}), container, spec);
        assert_eq!(lab.settle().statuses(), [status]);
        assert!(lab.cluster().questions().is_empty());
    }
}

#[test]
fn a_node_label_that_only_the_learner_knows_is_asked_about() {
    for (answer, ready) in [("exists", 1), ("absent", 0)] {
        let mut lab = started(json!({}), json!({}), json!({"nodeSelector": {"pool": "gpu"}}));
        assert_eq!((lab.settle().cluster().questions().len(), lab.ready()), (1, 0));
        lab.world(json!({"outcomes": {"node label pool=gpu": answer}})).settle();
        assert_eq!((lab.cluster().questions().len(), lab.ready()), (0, ready));
    }
}

#[test]
fn a_relabelled_pod_is_let_go_and_a_cheap_one_is_deleted_first() {
    let mut lab = started(json!({}), json!({}), json!({}));
    let first = lab.settle().only("Pod").name().to_owned();
    lab.run(&format!("kubectl label pod {first} app=debug --overwrite")).settle();
    assert_eq!(lab.all("Pod").iter().filter(|pod| pod.has("metadata.ownerReferences")).count(), 1);
    lab.run(&format!("kubectl annotate pod {first} controller.kubernetes.io/pod-deletion-cost=-5"));
    lab.run(&format!("kubectl label pod {first} app=web --overwrite")).settle();
    assert_ne!(lab.only("Pod").name(), first);
}

#[test]
fn a_probe_that_runs_a_command_goes_by_the_command() {
    let probe = |field: &str, command: Value| json!({field: {"exec": {"command": command}, "periodSeconds": 5}});
    let mut lab = started(
        json!({"programs": {"pg_isready": {"exitCodes": [2]}}}),
        probe("readinessProbe", json!(["pg_isready"])),
        json!({}),
    );
    assert_eq!((lab.settle().statuses(), lab.ready()), (vec!["Running".to_owned()], 0));
    assert_eq!(lab.world(json!({"programs": null})).settle().ready(), 1);

    let mut lab = started(json!({}), probe("livenessProbe", json!(["cat", "/run/alive"])), json!({}));
    assert_eq!(lab.wait(2).cluster().questions().len(), 1);
    lab.world(json!({"outcomes": {"livenessProbe cat /run/alive": "fails"}}));
    assert_eq!([9, 1, 10].map(|seconds| pod::most_restarts(lab.wait(seconds).only("Pod"))), [0, 1, 1]);
    assert_eq!(lab.statuses(), ["CrashLoopBackOff"]);
}

#[test]
fn a_pod_that_a_user_makes_is_pending_from_the_start() {
    assert_eq!(Lab::new(json!({})).run("kubectl run one --image=web:v1").statuses(), ["Pending"]);
}
