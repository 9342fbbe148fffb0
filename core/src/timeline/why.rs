//! "왜?": which step last wrote a field, and what led to that step.

use std::rc::Rc;

use super::Timeline;
use crate::cluster::ObjectRef;
use crate::json::{item_path, path_covers};
use crate::patch::Effect;
use crate::step::Step;

impl Timeline {
    /// The step before the cursor that last wrote this field, or anything below it. The empty path is the whole object.
    pub fn last_writer(&self, object: &ObjectRef, path: &str) -> Option<&Rc<Step>> {
        // Every write raises it, and no patch lists it.
        let mut path = if path == "metadata.resourceVersion" { String::new() } else { path.to_owned() };
        for step in self.past().iter().rev() {
            for patch in step.patches.iter().rev().filter(|patch| patch.object == *object) {
                let Effect::Changed(changes) = &patch.effect else { return Some(step) };
                for change in changes.iter().rev() {
                    let list = change.path.strip_suffix("[0]").filter(|_| change.shifts_list);
                    if let Some(earlier) = list.and_then(|list| before_shift(list, &path)) {
                        path = earlier;
                    } else if path_covers(&change.path, &path) || path_covers(&path, &change.path) {
                        return Some(step);
                    }
                }
            }
        }
        None
    }

    /// A step, the step that woke it, and so on back to the learner's action.
    pub fn causes(&self, index: usize) -> impl Iterator<Item = &Rc<Step>> {
        std::iter::successors(self.steps().get(index), |step| self.steps().get(step.cause()?.step()))
    }
}

/// Where a field inside `list` was before the list lost its first item.
fn before_shift(list: &str, path: &str) -> Option<String> {
    let (index, rest) = path.strip_prefix(list)?.strip_prefix('[')?.split_once(']')?;
    Some(item_path(list, index.parse::<usize>().ok()?.saturating_add(1)) + rest)
}
