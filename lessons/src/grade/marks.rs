//! The grader's state after each step of a branch. A long run keeps only some, and replays to reach the others.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_core::step::Step;

use super::Mark;

/// So many marks are kept on either side of the latest one.
const NEARBY: usize = 1_000;
/// Further away, one in so many.
const STRIDE: usize = 64;

/// By the position after its step, also beyond the cursor.
#[derive(Clone, Default)]
pub(super) struct Marks {
    by_position: BTreeMap<usize, (Rc<Step>, Mark)>,
    added: usize,
}

impl Marks {
    /// Drops those of another branch.
    pub fn keep_only(&mut self, steps: &[Rc<Step>]) {
        while let Some(last) = self.by_position.last_entry() {
            let (step, _) = last.get();
            if steps.get(step.index).is_some_and(|there| Rc::ptr_eq(step, there)) {
                break;
            }
            last.remove();
        }
    }

    /// The marks up to a position, each with its own.
    pub fn up_to(&self, position: usize) -> impl DoubleEndedIterator<Item = (usize, &Mark)> {
        self.by_position.range(..=position).map(|(position, (_, mark))| (*position, mark))
    }

    pub fn add(&mut self, step: &Rc<Step>, mark: Mark) {
        let here = step.index + 1;
        self.by_position.insert(here, (step.clone(), mark));
        self.added += 1;
        if self.added.is_multiple_of(NEARBY) {
            self.by_position.retain(|position, (_, mark)| {
                let begins_dead_end = mark.stranded.as_ref().is_some_and(|stranded| stranded.since == *position);
                position.abs_diff(here) <= NEARBY || position.is_multiple_of(STRIDE) || begins_dead_end
            });
        }
    }
}
