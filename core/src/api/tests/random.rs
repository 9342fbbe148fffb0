//! Seeded damage to sound input: nothing may panic, and a refusal must say why.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use sai_lang::json::{Json, child_path, item_path};
use sai_lang::yaml;
use serde_json::{Value, json};

use super::{Desk, ROLLOUT, SERVICE, WORKFLOW};
use crate::api::assist;
use crate::lint::check;
use crate::scenario::Scenario;

const DEPLOYMENT: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, annotations: {a: b}}, spec: \
    {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}";
const ANALYSIS: &str = "{apiVersion: argoproj.io/v1alpha1, kind: AnalysisRun, metadata: {name: a}, spec: {metrics: [{name: m, \
    count: 2, interval: 5s, successCondition: 'result[0] < 1', provider: {prometheus: {address: a, query: 'sum(up)'}}}]}}";
const SCENARIO: &str = "scenario: 1\nworld: {podStartSeconds: 2, answers: {q: [[0.3]]}}\nfiles: {a: b}\nsteps:\n\
    - run: kubectl get pods\n- wait: 5s\n- edit: {file: a, replace: b, with: c}\n- expect: {Pod: []}\n";
const SOUND: &[&str] = &[ROLLOUT, SERVICE, WORKFLOW, DEPLOYMENT, ANALYSIS, SCENARIO];
const SCRAPS: &[&str] = &[
    "",
    " ",
    "\n",
    "\r\n",
    "\t",
    ":",
    ": ",
    "- ",
    "#",
    "'",
    "\"",
    "\\",
    "{",
    "}",
    "{{",
    "[",
    "]",
    "[\"",
    ",",
    "&a ",
    "*a",
    "!",
    "|",
    "<<: ",
    "\n---\n",
    "가",
    "😀",
    "：",
    "“",
    "\u{a0}",
    "\u{feff}",
    "\0",
    ".",
    "-1",
    "99999999999999999999",
];

fn damaged(sound: &'static [&'static str]) -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..6usize, select(SCRAPS)), 1..4);
    (select(sound), edits).prop_map(|(sound, edits)| {
        let mut text = sound.to_owned();
        for (place, length, scrap) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + length), scrap);
        }
        text
    })
}

fn paths(value: &Value, path: &str, found: &mut Vec<String>) {
    found.push(path.to_owned());
    value.entries("").for_each(|(key, inner)| paths(inner, &child_path(path, key), found));
    value.items("").iter().enumerate().for_each(|(index, item)| paths(item, &item_path(path, index), found));
}

/// Applies the text over the sound objects, and lets the controllers see the result.
fn try_out(text: &str) -> Result<(), TestCaseError> {
    let mut desk = Desk::new();
    desk.apply(&format!("{SERVICE}---\n{ROLLOUT}"));
    for problem in check(text, &desk.0.cluster().store) {
        prop_assert!(text.get(problem.range.clone()).is_some() && !problem.explanation.is_empty(), "{problem:?}");
    }
    for outcome in [desk.apply(text), desk.run("kubectl create -f a.yaml")] {
        prop_assert!(!outcome.fails || !outcome.help.is_empty(), "{outcome:?}");
    }
    std::iter::from_fn(|| desk.0.step()).take(12).for_each(drop);
    let _ = Scenario::parse_or_wrap("a.yaml", text);
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_text(text in damaged(SOUND), offsets in prop::collection::vec(0..500usize, 8)) {
        try_out(&text)?;
        for offset in offsets {
            let ranges = [assist::complete(&text, offset).map(|found| found.range), assist::hover(&text, offset).map(|found| found.range)];
            prop_assert!(ranges.into_iter().flatten().all(|range| text.get(range).is_some()));
        }
    }

    #[test]
    fn a_value_of_any_type_in_any_field(sound in select(SOUND), place: Index, choice: Index) {
        let mut value = yaml::parse(sound).unwrap().remove(0).value;
        let mut all = Vec::new();
        paths(&value, "", &mut all);
        let odd = json!([null, true, -1, 0, 2_147_483_647, i64::MIN, u64::MAX, 1.5, "", "가", [], [null], [[1]], {}, {"": {"a.b": 1}}]);
        value.set(&all[place.index(all.len())], choice.get(odd.items("")).clone());
        try_out(&yaml::to_string(&value))?;
    }

    #[test]
    fn damaged_commands(line in damaged(&[
        "kubectl patch ro web --type=json -p '[{op: move, from: /spec/replicas, path: /spec/strategy/canary/steps/0}]'",
        "kubectl patch svc/web -p 'spec: {ports: [{port: 80, $patch: delete}]}'",
        "kubectl delete -n default ro,svc -l 'app in (web)' --timeout=5s",
        "kubectl scale rollouts.argoproj.io web --replicas=3",
        "kubectl apply -Rf ./ --dry-run=server",
    ])) {
        let mut desk = Desk::new();
        desk.apply(&format!("{SERVICE}---\n{ROLLOUT}"));
        let outcome = desk.run(&line);
        prop_assert!(!outcome.fails || !outcome.help.is_empty(), "{outcome:?}");
    }
}
