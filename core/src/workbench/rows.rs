//! The rows of the timeline: filtered, with routine pod steps folded together.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::ObjectRef;

use crate::controller::Controller;
use crate::step::{Actor, Step};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Who {
    #[default]
    Anyone,
    /// The learner's actions and the steps at which "next notable change" stops.
    Notable,
    Learner,
    Controller(Controller),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub who: Who,
    /// Only steps that reconcile or write this object.
    pub object: Option<ObjectRef>,
    /// The groups that are open, by their first step.
    pub unfolded: BTreeSet<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    Step { index: usize, grouped: bool },
    Group { first: usize, last: usize, count: usize, open: bool },
}

impl Row {
    /// The index of the first step that it stands for.
    pub fn first(self) -> usize {
        let (Row::Step { index: first, .. } | Row::Group { first, .. }) = self;
        first
    }
}

impl Filter {
    fn passes(&self, step: &Step) -> bool {
        let is_theirs = match self.who {
            Who::Anyone => !matches!(step.actor, Actor::Clock),
            Who::Notable => step.is_notable(),
            Who::Learner => step.action().is_some(),
            Who::Controller(controller) => step.controller() == Some(controller),
        };
        let touches =
            |object| step.target() == Some(object) || step.patches.iter().any(|patch| patch.object == *object);
        is_theirs && self.object.as_ref().is_none_or(touches)
    }

    pub fn rows(&self, steps: &[Rc<Step>]) -> Vec<Row> {
        // Whoever asks for one controller or object wants to see each of its steps.
        let folds = self.who == Who::Anyone && self.object.is_none();
        let shown: Vec<&Step> = steps.iter().map(Rc::as_ref).filter(|step| self.passes(step)).collect();
        let mut rows = Vec::new();
        for run in shown.chunk_by(|one, next| folds && one.is_routine() && next.is_routine()) {
            if let [first, .., last] = run {
                let open = self.unfolded.contains(&first.index);
                rows.push(Row::Group { first: first.index, last: last.index, count: run.len(), open });
                if !open {
                    continue;
                }
            }
            rows.extend(run.iter().map(|step| Row::Step { index: step.index, grouped: run.len() > 1 }));
        }
        rows
    }
}

/// The row that shows a step, or else the nearest before it.
pub fn row_of(rows: &[Row], step: usize) -> Option<usize> {
    rows.partition_point(|row| row.first() <= step).checked_sub(1)
}
