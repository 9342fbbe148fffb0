//! Where a Workflow that would never end, or that we cannot follow, stops.

use sai_core::limits::{MAX_RETRY_ATTEMPTS, MAX_WORKFLOW_BYTES, MAX_WORKFLOW_NODES};
use sai_core::step::NoticeKind;
use sai_lang::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, say, sh, spec};

fn assert_stopped(lab: &Lab, kind: NoticeKind, cause: &str) {
    let (phase, message) = lab.verdict();
    assert!(
        phase == "Running" && message.starts_with("Simulation stopped: ") && message.contains(cause),
        "{phase}: {message}"
    );
    assert!(lab.asks(kind, "한도"));
}

#[test]
fn endless_retries_stop_and_can_then_be_ended() {
    let mut lab = Lab::finished(json!([sh("main", "exit 1", json!({"retryStrategy": {}}))]), json!({}));
    assert_stopped(&lab, NoticeKind::Limit, "retryStrategy");
    assert_eq!(lab.all("Pod").len(), MAX_RETRY_ATTEMPTS);
    lab.run("argo stop build");
    lab.settle();
    assert_eq!(lab.verdict(), ("Failed", "Stopped with strategy 'Stop'"));
}

#[test]
fn endless_recursion_meets_the_controllers_own_limit() {
    let again = json!({"name": "again", "template": "main"});
    for main in [json!({"name": "main", "steps": [[again]]}), json!({"name": "main", "dag": {"tasks": [again]}})] {
        for fields in [json!({}), json!({"retryStrategy": {"limit": 0}})] {
            let lab = Lab::finished(json!([main]), fields);
            let mut messages = lab.workflow().entries("status.nodes").map(|(_, node)| node.text("message"));
            assert!(messages.any(|message| message.starts_with("Maximum recursion depth exceeded")));
            assert!(["Failed", "Error"].contains(&lab.verdict().0));
        }
    }
}

#[test]
fn recursion_that_branches_stops_at_the_node_bound() {
    let steps = json!([[{"name": "a", "template": "main"}, {"name": "b", "template": "main"}]]);
    let lab = Lab::finished(json!([{"name": "main", "steps": steps}]), json!({}));
    assert_stopped(&lab, NoticeKind::Limit, "recursion");
    assert!(lab.workflow().entries("status.nodes").count() <= MAX_WORKFLOW_NODES + 2);
}

#[test]
fn a_huge_sequence_is_never_unrolled() {
    let step = json!({"name": "a", "template": "ok", "withSequence": {"count": i64::MAX.to_string()}});
    let lab = Lab::finished(json!([{"name": "main", "steps": [[step]]}]), json!({}));
    assert_stopped(&lab, NoticeKind::Limit, "loop");
    assert!(lab.all("Pod").is_empty());
}

#[test]
fn a_parameter_that_doubles_stops_at_its_bound() {
    let doubled = json!({"parameters": [{"name": "p", "value": "{{inputs.parameters.p}}{{inputs.parameters.p}}"}]});
    let inputs = json!({"parameters": [{"name": "p", "default": "x"}]});
    let main =
        json!({"name": "main", "inputs": inputs, "steps": [[{"name": "a", "template": "main", "arguments": doubled}]]});
    assert_stopped(&Lab::finished(json!([main]), json!({})), NoticeKind::Limit, "too large");
}

#[test]
fn a_large_value_is_not_copied_into_thousands_of_steps_or_pods() {
    let (large, count) = ("x".repeat(100_000), json!({"withSequence": {"count": "400"}}));
    let passed = json!([{"name": "main", "steps": [[say("a", &large, count)]]}]);
    let step = json!({"name": "a", "template": "large", "withSequence": {"count": "400"}});
    let held = json!([{"name": "main", "steps": [[step]]}, sh("large", &large, json!({}))]);
    for templates in [passed, held] {
        let mut lab = Lab::started(spec(templates, json!({})));
        lab.wait(0);
        assert_stopped(&lab, NoticeKind::Limit, "too large");
        assert!(lab.all("Pod").len() <= MAX_WORKFLOW_BYTES / large.len() + 1);
    }
}

#[test]
fn a_script_that_keeps_printing_takes_one_step_for_each_sleep() {
    let lab = &mut Lab::finished(
        json!([sh("main", "for i in $(seq 1 600); do echo $i; sleep 1; done", json!({}))]),
        json!({}),
    );
    assert_eq!((lab.verdict().0, lab.seconds()), ("Succeeded", 603));
    assert_eq!(lab.run("argo logs build").lines().count(), 600);
    assert!(lab.steps.len() < 600 + 20, "{}", lab.steps.len());
}

#[test]
fn what_multiplies_only_once_it_is_filled_meets_the_bound_too() {
    let looped =
        |word: &str, template: &str| say("a", word, json!({"template": template, "withSequence": {"count": "4000"}}));
    let main = |step: Value| json!({"name": "main", "steps": [[step]]});
    let long = json!({"arguments": {"parameters": [{"name": "p", "value": "x".repeat(100_000)}]}});
    let many_uses =
        json!({"name": "main", "container": {"image": "a", "args": vec!["{{workflow.parameters.p}}"; 4000]}});
    let nothing = json!({"name": "wait", "inputs": {"parameters": [{"name": "word"}]}, "suspend": {"duration": "0"}});
    for templates in [
        json!([main(looped("{{=repeat('x', 120000) + item}}", "say"))]),
        json!([main(looped("{{=len(repeat('x', 120000) + item)}}", "say"))]),
        json!([main(looped("{{workflow.parameters.p}}", "wait")), nothing]),
        json!([main(
            json!({"name": "a", "template": "ok", "withSequence": {"count": "4000", "format": "{{workflow.parameters.p}}%d"}})
        )]),
        json!([many_uses]),
    ] {
        let mut lab = Lab::finished(templates, long.clone());
        assert_stopped(&lab, NoticeKind::Limit, "MAX_WORKFLOW_BYTES");
        lab.run("argo stop build");
        lab.settle();
        assert_eq!(lab.verdict(), ("Failed", "Stopped with strategy 'Stop'"));
    }
}

#[test]
fn a_when_past_a_bound_is_no_error() {
    let nested = format!("{}true{}", "(".repeat(100), ")".repeat(100));
    for (when, bound) in [("a =~ '((a{1000}){1000}){1000}'", "PATTERN_BYTES"), (&nested, "EXPRESSION")] {
        let step = json!({"name": "a", "template": "ok", "when": when});
        for main in [json!({"name": "main", "steps": [[step]]}), json!({"name": "main", "dag": {"tasks": [step]}})] {
            assert_stopped(&Lab::finished(json!([main]), json!({})), NoticeKind::Limit, bound);
        }
    }
}

#[test]
fn a_loop_wakes_the_controller_no_more_often_for_having_more_items() {
    let reconciles = |count: usize| {
        let step = json!({"name": "a", "template": "slow", "withSequence": {"count": count.to_string()}});
        let lab = Lab::finished(json!([{"name": "main", "steps": [[step]]}]), json!({}));
        assert_eq!(lab.workflow().text("status.progress"), format!("{count}/{count}"));
        lab.steps.iter().filter(|step| step.target().is_some_and(|target| target.kind == "Workflow")).count()
    };
    assert_eq!(reconciles(300), reconciles(3));
}

#[test]
fn large_outputs_use_up_the_runs_work_before_its_memory() {
    let script = "a=xxxxxxxxxxxxxxxx; for i in $(seq 13); do a=$a$a; done; echo $a > /tmp/f";
    let outputs: Value = (0..7).map(|at| json!({"name": format!("p{at}"), "valueFrom": {"path": "/tmp/f"}})).collect();
    let step = json!({"name": "a", "template": "large", "withSequence": {"count": "300"}});
    let templates =
        json!([{"name": "main", "steps": [[step]]}, sh("large", script, json!({"outputs": {"parameters": outputs}}))]);
    let mut lab = Lab::started(spec(templates, json!({})));
    lab.wait(60);
    let ended = lab.all("Pod").iter().filter(|pod| pod.text("status.phase") == "Succeeded").count();
    assert!(lab.simulator.is_exhausted() && ended < 100, "{ended}");
}
