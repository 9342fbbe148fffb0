//! Saved work, exports and links.

mod hand_in;
mod memory;
mod outgoing;
mod people;
mod releases;
mod replay;
mod text;
mod vault;

use sai_core::action::Action;
use sai_core::scenario::Scenario;
use sai_core::timeline::{Timeline, Work};
use sai_lessons::saved::{Learner, Restored, Saved, SavedWork};
use serde_json::{Value, json};

/// Work that is told apart by its draft.
fn work(draft: &str) -> SavedWork {
    let mut work = Work::default();
    work.set_text("web.yaml", draft.to_owned());
    SavedWork::of(&work, None)
}

fn read(value: Value) -> Saved {
    Saved::from_json(&value.to_string()).unwrap()
}

fn learner(name: &str, stage: &str) -> Learner {
    let progress = json!({stage: {"hintsUsed": 1}});
    read(json!({"sai": 2, "name": name, "beganAt": 1_000, "progress": progress, "packs": [], "work": {}})).learner
}

fn played(scenario: &str) -> Work {
    Work::new(Timeline::from_scenario(&Scenario::parse(scenario).unwrap()).0)
}

fn restored(work: &SavedWork) -> Restored {
    work.replay().unwrap().finish()
}

fn write(work: &mut Work, file: &str, text: &str) {
    work.act(Action::Write { file: file.to_owned(), text: text.to_owned() });
}

/// Runs a command that must succeed.
fn run(work: &mut Work, line: &str) {
    let outcome = work.act(Action::run(line)).outcome.clone().unwrap();
    assert!(!outcome.fails, "{line}: {outcome:?}");
}

fn wait(work: &mut Work, seconds: i64) {
    let until = work.timeline.cluster().now + seconds;
    while work.timeline.step_until(until).is_some() {}
}

/// All that it holds, as one text to search.
fn text_of(saved: &impl serde::Serialize) -> String {
    serde_json::to_string(saved).unwrap()
}
