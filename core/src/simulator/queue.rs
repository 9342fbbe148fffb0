//! Who reconciles what, and when. An object has one entry for each controller, and the earliest time wins.
//! The entry gathers the causes of the wake-ups that it stands for.

use std::collections::BTreeMap;

use sai_kinds::ObjectRef;
use sai_lang::time::Time;

use crate::controller::Controller;
use crate::controllers;
use crate::step::Cause;

/// A thousand pods may wake one owner. It keeps the first few causes and the last.
const CAUSES_KEPT: usize = 6;

#[derive(Clone, Debug)]
pub struct Wakeup {
    pub at: Time,
    pub controller: Controller,
    pub target: ObjectRef,
    pub causes: Vec<Cause>,
    /// A poll, an endless measurement or what follows from one: it does not keep the cluster from being settled.
    pub background: bool,
    /// The turn of a schedule from which it follows, or which it is. Such work never keeps the cluster from being settled.
    pub scheduled: Option<Time>,
}

impl Wakeup {
    /// Stands for another that is due no sooner. A change is seen by the earlier reconcile, but a timer has not run out.
    fn absorb(&mut self, other: Wakeup) {
        (self.background, self.scheduled) = (self.background, self.scheduled).min((other.background, other.scheduled));
        for cause in other.causes {
            let is_early = other.at > self.at && matches!(cause, Cause::Timer { .. });
            if !is_early && self.causes.iter().all(|known| known.step() != cause.step()) {
                self.causes.truncate(CAUSES_KEPT - 1);
                self.causes.push(cause);
            }
        }
    }
}

/// Within one second, controllers go in the order of their list.
type Turn = (Time, usize, u64);

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    by_turn: BTreeMap<Turn, Wakeup>,
    turns: BTreeMap<(Controller, ObjectRef), Turn>,
    added: u64,
}

impl Queue {
    pub(crate) fn add(&mut self, mut wakeup: Wakeup) {
        let key = (wakeup.controller, wakeup.target.clone());
        if let Some(turn) = self.turns.get(&key)
            && let Some(waiting) = self.by_turn.get_mut(turn)
        {
            if waiting.at <= wakeup.at {
                return waiting.absorb(wakeup);
            }
            if let Some(later) = self.by_turn.remove(turn) {
                wakeup.absorb(later);
            }
        }
        self.added += 1;
        let turn = (wakeup.at, controllers::turn(wakeup.controller), self.added);
        self.turns.insert(key, turn);
        self.by_turn.insert(turn, wakeup);
    }

    pub(crate) fn pop(&mut self) -> Option<Wakeup> {
        let (_, wakeup) = self.by_turn.pop_first()?;
        self.turns.remove(&(wakeup.controller, wakeup.target.clone()));
        Some(wakeup)
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Wakeup> {
        self.by_turn.values()
    }

    pub(crate) fn cancel(&mut self, controller: Controller, target: &ObjectRef) {
        if let Some(turn) = self.turns.remove(&(controller, target.clone())) {
            self.by_turn.remove(&turn);
        }
    }
}
