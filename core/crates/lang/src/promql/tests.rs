use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::*;

/// Series, and what Prometheus 2.42 answered about them.
static RECORDED: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../../../../tests/promql-answers.json")).unwrap());

struct Recorded;

fn labels(json: &Value) -> Labels {
    serde_json::from_value(json.clone()).unwrap()
}

impl Source for Recorded {
    fn select(&self, wanted: &dyn Fn(&Labels) -> bool, from: f64, to: f64) -> Vec<(Labels, Window)> {
        let window = |series: &Value| {
            let labels = Some(labels(&series["labels"])).filter(wanted)?;
            let mut points: Vec<Point> = serde_json::from_value(series["samples"].clone()).unwrap();
            points.retain(|(time, _)| (from..=to).contains(time));
            let window = Window {
                samples: points.len() as u64,
                first: *points.first()?,
                before_last: points[points.len().saturating_sub(2)],
                last: *points.last()?,
                lost_to_resets: points.windows(2).filter(|pair| pair[1].1 < pair[0].1).map(|pair| pair[0].1).sum(),
            };
            Some((labels, window))
        };
        RECORDED["series"].as_array().unwrap().iter().filter_map(window).collect()
    }
}

fn ask(query: &str, at: f64) -> Result<(Answer, Option<Gap>), Error> {
    Query::parse(query)?.evaluate(&Recorded, at)
}

fn is_close(value: f64, recorded: &Value) -> bool {
    let recorded = recorded.as_str().unwrap();
    format_value(value) == recorded || (value - recorded.parse::<f64>().unwrap()).abs() <= 1e-9
}

#[test]
fn answers_match_prometheus() {
    let cases = RECORDED["answers"].as_array().unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let outcome = ask(case["query"].as_str().unwrap(), case["at"].as_f64().unwrap());
        let matches = match &outcome {
            Ok((Answer::Scalar(value), _)) => is_close(*value, &case["scalar"]),
            Ok((Answer::Vector(series), _)) => case["vector"].as_array().is_some_and(|recorded| {
                let is_found = |sample: &Value| {
                    series.iter().any(|(found, value)| *found == labels(&sample[0]) && is_close(*value, &sample[1]))
                };
                recorded.len() == series.len() && recorded.iter().all(is_found)
            }),
            Err(Error::Parse(message)) => case["error"] == **message,
            Err(_) => false,
        };
        assert!(matches, "{case}\ngave {outcome:?}");
    }
}

#[test]
fn an_empty_answer_names_its_cause() {
    for (query, gap) in [
        (
            r#"sum(rate(http_requests_total{version="clean",status="500"}[2m])) / sum(http_requests_total)"#,
            Gap::NoSeries(r#"http_requests_total{version="clean",status="500"}"#.into()),
        ),
        ("clamp_min(rate(http_requests_total[3s]), 1)", Gap::OneSample("http_requests_total".into())),
        ("(nothing or vector(0)) and vector(3) >= 20", Gap::Filtered(">=")),
        ("http_requests_total / vector(1)", Gap::Unmatched("/")),
    ] {
        assert_eq!(ask(query, 137.0), Ok((Answer::Vector(Vec::new()), Some(gap))), "{query}");
    }
}

#[test]
fn the_rest_of_the_language_is_named() {
    for (query, what) in [
        ("topk(1, up)", "topk()"),
        ("avg_over_time(up[1m])", "avg_over_time()"),
        ("rate(up[5m:1m])", "[range:step]"),
        ("up / on(job) group_left up", "group_left"),
        ("up @ 100", "@"),
        ("up[1m]", "metric[range]"),
    ] {
        assert_eq!(ask(query, 0.0), Err(Error::Unsupported(what.into())), "{query}");
    }
}

#[test]
fn ambiguous_matching_fails() {
    for query in ["http_requests_total / on() vector(1)", "vector(1) / on() http_requests_total"] {
        assert!(matches!(ask(query, 137.0), Err(Error::Execution(_))), "{query}");
    }
}

#[test]
fn a_query_lists_what_it_needs_from_the_world() {
    let query = Query::parse(r#"sum by (pod, part) (label_replace(up{job="a"}, "part", "x", "", ""))"#).unwrap();
    let [(_, matchers)] = &query.selectors()[..] else { panic!("one selector") };
    let matchers: Vec<_> = matchers.iter().map(|one| [one.label.as_str(), one.sign, one.value.as_str()]).collect();
    assert!(matchers.contains(&["job", "=", "a"]) && matchers.contains(&["__name__", "=", "up"]));
    assert_eq!(query.grouping_labels(), ["pod"]);
}

#[test]
fn nesting_is_bounded() {
    for query in ["(".repeat(4000), "-".repeat(4000), "1+".repeat(4000) + "1", "abs(".repeat(2000)] {
        assert_eq!(ask(&query, 0.0), Err(Error::TooLarge));
    }
}

const PIECES: &str = "http_requests_total http_request_duration_seconds_bucket sum( rate( absent( scalar( vector( \
    histogram_quantile( clamp( ( ) ) ) { } [ ] [2m] , version le =~ = \"v2\" '가' \"(\" 1 0.5 1e999 5m 99999999999y NaN \
    + - / ^ > bool and or on() by(le) offset # \\ 가 \"";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_the_same_outcome_twice(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split_whitespace().collect::<Vec<_>>()), 0..8),
        noise in prop::collection::vec(any::<char>(), 0..12),
    ) {
        for query in [pieces.join(" "), pieces.concat(), noise.into_iter().collect()] {
            prop_assert_eq!(format!("{:?}", ask(&query, 137.0)), format!("{:?}", ask(&query, 137.0)));
        }
    }
}
