//! What a project permits, and when.

use sai_lang::json::{Json, merge_patch};
use serde_json::Value;

use super::store::{REFRESH, config, deployment, namespace, parsed};
use crate::Run;

const DONE: &str = "Synced Healthy Succeeded";
const INVALID: &str = "Unknown Unknown";
const REFUSED: &str = "OutOfSync Missing Failed";

/// An automated Application in a project that permits everything in a namespace, but for `rules`.
fn in_project(rules: &str, objects: &[Value]) -> Run {
    let mut project = parsed(
        "{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: team, namespace: argocd}, \
         spec: {sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}]}}",
    );
    merge_patch(project.slot("spec"), &parsed(rules));
    let mut run = Run::store("{project: team, syncPolicy: {automated: {}, retry: {limit: 0}}}", objects);
    run.declare("project.yaml", &[project]).steps("[run: kubectl apply -f project.yaml]").steps(REFRESH);
    run
}

#[test]
fn sources_destinations_and_kinds() {
    for (rules, report) in [
        ("sourceRepos: ['HTTPS://git.example.com/*']", DONE),
        ("sourceRepos: ['https://*']", INVALID),
        ("sourceRepos: ['*', '!https://git.example.com/shop']", INVALID),
        ("destinations: [{name: in-cluster, namespace: 'def*'}]", DONE),
        ("destinations: [{server: '*', namespace: '*'}, {server: '*', namespace: '!default'}]", INVALID),
        ("namespaceResourceWhitelist: [{group: '', kind: 'Config*'}]", DONE),
        ("namespaceResourceWhitelist: [{group: apps, kind: '*'}]", REFUSED),
    ] {
        assert_eq!(in_project(&format!("{{{rules}}}"), &[config("a", "")]).settle().report(), report, "{rules}");
    }
}

#[test]
fn a_kind_of_the_whole_cluster_needs_leave() {
    for (name, report) in [("team-*", DONE), ("other", REFUSED)] {
        let rules = format!("{{clusterResourceWhitelist: [{{group: '', kind: Namespace, name: '{name}'}}]}}");
        assert_eq!(in_project(&rules, &[namespace("team-a", "")]).settle().report(), report);
    }
    assert_eq!(in_project("{}", &[namespace("team-a", "")]).settle().report(), REFUSED);
}

#[test]
fn a_manifest_cannot_leave_the_permitted_namespaces() {
    let mut stray = config("a", "");
    stray.set("metadata.namespace", "argo");
    let mut run = in_project("{destinations: [{server: '*', namespace: default}]}", &[stray]);
    assert!(run.settle().message().ends_with("namespace argo is not permitted in project 'team'"));
}

#[test]
fn a_sync_waits_for_its_window_in_the_windows_own_zone() {
    // The clock starts at nine in the morning in Seoul.
    let rules = "{syncWindows: [{kind: allow, schedule: '30 9 * * *', duration: 1h, timeZone: Asia/Seoul, applications: ['st*']}]}";
    let mut run = in_project(rules, &[config("a", "")]);
    assert_eq!(run.steps("[wait: 29m]").report(), "OutOfSync Missing");
    assert!(run.refusal("argocd app sync store").contains("30 9 * * *"));
    assert_eq!(run.steps("[wait: 2m]").report(), DONE);
}

#[test]
fn a_window_is_about_an_application_by_any_of_its_lists_or_by_all() {
    for (operator, report) in [(false, "OutOfSync Missing"), (true, DONE)] {
        let window = format!(
            "kind: deny, schedule: '* * * * *', duration: 1h, applications: [other], namespaces: [default], andOperator: {operator}"
        );
        assert_eq!(
            in_project(&format!("{{syncWindows: [{{{window}}}]}}"), &[config("a", "")]).steps("[wait: 1m]").report(),
            report
        );
    }
}

#[test]
fn a_window_that_closes_holds_a_running_sync_unless_it_may_overrun() {
    let mut slow = deployment("web", "v1", "");
    slow.set("spec.minReadySeconds", 90);
    slow.unset("spec.progressDeadlineSeconds");
    for (overrun, message) in
        [(false, "Sync operation blocked by sync window"), (true, "successfully synced (all tasks run)")]
    {
        let rules = format!(
            "{{syncWindows: [{{kind: deny, schedule: '1 0 * * *', duration: 10m, clusters: ['*'], syncOverrun: {overrun}}}]}}"
        );
        let mut run = in_project(&rules, &[slow.clone(), config("late", "sync-wave=1")]);
        assert_eq!(run.steps("[wait: 5m]").message(), message);
        assert_eq!(run.steps("[wait: 7m]").report(), DONE);
    }
}
