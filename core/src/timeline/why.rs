//! "왜?": which step last wrote a field, which actions decided it, and the reconciles between them.
//!
//! Causes alone cannot tell what decided: nearly every action leads to every later step, and a push or a change of the
//! world wakes nobody. So the actions are found by replaying without them, and causes only give the route.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::{item_path, path_covers};

use super::Timeline;
use super::without::{Replays, Result};
use crate::action::Action;
use crate::controllers;
use crate::korean::Korean;
use crate::patch::Effect;
use crate::step::{Cause, GitMove, Step};

/// Of actions that only repeat one another, such as ten pushes that each carry the same commit, the first few are named.
const REPEATS_NAMED: usize = 3;

/// Steps are given by their index.
#[derive(Clone, Debug, PartialEq)]
pub struct Why {
    pub writer: usize,
    /// The reconciles from the writer back towards the actions. Empty when an action wrote the field.
    pub route: Vec<usize>,
    /// Latest first, and then the spare ones.
    pub actions: Vec<(usize, Role)>,
    /// The replays met their bound before the search was done.
    pub is_cut_short: bool,
}

/// What an action has to do with a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Without it the field would not have come to its value by then.
    Needed,
    /// It and another would each have sufficed.
    OneOfSeveral,
    /// It came after the write, and would have brought the same value.
    Spare,
    /// The latest that the causes lead to, where the replays were cut short.
    Unchecked,
}

impl Korean for Role {
    fn korean(&self) -> String {
        match self {
            Role::Needed => "이 동작이 없었다면 그때 이 값이 되지 않았을 것입니다.",
            Role::OneOfSeveral => "이 동작만 빼면 결과가 같습니다. 같은 결과를 내는 동작이 더 있었습니다.",
            Role::Spare => "앞선 동작이 없었더라도 이 동작으로 같은 값이 되었을 것입니다.",
            Role::Unchecked => "이 값으로 이어진 동작 가운데 가장 최근의 것입니다.",
        }
        .to_owned()
    }
}

impl Why {
    fn name(&mut self, actions: &[usize]) {
        let role = if actions.len() == 1 { Role::Needed } else { Role::OneOfSeveral };
        for &action in actions {
            if self.actions.iter().all(|(named, _)| *named != action) {
                self.actions.push((action, role));
            }
        }
    }
}

impl Timeline {
    /// The step before the cursor that last wrote this field, or anything below it, and the field's path then.
    fn last_write(&self, object: &ObjectRef, path: &str) -> Option<(&Rc<Step>, String)> {
        // Every write raises it, and no patch lists it.
        let mut path = if path == "metadata.resourceVersion" { String::new() } else { path.to_owned() };
        for step in self.past().iter().rev() {
            for patch in step.patches.iter().rev().filter(|patch| patch.object == *object) {
                let Effect::Changed(_) = patch.effect else { return Some((step, path)) };
                for (changed, shifts_list) in patch.paths().collect::<Vec<_>>().into_iter().rev() {
                    let list = changed.strip_suffix("[0]").filter(|_| shifts_list);
                    if let Some(earlier) = list.and_then(|list| before_shift(list, &path)) {
                        path = earlier;
                    } else if path_covers(changed, &path) || path_covers(&path, changed) {
                        return Some((step, path));
                    }
                }
            }
        }
        None
    }

    /// Asks why the field is as it is at the cursor. The empty path is the whole object. `None` when nothing wrote it.
    pub fn inquire(&self, object: &ObjectRef, path: &str) -> Option<Inquiry> {
        let (writer, path) = self.last_write(object, path)?;
        let replays = Replays::new(self.branch().cut(self.position()), writer.clone(), object, &path);
        Some(Inquiry { past: self.past().to_vec(), writer: writer.index, replays })
    }
}

/// A "왜?" on its way to the answer, a step at a time, so that a page can stay responsive.
pub struct Inquiry {
    past: Vec<Rc<Step>>,
    writer: usize,
    replays: Replays,
}

impl Inquiry {
    /// Takes one step, and says whether any is left.
    pub fn advance(&mut self) -> bool {
        // The search starts over after each replay. It is cheap, and finds the earlier replays done.
        self.replays.advance() || {
            self.search();
            self.replays.is_busy()
        }
    }

    /// Does whatever is left.
    pub fn finish(mut self) -> Option<Why> {
        while self.advance() {}
        self.search()
    }

    fn search(&mut self) -> Option<Why> {
        let (steps, later) = self.past.split_at(self.writer + 1);
        let (writer, replays) = (&steps[self.writer], &mut self.replays);
        let mut why = Why { writer: writer.index, route: Vec::new(), actions: Vec::new(), is_cut_short: false };
        why.is_cut_short = find_actions(steps, replays, &mut why).is_err();
        if replays.is_busy() {
            return None;
        }
        if why.actions.is_empty() {
            let leads = leading_to_last(steps);
            let latest = steps.iter().rfind(|step| step.action().is_some() && leads[step.index])?.index;
            why.actions.push((latest, if latest == writer.index { Role::Needed } else { Role::Unchecked }));
            why.route = route(steps, latest);
        }
        why.route = shortened(steps, &why.route);
        why.actions.sort_by_key(|(index, _)| std::cmp::Reverse(*index));
        // Every later apply of a file would have made its objects too, which explains nothing.
        if !replays.is_of_creation() {
            let named: Vec<_> = why.actions.iter().map(|(index, _)| *index).collect();
            let spare = replays.spare(&named, &picked(later, may_matter), self.past.len()).unwrap_or_default();
            let is_at_once = spare.first().is_some_and(|index| self.past[*index].time == writer.time);
            if let [(_, role @ Role::Needed), ..] = &mut why.actions[..]
                && is_at_once
            {
                *role = Role::OneOfSeveral;
            }
            why.actions.extend(spare.into_iter().take(REPEATS_NAMED).map(|index| (index, Role::Spare)));
        }
        Some(why)
    }
}

/// Names the latest action that the last of `steps` needed, then what supplied it: Git and the world.
fn find_actions(steps: &[Rc<Step>], replays: &mut Replays, why: &mut Why) -> Result<()> {
    // Any write to any object shifts the names that are generated after it.
    let leads = replays.is_of_generated_name().then(|| leading_to_last(steps));
    let is_related = |step: &Step| step.patches.is_empty() || leads.as_ref().is_none_or(|leads| leads[step.index]);
    let deciding = replays.latest_needed(&picked(steps, |step| may_matter(step) && is_related(step)), has_effect)?;
    let Some(&first) = deciding.first() else { return Ok(()) };
    why.name(&deciding);
    why.route = route(steps, first);
    let git_readers = [controllers::application::CONTROLLER, controllers::application_set::CONTROLLER].map(Some);
    if why.route.iter().any(|index| git_readers.contains(&steps[*index].controller())) {
        for git_move in [GitMove::Push, GitMove::Commit] {
            let found = replays.latest_needed(&picked(steps, |step| step.git_move == Some(git_move)), |_| true)?;
            if found.len() <= REPEATS_NAMED {
                why.name(&found);
            }
        }
    }
    if !why.route.is_empty() {
        let changes = picked(&steps[..first], |step| matches!(step.action(), Some(Action::World(_))));
        // Each key of the world is a matter of its own, so the search goes on past what it finds.
        let mut rest = &changes[..];
        while let found @ [earliest, ..] = &replays.latest_needed(rest, |_| true)?[..] {
            why.name(found);
            rest = &rest[..rest.partition_point(|index| index < earliest)];
        }
    }
    Ok(())
}

fn picked(steps: &[Rc<Step>], is_wanted: impl Fn(&Step) -> bool) -> Vec<usize> {
    steps.iter().filter(|step| is_wanted(step)).map(|step| step.index).collect()
}

/// A file counts through the command that reads it. A command that changed nothing may have, had another been left out.
fn may_matter(step: &Step) -> bool {
    matches!(step.action(), Some(Action::Run(_) | Action::Import { .. } | Action::World(_) | Action::Switch { .. }))
}

/// Whether a controller could notice the action.
fn has_effect(step: &Step) -> bool {
    !step.patches.is_empty()
        || step.starts_wait
        || step.publishes
        || step.git_move == Some(GitMove::Push)
        || !matches!(step.action(), Some(Action::Run(_)))
}

/// For each step, whether causes lead from it to the last.
fn leading_to_last(steps: &[Rc<Step>]) -> Vec<bool> {
    let mut leads = vec![false; steps.len()];
    for step in steps.iter().rev() {
        leads[step.index] |= step.index + 1 == steps.len();
        if leads[step.index] {
            step.causes().iter().for_each(|cause| leads[cause.step()] = true);
        }
    }
    leads
}

/// The reconciles from the last step back to `action`, or back to its time if no cause leads there.
fn route(steps: &[Rc<Step>], action: usize) -> Vec<usize> {
    let mut follows = vec![false; steps.len()];
    for step in &steps[action..] {
        follows[step.index] = step.index == action || step.causes().iter().any(|cause| follows[cause.step()]);
    }
    let earlier = |step: &&Rc<Step>| {
        let causes = step.causes().iter().map(Cause::step).filter(|cause| *cause >= action);
        causes.min_by_key(|cause| (*cause != action, !follows[*cause])).map(|cause| &steps[cause])
    };
    let reconciles = std::iter::successors(steps.last(), earlier).take_while(|step| step.action().is_none());
    reconciles.map(|step| step.index).collect()
}

/// Keeps the turns of events, and the latest write of each controller.
fn shortened(steps: &[Rc<Step>], route: &[usize]) -> Vec<usize> {
    let mut writers = BTreeSet::new();
    let mut tells = |step: &Step| !step.patches.is_empty() && writers.insert(step.controller()) || step.is_notable();
    route.iter().copied().filter(|index| tells(&steps[*index])).collect()
}

/// Where a field inside `list` was before the list lost its first item.
fn before_shift(list: &str, path: &str) -> Option<String> {
    let (index, rest) = path.strip_prefix(list)?.strip_prefix('[')?.split_once(']')?;
    Some(item_path(list, index.parse::<usize>().ok()?.saturating_add(1)) + rest)
}
