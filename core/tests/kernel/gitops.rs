//! Argo CD, with a Rollout here, and with waves, hooks and projects in the modules.

mod commands;
mod comparing;
mod deletion;
mod pictures;
mod projects;
mod properties;
mod sets;
mod store;
mod sync;
mod upstream;

use sai_core::korean::Korean;
use sai_core::reason::application::ApplicationReason;
use sai_core::workbench::manifest::{Standing, standing};
use sai_lang::json::Json;

use crate::Run;

pub(crate) const DEPLOY: &str =
    "[run: git add ., run: git commit -m first, run: git push, run: kubectl apply -f app.yaml, settle: true]";
pub(crate) const SHIP: &str =
    "[run: git add ., run: git commit -m change, run: git push, run: argocd app get shop --refresh]";

fn undos(run: &Run) -> usize {
    let reasons = run.0.past().iter().flat_map(|step| &step.reasons);
    reasons.filter(|reason| matches!(reason.of(), Some(ApplicationReason::OnCallUndid { .. }))).count()
}

fn state(run: &Run) -> String {
    let (app, rollout) = (run.only("Application"), run.only("Rollout"));
    let image = rollout.text("spec.template.spec.containers[0].image");
    format!("{} {} {image}", app.text("status.sync.status"), app.text("status.health.status"))
}

fn looping() -> Run {
    let mut run = Run::shop();
    run.steps(DEPLOY).edit("deploy/web.yaml", "web:v1", "web:v2").steps(SHIP).steps("[settle: true]");
    assert_eq!(state(&run), "Synced Degraded web:v2");
    run.steps("[world: {onCall: true}, wait: 1h]");
    run
}

#[test]
fn the_rollback_loop_goes_on_until_a_good_version_is_committed() {
    let mut run = looping();
    let after_one_hour = undos(&run);
    run.steps("[wait: 1h]");
    // Backed off to its cap, one round takes 300 seconds and the three of the sync.
    assert!((11..=12).contains(&(undos(&run) - after_one_hour)));
    assert!(!run.0.simulator().is_settled());
    assert_eq!(run.only("Application").items("status.history").len(), 2);

    run.steps("[run: git revert --no-edit HEAD, run: git push, settle: true]");
    let at_the_cure = undos(&run);
    run.steps("[wait: 1h]");
    assert_eq!((state(&run).as_str(), undos(&run)), ("Synced Healthy web:v1", at_the_cure));
}

#[test]
fn stopping_the_script_only_halts_the_loop() {
    let mut run = looping();
    run.steps("[world: {onCall: false}, settle: true]");
    assert_eq!(state(&run), "Synced Degraded web:v2");
}

#[test]
fn a_loop_is_reported_as_never_settling() {
    assert!(looping().try_steps("[settle: true]").unmet[0].explanation.contains("24시간 동안 끝나지 않아"));
}

#[test]
fn only_what_is_pushed_is_seen_and_only_at_the_next_poll() {
    let mut run = Run::shop();
    run.steps(DEPLOY).edit("deploy/web.yaml", "web:v1", "web:v3");
    run.steps("[run: git commit -am v3, run: argocd app get shop --refresh, settle: true]");
    assert_eq!(state(&run), "Synced Healthy web:v1");
    run.steps("[run: git push, wait: 170s]");
    assert_eq!(state(&run), "Synced Healthy web:v1");
    run.steps("[settle: true]");
    assert_eq!(state(&run), "Synced Healthy web:v3");
}

#[test]
fn a_sync_overwrites_ignored_fields_unless_told_to_respect_them() {
    for (options, replicas) in [("[]", 3), ("[RespectIgnoreDifferences=true]", 6)] {
        let mut run = Run::shop();
        let rule = "  ignoreDifferences: [{group: argoproj.io, kind: Rollout, jqPathExpressions: [.spec.replicas]}]";
        run.edit("app.yaml", "  syncPolicy:", &format!("{rule}\n  syncPolicy:\n    syncOptions: {options}"));
        run.steps(DEPLOY).steps("[run: kubectl scale rollout web --replicas=6, settle: true]");
        assert_eq!(run.only("Rollout").int("spec.replicas"), Some(6));
        run.steps("[run: argocd app sync shop, settle: true]");
        assert_eq!(run.only("Rollout").int("spec.replicas"), Some(replicas));
    }
}

#[test]
fn diff_and_history_show_what_the_controller_knows() {
    let mut run = Run::shop();
    run.edit("app.yaml", "selfHeal: true", "").steps(DEPLOY);
    assert_eq!(run.printed("argocd app diff shop"), "");
    run.steps("[run: kubectl scale rollout web --replicas=6, settle: true]");
    let diff = run.outcome("argocd app diff shop");
    assert_eq!(
        diff.printed,
        "\n===== argoproj.io/Rollout default/web ======\n13c13\n<   replicas: 6\n---\n>   replicas: 3\n"
    );
    assert!(diff.fails && run.printed("argocd app get shop").contains("OutOfSync from main ("));
    assert!(run.printed("argocd app history shop").contains("0       2026-01-01 00:00:03 +0000 UTC  main ("));
    assert!(run.refusal("argocd app get shoe").contains("argocd app list"));
}

#[test]
fn an_object_that_left_git_stays_until_it_is_pruned() {
    let mut run = Run::shop();
    run.steps(DEPLOY).steps("[run: git rm deploy/web.yaml]").steps(SHIP).steps("[settle: true]");
    assert_eq!(state(&run), "OutOfSync Healthy web:v1");
    run.steps("[run: argocd app sync shop --prune, settle: true, expect: {Rollout: [], Pod: []}]");
}

#[test]
fn a_refused_manifest_fails_an_automated_sync_after_five_retries() {
    let mut run = Run::shop();
    run.edit("deploy/web.yaml", "replicas: 3", "replicas: three").steps(DEPLOY);
    let app = run.only("Application");
    assert_eq!(app.text("status.operationState.phase"), "Failed");
    assert!(app.text("status.conditions[0].message").ends_with("(retried 5 times)."));
    run.steps("[expect: {AnalysisTemplate: [{}], Rollout: []}]");
}

fn said(run: &Run) -> String {
    run.0.past().iter().flat_map(|step| &step.reasons).map(Korean::korean).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_sync_for_a_new_path_does_not_blame_the_commit() {
    let mut run = Run::shop();
    run.steps("[write: {file: other/a.yaml, text: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}'}]");
    run.steps(DEPLOY).edit("app.yaml", "path: deploy", "path: other");
    let said = said(run.steps("[run: kubectl apply -f app.yaml, settle: true]"));
    assert!(
        said.matches("동기화한 적이 없으므로").count() == 1 && said.contains("`spec.source` 설정이 바뀌었으므로"),
        "{said}"
    );
}

#[test]
fn synced_speaks_only_of_the_fields_in_git() {
    let mut run = Run::shop();
    run.steps(DEPLOY).printed(r#"kubectl patch rollout web --type merge -p '{"spec":{"minReadySeconds":5}}'"#);
    let said = said(run.steps("[settle: true]"));
    assert_eq!(state(&run), "Synced Healthy web:v1");
    assert!(said.contains("Git에 적은 필드가") && !said.contains("spec이 같으므로"), "{said}");
}

#[test]
fn a_file_that_argo_cd_applied_is_the_same_as_the_cluster() {
    let mut run = Run::shop();
    let cluster = run.steps(DEPLOY).0.cluster();
    let documents = sai_lang::yaml::parse(&cluster.files["deploy/web.yaml"]).unwrap();
    assert_eq!(standing(&documents, &cluster.store), Standing::Same);
}
