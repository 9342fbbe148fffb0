//! Plays a stage's trials and cases, and remembers how they came out.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use sai_core::action::Action;
use sai_core::korean::Korean;
use sai_core::simulator::Simulator;
use sai_core::store::Files;
use sai_core::timeline::Timeline;
use sai_core::trial::{Declarations, Doubt, Trial, subject};
use sai_lang::json::Json;
use serde_json::Value;

use super::facts::{self, Facts};
use super::history::History;
use super::summaries;
use super::watch::Memory;
use crate::Stage;
use crate::lesson::other_run::{Begins, OtherRun, Variant};
use crate::play::{Player, Stumble};

const REMEMBERED_ENTRIES: usize = 8;
const SUMMARY: &str =
    "seconds phase stable aborted peakPods requests failedRequests rollbackSeconds coexistSeconds mixedSeconds";

/// All that a learner contributes to another run.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub declarations: Rc<Declarations>,
    pub condition: Option<Rc<str>>,
}

/// The end of one world of a run. The way there is not kept: [`Judge::play`] plays it again.
pub(crate) struct Outcome {
    simulator: Simulator,
    history: History,
    /// The variable `trial`.
    release: Value,
    /// By the index of the goal, for each unmet goal of this run.
    pub shortfalls: BTreeMap<usize, Shortfall>,
    pub stumble: Option<Stumble>,
}

pub(crate) struct Shortfall {
    seen: String,
    /// The position in the run that shows it.
    pub position: usize,
}

/// By the indexes of the run and of its variant.
type Outcomes = BTreeMap<(usize, usize), Rc<Outcome>>;

pub(crate) struct Judge {
    pub stage: Rc<Stage>,
    pub start: Timeline,
    /// The most recently used last.
    remembered: RefCell<Vec<(Entry, Outcomes)>>,
}

impl Outcome {
    pub fn with_facts<T>(&self, entry: &Entry, look: impl FnOnce(&Facts) -> T) -> T {
        let release = || self.release.clone();
        let mut facts = Facts::new(&self.simulator, &self.history);
        facts.condition = entry.condition.as_deref();
        facts.release = Some(&release);
        look(&facts)
    }
}

impl Judge {
    pub fn new(start: Timeline, stage: Rc<Stage>) -> Self {
        Self { start, stage, remembered: RefCell::default() }
    }

    /// The first world in which a goal on another run is unmet. Later ones are not played.
    pub fn first_failure(&self, goal: usize, entry: &Entry) -> Option<(usize, Rc<Outcome>)> {
        let run = self.stage.goals[goal].run?;
        let mut outcomes = (0..self.stage.runs[run].variants.len()).map(|at| (at, self.outcome(run, at, entry)));
        outcomes.find(|(_, outcome)| outcome.shortfalls.contains_key(&goal))
    }

    /// In which world a goal on another run is unmet, and what was seen there. Absent when it is met.
    pub fn shortfall(&self, goal: usize, entry: &Entry) -> Option<String> {
        let run = &self.stage.runs[self.stage.goals[goal].run?];
        let (variant, outcome) = self.first_failure(goal, entry)?;
        // What is seen is shown as plain text, and the simulator's own sentences mark their code.
        let seen = outcome.shortfalls[&goal].seen.replace('`', "");
        let world = run.describe(&run.variants[variant]);
        Some(if world.is_empty() || unreadable(entry).is_some() { seen } else { format!("{world}: {seen}") })
    }

    pub fn outcome(&self, run: usize, variant: usize, entry: &Entry) -> Rc<Outcome> {
        let mut entry = entry.clone();
        if !matches!(self.stage.runs[run].begins, Begins::Trial { .. }) {
            entry.declarations = Rc::default();
        }
        let mut remembered = self.remembered.borrow_mut();
        let known = remembered.iter().position(|(known, _)| *known == entry);
        let mut outcomes = known.map(|found| remembered.remove(found).1).unwrap_or_default();
        let play = || Rc::new(self.play(run, variant, &entry, &Files::new()).1);
        let outcome = outcomes.entry((run, variant)).or_insert_with(play).clone();
        if remembered.len() >= REMEMBERED_ENTRIES {
            remembered.remove(0);
        }
        remembered.push((entry, outcomes));
        outcome
    }

    /// The variable `runs`.
    pub fn summaries(&self, entry: &Entry) -> Value {
        let summary = |(index, run): (usize, &OtherRun)| {
            (run.name.clone(), self.outcome(index, 0, entry).with_facts(entry, |facts| facts.pick(SUMMARY)))
        };
        Value::Object(self.stage.runs.iter().enumerate().map(summary).collect())
    }

    /// Any `own_files` take the place of the stage's, apart from those that the steps use. They change no outcome.
    pub fn play(&self, index: usize, variant: usize, entry: &Entry, own_files: &Files) -> (Timeline, Outcome) {
        let run = &self.stage.runs[index];
        let variant = &run.variants[variant];
        let mut timeline = self.start.clone();
        let prepared = self.prepare(run, variant, entry, own_files, &mut timeline);
        let trial = prepared.as_ref().ok().cloned().unwrap_or_default();

        let goals = || self.stage.goals.iter().enumerate().filter(|(_, goal)| goal.run == Some(index));
        let mut memories = vec![Memory::Nothing; self.stage.goals.len()];
        let mut broken_at = BTreeMap::new();
        let mut history = History::begin(timeline.cluster());
        let mut observe = |timeline: &Timeline, is_start: bool| {
            let step = timeline.past().last().filter(|_| !is_start).map(|step| &**step);
            step.inspect(|step| history.observe(timeline.cluster(), step));
            let release = || summaries::release(&trial, timeline);
            let mut facts = Facts::new(timeline.simulator(), &history);
            facts.condition = entry.condition.as_deref();
            facts.release = Some(&release);
            for (index, goal) in goals() {
                goal.observe(&mut memories[index], &facts, step);
                if matches!(memories[index], Memory::Broken(_)) {
                    broken_at.entry(index).or_insert(timeline.position());
                }
            }
        };
        observe(&timeline, true);
        let played = prepared.and_then(|trial| {
            let mut watch = |timeline: &Timeline| observe(timeline, false);
            let mut player = Player::new(&mut timeline, &mut watch);
            player.drive(|driver| trial.release(&entry.declarations, driver)).map_err(|why| run.stumble(why))?;
            player.play(&variant.steps)
        });

        let mut outcome = Outcome {
            simulator: timeline.simulator().clone(),
            history,
            release: summaries::release(&trial, &timeline),
            shortfalls: BTreeMap::new(),
            stumble: played.err(),
        };
        let doubt = Doubt::of(timeline.simulator()).map(|doubt| doubt.korean());
        let no_verdict = unreadable(entry).or(doubt).or_else(|| {
            let why = outcome.stumble.as_ref()?.why.lines().next()?;
            Some(format!("시험을 끝까지 돌리지 못했습니다. {why}"))
        });
        outcome.shortfalls = outcome.with_facts(entry, |facts| {
            let shortfalls = goals().filter_map(|(index, goal)| {
                let seen = no_verdict.clone().or_else(|| goal.shortfall(&memories[index], facts))?;
                let position = broken_at.get(&index).copied().filter(|_| no_verdict.is_none());
                Some((index, Shortfall { seen, position: position.unwrap_or(timeline.position()) }))
            });
            shortfalls.collect()
        });
        (timeline, outcome)
    }

    /// Plays what comes before the part of a run that is judged. `timeline` begins at the stage's start.
    fn prepare(
        &self,
        run: &OtherRun,
        variant: &Variant,
        entry: &Entry,
        own_files: &Files,
        timeline: &mut Timeline,
    ) -> Result<Trial, Stumble> {
        let at_run = |why| run.stumble(why);
        let trial = self.trial(run).and_then(|trial| trial.varied(&variant.variation)).map_err(at_run)?;
        let setup = if let Begins::Empty { setup } = &run.begins { &setup[..] } else { &[] };
        let is_used = |name: &str| setup.iter().chain(&variant.steps).any(|one| one.kind.uses(name));
        let mut stage_files = self.stage.first_files();
        stage_files.retain(|name, _| own_files.is_empty() || is_used(name));
        let mut own_files = own_files.clone();
        own_files.retain(|name, _| !is_used(name));
        if !matches!(run.begins, Begins::AtStart) {
            let files = stage_files.into_iter().chain(own_files.clone()).collect();
            *timeline = trial.empty_cluster(files).map_err(at_run)?;
        }
        let mut unwatched = |_: &Timeline| {};
        let mut player = Player::new(timeline, &mut unwatched);
        match &run.begins {
            Begins::Trial { .. } => {
                player.drive(|driver| trial.deploy(&entry.declarations, driver)).map_err(at_run)?;
                return Ok(trial);
            }
            Begins::Empty { setup } => player.play(setup)?,
            Begins::AtStart => {
                let start = self.start.cluster();
                let changed = own_files.into_iter().filter(|(name, text)| start.files.get(name) != Some(text));
                let writes = changed.map(|(file, text)| Action::Write { file, text: text.to_string() });
                let patches = [run.world.clone(), variant.variation.world.clone()];
                let worlds = patches.into_iter().filter(|patch| !patch.is_null()).map(Action::World);
                writes.chain(worlds).try_for_each(|action| player.act(action)).map_err(at_run)?;
            }
        }
        vary_case(&mut player, &trial).map_err(at_run)?;
        Ok(trial)
    }

    /// A case is a trial with nothing to deploy or release.
    fn trial(&self, run: &OtherRun) -> Result<Trial, String> {
        let start = self.start.cluster();
        let mut trial = Trial { world: start.world.patched(&run.world)?, ..Trial::default() };
        if let Begins::Trial { base, release, tag_argument } = &run.begins {
            let stable = subject::stable_image(start).filter(|_| release.is_some());
            trial.base = base.as_deref().or(stable).map(str::to_owned);
            (trial.release, trial.tag_argument) = (release.clone(), tag_argument.clone());
        }
        Ok(trial)
    }
}

impl OtherRun {
    fn stumble(&self, why: String) -> Stumble {
        Stumble { item: self.item.clone(), why }
    }
}

/// A condition that cannot be read is never true, which must not count as being rightly false.
fn unreadable(entry: &Entry) -> Option<String> {
    facts::read_condition(entry.condition.as_deref()?).err().map(|why| why + ".")
}

/// A case has its workload already, so that is scaled and not declared anew.
fn vary_case(player: &mut Player, trial: &Trial) -> Result<(), String> {
    if let Some(replicas) = trial.replicas {
        let workload = subject::object(player.timeline.cluster());
        let (kind, name, namespace) = (workload.kind().to_lowercase(), workload.name(), workload.namespace());
        let scale = format!("kubectl scale {kind} {name} -n {namespace} --replicas {replicas}");
        player.run(&scale)?;
        player.settle()?;
    }
    player.wait(trial.delay)
}
