//! The objects that hold still because their outcome hangs on something unknown, and those that wait for them.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::ObjectRef;
use sai_lang::time::Time;

use super::Cluster;
use crate::controller::Controller;
use crate::step::Question;
use crate::world::Entry;

/// One object's questions to one controller.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hold {
    pub questions: Vec<Question>,
    /// The object itself, and then all that wait for it.
    pub lineage: Vec<ObjectRef>,
}

/// When an object has been waiting for an answer.
#[derive(Clone, Debug, Default)]
struct Waits {
    /// The holds that it is waiting for. While there are any, the last spell is still going on.
    holds: usize,
    spells: Vec<(Time, Time)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Holds {
    standing: BTreeMap<(ObjectRef, Controller), Hold>,
    waits: BTreeMap<ObjectRef, Waits>,
}

impl Holds {
    pub(crate) fn get(&self, object: &ObjectRef, controller: Controller) -> Option<&Hold> {
        self.standing.get(&(object.clone(), controller))
    }

    pub(crate) fn held(&self) -> impl Iterator<Item = &(ObjectRef, Controller)> {
        self.standing.keys()
    }

    pub(crate) fn add(&mut self, controller: Controller, lineage: Vec<ObjectRef>, question: Question, now: Time) {
        let hold = self.standing.entry((lineage[0].clone(), controller)).or_insert_with(|| {
            for object in &lineage {
                let waits = self.waits.entry(object.clone()).or_default();
                if waits.holds == 0 && waits.spells.last().is_none_or(|(_, end)| *end < now) {
                    waits.spells.push((now, now));
                }
                waits.holds += 1;
            }
            Hold { questions: Vec::new(), lineage }
        });
        if !hold.questions.contains(&question) {
            hold.questions.push(question);
        }
    }

    /// The objects stay held until they are reconciled, and ask again then if the answer will not do.
    pub(crate) fn end_questions(&mut self, answered: &BTreeSet<Entry>) {
        for hold in self.standing.values_mut() {
            hold.questions
                .retain(|question| !question.offer.as_ref().is_some_and(|offer| answered.contains(&offer.entry())));
        }
    }

    pub(crate) fn release(&mut self, object: &ObjectRef, controller: Controller, now: Time) -> Option<Hold> {
        let hold = self.standing.remove(&(object.clone(), controller))?;
        for object in &hold.lineage {
            let waits = self.waits.entry(object.clone()).or_default();
            waits.holds -= 1;
            if let Some((_, end)) = waits.spells.last_mut() {
                *end = now;
            }
        }
        Some(hold)
    }
}

impl Cluster {
    /// Every question that stands, each once.
    pub fn questions(&self) -> Vec<&Question> {
        distinct(self.holds.standing.values())
    }

    /// The questions that an object waits for: its own, and those of whatever it owns or, as an Application, manages.
    pub fn questions_of(&self, object: &ObjectRef) -> Vec<&Question> {
        distinct(self.holds.standing.values().filter(|hold| hold.lineage.contains(object)))
    }

    /// Whether it holds still, or waits for an object that does.
    pub fn is_held(&self, object: &ObjectRef) -> bool {
        self.holds.waits.get(object).is_some_and(|waits| waits.holds > 0)
    }

    /// When a timeout, a deadline or a duration of this object runs out. Time in which it is held does not count, so
    /// there is no such moment while it is.
    pub fn deadline(&self, object: &ObjectRef, since: Time, seconds: i64) -> Option<Time> {
        let mut due = since + seconds;
        let Some(waits) = self.holds.waits.get(object) else { return Some(due) };
        for (position, &(start, end)) in waits.spells.iter().enumerate() {
            if start > due {
                break;
            }
            if waits.holds > 0 && position + 1 == waits.spells.len() {
                return None;
            }
            due = due + (end - start.max(since)).max(0);
        }
        Some(due)
    }
}

fn distinct<'a>(holds: impl Iterator<Item = &'a Hold>) -> Vec<&'a Question> {
    let mut seen = BTreeSet::new();
    let questions = holds.flat_map(|hold| &hold.questions);
    questions.filter(|question| seen.insert((&question.object, &question.text))).collect()
}
