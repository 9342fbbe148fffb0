use sai_shell::jq::{Failure, run};
use serde_json::json;

#[test]
fn a_filter_gives_values_or_says_why_not() {
    assert_eq!(run(".a[] | {n: (. * 2)}", &json!({"a": [1, 2]})), Ok(vec![json!({"n": 2}), json!({"n": 4})]));
    assert_eq!(run(".a |", &json!({})), Err(Failure::Syntax));
    assert_eq!(run("now", &json!({})), Err(Failure::Undefined("now".into())));
    assert_eq!(run("def f: 1 + f; f", &json!({})), Err(Failure::Undefined("f".into())));
    assert!(matches!(run("error(\"no\")", &json!({})), Err(Failure::Error(_))));
}

#[test]
fn null_passes_through_a_slice_and_a_trim() {
    let filter =
        r#"[.none[1:], (.none | ltrimstr("a"), rtrimstr("a")), .list[1:], (.text | ltrimstr("가") | rtrimstr("c"))]"#;
    assert_eq!(run(filter, &json!({"list": [1, 2], "text": "가bc"})), Ok(vec![json!([null, null, null, [2], "b"])]));
}

#[test]
fn no_filter_runs_away() {
    for filter in [
        "last(range(1e18))",
        "try last(repeat(1)) catch 0",
        "0 | until(false; .)",
        "0 | last(recurse(. + 1))",
        "\"x\" * 1000000000000",
        "\"x\" | . *= 1000000000000",
        "reduce range(99) as $i (\"x\"; . + .)",
        "reduce range(99) as $i (1; [., .]) | tojson",
        "reduce range(99999) as $i (1; [.])",
        "reduce range(99) as $i (3; . * .)",
        &"[".repeat(2000),
        &("1+".repeat(1000) + "1"),
        &("1,".repeat(1000) + "1"),
        &("-".repeat(2000) + "1"),
    ] {
        assert_eq!(run(filter, &json!(null)), Err(Failure::Bound), "{filter}");
    }
}
