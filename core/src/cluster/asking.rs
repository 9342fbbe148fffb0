//! What a controller does where it does not know: hold its object still and ask, or go on and say what that rests on.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::views::Namespace;
use sai_kinds::{ObjectRef, application};
use sai_lang::json::Json;
use serde_json::Value;

use super::{Assumption, Basis, Cluster, Context};
use crate::korean::asking as korean;
use crate::step::{Actor, Choice, Notice, NoticeKind, Offer, Question};
use crate::world::Entry;

impl Context<'_> {
    /// Holds the object that is being reconciled, with the notice as its question. The caller then writes no verdict.
    ///
    /// Like a timer, the hold lasts until the object's next reconcile: ask again every time. Whatever the learner
    /// changes in the world or in the cluster wakes a held object.
    pub(crate) fn hold(&mut self, notice: Notice) {
        let Actor::Controller { controller, target, .. } = &self.step.actor else { return self.notice(notice) };
        let lineage = self.cluster.lineage(target);
        let lineage: Vec<_> = lineage.iter().map(|object| ObjectRef::of(object)).collect();
        if lineage.is_empty() {
            return self.notice(notice);
        }
        let Notice { kind, text, offer, .. } = notice;
        let question = Question { kind, object: shown_as(&lineage), text, offer };
        let (controller, now) = (*controller, self.now());
        if let Some(offer) = &question.offer {
            self.seek(offer.entry());
        }
        Rc::make_mut(&mut self.cluster.holds).add(controller, lineage, question, now);
    }

    /// Whether this reconcile has called [`Self::hold`], as a failed [`Self::create`] does too.
    pub(crate) fn is_holding(&self) -> bool {
        let held = self.step.target().zip(self.step.controller());
        held.is_some_and(|(target, controller)| self.cluster.holds.get(target, controller).is_some())
    }

    /// The word that the world's `outcomes` has for `subject`, on which the object then rests. With none of these
    /// choices there, the object holds still and asks `text`.
    ///
    /// The subject is shown to the learner, and is the same in every run: it holds no generated name.
    pub(crate) fn outcome(&mut self, subject: &str, text: String, choices: &'static [Choice]) -> Option<Choice> {
        let word = self.world().outcome(subject);
        let chosen = choices.iter().copied().find(|choice| Some(choice.word) == word);
        match chosen {
            Some(choice) => self.rest_on(Entry::Outcome(subject.to_owned()), korean::chosen(subject, choice)),
            None => {
                let text = word.map_or(text.clone(), |word| korean::not_a_choice(&text, word));
                self.hold(Notice::unsupported(text).offering(Offer::Outcome { subject: subject.to_owned(), choices }));
            }
        }
        chosen
    }

    /// Whether the learner has said to go on as if `subject`, which is not simulated, were not there. If not, asks.
    pub(crate) fn may_ignore(&mut self, subject: &str, text: String) -> bool {
        self.outcome(subject, text, &[Choice::IGNORE]).is_some()
    }

    /// [`Self::may_ignore`] for unsupported fields of an object of this kind. It asks about all of them at once.
    pub(crate) fn may_ignore_fields(&mut self, kind: &str, paths: &[String]) -> bool {
        let answers: Vec<bool> = (paths.iter())
            .map(|path| self.may_ignore(&format!("{kind} {path}"), korean::unsupported_field(kind, path)))
            .collect();
        answers.into_iter().all(|is_ignored| is_ignored)
    }

    /// Notes that the object's outcome rests on a guess. The offer lets the learner say better.
    pub(crate) fn assume(&mut self, text: String, offer: Option<Offer>) {
        if let Some(offer) = &offer {
            self.seek(offer.entry());
        }
        self.mark(text, Basis::Guess, offer);
    }

    /// Notes that the object's outcome rests on an entry of the world that stands in for something unknown.
    pub(crate) fn rest_on(&mut self, entry: Entry, text: String) {
        self.seek(entry.clone());
        let written_at = self.cluster.assumed.written_at.get(&entry).copied();
        self.mark(text, Basis::Answer { entry, written_at }, None);
    }

    /// Notes that something which a working cluster has or does, and which is not simulated, is taken to work.
    pub(crate) fn assume_it_serves(&mut self, text: String) {
        self.mark(text, Basis::Serving, None);
    }

    /// Notes that an absent object is taken to be there.
    pub(super) fn make_up(&mut self, object: &ObjectRef, text: String) {
        // A namespace is needed by all that is in it, and is told of once.
        if self.step.target().is_some() && object.kind != Namespace::KIND {
            return self.assume_it_serves(text);
        }
        let assumption = Assumption { object: object.clone(), text, basis: Basis::Serving };
        if !self.cluster.assumed.resting.contains_key(&assumption) {
            self.notice(Notice::new(NoticeKind::Assumed, assumption.text.clone()).about(object));
            Rc::make_mut(&mut self.cluster.assumed).resting.insert(assumption, BTreeSet::new());
        }
    }

    /// Notes that an entry was looked for, so that one which nothing looks for can be pointed out.
    pub(crate) fn seek(&mut self, entry: Entry) {
        if !self.cluster.assumed.sought.contains(&entry) {
            Rc::make_mut(&mut self.cluster.assumed).sought.insert(entry);
        }
    }

    fn mark(&mut self, text: String, basis: Basis, offer: Option<Offer>) {
        let lineage = self.step.target().map(|target| self.cluster.lineage(target)).unwrap_or_default();
        let addresses: Vec<_> = lineage.iter().map(|object| ObjectRef::of(object)).collect();
        let Some(own) = lineage.first() else { return };
        let assumption = Assumption { object: shown_as(&addresses), text, basis };
        if self.cluster.assumed.resting.get(&assumption).is_some_and(|uids| uids.contains(own.uid())) {
            return;
        }
        if assumption.is_marked() {
            let notice = Notice::new(NoticeKind::Assumed, assumption.text.clone()).about(&assumption.object);
            self.notice(Notice { offer, ..notice });
        }
        let uids = Rc::make_mut(&mut self.cluster.assumed).resting.entry(assumption).or_default();
        uids.extend(lineage.iter().map(|object| object.uid().to_owned()));
    }
}

/// A pod's owner speaks for it, so that a thousand pods raise one question.
fn shown_as(lineage: &[ObjectRef]) -> ObjectRef {
    lineage.iter().find(|object| object.kind != "Pod").unwrap_or(&lineage[0]).clone()
}

impl Cluster {
    /// An object and all that wait for it: its owner or else its Application, then that one's, and so on.
    pub(super) fn lineage(&self, target: &ObjectRef) -> Vec<Rc<Value>> {
        let mut lineage: Vec<Rc<Value>> = Vec::new();
        let mut next = self.store.get(target);
        while let Some(object) = next.filter(|object| !lineage.iter().any(|known| Rc::ptr_eq(known, object))) {
            lineage.push(object.clone());
            let parent = ObjectRef::controller_of(object).or_else(|| application::manager_of(object));
            next = parent.and_then(|parent| self.store.get(&parent));
        }
        lineage
    }
}
