//! What a Sensor makes of an event, and what it says when it starts nothing.

use sai_core::controllers::events::{Fate, Rejection};
use serde_json::json;

use crate::{plain_sensor, sensor, started, version_filter, webhooks};

#[test]
fn an_event_that_starts_nothing_says_why() {
    let mut lab = started(&webhooks(), &sensor(&["a", "b"], version_filter(), json!({})));
    assert!(matches!(lab.post("c", "v1").fate(), Fate::Unclaimed { near } if near.len() == 2));
    let Fate::Rejected { rejection: Rejection::Mismatch { field, actual, .. }, .. } = lab.post("a", "latest").fate()
    else {
        panic!("the filter has not refused it")
    };
    assert_eq!((field.as_str(), actual.as_str()), ("body.tag", "latest"));
    assert!(matches!(lab.post("a", "v1").fate(), Fate::Awaiting { missing, .. } if *missing == ["b"]));
    assert!(lab.made().is_empty());
    assert_eq!(lab.post("b", "v2").made(), [json!({"a": "v1", "b": "v2"})]);
}

#[test]
fn conditions_with_an_unknown_name_never_hold() {
    let mut lab = started(&webhooks(), &sensor(&["a"], json!({}), json!({"template": {"conditions": "a || z"}})));
    assert!(matches!(lab.post("a", "v1").fate(), Fate::BrokenConditions { .. }));
    assert!(lab.made().is_empty());
}

#[test]
fn a_reset_forgets_what_has_arrived() {
    let reset = json!({"template": {"conditionsReset": [{"byTime": {"cron": "* * * * *"}}]}});
    let mut lab = started(&webhooks(), &sensor(&["a", "b"], json!({}), reset));
    assert!(lab.post("a", "v1").wait(60).post("b", "v2").made().is_empty());
    assert_eq!(lab.post("a", "v3").made(), [json!({"a": "v3", "b": "v2"})]);
}

#[test]
fn events_wait_on_the_bus_for_the_next_pod() {
    let mut lab = started(&webhooks(), &plain_sensor(&["a", "b"]));
    lab.post("a", "v1").run("kubectl delete pod -l sensor-name=starter --wait=false").post("b", "v2");
    assert_eq!(lab.wait(10).made(), [json!({"a": "v1", "b": "v2"})]);
}

#[test]
fn a_rate_limit_delays_and_drops_nothing() {
    let limit = json!({"rateLimit": {"unit": "Minute", "requestsPerUnit": 1}});
    let mut lab = started(&webhooks(), &sensor(&["a"], json!({}), limit));
    assert_eq!(lab.post("a", "v1").post("a", "v2").wait(50).made().len(), 1);
    assert_eq!(lab.wait(10).made().len(), 2);
}

#[test]
fn only_a_trigger_that_is_at_least_once_is_retried() {
    for (at_least_once, wait) in [(true, Some(5)), (false, None)] {
        let template = json!({"k8s": null, "http": {"url": "http://nobody:80/"}});
        let trigger = json!({"atLeastOnce": at_least_once, "retryStrategy": {"steps": 2, "duration": "5s"}, "template": template});
        let mut lab = started(&webhooks(), &sensor(&["a"], json!({}), trigger));
        assert!(matches!(lab.post("a", "v1").fate(), Fate::Failed { retry_seconds, .. } if *retry_seconds == wait));
        assert!(matches!(lab.wait(10).fate(), Fate::Failed { retry_seconds: None, .. }));
    }
}

#[test]
fn a_lua_filter_keeps_its_event_until_it_is_answered() {
    let mut lab = started(&webhooks(), &sensor(&["a"], json!({"filters": {"script": "return true"}}), json!({})));
    assert!(lab.post("a", "v1").made().is_empty());
    assert_eq!(lab.cluster().questions().len(), 1);
    lab.world(json!({"outcomes": {"Sensor/starter a filters.script": "passes"}}));
    assert_eq!(lab.wait(2).made(), [json!({"a": "v1"})]);
}

#[test]
fn a_bucket_is_not_taken_for_a_secret() {
    let s3 = json!({"endpoint": "minio:9000", "bucket": {"name": "manifests", "key": "build.yaml"}});
    let trigger = json!({"template": {"k8s": {"source": {"resource": null, "s3": s3}}}});
    let mut lab = started(&webhooks(), &sensor(&["a"], json!({}), trigger));
    assert!(matches!(lab.post("a", "v1").fate(), Fate::Asks { .. }));
}
