use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;

fn value(text: &str) -> Value {
    parse(text).unwrap().remove(0).value
}

fn refusal(text: &str) -> Problem {
    parse(text).unwrap_err().remove(0)
}

#[test]
fn scalars_follow_yaml_1_1() {
    let read =
        value("[yes, 'yes', Off, n, 010, 08, 0x1F, 1_000, 2.0, -1.5, 1e3, ~, 1.2.3, 12:30, 2026-01-01, !!str 5, -inf]");
    let expected = json!([
        true,
        "yes",
        false,
        false,
        8,
        8,
        31,
        1000,
        2,
        -1.5,
        1000,
        null,
        "1.2.3",
        "12:30",
        "2026-01-01",
        "5",
        "-inf"
    ]);
    assert_eq!(read, expected);
}

#[test]
fn what_yaml_1_2_refuses_but_kubectl_takes_is_read() {
    assert_eq!(
        value("a:\n  b: [\n  1,\n  ]\n  c: \"x\n  y!,\"#z\n  d: |\n    end"),
        json!({"a": {"b": [1], "c": "x y!,", "d": "end\n"}})
    );
    assert_eq!(value("{\"a\": \"\\ud83d\\ude00\"}"), json!({"a": "😀"}));
}

#[test]
fn anchors_merge_and_the_last_repeated_key_wins() {
    let document = parse("a: &a {p: 1, q: 2}\nb:\n  <<: *a\n  q: 3\nc: 1\nc: 2\n").unwrap().remove(0);
    assert_eq!(document.value, json!({"a": {"p": 1, "q": 2}, "b": {"p": 1, "q": 3}, "c": 2}));
    assert_eq!(document.warnings.iter().map(|warning| warning.line).collect::<Vec<_>>(), [6]);
}

#[test]
fn positions_count_characters_across_documents() {
    let text = "\u{feff}---\r\n# 주석\r\n---\r\na:\r\n- 한글: {x.y/z: 7}\r\n";
    let documents = parse(text).unwrap();
    let [document] = documents.as_slice() else { panic!("{documents:?}") };
    assert_eq!(document.position("a[0].한글.x.y/z"), (5, 8));
    assert_eq!(&text[document.value_range("a.0.한글.x.y/z")], "7");
    assert_eq!(document.position("a[3].absent"), (4, 1));
    assert_eq!((utf16_offset("가😀b", 7), utf8_offset("가😀b", 3)), (3, 7));
}

#[test]
fn invisible_causes_are_named_and_their_fix_mends_the_text() {
    for (line, cause) in [
        ("\tb: 1", "탭"),
        ("\u{a0}\u{a0}b: 1", "U+00A0"),
        ("\u{3000}b: 1", "전각 공백"),
        ("  b：1", "전각 콜론"),
        ("  b:\u{a0}1", "U+00A0"),
        ("  b:1", "공백이 없습니다"),
        ("  b: “x: y”", "둥근 따옴표"),
        ("  b: {{inputs.parameters.x}}", "따옴표로 감싸세요"),
    ] {
        let mut text = format!("a:\n{line}\n  c: 2\n");
        let problem = refusal(&text);
        assert!(problem.line == 2 && problem.explanation.contains(cause), "{line}: {problem}");
        let fix = problem.fix.unwrap();
        text.replace_range(fix.range, &fix.replacement);
        assert!(!value(&text)["a"]["b"].is_null(), "{text}");
    }
    assert!(refusal("a: {{ .Values.x }}").explanation.contains("Helm"));
    assert!(refusal("a:\n\u{a0}\u{a0}b: 1\n").explanation.contains("U+00A0"));
    assert_eq!(refusal("a: \"x\nb: 1\nc: \"y\"\n").line, 1);
    assert_eq!(parse("a:\n\tb: 1\n\tc: 2\n").unwrap_err().len(), 2);
}

#[test]
fn a_markdown_fence_is_named_however_far_off_the_parser_stumbles() {
    for (text, line) in [
        ("```yaml\na: 1\n```\n", 1),
        ("레슨입니다.\n```yaml\n\n\n\na: 1\n```\n", 2),
        ("~~~yaml\na: 1\n~~~\n", 1),
        ("레슨입니다.\n\n```yaml\n# 하나\n# 둘\n\na: 1\n```\n", 3),
    ] {
        let problem = refusal(text);
        assert!(problem.line == line && problem.explanation.contains("코드 블록"), "{text}: {problem}");
    }
}

#[test]
fn bounds_refuse_before_anything_is_expanded() {
    assert!(refusal(&"#".repeat(limits::FILE_BYTES + 1)).message.contains("too large"));
    assert!(refusal(&"[".repeat(100_000)).message.contains("depth"));
    assert_eq!(refusal(&"[".repeat(100_000)).objector, Objector::Simulator);
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    assert!(parse(&nested(limits::YAML_DEPTH)).is_ok());
    assert!(refusal(&format!("a: &a {}\nb: [[*a]]", nested(limits::YAML_DEPTH - 1))).message.contains("depth"));
    let bomb: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert!(refusal(&format!("a0: &a0 x\n{bomb}")).message.contains("aliasing"));
    assert!(refusal(&"---\na: 1\n".repeat(limits::YAML_DOCUMENTS + 1)).message.contains("too many"));
    assert!(parse("[!tag, x]").is_err());
}

#[test]
fn output_looks_like_kubectl() {
    let object = json!({"a": {"list": [{"k": "yes", "t": "2026-01-01T00:00:00Z"}, [1]], "none": {}}, "b": "x\ny\n", "c": "{{x}}"});
    let expected = "a:\n  list:\n  - k: \"yes\"\n    t: \"2026-01-01T00:00:00Z\"\n  - - 1\n  none: {}\nb: |\n  x\n  y\nc: '{{x}}'\n";
    assert_eq!(to_string(&object), expected);
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "a|1|0|e|.|yes| |  |\n|\n|\r|\t|:|: |- |-|?|#|'|\"|\\|[|]|{|}|,|&a|*a|!|!!|%|<<|>|---|...|가|\u{a0}|：|“|\u{feff}|\u{2028}|\u{85}|\u{200b}";
    let pieces: Vec<_> = pieces.split('|').chain(["|"]).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_panics_and_every_range_can_be_sliced(parts in prop::collection::vec(awkward_text(), 1..4)) {
        let text = parts.concat();
        for problem in parse(&text).err().unwrap_or_default() {
            prop_assert!(text.get(problem.range).is_some());
        }
    }

    #[test]
    fn what_is_written_is_read_back_here_and_by_serde_yaml(key in awkward_text(), text in awkward_text()) {
        let object = json!({"k": {key: text}, "list": [text, [text], {"k": text}], "z": text});
        let written = to_string(&object);
        prop_assert_eq!(&parse_each(&written).remove(0).unwrap().value, &object, "{}", written);
        prop_assert_eq!(&serde_yaml::from_str::<Value>(&written).unwrap(), &object, "{}", written);
    }
}

/// The answers are those of kubectl 1.34.
#[test]
fn a_manifest_is_read_as_kubectl_reads_it() {
    for (written, expected) in [
        (r#""it\'s \\' \'""#, json!(r"it's \' '")),
        (r#"["\'", 'a\', b\'c, 1]"#, json!(["'", r"a\", r"b\'c", 1])),
        (r"'a\/b'", json!(r"a\/b")),
        (r#""a\\/b""#, json!(r"a\/b")),
        (r#"{a: "x?", ? b : c}"#, json!({"a": "x?", "b": "c"})),
        ("a?b:,x", json!("a?b:,x")),
        (r#"[a:, {b: c:}, "d:]", {"e":[1]}]"#, json!(["a:", {"b": "c:"}, "d:]", {"e": [1]}])),
        ("!!binary aGk=", json!("hi")),
        ("[!!int '1', !!float 1, !!bool yes, !!timestamp 2026-01-01 ]", json!([1, 1, true, "2026-01-01"])),
    ] {
        assert_eq!(value(&format!("k: 1\nv: {written}\nw: 2\n")), json!({"k": 1, "v": expected, "w": 2}), "{written}");
    }
    for (written, message) in [
        ("{url: /health?full=1}", "yaml: line 1: did not find expected ',' or '}'"),
        ("[a?]", "yaml: line 1: did not find expected ',' or ']'"),
        (r#""a\/b""#, "yaml: line 2: found unknown escape character"),
        ("!!binary aGk", "yaml: !!binary value contains invalid base64 data"),
        ("!!int abc", "yaml: cannot decode !!str `abc` as a !!int"),
        ("!!int 1.5", "yaml: cannot decode !!float `1.5` as a !!int"),
        ("!!timestamp x", "yaml: cannot decode !!str `x` as a !!timestamp"),
    ] {
        let text = format!("k: 1\nv: {written}\n");
        assert_eq!((refusal(&text).line, refusal(&text).message.as_str()), (2, message));
        assert!(parse_own(&text).is_ok(), "a scenario or a pack may hold {written}");
    }
    assert_eq!(value(r#"{"a": "b\/c"}"#), json!({"a": "b/c"}));
}

#[test]
fn sound_lines_are_not_blamed_for_a_fault_elsewhere() {
    let text = "a:\u{a0}1\nimages:\n  web:v1: demo:blue\n  web:v2:\n    tags: [a,\n      web:v1]\n";
    assert_eq!(parse(text).unwrap_err().iter().map(|problem| problem.line).collect::<Vec<_>>(), [1]);
}
