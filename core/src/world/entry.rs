//! The parts of the world that go by a name, and so may match nothing.

use sai_lang::json::Json;
use serde_json::Value;

use super::World;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entry {
    Image(String),
    Fault(String),
    /// What a counter or a histogram counts, and what its labels mean.
    Metric(String),
    /// The replies to a query or a URL.
    Replies(String),
    Program(String),
    /// The answer to any other question.
    Outcome(String),
}

impl Entry {
    /// The key of the world under which it lies.
    pub fn section(&self) -> &'static str {
        match self {
            Entry::Image(_) => "images",
            Entry::Fault(_) => "faults",
            Entry::Metric(_) => "metrics",
            Entry::Replies(_) => "answers",
            Entry::Program(_) => "programs",
            Entry::Outcome(_) => "outcomes",
        }
    }

    pub fn name(&self) -> &str {
        let (Entry::Image(name)
        | Entry::Fault(name)
        | Entry::Metric(name)
        | Entry::Replies(name)
        | Entry::Program(name)
        | Entry::Outcome(name)) = self;
        name
    }
}

impl World {
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let kinds: [fn(String) -> Entry; 6] =
            [Entry::Image, Entry::Fault, Entry::Metric, Entry::Replies, Entry::Program, Entry::Outcome];
        kinds.into_iter().flat_map(|entry| {
            let named = self.settings().entries(entry(String::new()).section());
            named.map(move |(name, _)| entry(name.clone()))
        })
    }

    /// What the world says of an entry, or null.
    pub fn entry(&self, entry: &Entry) -> &Value {
        &self.settings()[entry.section()][entry.name()]
    }
}
