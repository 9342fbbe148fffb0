//! One piece of work as it is stored: each branch's log, with its files and drafts beside it.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_core::limits::MAX_FILES;
use sai_core::scenario::{Instruction, Scenario};
use sai_core::step::Step;
use sai_core::store::Files;
use sai_core::timeline::{Branch, Drafts, Timeline, Work};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedWork {
    /// That of its stage. The sandbox and links have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edition: Option<u64>,
    /// How many of its actions came with the set-up.
    #[serde(default)]
    pub(crate) given_actions: usize,
    /// Something that the run needed was left out for privacy, so it may end otherwise than the sender's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_abridged: bool,
    pub(crate) branches: Vec<SavedBranch>,
    pub(crate) cursor: Cursor,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedBranch {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(flatten)]
    pub start: Start,
    /// A scenario's steps. They stay JSON until they are played, so that one bad entry costs no file.
    pub log: Vec<Value>,
    /// How the files at its end differ from those of its start, or of the branch that it shares one with.
    pub files: BTreeMap<String, Option<String>>,
    /// The log changes files in ways that were not followed, so a replay knows them better.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub files_are_estimated: bool,
    #[serde(default)]
    pub drafts: Drafts,
    /// See [`Work::drafts_at_end`]. Without it they are `drafts`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drafts_at_end: Option<Drafts>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Start {
    /// A scenario without steps.
    #[serde(rename = "start")]
    Own(Value),
    /// The start of an earlier branch, and the first entries of its whole log.
    #[serde(rename = "from")]
    Shared { branch: usize, entries: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Cursor {
    pub branch: usize,
    /// With neither this nor `step`, it is at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Moment>,
    /// How many steps lie before it, which is all that format 1 knew.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    /// See [`Work::after_run`].
    #[serde(default)]
    pub after_run: bool,
}

/// A place in a run that stays the same when a simulator takes more or fewer steps to get there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moment {
    /// How many actions lie before it.
    pub action: usize,
    /// Seconds on the run's clock.
    pub time: i64,
    /// How many reconciles of that second lie between the action and it, unless all do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reconciles: Option<usize>,
}

/// A branch that shares nothing with another yet.
pub(crate) struct WholeBranch {
    pub title: String,
    pub start: Value,
    pub log: Vec<Value>,
    pub files: Files,
    pub files_are_estimated: bool,
    pub drafts: Drafts,
    pub drafts_at_end: Option<Drafts>,
}

/// Whether the learner has at most let time pass in it.
pub fn is_untouched(work: &Work) -> bool {
    let branches = work.timeline.branches();
    let actions: usize = branches.iter().map(|branch| count_actions(branch.steps())).sum();
    let has_no_drafts = |branch| work.drafts_of(branch).is_empty() && work.drafts_at_end(branch).is_empty();
    actions == work.given_actions && (0..branches.len()).all(has_no_drafts)
}

pub(crate) fn count_actions(steps: &[Rc<Step>]) -> usize {
    steps.iter().filter(|step| step.action().is_some()).count()
}

impl SavedWork {
    /// Every branch, also beyond the cursor. `edition` is today's, for the work of a stage.
    pub fn of(work: &Work, edition: Option<u64>) -> Self {
        let branches = work.timeline.branches().iter().enumerate();
        let whole =
            branches.map(|(index, branch)| WholeBranch::of(branch, work.drafts_of(index), work.drafts_at_end(index)));
        Self {
            edition: work.other_edition.or(edition),
            given_actions: work.given_actions,
            is_abridged: false,
            branches: share(whole.collect()),
            cursor: Cursor::of(work),
        }
    }

    /// Replaces the drafts of one branch, if it has that.
    pub fn set_drafts(&mut self, branch: usize, drafts: Drafts, at_end: Drafts) {
        if let Some(branch) = self.branches.get_mut(branch) {
            branch.drafts_at_end = (at_end != drafts).then_some(at_end);
            branch.drafts = drafts;
        }
    }

    /// The current branch's files with its drafts on top. Nothing is replayed for it.
    pub fn texts(&self) -> Drafts {
        let files = self.end_files().into_iter().nth(self.cursor.branch).unwrap_or_default();
        let drafts = self.branches.get(self.cursor.branch).map(|branch| branch.drafts.clone()).unwrap_or_default();
        files.into_iter().map(|(name, text)| (name, text.to_string())).chain(drafts).collect()
    }

    /// The files at the end of each branch.
    pub(crate) fn end_files(&self) -> Vec<Files> {
        let mut all: Vec<Files> = Vec::new();
        for branch in &self.branches {
            let mut files = match &branch.start {
                Start::Own(start) => files_in(start),
                Start::Shared { branch, .. } => all.get(*branch).cloned().unwrap_or_default(),
            };
            files.retain(|name, _| !branch.files.contains_key(name));
            files.extend(branch.files.iter().filter_map(|(name, text)| Some((name.clone(), text.as_deref()?.into()))));
            all.push(files.into_iter().take(MAX_FILES).collect());
        }
        all
    }

    /// A branch's start and its whole log. `None` when it names something that is not there.
    pub(crate) fn unshared(&self, mut index: usize) -> Option<(&Value, Vec<&Value>)> {
        let mut parts = Vec::new();
        let mut wanted = usize::MAX;
        loop {
            let branch = self.branches.get(index)?;
            let shared = if let Start::Shared { entries, .. } = branch.start { entries } else { 0 };
            parts.push(branch.log.iter().take(wanted.saturating_sub(shared)));
            wanted = wanted.min(shared);
            match &branch.start {
                Start::Own(start) => return Some((start, parts.into_iter().rev().flatten().collect())),
                Start::Shared { branch, .. } => index = Some(*branch).filter(|earlier| *earlier < index)?,
            }
        }
    }
}

impl WholeBranch {
    fn of(branch: &Branch, drafts: &Drafts, at_end: &Drafts) -> Self {
        let end = branch.simulator_at(branch.steps().len());
        let mut log = Instruction::list_from_steps(branch.steps(), true);
        if branch.steps().last().is_some_and(|step| step.action().is_none()) {
            log.push(Instruction::Digest(end.cluster().outcome_digest()));
        }
        Self {
            title: branch.title().to_owned(),
            start: start_value(&start_of(branch)),
            log: log.iter().map(Instruction::to_value).collect(),
            files: end.cluster().files.clone(),
            files_are_estimated: false,
            drafts: drafts.clone(),
            drafts_at_end: (at_end != drafts).then(|| at_end.clone()),
        }
    }
}

/// The world and the files that a branch begins with.
pub(crate) fn start_of(branch: &Branch) -> Scenario {
    let start = branch.simulator_at(0);
    Scenario { world: start.cluster().world.clone(), files: start.cluster().files.clone(), ..Scenario::default() }
}

pub(crate) fn start_value(start: &Scenario) -> Value {
    let mut value = start.to_value();
    value.unset("steps");
    value
}

pub(crate) fn files_in(scenario: &Value) -> Files {
    scenario.entries("files").filter_map(|(name, text)| Some((name.clone(), text.as_str()?.into()))).collect()
}

/// Has each branch refer to the earlier one with which it has most in common.
pub(crate) fn share(whole: Vec<WholeBranch>) -> Vec<SavedBranch> {
    let save = |(index, branch): (usize, &WholeBranch)| {
        let common = |other: &WholeBranch| other.log.iter().zip(&branch.log).take_while(|(a, b)| a == b).count();
        let relatives = whole[..index].iter().enumerate().rev().filter(|(_, other)| other.start == branch.start);
        let parent = relatives.map(|(at, other)| (at, common(other))).max_by_key(|(_, entries)| *entries);
        let (start, entries, before) = match parent {
            Some((at, entries)) => (Start::Shared { branch: at, entries }, entries, whole[at].files.clone()),
            None => (Start::Own(branch.start.clone()), 0, files_in(&branch.start)),
        };
        let names = before.keys().chain(branch.files.keys());
        let changed = names.filter(|name| before.get(*name) != branch.files.get(*name));
        SavedBranch {
            title: branch.title.clone(),
            start,
            log: branch.log[entries..].to_vec(),
            files: changed.map(|name| (name.clone(), branch.files.get(name).map(|text| text.to_string()))).collect(),
            files_are_estimated: branch.files_are_estimated,
            drafts: branch.drafts.clone(),
            drafts_at_end: branch.drafts_at_end.clone(),
        }
    };
    whole.iter().enumerate().map(save).collect()
}

impl Cursor {
    pub fn of(work: &Work) -> Self {
        let timeline = &work.timeline;
        let now = timeline.cluster().now;
        let is_this_second = |step: &&Rc<Step>| step.action().is_none() && step.time == now;
        let is_within_second = timeline.steps().get(timeline.position()).filter(is_this_second).is_some();
        let reconciles = is_within_second.then(|| timeline.past().iter().rev().take_while(is_this_second).count());
        let at = Moment { action: count_actions(timeline.past()), time: now.0, reconciles };
        Self { branch: timeline.branch_index(), at: Some(at), step: None, after_run: work.after_run }
    }

    pub fn restore(&self, timeline: &mut Timeline) {
        timeline.switch_to(self.branch);
        let Some(at) = self.at else { return timeline.seek(self.step.unwrap_or(usize::MAX).min(timeline.position())) };
        timeline.seek(at.position_in(timeline.steps()));
        if timeline.steps().get(timeline.position()).is_some_and(|next| next.time.0 > at.time) {
            timeline.step_until(Time(at.time));
        }
    }
}

impl Moment {
    /// How many of these steps lie before it.
    pub fn position_in(&self, steps: &[Rc<Step>]) -> usize {
        let after_actions = steps.iter().filter(|step| step.action().is_some()).map(|step| step.index + 1);
        let after_action = std::iter::once(0).chain(after_actions).nth(self.action).unwrap_or(steps.len());
        let stretch = steps[after_action..].iter().take_while(|step| step.action().is_none());
        let earlier = stretch.clone().take_while(|step| step.time.0 < self.time).count();
        let in_second = stretch.skip(earlier).take_while(|step| step.time.0 == self.time);
        after_action + earlier + in_second.take(self.reconciles.unwrap_or(usize::MAX)).count()
    }
}
