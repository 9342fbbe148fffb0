//! Readings of the steps so far: the terminal's transcript, the step worth showing, an object's last change.

use std::rc::Rc;

use sai_kinds::ObjectRef;

use crate::command;
use crate::patch::Patch;
use crate::step::{Actor, Outcome, Step};
use crate::view::application::sync_outcome;

/// Whether a step adds to what the terminal shows.
pub fn prints(step: &Step) -> bool {
    step.outcome.is_some()
        || step.returned.as_ref().is_some_and(|rest| *rest != Outcome::default())
        || sync_outcome(step).is_some()
}

/// A command, with all that it has printed so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub line: String,
    pub outcome: Outcome,
    /// It only looked, and is no step of the run.
    pub is_aside: bool,
}

/// A place in a run. Every branch that shares the step before it passes it.
#[derive(Clone, Default)]
struct Place(Option<Rc<Step>>);

impl Place {
    fn after(steps: &[Rc<Step>]) -> Place {
        Place(steps.iter().rfind(|step| !step.is_idle()).cloned())
    }

    fn position_in(&self, steps: &[Rc<Step>]) -> Option<usize> {
        let Some(last) = &self.0 else { return Some(0) };
        steps.get(last.index).filter(|step| Rc::ptr_eq(step, last)).map(|_| last.index + 1)
    }
}

/// The terminal's screen. It is read from the run, so it rewinds and branches with everything else.
#[derive(Clone, Default)]
pub struct Transcript {
    cleared: Place,
    asides: Vec<(Place, Entry)>,
}

impl Transcript {
    pub fn clear(&mut self, past: &[Rc<Step>]) {
        *self = Transcript { cleared: Place::after(past), asides: Vec::new() };
    }

    pub fn add_aside(&mut self, past: &[Rc<Step>], line: &str, outcome: Outcome) {
        self.asides.push((Place::after(past), Entry { line: line.to_owned(), outcome, is_aside: true }));
    }

    /// The last `most` commands, oldest first.
    pub fn entries(&self, past: &[Rc<Step>], most: usize) -> Vec<Entry> {
        let mut placed = Vec::new();
        let (mut rest, mut synced) = (Vec::new(), None);
        for step in past[self.cleared.position_in(past).unwrap_or(0)..].iter().rev() {
            rest.extend(&step.returned);
            synced = sync_outcome(step).or(synced);
            let Some(line) = step.command() else { continue };
            if placed.len() == most {
                break;
            }
            let mut outcome = Outcome::default();
            step.outcome.iter().chain(rest.drain(..).rev()).for_each(|part| outcome.extend(part));
            // It returns before the sync that it starts has ended.
            let starts_sync =
                !outcome.fails && command::find(line).is_some_and(|found| found.words == "argocd app sync");
            if let Some(synced) = synced.take_if(|_| starts_sync) {
                outcome.extend(&synced);
            }
            placed.push((step.index + 1, Entry { line: line.to_owned(), outcome, is_aside: false }));
        }
        placed.extend(self.asides_in(past).map(|(position, entry)| (position, entry.clone())));
        placed.sort_by_key(|(position, _)| *position);
        let older = placed.len().saturating_sub(most);
        placed.into_iter().skip(older).map(|(_, entry)| entry).collect()
    }

    /// The commands that only looked somewhere within `past`, each with its position.
    pub fn asides_in(&self, past: &[Rc<Step>]) -> impl Iterator<Item = (usize, &Entry)> {
        self.asides.iter().filter_map(|(place, entry)| Some((place.position_in(past)?, entry)))
    }

    /// Every line that was run on a branch or beside it, the latest first.
    pub fn lines<'a>(&'a self, steps: &'a [Rc<Step>]) -> impl Iterator<Item = &'a str> {
        let asides = self.asides.iter().rev().map(|(_, entry)| entry.line.as_str());
        asides.chain(steps.iter().rev().filter_map(|step| step.command()))
    }
}

/// The step whose reason to show. After a run of many steps that is the last notable one, not the quiet after it.
pub fn step_to_show(steps: &[Rc<Step>], after_run: bool) -> Option<&Rc<Step>> {
    let notable = steps.iter().rfind(|step| after_run && step.is_notable());
    notable.or_else(|| steps.iter().rfind(|step| !matches!(step.actor, Actor::Clock)))
}

/// The last step that wrote an object, and what it wrote there.
pub fn last_change<'a>(steps: &'a [Rc<Step>], object: &ObjectRef) -> Option<(&'a Step, Vec<&'a Patch>)> {
    steps.iter().rev().find_map(|step| {
        let patches: Vec<_> = step.patches.iter().filter(|patch| patch.object == *object).collect();
        (!patches.is_empty()).then_some((step.as_ref(), patches))
    })
}
