//! Readings of the steps so far: the terminal's transcript, the step worth showing, an object's last change.

use std::rc::Rc;

use crate::action::Action;
use crate::cluster::ObjectRef;
use crate::command::Outcome;
use crate::patch::Patch;
use crate::step::{Actor, Step};

/// The command that a step ran.
pub fn command_of(step: &Step) -> Option<&str> {
    if let Some(Action::Run(line)) = step.action() { Some(line) } else { None }
}

/// The last `most` commands, oldest first, each with all that it has printed so far.
pub fn transcript(steps: &[Rc<Step>], most: usize) -> Vec<(String, Outcome)> {
    let mut entries = Vec::new();
    let mut rest = None;
    for step in steps.iter().rev() {
        rest = step.returned.as_ref().or(rest);
        let Some(line) = command_of(step) else { continue };
        if entries.len() == most {
            break;
        }
        let mut outcome = step.outcome.clone().unwrap_or_default();
        if let Some(rest) = rest.take() {
            outcome.extend(rest);
        }
        entries.push((line.to_owned(), outcome));
    }
    entries.reverse();
    entries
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
