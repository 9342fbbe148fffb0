//! The load balancer's annotations, and the routes that steps add.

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
