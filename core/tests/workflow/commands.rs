//! `argo`.

use sai_core::action::Action;
use sai_lang::json::Json;
use serde_json::json;

use crate::lab::{Lab, manifest, sh, spec};

#[test]
fn get_draws_groups_retries_and_the_exit_handler() {
    let flaky = sh("flaky", "[ {{retries}} -ge 1 ]", json!({"retryStrategy": {"limit": 1}}));
    let skipped = json!({"name": "c", "template": "ok", "when": "1 > 2"});
    let steps = json!([[{"name": "a", "template": "ok"}], [{"name": "b", "template": "flaky"}, skipped]]);
    let mut lab = Lab::finished(json!([{"name": "main", "steps": steps}, flaky]), json!({"onExit": "ok"}));
    let printed = lab.run("argo get @latest");
    let (head, tree) = printed.split_once("\n\n").unwrap();
    assert!(
        head.contains("Finished:            Thu Jan 01 00:00:12 +0000 (now)\nDuration:            12 seconds\n"),
        "{head}"
    );
    let first_column: Vec<_> =
        tree.lines().map(|line| line.chars().take(16).collect::<String>().trim_end().to_owned()).collect();
    let expected =
        [" ✔ build", " ├───✔ a", " └─┬─✔ b", "   │ ├─✖ b(0)", "   │ └─✔ b(1)", "   └─○ c", "", " ✔ build.onExit"];
    assert_eq!(first_column[1..], expected);
    assert_eq!(
        lab.run("argo list"),
        "NAME    STATUS      AGE   DURATION   PRIORITY   MESSAGE\nbuild   Succeeded   12s   12s        0\n"
    );
}

#[test]
fn logs_show_only_what_has_been_printed_so_far() {
    let mut lab = Lab::started(spec(json!([sh("main", "echo one; sleep 20; echo two", json!({}))]), json!({})));
    lab.wait(10);
    assert_eq!(lab.run("argo logs build"), "build: one\n");
    lab.settle();
    assert_eq!(lab.run("argo logs build"), "build: one\nbuild: two\n");
}

#[test]
fn retry_keeps_what_succeeded_and_runs_the_rest() {
    let make = sh("make", "make", json!({"retryStrategy": {"limit": 1}}));
    let (a, b, c) = (
        json!({"name": "a", "template": "ok"}),
        json!({"name": "b", "template": "make"}),
        json!({"name": "c", "template": "ok"}),
    );
    let tasks =
        json!([a, {"name": "b", "template": "make", "depends": "a"}, {"name": "c", "template": "ok", "depends": "b"}]);
    for main in [json!({"name": "main", "steps": [[a], [b], [c]]}), json!({"name": "main", "dag": {"tasks": tasks}})] {
        let mut lab = Lab::started(spec(json!([main, make]), json!({"onExit": "ok"})));
        lab.act(Action::World(json!({"programs": {"make": {"exitCodes": [1]}}})));
        assert!(lab.act(Action::run("argo retry build")).fails);
        lab.settle();
        let first = lab.node("a").time("startedAt");
        lab.act(Action::World(json!({"programs": {"make": {"exitCodes": [0]}}})));
        lab.run("argo retry build");
        lab.settle();
        assert_eq!(
            lab.phases(["build", "b(0)", "b(1)", "c", "build.onExit"]),
            ["Succeeded", "Succeeded", "", "Succeeded", "Succeeded"]
        );
        assert_eq!((lab.node("a").time("startedAt"), lab.all("Pod").len()), (first, 4));
    }
}

#[test]
fn resubmit_reads_the_template_again_where_retry_does_not() {
    let library = |script: &str| {
        manifest(
            "WorkflowTemplate",
            "library",
            json!({"entrypoint": "main", "templates": [sh("main", script, json!({}))]}),
        )
    };
    let mut lab = Lab::default();
    lab.apply(&library("exit 1"));
    lab.run("argo submit --from wftmpl/library --name build");
    lab.settle();
    lab.apply(&library("exit 0"));
    lab.run("argo retry build");
    lab.run("argo resubmit build");
    lab.settle();
    let phases: Vec<_> = lab.all("Workflow").iter().map(|workflow| workflow.text("status.phase").to_owned()).collect();
    assert_eq!(phases, ["Failed", "Succeeded"]);
}

#[test]
fn suspend_holds_back_the_next_step_only() {
    let steps = json!([[{"name": "a", "template": "slow"}], [{"name": "b", "template": "ok"}]]);
    let mut lab = Lab::started(spec(json!([{"name": "main", "steps": steps}]), json!({})));
    lab.wait(5);
    lab.run("argo suspend build");
    lab.settle();
    assert_eq!(lab.phases(["a", "b"]), ["Succeeded", ""]);
    assert!(lab.run("argo list").contains("Running (Suspended)"));
    lab.run("argo resume build");
    lab.settle();
    assert_eq!(lab.verdict().0, "Succeeded");
    assert!(lab.act(Action::run("argo stop build")).fails);
}

#[test]
fn terminate_kills_the_running_pod() {
    let mut lab =
        Lab::started(spec(json!([{"name": "main", "dag": {"tasks": [{"name": "a", "template": "slow"}]}}]), json!({})));
    lab.wait(5);
    lab.run("argo terminate build");
    lab.settle();
    assert_eq!((lab.verdict(), lab.seconds()), (("Failed", "Stopped with strategy 'Terminate'"), 6));
    assert_eq!(lab.all("Pod")[0].int("status.containerStatuses[1].state.terminated.exitCode"), Some(143));
}

#[test]
fn submit_and_lint_refuse_an_invalid_workflow_and_store_nothing() {
    let mut lab = Lab::default();
    lab.write(&manifest("Workflow", "build", spec(json!([]), json!({}))));
    for line in ["argo submit it.yaml", "argo lint it.yaml"] {
        let outcome = lab.act(Action::run(line));
        assert!(outcome.fails && outcome.printed.contains("template name 'main' undefined"), "{}", outcome.printed);
        assert!(outcome.help.contains("`main` 템플릿"));
    }
    assert!(lab.all("Workflow").is_empty());
    lab.run("argo submit it.yaml --entrypoint say -p word=hi --wait");
    lab.settle();
    assert_eq!(lab.word("build"), "hi");
    assert!(lab.steps.iter().filter_map(|step| step.returned.as_ref()).any(|rest| rest.printed.contains("Succeeded")));
    lab.write(&manifest("WorkflowTemplate", "library", spec(json!([]), json!({"entrypoint": "say"}))));
    assert_eq!(lab.run("argo lint it.yaml"), "✔ no linting errors found!\n");
}
