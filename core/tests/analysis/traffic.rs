use sai_core::world::traffic::{self, Route, Totals};
use sai_core::world::version::tag;
use sai_core::world::workload::Workload;

use super::*;

const BOTH_SERVICES: [&str; 2] = ["web-stable", "web-canary"];

pub(super) fn busy() -> Lab {
    Lab::new(json!({"requestsPerSecond": 100, "images": {"web:v2": {"errorRate": 0.5, "latencyMs": 800}}}))
}

impl Lab {
    /// The route, and the percentages that reach v1, v2 and no pod.
    fn split(&self) -> (Route, [i64; 3]) {
        let rollout = self.get("Rollout", "web");
        let split = traffic::split(&self.simulator.cluster().store, Workload::of(&rollout).unwrap());
        let of = |version| {
            split
                .shares
                .iter()
                .filter(|share| tag(sai_kinds::pod::image(share.pod.json())) == version)
                .map(|share| share.fraction)
                .sum()
        };
        (split.route, [of("v1"), of("v2"), split.unserved].map(|fraction: f64| (fraction * 100.0).round() as i64))
    }

    fn totals(&self) -> Totals {
        self.simulator.cluster().traffic.totals(self.simulator.now())
    }

    /// The value that an analysis would measure now.
    fn ask(&mut self, query: &str) -> String {
        self.analyse(json!({"metrics": [metric(query, json!({"successCondition": null}))]}));
        let value = self.check("metricResults[0].measurements[0].value");
        self.run("kubectl delete analysisrun check");
        value.text("").to_owned()
    }
}

/// Three replicas at weight 10, which without a router would be a quarter of the pods.
fn routed(router: Value, objects: &[Value]) -> Lab {
    let mut lab = busy();
    let mut settings = json!({"trafficRouting": router});
    if !settings.has("trafficRouting.istio.destinationRule") {
        BOTH_SERVICES.into_iter().for_each(|name| lab.apply(service(name)));
        settings = with(settings, json!({"stableService": "web-stable", "canaryService": "web-canary"}));
    }
    objects.iter().for_each(|object| lab.apply(object.clone()));
    lab.update(3, with(paused_at(10), json!({"canary": settings})));
    lab
}

pub(super) fn nginx() -> Lab {
    let backend = json!({"service": {"name": "web-stable", "port": {"number": 80}}});
    let rule = json!({"host": "web.example.com", "http": {"paths": [{"path": "/", "pathType": "Prefix", "backend": backend}]}});
    let ingress = manifest("networking.k8s.io/v1", "Ingress", "web", json!({"rules": [rule]}));
    routed(json!({"nginx": {"stableIngress": "web"}}), &[ingress])
}

fn virtual_service([stable, canary]: [Value; 2]) -> Value {
    let route = json!([{"destination": stable, "weight": 100}, {"destination": canary, "weight": 0}]);
    let spec = json!({"hosts": ["web"], "http": [{"name": "primary", "route": route}]});
    manifest("networking.istio.io/v1alpha3", "VirtualService", "web", spec)
}

pub(super) fn istio_hosts() -> Lab {
    let hosts = BOTH_SERVICES.map(|name| json!({"host": format!("{name}.default.svc.cluster.local")}));
    routed(json!({"istio": {"virtualService": {"name": "web", "routes": ["primary"]}}}), &[virtual_service(hosts)])
}

fn istio_subsets() -> Lab {
    let subsets = ["stable", "canary"];
    let rule = json!({"host": "web", "subsets": subsets.map(|name| json!({"name": name, "labels": {"app": "web"}}))});
    let names = json!({"name": "web", "stableSubsetName": "stable", "canarySubsetName": "canary"});
    let objects = [
        service("web"),
        virtual_service(subsets.map(|name| json!({"host": "web", "subset": name}))),
        manifest("networking.istio.io/v1alpha3", "DestinationRule", "web", rule),
    ];
    routed(json!({"istio": {"virtualService": {"name": "web"}, "destinationRule": names}}), &objects)
}

fn gateway() -> Lab {
    let rules = json!({"rules": [{"backendRefs": BOTH_SERVICES.map(|name| json!({"name": name, "port": 80}))}]});
    let route = manifest("gateway.networking.k8s.io/v1", "HTTPRoute", "web", rules);
    routed(json!({"plugins": {"argoproj-labs/gatewayAPI": {"httpRoute": "web", "namespace": "default"}}}), &[route])
}

#[test]
fn each_router_sends_its_weight_to_the_canary() {
    for (mut lab, route) in [
        (nginx(), Route::Nginx),
        (istio_hosts(), Route::Istio),
        (istio_subsets(), Route::Istio),
        (gateway(), Route::Gateway),
    ] {
        assert_eq!(lab.split(), (route, [90, 10, 0]));
        let before = lab.totals();
        lab.wait(10);
        assert_eq!(lab.totals(), Totals { requests: before.requests + 1000, failed: before.failed + 50 });
        lab.plugin("abort web");
        lab.wait(1);
        assert_eq!(lab.split(), (route, [100, 0, 0]));
    }
}

#[test]
fn requests_follow_the_routers_object_and_not_the_rollout() {
    let mut lab = gateway();
    lab.act(Action::Switch { controller: sai_core::controllers::rollout::CONTROLLER, enabled: false });
    lab.run(r#"kubectl patch httproute web --type json -p '[{"op":"replace","path":"/spec/rules/0/backendRefs/1/weight","value":90}]'"#);
    assert_eq!(lab.split().1, [50, 50, 0]);
}

#[test]
fn a_canary_without_pods_is_passed_over_by_nginx_alone() {
    for (mut lab, expected) in [(nginx(), [100, 0, 0]), (istio_hosts(), [90, 0, 10]), (gateway(), [90, 0, 10])] {
        let hash = lab.get("Rollout", "web").text("status.currentPodHash").to_owned();
        lab.run(&format!("kubectl delete pod -l rollouts-pod-template-hash={hash}"));
        assert_eq!(lab.split().1, expected);
    }
}

#[test]
fn without_a_router_the_share_is_that_of_the_ready_pods() {
    let mut lab = busy();
    lab.update(3, paused_at(10));
    assert_eq!(lab.split(), (Route::Pods, [75, 25, 0]));
    lab.apply(service("web"));
    assert_eq!(lab.split(), (Route::Service, [75, 25, 0]));
}

#[test]
fn blue_green_serves_from_the_active_service_only() {
    let mut lab = busy();
    lab.apply(service("web"));
    lab.update(2, json!({"blueGreen": {"activeService": "web", "autoPromotionEnabled": false}}));
    assert_eq!((lab.split().1, lab.totals()), ([100, 0, 0], Totals { requests: 1800, failed: 0 }));
    lab.plugin("promote web");
    lab.wait(2);
    assert_eq!((lab.split().1, lab.totals()), ([0, 100, 0], Totals { requests: 2000, failed: 100 }));
}

#[test]
fn requests_fail_while_no_pod_is_ready() {
    let mut lab = busy();
    lab.apply(rollout(1, json!({"canary": {}})));
    lab.wait(10);
    lab.run("kubectl delete pod -l app=web");
    lab.wait(10);
    assert_eq!(lab.totals(), Totals { requests: 1800, failed: 200 });
}

#[test]
fn queries_see_counters_and_latency_by_version() {
    let mut lab = busy();
    lab.update(5, paused_at(20));
    lab.wait(600);
    let errors = |filter| {
        format!(r#"sum(rate(http_requests_total{{status="500"}}[2m])) / sum(rate(http_requests_total{filter}[2m]))"#)
    };
    let latency = |part| format!("sum by (le) (rate(http_request_duration_seconds_{part}{{version=\"v2\"}}[1m]))");
    for (query, expected) in [
        (errors(""), 0.1),
        (errors(r#"{version="v2"}"#), 0.5),
        (format!("histogram_quantile(0.5, {})", latency("bucket")), 0.75),
        (format!("{} / {}", latency("sum"), latency("count")), 0.8),
        (r#"count(http_requests_total{version="v1"})"#.into(), 4.0),
    ] {
        let value: f64 = lab.ask(&query).trim_matches(['[', ']']).parse().unwrap();
        assert!((value - expected).abs() < 1e-9, "{query}: {value}");
    }
    assert_eq!(lab.ask("rate(http_requests_total[5s])"), "[]");
}

#[test]
fn counters_are_whole_and_scraped_every_five_seconds() {
    let mut lab = Lab::new(json!({"requestsPerSecond": 0.3}));
    lab.apply(rollout(1, json!({"canary": {}})));
    let mut at = |second: i64| {
        lab.wait(second - lab.simulator.now().0);
        lab.ask("http_requests_total")
    };
    assert_eq!([at(9), at(10), at(14), at(15)], ["[]", "[2]", "[2]", "[3]"]);
}

#[test]
fn the_reason_says_which_series_came_first() {
    let mut lab = busy();
    lab.update(5, paused_at(20));
    lab.ask("sum by (version) (http_requests_total)");
    assert!(lab.said(r#"`{version="v1"}` 시계열이 `result[0]`"#));
}
