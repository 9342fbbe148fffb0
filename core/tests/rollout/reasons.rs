//! Reasons that are true only in some of the situations in which the controller does the same thing.

use sai_core::korean::Korean;
use serde_json::{Value, json};

use crate::shop::{Shop, analysis, object, rollout};

const TO_V2: &str = "set image web app=web:v2";

/// All the reasons since the last call.
fn said(shop: &mut Shop) -> String {
    shop.steps.drain(..).flat_map(|step| step.reasons).map(|reason| reason.korean() + "\n").collect()
}

fn assert_says(shop: &mut Shop, truth: &str, untruth: &str) {
    let said = said(shop);
    assert!(said.contains(truth) && !said.contains(untruth), "{said}");
}

fn updating(strategy: Value) -> Shop {
    let mut shop = Shop::with(&rollout(3, strategy));
    shop.steps.clear();
    shop.plugin(TO_V2, 10);
    shop
}

fn delete_set(shop: &mut Shop, hash_field: &str) {
    shop.steps.clear();
    shop.run(&format!("kubectl delete replicaset web-{}", shop.status(hash_field).as_str().unwrap()));
    shop.wait(10);
}

#[test]
fn a_deleted_replica_set_is_no_new_template_first_deploy_or_second_abort() {
    let paused = json!({"canary": {"steps": [{"setWeight": 30}, {"pause": {}}]}});
    let mut shop = updating(paused.clone());
    delete_set(&mut shop, "currentPodHash");
    assert_says(&mut shop, "레플리카셋이 없어졌습니다", "spec.template이 바뀌어");
    delete_set(&mut shop, "stableRS");
    assert_says(&mut shop, "안정 버전의 레플리카셋이 없어져", "첫 배포에는");

    let mut shop = updating(json!({"canary": {"steps": [{"analysis": analysis("fails")}]}}));
    shop.wait(30);
    delete_set(&mut shop, "currentPodHash");
    assert_says(&mut shop, "앞서 걸린 중단", "abort 명령을 받았습니다");
}

#[test]
fn a_paused_blue_green_still_scales() {
    let mut shop = Shop::with(&rollout(3, json!({"blueGreen": {"activeService": "stable"}})));
    shop.plugin("pause web", 1);
    shop.plugin(TO_V2, 10);
    assert_eq!(shop.sizes(), [3, 3]);
    assert_says(&mut shop, "서비스를 전환하지 않습니다", "파드 수와 단계를 건드리지");
}

#[test]
fn a_count_from_an_argument_needs_a_default() {
    let metric = json!({"name": "m", "interval": "10s", "count": "{{args.times}}",
        "provider": {"prometheus": {"address": "http://prometheus.example.com", "query": "passes"}}});
    let mut shop = Shop::empty();
    let spec = json!({"args": [{"name": "times"}], "metrics": [metric]});
    shop.apply(&object("argoproj.io/v1alpha1", "AnalysisTemplate", "counted", spec));
    let step = json!({"templates": [{"templateName": "counted"}], "args": [{"name": "times", "value": "3"}]});
    shop.apply(&rollout(3, json!({"canary": {"steps": [{"analysis": step}]}})));
    shop.wait(1);
    assert_says(&mut shop, "count에 쓴 인자에 기본값이 없습니다", "count가 없거나");
}

#[test]
fn a_first_deploy_that_times_out_has_nothing_to_abort() {
    let mut broken = rollout(3, json!({"canary": {}}));
    broken["spec"]["template"]["spec"]["containers"][0]["image"] = "web:broken".into();
    broken["spec"]["progressDeadlineAbort"] = true.into();
    let mut shop = Shop::with(&broken);
    shop.wait(610);
    assert_says(&mut shop, "롤백할 곳은 없습니다", "배포도 중단합니다");
}

#[test]
fn an_experiment_says_what_it_really_waits_for() {
    let running = |mut fields: Value| {
        fields["templates"] = json!([{"name": "new", "specRef": "canary"}]);
        updating(json!({"canary": {"steps": [{"experiment": fields}]}}))
    };
    assert_says(&mut running(json!({"duration": "30"})), "`duration` 값(30)을 읽을 수 없어", "값이 없으므로");
    assert_says(&mut running(json!({})), "`duration` 값이 없으므로", "읽을 수 없어");
    let required = json!({"analyses": [{"name": "a", "templateName": "passes", "requiredForCompletion": true}]});
    assert_says(&mut running(required), "분석의 판정을 기다립니다", "누가 끝낼 때까지");
}
