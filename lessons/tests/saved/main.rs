//! Saved work, exports and links.

mod replay;
mod text;
mod vault;

use sai_lessons::saved::{Learner, Saved, SavedWork};
use serde_json::{Value, json};

/// Work that is told apart by its draft.
fn work(draft: &str) -> SavedWork {
    let work = json!({"key": {"run": {}, "drafts": {"web.yaml": draft}}});
    read(json!({"sai": 1, "name": "", "progress": {}, "packs": [], "work": work})).work.remove("key").unwrap()
}

fn read(value: Value) -> Saved {
    Saved::from_export(value.to_string().as_bytes()).unwrap()
}

fn learner(name: &str, stage: &str) -> Learner {
    read(json!({"sai": 1, "name": name, "progress": {stage: {"hintsUsed": 1}}, "packs": [], "work": {}})).learner
}
