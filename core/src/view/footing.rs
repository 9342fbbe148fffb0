//! How far an object's state can be trusted: what it waits to be told, and what it rests on.

use sai_kinds::ObjectRef;
use serde_json::Value;

use super::parts::{Status, Tone};
use crate::cluster::Cluster;
use crate::limits::PICTURE_TABLE_ROWS;

pub(super) const AWAITS_ANSWER: &str = "답을 기다림";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footing {
    /// The questions for which it holds still.
    pub questions: Vec<String>,
    /// Whether the learner can answer one of them. At a bound, only other manifests help.
    can_answer: bool,
    pub assumptions: Vec<String>,
}

impl Footing {
    pub fn of(cluster: &Cluster, object: &Value) -> Self {
        let questions = cluster.questions_of(&ObjectRef::of(object));
        let marked = cluster.assumptions_of(object).filter(|assumption| assumption.is_marked());
        let mut assumptions: Vec<_> = marked.map(|assumption| assumption.text.clone()).collect();
        assumptions.sort();
        assumptions.dedup();
        assumptions.truncate(PICTURE_TABLE_ROWS);
        Self {
            can_answer: questions.iter().any(|question| question.offer.is_some()),
            questions: questions.iter().take(PICTURE_TABLE_ROWS).map(|question| question.text.clone()).collect(),
            assumptions,
        }
    }

    pub fn is_held(&self) -> bool {
        !self.questions.is_empty()
    }

    /// For a badge, while it is held.
    pub fn hold(&self) -> Option<Status> {
        self.is_held()
            .then(|| Status::new(Tone::Wait, if self.can_answer { AWAITS_ANSWER } else { "시뮬레이터의 한계" }))
    }

    /// The same in a sentence.
    pub(super) fn sentence(&self) -> Option<&'static str> {
        self.is_held().then_some(if self.can_answer {
            "시뮬레이터가 모르는 것이 있어 답을 기다립니다."
        } else {
            "시뮬레이터의 한계에 닿아 더 진행하지 못합니다."
        })
    }
}
