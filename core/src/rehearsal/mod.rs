//! "Would my gate catch a bad release?": deploys somebody's own manifests, and releases a new version of each Rollout in
//! a row of worlds.

mod chart;
mod findings;
mod fix;
mod input;
mod korean;
mod release;
mod worlds;

use std::collections::VecDeque;

use sai_kinds::ObjectRef;

pub use self::findings::{Finding, Flaw};
pub use self::fix::Fix;
pub use self::input::Input;
use self::release::{Release, Stage};
pub use self::worlds::Case;
use crate::scenario::Scenario;
use crate::world::World;

#[derive(Clone, Debug)]
pub struct Settings {
    /// The container that gets the new tag, in place of the first.
    pub container: Option<String>,
    pub requests_per_second: f64,
    /// How long a manual pause lasts.
    pub pause_seconds: i64,
    /// For the answers to the simulator's questions.
    pub world: World,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { container: None, requests_per_second: 100.0, pause_seconds: 0, world: World::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Promoted,
    Aborted,
    /// An inconclusive analysis left the decision to a person.
    Paused,
    Stuck,
    Unknown,
}

impl Outcome {
    pub fn word(self) -> &'static str {
        match self {
            Outcome::Promoted => "promoted",
            Outcome::Aborted => "aborted",
            Outcome::Paused => "paused",
            Outcome::Stuck => "stuck",
            Outcome::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub case: Case,
    pub outcome: Outcome,
    /// From the release to its ending.
    pub seconds: i64,
    pub failed_requests: u64,
    /// In Korean.
    pub reason: String,
    pub scenario: Scenario,
    evidence: release::Evidence,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub rollout: ObjectRef,
    /// The images before and after.
    pub release: [String; 2],
    /// In the order of [`Case::REPORTED`].
    pub trials: Vec<Trial>,
    /// The smallest error rate, in percent, that is not promoted.
    pub caught_from: Option<u8>,
    /// Tells a gate that lets every error rate through from one whose threshold could not be found.
    catches_none: bool,
    pub findings: Vec<Finding>,
    /// In Korean.
    pub assumptions: Vec<String>,
}

impl Report {
    fn outcome(&self, case: Case) -> Outcome {
        self.trials.iter().find(|trial| trial.case == case).map_or(Outcome::Unknown, |trial| trial.outcome)
    }

    pub fn exit_code(&self) -> u8 {
        match (self.outcome(Case::Flawless), self.outcome(Case::ERRORS)) {
            (Outcome::Unknown, _) | (_, Outcome::Unknown) => 2,
            (Outcome::Promoted, errors) if errors != Outcome::Promoted => 0,
            _ => 1,
        }
    }
}

/// Plays a few steps at a time.
pub struct Rehearsal {
    input: Input,
    settings: Settings,
    waiting: VecDeque<ObjectRef>,
    current: Option<Series>,
    pub reports: Vec<Report>,
}

/// The trials of one Rollout.
struct Series {
    stage: Stage,
    playing: Release,
    trials: Vec<Trial>,
}

impl Rehearsal {
    /// The error is in Korean.
    pub fn new(input: Input, settings: Settings) -> Result<Rehearsal, String> {
        let waiting: VecDeque<_> = input.rollouts().collect();
        if waiting.is_empty() {
            return Err(korean::NO_ROLLOUT.to_owned());
        }
        Ok(Rehearsal { input, settings, waiting, current: None, reports: Vec::new() })
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        // A bisection takes six or seven more.
        let played =
            self.current.as_ref().map_or(0.0, |series| series.trials.len() as f64 / (Case::REPORTED.len() + 9) as f64);
        let count = self.reports.len() + self.waiting.len() + usize::from(self.current.is_some());
        (self.reports.len() as f64 + played) / count as f64
    }

    /// Whether more is left. The error says, in Korean, why the manifests could not be deployed.
    pub fn advance(&mut self) -> Result<bool, String> {
        let Some(series) = &mut self.current else {
            let Some(rollout) = self.waiting.pop_front() else { return Ok(false) };
            let mut stage = Stage::new(&self.input, rollout, &self.settings)?;
            self.current = Some(Series { playing: stage.release(Case::Flawless)?, stage, trials: Vec::new() });
            return Ok(true);
        };
        let Some(trial) = series.playing.advance() else { return Ok(true) };
        series.trials.push(trial);
        match next_case(&series.trials) {
            Some(case) => series.playing = series.stage.release(case)?,
            None => self.reports.extend(self.current.take().map(|series| report(&self.input, series))),
        }
        Ok(true)
    }
}

/// The highest error rate that was promoted, and the lowest that was not. `None` where that says nothing.
fn bracket(trials: &[Trial]) -> Option<(u8, Option<u8>)> {
    let rated = trials.iter().filter_map(|trial| Some((trial.case.error_percent()?, trial.outcome)));
    let passed = rated.clone().filter(|(_, outcome)| *outcome == Outcome::Promoted).map(|(percent, _)| percent);
    let caught = rated.clone().filter(|(_, outcome)| *outcome != Outcome::Promoted).map(|(percent, _)| percent);
    let is_known = rated.clone().all(|(_, outcome)| outcome != Outcome::Unknown);
    Some((passed.max()?, caught.min())).filter(|(_, caught)| is_known && *caught != Some(0))
}

fn next_case(trials: &[Trial]) -> Option<Case> {
    if let Some(case) = Case::REPORTED.get(trials.len()) {
        return Some(*case);
    }
    match bracket(trials)? {
        _ if trials.len() == Case::REPORTED.len() => Some(Case::StableFails),
        (100, None) => None,
        (_, None) => Some(Case::Errors(100)),
        (passed, Some(caught)) => (passed + 1 < caught).then_some(Case::Errors(passed.midpoint(caught))),
    }
}

fn report(input: &Input, Series { stage, mut trials, .. }: Series) -> Report {
    let caught_from = bracket(&trials).and_then(|(_, caught)| caught);
    let catches_none = bracket(&trials) == Some((100, None));
    let findings = findings::all(input, &stage, &trials);
    let mut assumptions: Vec<_> = trials.iter().flat_map(|trial| trial.evidence.assumptions.clone()).collect();
    assumptions.sort();
    assumptions.dedup();
    assumptions.insert(0, korean::traffic(stage.settings.requests_per_second));
    trials.truncate(Case::REPORTED.len());
    Report { rollout: stage.rollout, release: stage.images, trials, caught_from, catches_none, findings, assumptions }
}
