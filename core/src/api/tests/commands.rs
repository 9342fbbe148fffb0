use sai_lang::json::Json;
use serde_json::json;

use super::{Desk, ROLLOUT, SERVICE, WORKFLOW};
use crate::controllers;

#[test]
fn apply_removes_what_it_once_set_and_keeps_what_others_wrote() {
    let mut desk = Desk::new();
    assert_eq!(desk.apply(ROLLOUT).printed, "rollout.argoproj.io/web created\n");
    assert_eq!(desk.apply(ROLLOUT).printed, "rollout.argoproj.io/web unchanged\n");
    desk.run("kubectl patch ro web --type merge -p '{\"spec\":{\"paused\":true}}'");
    desk.run("kubectl scale rollout/web --replicas 7");
    assert_eq!(desk.apply(ROLLOUT).printed, "rollout.argoproj.io/web configured\n");
    assert_eq!(desk.first("Rollout").int("spec.replicas"), Some(2));
    desk.apply(&ROLLOUT.replace("  replicas: 2\n", ""));
    assert!(!desk.first("Rollout").has("spec.replicas") && desk.first("Rollout").flag("spec.paused"));
}

#[test]
fn a_built_in_kind_is_defaulted_and_its_lists_merge_by_key() {
    let mut desk = Desk::new();
    let named = SERVICE.replace("port: 80", "{name: a, port: 80}");
    desk.apply(&named);
    let address = desk.first("Service").at("spec.clusterIP").clone();
    desk.run("kubectl patch svc web -p 'spec: {selector: {hash: x}, ports: [{name: b, port: 81}]}'");
    desk.apply(&named.replace("name: a", "name: c"));
    let spec = desk.first("Service").at("spec");
    let port = |name, port| json!({"name": name, "port": port, "protocol": "TCP", "targetPort": port});
    assert_eq!(spec["ports"], json!([port("b", 81), port("c", 80)]));
    assert_eq!((&spec["selector"], &spec["clusterIP"]), (&json!({"app": "web", "hash": "x"}), &address));
    desk.apply("{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: 비밀!}}");
    assert_eq!(desk.first("Secret").text("data.a"), "67mE67CAIQ==");
}

#[test]
fn a_refused_update_changes_nothing() {
    let mut desk = Desk::new();
    desk.apply(ROLLOUT);
    let before = desk.first("Rollout").clone();
    for (from, to, said) in [
        ("matchLabels: {app: web}", "matchLabels: {app: api}", ".spec.selector is immutable"),
        ("  name: web", "  name: web\n  resourceVersion: '99'", "the object has been modified"),
        ("replicas: 2", "replicas: 2001", "at most 2000"),
        ("replicas: 2", "replicas: -1", "non-negative"),
        ("replicas: 2", "replica: 2", "unknown field \"spec.replica\""),
    ] {
        let outcome = desk.apply(&ROLLOUT.replace(from, to));
        assert!(outcome.fails && outcome.printed.contains(said), "{outcome:?}");
        assert_eq!(desk.first("Rollout"), &before);
    }
}

#[test]
fn the_counts_in_a_built_in_status_are_checked_like_any_field() {
    let mut desk = Desk::new();
    let set = ROLLOUT.replace("argoproj.io/v1alpha1", "apps/v1").replace("Rollout", "ReplicaSet");
    desk.apply(set.split_once("  strategy:").unwrap().0);
    for (count, fails) in [("9223372036854775807", true), ("-1", true), ("many", true), ("1", false)] {
        let line = format!("kubectl patch rs web --subresource status -p 'status: {{availableReplicas: {count}}}'");
        assert_eq!(desk.run(&line).fails, fails, "{count}");
    }
}

#[test]
fn generate_name_needs_create() {
    let mut desk = Desk::new();
    assert_eq!(desk.apply(WORKFLOW).printed, "error: from build-: cannot use generate name with apply\n");
    assert!(desk.run("kubectl create -f a.yaml").printed.starts_with("workflow.argoproj.io/build-"));
    desk.run("kubectl create -f a.yaml");
    desk.run("kubectl create -f a.yaml --dry-run=server");
    assert_eq!(desk.count("Workflow"), 2);
    desk.apply(SERVICE);
    let printed =
        "Error from server (AlreadyExists): error when creating \"a.yaml\": services \"web\" already exists\n";
    assert_eq!(desk.run("kubectl create -f a.yaml").printed, printed);
}

#[test]
fn only_a_server_dry_run_meets_the_api_server() {
    let mut desk = Desk::new();
    desk.write("a.yaml", &ROLLOUT.replace("setWeight", "setweight"));
    assert_eq!(
        desk.run("kubectl apply -f a.yaml --dry-run=client").printed,
        "rollout.argoproj.io/web created (dry run)\n"
    );
    assert!(desk.run("kubectl apply -f a.yaml --dry-run=server").fails);
    assert_eq!(desk.count("Rollout"), 0);
}

#[test]
fn folders_and_several_files_are_read_past_an_error() {
    let mut desk = Desk::new();
    desk.write("deploy/a.yaml", SERVICE);
    desk.write("deploy/notes.md", "# 메모");
    desk.write("deploy/more/b.yml", ROLLOUT);
    let outcome = desk.run("kubectl apply -f gone.yaml -f ./deploy/");
    assert_eq!(outcome.printed, "service/web created\nerror: the path \"gone.yaml\" does not exist\n");
    assert_eq!(
        desk.run("kubectl apply -Rf deploy").printed,
        "service/web unchanged\nrollout.argoproj.io/web created\n"
    );
    desk.run("kubectl delete -R -f .");
    assert!(desk.0.cluster().store.is_empty());
}

#[test]
fn a_syntax_error_ends_the_file_but_later_problems_are_shown() {
    let mut desk = Desk::new();
    let outcome = desk.apply(&format!("{SERVICE}---\na: [\n---\n{}---\n{ROLLOUT}", ROLLOUT.replace("steps", "step")));
    assert_eq!(outcome.problems.iter().map(|(_, problem)| problem.line).collect::<Vec<_>>(), [11, 32]);
    assert_eq!((desk.count("Service"), desk.count("Rollout")), (1, 0));
}

#[test]
fn what_is_not_simulated_is_stored_with_a_notice() {
    let mut desk = Desk::new();
    desk.apply(&ROLLOUT.replace("image: web:v1", "image: web:v1\n        resources: {limits: {cpu: 1}}"));
    assert!(desk.0.cluster().notices.is_empty());
    desk.apply(&ROLLOUT.replace("      steps:", "      trafficRouting: {smi: {}}\n      steps:"));
    desk.apply("{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: c}, spec: {a: 1}}");
    let notices: Vec<_> =
        desk.0.cluster().notices.iter().map(|notice| notice.text.split('`').nth(1).unwrap()).collect();
    assert_eq!(notices, ["spec.strategy.canary.trafficRouting.smi", "Certificate"]);
    assert_eq!(
        desk.run("kubectl delete certificates c").printed,
        "certificate.cert-manager.io \"c\" deleted from default namespace\n"
    );
}

#[test]
fn each_style_of_patch() {
    let mut desk = Desk::new();
    desk.apply(ROLLOUT);
    assert!(desk.run("kubectl patch ro web -p 'spec: {paused: true}'").help.contains("--type merge"));
    let weight = "kubectl patch ro web --type=json -p '[{op: replace, path: /spec/strategy/canary/steps/0/setWeight, value: 5}]'";
    assert_eq!(desk.run(weight).printed, "rollout.argoproj.io/web patched\n");
    assert_eq!(desk.first("Rollout").int("spec.strategy.canary.steps[0].setWeight"), Some(5));
    assert!(desk.run(&weight.replace("/0/", "/9/")).fails);
    let outcome = desk.run("kubectl patch ro web --type merge -p '{spec: {pause: true}, status: {abort: true}}'");
    assert_eq!(outcome.printed, "Warning: unknown field \"spec.pause\"\nrollout.argoproj.io/web patched (no change)\n");
    desk.run(
        "kubectl patch ro web --type merge --subresource status -p '{spec: {paused: true}, status: {abort: true}}'",
    );
    assert!(desk.first("Rollout").flag("status.abort") && !desk.first("Rollout").has("spec.paused"));
}

#[test]
fn what_the_controller_wrote_passes_admission_again() {
    let mut desk = Desk::new();
    desk.apply(ROLLOUT);
    desk.settle();
    for line in [
        "kubectl scale rs --all --replicas=3",
        "kubectl patch ro web --type merge --subresource=status -p 'status: {promoteFull: true}'",
        &format!("kubectl patch pod {} -p 'metadata: {{labels: {{a: b}}}}'", desk.first("Pod").name()),
    ] {
        let outcome = desk.run(line);
        assert!(!outcome.fails && !outcome.printed.contains("Warning"), "{outcome:?}");
    }
}

#[test]
fn delete_waits_for_a_pod_to_stop() {
    let mut desk = Desk::new();
    desk.apply(ROLLOUT);
    desk.settle();
    desk.run("kubectl delete pod -l app=web --wait=false");
    assert!(!desk.0.is_waiting());
    desk.settle();
    desk.switch_off(controllers::kubelet::CONTROLLER);
    desk.run("kubectl delete pods --all --timeout=30s");
    let began = desk.0.now();
    let returned = std::iter::from_fn(|| desk.0.step()).find_map(|step| step.returned).unwrap();
    assert!(returned.fails && desk.0.now() - began == 30);
    assert_eq!(
        desk.run("kubectl delete ro api").printed,
        "Error from server (NotFound): rollouts.argoproj.io \"api\" not found\n"
    );
    desk.run("kubectl delete ro web --cascade=orphan");
    desk.settle();
    assert_eq!((desk.count("Rollout"), desk.count("ReplicaSet")), (0, 1));
}
