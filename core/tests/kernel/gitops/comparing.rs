//! What counts as a difference, and when Argo CD looks.

use sai_lang::json::Json;

use super::store::{PUSH, REFRESH, application, config, deployment, parsed};
use crate::Run;

const AUTOMATED: &str = "{syncPolicy: {automated: {}}}";

#[test]
fn the_spelling_of_a_rollouts_pod_spec_is_no_difference() {
    let rollout = |cpu: &str| {
        let mut rollout = deployment("web", "v1", "");
        rollout.set("apiVersion", "argoproj.io/v1alpha1");
        rollout.set("kind", "Rollout");
        rollout.set("spec.strategy", parsed("{canary: {}}"));
        let container = format!(
            "{{name: app, image: 'store:v1', args: [], env: [{{name: A, value: ''}}], ports: [{{containerPort: 80}}], \
             imagePullPolicyy: Never, resources: {{limits: {{cpu: {cpu}, memory: 1024Mi}}}}}}"
        );
        rollout.set("spec.template.spec", parsed(&format!("{{hostNetwork: false, containers: [{container}]}}")));
        rollout
    };
    let mut run = Run::store("{}", &[rollout("0.5")]);
    assert_eq!(run.settle_after("argocd app sync store").report(), "Synced Healthy Succeeded");
    assert_eq!(run.only("Rollout").text("spec.template.spec.containers[0].resources.limits.cpu"), "500m");
    assert_eq!(run.ship(&[rollout("500m")]).report(), "Synced Healthy Succeeded");
    assert_eq!(run.ship(&[rollout("0.6")]).report(), "OutOfSync Healthy Succeeded");
}

#[test]
fn a_child_loses_its_empty_fields_and_its_parent_sees_that() {
    for (child, report) in [
        ("{source: {directory: {recurse: false}}}", "OutOfSync"),
        ("{source: {targetRevision: ''}, syncPolicy: {automated: {}}}", "OutOfSync"),
        ("{source: {targetRevision: ''}}", "Synced"),
        ("{source: {directory: {recurse: true}}, syncPolicy: {automated: {prune: false}}}", "Synced"),
    ] {
        let mut run = Run::store(AUTOMATED, &[application("child", child)]);
        run.declare("child/all.yaml", &[config("a", "")]).steps(PUSH).settle();
        assert_eq!(run.app().text("status.sync.status"), report, "{child}");
    }
}

#[test]
fn an_object_made_by_hand_lacks_only_the_annotation_which_the_instance_label_excuses() {
    for (label, report) in [("app", "OutOfSync Healthy"), ("app.kubernetes.io/instance", "Synced Healthy")] {
        let mut settings = config("a", "");
        settings.set_label(label, "store");
        let mut run = Run::store("{}", &[settings]);
        assert_eq!(run.settle_after("kubectl apply -f store/all.yaml").steps(REFRESH).report(), report);
    }
}

#[test]
fn an_excluded_kind_is_a_warning_and_is_not_applied() {
    let endpoints = parsed("{apiVersion: v1, kind: Endpoints, metadata: {name: outside}}");
    let mut run = Run::store(AUTOMATED, &[config("a", ""), endpoints]);
    assert_eq!((run.settle().report().as_str(), run.names("Endpoints")), ("Synced Healthy Succeeded", vec![]));
    assert_eq!(
        run.app().text("status.conditions[0].message"),
        "Resource /Endpoints outside is excluded in the settings"
    );
}

#[test]
fn turning_automation_on_is_seen_at_once_and_prune_at_the_next_refresh() {
    let mut run = Run::store("{}", &[config("a", ""), config("b", "")]);
    assert_eq!(run.settle().outcome("argocd app set store --sync-policy automated").help, "");
    assert_eq!(run.steps("[wait: 10s]").names("ConfigMap"), ["a", "b"]);
    assert!(run.ship(&[config("a", "")]).outcome("argocd app set store --auto-prune").help.contains("--refresh"));
    assert_eq!(run.steps("[wait: 10s]").names("ConfigMap"), ["a", "b"]);
    assert_eq!(run.settle().names("ConfigMap"), ["a"]);
}

#[test]
fn diff_with_refresh_has_the_controller_read_git_too() {
    let mut run = Run::store(AUTOMATED, &[config("a", "")]);
    run.settle().declare("store/more.yaml", &[config("b", "")]).steps(PUSH);
    assert!(run.outcome("argocd app diff store --refresh").printed.contains("default/b"));
    assert_eq!(run.steps("[wait: 10s]").names("ConfigMap"), ["a", "b"]);
}
