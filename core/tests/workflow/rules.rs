//! Rules of the real controller that no recording shows.

use sai_core::reason::workflow::WorkflowReason;
use sai_lang::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, manifest, say, sh, spec};

fn retried(script: &str, strategy: Value) -> Lab {
    Lab::finished(json!([sh("main", script, json!({"retryStrategy": strategy}))]), json!({}))
}

fn dag(tasks: Value) -> Lab {
    Lab::finished(json!([{"name": "main", "dag": {"tasks": tasks}}]), json!({}))
}

#[test]
fn back_off_grows_to_its_cap() {
    let lab = retried("exit 1", json!({"limit": 3, "backoff": {"duration": "10", "factor": 3, "cap": "1m"}}));
    let waits = lab.announced().filter_map(|reason| match reason {
        WorkflowReason::BackingOff { seconds, .. } => Some(*seconds),
        _ => None,
    });
    assert_eq!(waits.collect::<Vec<_>>(), [10, 30, 60]);
    // Four pods take 2 s each, each wait runs 2 s over as it does in the recordings, and the last look comes after 1 s.
    assert_eq!((lab.verdict(), lab.seconds()), (("Failed", "No more retries left"), 8 + 106 + 1));
}

#[test]
fn each_reason_to_stop_retrying_has_its_message() {
    let short = json!({"limit": 5, "backoff": {"duration": "20s", "factor": 2, "maxDuration": "50s"}});
    for (strategy, message, pods) in [
        (short, "Backoff would exceed max duration limit", 2),
        (json!({"limit": 0}), "No more retries left", 1),
        (json!({"limit": 3, "retryPolicy": "OnError"}), "main: Error (exit code 1)", 1),
        (json!({"limit": 3, "retryPolicy": "OnTransientError"}), "main: Error (exit code 1)", 1),
        (json!({"expression": "asInt(retries) < 2"}), "retryStrategy.expression evaluated to false", 3),
    ] {
        let lab = retried("exit 1", strategy);
        assert_eq!((lab.verdict(), lab.all("Pod").len()), (("Failed", message), pods));
    }
}

#[test]
fn a_failed_exit_handler_fails_a_successful_workflow() {
    let lab = Lab::finished(json!([sh("main", "true", json!({}))]), json!({"onExit": "fail"}));
    assert_eq!(lab.verdict(), ("Failed", "main: Error (exit code 1)"));
    assert_eq!(lab.phases(["build", "build.onExit"]), ["Succeeded", "Failed"]);
}

#[test]
fn the_exit_handler_outlives_the_deadline() {
    let lab = Lab::finished(
        json!([sh("main", "sleep 99", json!({}))]),
        json!({"onExit": "slow", "activeDeadlineSeconds": 10}),
    );
    assert_eq!(lab.phases(["build", "build.onExit"]), ["Failed", "Succeeded"]);
    assert_eq!(lab.seconds(), 11 + 33);
}

#[test]
fn loops_name_their_items_and_gather_their_results() {
    let lab = dag(json!([
        say("maps", "{{item.os}}", json!({"withItems": [{"os": "a", "v": 1}]})),
        say("count", "{{item}}", json!({"withSequence": {"start": "11", "end": "10"}})),
        say("hex", "{{item}}", json!({"withSequence": {"start": "10", "count": "1", "format": "u%02X"}})),
        say("none", "{{item}}", json!({"withParam": "[]"})),
        say("all", "{{tasks.count.outputs.result}}", json!({"depends": "count && none"})),
    ]));
    assert_eq!([lab.word("maps(0:os:a,v:1)"), lab.word("hex(0:u0A)"), lab.word("all")], ["a", "u0A", "[11,10]"]);
    assert_eq!(lab.node("none").text("message"), "Skipped, empty params");
}

#[test]
fn depends_can_ask_about_the_items_of_a_loop() {
    let exits = sh("exits", "exit {{inputs.parameters.word}}", json!({"inputs": {"parameters": [{"name": "word"}]}}));
    let tasks = json!([
        say("a", "{{item}}", json!({"template": "exits", "withItems": [0, 1]})),
        {"name": "any", "template": "ok", "depends": "a.AnySucceeded"},
        {"name": "all", "template": "ok", "depends": "a.AllFailed"},
    ]);
    let lab = Lab::finished(json!([{"name": "main", "dag": {"tasks": tasks}}, exits]), json!({}));
    assert_eq!(lab.phases(["a", "any", "all"]), ["Failed", "Succeeded", "Omitted"]);
}

#[test]
fn continue_on_meets_a_plain_dependency() {
    let lab = dag(json!([
        {"name": "a", "template": "fail", "continueOn": {"failed": true}},
        {"name": "b", "template": "ok", "dependencies": ["a"]},
    ]));
    assert_eq!(lab.phases(["build", "a", "b"]), ["Succeeded", "Failed", "Succeeded"]);
}

#[test]
fn fail_fast_on_a_template_starts_nothing_more() {
    let steps = json!([[{"name": "a", "template": "fail", "withItems": [1, 2, 3]}]]);
    let lab = Lab::finished(json!([{"name": "main", "steps": steps, "parallelism": 1, "failFast": true}]), json!({}));
    assert_eq!(lab.verdict(), ("Failed", "template has failed or errored children and failFast enabled"));
    assert_eq!(lab.all("Pod").len(), 1);
}

#[test]
fn a_templates_parallelism_lines_up_its_tasks() {
    let tasks = ["a", "b", "c"].map(|name| json!({"name": name, "template": "slow"}));
    let lab = Lab::finished(json!([{"name": "main", "dag": {"tasks": tasks}, "parallelism": 2}]), json!({}));
    assert_eq!((lab.verdict().0, lab.seconds()), ("Succeeded", 66));
}

#[test]
fn outputs_pass_up_through_a_nested_template() {
    let output = json!({"name": "tag", "valueFrom": {"path": "/tmp/tag"}, "globalName": "built"});
    let write = sh("write", "echo v7 > /tmp/tag", json!({"outputs": {"parameters": [output]}}));
    let up = json!({"name": "up", "valueFrom": {"expression": "steps.w.outputs.parameters.tag + '!'"}});
    let inner =
        json!({"name": "inner", "steps": [[{"name": "w", "template": "write"}]], "outputs": {"parameters": [up]}});
    let last = say("b", "{{steps.a.outputs.parameters.up}} {{workflow.outputs.parameters.built}}", json!({}));
    let main = json!({"name": "main", "steps": [[{"name": "a", "template": "inner"}], [last]]});
    assert_eq!(Lab::finished(json!([main, inner, write]), json!({})).word("b"), "v7! v7");
}

#[test]
fn a_missing_output_file_is_an_error_not_a_failure() {
    let outputs = json!({"outputs": {"parameters": [{"name": "tag", "valueFrom": {"path": "/tmp/tag"}}]}});
    let lab = Lab::finished(json!([sh("main", "true", outputs)]), json!({}));
    assert_eq!(lab.verdict().0, "Error");
    assert!(lab.verdict().1.starts_with("wait: Error (exit code 64): open "));
}

#[test]
fn the_result_of_a_skipped_step_is_awaited_for_ever_with_a_reason() {
    let steps = json!([[{"name": "a", "template": "ok", "when": "false"}], [say("b", "{{steps.a.outputs.result}}", json!({}))]]);
    let lab = Lab::finished(json!([{"name": "main", "steps": steps}]), json!({}));
    assert_eq!(lab.verdict().0, "Running");
    assert!(lab.announced().any(|reason| matches!(reason, WorkflowReason::ReferenceMissing { .. })));
}

#[test]
fn hooks_run_beside_and_after_their_step() {
    let hooks =
        json!({"exit": {"template": "ok"}, "running": {"template": "ok", "expression": "steps.a.status == 'Running'"}});
    let lab = Lab::finished(
        json!([{"name": "main", "steps": [[{"name": "a", "template": "slow", "hooks": hooks}]]}]),
        json!({}),
    );
    let began = ["a.hooks.running", "a.onExit"].map(|name| lab.node(name).time("startedAt").unwrap().0);
    assert_eq!((lab.verdict().0, began), ("Succeeded", [3, 33]));
}

#[test]
fn a_timed_suspend_ends_by_itself() {
    let lab = Lab::finished(json!([{"name": "main", "suspend": {"duration": "10m"}}]), json!({}));
    assert_eq!((lab.verdict().0, lab.seconds()), ("Succeeded", 600));
}

#[test]
fn pod_gc_deletes_only_what_its_strategy_names() {
    let steps = json!([[{"name": "a", "template": "ok"}, {"name": "b", "template": "fail"}]]);
    let lab = Lab::finished(json!([{"name": "main", "steps": steps}]), json!({"podGC": {"strategy": "OnPodSuccess"}}));
    let left: Vec<_> = lab.all("Pod").iter().map(|pod| pod.text("status.phase").to_owned()).collect();
    assert_eq!(left, ["Failed"]);
}

#[test]
fn a_cluster_template_is_stored_with_all_that_it_calls_and_the_stale_copy_is_announced() {
    let library = |script: &str| {
        let both = json!({"name": "both", "steps": [[{"name": "a", "template": "wait"}], [{"name": "b", "template": "last"}]]});
        let templates = json!([
            both,
            sh("wait", "sleep 30", json!({})),
            sh("last", script, json!({})),
            sh("spare", "true", json!({}))
        ]);
        manifest("ClusterWorkflowTemplate", "shared", json!({"templates": templates}))
    };
    let mut lab = Lab::default();
    lab.apply(&library("exit 0"));
    let step = json!({"name": "it", "templateRef": {"name": "shared", "template": "both", "clusterScope": true}});
    lab.apply(&manifest("Workflow", "build", spec(json!([{"name": "main", "steps": [[step]]}]), json!({}))));
    lab.wait(10);
    lab.apply(&library("exit 1"));
    lab.settle();
    let keys: Vec<_> = lab.workflow().entries("status.storedTemplates").map(|(key, _)| key).collect();
    assert_eq!(keys, ["cluster/shared/both", "cluster/shared/last", "cluster/shared/wait"]);
    assert_eq!(lab.verdict().0, "Succeeded");
    assert!(matches!(lab.announced().next(), Some(WorkflowReason::TemplatesStored { keys }) if keys.len() == 3));
    assert!(lab.announced().any(|reason| matches!(reason,
        WorkflowReason::StoredCopyUsed { node, field, stored, live, .. }
            if [node, field, stored, live] == ["b", "container.command[2]", "exit 0", "exit 1"])));
}

#[test]
fn a_pod_that_exceeds_a_quota_waits_for_room() {
    let mut lab = Lab::default();
    lab.apply(&json!({"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "one"}, "spec": {"hard": {"pods": "1"}}}));
    let both =
        json!({"name": "main", "steps": [[{"name": "a", "template": "slow"}, {"name": "b", "template": "slow"}]]});
    lab.apply(&manifest("Workflow", "build", spec(json!([both]), json!({}))));
    lab.wait(10);
    assert!(
        lab.phases(["a", "b"]) == ["Running", "Pending"] && lab.node("b").text("message").contains("exceeded quota")
    );
    lab.settle();
    assert_eq!(lab.verdict().0, "Succeeded");
}
