//! The world's entries and keys.

use sai_core::action::Action;
use sai_core::cluster::Basis;
use sai_core::cluster::unmatched::unmatched;
use sai_core::korean::Korean;
use sai_core::world::World;
use sai_kinds::pod;
use sai_lang::json::Json;
use serde_json::json;

use crate::Run;

const APPLY: &str = "[run: kubectl apply -f deploy/check.yaml -f deploy/web.yaml, settle: true]";

#[test]
fn an_image_that_no_pod_has_is_pointed_out_with_the_name_that_was_meant() {
    for (entry, meant) in [
        ("web:v1", Some("registry:5000/shop/web:v1")),
        ("web:v2", Some("registry:5000/shop/web:v2")),
        ("registry:5000/shop/web", Some("registry:5000/shop/web:v1")),
        ("registry:5000/shop/web:1", Some("registry:5000/shop/web:v1")),
        ("registry:5000/shop/wbe:v1", Some("registry:5000/shop/web:v1")),
        ("registry:5000/shop/web:v3", None),
        ("postgres:v1", None),
    ] {
        let mut run = Run::shop();
        run.0.act(Action::World(json!({"images": {"web:v2": null}})));
        run.0.act(Action::World(json!({"images": {entry: {"errorRate": 1}}})));
        run.edit("deploy/web.yaml", "web:v1", "registry:5000/shop/web:v1").steps(APPLY);
        let [found] = &unmatched(run.0.cluster())[..] else { panic!("{entry}") };
        assert_eq!((found.entry.name(), found.meant.as_deref()), (entry, meant));
    }
}

#[test]
fn an_answer_for_a_query_that_is_spelt_otherwise_is_pointed_out() {
    let query = r#"sum(rate(http_requests_total{status="500"}[15s])) or vector(0)"#;
    let mut run = Run::shop();
    run.0.act(Action::World(json!({"answers": {query.replace("15s", "1m"): [[0]]}})));
    run.steps(APPLY).steps("[run: 'kubectl argo rollouts set image web app=web:v2', settle: true]");
    let [found] = &unmatched(run.0.cluster())[..] else { panic!("one entry") };
    assert!(found.korean().contains(&format!("혹시 `{query}` 아닌가요?")), "{found:?}");
}

#[test]
fn a_learner_reads_no_key_of_the_world() {
    let change =
        Action::World(json!({"requestsPerSecond": 50, "images": {"web:v2": {"errorRate": 0.07}}, "onCall": true}));
    assert_eq!(change.korean(), "환경을 바꿨습니다: `web:v2` 이미지의 오류율 7%, 당직 스크립트 켬, 초당 요청 50건");
    let refusal = World::default().patched_by_form(&json!({"requestsPerSecond": "many"})).unwrap_err();
    assert!(refusal.contains("many") && !refusal.contains("requestsPerSecond"), "{refusal}");
}

/// Stored commands name pods. An object that is built in, or made up under `assumeMissing`, must take no number from
/// the counter that these names come from.
#[test]
fn generated_names_are_those_of_the_first_release() {
    for (assumes_missing, namespace) in [(false, "default"), (true, "shop")] {
        let mut run = Run::shop();
        run.0.act(Action::World(json!({"assumeMissing": assumes_missing})));
        let settings = "image: web:v1\n        envFrom: [{configMapRef: {name: absent}}]";
        run.edit("deploy/web.yaml", "image: web:v1", settings);
        run.steps(&format!(
            "[run: kubectl apply -n {namespace} -f deploy/check.yaml -f deploy/web.yaml, settle: true]"
        ));
        let pods: Vec<_> = run.0.cluster().store.of_kind("Pod").map(|pod| pod.name()).collect();
        assert_eq!(pods, ["web-5f6b5b5d8c-458lx", "web-5f6b5b5d8c-7wppn", "web-5f6b5b5d8c-8c9sz"]);
    }
}

#[test]
fn a_program_that_no_container_runs_is_pointed_out() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {restartPolicy: Never, \
               containers: [{name: a, image: a, command: [sh, -c, 'fetch && migrate']}]}}";
    let mut run = Run::shop();
    run.0.act(Action::World(json!({"images": null, "programs": {"fetch": {}, "migrat": {"exitCodes": [1]}}})));
    run.0.act(Action::Write { file: "a.yaml".into(), text: pod.into() });
    run.steps("[run: kubectl apply -f a.yaml, settle: true]");
    let [found] = &unmatched(run.0.cluster())[..] else { panic!("one entry") };
    assert_eq!((found.entry.name(), found.meant.as_deref()), ("migrat", Some("migrate")));
}

#[test]
fn a_serving_pod_waits_for_its_init_containers_and_its_commands_are_assumed() {
    let init = "[{name: first, image: a}, {name: migrate, image: m, command: [migrate]}]";
    let spec = format!("{{initContainers: {init}, containers: [{{name: app, image: a, args: [serve]}}]}}");
    let text = format!("{{apiVersion: v1, kind: Pod, metadata: {{name: p}}, spec: {spec}}}");
    let mut run = Run::shop();
    run.0.act(Action::Write { file: "pod.yaml".into(), text });
    for (fault, status, assumed) in [
        (Some("ImagePullBackOff"), "Init:ImagePullBackOff", 0),
        (Some("CrashLoopBackOff"), "Init:CrashLoopBackOff", 0),
        (None, "Running", 2),
        (Some("CrashLoopBackOff"), "Running", 2),
    ] {
        run.0.act(Action::World(json!({"images": {"m": {"fault": fault}}})));
        let pod = run.steps("[run: kubectl apply -f pod.yaml, settle: true]").only("Pod");
        assert_eq!((pod::status(&pod).as_str(), pod::is_serving(&pod)), (status, status == "Running"));
        assert_eq!(run.0.cluster().assumptions().filter(|one| one.basis == Basis::Serving).count(), assumed);
    }
}

#[test]
fn a_timed_event_runs_once_and_counts_from_when_the_world_names_it() {
    use sai_core::simulator::Simulator;
    use sai_lang::time::Time;

    let event = |seconds: i64, name: &str| json!({"events": {name: {"afterSeconds": seconds, "say": "CI가 만듭니다.", "run": format!("kubectl create configmap {name}")}}});
    let mut simulator = Simulator::new(World::new(&event(30, "first")).unwrap(), Default::default());
    while simulator.step_until(Time(20)).is_some() {}
    assert!(!simulator.is_settled());
    simulator.act(Action::World(event(30, "second")));
    let steps: Vec<_> = std::iter::from_fn(|| simulator.step()).filter(|step| !step.patches.is_empty()).collect();
    let made: Vec<_> = steps.iter().map(|step| (step.time.0, step.patches[0].object.name.as_str())).collect();
    assert_eq!(made, [(30, "first"), (50, "second")]);
    assert!(steps[0].korean().starts_with("CI가 만듭니다."));
    simulator.act(Action::World(json!({"onCall": true})));
    assert!(std::iter::from_fn(|| simulator.step()).all(|step| step.patches.is_empty()));
}
