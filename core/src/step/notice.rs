//! Where the simulator falls short of a real cluster, and what it asks the learner there.

use sai_kinds::ObjectRef;
use serde_json::Value;

use crate::world::Entry;

/// The simulator's word on where it falls short of a real cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub kind: NoticeKind,
    pub object: Option<ObjectRef>,
    /// In Korean.
    pub text: String,
    pub offer: Option<Offer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    /// It would change the outcome, and is not simulated.
    Unsupported,
    /// The result rests on a guess.
    Assumed,
    /// The world does not have what was asked of it.
    Missing,
    /// One of the simulator's bounds was reached.
    Limit,
}

/// What the learner could add to the world to answer a question or to replace a guess.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    /// Scripted replies to this query or URL. The example is a reply of the right shape.
    Answer { request: String, example: Value },
    /// What a metric counts and what its labels mean, or else scripted replies to the query that reads it.
    Metric(MetricOffer),
    /// The duration, exit codes and output of this program.
    Program(ProgramOffer),
    /// One of a few words, kept in the world's `outcomes` under `subject`.
    Outcome { subject: String, choices: &'static [Choice] },
}

#[derive(Clone, Debug, PartialEq)]
pub struct MetricOffer {
    pub name: String,
    /// A likely entry of the world's `metrics`.
    pub guess: Value,
    /// As in [`Offer::Answer`].
    pub request: String,
    pub example: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProgramOffer {
    pub name: String,
    /// Whether a `withParam` reads the output, which must then be a JSON list.
    pub prints_list: bool,
}

impl Offer {
    pub fn program(name: &str) -> Offer {
        Offer::Program(ProgramOffer { name: name.to_owned(), prints_list: false })
    }

    /// Where the world keeps the answer.
    pub fn entry(&self) -> Entry {
        match self {
            Offer::Answer { request, .. } => Entry::Replies(request.clone()),
            Offer::Metric(metric) => Entry::Metric(metric.name.clone()),
            Offer::Program(program) => Entry::Program(program.name.clone()),
            Offer::Outcome { subject, .. } => Entry::Outcome(subject.clone()),
        }
    }
}

/// One answer to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// As the world keeps it.
    pub word: &'static str,
    /// In Korean, for a button.
    pub label: &'static str,
}

impl Notice {
    pub(crate) fn new(kind: NoticeKind, text: String) -> Notice {
        Notice { kind, object: None, text, offer: None }
    }

    pub(crate) fn unsupported(text: String) -> Notice {
        Notice::new(NoticeKind::Unsupported, text)
    }

    pub(crate) fn limit(text: String) -> Notice {
        Notice::new(NoticeKind::Limit, text)
    }

    pub(crate) fn about(self, object: &ObjectRef) -> Notice {
        Notice { object: Some(object.clone()), ..self }
    }

    pub(crate) fn offering(self, offer: Offer) -> Notice {
        Notice { offer: Some(offer), ..self }
    }
}

/// What the simulator must be told before an object can go on.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub kind: NoticeKind,
    /// The object that holds still. For a pod, its owner.
    pub object: ObjectRef,
    /// In Korean.
    pub text: String,
    /// `None` when only a change of the manifests helps, as at one of the simulator's bounds.
    pub offer: Option<Offer>,
}
