//! Random Rollouts under random commands, from a fixed seed.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sai_core::action::Action;
use sai_core::controllers;
use sai_core::reason::rollout::RolloutReason::{AbortOverruled, ExperimentRepeated};
use sai_lang::json::{Json, merge_patch};
use sai_lang::time::Time;
use serde_json::{Value, json};

use crate::shop::{Shop, analysis, rollout, routed_by};

/// Longer than every pause, delay and deadline below, added up.
const QUIET_SECONDS: i64 = 1500;

/// `base`, with each of `options` merged in about one time in three.
fn with_some_of(base: Value, options: Vec<Value>) -> impl Strategy<Value = Value> {
    prop::collection::vec(prop::bool::weighted(0.3), options.len()).prop_map(move |chosen| {
        let mut merged = base.clone();
        options
            .iter()
            .zip(chosen)
            .filter(|(_, chosen)| *chosen)
            .for_each(|(option, _)| merge_patch(&mut merged, option));
        merged
    })
}

fn verdict() -> impl Strategy<Value = Value> {
    select(vec!["passes", "passes", "fails", "unsure"]).prop_map(analysis)
}

fn canary(router: &'static str, background: Value) -> impl Strategy<Value = Value> {
    let mut others = vec![json!({"pause": {}}), json!({"pause": {"duration": 15}})];
    others.push(json!({"experiment": {"duration": "10s", "templates": [{"name": "canary", "specRef": "canary"}]}}));
    let mut options =
        vec![json!({"maxSurge": 0}), json!({"maxUnavailable": 0, "maxSurge": 1}), json!({"analysis": background})];
    options.push(json!({"canaryMetadata": {"labels": {"role": "canary"}}}));
    if router != "none" {
        others.extend(
            [json!({"replicas": 2}), json!({"matchTrafficWeight": true})].map(|to| json!({"setCanaryScale": to})),
        );
        options.extend([0, 20].map(|seconds| json!({"abortScaleDownDelaySeconds": seconds})));
        options.extend([json!({"dynamicStableScale": true}), json!({"minPodsPerReplicaSet": 2})]);
    }
    let step = prop_oneof![
        3 => (0..=100).prop_map(|weight| json!({"setWeight": weight})),
        3 => select(others),
        1 => verdict().prop_map(|analysis| json!({"analysis": analysis})),
    ];
    (with_some_of(routed_by(router), options), prop::collection::vec(step, 0..6)).prop_map(|(mut canary, steps)| {
        canary["steps"] = steps.into();
        json!({"canary": canary})
    })
}

fn blue_green(before: Value, after: Value) -> impl Strategy<Value = Value> {
    let options = vec![
        json!({"previewService": "canary"}),
        json!({"autoPromotionEnabled": false}),
        json!({"autoPromotionSeconds": 15}),
        json!({"previewReplicaCount": 1}),
        json!({"scaleDownDelaySeconds": 5}),
        json!({"abortScaleDownDelaySeconds": 0}),
        json!({"prePromotionAnalysis": before}),
        json!({"postPromotionAnalysis": after}),
    ];
    with_some_of(json!({"activeService": "stable"}), options).prop_map(|strategy| json!({"blueGreen": strategy}))
}

fn any_rollout() -> impl Strategy<Value = Value> {
    let routers = select(vec!["none", "none", "nginx", "hosts", "subsets", "gateway"]);
    let strategy = prop_oneof![
        2 => (routers, verdict()).prop_flat_map(|(router, background)| canary(router, background)),
        1 => (verdict(), verdict()).prop_flat_map(|(before, after)| blue_green(before, after)),
    ];
    let options = [
        json!({"minReadySeconds": 4}),
        json!({"progressDeadlineSeconds": 40}),
        json!({"progressDeadlineAbort": true}),
        json!({"revisionHistoryLimit": 1}),
        json!({"rollbackWindow": {"revisions": 2}}),
    ];
    let options = options.map(|option| json!({"spec": option}));
    (1..8_i64, strategy)
        .prop_flat_map(move |(replicas, strategy)| with_some_of(rollout(replicas, strategy), options.to_vec()))
}

fn any_command() -> impl Strategy<Value = String> {
    let verbs = vec![
        "promote web",
        "promote web",
        "promote web --full",
        "abort web",
        "retry rollout web",
        "undo web",
        "pause web",
        "restart web",
    ];
    prop_oneof![
        3 => select(vec!["v1", "v2", "v3", "broken"]).prop_map(|tag| format!("kubectl argo rollouts set image web app=web:{tag}")),
        6 => select(verbs).prop_map(|words| format!("kubectl argo rollouts {words}")),
        1 => (0..8).prop_map(|replicas| format!("kubectl scale rollout web --replicas={replicas}")),
        1 => Just("kubectl delete pod -l app=web --wait=false".to_owned()),
    ]
}

fn assert_weights_add_up(shop: &Shop) {
    let weights = shop.status("canary.weights");
    let routes = [
        json!([weights.at("stable"), weights.at("canary")]),
        shop.get("VirtualService", "hosts").at("spec.http[0].route").clone(),
        shop.get("VirtualService", "subsets").at("spec.http[0].route").clone(),
        shop.get("HTTPRoute", "web").at("spec.rules[0].backendRefs").clone(),
    ];
    for route in routes.iter().skip(usize::from(weights.is_null())) {
        let shares: Vec<i64> = route.items("").iter().filter_map(|destination| destination.int("weight")).collect();
        assert!(shares.iter().all(|share| *share >= 0) && shares.iter().sum::<i64>() == 100, "{route}");
    }
    for ingress in shop.all("Ingress") {
        let annotated = ingress.annotation("nginx.ingress.kubernetes.io/canary-weight").unwrap();
        assert_eq!(annotated, weights.at("canary.weight").to_string());
    }
}

/// Says whether the controller reported one of the two cycles that the real one never leaves either.
fn play_until(shop: &mut Shop, end: Time) -> bool {
    let mut cycles = false;
    let declared = shop.get("Rollout", "web").at("spec.template").clone();
    while let Some(step) = shop.simulator.step_until(end) {
        assert_eq!(*shop.get("Rollout", "web").at("spec.template"), declared, "{step:?}");
        assert_weights_add_up(shop);
        if step.controller() == Some(controllers::rollout::CONTROLLER) {
            // A livelock would show as a reason of the kernel's.
            let own =
                step.reasons.iter().all(|reason| reason.of::<sai_core::reason::rollout::RolloutReason>().is_some());
            assert!(own && !step.reasons.is_empty(), "{step:?}");
        }
        cycles |=
            step.reasons.iter().any(|reason| matches!(reason.of(), Some(ExperimentRepeated { .. } | AbortOverruled)));
    }
    cycles
}

fn standing(shop: &Shop) -> (Vec<Value>, Vec<i64>) {
    let fields = ["phase", "currentStepIndex", "replicas", "updatedReplicas", "availableReplicas", "canary.weights"];
    (fields.map(|field| shop.status(field)).to_vec(), shop.sizes())
}

proptest! {
    #![proptest_config(ProptestConfig {  rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_template_stays_weights_add_up_and_all_settles(
        rollout in any_rollout(),
        commands in prop::collection::vec((any_command(), select(vec![0, 1, 3, 12, 45])), 1..12),
    ) {
        let mut shop = Shop::with(&rollout);
        prop_assert_eq!(shop.status("phase"), "Healthy", "{}", shop.status("message"));
        for (command, seconds) in &commands {
            // Some are refused, such as an `undo` with nothing to go back to.
            shop.simulator.act(Action::run(command));
            let end = shop.simulator.now() + *seconds;
            play_until(&mut shop, end);
        }
        let end = shop.simulator.now() + QUIET_SECONDS;
        if play_until(&mut shop, end) {
            return Ok(());
        }
        prop_assert!(shop.simulator.is_settled());
        let settled = standing(&shop);
        play_until(&mut shop, end + QUIET_SECONDS);
        prop_assert_eq!(standing(&shop), settled);
    }
}
