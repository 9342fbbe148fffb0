//! Each line of these files has a script, and the exit code and output that real programs gave for it. "held" stands
//! where this shell does not follow them, and must say so.

use serde_json::{Value, json};

use super::*;

fn differences(answers: &str, shells: &[(&str, Dialect)]) -> Vec<String> {
    let mut wrong = Vec::new();
    assert!(answers.lines().count() >= 100);
    for case in answers.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        for (shell, sh) in shells {
            let run = under(shell, *sh, case["script"].as_str().unwrap()).run;
            let got = match (&run.ending, &run.stdout.doubt) {
                _ if !run.assumed.is_empty() => json!({"assumed": run.assumed}),
                (Some(Ending::Exit(code)), None) => json!([code, run.stdout.text]),
                (Some(Ending::Held(_)), _) | (_, Some(Doubt::Gap(_))) => json!("held"),
                other => json!(format!("{other:?}")),
            };
            let wanted = case.get("all").unwrap_or(&case[shell]);
            wrong.extend((got != *wanted).then(|| json!([shell, case["script"], wanted, got]).to_string()));
        }
    }
    wrong
}

/// From BusyBox 1.35's ash, dash 0.5.12 and bash 5.2.
#[test]
fn scripts_end_as_under_the_real_shells_or_are_held() {
    let shells = [("ash", Dialect::Ash), ("dash", Dialect::Dash), ("bash", Dialect::Dash)];
    let wrong = differences(include_str!("answers.jsonl"), &shells);
    assert!(wrong.is_empty(), "shell, script, wanted, got:\n{}", wrong.join("\n"));
}

/// From bash 5.2 with GNU's tools in the C locale, mawk 1.3.4 and jq 1.6.
#[test]
fn tools_print_what_the_real_ones_do() {
    let wrong = differences(include_str!("tools.jsonl"), &[("bash", Dialect::Dash)]);
    assert!(wrong.is_empty(), "shell, script, wanted, got:\n{}", wrong.join("\n"));
}
