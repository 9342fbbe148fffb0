//! Scripted replies reach the conditions in the shape that each provider gives its `result`.

use super::*;

/// The measurement of a metric whose provider gets this reply.
fn measured(provider: &str, reply: Value, condition: &str) -> Value {
    let (request, settings) = match provider {
        "cloudWatch" => ("metric m", json!({"metricDataQueries": [{"id": "a", "expression": "x"}]})),
        _ => ("q", json!({"query": "q"})),
    };
    let mut lab = Lab::new(json!({"answers": {request: [reply]}}));
    lab.analyse(json!({"metrics": [{"name": "m", "successCondition": condition, "provider": {provider: settings}}]}));
    lab.check("metricResults[0].measurements[0]")
}

#[test]
fn each_provider_has_its_own_result_and_value() {
    for (provider, reply, condition, value) in [
        ("datadog", json!(0.01), "result < 0.05", "0.01"),
        ("datadog", json!([]), "default(result, 0) < 0.05", "[]"),
        ("wavefront", json!(0.01), "result < 0.05", "0.01"),
        ("graphite", json!([0.01, 0.02]), "result[1] < 0.05", "[0.010000,0.020000]"),
        ("influxdb", json!([0.01, 0.02]), "result[0] < 0.05", "[0.01 0.02]"),
        ("newRelic", json!({"x": 0.01}), "result.x < 0.05", r#"{"x":0.01}"#),
        ("cloudWatch", json!([{"Values": [0.01, 0.02]}]), "all(result[0].Values, {# < 0.05})", "[[0.01 0.02]]"),
    ] {
        let measurement = measured(provider, reply, condition);
        assert_eq!((measurement.text("phase"), measurement.text("value")), ("Successful", value), "{provider}");
    }
}

#[test]
fn an_empty_reply_is_an_error_in_the_providers_own_words() {
    for (provider, message) in [
        ("datadog", "invalid operation: < (mismatched types <nil> and float64)"),
        ("wavefront", "No TimeSeries found in response from Wavefront"),
        ("graphite", "no values found"),
        ("influxdb", "no results returned from flux query"),
        ("newRelic", "no results returned from NRQL query"),
    ] {
        let measurement = measured(provider, json!([]), "result < 0.05");
        assert_eq!((measurement.text("phase"), measurement.text("message")), ("Error", message));
    }
}
