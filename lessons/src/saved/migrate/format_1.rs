//! Format 1 as format 2.

use std::collections::BTreeMap;

use sai_core::limits::REPLAYED_BRANCHES;
use sai_core::store::Files;
use sai_core::timeline::Drafts;
use sai_lang::json::Json;
use sai_lang::yaml;
use serde::Deserialize;
use serde_json::Value;

use crate::progress::{Answer, FinishedRun, Progress, StageProgress};
use crate::saved::work::{Cursor, WholeBranch, files_in, share};
use crate::saved::{Learner, Saved, SavedWork};

/// Each stage of the course that format 1 was written for, and the id of its right answer.
const RIGHT_ANSWERS: &str = include_str!("format-1-answers.txt");
const FIRST_EDITION: u64 = 1;
/// All that the terminal of format 1 ran.
const PROGRAMS: [&str; 7] = ["kubectl", "k", "argo", "argocd", "git", "sleep", "help"];
const GIT_COMMANDS: [&str; 9] = ["add", "rm", "commit", "push", "revert", "status", "log", "diff", "show"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OldSaved {
    name: String,
    progress: BTreeMap<String, OldStage>,
    packs: Vec<String>,
    work: BTreeMap<String, OldWork>,
    saved_at: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OldStage {
    prediction: Option<usize>,
    hints_used: Option<usize>,
    solution_viewed: Option<bool>,
    finished_run: Option<String>,
}

#[derive(Deserialize)]
struct OldWork {
    run: Value,
    drafts: Drafts,
}

pub(in crate::saved) fn from_format_1(value: Value) -> serde_json::Result<Saved> {
    let old: OldSaved = serde_json::from_value(value)?;
    let stages = old.progress.into_iter().map(|(key, old)| (key.clone(), stage(&key, old))).collect();
    Ok(Saved {
        learner: Learner { name: old.name, progress: Progress { stages }, packs: old.packs, ..Learner::default() },
        work: old.work.into_iter().map(|(key, old)| (key.clone(), work(&key, old))).collect(),
        saved_at_ms: old.saved_at,
    })
}

fn stage(key: &str, old: OldStage) -> StageProgress {
    let answer = |index: usize| {
        let choice = ('a'..='z').nth(index).map_or_else(|| index.to_string(), String::from);
        let right = RIGHT_ANSWERS.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' '));
        Answer { was_right: right.map(|right| right == choice), choice }
    };
    let finished = |text: String| {
        let scenario = match yaml::parse(&text).as_deref() {
            Ok([document]) => yaml::to_string(&scenario(document.value.clone())),
            _ => text,
        };
        FinishedRun { edition: FIRST_EDITION, at_ms: None, scenario }
    };
    StageProgress {
        prediction: old.prediction.map(answer),
        hints_used: old.hints_used.unwrap_or_default(),
        solution_viewed: old.solution_viewed.unwrap_or_default(),
        finished_run: old.finished_run.map(finished),
    }
}

fn work(key: &str, old: OldWork) -> SavedWork {
    let index = |key| old.run.int(key).and_then(|number| usize::try_from(number).ok());
    // One more than a replay takes, so that it is still refused as too long.
    let mut branches: Vec<_> = old.run.items("branches").iter().take(REPLAYED_BRANCHES + 1).map(branch).collect();
    if branches.is_empty() {
        branches.push(branch(&Value::Null));
    }
    let current = index("branch").filter(|current| *current < branches.len()).unwrap_or(0);
    branches[current].drafts = old.drafts;
    let step = index("position");
    SavedWork {
        edition: key.starts_with("lesson/").then_some(FIRST_EDITION),
        given_actions: 0,
        is_abridged: false,
        branches: share(branches),
        cursor: Cursor { branch: current, at: None, step, after_run: step.is_none() },
    }
}

fn branch(old: &Value) -> WholeBranch {
    let mut start = scenario(old.clone());
    let title = start.unset("title").as_ref().map(sai_lang::json::plain).unwrap_or_default();
    let log = start.unset("steps").unwrap_or_default().items("").to_vec();
    let mut files = files_in(&start);
    let mut files_are_estimated = false;
    for entry in log.iter().filter(|entry| !entry.flag("fails")) {
        change_files(&mut files, entry);
        files_are_estimated |= matches!(words(entry.text("run"))[..], ["git", "rm" | "revert", ..]);
    }
    WholeBranch { title, start, log, files, files_are_estimated, drafts: Drafts::new(), drafts_at_end: None }
}

fn scenario(mut scenario: Value) -> Value {
    // The simulator of format 1 never asked whether a namespace, a ConfigMap, a Secret or an account exists.
    scenario.set("world.assumeMissing", true);
    if let Value::Array(steps) = scenario.slot("steps") {
        // These digests cover every field, so one new default would flag every run.
        steps.retain(|entry| !entry.has("digest"));
        for entry in steps.iter_mut().filter(|entry| entry.flag("fails") && is_for_a_shell(entry.text("run"))) {
            *entry = serde_json::json!({"run": format!("# {}", entry.text("run").replace('\n', " "))});
        }
    }
    scenario
}

/// Whether a line that failed needed a shell or a program that a later release may have, and would then run.
fn is_for_a_shell(line: &str) -> bool {
    let is_known = match words(line)[..] {
        [] => true,
        ["git", command, ..] => GIT_COMMANDS.contains(&command),
        [program, ..] => PROGRAMS.contains(&program),
    };
    let mut quote = None;
    let is_operator = |character: char| {
        match (quote, character) {
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, '|' | '&' | ';' | '>' | '<') | (None | Some('"'), '`' | '$') => return true,
            _ => {}
        }
        false
    };
    !is_known || without_prompt(line).chars().any(is_operator)
}

fn without_prompt(line: &str) -> &str {
    line.trim().trim_start_matches("$ ")
}

fn words(line: &str) -> Vec<&str> {
    without_prompt(line).split_whitespace().collect()
}

fn change_files(files: &mut Files, entry: &Value) {
    if entry.has("write") {
        files.insert(entry.text("write.file").to_owned(), entry.text("write.text").into());
    } else if let Some(name) = entry.at("remove").as_str() {
        files.remove(name);
    } else if let Some(text) = files.get_mut(entry.text("edit.file")) {
        *text = text.replacen(entry.text("edit.replace"), entry.text("edit.with"), 1).into();
    }
}
