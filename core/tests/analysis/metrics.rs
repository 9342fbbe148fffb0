//! The series that people query, the metrics that a learner describes, and the query box.

use sai_core::step::Offer;
use sai_core::workbench::query::graph;

use super::traffic::{busy, istio_hosts, nginx};
use super::*;

const FAILURES: &str = r#"sum(rate(http_requests_total{status="500"}[1m]))"#;

/// One pod of five is `web:v2`, which fails half its requests and takes 800 ms.
fn canary() -> Lab {
    let mut lab = busy();
    lab.apply(service("web"));
    lab.update(5, paused_at(20));
    aged(lab)
}

fn aged(mut lab: Lab) -> Lab {
    lab.wait(600);
    lab
}

fn start(lab: &mut Lab, query: &str) {
    lab.analyse(json!({"metrics": [metric(query, json!({"successCondition": null}))]}));
}

/// Holds a query's vector against these numbers, to within a hundredth of each.
pub(super) fn assert_gives(lab: &mut Lab, query: &str, expected: &[f64]) {
    start(lab, query);
    let value = lab.check("metricResults[0].measurements[0].value");
    let written = value.as_str().unwrap_or_else(|| panic!("{query} was not measured")).trim_matches(['[', ']']);
    let found: Vec<f64> = written.split_terminator(',').map(|number| number.parse().unwrap()).collect();
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= expected / 100.0);
    assert!(is_near && found.len() == expected.len(), "{query}: {found:?}");
    lab.run("kubectl delete analysisrun check");
}

/// What the query's question says and offers.
fn asked(lab: &mut Lab, query: &str) -> (String, Option<Offer>) {
    start(lab, query);
    assert_eq!(lab.check("metricResults"), Value::Null, "{query}");
    let question = lab.simulator.cluster().questions().into_iter().next().cloned().unwrap();
    lab.run("kubectl delete analysisrun check");
    lab.wait(0);
    (question.text, question.offer)
}

fn share(name: &str, all: &str, some: &str) -> String {
    format!("sum(rate({name}{{{all},{some}}}[2m])) / sum(rate({name}{{{all}}}[2m]))")
}

fn median(name: &str, matchers: &str) -> String {
    format!("histogram_quantile(0.5, sum by (le) (rate({name}_bucket{{{matchers}}}[2m])))")
}

#[test]
fn istio_counts_each_request_at_the_gateway_and_at_the_pod() {
    let (mut lab, name) = (aged(istio_hosts()), "istio_requests_total");
    let to_canary = r#"reporter="source",destination_service=~"web-canary.default.svc.cluster.local""#;
    for (query, expected) in [
        (share(name, to_canary, r#"response_code!~"5.*""#), 0.5),
        (share(name, r#"destination_workload="web""#, r#"response_code=~"5.*""#), 0.05),
        (format!("sum(rate({name}[2m]))"), 200.0),
        (format!(r#"sum(rate({name}{{reporter="destination"}}[2m]))"#), 100.0),
        (
            median(
                "istio_request_duration_milliseconds",
                r#"reporter="destination",destination_service_name="web-canary""#,
            ),
            750.0,
        ),
    ] {
        assert_gives(&mut lab, &query, &[expected]);
    }
}

#[test]
fn nginx_counts_the_canary_under_the_stable_ingress() {
    let (mut lab, name) = (aged(nginx()), "nginx_ingress_controller_requests");
    for (query, expected) in [
        (share(name, r#"ingress="web""#, r#"status=~"5..""#), 0.05),
        (share(name, r#"canary="default-web-canary-80""#, r#"status=~"5..""#), 0.5),
        (median("nginx_ingress_controller_request_duration_seconds", r#"canary!="""#), 0.75),
    ] {
        assert_gives(&mut lab, &query, &[expected]);
    }
    assert!(asked(&mut lab, &share(name, r#"service="web-canary""#, r#"status="500""#)).0.contains("`web-stable`"));
}

#[test]
fn an_application_has_the_labels_of_its_client_and_of_its_scrape() {
    let (mut lab, spring) = (canary(), "http_server_requests_seconds_count");
    let scraped = r#"job="web",service="web",namespace="default",pod=~"web-.*""#;
    for (query, expected) in [
        (share(spring, r#"application="web""#, r#"outcome="SERVER_ERROR""#), 0.1),
        (share(spring, r#"uri!~"/actuator.*""#, r#"status=~"5..""#), 0.1),
        ("max(http_server_requests_seconds_max)".to_owned(), 0.8),
        (share("http_requests_total", scraped, r#"code=~"5..""#), 0.1),
        ("count(sum by (pod) (http_requests_total))".to_owned(), 5.0),
    ] {
        assert_gives(&mut lab, &query, &[expected]);
    }
}

#[test]
fn setting_aside_one_name_of_the_status_sets_aside_the_other() {
    let mut lab = canary();
    for label in ["status", "code"] {
        let all = format!("sum without ({label}) (rate(http_requests_total[2m]))");
        let query = format!(r#"rate(http_requests_total{{{label}="500"}}[2m]) / ignoring ({label}) group_left {all}"#);
        assert_gives(&mut lab, &query, &[0.5]);
    }
}

#[test]
fn subqueries_and_range_queries_read_the_past() {
    let mut lab = canary();
    assert_gives(&mut lab, &format!("max_over_time({FAILURES}[5m:1m])"), &[10.0]);
    let range = json!({"start": "now() - duration(\"2m\")", "end": "now()", "step": "1m"});
    lab.analyse(json!({"metrics": [metric(FAILURES, json!({"provider": {"prometheus": {"rangeQuery": range}}}))]}));
    assert_eq!(lab.check("metricResults[0].measurements[0].value"), "[10,10,10]");
}

#[test]
fn only_a_status_that_has_not_occurred_gives_an_empty_result() {
    let mut lab = canary();
    assert_gives(&mut lab, r#"http_requests_total{version="v1",status="500"}"#, &[]);
    for (query, named) in [
        (r#"http_requests_total{version="v9",status="500"}"#, "`v1`, `v2`"),
        (r#"http_server_requests_seconds_count{uri="/api/orders"}"#, "/api/orders"),
        ("nginx_ingress_controller_requests", "인그레스가 없습니다"),
        ("up", "`up`"),
    ] {
        let (text, _) = asked(&mut lab, query);
        assert!(text.contains(named), "{text}");
    }
}

#[test]
fn the_form_that_a_query_fills_in_describes_its_metric() {
    for query in [
        share("orders_total", r#"app="web""#, r#"result="error""#),
        share("gateway_calls_total", r#"app="web""#, r#"code=~"502|503|504""#),
        r#"sum(rate(calls_total{code=~"5.."}[2m])) / sum(rate(calls_total{code!~"4.."}[2m]))"#.to_owned(),
    ] {
        let mut lab = canary();
        let (_, Some(Offer::Metric(offer))) = asked(&mut lab, &query) else { panic!("no form for {query}") };
        let (name, guess) = (offer.name, offer.guess);
        assert!(!lab.act(Action::World(json!({"metrics": {name: guess}}))).fails);
        assert_gives(&mut lab, &query, &[0.1]);
    }
}

#[test]
fn the_query_box_draws_each_series_or_says_why_not() {
    let lab = canary();
    let drawn = |query: &str| graph(lab.simulator.cluster(), query);
    let labels: Vec<_> =
        drawn("sum by (version) (rate(http_requests_total[1m]))").lines.into_iter().map(|line| line.labels).collect();
    assert_eq!(labels, [r#"{version="v1"}"#, r#"{version="v2"}"#]);
    let unknown = drawn("rate(orders_total[1m])");
    assert!(unknown.lines.is_empty() && unknown.offer.is_some() && unknown.remark.contains("orders_total"));
    assert!(drawn("sum(").lines.is_empty() && !drawn("sum(").remark.is_empty());
}
