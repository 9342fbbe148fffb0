//! What the controller refuses before the first pod.

use serde_json::{Value, json};

use crate::lab::{Lab, say, sh};

#[test]
fn each_mistake_fails_the_workflow_in_the_controllers_words() {
    let steps = |steps: Value| json!({"name": "main", "steps": steps});
    let dag = |tasks: Value| json!({"name": "main", "dag": {"tasks": tasks}});
    let ok = json!({"name": "a", "template": "ok"});
    for (main, message) in [
        (
            steps(json!([[{"name": "a", "template": "nope"}]])),
            "templates.main.steps[0].a template name 'nope' undefined",
        ),
        (steps(json!([[ok], [ok]])), "templates.main.steps[1].name 'a' is not unique"),
        (
            steps(json!([[say("a", "{{steps.later.outputs.result}}", json!({}))]])),
            "templates.main.steps failed to resolve {{steps.later.outputs.result}}",
        ),
        (
            sh("main", "echo {{workflow.parameters.x}}", json!({})),
            "templates.main: failed to resolve {{workflow.parameters.x}}",
        ),
        (
            dag(json!([{"name": "a", "template": "ok", "depends": "b"}])),
            "templates.main sorting failed: invalid dependency b",
        ),
        (
            dag(json!([ok, {"name": "b", "template": "ok", "depends": "a.Done"}])),
            "templates.main.tasks.b task result 'Done' for task 'a' is invalid",
        ),
        (
            dag(json!([ok, say("b", "{{tasks.a.outputs.result}}", json!({}))])),
            "templates.main.tasks.b missing dependency 'a' for parameter 'word'",
        ),
    ] {
        let lab = Lab::finished(json!([main]), json!({}));
        assert_eq!(lab.verdict(), ("Failed", format!("invalid spec: {message}").as_str()));
        assert!(lab.all("Pod").is_empty());
    }
}

#[test]
fn a_missing_workflow_template_is_an_error() {
    let mut lab = Lab::started(json!({"workflowTemplateRef": {"name": "gone"}}));
    lab.settle();
    assert_eq!(lab.verdict(), ("Error", "workflowtemplates.argoproj.io \"gone\" not found"));
}
