//! Who is woken when a question is raised, may have been answered, or ends.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::ObjectRef;

use super::Simulator;
use crate::cluster::{Assumption, Basis, Hold};
use crate::controller::Controller;
use crate::controllers;
use crate::reason::Reason;
use crate::reason::cluster::ClusterReason;
use crate::step::{Cause, Step};
use crate::world::{Entry, World};

impl Simulator {
    pub(super) fn release(&mut self, object: &ObjectRef, controller: Controller) -> Option<Hold> {
        self.cluster.holds.get(object, controller)?;
        Rc::make_mut(&mut self.cluster.holds).release(object, controller, self.cluster.now)
    }

    /// Enters in a reconcile's step what it asked, and returns whether that differs from what it had asked before.
    pub(super) fn review_hold(
        &mut self,
        object: &ObjectRef,
        controller: Controller,
        earlier: Option<Hold>,
        step: &mut Step,
    ) -> bool {
        let hold = self.cluster.holds.get(object, controller).cloned();
        if let Some(Hold { questions, .. }) = &hold {
            let known = earlier.as_ref().map_or(&[][..], |earlier| &earlier.questions);
            step.questions = questions.iter().filter(|question| !known.contains(question)).cloned().collect();
            if !step.questions.is_empty() {
                step.headline = Some(step.reasons.len());
            }
            let asks = questions.iter().any(|question| question.offer.is_some());
            step.reasons.push(Reason::new(ClusterReason::Held { asks }));
        }
        if let (Some(changed), None) | (None, Some(changed)) = (&earlier, &hold) {
            self.wake_waiting(changed, step.index);
        }
        earlier != hold
    }

    /// Those that wait for a held object drop their timers when it is held, and set them again when it no longer is.
    pub(super) fn wake_waiting(&mut self, hold: &Hold, step: usize) {
        let Some((held, waiting)) = hold.lineage.split_first() else { return };
        for target in waiting {
            if let Some(spec) = controllers::of_kind(&target.kind) {
                self.wake(spec.controller, target.clone(), Cause::Change { step, object: held.clone() });
            }
        }
    }

    pub(super) fn wake_held(&mut self, cause: &Cause) {
        let held: Vec<_> = self.cluster.holds.held().cloned().collect();
        for (target, controller) in held {
            self.wake(controller, target, cause.clone());
        }
    }

    /// Takes note of the entries that this step has changed in the world. They end their questions, and whatever rested
    /// on their earlier values is looked at again.
    pub(super) fn note_answers(&mut self, earlier: &World, step: usize) {
        let world = &self.cluster.world;
        let entries = world.entries().chain(earlier.entries());
        let changed: BTreeSet<Entry> = entries.filter(|entry| world.entry(entry) != earlier.entry(entry)).collect();
        let is_outdated = |assumption: &&Assumption| matches!(&assumption.basis, Basis::Answer { entry: entry @ Entry::Outcome(_), .. } if changed.contains(entry));
        let outdated: Vec<_> =
            self.cluster.assumptions().filter(is_outdated).map(|assumption| assumption.object.clone()).collect();
        for target in outdated {
            if let Some(spec) = controllers::of_kind(&target.kind) {
                self.wake(spec.controller, target, Cause::World { step });
            }
        }
        Rc::make_mut(&mut self.cluster.holds).end_questions(&changed);
        Rc::make_mut(&mut self.cluster.assumed).written_at.extend(changed.into_iter().map(|entry| (entry, step)));
    }
}
