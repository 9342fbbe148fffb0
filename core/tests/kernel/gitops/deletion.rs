//! What goes with an Application.

use sai_lang::json::Json;

use super::store::{PUSH, application, config, deployment, job};
use crate::Run;

const AUTOMATED: &str = "{syncPolicy: {automated: {selfHeal: true}}}";

#[test]
fn the_hooks_stand_around_the_objects_and_those_go_against_the_waves() {
    let objects = [
        config("first", "sync-wave=-1"),
        deployment("web", "v1", ""),
        config("kept", "sync-options=Delete=false"),
        job("drain", "sleep 20", "hook=PreDelete"),
        job("sweep", "sleep 20", "hook=PostDelete"),
        job("tidy", "true", "hook=PostDelete hook-delete-policy=HookSucceeded"),
    ];
    let mut run = Run::store(AUTOMATED, &objects);
    let before = run.settle().0.position();
    assert_eq!(run.names("Job"), [""; 0]);
    assert_eq!(
        run.settle_after("argocd app delete store --yes").touched_since(before),
        ["drain", "web", "first", "sweep", "tidy"]
    );
    assert_eq!(
        (run.names("Application"), run.names("ConfigMap"), run.names("Job")),
        (vec![], vec!["kept"], vec!["sweep"])
    );
}

#[test]
fn without_cascading_the_objects_stay() {
    let mut run = Run::store(AUTOMATED, &[config("a", "")]);
    run.settle().settle_after("argocd app delete store --cascade=false");
    assert_eq!((run.names("Application"), run.names("ConfigMap")), (vec![], vec!["a"]));
}

#[test]
fn a_deletion_waits_for_a_confirmation() {
    let mut run = Run::store(AUTOMATED, &[config("a", "sync-options=Delete=confirm"), config("b", "")]);
    assert_eq!(run.settle().settle_after("argocd app delete store").names("ConfigMap"), ["a", "b"]);
    assert!(run.refusal("argocd app sync store").contains("지우고 있는"));
    run.settle_after("argocd app confirm-deletion store");
    assert_eq!((run.names("Application"), run.names("ConfigMap")), (vec![], vec![]));
}

#[test]
fn a_child_that_leaves_git_is_pruned_with_its_objects_and_a_parent_may_manage_itself() {
    let pruning = "{syncPolicy: {automated: {prune: true}}}";
    let mut child = application("child", pruning);
    child.set("metadata.finalizers", vec!["resources-finalizer.argocd.argoproj.io"]);
    let mut run = Run::store(pruning, &[application("store", pruning), child]);
    run.declare("child/all.yaml", &[deployment("web", "v1", "")]).steps(PUSH).settle();
    assert_eq!((run.report().as_str(), run.names("Deployment")), ("Synced Healthy Succeeded", vec!["web"]));
    run.ship(&[application("store", pruning)]).settle();
    assert_eq!(
        (run.report().as_str(), run.names("Application"), run.names("Pod")),
        ("Synced Healthy Succeeded", vec!["store"], vec![])
    );
}

#[test]
fn an_application_whose_project_has_gone_cannot_go() {
    let mut run = Run::store(AUTOMATED, &[config("a", "")]);
    run.settle().printed("argocd proj create team -s '*' -d '*,*'");
    run.printed("argocd app set store --project team");
    run.settle_after("kubectl delete appproject team -n argocd").settle_after("argocd app delete store");
    assert_eq!((run.app().text("status.conditions[0].type"), run.names("ConfigMap")), ("DeletionError", vec!["a"]));
    run.printed("argocd proj create team -s '*' -d '*,*'");
    assert_eq!(run.steps("[wait: 4m]").names("Application"), [""; 0]);
}
