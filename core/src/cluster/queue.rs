//! Who reconciles what, and when. An object has one entry for each controller, and the earliest time wins.

use std::collections::BTreeMap;

use super::ObjectRef;
use crate::controllers::Controller;
use crate::step::Cause;
use crate::time::Time;

#[derive(Clone, Debug)]
pub struct Wakeup {
    pub at: Time,
    pub controller: Controller,
    pub target: ObjectRef,
    pub cause: Cause,
    /// A poll, an endless measurement or what follows from one: it does not keep the cluster from being settled.
    pub background: bool,
}

/// Within one second, controllers go in the order of [`Controller`], so each sees the finished work of those below it.
type Turn = (Time, Controller, u64);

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
            wakeup.background &= waiting.background;
            if waiting.at <= wakeup.at {
                waiting.background = wakeup.background;
                return;
            }
            self.by_turn.remove(turn);
        }
        self.added += 1;
        let turn = (wakeup.at, wakeup.controller, self.added);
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
