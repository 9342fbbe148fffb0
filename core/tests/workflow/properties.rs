//! What holds of every DAG, at every step, while its library is being edited.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sai_kinds::workflow::node_id;
use sai_lang::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, manifest, sh};

const RETRY_LIMITS: [(&str, usize); 3] = [("once", 0), ("flaky", 2), ("hopeless", 2)];

/// One mention in a `depends`: an earlier task, the result asked of it, and whether that is negated.
type Mention = (Index, &'static str, bool);

#[derive(Clone, Debug)]
struct Task {
    template: &'static str,
    is_skipped: bool,
    /// Alternatives, each of mentions that must all hold.
    depends: Vec<Vec<Mention>>,
}

fn any_task() -> impl Strategy<Value = Task> {
    let result = select(vec!["", "", ".Succeeded", ".Failed", ".Skipped", ".Omitted", ".Errored"]);
    let mention = (any::<Index>(), result, prop::bool::weighted(0.2));
    let template = select(vec!["ok", "ok", "slow", "fail", "once", "flaky", "hopeless"]);
    (template, prop::bool::weighted(0.15), prop::collection::vec(prop::collection::vec(mention, 1..3), 0..3))
        .prop_map(|(template, is_skipped, depends)| Task { template, is_skipped, depends })
}

fn library(edition: usize) -> Value {
    let scripts = [
        ("ok", "true"),
        ("slow", "sleep 7"),
        ("fail", "exit 1"),
        ("once", "exit 1"),
        ("flaky", "[ {{retries}} -ge 1 ]"),
        ("hopeless", "exit 2"),
    ];
    let templates = scripts.map(|(name, script)| {
        let limit = RETRY_LIMITS.iter().find(|(retried, _)| *retried == name);
        let strategy = limit.map(|(_, limit)| json!({"limit": limit + edition, "backoff": {"duration": "3s"}}));
        sh(name, script, json!({"retryStrategy": strategy, "container": {"image": format!("alpine:{edition}")}}))
    });
    manifest("WorkflowTemplate", "library", json!({"templates": templates}))
}

fn definition(number: usize, task: &Task) -> Value {
    let mut definition =
        json!({"name": format!("t{number}"), "templateRef": {"name": "library", "template": task.template}});
    definition.set_or_unset("when", if task.is_skipped { "1 > 2" } else { "" });
    if number > 0 {
        let mention = |(parent, result, negated): &Mention| {
            format!("{}t{}{result}", if *negated { "!" } else { "" }, parent.index(number))
        };
        let alternatives = task.depends.iter().map(|all| all.iter().map(mention).collect::<Vec<_>>().join(" && "));
        definition.set_or_unset("depends", alternatives.collect::<Vec<_>>().join(" || "));
    }
    definition
}

fn node(workflow: &Value, number: usize) -> &Value {
    &workflow.at("status.nodes")[node_id("build", &format!("build.t{number}"))]
}

/// Whether a task's `depends` is true, or `None` while a task that it names is unfinished.
fn depends_holds(workflow: &Value, number: usize, task: &Task) -> Option<bool> {
    if number == 0 || task.depends.is_empty() {
        return Some(true);
    }
    let mut any = false;
    for alternative in &task.depends {
        let mut all = true;
        for (parent, result, negated) in alternative {
            let phase = Some(node(workflow, parent.index(number)).text("phase"))
                .filter(|phase| !["", "Pending", "Running"].contains(phase))?;
            let met = if result.is_empty() {
                ["Succeeded", "Skipped"].contains(&phase)
            } else {
                result[1..].trim_end_matches("ed") == phase.trim_end_matches("ed")
            };
            all &= met != *negated;
        }
        any |= all;
    }
    Some(any)
}

fn check(lab: &Lab, tasks: &[Task], stored: &mut BTreeMap<String, Value>) {
    let workflow = lab.workflow();
    for (number, task) in tasks.iter().enumerate() {
        let node = node(workflow, number);
        if !node.is_null() {
            assert_eq!(depends_holds(workflow, number, task), Some(node.text("phase") != "Omitted"), "t{number}");
        }
        if let Some((_, limit)) = RETRY_LIMITS.iter().find(|(name, _)| *name == task.template) {
            let prefix = format!("build.t{number}(");
            let attempts = workflow.entries("status.nodes").filter(|(_, node)| node.text("name").starts_with(&prefix));
            assert!(attempts.count() <= limit + 1, "t{number}");
        }
    }
    for (key, template) in workflow.entries("status.storedTemplates") {
        stored.entry(key.clone()).or_insert_with(|| template.clone());
    }
    assert!(stored.iter().eq(workflow.entries("status.storedTemplates")));
    assert!(lab.all("Pod").iter().all(|pod| pod.text("spec.containers[1].image") == "alpine:0"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn depends_limits_and_stored_templates_hold(
        tasks in prop::collection::vec(any_task(), 1..9),
        parallelism in prop::option::of(1..4),
        edit_every in 3..20_usize,
    ) {
        let definitions: Vec<_> = tasks.iter().enumerate().map(|(number, task)| definition(number, task)).collect();
        let mut spec = json!({"entrypoint": "main", "templates": [{"name": "main", "dag": {"tasks": definitions}}]});
        spec.set_or_unset("parallelism", parallelism);
        let (mut lab, mut stored) = (Lab::default(), BTreeMap::new());
        lab.apply(&library(0));
        lab.apply(&manifest("Workflow", "build", spec));
        for count in 1.. {
            if lab.simulator.step().is_none() {
                break;
            }
            check(&lab, &tasks, &mut stored);
            if count % edit_every == 0 {
                lab.apply(&library(count));
            }
        }
        prop_assert!(["Succeeded", "Failed"].contains(&lab.verdict().0), "{:?}", lab.verdict());
        prop_assert!(!stored.is_empty() && (0..tasks.len()).all(|number| !node(lab.workflow(), number).is_null()));
    }
}
