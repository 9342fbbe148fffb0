//! A measurement that the simulator cannot know holds its run still, until the world says what it would have been.

use sai_core::korean::asking::how_to_answer;
use sai_core::step::{Offer, Question};

use super::*;

const A_DAY: i64 = 86_400;

fn provided(provider: Value, condition: &str) -> Value {
    json!({"name": "m", "successCondition": condition, "provider": provider})
}

fn questions(lab: &Lab) -> Vec<Question> {
    lab.simulator.cluster().questions().into_iter().cloned().collect()
}

fn tell(lab: &mut Lab, world: Value) {
    assert!(!lab.act(Action::World(world)).fails);
}

fn is_assumed(lab: &Lab, kind: &str, name: &str) -> bool {
    lab.simulator.cluster().is_assumed(&lab.get(kind, name))
}

#[test]
fn an_unknown_measurement_waits_for_ever_and_takes_the_answer_that_is_suggested() {
    let query = |query: &str| metric(query, json!({}));
    let web = |path: &str| json!({"web": {"url": "http://checks/health", "jsonPath": path}});
    for (metric, named) in [
        (query("sum(istio_requests_total)"), "istio_requests_total"),
        (query("http_request_duration_seconds_bucket{le=\"0.3\"}"), "0.25, 0.5"),
        (query("http_request_duration_seconds_bucket{le=~\"0.3|0.30\"}"), "0.25, 0.5"),
        (query("http_requests_total{status=\"503\"}"), "503"),
        (query("http_requests_total{tenant=\"a\"}\n"), "`tenant`"),
        (provided(web(""), "result.status == 'UP' && result.db.lag < 3 && !result.busy"), "http://checks/health"),
        (provided(web("{$.data}"), "asFloat(result.rate) > 0.95"), "http://checks/health"),
        (query("{__name__=~\"istio.*\"}"), "istio.*"),
        (query(&format!("{}1", "1 + ".repeat(3000))), "너무 큽니다"),
        (metric("vector(0)", json!({"successCondition": "now() > 1"})), "now"),
        (provided(web("{$.data.rate}"), "result < 0.05"), "http://checks/health"),
        (provided(web(""), "result.ok"), "http://checks/health"),
        (provided(json!({"datadog": {"query": "sum:errors{a:b}"}}), "default(result, 0) < 0.05"), "datadog"),
        (provided(json!({"graphite": {"query": "q"}}), "result[0] < 0.05"), "graphite"),
        (provided(json!({"newRelic": {"query": "FROM T SELECT x"}}), "result.x < 1"), "newRelic"),
        (provided(json!({"plugin": {"a/b": {}}}), "result < 1"), "plugin"),
    ] {
        let mut lab = Lab::new(json!({"requestsPerSecond": 5}));
        lab.analyse(json!({"metrics": [metric]}));
        lab.wait(A_DAY);
        assert_eq!((lab.check("phase"), lab.check("metricResults")), (json!("Running"), Value::Null), "{named}");
        assert!(lab.simulator.is_settled() && !is_assumed(&lab, "AnalysisRun", "check"));
        let [question] = &questions(&lab)[..] else { panic!("{named}: {:?}", questions(&lab)) };
        assert!(question.text.contains(named), "{question:?}");

        let suggested = sai_lang::yaml::parse(&how_to_answer(question.offer.as_ref().unwrap())).unwrap();
        tell(&mut lab, suggested[0].value["world"].clone());
        assert_eq!(questions(&lab), []);
        lab.wait(0);
        assert_eq!(lab.check("phase"), "Successful", "{named}");
        assert!(is_assumed(&lab, "AnalysisRun", "check"), "{named}");
    }
}

#[test]
fn a_modelled_series_that_is_empty_is_an_empty_result() {
    for query in ["http_requests_total{status=\"500\"}", "vector(1) > 2"] {
        let mut lab = Lab::new(json!({"requestsPerSecond": 5}));
        lab.update(2, paused_at(50));
        lab.analyse(json!({"metrics": [metric(query, json!({"successCondition": "len(result) == 0"}))]}));
        assert_eq!((lab.check("phase"), questions(&lab)), (json!("Successful"), vec![]), "{query}");
        assert_eq!(lab.simulator.cluster().assumptions().count(), 0);
    }
}

#[test]
fn traffic_that_was_never_stated_is_asked_about_and_none_is_empty() {
    for (world, phase, asked) in [(json!({}), "Running", 1), (json!({"requestsPerSecond": 0}), "Successful", 0)] {
        let mut lab = Lab::new(world);
        lab.update(2, paused_at(50));
        lab.analyse(
            json!({"metrics": [metric("http_requests_total", json!({"successCondition": "len(result) == 0"}))]}),
        );
        assert_eq!((lab.check("phase"), questions(&lab).len()), (json!(phase), asked));
    }
}

#[test]
fn a_reply_of_the_wrong_shape_is_asked_for_again() {
    let datadog = provided(json!({"datadog": {"query": "q"}}), "result < 0.05");
    for (metric, good) in [(metric("q", json!({})), json!([0.3])), (datadog, json!(0.3))] {
        let mut lab = Lab::new(json!({"answers": {"q": ["high"]}}));
        lab.analyse(json!({"metrics": [metric]}));
        lab.wait(600);
        assert!(questions(&lab)[0].text.contains("쓸 수 없습니다") && lab.check("phase") == "Running");
        tell(&mut lab, json!({"answers": {"q": [good]}}));
        lab.wait(0);
        assert_eq!(lab.check("phase"), "Failed");
    }
}

#[test]
fn no_other_metric_decides_or_loses_its_place_while_one_is_unknown() {
    let known = metric("known", json!({"name": "known", "interval": "10s", "count": 3, "failureLimit": 1}));
    let unknown = metric("unknown", json!({"initialDelay": "10s"}));
    let mut lab = Lab::new(json!({"answers": {"known": [[0], [1], [0]]}}));
    lab.analyse(json!({"metrics": [known, unknown]}));
    lab.wait(600);
    assert_eq!(lab.check("metricResults[0].count"), 1);
    tell(&mut lab, json!({"answers": {"unknown": [[0]]}}));
    lab.wait(10);
    let measurements = lab.check("metricResults[0].measurements");
    let values: Vec<_> = measurements.items("").iter().map(|taken| taken.text("value")).collect();
    assert_eq!((values, lab.check("phase")), (vec!["[0]", "[1]", "[0]"], json!("Successful")));
}

#[test]
fn a_bound_is_no_verdict() {
    let many: Vec<_> = (0..101).map(|number| metric("vector(0)", json!({"name": format!("m{number}")}))).collect();
    let few = [metric("vector(0)", json!({}))];
    for spec in [json!({"metrics": many}), json!({"metrics": few, "dryRun": [{"metricName": "\\pL"}]})] {
        let mut lab = Lab::new(json!({}));
        lab.analyse(spec);
        lab.wait(600);
        assert_eq!((lab.check("phase"), &questions(&lab)[0].offer), (json!("Running"), &None));
        lab.plugin("terminate analysisrun check");
        lab.wait(0);
        assert_eq!(questions(&lab), []);
    }
}

#[test]
fn a_secret_stays_out_of_the_question_and_the_answer() {
    let mut lab = Lab::new(json!({}));
    lab.apply(json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "stringData": {"k": "hunter2"}}));
    let args = json!([{"name": "key", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}}]);
    lab.analyse(
        json!({"args": args, "metrics": [provided(json!({"web": {"url": "http://a/?k={{args.key}}"}}), "result")]}),
    );
    let question = questions(&lab).remove(0);
    assert!(!format!("{question:?}").contains("hunter2"));
    let Some(Offer::Answer { request, .. }) = question.offer else { panic!("no form") };
    tell(&mut lab, json!({"answers": {request: [true]}}));
    lab.wait(0);
    assert_eq!(lab.check("phase"), "Successful");
}

/// An update to `web:v2` whose analysis asks at its first measurement, and would fail at its third.
fn asking_update(strategy: Value) -> Lab {
    let mut lab = Lab::new(json!({}));
    let metric = metric("unknown", json!({"interval": "10s", "count": 20, "failureLimit": 2}));
    lab.apply(argo("AnalysisTemplate", "check", json!({"metrics": [metric]})));
    lab.apply(service("active"));
    lab.update(2, strategy);
    lab
}

fn strategies() -> [Value; 5] {
    let check = json!({"templates": [{"templateName": "check"}]});
    let templates = json!([{"name": "new", "specRef": "canary"}]);
    let experiment =
        json!({"duration": "60s", "templates": templates, "analyses": [{"name": "a", "templateName": "check"}]});
    [
        json!({"canary": {"steps": [{"setWeight": 50}, {"analysis": check}]}}),
        json!({"canary": {"analysis": check, "steps": [{"setWeight": 50}, {"pause": {"duration": 60}}]}}),
        json!({"canary": {"steps": [{"experiment": experiment}]}}),
        json!({"blueGreen": {"activeService": "active", "prePromotionAnalysis": check}}),
        json!({"blueGreen": {"activeService": "active", "postPromotionAnalysis": check}}),
    ]
}

#[test]
fn a_rollout_waits_for_its_analysis_and_then_ends_as_if_it_had_known_all_along() {
    for strategy in strategies() {
        let mut lab = asking_update(strategy.clone());
        lab.wait(A_DAY);
        let status = lab.get("Rollout", "web")["status"].clone();
        assert!(matches!(status.text("phase"), "Progressing" | "Paused"), "{strategy}: {status}");
        assert!(lab.simulator.is_settled() && questions(&lab).len() == 1, "{strategy}");
        tell(&mut lab, json!({"answers": {"unknown": [[0.9]]}}));
        lab.wait(120);
        assert!(lab.get("Rollout", "web").flag("status.abort") && is_assumed(&lab, "Rollout", "web"), "{strategy}");
    }
}

#[test]
fn a_question_ends_with_its_cause() {
    for line in
        ["kubectl argo rollouts abort web", "kubectl argo rollouts promote web --full", "kubectl delete rollout web"]
    {
        for strategy in strategies() {
            let mut lab = asking_update(strategy.clone());
            assert_eq!(questions(&lab).len(), 1, "{strategy}");
            lab.run(line);
            lab.wait(60);
            assert_eq!(questions(&lab), [], "{line}: {strategy}");
        }
    }
}

#[test]
fn a_command_that_waits_for_a_held_object_returns_with_the_question() {
    let mut lab = asking_update(strategies()[0].clone());
    let step = lab.simulator.act(Action::run("kubectl argo rollouts status web"));
    let outcome = step.outcome.unwrap();
    assert!(outcome.fails && outcome.help.contains("`unknown`"), "{outcome:?}");
    assert!(!outcome.printed.contains("timeout") && !lab.simulator.is_waiting());
}

#[test]
fn every_answer_is_listed_and_those_given_during_the_run_are_marked() {
    let mut lab = Lab::new(json!({"answers": {"first": [[0]]}}));
    tell(&mut lab, json!({"answers": {"set_up": [[0]]}}));
    tell(&mut lab, json!({"answers": {"own": [[0]]}}));
    let metrics = ["first", "set_up", "own"].map(|name| metric(name, json!({"name": name})));
    lab.analyse(json!({"metrics": metrics}));
    let assumed: Vec<_> = lab.simulator.cluster().assumptions().collect();
    let marked: Vec<_> = assumed.iter().filter(|assumption| assumption.is_marked()).collect();
    assert!(
        assumed.len() == 3 && marked.len() == 2 && marked.iter().all(|one| !one.text.contains("`first`")),
        "{assumed:?}"
    );
}
