//! Where the ending hangs on something that is not simulated, a Rollout holds still and asks.

use sai_core::action::Action;
use sai_core::limits::MAX_PODS_PER_SET;
use sai_core::step::Offer;
use sai_lang::json::{Json, merge_patch};
use serde_json::{Value, json};

use crate::shop::{Shop, analysis, object, rollout, routed_by};

const TO_V2: &str = "set image web app=web:v2";
/// Far beyond every deadline, pause and duration below.
const LONG: i64 = 3600;

/// A canary that would abort itself after a minute without progress.
fn canary(router: &str, fields: Value) -> Value {
    let mut strategy = routed_by(router);
    merge_patch(&mut strategy, &fields);
    let mut rollout = rollout(4, json!({"canary": strategy}));
    merge_patch(&mut rollout, &json!({"spec": {"progressDeadlineSeconds": 60, "progressDeadlineAbort": true}}));
    rollout
}

/// Gives this word to the one question that stands, and returns its subject.
fn answer(shop: &mut Shop, word: &str, seconds: i64) -> String {
    let questions = shop.simulator.cluster().questions();
    let [Some(Offer::Outcome { subject, .. })] =
        &questions.iter().map(|asked| asked.offer.clone()).collect::<Vec<_>>()[..]
    else {
        panic!("{questions:?}")
    };
    assert!(shop.simulator.is_settled());
    shop.simulator.act(Action::World(json!({"outcomes": {subject: word}})));
    shop.wait(seconds);
    subject.clone()
}

fn is_assumed(shop: &Shop) -> bool {
    shop.simulator.cluster().is_assumed(&shop.get("Rollout", "web"))
}

fn at_plugin() -> Shop {
    let steps = json!([{"setWeight": 25}, {"plugin": {"name": "acme/gate"}}]);
    let mut shop = Shop::with(&canary("none", json!({"steps": steps})));
    assert_eq!(shop.status("phase"), "Healthy");
    shop.plugin(TO_V2, LONG);
    assert_eq!((shop.status("phase"), shop.status("currentStepIndex")), (json!("Progressing"), json!(1)));
    shop
}

#[test]
fn a_step_plugin_ends_as_the_learner_says() {
    for (word, phase, sizes) in [("succeeds", "Healthy", [0, 4]), ("fails", "Degraded", [4, 0])] {
        let mut shop = at_plugin();
        assert_eq!(answer(&mut shop, word, 30), "step plugin acme/gate");
        assert_eq!((shop.status("phase"), shop.sizes(), is_assumed(&shop)), (json!(phase), sizes.to_vec(), true));
    }
}

#[test]
fn a_command_that_makes_the_answer_needless_ends_the_question() {
    for (command, phase) in [("abort web", "Degraded"), ("promote web --full", "Healthy"), ("undo web", "Healthy")] {
        let mut shop = at_plugin();
        shop.plugin(command, 30);
        assert_eq!((shop.status("phase"), is_assumed(&shop)), (json!(phase), false), "{command}");
        assert!(shop.simulator.cluster().questions().is_empty(), "{command}");
    }
}

#[test]
fn what_bears_on_every_reconcile_is_asked_before_the_first() {
    let routed = json!({"stableService": "stable", "canaryService": "canary", "trafficRouting": {"smi": {}}});
    let mut gated = canary("none", json!({}));
    gated.set("spec.template.spec.readinessGates", json!([{"conditionType": "example.com/in-pool"}]));
    for (rollout, word) in [(canary("none", routed), "follows"), (gated, "ignore")] {
        let mut shop = Shop::with(&rollout);
        shop.wait(LONG);
        assert_eq!((shop.status("phase"), shop.sizes()), (Value::Null, vec![]));
        answer(&mut shop, word, 10);
        assert_eq!((shop.status("phase"), is_assumed(&shop)), (json!("Healthy"), true));
    }
}

#[test]
fn a_fault_injected_by_the_router_is_asked_about() {
    let mut shop = Shop::with(&canary("hosts", json!({})));
    let mut route = Value::clone(&shop.get("VirtualService", "hosts"));
    route.set("spec.http[0].fault.abort", json!({"httpStatus": 500, "percentage": {"value": 50}}));
    shop.apply(&route);
    shop.plugin(TO_V2, LONG);
    assert_eq!((shop.status("phase"), shop.sizes()), (json!("Progressing"), vec![4]));
    assert_eq!(answer(&mut shop, "ignore", 60), "VirtualService spec.http[0].fault");
    assert_eq!(shop.sizes(), [0, 4]);
}

#[test]
fn a_referenced_template_is_asked_about_like_the_rollouts_own() {
    let mut rollout = canary("none", json!({}));
    rollout.set("spec.template.spec.readinessGates", json!([{"conditionType": "example.com/in-pool"}]));
    let spec =
        json!({"replicas": 0, "selector": rollout.at("spec.selector"), "template": rollout.unset("spec.template")});
    rollout.set("spec.workloadRef", json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}));
    let mut shop = Shop::empty();
    shop.simulator.act(Action::World(json!({"outcomes": {"Deployment spec.template.spec.readinessGates": "ignore"}})));
    shop.apply(&object("apps/v1", "Deployment", "web", spec));
    shop.apply(&rollout);
    shop.wait(1);
    assert_eq!(answer(&mut shop, "ignore", 0), "Rollout spec.template.spec.readinessGates");
}

#[test]
fn the_bound_on_pods_is_no_missed_deadline() {
    // Four replicas, at a weight of many times a hundred.
    let steps = json!([{"setCanaryScale": {"weight": (MAX_PODS_PER_SET + 1) * 25}}]);
    let mut shop = Shop::with(&canary("nginx", json!({"steps": steps})));
    shop.plugin(TO_V2, LONG);
    assert_eq!((shop.status("phase"), shop.simulator.cluster().questions().len()), (json!("Progressing"), 1));
    shop.plugin("promote web --full", 120);
    assert_eq!((shop.status("phase"), shop.sizes()), (json!("Healthy"), vec![0, 4]));
}

/// A Rollout on its way to v2, whose analysis `unknown` asks for a series that the world does not have.
fn measuring_the_unknown(fields: Value) -> Shop {
    let metric = json!({"name": "m", "interval": "20s", "successCondition": "result[0] < 1",
        "provider": {"prometheus": {"address": "http://prometheus.example.com", "query": "queue_depth"}}});
    let mut shop = Shop::empty();
    shop.apply(&object("argoproj.io/v1alpha1", "AnalysisTemplate", "unknown", json!({"metrics": [metric]})));
    shop.apply(&canary("none", fields));
    shop.wait(10);
    shop.plugin(TO_V2, LONG);
    assert_eq!(shop.simulator.cluster().questions().len(), 1);
    assert_ne!(shop.status("stableRS"), shop.status("currentPodHash"));
    assert_ne!(shop.status("phase"), "Degraded");
    shop.simulator.act(Action::World(json!({"answers": {"queue_depth": [[0], [0], [5]]}})));
    shop
}

#[test]
fn no_step_or_duration_runs_out_while_an_analysis_waits() {
    let pause = json!({"analysis": analysis("unknown"), "steps": [{"setWeight": 25}, {"pause": {"duration": 60}}]});
    let experiment = json!({"duration": "60s", "templates": [{"name": "new", "specRef": "canary"}],
        "analyses": [{"name": "check", "templateName": "unknown"}]});
    for fields in [pause, json!({"steps": [{"experiment": experiment}]})] {
        // The third measurement fails, 40 seconds after the answer.
        let mut shop = measuring_the_unknown(fields);
        shop.wait(120);
        assert_eq!((shop.status("abort"), is_assumed(&shop)), (json!(true), true));
    }
}
