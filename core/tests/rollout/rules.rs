//! Rules of the real controller that no recording exercises. The expected values come from reading its source.

use sai_core::api::unsupported_fields;
use sai_core::reason::Reason;
use sai_core::reason::rollout::{Pause, RolloutReason, Wait};
use sai_lang::json::{Json, merge_patch};
use serde_json::{Value, json};

use crate::shop::{Shop, analysis, object, rollout, routed_by};

const HASH: &str = "rollouts-pod-template-hash";
const TO_V2: &str = "set image web app=web:v2";

fn canary(replicas: i64, router: &str, fields: Value) -> Value {
    let mut strategy = routed_by(router);
    strategy["steps"] = json!([{"setWeight": 20}, {"pause": {}}]);
    merge_patch(&mut strategy, &fields);
    rollout(replicas, json!({"canary": strategy}))
}

fn blue_green(mut fields: Value) -> Value {
    fields["activeService"] = "stable".into();
    rollout(3, json!({"blueGreen": fields}))
}

fn last_wait(shop: &Shop) -> &Wait {
    let mut reasons = shop.steps.iter().rev().flat_map(|step| &step.reasons);
    match reasons.find_map(Reason::of) {
        Some(RolloutReason::Waiting(wait)) => wait,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_routed_canary_has_at_least_its_minimum_of_pods() {
    let mut shop = Shop::with(&canary(5, "nginx", json!({"minPodsPerReplicaSet": 3})));
    shop.plugin(TO_V2, 10);
    assert_eq!(shop.sizes(), [5, 3]);
}

#[test]
fn max_traffic_weight_is_the_total_for_pods_and_for_nginx() {
    let mut shop = Shop::with(&canary(10, "nginx", json!({"trafficRouting": {"maxTrafficWeight": 1000}})));
    shop.plugin(TO_V2, 10);
    assert_eq!((shop.sizes(), shop.status("canary.weights.stable.weight")), (vec![10, 1], json!(980)));
    let ingress = shop.get("Ingress", "web-web-canary");
    assert_eq!(ingress.annotation("nginx.ingress.kubernetes.io/canary-weight-total"), Some("1000"));
}

#[test]
fn blue_green_promotes_itself_when_its_timer_ends() {
    let mut shop = Shop::with(&blue_green(json!({"autoPromotionSeconds": 20})));
    shop.plugin(TO_V2, 21);
    assert_eq!(*last_wait(&shop), Wait::Paused { pause: Pause::BlueGreen, seconds_left: Some(20) });
    shop.wait(1);
    assert_eq!((shop.status("phase"), shop.status("stableRS")), (json!("Healthy"), shop.status("currentPodHash")));
}

#[test]
fn a_scale_down_delay_of_zero_keeps_the_old_pods_and_says_why() {
    let mut shop = Shop::with(&blue_green(json!({"scaleDownDelaySeconds": 0})));
    shop.plugin(TO_V2, 100);
    assert_eq!((shop.sizes(), last_wait(&shop)), (vec![3, 3], &Wait::ZeroDelay { revision: 1 }));
}

#[test]
fn only_the_newest_old_revisions_wait_out_their_delay() {
    let mut shop = Shop::with(&blue_green(json!({"scaleDownDelaySeconds": 300, "scaleDownDelayRevisionLimit": 1})));
    shop.plugin(TO_V2, 10);
    shop.plugin("set image web app=web:v3", 10);
    assert_eq!(shop.sizes(), [0, 3, 3]);
}

#[test]
fn pods_change_their_labels_with_their_role_and_are_not_replaced() {
    let roles =
        json!({"canaryMetadata": {"labels": {"role": "canary"}}, "stableMetadata": {"labels": {"role": "stable"}}});
    let mut shop = Shop::with(&canary(1, "none", roles));
    shop.plugin(TO_V2, 10);
    let pods = shop.simulator.cluster().store.list("Pod", "default");
    let pod = pods.iter().find(|pod| pod.label("role") == Some("canary")).unwrap();
    shop.plugin("promote web", 10);
    assert_eq!(shop.get("Pod", pod.name()).label("role"), Some("stable"));
    assert_eq!(shop.all("ReplicaSet")[0].at("spec.template").label("role"), None);
}

#[test]
fn a_deleted_rollout_gives_back_its_services_and_subsets() {
    for (router, kind, name, path) in [
        ("nginx", "Service", "stable", "spec.selector"),
        ("subsets", "DestinationRule", "web", "spec.subsets[0].labels"),
    ] {
        let mut shop = Shop::with(&canary(2, router, json!({})));
        assert!(shop.get(kind, name).at(path).has(HASH));
        shop.run("kubectl delete rollout web");
        shop.wait(5);
        assert_eq!(*shop.get(kind, name).at(path), json!({"app": "web"}));
    }
}

#[test]
fn a_deployment_is_scaled_down_once_the_rollout_is_healthy() {
    for mode in ["onsuccess", "progressively"] {
        let mut web = canary(3, "none", json!({}));
        let spec = json!({"replicas": 3, "selector": web.at("spec.selector"), "template": web.unset("spec.template")});
        web.set(
            "spec.workloadRef",
            json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "old", "scaleDown": mode}),
        );
        let mut shop = Shop::with(&web);
        assert!(shop.status("message").text("").ends_with(r#"deployments.apps "default/old" not found"#));
        shop.apply(&object("apps/v1", "Deployment", "old", spec));
        shop.wait(1);
        assert_eq!(shop.get("Deployment", "old").int("spec.replicas"), Some(3));
        shop.wait(5);
        assert_eq!(shop.get("Deployment", "old").int("spec.replicas"), Some(0), "{mode}");
    }
}

#[test]
fn templates_are_merged_and_arguments_come_from_every_source() {
    let field = |path| json!({"fieldRef": {"fieldPath": path}});
    let sources = [
        ("stable", json!({"podTemplateHashValue": "Stable"})),
        ("latest", json!({"podTemplateHashValue": "Latest"})),
        ("team", field("metadata.labels['team']")),
        ("image", field("spec.template.spec.containers[0].image")),
        ("undeclared", field("metadata.name")),
    ];
    let given: Vec<Value> = sources.iter().map(|(name, source)| json!({"name": name, "valueFrom": source})).collect();
    let declared = json!([{"name": "stable"}, {"name": "latest"}, {"name": "team"}, {"name": "image"}, {"name": "fixed", "value": "1"}]);
    let mut shop = Shop::empty();
    let shared = json!({"args": declared, "templates": [{"templateName": "passes"}]});
    shop.apply(&object("argoproj.io/v1alpha1", "ClusterAnalysisTemplate", "shared", shared));
    let templates = json!([{"templateName": "shared", "clusterScope": true}, {"templateName": "passes"}]);
    let mut web = canary(2, "none", json!({"steps": [{"analysis": {"templates": templates, "args": given}}]}));
    web.set_label("team", "shop");
    shop.apply(&web);
    shop.wait(10);
    shop.plugin(TO_V2, 1);

    let run = &shop.all("AnalysisRun")[0];
    let values: Vec<Value> = run.items("spec.args").iter().map(|arg| arg.at("value").clone()).collect();
    assert_eq!(
        values,
        [shop.status("stableRS"), shop.status("currentPodHash"), json!("shop"), json!("web:v2"), json!("1")]
    );
    assert_eq!(run.items("spec.metrics").len(), 1);
}

#[test]
fn only_the_latest_failed_runs_are_kept() {
    let mut web = canary(2, "none", json!({"steps": [{"analysis": analysis("fails")}]}));
    web.set("spec.analysis.unsuccessfulRunHistoryLimit", 1);
    let mut shop = Shop::with(&web);
    shop.plugin(TO_V2, 20);
    (0..3).for_each(|_| shop.plugin("retry rollout web", 20));
    assert_eq!((shop.all("AnalysisRun").len(), shop.status("abort")), (2, json!(true)));
}

#[test]
fn each_mistake_gets_the_controllers_own_message() {
    let plain = |fields| canary(2, "none", fields);
    let changed = |path: &str, value: Value| {
        let mut web = plain(json!({}));
        web.set(path, value);
        web
    };
    let twice = json!({"templates": [{"templateName": "passes"}, {"templateName": "fails"}]});
    let named_route = json!({"trafficRouting": {"istio": {"virtualService": {"routes": ["main"]}}}});
    for (web, message) in [
        (
            changed("spec.minReadySeconds", json!(600)),
            "spec.progressDeadlineSeconds: Invalid value: 600: must be greater than minReadySeconds",
        ),
        (
            changed("spec.template.spec.containers[0].image", json!("")),
            "spec.template.spec.containers[0].image: Required value",
        ),
        (changed("spec.strategy.blueGreen.activeService", json!("stable")), "Multiple Strategies can not be listed"),
        (
            blue_green(json!({"previewService": "stable"})),
            "spec.strategy.activeService: Invalid value: \"stable\": This rollout uses the same",
        ),
        (
            plain(json!({"steps": [{"setWeight": 1, "pause": {}}]})),
            "step.Pause: true step.SetWeight: true step.Analysis: false\": Step must",
        ),
        (
            plain(json!({"dynamicStableScale": true})),
            "Invalid value: true: Canary dynamicStableScale can only be used with traffic routing",
        ),
        (
            plain(json!({"analysis": twice})),
            "\"templateNames: [passes fails]\": two metrics have the same name 'errors'",
        ),
        (
            canary(2, "nginx", json!({"stableService": "canary", "canaryService": "stable"})),
            "ingress `web` has no rules using service canary backend",
        ),
        (
            canary(2, "hosts", named_route),
            "invalid HTTP routes. Error: HTTP Route 'main' is not found in the defined Virtual Service.",
        ),
    ] {
        let shop = Shop::with(&web);
        assert!(shop.status("message").text("").contains(message), "{}", shop.status("message"));
        assert_eq!((shop.status("phase"), shop.sizes()), (json!("Degraded"), vec![]));
    }
}

#[test]
fn a_pod_template_that_kubernetes_would_refuse_is_an_invalid_spec() {
    let outcome = |path: &str, value: Value| {
        let mut web = canary(2, "none", json!({}));
        web.set(&format!("spec.template.{path}"), value);
        let shop = Shop::with(&web);
        (shop.status("message").text("").to_owned(), shop.sizes().len())
    };
    let (message, sets) = outcome("metadata.labels.team", json!("a b"));
    assert!(sets == 0 && message.contains(r#"spec.template.labels: Invalid value: "a b": a valid label"#), "{message}");

    let port = |name: &str, protocol: &str| json!([{"containerPort": 80, "name": name, "protocol": protocol}]);
    let asks = |request: Value, limit: &str| json!({"requests": {"memory": request}, "limits": {"memory": limit}});
    let (exec, socket) = (json!({"command": ["true"]}), json!({"port": 80}));
    for (field, value, expected) in [
        ("ports", port("http", "tcp"), r#"ports[0].protocol: Unsupported value: "tcp""#),
        ("ports", port("HTTP", "TCP"), "must contain only alpha-numeric"),
        ("ports", port("prometheus-metrics", "TCP"), "no more than 15 characters"),
        ("ports", port("80", "TCP"), "at least one letter"),
        ("ports", port("a--b", "TCP"), "consecutive hyphens"),
        ("ports", port("a-", "TCP"), "begin or end with a hyphen"),
        ("ports", json!([{"containerPort": 1, "name": "a"}, {"containerPort": 2, "name": "a"}]), "[1].name: Duplicate"),
        ("ports", port("http-2", "UDP"), ""),
        ("readinessProbe", json!({"periodSeconds": 5}), "readinessProbe: Required value: must specify a handler type"),
        ("livenessProbe", json!({"exec": exec, "tcpSocket": socket}), "livenessProbe.tcpSocket: Forbidden"),
        ("startupProbe", json!({"tcpSocket": socket}), ""),
        (
            "env",
            json!([{"name": "Logging:Level"}]),
            r#"env[0].name: Invalid value: "Logging:Level": a valid environment"#,
        ),
        ("env", json!([{"name": "logging.level-2"}]), ""),
        ("resources", asks(json!("1Gi"), "1G"), r#""1Gi": must be less than or equal to memory limit of 1G"#),
        ("resources", asks(json!("1Gi"), "1024Mi"), ""),
        ("resources", asks(json!(0.7), "700m"), ""),
        ("resources", asks(json!("2GB"), "1Gi"), ""),
    ] {
        let (message, sets) = outcome(&format!("spec.containers[0].{field}"), value);
        assert!(
            message.contains(expected) && sets == usize::from(expected.is_empty()),
            "{field} {expected}: {message}"
        );
    }
}

#[test]
fn numbering_a_revision_drops_the_zero_values_that_go_cannot_tell_from_absent_ones() {
    let mut web = canary(2, "none", json!({"steps": [], "maxUnavailable": 0}));
    merge_patch(&mut web["spec"], &json!({"paused": false, "minReadySeconds": 0, "revisionHistoryLimit": 0}));
    let stored = Shop::with(&web).get("Rollout", "web");
    assert_eq!(*stored.at("spec.strategy.canary"), json!({"maxUnavailable": 0}));
    let kept = ["paused", "minReadySeconds", "revisionHistoryLimit"].map(|field| stored["spec"].has(field));
    assert_eq!(kept, [false, false, true]);
}

#[test]
fn an_overwritten_weight_is_mended_at_once_only_where_the_object_is_watched() {
    for (router, kind, name, path, mended_at_once) in [
        ("hosts", "VirtualService", "hosts", "spec.http[0].route[1].weight", true),
        ("gateway", "HTTPRoute", "web", "spec.rules[0].backendRefs[1].weight", false),
    ] {
        let mut shop = Shop::with(&canary(5, router, json!({})));
        shop.plugin(TO_V2, 10);
        let pointer = path.replace(['.', '['], "/").replace(']', "");
        shop.run(&format!(
            r#"kubectl patch {kind} {name} --type json -p '[{{"op":"replace","path":"/{pointer}","value":0}}]'"#
        ));
        shop.wait(60);
        assert_eq!(shop.get(kind, name).int(path), Some(if mended_at_once { 20 } else { 0 }));
        shop.wait(900);
        assert_eq!(shop.get(kind, name).int(path), Some(20));
    }
}

#[test]
fn a_weighted_experiment_takes_its_share_while_it_runs() {
    // The Gateway API plugin leaves the experiment's backend behind.
    for (router, kind, name, path, afterwards) in [
        ("hosts", "VirtualService", "hosts", "spec.http[0].route", &[100, 0][..]),
        ("gateway", "HTTPRoute", "web", "spec.rules[0].backendRefs", &[100, 0, 5]),
    ] {
        let templates = json!([{"name": "trial", "specRef": "canary", "weight": 5}]);
        let steps = json!([{"experiment": {"duration": "20s", "templates": templates}}, {"pause": {}}]);
        let mut web = canary(2, router, json!({"steps": steps}));
        web.set("spec.template.spec.containers[0].ports", json!([{"containerPort": 8080}]));
        let mut shop = Shop::with(&web);
        let weights = |shop: &Shop| -> Vec<i64> {
            shop.get(kind, name).items(path).iter().filter_map(|to| to.int("weight")).collect()
        };
        shop.plugin(TO_V2, 10);
        assert_eq!(weights(&shop), [95, 0, 5], "{router}");
        shop.wait(60);
        assert_eq!(weights(&shop), afterwards, "{router}");
    }
}

#[test]
fn ping_and_pong_swap_roles_at_each_promotion() {
    let services = json!({"pingService": "stable", "pongService": "canary"});
    let mut shop =
        Shop::with(&canary(5, "hosts", json!({"stableService": null, "canaryService": null, "pingPong": services})));
    let ping_weight = |shop: &Shop| shop.get("VirtualService", "hosts").int("spec.http[0].route[0].weight");
    shop.plugin(TO_V2, 10);
    assert_eq!((shop.status("canary.stablePingPong"), ping_weight(&shop)), (json!("ping"), Some(80)));
    shop.plugin("promote web", 10);
    assert_eq!((shop.status("canary.stablePingPong"), ping_weight(&shop)), (json!("pong"), Some(0)));
    assert_eq!(*shop.get("Service", "canary").at("spec.selector").at(HASH), shop.status("stableRS"));
}

#[test]
fn an_abort_with_no_update_under_way_is_dropped_and_explained() {
    let mut shop = Shop::with(&canary(2, "none", json!({})));
    shop.plugin("abort web", 1);
    assert_eq!((shop.status("abort"), shop.status("phase")), (Value::Null, json!("Healthy")));
    assert!(
        shop.steps.iter().any(|step| step.main_reason().and_then(Reason::of) == Some(&RolloutReason::AbortIgnored))
    );
}

#[test]
fn an_inconclusive_analysis_after_the_switch_pauses_with_both_versions_up() {
    let mut shop = Shop::with(&blue_green(json!({"postPromotionAnalysis": analysis("unsure")})));
    shop.plugin(TO_V2, 100);
    assert_eq!(*last_wait(&shop), Wait::Paused { pause: Pause::InconclusiveAnalysis, seconds_left: None });
    assert_eq!((shop.status("blueGreen.activeSelector"), shop.sizes()), (shop.status("currentPodHash"), vec![3, 3]));
    assert!(shop.simulator.cluster().notices.is_empty());
}

#[test]
fn the_parts_of_a_route_that_requests_do_not_follow_are_named() {
    let route = json!({"name": "primary", "route": [{"destination": {"host": "stable"}, "weight": 100}],
        "match": [{"uri": {"prefix": "/"}}, {"headers": {"beta": {"exact": "yes"}}}], "rewrite": {"uri": "/shop"},
        "fault": {"abort": {"httpStatus": 500}}, "mirror": {"host": "canary"}, "retries": {"attempts": 3}});
    let istio = object("networking.istio.io/v1", "VirtualService", "web", json!({"http": [route]}));
    let expected = ["fault", "retries"].map(|field| format!("spec.http[0].{field}"));
    assert_eq!(unsupported_fields(&istio), expected);

    let rule = json!({"backendRefs": [{"name": "stable", "port": 80}], "filters": [{"type": "RequestMirror"}],
        "matches": [{"path": {"value": "/"}, "method": "POST"}], "timeouts": {"request": "1s"}});
    let gateway = object("gateway.networking.k8s.io/v1", "HTTPRoute", "web", json!({"rules": [rule]}));
    let expected = ["filters", "timeouts"].map(|field| format!("spec.rules[0].{field}"));
    assert_eq!(unsupported_fields(&gateway), expected);
}

#[test]
fn a_disruption_budget_holds_a_restart_back() {
    let mut shop = Shop::with(&canary(4, "none", json!({})));
    let budget = |least: i64| json!({"minAvailable": least, "selector": {"matchLabels": {"app": "web"}}});
    shop.apply(&object("policy/v1", "PodDisruptionBudget", "web", budget(4)));
    shop.plugin("restart web", 120);
    assert_eq!(shop.status("message"), "rollout is restarting");
    shop.apply(&object("policy/v1", "PodDisruptionBudget", "web", budget(3)));
    shop.wait(300);
    assert_eq!(shop.status("phase"), "Healthy");
}

#[test]
fn two_spellings_of_a_quantity_are_one_revision() {
    let with_cpu = |cpu: Value| {
        let mut web = canary(2, "none", json!({}));
        web.set("spec.template.spec.containers[0].resources.requests.cpu", cpu);
        web
    };
    let mut shop = Shop::with(&with_cpu(json!(0.5)));
    for (cpu, revisions) in [("500m", 1), ("0.50", 1), ("501m", 2)] {
        shop.apply(&with_cpu(json!(cpu)));
        shop.wait(10);
        assert_eq!(shop.sizes().len(), revisions, "{cpu}");
    }
}
