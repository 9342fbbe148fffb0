use sai_lang::json::Json;
use serde_json::{Value, json};

use super::{Desk, ROLLOUT};

const ENV: &str = "spec.template.spec.containers[0].env";

fn deployment(variables: usize) -> Value {
    let env: Value = (0..variables).map(|number| json!({"name": format!("V{number}"), "value": "a"})).collect();
    let template =
        json!({"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "c", "image": "c", "env": env}]}});
    let spec = json!({"selector": {"matchLabels": {"a": "b"}}, "template": template});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "d"}, "spec": spec})
}

fn patch_env(desk: &mut Desk, env: Value) -> crate::step::Outcome {
    let patch = json!({"spec": {"template": {"spec": {"containers": [{"name": "c", "env": env}]}}}});
    desk.run(&format!("kubectl patch deploy d -p '{patch}'"))
}

#[test]
fn patching_one_item_of_a_long_list_keeps_the_others_in_order() {
    for variables in [3, 501, 5000] {
        let (mut desk, mut wanted) = (Desk::new(), deployment(variables));
        desk.apply(&wanted.to_string());
        assert!(!patch_env(&mut desk, json!([{"name": "V1", "value": "b"}])).fails);
        wanted.set(&format!("{ENV}[1].value"), "b");
        assert_eq!(desk.first("Deployment").at(ENV), wanted.at(ENV));
    }
}

#[test]
fn a_list_is_replaced_only_when_the_patch_says_so() {
    let mut desk = Desk::new();
    desk.apply(&deployment(3).to_string());
    assert!(
        patch_env(&mut desk, json!([{"value": "b"}])).printed.contains("does not contain declared merge key: name")
    );
    patch_env(&mut desk, json!([{"name": "V0", "$patch": "delete"}]));
    assert_eq!(desk.first("Deployment").items(ENV).len(), 2);
    patch_env(&mut desk, json!([{"name": "NEW"}, {"$patch": "replace"}]));
    assert_eq!(*desk.first("Deployment").at(ENV), json!([{"name": "NEW"}]));
}

#[test]
fn a_change_to_recreate_drops_the_rolling_defaults_by_apply_or_by_retained_keys() {
    let (mut desk, mut wanted) = (Desk::new(), deployment(1));
    desk.apply(&wanted.to_string());
    wanted.set("spec.strategy.type", "Recreate");
    assert!(!desk.apply(&wanted.to_string()).fails);
    let mut desk = Desk::new();
    desk.apply(&deployment(1).to_string());
    let mut patch =
        |strategy: Value| desk.run(&format!("kubectl patch deploy d -p '{}'", json!({"spec": {"strategy": strategy}})));
    assert!(patch(json!({"type": "Recreate"})).fails);
    assert!(!patch(json!({"$retainKeys": ["type"], "type": "Recreate"})).fails);
}

#[test]
fn copies_are_bounded_by_their_size_and_the_bound_is_named() {
    let mut desk = Desk::new();
    desk.apply(ROLLOUT);
    let mut copy = |times: usize, from: &str, to: &dyn Fn(usize) -> String| {
        let operations: Value = (0..times).map(|at| json!({"op": "copy", "from": from, "path": to(at)})).collect();
        desk.run(&format!("kubectl patch ro web --type json -p '{operations}'"))
    };
    assert!(!copy(10, "/spec/strategy/canary/steps/0", &|_| "/spec/strategy/canary/steps/-".into()).fails);
    assert!(copy(40, "/spec", &|at| format!("/spec/x{at}")).help.contains("3 MiB"));
    assert_eq!(desk.first("Rollout").items("spec.strategy.canary.steps").len(), 12);
}

#[test]
fn a_time_that_no_calendar_has_is_refused() {
    let restarted =
        |time: &str| Desk::new().apply(&ROLLOUT.replace("  replicas: 2", &format!("  restartAt: \"{time}\"")));
    for time in
        ["2026-99-99x99:99:99Z", "2026-02-30T00:00:00Z", "2026-01-01T24:00:00Z", "2026-01-01 00:00:00Z", "2026-01-01"]
    {
        assert!(restarted(time).printed.contains("must be of type date-time"), "{time}");
    }
    assert!(!restarted("2028-02-29T23:59:59.5+09:00").fails);
}

#[test]
fn a_jsonpath_that_multiplies_names_its_bound() {
    let mut desk = Desk::new();
    desk.apply(&deployment(300).to_string());
    let ranges = "{range ..*}".repeat(3) + &"{..*}".repeat(50) + &"{end}".repeat(3);
    for template in [format!("jsonpath={ranges}"), format!("jsonpath={}", "{..*}".repeat(500))] {
        assert!(desk.run(&format!("kubectl get deploy d -o '{template}'")).help.contains("32 MiB"));
    }
}

#[test]
fn an_object_in_another_namespace_gets_a_hint_of_the_option() {
    let mut desk = Desk::new();
    desk.run("kubectl create namespace shop");
    desk.apply(&ROLLOUT.replace("  name: web\n", "  name: web\n  namespace: shop\n"));
    desk.write("w.yaml", super::WORKFLOW);
    desk.run("argo submit w.yaml -n shop");
    for line in [
        "kubectl get ro web",
        "kubectl get ro",
        "kubectl get all",
        "kubectl describe ro",
        "kubectl argo rollouts get rollout web",
        "kubectl argo rollouts promote web",
        "kubectl argo rollouts list rollouts",
        "argo list",
        "argo get @latest",
    ] {
        assert!(desk.run(line).help.contains("`-n shop`"), "{line}");
    }
    assert_eq!(desk.run("kubectl get jobs").help, "");
}
