//! What playing a scenario found.

use sai_kinds::ObjectRef;
use sai_lang::json::object;
use serde_json::Value;

use crate::cluster::Assumption;
use crate::cluster::Lack;
use crate::cluster::unmatched::{Unmatched, unmatched};
use crate::korean::{Korean, asking};
use crate::simulator::Simulator;
use crate::step::{Notice, NoticeKind, Outcome, Question};
use crate::store::Store;

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// One for each `run`.
    pub commands: Vec<Outcome>,
    /// The objects at each `expect`.
    pub checks: Vec<Store>,
    pub unmet: Vec<Unmet>,
    /// How many steps had been taken when a `digest` first did not hold.
    pub differs_at: Option<usize>,
    /// Where the simulator fell short, apart from what the lists below hold. Like them, it is whole only at the end.
    pub notices: Vec<Notice>,
    /// Those that still stand.
    pub questions: Vec<Question>,
    /// What is needed and still missing.
    pub lacks: Vec<Lack>,
    pub assumed: Vec<Assumption>,
    pub unmatched: Vec<Unmatched>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unmet {
    /// The instruction's place, from 0.
    pub instruction: usize,
    /// In Korean.
    pub explanation: String,
}

impl Report {
    pub(super) fn note_bound(&mut self, text: String) {
        if !self.notices.iter().any(|notice| notice.text == text) {
            self.notices.push(Notice::limit(text));
        }
    }

    pub(crate) fn conclude(&mut self, simulator: &Simulator) {
        let cluster = simulator.cluster();
        let bounds = std::mem::take(&mut self.notices).into_iter().map(|notice| notice.text);
        self.notices = cluster.notices.iter().filter(|notice| notice.kind != NoticeKind::Assumed).cloned().collect();
        bounds.chain(simulator.exhausted_bound().map(|bound| bound.korean())).for_each(|text| self.note_bound(text));
        self.questions = cluster.questions().into_iter().cloned().collect();
        self.assumed = cluster.assumptions().cloned().collect();
        self.assumed.dedup_by(|later, earlier| (&later.object, &later.text) == (&earlier.object, &earlier.text));
        self.lacks = cluster.lacks();
        self.unmatched = unmatched(cluster);
    }

    /// What `sai run --json` prints.
    pub fn to_json(&self) -> Value {
        let command =
            |outcome: &Outcome| object([("fails", outcome.fails.into()), ("printed", outcome.printed.as_str().into())]);
        let check = |store: &Store| store.all().map(|object| Value::clone(object)).collect::<Value>();
        let said = |about: String, text: String| object([("object", about.into()), ("text", text.into())]);
        let questions = self.questions.iter().map(|question| {
            let how = question.offer.iter().map(|offer| format!("\n{}", asking::how_to_answer(offer)));
            said(question.object.to_string(), question.text.clone() + &how.collect::<String>())
        });
        let notices = self.notices.iter().map(|notice| {
            said(notice.object.as_ref().map(ObjectRef::to_string).unwrap_or_default(), notice.text.clone())
        });
        let lacks = self.lacks.iter().map(|lack| said(lack.object.to_string(), lack.with_command()));
        let unmatched = self.unmatched.iter().map(|entry| said("world".to_owned(), entry.korean()));
        let assumed = self.assumed.iter().map(|assumed| said(assumed.object.to_string(), assumed.text.clone()));
        object([
            ("commands", self.commands.iter().map(command).collect()),
            ("checks", self.checks.iter().map(check).collect()),
            ("notices", questions.chain(lacks).chain(notices).chain(unmatched).collect()),
            ("assumed", assumed.collect()),
        ])
    }
}
