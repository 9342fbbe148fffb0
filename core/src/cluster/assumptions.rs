//! What rests on a guess of the simulator's or on an answer in the world, and so is marked 가정.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use serde_json::Value;

use super::Cluster;
use crate::world::Entry;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Assumption {
    /// The object whose outcome it decided. For a pod, its owner.
    pub object: ObjectRef,
    /// In Korean.
    pub text: String,
    pub basis: Basis,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// Nobody said so.
    Guess,
    /// A serving pod's commands are taken to work, as its image is. The world's faults say otherwise.
    Serving,
    /// An entry of the world, and the step that wrote it. There is none if the run began with it.
    Answer { entry: Entry, written_at: Option<usize> },
}

impl Assumption {
    pub fn is_guess(&self) -> bool {
        self.basis == Basis::Guess
    }

    /// Whether a picture marks it. Replies, metrics and programs that the run began with are the facts of its story.
    pub fn is_marked(&self) -> bool {
        !matches!(
            self.basis,
            Basis::Answer { entry: Entry::Replies(_) | Entry::Metric(_) | Entry::Program(_), written_at: None }
        )
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Assumptions {
    /// Each with the uids of the objects that rest on it.
    pub resting: BTreeMap<Assumption, BTreeSet<String>>,
    /// The step that last changed each entry of the world.
    pub written_at: BTreeMap<Entry, usize>,
    /// The entries that were looked for, whether or not the world has them.
    pub sought: BTreeSet<Entry>,
}

impl Cluster {
    /// All that was assumed so far, each once, also about objects that have gone.
    pub fn assumptions(&self) -> impl Iterator<Item = &Assumption> {
        self.assumed.resting.keys()
    }

    /// What an object's outcome rests on: its own assumptions, and those of whatever it has owned or managed.
    pub fn assumptions_of<'a>(&'a self, object: &'a Value) -> impl Iterator<Item = &'a Assumption> {
        let resting = self.assumed.resting.iter();
        resting.filter(|(_, uids)| uids.contains(object.uid())).map(|(assumption, _)| assumption)
    }

    /// Whether a picture shows 가정 beside this object.
    pub fn is_assumed(&self, object: &Value) -> bool {
        self.assumptions_of(object).any(Assumption::is_marked)
    }
}
