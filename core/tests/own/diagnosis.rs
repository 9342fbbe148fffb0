use sai_core::diagnosis::{Diagnosis, Examination, Future};
use sai_core::dump::without_secrets;
use sai_core::scenario::Scenario;
use sai_core::world::World;
use sai_lang::json::Json;
use sai_lang::yaml;
use serde_json::{Value, json};

use crate::read;

/// The objects in a recording's dump.
fn dumped(recording: &str) -> Vec<Value> {
    let scenario = Scenario::parse(&read(&format!("recordings/resume/{recording}.yaml"))).unwrap();
    yaml::parse(&scenario.files["dump.yaml"]).unwrap()[0].value.items("items").to_vec()
}

fn without(kind: &str, recording: &str) -> Vec<Value> {
    dumped(recording).into_iter().filter(|object| object.kind() != kind).collect()
}

fn list(objects: &[Value]) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": objects})
}

fn examine(objects: &[Value]) -> Diagnosis {
    let mut examination =
        Examination::new("dump.yaml", &yaml::to_string(&list(objects)), None, World::default()).unwrap();
    while examination.advance() {}
    examination.diagnosis
}

fn future<'a>(diagnosis: &'a Diagnosis, name: &str) -> &'a Future {
    diagnosis.subjects[0].futures.iter().find(|future| future.name == name).unwrap()
}

#[test]
fn each_way_out_of_a_pause_has_its_own_story() {
    let diagnosis = examine(&dumped("paused"));
    assert!(diagnosis.lacks.is_empty());
    for (name, outcome, words) in [
        ("wait", "Paused", "아무것도 바뀌지 않습니다. 4단계 중 2번째"),
        ("retry", "Paused", "아무것도 바뀌지 않습니다"),
        ("promote", "Paused", "4단계 중 4번째"),
        ("abort", "Degraded", "Degraded 상태가 됩니다"),
        ("undo", "Healthy", "선언된 버전은 web:v1"),
    ] {
        let future = future(&diagnosis, name);
        assert!(future.outcome == outcome && future.story.contains(words), "{name}: {}", future.story);
    }
}

#[test]
fn each_lack_comes_with_its_command() {
    for (kind, recording, plural) in [
        ("Pod", "paused", "pods"),
        ("ReplicaSet", "paused", "replicasets"),
        ("ReplicaSet", "deployment", "replicasets"),
        ("AnalysisRun", "inconclusive", "analysisruns"),
        ("AnalysisTemplate", "inconclusive", "analysistemplates"),
    ] {
        let lacks = examine(&without(kind, recording)).lacks;
        assert!(
            lacks.iter().any(|lack| lack.contains(&format!("`kubectl get {plural} -n default -o yaml`"))),
            "{kind}: {lacks:?}"
        );
    }
}

#[test]
fn what_the_real_cluster_lacks_too_is_not_made_up() {
    let mut objects = dumped("paused");
    objects[0].set("spec.strategy.canary.canaryService", "web-canary");
    objects[0].set("status.phase", "Degraded");
    objects[0].set("status.message", r#"InvalidSpec: Invalid value: "web-canary": service "web-canary" not found"#);
    let diagnosis = examine(&objects);
    assert!(diagnosis.lacks.is_empty() && future(&diagnosis, "wait").outcome == "Degraded");
}

#[test]
fn pods_that_the_real_cluster_refuses_are_not_let_in() {
    let mut objects = dumped("paused");
    let refusal = json!([{"type": "ReplicaFailure", "status": "True", "message": "serviceaccount \"web\" not found"}]);
    objects.iter_mut().find(|object| object.kind() == "ReplicaSet").unwrap().set("status.conditions", refusal);
    let diagnosis = examine(&objects);
    assert!(diagnosis.lacks[0].contains("serviceaccount") && future(&diagnosis, "wait").outcome == "unknown");
}

#[test]
fn nothing_is_foretold_without_the_replica_sets() {
    assert!(examine(&without("ReplicaSet", "paused")).subjects[0].futures.is_empty());
}

#[test]
fn a_pod_that_was_left_out_is_not_taken_for_lost() {
    let mut objects = dumped("paused");
    let is_old_pod = |object: &Value| object.kind() == "Pod" && object.text("spec.containers[0].image") == "web:v1";
    let place = objects.iter().position(is_old_pod).unwrap();
    objects.remove(place);
    let diagnosis = examine(&objects);
    assert_eq!(diagnosis.lacks.len(), 1);
    assert!(future(&diagnosis, "wait").story.starts_with("아무것도 바뀌지 않습니다"));
}

#[test]
fn the_trouble_of_a_pod_that_is_not_in_the_dump_is_not_guessed() {
    let waiting = |objects: &[Value]| examine(objects).subjects[0].waiting.join(" ");
    assert!(waiting(&dumped("bad-image")).contains("ImagePullBackOff"));
    assert!(waiting(&without("Pod", "bad-image")).contains("이유는 알 수 없습니다"));
}

#[test]
fn a_secrets_values_are_in_no_text_that_is_kept() {
    let applied =
        json!({"kubectl.kubernetes.io/last-applied-configuration": r#"{"stringData":{"password":"hunter2"}}"#});
    let metadata = json!({"name": "keys", "namespace": "default", "uid": "1-2-3", "annotations": applied});
    let secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"password": "aHVudGVyMg=="}});
    let is_clean = |text: &str| text.contains("password") && !text.contains("hunter2") && !text.contains("aHVudGVyMg");
    let objects = [dumped("paused"), vec![secret.clone()]].concat();
    for text in [yaml::to_string(&secret), yaml::to_string(&list(&objects)), list(&objects).to_string()] {
        assert!(is_clean(&without_secrets(&text).unwrap().unwrap()));
    }
    let diagnosis = examine(&objects);
    assert!(
        is_clean(&diagnosis.start.files["dump.yaml"])
            && is_clean(&future(&diagnosis, "undo").scenario.files["dump.yaml"])
    );
    let refusal = without_secrets(&format!("{}cut: \"", yaml::to_string(&list(&objects)))).unwrap_err();
    assert!(!refusal.contains("hunter2"));
}
