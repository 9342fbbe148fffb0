use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

fn shown(source: &str) -> String {
    let scope = json!({
        "inputs": {"parameters": {"n": "4", "should-print": "true"}},
        "pods": [{"name": "a", "cpu": 2, "zone": "x"}, {"name": "b", "cpu": 1, "zone": "y"}, {"name": "c", "cpu": 3, "zone": "x"}],
    });
    evaluate(source, &scope).map_or_else(|error| format!("error: {error}"), |value| value.to_string())
}

#[test]
fn expressions_have_their_values() {
    for (source, expected) in [
        ("1 + 2 * 3 - 4 % 3", "6"),
        ("7 / 2", "3.5"),
        ("-2 ** 2", "-4"),
        ("2 ^ 3 ^ 2", "512"),
        ("1_000 + 0x10 + .5 + 1e2", "1116.5"),
        ("[1e21, 0.00001, 1 / 0, 0 / 0]", "[1e+21 1e-05 +Inf NaN]"),
        ("1 == 1.0 && 0 / 0 != 0 / 0", "true"),
        ("1 < 2 < 3 and not (1 < 3 < 2)", "true"),
        ("'a\\tb' + \"\\u0041\" + `\\n` // why", "a\tbA\\n"),
        ("asInt(inputs.parameters.n) * 10", "40"),
        ("inputs.parameters['should-print'] == 'true' ? 'yes' : 'no'", "yes"),
        ("inputs.missing?.deep.deeper ?? 'fallback'", "fallback"),
        ("if 1 > 2 { 'a' } else if true { 'b' } else { 'c' }", "b"),
        ("false ?: true", "true"),
        ("2 in 1..3 && 'n' in inputs.parameters && 5 not in [1, 2,]", "true"),
        ("'web:v2' matches '^web:v[0-9]$' && 'abc' contains 'b' && 'abc' not startsWith 'b'", "true"),
        ("let n = 2; let m = n * n; m + n", "6"),
        ("pods | filter(.cpu > 1) | map(.name) | join(',')", "a,c"),
        (
            "[all(pods, {.cpu > 0}), any(pods, #.cpu > 3), one(pods, .cpu == 1), none([], true)]",
            "[true false true true]",
        ),
        (
            "[count(pods, .zone == 'x'), sum(pods, .cpu), findLastIndex(pods, .zone == 'x'), find([1], # > 1)]",
            "[2 6 2 <nil>]",
        ),
        ("map(sortBy(pods, .cpu, 'desc'), .name + string(#index))", "[c0 a1 b2]"),
        ("map(groupBy(pods, .zone).x, .name)", "[a c]"),
        ("reduce(1..4, #acc * #) + reduce([], #acc + #, 1)", "25"),
        ("[(1..5)[1:-1], (1..5)[-1], 'hello'[:2], (1..3)[7:]]", "[[2 3 4] 5 he []]"),
        ("[max(1, 2.5), min([3, 2]), mean([1, 2]), median([5, 1, 3]), abs(-2), round(2.5)]", "[2.5 2 1.5 3 2 3]"),
        ("[upper(trim(' a ')), split('a,b,c', ',', 2), replace('aa', 'a', 'b'), len('가나')]", "[A [a b,c] bb 2]"),
        ("uniq(concat(flatten([[1, [2]]]), reverse([3, 1])))", "[1 2 3]"),
        ("fromPairs(toPairs({b: 1, 'a': fromJSON('[true]')}))", "map[a:[true] b:1]"),
    ] {
        assert_eq!(shown(source), expected, "{source}");
    }
}

#[test]
fn mistakes_and_gaps_are_told_apart() {
    for (source, expected) in [
        ("true || inptus.x", "unknown name inptus"),
        ("inputs.parameters.n > 3", "invalid operation: string > int"),
        ("inputs.missing.deep", "cannot fetch deep from <nil>"),
        ("pods[3]", "index out of range: 3 (array length is 3)"),
        ("asInt('x')", "strconv.ParseInt: parsing \"x\": invalid syntax"),
        ("1 = 1", "unexpected token Operator(\"=\")"),
        ("'open", "literal not terminated"),
        ("now()", "now() is not supported by the simulator"),
        ("sprig.trim('a')", "sprig.trim() is not supported by the simulator"),
    ] {
        assert_eq!(shown(source), format!("error: {expected}"), "{source}");
    }
}

#[test]
fn conditions_fail_with_the_controllers_messages() {
    let (vector, empty, scalar) = (Value::vector(&[0.01]), Value::vector(&[]), Value::Float(0.01));
    for (source, result, expected) in [
        ("result[0] < 0.05", &empty, "reflect: slice index out of range"),
        ("result < 0.05", &vector, "invalid operation: < (mismatched types []float64 and float64)"),
        ("result[0] < 0.05", &scalar, "type float64[int] is undefined"),
        (
            "len(result) == 0 || result[0] < '0.05'",
            &empty,
            "invalid operation: < (mismatched types float64 and string)",
        ),
        ("result[0] < 5%", &vector, "unexpected token EOF"),
        ("result[0]", &vector, "expected bool, but got float64"),
        ("0 < result < 1", &scalar, "invalid operation: < (mismatched types bool and int)"),
        ("isNaN(result)", &vector, "cannot use []float64 as argument (type float64) to call isNaN "),
        ("max(result) < 1", &vector, "invalid argument for max (type []float64)"),
        ("result == [] || result[0] < 0.05", &empty, "reflect: slice index out of range"),
        ("default(result[0], 0) < 0.05", &vector, "invalid operation: []float64 < float64"),
    ] {
        assert_eq!(condition(source, result), Err(Error::Invalid(expected.into())), "{source}");
    }
    assert_eq!(condition("isNil(result) && default(result, 3) == 3", &Value::Nil), Ok(true));
    assert_eq!(condition("isNaN(result[0]) && !(result[0] < 1)", &Value::vector(&[f64::NAN])), Ok(true));
}

#[test]
fn a_scope_adds_functions() {
    struct Sprig;
    impl Scope for Sprig {
        fn variable(&self, _: &str) -> Option<Value> {
            None
        }
        fn has_function(&self, name: &str) -> bool {
            name == "sprig.add1"
        }
        fn call(&self, _: &str, arguments: &[Value]) -> Result<Value, Error> {
            Ok(Value::Float(arguments[0].as_number().unwrap() + 1.0))
        }
    }
    assert_eq!(evaluate("{n: sprig.add1(2)}", &Sprig).unwrap().to_json(), json!({"n": 3}));
}

#[test]
fn variables_are_the_names_that_nothing_binds() {
    let program = Program::parse("let n = len(pods); any(pods, .cpu > n + limit)").unwrap();
    assert_eq!(program.variables(), ["pods", "limit"]);
}

#[test]
fn size_depth_and_work_are_bounded() {
    for source in [
        "(".repeat(4000),
        "1+".repeat(4000) + "1",
        "!".repeat(4000),
        "1..9223372036854775807".into(),
        "repeat('x', 9999999999)".into(),
        "reduce(1..100, [#acc, #acc])".into(),
        "reduce(1..1000, [#acc])".into(),
        "trim(repeat('a', 99999), repeat('b', 99999) + 'a')".into(),
        "let k = repeat('a', 99999); let m = {(k): true}; all(1..99999, m[k])".into(),
        "reduce(1..100, #acc + #acc, 'x')".into(),
        "all(1..2000, all(1..2000, true))".into(),
    ] {
        assert_eq!(evaluate(&source, &json!({})), Err(Error::TooLarge), "{source:.40}");
    }
}

const PIECES: &str = "result x 0 1 -1 2.5 9223372036854775807 '가' 'a' nil true ( ) ( ) [ ] { } , : ? ?. ?? . .. # #acc | + - * / % \
    ** < == && not in matches let = ; len( map( reduce( sort( split( repeat( take( median( result[ x.k \\ \" if else";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_the_same_outcome_twice(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split_whitespace().collect::<Vec<_>>()), 0..9),
        noise in prop::collection::vec(any::<char>(), 0..12),
    ) {
        let scope = json!({"result": [1, 2.5], "x": {"k": "v"}});
        for source in [pieces.join(" "), pieces.concat(), noise.into_iter().collect()] {
            let outcome = || format!("{:?} {:?}", evaluate(&source, &scope), condition(&source, &Value::vector(&[0.5])));
            prop_assert_eq!(outcome(), outcome());
        }
    }
}
