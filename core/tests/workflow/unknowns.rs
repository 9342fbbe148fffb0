//! What is not simulated never decides a Workflow's verdict: it is asked about, and the answer is marked.

use sai_core::action::Action;
use sai_core::cluster::Basis;
use sai_core::korean::asking::how_to_answer;
use sai_core::simulator::Simulator;
use sai_core::step::NoticeKind::{Limit, Missing, Unsupported};
use sai_core::world::World;
use sai_lang::json::Json;
use serde_json::json;

use crate::lab::{Lab, in_turn, manifest, say, sh, spec, step};

#[test]
fn a_node_with_an_unsupported_field_waits_and_those_before_it_run() {
    let odd = sh("odd", "true", json!({"resourceClaims": [{"name": "gpu"}]}));
    let mut lab = Lab::finished(json!([in_turn(&[step("ok"), step("odd")]), odd]), json!({}));
    assert_eq!((lab.verdict().0, lab.phases(["ok", "odd"])), ("Running", ["Succeeded", ""]));
    assert!(lab.asks(Unsupported, "resourceClaims") && !lab.is_assumed());
    lab.answer(json!("ignore"));
    assert_eq!((lab.verdict(), lab.is_assumed()), (("Succeeded", ""), true));
}

#[test]
fn a_field_of_the_spec_holds_the_whole_workflow() {
    let mut lab = Lab::finished(json!([sh("main", "true", json!({}))]), json!({"resourceClaims": [{"name": "gpu"}]}));
    assert!(lab.asks(Unsupported, "spec.resourceClaims") && lab.all("Pod").is_empty());
    lab.run("argo terminate build");
    lab.settle();
    assert_eq!((lab.verdict().0, lab.simulator.cluster().questions().len()), ("Failed", 0));
}

#[test]
fn nothing_is_asked_where_the_verdict_does_not_hang_on_it() {
    let skipped = json!({"name": "call", "template": "call", "when": "a == b"});
    let templates = json!([in_turn(&[skipped]), {"name": "call", "http": {"url": "https://shop.example.com"}}]);
    let lab = Lab::finished(templates, json!({}));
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
    let mut lab = Lab::finished(
        json!([in_turn(&[say("a", "id-{{=sprig.getHostByName('db')}}", json!({})), unicode])]),
        json!({}),
    );
    assert!(lab.asks(Missing, "sprig.getHostByName"));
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
    for (script, kind, about) in [("[ -f /etc/hosts ]", Unsupported, "/etc/hosts"), (&deep, Limit, "64겹")] {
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

/// Gives the answers that `sai run` would print.
fn take_suggestions(lab: &mut Lab) {
    let offers: Vec<_> = lab.simulator.cluster().questions().iter().map(|one| one.offer.clone().unwrap()).collect();
    for offer in offers {
        let suggested = sai_lang::yaml::parse(&how_to_answer(&offer)).unwrap();
        lab.act(Action::World(suggested[0].value["world"].clone()));
    }
    lab.settle();
}

#[test]
fn an_answer_that_the_run_began_with_is_listed_and_ends_only_its_own_script() {
    let world = World::new(&json!({"programs": {"a/main": {"exitCodes": [0]}}})).unwrap();
    let mut lab = Lab { simulator: Simulator::new(world, Default::default()), steps: Vec::new() };
    let (a, b) = (sh("a", "[ -f /etc/hosts ]", json!({})), sh("b", "[ -f /etc/hosts ]", json!({})));
    lab.apply(&manifest("Workflow", "build", spec(json!([in_turn(&[step("a"), step("b")]), a, b]), json!({}))));
    lab.settle();
    assert_eq!((lab.verdict().0, lab.phases(["a"])), ("Running", ["Succeeded"]));
    assert!(lab.asks(Unsupported, "b/main"));
    let assumed: Vec<_> = lab.simulator.cluster().assumptions().collect();
    assert!(matches!(assumed[..], [only] if only.text.contains("a/main") && only.basis != Basis::Guess), "{assumed:?}");
}

#[test]
fn an_images_own_variables_and_files_are_not_taken_to_be_absent() {
    let run = |image: &str, script: &str| {
        Lab::finished(json!([sh("main", script, json!({"container": {"image": image}}))]), json!({}))
    };
    for script in [": \"${JAVA_HOME:?}\"", "[ -n \"$JAVA_HOME\" ]", "set -u; echo $JAVA_HOME", "[ -f /app/seed.sql ]"] {
        assert_eq!(run("eclipse-temurin:21", script).verdict().0, "Running", "{script}");
        assert_eq!(run("alpine:3", script).verdict().0, "Failed", "{script}");
    }
    assert_eq!(run("eclipse-temurin:21", "echo $JAVA_HOME; set -u; echo $PATH").verdict().0, "Succeeded");
    assert_eq!(run("eclipse-temurin:21", "[ -n \"$mine\" ]").verdict().0, "Failed");
}

#[test]
fn the_suggested_output_suits_a_number_and_a_loop() {
    let each = json!({"name": "each", "template": "ok", "withParam": "{{steps.list.outputs.result}}"});
    let (nap, list) = (sh("nap", "sleep $(shuf -i 1-3 -n 1)", json!({})), sh("list", "python list.py", json!({})));
    let mut lab = Lab::finished(json!([in_turn(&[step("nap"), step("list"), each]), nap, list]), json!({}));
    take_suggestions(&mut lab);
    take_suggestions(&mut lab);
    assert_eq!((lab.verdict().0, lab.all("Pod").len()), ("Succeeded", 4));
}
