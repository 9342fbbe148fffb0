//! Grades a run of a stage as it is played, rewound and branched.
//!
//! The page, `sai check` and the teacher's replay all go through [`Grader`], so they cannot disagree.

pub(crate) mod attempt;
pub(crate) mod dead_end;
pub(crate) mod deleted;
mod dial;
pub(crate) mod facts;
mod foreseen;
pub(crate) mod history;
pub(crate) mod judge;
mod marks;
mod report;
mod summaries;
mod trials;
pub(crate) mod unknowns;
mod watch;

use std::rc::Rc;

use sai_core::cluster::Cluster;
use sai_core::controllers;
use sai_core::korean::Korean;
use sai_core::simulator::Simulator;
use sai_core::step::{Actor, Step};
use sai_core::store::Files;
use sai_core::timeline::{Branch, Timeline};
use sai_core::trial::Declarations;
use sai_lang::json::{Json, is_empty};

pub use dead_end::{DeadEnd, Place};
pub use dial::Reading;
pub(crate) use report::Verifying;
pub use report::{Proof, Report, Verdict};
pub use trials::{ListedTrial, Standing};

use crate::lesson::goal::{Goal, Test};
use crate::{Mistake, Setup, Stage};
use dead_end::Stranded;
use facts::Facts;
use history::History;
use judge::{Entry, Judge};
use marks::Marks;
use watch::Memory;

/// How long a run is left alone to see what waiting does.
pub(crate) const PATIENCE_SECONDS: i64 = 900;
/// Runs from earlier releases differ from their stage in this key of the world.
const MIGRATION_KEY: &str = "assumeMissing";

/// A step at which play should stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pause {
    /// One of the stage's stop points, with what it says.
    Stop(String),
    Finished,
    /// [`Report::dead_end`] begins here.
    DeadEnd,
}

/// Keeps one small mark for each step near the cursor, so that a new step costs one evaluation and a short rewind none.
#[derive(Clone)]
pub struct Grader {
    pub(crate) judge: Rc<Judge>,
    /// How many steps belong to the set-up.
    first: usize,
    /// The state at the start.
    start: Mark,
    marks: Marks,
    /// The set-up's last step in the run that was last found to begin as the stage does.
    trusted: Option<Rc<Step>>,
    /// Where an unfinished [`Self::catch_up`] stands.
    replay: Option<Timeline>,
}

#[derive(Clone, Debug)]
pub(crate) struct Mark {
    history: History,
    memories: Vec<Memory>,
    pub entry: Entry,
    /// For each stop, the position at which it first held.
    pub stops: Vec<Option<usize>>,
    /// The position at which the prediction's `when` first held.
    pub shown_at: Option<usize>,
    pub finished_at: Option<usize>,
    /// The indexes of the goals that were waived at that moment.
    excused: Vec<usize>,
    pub stranded: Option<Stranded>,
    /// A change of the world that the learner made and may not, in words.
    changed: Option<Rc<str>>,
}

impl Grader {
    /// Plays the stage's set-up.
    pub fn new(stage: Rc<Stage>) -> Result<Self, Mistake> {
        Self::after(Setup::new(&stage), stage)
    }

    /// For a set-up of this stage that has been played already, in whole or in part.
    pub fn after(setup: Setup, stage: Rc<Stage>) -> Result<Self, Mistake> {
        let judge = Rc::new(Judge::new(setup.finish(&stage)?, stage));
        let (stage, timeline) = (&judge.stage, &judge.start);
        // A last step in which only the clock moved gives way to the next reconcile, so runs need not share it.
        let is_idle = timeline.past().last().is_some_and(|step| step.actor == Actor::Clock && step.returned.is_none());
        let mut start = Mark {
            history: History::begin(timeline.cluster()),
            memories: vec![Memory::Nothing; stage.goals.len()],
            entry: Entry::default(),
            stops: vec![None; stage.stops.len()],
            shown_at: None,
            finished_at: None,
            excused: Vec::new(),
            stranded: None,
            changed: None,
        };
        start.observe(&judge, timeline.simulator(), None);
        Ok(Self {
            first: timeline.position() - usize::from(is_idle),
            start,
            marks: Marks::default(),
            trusted: None,
            replay: None,
            judge,
        })
    }

    /// The run that a learner is given: the set-up, and a branch for each case that the stage compares.
    pub fn opening(&self) -> Timeline {
        let mut timeline = self.judge.start.clone();
        for &index in &self.judge.stage.compare {
            timeline.adopt(self.judge.play(index, 0, &self.start.entry, &Files::new()).0);
            timeline.set_title(&self.judge.stage.runs[index].title);
        }
        timeline.switch_to(0);
        timeline
    }

    pub(crate) fn setup_steps(&self) -> usize {
        self.first
    }

    /// Catches up with the timeline's cursor, and says whether play should stop at the step before it.
    pub fn follow(&mut self, timeline: &Timeline) -> Option<Pause> {
        let here = Some(timeline.position());
        let mark = self.mark(timeline)?;
        if mark.finished_at == here {
            return Some(Pause::Finished);
        }
        if mark.stranded.as_ref().map(|stranded| stranded.since) == here {
            return Some(Pause::DeadEnd);
        }
        let stop = mark.stops.iter().position(|reached| *reached == here)?;
        Some(Pause::Stop(self.judge.stage.stops[stop].say.clone()))
    }

    /// Grades towards the timeline's cursor for as long as `has_time` says so, and says whether it got there.
    ///
    /// Every other method goes all the way at once, which takes long on a long run that is new to this grader.
    pub fn catch_up(&mut self, timeline: &Timeline, has_time: &mut dyn FnMut() -> bool) -> bool {
        if !self.begins_right(timeline.branch()) {
            return true;
        }
        let (steps, wanted) = (timeline.steps(), timeline.position());
        self.marks.keep_only(steps);
        let (mut graded, _) = self.latest(wanted);
        let earlier = self.replay.take();
        if graded + 1 < wanted {
            let leads_here = |replay: &Timeline| {
                replay.steps().get(wanted - 1).is_some_and(|step| Rc::ptr_eq(step, &steps[wanted - 1]))
            };
            let mut replay = earlier.filter(leads_here).unwrap_or_else(|| timeline.clone());
            while graded + 1 < wanted {
                replay.seek(graded + 1);
                self.push(&steps[graded], replay.simulator());
                graded += 1;
                if !has_time() {
                    self.replay = Some(replay);
                    return false;
                }
            }
        }
        if graded < wanted {
            self.push(&steps[graded], timeline.simulator());
        }
        true
    }

    /// The last mark that is kept up to a position, and its own position.
    fn latest(&self, position: usize) -> (usize, &Mark) {
        self.marks.up_to(position).next_back().unwrap_or((self.first, &self.start))
    }

    /// The mark at the cursor. `None` for a run that does not begin as the stage does.
    pub(crate) fn mark(&mut self, timeline: &Timeline) -> Option<&Mark> {
        self.catch_up(timeline, &mut || true);
        self.begins_right(timeline.branch()).then(|| self.latest(timeline.position()).1)
    }

    fn push(&mut self, step: &Rc<Step>, simulator: &Simulator) {
        let mut mark = self.latest(step.index).1.clone();
        mark.observe(&self.judge, simulator, Some(step));
        self.marks.add(step, mark);
    }

    fn begins_right(&mut self, branch: &Branch) -> bool {
        let Some(setup) = branch.steps().get(..self.first) else { return false };
        if setup.last().zip(self.trusted.as_ref()).is_some_and(|(step, trusted)| Rc::ptr_eq(step, trusted)) {
            return true;
        }
        let (theirs, ours) = (branch.simulator_at(0), self.judge.start.branch().simulator_at(0));
        let is_same = theirs.cluster().files == ours.cluster().files
            && changed_key(ours.cluster(), theirs.cluster(), &[]).is_none()
            && setup.iter().zip(self.judge.start.steps()).all(|(a, b)| a.time == b.time && a.actor == b.actor);
        self.trusted = setup.last().filter(|_| is_same).cloned();
        is_same
    }
}

impl Mark {
    /// `step` is absent at the start.
    fn observe(&mut self, judge: &Judge, simulator: &Simulator, step: Option<&Step>) {
        let (stage, cluster) = (&judge.stage, simulator.cluster());
        step.inspect(|step| self.history.observe(cluster, step));
        if step.is_none_or(may_declare) {
            self.entry.condition =
                stage.condition.as_ref().map(|file| cluster.files.get(file).cloned().unwrap_or_default());
            if stage.has_trials() {
                let declarations = Declarations::of(cluster);
                if declarations != *self.entry.declarations {
                    self.entry.declarations = Rc::new(declarations);
                }
            }
            // Other runs take the stage's world, so only goals on this run can be bent by a change of it.
            if self.changed.is_none() && stage.judges_own_run() {
                let is_changed = changed_key(judge.start.cluster(), cluster, &stage.may_change).is_some();
                let action = step.and_then(Step::action).filter(|_| is_changed);
                self.changed = action.map(|action| plain(&action.korean()).into());
            }
        }

        let before = self.clone();
        let here = Some(simulator.steps_taken());
        before.with_facts(judge, simulator, &mut |facts| {
            // What was reached on an assumption must not be remembered once the assumption is gone.
            let is_assumed = judge.rests_on_assumption(cluster);
            let is_followed = |goal: &Goal| goal.run.is_none() && !(is_assumed && matches!(goal.test, Test::Once(_)));
            for (goal, memory) in stage.goals.iter().zip(&mut self.memories).filter(|(goal, _)| is_followed(goal)) {
                goal.observe(memory, facts, step);
            }
            for (stop, reached) in stage.stops.iter().zip(&mut self.stops) {
                *reached = reached.or_else(|| here.filter(|_| stop.when.holds(facts)));
            }
            self.shown_at = self
                .shown_at
                .or_else(|| here.filter(|_| stage.prediction.when.as_ref().is_some_and(|when| when.holds(facts))));
            if self.finished_at.is_none() && self.passes(judge, facts) {
                let is_unmet = |index: &usize| {
                    let goal = &stage.goals[*index];
                    goal.run.is_none() && !goal.is_met(&self.memories[*index], facts)
                };
                self.excused = (0..stage.goals.len()).filter(is_unmet).collect();
                self.finished_at = here;
            }
            self.stranded = if self.finished_at.is_some() { None } else { self.find_dead_end(judge, facts) };
        });
    }

    pub fn with_facts(&self, judge: &Judge, simulator: &Simulator, look: &mut dyn FnMut(&Facts)) {
        let runs = || judge.summaries(&self.entry);
        let mut facts = Facts::new(simulator, &self.history);
        facts.condition = self.entry.condition.as_deref();
        facts.runs = Some(&runs);
        facts.hides_guesses = true;
        look(&facts);
    }

    /// The goals on this run come first, since another run is played only when it is asked for.
    fn passes(&self, judge: &Judge, facts: &Facts) -> bool {
        self.changed.is_none()
            && !has_switched_off(judge, facts.simulator.cluster())
            && !judge.rests_on_assumption(facts.simulator.cluster())
            && self.unmet_here(judge, facts).next().is_none()
            && (0..judge.stage.goals.len()).all(|goal| judge.first_failure(goal, &self.entry).is_none())
    }

    /// The goals on the learner's own run that stand in the way of finishing.
    fn unmet_here<'a>(&'a self, judge: &'a Judge, facts: &'a Facts) -> impl Iterator<Item = (&'a Goal, &'a Memory)> {
        let goals = judge.stage.goals.iter().zip(&self.memories);
        let is_excused = move |goal: &Goal| goal.excused.as_ref().is_some_and(|when| when.holds(facts));
        goals.filter(move |(goal, memory)| goal.run.is_none() && !goal.is_met(memory, facts) && !is_excused(goal))
    }
}

/// Whether a controller is off that the stage has on, and does not leave to the learner.
fn has_switched_off(judge: &Judge, cluster: &Cluster) -> bool {
    !judge.stage.may_change.iter().any(|key| key == "controllers")
        && !cluster.switched_off.is_subset(&judge.start.cluster().switched_off)
}

/// The simulator's sentences mark their code, and a report's are plain text.
fn plain(text: &str) -> String {
    text.replace('`', "")
}

/// Whether a step can have changed a file, the world or a declaration.
fn may_declare(step: &Step) -> bool {
    let is_declarer = step.controller().is_some_and(|by| {
        [
            controllers::application::CONTROLLER,
            controllers::on_call::CONTROLLER,
            controllers::timed_events::CONTROLLER,
            controllers::garbage::CONTROLLER,
        ]
        .contains(&by)
    });
    step.action().is_some() || (is_declarer && step.patches.iter().any(|patch| patch.object.kind != "Application"))
}

/// A key whose settings differ between two worlds. A setting that is switched back to nothing counts as absent.
fn changed_key<'a>(before: &'a Cluster, after: &'a Cluster, except: &[String]) -> Option<&'a str> {
    let (before, after) = (before.world.settings(), after.world.settings());
    let differs = |key: &&String| before[key] != after[key] && !(is_empty(&before[key]) && is_empty(&after[key]));
    let keys = before.entries("").chain(after.entries("")).map(|(key, _)| key);
    keys.filter(|key| !except.contains(key) && *key != MIGRATION_KEY).find(differs).map(String::as_str)
}
