//! The rules of a sync that no recording shows.

use sai_lang::json::Json;
use serde_json::json;

use super::store::{PUSH, REFRESH, config, deployment, job, namespace, parsed};
use crate::Run;

const AUTOMATED: &str = "{syncPolicy: {automated: {prune: true}}}";
const ONCE: &str = "{syncPolicy: {automated: {prune: true}, retry: {limit: 0}}}";

fn with_options(options: &str) -> String {
    format!("{{syncPolicy: {{automated: {{prune: true}}, retry: {{limit: 0}}, syncOptions: [{options}]}}}}")
}

#[test]
fn the_order_is_phase_wave_kind_and_name_and_a_namespace_comes_before_its_objects() {
    let mut inside = config("inside", "sync-wave=-1");
    inside.set("metadata.namespace", "team");
    let objects = [
        job("after", "true", "hook=PostSync sync-wave=-9"),
        deployment("a", "v1", ""),
        config("c", ""),
        config("b", ""),
        namespace("team", "sync-wave=5"),
        inside,
        config("before", "hook=PreSync sync-wave=9"),
        config("never", "hook=Skip"),
        config("misspelt", "hook=presync"),
    ];
    let mut run = Run::store(AUTOMATED, &objects);
    assert_eq!(run.settle().touched_since(0), ["before", "team", "inside", "b", "c", "a", "after"]);
    assert_eq!(
        (run.report().as_str(), run.message()),
        ("Synced Healthy Succeeded", "successfully synced (no more tasks)")
    );
}

#[test]
fn pruning_goes_against_the_waves() {
    let objects =
        [config("kept", ""), config("low", "sync-wave=-1"), config("mid", "sync-wave=2"), config("top", "sync-wave=7")];
    let mut run = Run::store(AUTOMATED, &objects);
    let before = run.settle().0.position();
    assert_eq!(run.ship(&objects[..1]).settle().touched_since(before), ["top", "mid", "low"]);
}

#[test]
fn pruning_that_needs_confirmation_waits_for_it() {
    let mut run = Run::store(AUTOMATED, &[config("a", ""), config("b", "sync-options=Prune=confirm")]);
    run.settle().ship(&[config("a", "")]).settle();
    assert_eq!(
        (run.message(), run.names("ConfigMap")),
        ("waiting for pruning confirmation of /ConfigMap/b", vec!["a", "b"])
    );
    assert_eq!(run.settle_after("argocd app confirm-deletion store").names("ConfigMap"), ["a"]);
}

#[test]
fn what_kubectl_itself_refuses_stops_the_sync_before_any_write() {
    let mut unserved = deployment("web", "v1", "sync-wave=1");
    unserved.set("apiVersion", "apps/v1beta1");
    for (bad, message) in [(config("unnamed-", "sync-wave=1"), "(dry run)"), (unserved, "group version apps/v1beta1")] {
        let mut run = Run::store(ONCE, &[config("a", ""), bad, job("alarm", "true", "hook=SyncFail")]);
        assert_eq!(run.settle().touched_since(0), [""; 0]);
        assert!(run.report().ends_with("Failed") && run.message().contains(message), "{}", run.message());
    }
}

#[test]
fn what_the_server_refuses_leaves_the_rest_of_its_wave_applied() {
    let mut bad = deployment("web", "v1", "");
    bad.set("spec.replicas", -1);
    let mut run = Run::store(
        ONCE,
        &[config("a", ""), bad, config("later", "sync-wave=1"), job("alarm", "true", "hook=SyncFail")],
    );
    assert_eq!(run.settle().touched_since(0), ["a", "alarm"]);
    assert!(run.report() == "OutOfSync Healthy Failed" && run.message().contains("spec.replicas"), "{}", run.message());
}

#[test]
fn a_retry_is_of_the_old_commit_unless_told_to_refresh() {
    for (refresh, report) in [(false, "OutOfSync Missing Running"), (true, "Synced Healthy Succeeded")] {
        let policy = format!("{{syncPolicy: {{automated: {{}}, retry: {{limit: 5, refresh: {refresh}}}}}}}");
        let mut run = Run::store(&policy, &[config("a", ""), job("check", "false", "hook=PreSync")]);
        run.steps("[wait: 10s]").ship(&[config("a", ""), job("check", "true", "hook=PreSync")]).steps("[wait: 40s]");
        assert_eq!(run.report(), report);
        assert_eq!(run.settle().report(), "Synced Healthy Succeeded");
    }
}

#[test]
fn the_first_retry_waits_the_duration_times_the_factor() {
    let policy =
        "{syncPolicy: {automated: {}, retry: {limit: 3, backoff: {duration: 10s, factor: 3, maxDuration: 100s}}}}";
    let mut run = Run::store(policy, &[config("unnamed-", "")]);
    let failures = run
        .settle()
        .0
        .past()
        .iter()
        .filter(|step| step.patches.iter().any(|patch| patch.touches("status.operationState.finishedAt")));
    assert_eq!(failures.map(|step| step.time.0).collect::<Vec<_>>(), [3, 33, 123, 223]);
}

#[test]
fn terminating_deletes_a_running_hook_and_is_not_retried() {
    let mut run = Run::store(AUTOMATED, &[config("a", ""), job("slow", "sleep 900", "hook=PostSync")]);
    assert_eq!(run.steps("[wait: 20s]").message(), "waiting for completion of hook batch/Job/slow");
    run.settle_after("argocd app terminate-op store");
    assert_eq!((run.report().as_str(), run.message()), ("Synced Healthy Failed", "Operation terminated"));
    assert_eq!((run.names("Job"), run.names("ConfigMap")), (vec![], vec!["a"]));
    assert!(run.refusal("argocd app terminate-op store").contains("진행 중인 동기화가 없습니다"));
}

#[test]
fn a_delete_policy_goes_by_how_the_sync_ends() {
    let hooks = [
        job("good", "true", "hook=PreSync hook-delete-policy=HookSucceeded"),
        job("also-good", "true", "hook=PreSync hook-delete-policy=HookFailed"),
        job("bad", "false", "hook=PostSync"),
    ];
    assert_eq!(Run::store(ONCE, &[&hooks[..], &[config("a", "")]].concat()).settle().names("Job"), ["bad", "good"]);
}

#[test]
fn a_generated_hook_name_has_the_commit_the_phase_and_the_start() {
    let mut run = Run::store(AUTOMATED, &[config("a", ""), job("seed-", "true", "hook=PostSync")]);
    let commit = run.settle().0.cluster().git.head().unwrap().short_id().to_owned();
    assert_eq!(run.names("Job"), [format!("seed-{commit}-postsync-1767225600")]);
    assert!(!run.only("Job").has("metadata.finalizers"));
}

#[test]
fn a_degraded_wave_fails_the_sync_and_one_passed_over_does_not() {
    let objects = [deployment("web", "absent", ""), config("late", "sync-wave=1")];
    let mut run = Run::store(ONCE, &objects);
    assert_eq!((run.settle().report().as_str(), run.names("ConfigMap")), ("OutOfSync Degraded Failed", vec![]));
    run.settle_after("argocd app sync store --apply-out-of-sync-only");
    assert_eq!(run.report(), "Synced Degraded Succeeded");
}

#[test]
fn replace_drops_what_was_added_by_hand_and_force_makes_a_job_anew() {
    let mut run = Run::store(ONCE, &[config("a", ""), job("once", "true", "")]);
    run.settle().settle_after("kubectl label configmap a by=hand");
    assert_eq!(run.settle_after("argocd app sync store").only("ConfigMap").label("by"), Some("hand"));
    run.settle_after("argocd app sync store --replace --resource :ConfigMap:a");
    assert_eq!(run.only("ConfigMap").label("by"), None);

    let first = run.only("Job");
    assert_eq!(
        run.ship(&[config("a", ""), job("once", "echo again", "")]).settle().report(),
        "OutOfSync Healthy Failed"
    );
    assert_eq!(run.settle_after("argocd app sync store --force").report(), "Synced Healthy Succeeded");
    assert_ne!(run.only("Job").uid(), first.uid());
}

#[test]
fn an_unknown_field_is_dropped_and_stays_a_difference_but_fails_a_server_side_apply() {
    let mut web = deployment("web", "v1", "");
    web.set("spec.replica", 3);
    let mut run = Run::store(ONCE, &[web.clone()]);
    assert_eq!(run.settle().report(), "OutOfSync Healthy Succeeded");
    assert!(run.outcome("argocd app diff store").printed.contains(">   replica: 3"));
    assert_eq!(Run::store(&with_options("ServerSideApply=true"), &[web]).settle().report(), "OutOfSync Missing Failed");
}

#[test]
fn a_namespace_is_made_only_on_request_and_keeps_its_managed_labels() {
    let elsewhere = |policy: &str| {
        format!("{{destination: {{namespace: team}}, syncPolicy: {{automated: {{}}, retry: {{limit: 0}}, {policy}}}}}")
    };
    let mut run = Run::store(&elsewhere(""), &[config("a", "")]);
    assert!(run.settle().message().contains("namespaces \"team\" not found"), "{}", run.message());

    let policy = "syncOptions: [CreateNamespace=true], managedNamespaceMetadata: {labels: {tier: gold}}";
    let mut run = Run::store(&elsewhere(policy), &[config("a", "")]);
    assert_eq!(run.settle().report(), "Synced Healthy Succeeded");
    assert_eq!(run.0.cluster().store.find("Namespace", "", "team").unwrap().label("tier"), Some("gold"));
    run.edit("app.yaml", "gold", "iron").settle_after("kubectl apply -f app.yaml");
    assert_eq!(run.report(), "OutOfSync Healthy Succeeded");
}

#[test]
fn an_object_of_another_application_is_a_warning_or_with_the_option_a_failure() {
    for (option, report) in
        [("", "Synced Healthy Succeeded"), ("FailOnSharedResource=true", "OutOfSync Healthy Failed")]
    {
        let mut run = Run::store("{}", &[config("a", "")]);
        run.settle_after("argocd app create first --repo x --path store --dest-name in-cluster --dest-namespace default --sync-policy auto");
        assert_eq!(run.steps(REFRESH).app().text("status.conditions[0].type"), "SharedResourceWarning");
        run.settle_after(&format!("argocd app set store --sync-option A=b --sync-option '{option}'"));
        assert_eq!(run.settle_after("argocd app sync store").report(), report);
    }
}

#[test]
fn an_extraneous_object_can_be_ignored_and_a_secret_is_never_shown() {
    let secret =
        |word| json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}, "stringData": {"word": word}});
    let mut run = Run::store("{}", &[secret("one"), config("old", "compare-options=IgnoreExtraneous")]);
    run.settle_after("argocd app sync store").ship(&[secret("one")]);
    assert_eq!((run.report().as_str(), run.names("ConfigMap")), ("Synced Healthy Succeeded", vec!["old"]));
    let diff = run.ship(&[secret("two")]).outcome("argocd app diff store").printed;
    assert!(diff.contains("++++++++++++") && !diff.contains("dHdv") && !diff.contains("b25l"), "{diff}");
}

#[test]
fn a_folder_is_read_by_its_options_and_other_yaml_is_passed_over() {
    let directory = "{source: {directory: {recurse: true, include: '{*.yaml,*.yml}', exclude: 'drafts/*'}}}";
    let mut run = Run::store(directory, &[config("a", "")]);
    run.declare("store/deep/b.yml", &[config("b", "")]).declare("store/drafts/c.yaml", &[config("c", "")]);
    run.write("store/d.json", &config("d", "").to_string()).write("store/notes.yaml", "todo: [");
    run.steps(PUSH).settle_after("argocd app sync store");
    assert_eq!(run.names("ConfigMap"), ["a", "b"]);
}

#[test]
fn a_wave_without_quotes_stops_the_comparison() {
    let mut unquoted = config("a", "");
    unquoted.set("metadata.annotations", parsed("{argocd.argoproj.io/sync-wave: 1}"));
    let mut run = Run::store(AUTOMATED, &[unquoted]);
    assert_eq!(run.settle().report(), "Unknown Healthy");
    assert!(run.refusal("argocd app diff store").contains("따옴표"));
}

#[test]
fn a_range_of_versions_follows_the_highest_tag_in_it() {
    let mut run =
        Run::store("{source: {targetRevision: '1.*'}, syncPolicy: {automated: {prune: true}}}", &[config("a", "")]);
    for (tag, name) in [("v1.9.0", "b"), ("v1.10.0", "c"), ("v2.0.0", "d")] {
        run.ship(&[config(name, "")]).steps(&format!("[run: git tag {tag}, run: git push origin {tag}]"));
    }
    assert_eq!(run.steps(REFRESH).settle().names("ConfigMap"), ["c"]);
}
