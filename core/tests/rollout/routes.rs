//! The load balancer's annotations, and the routes that steps add.

use sai_core::action::Action;
use sai_core::limits::REVISIONS_NOTED;
use sai_lang::json::{Json, merge_patch};
use serde_json::{Value, json};

use crate::shop::{Shop, rollout, routed_by};

const TO_V2: &str = "set image web app=web:v2";
const ACTION: &str = "alb.ingress.kubernetes.io/actions.stable";

fn shop(router: &str, fields: Value) -> Shop {
    let mut strategy = routed_by(router);
    merge_patch(&mut strategy, &fields);
    Shop::with(&rollout(4, json!({"canary": strategy})))
}

fn forwarding(shop: &Shop) -> Value {
    let action: Value = serde_json::from_str(shop.get("Ingress", "balancer").annotation(ACTION).unwrap()).unwrap();
    action["ForwardConfig"].clone()
}

fn weights(shop: &Shop) -> Vec<String> {
    let line = |group: &Value| format!("{} {}", group.text("ServiceName"), group["Weight"]);
    forwarding(shop).items("TargetGroups").iter().map(line).collect()
}

#[test]
fn the_load_balancers_action_follows_the_steps() {
    let sticky = json!({"alb": {"stickinessConfig": {"enabled": true, "durationSeconds": 90}}});
    let mut shop = shop("alb", json!({"trafficRouting": sticky, "steps": [{"setWeight": 30}, {"pause": {}}]}));
    shop.plugin(TO_V2, 10);
    assert_eq!(weights(&shop), ["canary 30", "stable 70"]);
    assert_eq!(forwarding(&shop)["TargetGroupStickinessConfig"], json!({"Enabled": true, "DurationSeconds": 90}));
    shop.plugin("abort web", 10);
    assert_eq!(weights(&shop), ["canary 0", "stable 100"]);
    shop.run("kubectl delete rollout web");
    shop.wait(10);
    assert_eq!(weights(&shop), ["stable 100"]);
}

#[test]
fn with_ping_and_pong_the_weight_stays_where_the_update_left_it() {
    let mut shop = shop(
        "alb",
        json!({"stableService": null, "canaryService": null, "steps": [{"setWeight": 30}, {"pause": {}}],
            "pingPong": {"pingService": "stable", "pongService": "canary"},
            "trafficRouting": {"alb": {"rootService": "stable"}}}),
    );
    shop.plugin(TO_V2, 10);
    assert_eq!(weights(&shop), ["canary 30", "stable 70"]);
    shop.plugin("promote web", 60);
    assert_eq!(weights(&shop), ["stable 0", "canary 100"]);
}

#[test]
fn a_header_route_lasts_from_its_step_to_the_end_of_the_update() {
    let route = json!({"name": "testers", "match": [{"headerName": "X-Team", "headerValue": {"exact": "qa"}}]});
    let steps = json!([{"setCanaryScale": {"replicas": 1}}, {"setHeaderRoute": route}, {"pause": {}}]);
    let fields = json!({"steps": steps, "trafficRouting": {"managedRoutes": [{"name": "testers"}]}});
    for (router, kind, name, routes) in [
        ("alb", "Ingress", "balancer", "spec.rules[0].http.paths"),
        ("hosts", "VirtualService", "hosts", "spec.http"),
        ("subsets", "VirtualService", "subsets", "spec.http"),
        ("gateway", "HTTPRoute", "web", "spec.rules"),
    ] {
        for ending in ["promote web", "abort web"] {
            let mut shop = shop(router, fields.clone());
            shop.plugin(TO_V2, 10);
            let count = |shop: &Shop| shop.get(kind, name).items(routes).len();
            assert_eq!((shop.status("currentStepIndex"), count(&shop)), (json!(2), 2), "{router}");
            shop.plugin(ending, 60);
            assert_eq!(count(&shop), 1, "{router}: {ending}");
        }
    }
}

/// A canary of one pod with no weight, and a route to it for `X-Team: qa`.
fn with_header_route(router: &str) -> Shop {
    let route = json!({"name": "testers", "match": [{"headerName": "X-Team", "headerValue": {"exact": "qa"}}]});
    let steps = json!([{"setCanaryScale": {"replicas": 1}}, {"setHeaderRoute": route}, {"pause": {}}]);
    let mut shop = shop(router, json!({"steps": steps, "trafficRouting": {"managedRoutes": [{"name": "testers"}]}}));
    shop.plugin(TO_V2, 10);
    shop
}

fn reaches_canary(shop: &mut Shop, words: &str) -> bool {
    let outcome = shop.simulator.act(Action::run(&format!("curl -s {words}"))).outcome.unwrap();
    assert!(outcome.printed.contains("v1") != outcome.printed.contains("v2"), "{words}: {outcome:?}");
    outcome.printed.contains("v2")
}

#[test]
fn curl_with_the_header_follows_the_route() {
    for (router, host) in
        [("alb", "alb.example.com"), ("hosts", "web"), ("subsets", "web"), ("gateway", "gateway.example.com")]
    {
        let mut shop = with_header_route(router);
        if router == "subsets" {
            shop.run("kubectl delete virtualservice hosts");
        }
        let reached = ["-H 'x-team: qa'", "-H 'X-Team: dev'", ""]
            .map(|flag| reaches_canary(&mut shop, &format!("{flag} {host}")));
        assert_eq!(reached, [true, false, false], "{router}");
    }
}

#[test]
fn on_the_load_balancer_a_prefix_path_hides_the_header_route() {
    let mut shop = with_header_route("alb");
    let replace =
        |key, value| json!({"op": "replace", "path": format!("/spec/rules/0/http/paths/1/{key}"), "value": value});
    let patch = json!([replace("path", "/"), replace("pathType", "Prefix")]);
    shop.run(&format!("kubectl patch ingress balancer --type json -p '{patch}'"));
    assert!(!reaches_canary(&mut shop, "-H 'X-Team: qa' alb.example.com"));
}

fn istio_weights(shop: &Shop, route: usize) -> Vec<i64> {
    let service = shop.get("VirtualService", "hosts");
    service.items(&format!("spec.http[{route}].route")).iter().map(|to| to.int("weight").unwrap_or(0)).collect()
}

#[test]
fn of_an_experiments_two_destinations_one_stays_without_weight() {
    let templates = ["canary", "stable"].map(|side| json!({"name": side, "specRef": side, "weight": 5}));
    let mut strategy = routed_by("hosts");
    strategy["steps"] = json!([{"experiment": {"duration": "20s", "templates": templates}}, {"pause": {}}]);
    let mut web = rollout(2, json!({"canary": strategy}));
    web.set("spec.template.spec.containers[0].ports", json!([{"containerPort": 8080}]));
    let mut shop = Shop::with(&web);
    shop.plugin(TO_V2, 10);
    assert_eq!(istio_weights(&shop, 0), [90, 0, 5, 5]);
    shop.wait(60);
    assert_eq!(istio_weights(&shop, 0), [100, 0, 0]);
}

#[test]
fn with_no_route_named_only_the_mirror_route_is_weighed() {
    let mirror = json!({"name": "copy", "match": [{"method": {"exact": "GET"}}]});
    let steps = json!([{"setWeight": 25}, {"setMirrorRoute": mirror}, {"setWeight": 50}, {"pause": {}}]);
    let mut shop = shop("hosts", json!({"steps": steps, "trafficRouting": {"managedRoutes": [{"name": "copy"}]}}));
    shop.plugin(TO_V2, 20);
    assert_eq!([0, 1].map(|route| istio_weights(&shop, route)), [[50, 50], [75, 25]]);
}

#[test]
fn going_back_and_forth_notes_only_the_latest_revisions() {
    let mut shop = Shop::with(&rollout(0, json!({"canary": {}})));
    shop.plugin(TO_V2, 1);
    for round in 0..2 * REVISIONS_NOTED + 4 {
        shop.plugin(&format!("set image web app=web:v{}", round % 2 + 1), 1);
    }
    let history = shop.all("ReplicaSet")[0].annotation("rollout.argoproj.io/revision-history").unwrap().to_owned();
    assert_eq!((history.split(',').count(), history.split(',').next()), (REVISIONS_NOTED, Some("5")));
}
