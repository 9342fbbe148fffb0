use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::*;

/// Series, and what Prometheus 2.42 answered about them.
static RECORDED: LazyLock<[Value; 2]> = LazyLock::new(|| {
    [include_str!("../../../../../tests/promql-answers.json"), include_str!("../../../../../tests/promql-ranges.json")]
        .map(|text| serde_json::from_str(text).unwrap())
});

struct Recorded(&'static Value);

fn labels(json: &Value) -> Labels {
    serde_json::from_value(json.clone()).unwrap()
}

impl Source for Recorded {
    fn select(&self, selector: &Selector, from: f64, to: f64) -> Result<Vec<Series<'_>>, Error> {
        let read = |series: &Value| -> Option<Series> {
            let labels = labels(&series["labels"]);
            let accepts = |matcher: &Matcher| matcher.accepts(labels.get(&matcher.label).map_or("", String::as_str));
            let mut points: Vec<Point> = serde_json::from_value(series["samples"].clone()).unwrap();
            points.retain(|(time, _)| (from..=to).contains(time));
            if selector.matchers.iter().all(accepts) { Some((labels, Box::new(points))) } else { None }
        };
        Ok(self.0["series"].as_array().unwrap().iter().filter_map(read).collect())
    }
}

fn ask(query: &str, at: f64) -> Result<(Answer, Option<Gap>), Error> {
    Query::parse(query)?.evaluate(&Recorded(&RECORDED[0]), at)
}

fn is_close(value: f64, recorded: &Value) -> bool {
    let recorded = recorded.as_str().unwrap();
    format_value(value) == recorded || (value - recorded.parse::<f64>().unwrap()).abs() <= 1e-9
}

fn answer(recording: &'static Value, case: &Value) -> Result<Answer, Error> {
    let (query, source) = (Query::parse(case["query"].as_str().unwrap())?, Recorded(recording));
    match ["at", "start", "end", "step"].map(|key| case[key].as_f64()) {
        [_, Some(start), Some(end), Some(step)] => {
            Ok(Answer::Matrix(query.evaluate_over(&source, Steps { start, end, step })?.0))
        }
        [at, ..] => Ok(query.evaluate(&source, at.unwrap())?.0),
    }
}

/// Prometheus promises an order only for a range query, and for a case that is marked `ordered`.
fn agrees<T>(case: &Value, key: &str, series: &[(Labels, T)], is_same: impl Fn(&T, &Value) -> bool) -> bool {
    let Some(recorded) = case[key].as_array().filter(|recorded| recorded.len() == series.len()) else { return false };
    let is_ordered = case["ordered"] == true || case["step"].is_number();
    recorded.iter().enumerate().all(|(place, wanted)| {
        let candidates = if is_ordered { &series[place..=place] } else { series };
        candidates.iter().any(|(found, value)| *found == labels(&wanted[0]) && is_same(value, &wanted[1]))
    })
}

#[test]
fn answers_match_prometheus() {
    let mut mismatches = Vec::new();
    for recording in &*RECORDED {
        let cases = recording["answers"].as_array().unwrap();
        assert!(!cases.is_empty());
        for case in cases {
            let outcome = answer(recording, case);
            let matches = match &outcome {
                Ok(Answer::Scalar(value)) => case["scalar"].is_string() && is_close(*value, &case["scalar"]),
                Ok(Answer::Vector(series)) => agrees(case, "vector", series, |value, wanted| is_close(*value, wanted)),
                Ok(Answer::Matrix(series)) => agrees(case, "matrix", series, |points, wanted| {
                    let wanted = wanted.as_array().unwrap();
                    let is_same =
                        |(point, wanted): (&Point, &Value)| wanted[0] == point.0 && is_close(point.1, &wanted[1]);
                    points.len() == wanted.len() && points.iter().zip(wanted).all(is_same)
                }),
                Err(Error::Parse(message)) => case["error"] == **message,
                Err(Error::Execution(message)) => case["failure"] == **message,
                Err(_) => false,
            };
            mismatches.extend((!matches).then(|| format!("{case}\ngave {outcome:?}")));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n\n"));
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
        ("count_values(\"a\", up)", "count_values()"),
        ("holt_winters(up[1m], 0.5, 0.5)", "holt_winters()"),
        ("up @ 100", "@"),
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
    let [selector] = &query.selectors()[..] else { panic!("one selector") };
    let matchers: Vec<_> = selector.matchers.iter().map(|one| [one.label.as_str(), one.sign, &one.value]).collect();
    assert!(matchers.contains(&["job", "=", "a"]) && matchers.contains(&["__name__", "=", "up"]));
    assert_eq!(query.grouping_labels(), ["pod"]);
}

#[test]
fn a_selector_knows_when_it_is_only_added_up() {
    for (query, expected) in [
        ("sum(up)", Some(vec![])),
        ("histogram_quantile(0.9, sum by (le) ((rate(up[1m]))))", Some(vec!["le".to_owned()])),
        ("max_over_time(sum(increase(up[1m]))[5m:])", Some(vec![])),
        ("sum without (le) (up)", None),
        ("sum(up > 1)", None),
        ("sum(rate(up[5m:]))", None),
        ("avg(rate(up[1m]))", None),
    ] {
        assert_eq!(Query::parse(query).unwrap().selectors()[0].summed_by, expected, "{query}");
    }
}

#[test]
fn the_steps_of_subqueries_are_bounded() {
    for query in ["sum_over_time(vector(1)[100y:1ms])", "max_over_time(sum_over_time(vector(1)[1d:1s])[1d:1s])"] {
        assert_eq!(ask(query, 0.0), Err(Error::TooLarge));
    }
}

#[test]
fn nesting_is_bounded() {
    for query in ["(".repeat(4000), "-".repeat(4000), "1+".repeat(4000) + "1", "abs(".repeat(2000)] {
        assert_eq!(ask(&query, 0.0), Err(Error::TooLarge));
    }
}

const PIECES: &str = "http_requests_total http_request_duration_seconds_bucket sum( rate( absent( scalar( vector( \
    histogram_quantile( clamp( ( ) ) ) { } [ ] [2m] , version le =~ = \"v2\" '가' \"(\" 1 0.5 1e999 5m 99999999999y NaN \
    + - / ^ > bool and or on() group_left group_right(le) [1m:] [5m:10s] topk( round( time() quantile_over_time( by(le) offset # \\ 가 \"";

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
