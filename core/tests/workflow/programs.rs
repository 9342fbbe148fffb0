//! Programs that the shell does not have.

use sai_core::action::Action;
use sai_core::controllers::batch_pod::ASSUMED;
use sai_core::step::NoticeKind;
use sai_lang::json::Json;
use serde_json::json;

use crate::lab::{Lab, say, sh, spec};

#[test]
fn a_verdict_that_rests_on_an_unknown_program_is_marked() {
    let lab = Lab::finished(json!([sh("main", "make test", json!({}))]), json!({}));
    assert_eq!((lab.verdict().0, lab.workflow().annotation(ASSUMED)), ("Succeeded", Some("make")));
    assert!(lab.is_assumed());
}

#[test]
fn the_world_gives_each_attempt_its_exit_code() {
    let mut lab =
        Lab::started(spec(json!([sh("main", "make test", json!({"retryStrategy": {"limit": 5}}))]), json!({})));
    lab.act(Action::World(json!({"programs": {"make": {"seconds": 10, "exitCodes": [2, 2, 0]}}})));
    lab.settle();
    assert_eq!(lab.phases(["build(1)", "build(2)"]), ["Failed", "Succeeded"]);
    assert_eq!((lab.seconds(), lab.workflow().annotation(ASSUMED)), (39, None));
}

#[test]
fn a_run_that_needs_unknown_output_waits_until_it_is_told() {
    let flip = json!({"name": "flip", "script": {"image": "python", "command": ["python"], "source": "print(coin())"}});
    let steps = json!([[{"name": "a", "template": "flip"}], [say("b", "{{steps.a.outputs.result}}", json!({}))]]);
    let mut lab = Lab::finished(json!([{"name": "main", "steps": steps}, flip]), json!({}));
    assert_eq!(lab.phases(["a", "b"]), ["Running", ""]);
    assert!(lab.asks(NoticeKind::Missing, "python"));
    lab.act(Action::World(json!({"programs": {"python": {"output": "tails"}}})));
    lab.settle();
    assert_eq!((lab.verdict().0, lab.word("b")), ("Succeeded", "tails"));
}

#[test]
fn a_script_under_sh_dash_c_still_runs() {
    let script = json!({"image": "alpine:3", "command": ["sh", "-c"], "source": "exit $CODE", "env": [{"name": "CODE", "value": "4"}]});
    let lab = Lab::finished(json!([{"name": "main", "script": script}]), json!({}));
    assert_eq!(lab.verdict(), ("Failed", "main: Error (exit code 4)"));
}

#[test]
fn an_image_that_cannot_be_pulled_keeps_the_node_pending_until_it_can() {
    let mut lab = Lab::started(spec(json!([sh("main", "true", json!({}))]), json!({})));
    lab.act(Action::World(json!({"images": {"alpine:3": {"fault": "ImagePullBackOff"}}})));
    lab.settle();
    assert_eq!([lab.node("build").text("phase"), lab.node("build").text("message")], ["Pending", "ImagePullBackOff"]);
    lab.act(Action::World(json!({"images": null})));
    lab.settle();
    assert_eq!(lab.verdict(), ("Succeeded", ""));
}

#[test]
fn attempts_are_counted_across_retries_around_retries() {
    let templates = json!([
        {"name": "main", "steps": [[{"name": "send", "template": "send"}]]},
        sh("send", "report", json!({"retryStrategy": {"limit": 0}}))
    ]);
    let mut lab = Lab::started(spec(templates, json!({"retryStrategy": {"limit": 2}})));
    lab.act(Action::World(json!({"programs": {"report": {"exitCodes": [1, 1, 0]}}})));
    lab.settle();
    assert_eq!((lab.verdict().0, lab.all("Pod").len()), ("Succeeded", 3));
}

#[test]
fn a_command_line_in_one_word_is_no_program_to_assume() {
    let lab =
        Lab::finished(json!([{"name": "main", "container": {"image": "alpine:3", "command": ["echo hi"]}}]), json!({}));
    assert_eq!((lab.verdict(), lab.is_assumed()), (("Failed", "main: Error (exit code 64)"), false));
}

#[test]
fn an_entry_for_one_template_wins_over_one_for_all() {
    let outputs = json!({"outputs": {"parameters": [{"name": "it", "valueFrom": {"path": "/tmp/it"}}]}});
    let main = json!({"name": "main", "steps": [[{"name": "a", "template": "a"}, {"name": "b", "template": "b"}]]});
    let mut lab =
        Lab::started(spec(json!([main, sh("a", "make", outputs.clone()), sh("b", "make", outputs)]), json!({})));
    lab.act(Action::World(json!({"programs": {"make": {"output": "all"}, "b/make": {"output": "own"}}})));
    lab.settle();
    assert_eq!(["a", "b"].map(|name| lab.node(name).text("outputs.parameters[0].value")), ["all", "own"]);
}

#[test]
fn the_image_of_argos_examples_does_what_its_arguments_say() {
    let run = |args: serde_json::Value| {
        let outputs = json!({"parameters": [{"name": "it", "valueFrom": {"path": "/out/it", "default": ""}}]});
        let container = json!({"image": "argoproj/argosay:v2", "args": args});
        let outputs = if args[2].is_null() { json!({}) } else { outputs };
        Lab::finished(json!([{"name": "main", "container": container, "outputs": outputs}]), json!({}))
    };
    assert_eq!(run(json!(["echo", "hi", "/out/it"])).node("build").text("outputs.parameters[0].value"), "hi");
    assert_eq!(run(json!(["exit", "3"])).verdict(), ("Failed", "main: Error (exit code 3)"));
    assert_eq!(run(json!(["sleep", "1m"])).seconds(), 63);
    assert_eq!([json!([]), json!(["dance"])].map(|args| run(args).is_assumed()), [false, true]);
}
