//! What became of each turn of a schedule. A real cluster forgets the skipped ones, and the runs that it has deleted.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::cron_job::Timetable;
use sai_kinds::views::{CronWorkflow, Object};
use sai_lang::time::Time;

use super::Cluster;
use crate::limits::SCHEDULE_TURNS;

#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub due: Time,
    pub fate: Result<Run, Skip>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub name: String,
    pub started: Time,
    pub ended: Option<(Time, Ending)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    Failed,
    /// By the next turn.
    Replaced,
    Deleted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    Suspended,
    StillRunning,
    Condition,
    Error,
    ControllerOff,
    /// An earlier run waits for an answer, so whether this one would have met it is unknown.
    Held,
}

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    uid: String,
    /// The one that the controller goes by, which after an invalid edit is not the declared one.
    pub timetable: Timetable,
    pub next: Option<Time>,
    /// Oldest first.
    pub turns: VecDeque<Rc<Turn>>,
    pub(crate) memory: Memory,
}

/// What the CronWorkflow controller keeps between reconciles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub seen: Option<Rc<CronWorkflow>>,
    /// The copy from which the next turn makes its Workflow.
    pub armed: Option<Rc<CronWorkflow>>,
    pub counts_at: Option<Time>,
    pub rereads_at: Option<Time>,
    /// The turn at `next` waits for an answer.
    pub is_asking: bool,
}

pub(crate) type Ledgers = BTreeMap<ObjectRef, Rc<Ledger>>;

impl Ledger {
    /// A late start takes the place of its skipped turn.
    pub(crate) fn note(&mut self, due: Time, fate: Result<Run, Skip>) {
        let (place, turn) = (self.turns.partition_point(|turn| turn.due < due), Rc::new(Turn { due, fate }));
        match self.turns.get_mut(place).filter(|known| known.due == due) {
            Some(known) if turn.fate.is_ok() => *known = turn,
            Some(_) => {}
            None => self.turns.insert(place, turn),
        }
        if self.turns.len() > SCHEDULE_TURNS {
            self.turns.pop_front();
        }
    }

    pub(crate) fn note_ending(&mut self, name: &str, time: Time, ending: Ending) {
        let is_open = |run: &Run| run.name == name && run.ended.is_none();
        let turn = self.turns.iter_mut().rfind(|turn| turn.fate.as_ref().is_ok_and(is_open));
        if let Some(Ok(run)) = turn.map(|turn| &mut Rc::make_mut(turn).fate) {
            run.ended = Some((time, ending));
        }
    }

    /// The turns that came before `now` and that nobody took.
    pub fn missed(&self, now: Time) -> impl Iterator<Item = Time> {
        let first = self.next.filter(|_| !self.memory.is_asking);
        self.timetable.starting_at(first).take_while(move |due| *due < now).take(SCHEDULE_TURNS)
    }
}

impl Cluster {
    /// There is none until the controller has looked at the object.
    pub fn ledger(&self, cron: &Object) -> Option<&Ledger> {
        self.ledgers.get(&cron.reference()).map(Rc::as_ref).filter(|ledger| ledger.uid == cron.uid())
    }

    pub(crate) fn take_ledger(&mut self, cron: &Object) -> Ledger {
        let kept = Rc::make_mut(&mut self.ledgers).remove(&cron.reference()).filter(|kept| kept.uid == cron.uid());
        kept.map_or_else(|| Ledger { uid: cron.uid().to_owned(), ..Ledger::default() }, Rc::unwrap_or_clone)
    }

    pub(crate) fn put_ledger(&mut self, cron: &ObjectRef, ledger: Ledger) {
        Rc::make_mut(&mut self.ledgers).insert(cron.clone(), Rc::new(ledger));
    }
}
