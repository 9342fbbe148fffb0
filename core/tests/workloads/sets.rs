//! StatefulSets, DaemonSets and claims.

use sai_lang::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, workload};

fn updated(kind: &str, spec: Value) -> Lab {
    let mut lab = Lab::new(json!({"podStartSeconds": 10}));
    lab.apply(&workload(kind, spec)).settle().run(&format!("kubectl set image {kind}/web app=web:v2"));
    lab
}

#[test]
fn a_partition_keeps_the_lower_pods_at_their_revision_even_when_they_are_deleted() {
    let mut lab = updated("StatefulSet", json!({"replicas": 3, "updateStrategy": {"rollingUpdate": {"partition": 2}}}));
    assert_eq!(lab.settle().run("kubectl delete pod web-0").settle().tags(), "v1 v1 v2");
    lab.run(r#"kubectl patch statefulset web -p '{"spec":{"updateStrategy":{"rollingUpdate":{"partition":0}}}}'"#);
    assert_eq!(lab.settle().tags(), "v2 v2 v2");
    assert_eq!(lab.run("kubectl rollout undo statefulset/web").settle().tags(), "v1 v1 v1");
    assert_eq!(lab.all("ControllerRevision").len(), 2);
}

#[test]
fn on_delete_replaces_only_what_somebody_deletes() {
    for kind in ["StatefulSet", "DaemonSet"] {
        let replicas = (kind == "StatefulSet").then_some(3);
        let mut lab = updated(kind, json!({"replicas": replicas, "updateStrategy": {"type": "OnDelete"}}));
        let first = lab.settle().all("Pod")[0].name().to_owned();
        assert_eq!(lab.tags(), "v1 v1 v1");
        assert_eq!(lab.run(&format!("kubectl delete pod {first}")).settle().tags().matches("v2").count(), 1, "{kind}");
    }
}

#[test]
fn parallel_pods_start_together_from_the_first_ordinal() {
    let mut lab = Lab::new(json!({}));
    lab.apply(&workload(
        "StatefulSet",
        json!({"replicas": 2, "podManagementPolicy": "Parallel", "ordinals": {"start": 5}}),
    ))
    .wait(2);
    assert_eq!(
        (lab.all("Pod").iter().map(|pod| pod.name()).collect::<Vec<_>>(), lab.ready()),
        (vec!["web-5", "web-6"], 2)
    );
}

#[test]
fn claims_bind_and_outlive_their_pods_unless_the_policy_says_otherwise() {
    let claim = json!({"metadata": {"name": "data"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}});
    for (policy, after_scaling, after_deleting) in [("Retain", 2, 2), ("Delete", 1, 0)] {
        let retention = json!({"whenScaled": policy, "whenDeleted": policy});
        let spec =
            json!({"replicas": 2, "volumeClaimTemplates": [claim], "persistentVolumeClaimRetentionPolicy": retention});
        let mut lab = Lab::new(json!({}));
        let claims = lab.apply(&workload("StatefulSet", spec)).settle().all("PersistentVolumeClaim");
        assert_eq!(
            claims.iter().map(|it| (it.name(), it.text("status.phase"))).collect::<Vec<_>>(),
            [("data-web-0", "Bound"), ("data-web-1", "Bound")]
        );
        assert_eq!(
            lab.run("kubectl scale statefulset web --replicas=1").settle().all("PersistentVolumeClaim").len(),
            after_scaling
        );
        assert_eq!(
            lab.run("kubectl delete statefulset web").settle().all("PersistentVolumeClaim").len(),
            after_deleting
        );
    }
}

#[test]
fn a_daemon_set_goes_node_by_node() {
    for (rolling, fewest_ready, most_pods) in [
        (json!({}), 2, 3),
        (json!({"maxUnavailable": "50%"}), 1, 3),
        (json!({"maxUnavailable": 0, "maxSurge": 1}), 3, 4),
    ] {
        let mut lab = updated("DaemonSet", json!({"updateStrategy": {"rollingUpdate": rolling}}));
        let (mut ready, mut pods) = (3, 3);
        while lab.0.step().is_some() {
            ready = ready.min(lab.ready());
            pods = pods.max(lab.all("Pod").iter().filter(|pod| !pod.is_terminating()).count());
        }
        assert_eq!((ready, pods, &*lab.tags()), (fewest_ready, most_pods, "v2 v2 v2"), "{rolling}");
        assert_eq!(lab.only("DaemonSet").int("status.updatedNumberScheduled"), Some(3));
    }
}

#[test]
fn a_daemon_set_keeps_to_the_nodes_that_its_template_names() {
    let affinity = |operator: &str| {
        let rule = json!({"key": "kubernetes.io/hostname", "operator": operator, "values": ["node-2"]});
        let terms = json!({"nodeSelectorTerms": [{"matchExpressions": [rule]}]});
        json!({"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}})
    };
    for (pod, count) in [(affinity("In"), 1), (affinity("NotIn"), 2), (json!({"nodeName": "node-2"}), 1)] {
        let mut lab = Lab::new(json!({}));
        lab.apply(&workload("DaemonSet", json!({"template": {"spec": pod}}))).settle();
        assert_eq!(lab.ready(), count, "{pod}");
    }
}

fn surging() -> Value {
    json!({"updateStrategy": {"rollingUpdate": {"maxUnavailable": 0, "maxSurge": 1}}})
}

#[test]
fn only_a_surging_daemon_set_replaces_a_pod_that_is_still_terminating() {
    for (spec, pods) in [(json!({}), 3), (surging(), 6)] {
        let mut lab = Lab::new(json!({"podStopSeconds": 8}));
        lab.apply(&workload("DaemonSet", spec)).settle().run("kubectl delete pod -l app=web --wait=false");
        assert_eq!(lab.wait(1).all("Pod").len(), pods);
        assert_eq!(lab.settle().tags(), "v1 v1 v1");
    }
}

#[test]
fn a_surge_keeps_no_old_pod_that_is_not_ready() {
    let broken = json!({"fault": "ImagePullBackOff"});
    let mut lab = Lab::new(json!({"images": {"web:v1": broken, "web:v2": broken}}));
    lab.apply(&workload("DaemonSet", surging())).settle().run("kubectl set image daemonset/web app=web:v2");
    assert_eq!(lab.settle().tags(), "v2 v2 v2");
}

#[test]
fn a_broken_version_takes_one_node_and_the_next_version_mends_it() {
    let mut lab = updated("DaemonSet", json!({}));
    assert_eq!(lab.world(json!({"images": {"web:v2": {"fault": "ImagePullBackOff"}}})).settle().ready(), 2);
    assert_eq!(lab.run("kubectl set image daemonset/web app=web:v3").settle().tags(), "v3 v3 v3");
}
