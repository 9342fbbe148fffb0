//! Plays a stage's trials and cases, and remembers how they came out.

use std::cell::RefCell;
use std::rc::Rc;

use sai_core::action::Action;
use sai_core::json::Json;
use sai_core::limits::TRIAL_PROMOTIONS;
use sai_core::timeline::Timeline;
use serde_json::Value;

use super::declarations::Declarations;
use super::facts::{self, Facts};
use super::history::History;
use super::watch::Memory;
use crate::lesson::goal::{Begins, OtherRun};
use crate::play::{Player, Stumble};
use crate::{Mistake, Stage};

const TRIAL_FILE: &str = "trial.yaml";
/// The old version serves this long before a release, so that a query's window is full.
const SOAK_SECONDS: i64 = 120;
const REMEMBERED_OUTCOMES: usize = 24;
const SUMMARY: &str =
    "seconds phase stable aborted peakPods requests failedRequests rollbackSeconds coexistSeconds mixedSeconds";

/// All that a learner contributes to another run.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub declarations: Rc<Declarations>,
    pub condition: Option<Rc<str>>,
}

pub(crate) struct Outcome {
    pub timeline: Timeline,
    pub history: History,
    /// By the index of the goal: what was seen instead, for each unmet goal of this run.
    pub shortfalls: Vec<Option<String>>,
    pub stumble: Option<Stumble>,
}

pub(crate) struct Judge {
    pub stage: Rc<Stage>,
    pub start: Timeline,
    /// The most recently used last.
    outcomes: RefCell<Vec<(usize, Entry, Rc<Outcome>)>>,
}

impl Judge {
    pub fn new(stage: Rc<Stage>) -> Result<Self, Mistake> {
        Ok(Self { start: stage.start()?, stage, outcomes: RefCell::default() })
    }

    /// `index` is one of `stage.runs`.
    pub fn outcome(&self, index: usize, entry: &Entry) -> Rc<Outcome> {
        let mut entry = entry.clone();
        if !matches!(self.stage.runs[index].begins, Begins::Trial { .. }) {
            entry.declarations = Rc::default();
        }
        let mut outcomes = self.outcomes.borrow_mut();
        let outcome = match outcomes.iter().position(|(run, known, _)| *run == index && *known == entry) {
            Some(found) => outcomes.remove(found).2,
            None => Rc::new(self.play(index, &entry)),
        };
        if outcomes.len() >= REMEMBERED_OUTCOMES.max(self.stage.runs.len()) {
            outcomes.remove(0);
        }
        outcomes.push((index, entry, outcome.clone()));
        outcome
    }

    /// The variable `runs`.
    pub fn summaries(&self, entry: &Entry) -> Value {
        let summary = |(index, run): (usize, &OtherRun)| {
            let outcome = self.outcome(index, entry);
            (run.name.clone(), Facts::new(outcome.timeline.simulator(), &outcome.history).pick(SUMMARY))
        };
        Value::Object(self.stage.runs.iter().enumerate().map(summary).collect())
    }

    fn play(&self, index: usize, entry: &Entry) -> Outcome {
        let run = &self.stage.runs[index];
        let mut timeline = self.start.clone();
        let prepared = self.prepare(run, entry, &mut timeline);

        let goals = || self.stage.goals.iter().map(|goal| Some(goal).filter(|goal| goal.run == Some(index)));
        let mut memories = vec![Memory::Nothing; self.stage.goals.len()];
        let mut history = History::begin(timeline.cluster());
        let mut observe = |timeline: &Timeline, is_start: bool| {
            let step = timeline.past().last().filter(|_| !is_start).map(|step| &**step);
            step.inspect(|step| history.observe(timeline.cluster(), step));
            let mut facts = Facts::new(timeline.simulator(), &history);
            facts.condition = entry.condition.as_deref();
            for (goal, memory) in goals().zip(&mut memories) {
                goal.inspect(|goal| goal.observe(memory, &facts, step));
            }
        };
        observe(&timeline, true);
        let stumble = prepared.and_then(|()| {
            let mut watch = |timeline: &Timeline| observe(timeline, false);
            let mut player = Player::new(&mut timeline, &mut watch);
            if let Begins::Trial { release: Some(image), .. } = &run.begins {
                release(&mut player, &entry.declarations, image)
                    .map_err(|why| Stumble { item: run.item.clone(), why })?;
            }
            player.play(&run.steps)
        });
        let stumble = stumble.err();

        let mut facts = Facts::new(timeline.simulator(), &history);
        facts.condition = entry.condition.as_deref();
        let shortfalls = goals().zip(&memories).map(|(goal, memory)| match (goal?, &stumble) {
            (_, Some(stumble)) => {
                Some(format!("시험을 끝까지 돌리지 못했습니다. {}", stumble.why.lines().next().unwrap_or_default()))
            }
            (goal, None) => goal.shortfall(memory, &facts),
        });
        Outcome { shortfalls: shortfalls.collect(), timeline, history, stumble }
    }

    /// Plays what comes before the part of a run that is judged.
    fn prepare(&self, run: &OtherRun, entry: &Entry, timeline: &mut Timeline) -> Result<(), Stumble> {
        let at_run = |why| Stumble { item: run.item.clone(), why };
        let start = self.start.cluster();
        if !matches!(run.begins, Begins::AtStart) {
            *timeline = self.stage.empty_cluster(start.world.patched(&run.world).map_err(at_run)?);
        }
        let mut unwatched = |_: &Timeline| {};
        let mut player = Player::new(timeline, &mut unwatched);
        match &run.begins {
            Begins::AtStart if run.world.is_null() => Ok(()),
            Begins::AtStart => player.act(Action::World(run.world.clone())).map_err(at_run),
            Begins::Empty { setup } => player.play(setup),
            Begins::Trial { base, release } => {
                let base = base.clone().or_else(|| release.as_ref().and_then(|_| facts::stable_image(start)));
                apply(&mut player, entry.declarations.manifests(base.as_deref())).map_err(at_run)?;
                player
                    .settle()
                    .and_then(|_| player.wait(if release.is_some() { SOAK_SECONDS } else { 0 }))
                    .map_err(at_run)
            }
        }
    }
}

fn apply(player: &mut Player, text: String) -> Result<(), String> {
    if text.is_empty() {
        return Ok(());
    }
    player.act(Action::Write { file: TRIAL_FILE.to_owned(), text })?;
    player.run(&format!("kubectl apply -f {TRIAL_FILE}"))
}

/// Releases an image, and promotes through manual pauses without looking: a pause is no substitute for an analysis.
fn release(player: &mut Player, declarations: &Declarations, image: &str) -> Result<(), String> {
    apply(player, declarations.manifests(Some(image)))?;
    for _ in 0..TRIAL_PROMOTIONS {
        player.settle()?;
        let rollout = facts::rollout(player.timeline.cluster());
        let pauses = rollout.items("status.pauseConditions");
        if pauses.is_empty() || pauses.iter().any(|pause| pause.text("reason").starts_with("Inconclusive")) {
            break;
        }
        player.run(&format!("kubectl argo rollouts promote {} -n {}", rollout.name(), rollout.namespace()))?;
    }
    Ok(())
}
