use super::{ROLLOUT, SERVICE, WORKFLOW};
use crate::api::Support;
use crate::api::assist::{complete, hover};

/// The choices at `▮`.
fn choices(text: &str) -> Vec<String> {
    let found = complete(&text.replace('▮', ""), text.find('▮').unwrap());
    found.map(|found| found.options.into_iter().map(|option| option.label).collect()).unwrap_or_default()
}

#[test]
fn keys_are_offered_in_text_that_does_not_parse() {
    let step = choices(&format!("{SERVICE}---\n{ROLLOUT}      - set▮"));
    let simulated =
        ["analysis", "experiment", "pause", "setCanaryScale", "setHeaderRoute", "setMirrorRoute", "setWeight"];
    assert_eq!(step[..7], simulated);
    assert_eq!(choices(&ROLLOUT.replace("duration: 10s}", "▮")), ["duration"]);
    assert_eq!(choices(&ROLLOUT.replace("value: info", "value: info\n          ▮")), ["valueFrom"]);
    assert_eq!(choices("▮"), ["apiVersion", "kind", "metadata"]);
    assert!(choices(&format!("{WORKFLOW}  - steps:\n    - - inline:\n          ▮")).contains(&"script".to_owned()));
}

#[test]
fn values_are_offered_where_they_are_few() {
    assert_eq!(choices(&WORKFLOW.replace("Always", "O▮")), ["Always", "OnFailure", "OnError", "OnTransientError"]);
    assert_eq!(choices("apiVersion: ▮\nkind: Job"), ["batch/v1"]);
    for quiet in ["image: ▮", "# 주석 ▮", "args:\n      - |\n        ▮"] {
        assert!(choices(&WORKFLOW.replace("image: alpine:3", quiet)).is_empty(), "{quiet}");
    }
}

#[test]
fn hover_explains_a_key_and_says_how_far_it_is_simulated() {
    let text = format!(
        "# 한글\n{}",
        ROLLOUT
            .replace("      steps:", "      trafficRouting:\n        apisix: {}\n      steps:")
            .replace("env:", "resizePolicy:")
    );
    let at = |word: &str| hover(&text, text.find(word).unwrap() + 1);
    let duration = at("duration").unwrap();
    assert_eq!(
        (duration.path.as_str(), &text[duration.range]),
        ("spec.strategy.canary.steps.pause.duration", "duration")
    );
    assert!(duration.explanation.contains("일시 정지할 시간") && duration.type_name == "integer | string");
    assert_eq!(at("apisix").unwrap().support, Support::Unsupported);
    assert_eq!(at("resizePolicy").unwrap().support, Support::Inert);
    assert_eq!(at("10s"), None);
}
