//! What is not simulated never decides a Workflow's verdict: it is asked about, and the answer is marked.

use sai_core::json::Json;
use sai_core::step::NoticeKind::{Limit, Missing, Unsupported};
use serde_json::{Value, json};

use crate::lab::{Lab, say, sh, spec};

fn in_turn(steps: &[Value]) -> Value {
    json!({"name": "main", "steps": steps.iter().map(|step| json!([step])).collect::<Value>()})
}

fn step(name: &str) -> Value {
    json!({"name": name, "template": name})
}

#[test]
fn a_node_with_an_unsupported_field_waits_and_those_before_it_run() {
    for (about, fields) in [
        ("artifacts", json!({"outputs": {"artifacts": [{"name": "a", "path": "/tmp/a"}]}})),
        ("memoize", json!({"memoize": {"key": "k", "maxAge": "1h", "cache": {"configMap": {"name": "c"}}}})),
        ("synchronization", json!({"synchronization": {"mutexes": [{"name": "m"}]}})),
        ("podSpecPatch", json!({"podSpecPatch": "{}"})),
    ] {
        let mut lab = Lab::finished(json!([in_turn(&[step("ok"), step("odd")]), sh("odd", "true", fields)]), json!({}));
        assert_eq!((lab.verdict().0, lab.phases(["ok", "odd"])), ("Running", ["Succeeded", ""]), "{about}");
        assert!(lab.asks(Unsupported, about) && !lab.is_assumed(), "{about}");
        lab.answer(json!("ignore"));
        assert_eq!((lab.verdict(), lab.is_assumed()), (("Succeeded", ""), true), "{about}");
    }
}

#[test]
fn a_field_of_the_spec_holds_the_whole_workflow() {
    let mut lab =
        Lab::finished(json!([sh("main", "true", json!({}))]), json!({"synchronization": {"mutexes": [{"name": "m"}]}}));
    assert!(lab.asks(Unsupported, "spec.synchronization") && lab.all("Pod").is_empty());
    lab.run("argo terminate build");
    lab.settle();
    assert_eq!((lab.verdict().0, lab.simulator.cluster().questions().len()), ("Failed", 0));
}

#[test]
fn nothing_is_asked_where_the_verdict_does_not_hang_on_it() {
    let skipped = json!({"name": "call", "template": "call", "when": "a == b"});
    let templates = json!([in_turn(&[skipped]), {"name": "call", "http": {"url": "https://shop.example.com"}}]);
    let lab = Lab::finished(templates, json!({"ttlStrategy": {"secondsAfterCompletion": 60}}));
    assert_eq!((lab.verdict().0, lab.is_assumed()), ("Succeeded", false));
}

#[test]
fn a_template_of_another_type_ends_as_the_learner_says() {
    let templates = json!([
        in_turn(&[step("call"), say("use", "{{steps.call.outputs.result}}", json!({}))]),
        {"name": "call", "http": {"url": "https://shop.example.com"}}
    ]);
    let mut lab = Lab::finished(templates.clone(), json!({}));
    assert!(lab.asks(Unsupported, "http") && lab.verdict().0 == "Running");
    lab.answer(json!("succeeds"));
    assert!(lab.asks(Missing, "outputs.result"));
    lab.answer(json!({"output": "pong"}));
    assert_eq!((lab.verdict().0, lab.word("use"), lab.is_assumed()), ("Succeeded", "pong", true));
    assert!(lab.run("argo get build").contains("가정: "));

    let mut lab = Lab::finished(templates, json!({}));
    lab.answer(json!("fails"));
    assert_eq!((lab.verdict().0, lab.is_assumed()), ("Failed", true));
}

#[test]
fn an_expression_that_is_not_simulated_takes_the_stated_value() {
    let unicode = json!({"name": "letters", "template": "ok", "when": r"a =~ '\\pL'"});
    let mut lab = Lab::finished(json!([in_turn(&[say("a", "id-{{=sprig.uuidv4()}}", json!({})), unicode])]), json!({}));
    assert!(lab.asks(Missing, "sprig.uuidv4"));
    lab.answer(json!({"output": "7"}));
    assert!(lab.asks(Unsupported, "정규식"));
    lab.answer(json!("holds"));
    assert_eq!((lab.verdict().0, lab.word("a"), lab.phases(["letters"])), ("Succeeded", "id-7", ["Succeeded"]));
}

#[test]
fn a_dag_does_not_end_while_a_task_without_a_node_waits() {
    let tasks = json!([step("fail"), {"name": "z", "template": "ok", "withSequence": {"count": "9000"}}]);
    let lab = Lab::finished(json!([{"name": "main", "dag": {"tasks": tasks}}]), json!({}));
    assert_eq!((lab.verdict().0, lab.phases(["fail"])), ("Running", ["Failed"]));
}

#[test]
fn a_script_that_the_shell_cannot_follow_is_asked_about() {
    let deep = format!("{}exit 1{}", "( ".repeat(100), " )".repeat(100));
    for (script, kind, about) in [("sleep 1 & exit 1", Unsupported, "`&`"), (&deep, Limit, "64겹")] {
        let mut lab = Lab::finished(json!([sh("main", script, json!({}))]), json!({}));
        assert!(lab.asks(kind, about) && lab.verdict().0 == "Running" && !lab.is_assumed(), "{about}");
        lab.answer(json!({"exitCodes": [1]}));
        assert_eq!((lab.verdict(), lab.is_assumed()), (("Failed", "main: Error (exit code 1)"), true));
    }
}

#[test]
fn no_deadline_runs_out_while_an_answer_is_awaited() {
    let script = "sleep 5; [ \"$(probe)\" = ok ]; sleep 5";
    let asking = sh("asking", script, json!({"activeDeadlineSeconds": 20}));
    let call = json!({"name": "asking", "http": {"url": "https://shop.example.com"}});
    for (template, answer) in [(asking, json!({"output": "ok"})), (call, json!("succeeds"))] {
        for (deadline, verdict) in [(60, "Succeeded"), (25, "Failed")] {
            let templates = json!([in_turn(&[step("asking"), step("slow")]), template]);
            let mut lab = Lab::started(spec(templates, json!({"activeDeadlineSeconds": deadline})));
            lab.wait(3600);
            assert_eq!(lab.verdict().0, "Running");
            lab.answer(answer.clone());
            assert_eq!((lab.verdict().0, lab.node("asking").text("phase")), (verdict, "Succeeded"), "{template}");
        }
    }
}

#[test]
fn a_script_that_is_known_to_be_endless_meets_its_deadline() {
    let main = sh("main", "while true; do sleep 1; done", json!({"activeDeadlineSeconds": 7200}));
    let lab = Lab::finished(json!([main]), json!({}));
    assert_eq!(lab.verdict(), ("Failed", "Pod was active on the node longer than the specified deadline"));
}
