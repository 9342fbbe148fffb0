//! `argocd`.

use sai_lang::json::Json;
use serde_json::json;

use super::store::{PUSH, config, deployment, job};
use crate::Run;

const CREATE: &str = "argocd app create guest --repo https://example.org/guest.git --revision master --dest-name in-cluster --dest-namespace default";

#[test]
fn create_checks_the_repository_and_says_what_stands_in_for_it() {
    let mut run = Run::store("{}", &[config("a", "")]);
    assert!(run.refusal(&format!("{CREATE} --path absent")).contains("absent 폴더가 없습니다"));
    assert!(run.refusal(&format!("{CREATE} --path store --project none")).contains("none 프로젝트가 없습니다"));
    let created = run.outcome(&format!("{CREATE} --path store"));
    assert!(
        created.printed == "application 'guest' created\n" && created.help.contains("대신 읽습니다"),
        "{created:?}"
    );
    assert_eq!(run.printed(&format!("{CREATE} --path store")), "application 'guest' unchanged\n");
    assert!(run.refusal(&format!("{CREATE} --path store --sync-policy auto")).contains("--upsert"));
    run.settle_after(&format!("{CREATE} --path store --sync-policy auto --upsert"));
    assert_eq!(run.names("ConfigMap"), ["a"]);
    assert_eq!(run.printed("argocd app list -o name"), "argocd/guest\nargocd/store\n");
}

#[test]
fn set_and_unset_write_the_overrides_of_each_tool() {
    let mut run = Run::store("{syncPolicy: {automated: {}}}", &[deployment("web", "v1", "")]);
    run.write("store/kustomization.yaml", "resources: [all.yaml]").steps(PUSH);
    let image = |run: &Run| run.only("Deployment").text("spec.template.spec.containers[0].image").to_owned();
    run.printed("argocd app set store --kustomize-image store:v2");
    assert_eq!(image(run.settle_after("argocd app set store --kustomize-image store:v3")), "store:v3");
    assert_eq!(image(run.settle_after("argocd app unset store --kustomize-image store")), "store:v1");
    assert!(!run.app().has("spec.source.kustomize") && run.refusal("argocd app set store -p a=b").contains("Helm"));

    run.write("chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}")
        .write("chart/values.yaml", "size: small");
    run.write(
        "chart/templates/a.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {size: {{ .Values.size }} }}",
    );
    run.steps(PUSH)
        .settle_after("argocd app set store --path chart")
        .settle_after("argocd app set store -p size=large");
    assert_eq!(run.only("ConfigMap").text("data.size"), "large");
    assert_eq!(run.settle_after("argocd app unset store -p size").only("ConfigMap").text("data.size"), "small");
}

#[test]
fn self_heal_alone_does_not_turn_automation_on() {
    let mut run = Run::store("{}", &[config("a", "")]);
    run.settle_after("argocd app set store --self-heal");
    assert_eq!(*run.app().at("spec.syncPolicy"), json!({"automated": {"enabled": false, "selfHeal": true}}));
    assert!(!run.settle_after("argocd app set store --sync-policy none").app().has("spec.syncPolicy"));
}

#[test]
fn wait_ends_when_all_is_well_or_something_turns_degraded() {
    let mut run = Run::store("{}", &[deployment("web", "v1", "")]);
    assert!(run.outcome("argocd app wait store --timeout 10").fails);
    run.printed("argocd app sync store");
    assert!(run.printed("argocd app wait store").contains("Health Status:      Healthy"));
    run.ship(&[deployment("web", "absent", "")]).printed("argocd app sync store");
    let failed = run.outcome("argocd app wait store --health --operation");
    assert!(failed.fails && failed.printed.contains("transitioned from Progressing to Degraded"), "{failed:?}");
}

#[test]
fn wait_after_sync_does_not_end_on_the_health_from_before_it() {
    let release = |tag| [deployment("web", tag, ""), job("seed", "sleep 10", "hook=PreSync")];
    let mut run = Run::store("{}", &release("v1"));
    run.settle_after("argocd app sync store").ship(&release("v2")).printed("argocd app sync store");
    run.printed("argocd app wait store --health");
    assert_eq!(run.report(), "Synced Healthy Succeeded");

    run.ship(&[deployment("web", "v3", "")]).printed("argocd app sync store --async");
    run.printed("argocd app wait store --health");
    assert_eq!(run.report(), "Synced Healthy Succeeded");
}

#[test]
fn a_rollback_runs_no_hook() {
    let release = |tag| [deployment("web", tag, ""), job("seed-", "true", "hook=PreSync")];
    let mut run = Run::store("{}", &release("v1"));
    assert!(
        run.settle_after("argocd app sync store").refusal("argocd app rollback store").contains("argocd app history")
    );
    run.ship(&release("v2")).settle_after("argocd app sync store").settle_after("argocd app rollback store");
    assert_eq!((run.report().as_str(), run.names("Job").len()), ("OutOfSync Healthy Succeeded", 2));
    assert_eq!(run.only("Deployment").text("spec.template.spec.containers[0].image"), "store:v1");
}

#[test]
fn a_partial_sync_takes_only_what_it_names() {
    let mut run = Run::store("{}", &[config("a", ""), config("b", ""), job("seed", "true", "hook=PreSync")]);
    assert!(run.refusal("argocd app sync store --resource ConfigMap/a").contains("그룹:종류:이름"));
    assert!(run.refusal("argocd app sync store --resource :ConfigMap:c").contains("argocd app resources"));
    assert_eq!(run.settle_after("argocd app sync store --resource '!:ConfigMap:a'").touched_since(0), ["b"]);
}

#[test]
fn an_action_changes_the_live_object() {
    let mut run = Run::store("{syncPolicy: {automated: {}}}", &[deployment("a", "v1", ""), deployment("b", "v1", "")]);
    assert!(run.settle().refusal("argocd app actions run store restart --kind Deployment").contains("--all"));
    assert!(run.refusal("argocd app actions run store abort --kind Deployment --all").contains("restart, pause"));
    run.settle_after("argocd app actions run store restart --kind Deployment --all");
    assert_eq!((run.names("ReplicaSet").len(), run.report().as_str()), (4, "Synced Healthy Succeeded"));
    run.settle_after("argocd app actions run store pause --kind Deployment --resource-name a");
    assert_eq!(run.report(), "Synced Suspended Succeeded");

    let mut run = Run::shop();
    run.edit("deploy/web.yaml", "- setWeight: 20", "- pause: {}").steps(super::DEPLOY);
    run.edit("deploy/web.yaml", "web:v1", "web:v3").steps(super::SHIP).settle();
    assert!(
        run.printed("argocd app actions list shop")
            .lines()
            .any(|line| line.contains("resume") && line.ends_with("false"))
    );
    assert_eq!(
        run.settle_after("argocd app actions run shop resume --kind Rollout").only("Rollout").text("status.phase"),
        "Healthy"
    );
}

#[test]
fn the_lines_that_set_argo_cd_up_are_already_done() {
    let mut run = Run::store("{}", &[config("a", "")]);
    for line in [
        "argocd login localhost:8080 --insecure --username admin",
        "argocd repo add https://example.org/a.git",
        "argocd cluster add kind",
    ] {
        let outcome = run.outcome(line);
        assert!(!outcome.fails && outcome.help.contains("이미"), "{line}: {outcome:?}");
    }
    assert!(run.printed("argocd proj list").lines().any(|line| line.starts_with("default") && line.contains("*/*")));
}
