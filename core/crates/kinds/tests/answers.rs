//! Holds admission against what a Kubernetes 1.34 API server answered.
//!
//! Each line of `answers.jsonl` has a `manifest`, the objects `given` in its namespace, and either what
//! `kubectl create -f -` printed as `refused`, or some of the fields that it would have `stored`.

use sai_kinds::admission::{self, Objects};
use sai_lang::json::Json;
use serde_json::Value;

struct Given(Vec<Value>);

impl Objects for Given {
    fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<&Value> {
        self.of_kind(kind).into_iter().find(|object| object.namespace() == namespace && object.name() == name)
    }

    fn of_kind(&self, kind: &str) -> Vec<&Value> {
        self.0.iter().filter(|object| object.kind() == kind).collect()
    }

    fn version(&self) -> u64 {
        0
    }
}

/// Where the server shows a whole Go struct as the value, we show its JSON. Its order of a map's entries is random.
fn lines(printed: &str) -> Vec<String> {
    let structs = regex_lite::Regex::new(r"(Invalid|Duplicate) value: \{.*\}").unwrap();
    let mut lines: Vec<_> =
        printed.lines().map(|line| structs.replace(line.trim_end(), "$1 value: {}").into_owned()).collect();
    lines.sort();
    lines
}

fn difference(case: &Value) -> Option<String> {
    let mut given = Given(Vec::new());
    for object in case.items("given") {
        given.0.push(admission::create(object.clone(), &given).unwrap());
    }
    let (refused, stored) = (case.text("refused"), case.at("stored"));
    match admission::create(case["manifest"].clone(), &given) {
        Err(refusal) if refusal.korean().is_empty() => Some("no explanation".to_owned()),
        Err(refusal) => {
            let printed = refusal.printed("STDIN");
            (lines(&printed) != lines(refused)).then(|| format!("ours: {printed}\nreal: {refused}"))
        }
        Ok(_) if stored.is_null() => Some(format!("ours: accepted\nreal: {refused}")),
        Ok(object) => {
            let (path, real) = stored.entries("").find(|(path, real)| object.at(path) != *real)?;
            Some(format!("ours: {}\nreal: {real}", object.at(path)))
        }
    }
}

#[test]
fn admission_answers_as_the_api_server_does() {
    let cases: Vec<Value> =
        include_str!("answers.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let differences: Vec<_> =
        cases.iter().filter_map(|case| Some(format!("{}\n{}", case["about"], difference(case)?))).collect();
    assert!(differences.is_empty(), "{} of {} differ:\n\n{}", differences.len(), cases.len(), differences.join("\n\n"));
    assert!(cases.len() > 100);
}
