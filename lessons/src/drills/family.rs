//! The families of drills, and the values that a seed draws from each.

use std::sync::LazyLock;

use sai_kinds::names::hash64;
use sai_lang::json::{Json, plain};
use sai_lang::yaml;
use serde_json::Value;

macro_rules! sources {
    ($($id:literal),* $(,)?) => {
        &[$(($id, include_str!(concat!("families/", $id, ".yaml")))),*]
    };
}

/// Histories and addresses hold these ids, so they never change.
const SOURCES: &[(&str, &str)] = sources![
    "pods-at-weight",
    "pods-with-router",
    "aborting-measurement",
    "odd-result",
    "diluted-error-rate",
    "after-a-command",
    "cause-of-output",
    "sync-and-health",
    "order-of-waves",
    "attempts",
    "total-time",
    "dag-verdict",
    "what-is-frozen",
    "scheduled-runs",
    "sensor-fires",
];

static ALL: LazyLock<Vec<Family>> =
    LazyLock::new(|| SOURCES.iter().map(|&(id, text)| Family::read(id, text)).collect());

#[derive(Debug)]
pub struct Family {
    pub id: &'static str,
    pub title: String,
    /// The ids of the lessons whose idea it drills.
    pub lessons: Vec<String>,
    /// By name, the values to draw from.
    draw: Value,
    /// A problem's YAML, with `${name}` where a drawn value goes.
    template: &'static str,
}

impl Family {
    pub fn all() -> &'static [Family] {
        &ALL
    }

    pub(crate) fn ids() -> Vec<&'static str> {
        SOURCES.iter().map(|(id, _)| *id).collect()
    }

    pub fn find(id: &str) -> Option<&'static Family> {
        Self::all().iter().find(|family| family.id == id)
    }

    fn read(id: &'static str, text: &'static str) -> Self {
        let (head, template) = text.split_once("\n---\n").unwrap_or_default();
        let head = document(head);
        let lessons = head.items("lessons").iter().map(plain).collect();
        Self { id, title: head.text("title").to_owned(), lessons, draw: head.at("draw").clone(), template }
    }

    /// The problem's YAML for this seed. A drawn map sets several names that belong together.
    pub(super) fn fill(&self, seed: u32) -> String {
        let seed = hash64(u64::from(seed), self.id.as_bytes());
        let put = |text: String, name: &str, value: &Value| text.replace(&format!("${{{name}}}"), &plain(value));
        let mut text = self.template.to_owned();
        for (name, values) in self.draw.entries("") {
            let values = values.items("");
            text = match &values[(hash64(seed, name.as_bytes()) % values.len() as u64) as usize] {
                Value::Object(together) => together.iter().fold(text, |text, (name, value)| put(text, name, value)),
                value => put(text, name, value),
            };
        }
        text
    }
}

/// Null for a text that does not parse, which the tests rule out.
pub(super) fn document(text: &str) -> Value {
    yaml::parse_own(text).unwrap_or_default().pop().map(|document| document.value).unwrap_or_default()
}
