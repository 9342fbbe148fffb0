//! The members of one group of steps, or the items of one task, with those that still need a look.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::views::Step;

/// A step or task with its references filled, or one item of a loop.
pub(super) struct Member {
    pub step: Step,
    pub is_item: bool,
}

#[derive(Clone)]
pub(super) struct Agenda {
    pub members: Rc<[Member]>,
    /// Places in `members`: those that have no node, and those whose node or hooks may still change.
    unstarted: BTreeSet<usize>,
    under_way: BTreeSet<usize>,
    /// Each member has had its turn, in which a false `when` or a mistake shows even if there is no room to start.
    pub is_surveyed: bool,
}

impl Agenda {
    pub fn new(members: Vec<Member>) -> Agenda {
        let unstarted = (0..members.len()).collect();
        Agenda { members: members.into(), unstarted, under_way: BTreeSet::new(), is_surveyed: false }
    }

    /// The next member to look at, from this place on. With no room, those that have not started are passed over.
    pub fn next(&self, from: usize, has_room: bool) -> Option<usize> {
        let unstarted = self.unstarted.range(from..).next().filter(|_| has_room || !self.is_surveyed);
        unstarted.into_iter().chain(self.under_way.range(from..).next()).min().copied()
    }

    pub fn under_way(&self) -> Vec<usize> {
        self.under_way.iter().copied().collect()
    }

    pub fn has_unstarted(&self) -> bool {
        !self.unstarted.is_empty()
    }

    /// Says whether it had not started before.
    pub fn start(&mut self, place: usize) -> bool {
        self.under_way.insert(place);
        self.unstarted.remove(&place)
    }

    pub fn settle(&mut self, place: usize) {
        self.under_way.remove(&place);
    }
}
