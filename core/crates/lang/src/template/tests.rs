//! What Helm cannot show. sai-render's tests hold the rest against Helm's own answers.

use proptest::prelude::*;
use serde_json::json;

use super::*;

fn run(text: &str, functions: Functions, missing_key: MissingKey) -> Result<String, Error> {
    let data = json!({"name": "web", "size": 3, "ports": [80, 443], "secret": "c2Fp"});
    render(text, &data, &Options { name: "t", functions, missing_key, ..Options::default() })
}

fn with_sprig(text: &str) -> Result<String, Error> {
    run(text, Functions::Sprig, MissingKey::Invalid)
}

#[test]
fn a_missing_key_follows_the_option() {
    let answer = |missing_key| run("{{ .no.such }}", Functions::Builtin, missing_key).unwrap_or_else(|e| e.to_string());
    assert_eq!(answer(MissingKey::Invalid), "<no value>");
    let at = "template: t:1:6: executing \"t\" at <.no.such>:";
    assert_eq!(answer(MissingKey::Zero), format!("{at} nil pointer evaluating interface {{}}.such"));
    assert_eq!(answer(MissingKey::Error), format!("{at} map has no entry for key \"no\""));
}

#[test]
fn each_program_has_its_own_functions() {
    let kubectl = |text| run(text, Functions::Kubectl, MissingKey::Invalid).unwrap_or_else(|e| e.to_string());
    assert_eq!(kubectl("{{ .secret | base64decode }} {{ exists . \"ports\" 2 }}"), "sai false");
    assert_eq!(kubectl("{{ .name | upper }}"), "template: t:1: function \"upper\" not defined");
}

#[test]
fn a_function_that_is_not_simulated_stops_only_when_it_is_called() {
    assert_eq!(with_sprig("{{ if false }}{{ genCA \"a\" 1 }}{{ end }}ok"), Ok("ok".to_owned()));
    assert_eq!(with_sprig("{{ genCA \"a\" 1 }}"), Err(Error::Unsupported("genCA".to_owned())));
}

#[test]
fn runaway_templates_meet_a_bound() {
    for text in [
        "{{ define \"a\" }}{{ template \"a\" }}{{ end }}{{ template \"a\" }}",
        "{{ range 1000000000 }}{{ end }}",
        "{{ until 1000000000 }}",
        "{{ repeat 1000000000 \"ab\" }}",
        "{{ $a := \"ab\" }}{{ range 64 }}{{ $a = print $a $a }}{{ end }}",
        "{{ $a := list }}{{ range 64 }}{{ $a = list $a $a }}{{ end }}{{ $a }}",
        "{{ $a := list }}{{ range 50000 }}{{ $a = list $a }}{{ end }}{{ $a }}",
        "{{ $a := dict }}{{ set $a \"a\" $a }}",
        &format!("{{{{ {} }}}}", "(".repeat(10_000)),
    ] {
        assert_eq!(with_sprig(text), Err(Error::Bound), "{}", &text[..20]);
    }
}

#[test]
fn sprig_can_be_called_by_name() {
    let call = |name, args: &[serde_json::Value]| sprig::call(name, args, Time(90));
    assert_eq!(call("trunc", &[json!(2), json!("web")]), Ok(json!("we")));
    let now = call("now", &[]).unwrap();
    assert_eq!(call("dateInZone", &[json!("Jan 2 15:04"), now, json!("Asia/Seoul")]), Ok(json!("Jan 1 09:01")));
    assert_eq!(call("upper", &[]), Err("not enough arguments to call upper".into()));
    assert!(sprig::has("bcrypt") && !sprig::has("env"));
}

const WORDS: &str = "{{ {{- }} -}} }}{{ if range with else end define template . .name .ports $ $a := = | ( ) , \
    \"%5.2q\" \"가\" `x` 'a' -1 0 3 1e9 nil index slice printf trunc substr wrap merge dict seq indent title /* */";

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn any_text_gives_the_same_answer_twice(
        words in prop::collection::vec(prop::sample::select(WORDS.split(' ').collect::<Vec<_>>()), 0..7),
    ) {
        let text = format!("{{{{ {} }}}}", words.join(" "));
        prop_assert_eq!(with_sprig(&text), with_sprig(&text));
    }
}
