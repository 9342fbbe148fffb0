//! What a grader tells the learner and the teacher.

use sai_core::scenario::{Player, Scenario};
use sai_core::simulator::Simulator;
use sai_core::timeline::Timeline;
use sai_lang::time::Time;

use super::facts::Facts;
use super::judge::Judge;
use super::{DeadEnd, Grader, Mark, PATIENCE_SECONDS, has_switched_off};

/// How often a goal that waits for the clock is looked at.
const TICK_SECONDS: i64 = 5;
const EXCUSED: &str = "먼저 고쳤으므로 이 목표는 건너뜁니다. 고치기 전의 모습은 풀이 재생으로 볼 수 있습니다.";
const SWITCHED_OFF: &str = "컨트롤러를 껐습니다. 환경에서 다시 켜세요.";

/// How a run stands at its cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The stage's goals in order, then whatever else stands in the way. All are met once the stage is finished, and
    /// there are none for a branch that is not graded.
    pub goals: Vec<Verdict>,
    /// Every goal has held at once, now or earlier in this run.
    pub is_finished: bool,
    /// The run has shown the answer to the prediction.
    pub shows_answer: bool,
    pub dead_end: Option<DeadEnd>,
}

impl Report {
    /// For a run that was begun in another [edition](crate::Stage::edition) of the stage.
    pub fn of_other_edition() -> Self {
        let say = "실습이 바뀌기 전에 시작한 실행이라서 채점하지 않습니다.".to_owned();
        Self { dead_end: Some(DeadEnd { say, needs_fresh_start: true }), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub name: String,
    /// What was seen instead. Absent when the goal is met.
    pub seen: Option<String>,
    /// Why the goal counts as met although it never held.
    pub note: Option<String>,
    /// It is judged on other runs, which [`Grader::trials`] lists.
    pub is_elsewhere: bool,
    /// It is a rule that every stage has, which is listed only while it is broken and can be put right.
    pub is_rule: bool,
}

impl Mark {
    /// What stands in the way of any stage, and can be put right without going back.
    pub(super) fn broken_rules(&self, judge: &Judge, facts: &Facts) -> Vec<Verdict> {
        let cluster = facts.simulator.cluster();
        let rules = [
            ("목표에 필요한 오브젝트를 남겨 둡니다", self.deleted_for_now(judge, facts)),
            ("가정에 기대지 않습니다", judge.unknown_in_the_way(cluster)),
            ("컨트롤러를 켜 둡니다", has_switched_off(judge, cluster).then(|| SWITCHED_OFF.to_owned())),
        ];
        let verdict = |(name, seen): (&str, _)| Verdict {
            name: name.to_owned(),
            seen,
            note: None,
            is_elsewhere: false,
            is_rule: true,
        };
        rules.into_iter().filter(|(_, seen)| seen.is_some()).map(verdict).collect()
    }
}

/// What the replay of a handed-in run shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    Finished,
    /// It begins as the stage does, and never meets all the goals.
    Unfinished,
    /// It was played on another version of the lesson, or on other files.
    OtherStart,
    Unreadable,
}

impl Grader {
    pub fn report(&mut self, timeline: &Timeline) -> Report {
        let judge = self.judge.clone();
        // Inside the set-up, the goals stand as they do at its end.
        let shown = if timeline.position() < self.first { &judge.start } else { timeline };
        let Some(mark) = self.mark(timeline) else {
            return Report { dead_end: Some(self.other_start(timeline)), ..Report::default() };
        };
        let is_finished = mark.finished_at.is_some();
        let mut goals = Vec::new();
        mark.with_facts(&judge, shown.simulator(), &mut |facts| {
            for (index, (goal, memory)) in judge.stage.goals.iter().zip(&mark.memories).enumerate() {
                let seen = match goal.run {
                    _ if is_finished => None,
                    Some(_) => judge.shortfall(index, &mark.entry),
                    None => goal.shortfall(memory, facts),
                };
                let note = mark.excused.contains(&index).then(|| EXCUSED.to_owned());
                let is_elsewhere = goal.run.is_some();
                goals.push(Verdict { name: goal.name.clone(), seen, note, is_elsewhere, is_rule: false });
            }
            if !is_finished && mark.stranded.is_none() {
                goals.extend(mark.broken_rules(&judge, facts));
            }
        });
        let dead_end =
            mark.stranded.as_ref().map(|stranded| DeadEnd { say: stranded.say.to_string(), needs_fresh_start: false });
        Report { goals, is_finished, shows_answer: is_finished || mark.shown_at.is_some(), dead_end }
    }

    /// The time at which waiting alone meets one more goal, if that is within a quarter of an hour.
    pub fn waits_until(&mut self, timeline: &Timeline) -> Option<Time> {
        let (judge, is_in_setup) = (self.judge.clone(), timeline.position() < self.first);
        let is_open = |mark: &&Mark| !is_in_setup && mark.finished_at.is_none() && mark.stranded.is_none();
        let mut mark = self.mark(timeline).filter(is_open)?.clone();
        let unmet = |mark: &Mark, simulator: &Simulator| {
            let mut count = 0;
            mark.with_facts(&judge, simulator, &mut |facts| count = mark.unmet_here(&judge, facts).count());
            count
        };
        let mut future = timeline.simulator().clone();
        let (before, end) = (unmet(&mark, &future), future.now() + PATIENCE_SECONDS);
        while before > 0 && mark.stranded.is_none() && future.now() < end {
            let to_next_tick = TICK_SECONDS - (future.now() - mark.history.began).rem_euclid(TICK_SECONDS);
            let step = future.step_until(future.now() + to_next_tick)?;
            mark.observe(&judge, &future, Some(&step));
            if unmet(&mark, &future) < before {
                return Some(future.now());
            }
        }
        None
    }

    /// The positions of the stage's start, and of the stop points that the run has passed.
    pub fn stop_positions(&mut self, timeline: &Timeline) -> Vec<usize> {
        let start = self.judge.start.position().min(timeline.steps().len());
        self.mark(timeline)
            .map(|mark| mark.stops.iter().flatten().copied().chain([start]).collect())
            .unwrap_or_default()
    }

    /// The scenario up to the moment at which the stage was finished, for [`Grader::verify`].
    pub fn finished_run(&mut self, timeline: &Timeline) -> Option<String> {
        Some(timeline.branch().to_scenario(self.mark(timeline)?.finished_at?).to_yaml())
    }

    /// Replays a handed-in run. One grader can verify a whole class, and plays equal trials only once.
    pub fn verify(&mut self, finished_run: &str) -> Proof {
        let mut verifying = Verifying::new(finished_run);
        loop {
            if let Some(proof) = verifying.advance(self) {
                return proof;
            }
        }
    }
}

/// A handed-in run as it is replayed. `None` is one that cannot be read.
pub(crate) struct Verifying(Option<(Timeline, Player)>);

impl Verifying {
    pub fn new(finished_run: &str) -> Self {
        Self(Scenario::parse(finished_run).ok().map(|scenario| (Timeline::new(&scenario), Player::new(scenario.steps))))
    }

    /// Takes one step, and gives the proof once there is one.
    pub fn advance(&mut self, grader: &mut Grader) -> Option<Proof> {
        let Some((timeline, player)) = &mut self.0 else { return Some(Proof::Unreadable) };
        let is_over = timeline.play(player).is_none();
        // A step in which only the clock moved may yet give way to the one that the set-up has there.
        let is_past_setup = timeline.position() > grader.setup_steps();
        match grader.mark(timeline).map(|mark| mark.finished_at) {
            None if is_over || is_past_setup => Some(Proof::OtherStart),
            Some(Some(_)) if is_over => Some(Proof::Finished),
            Some(None) if is_over => Some(Proof::Unfinished),
            _ => None,
        }
    }
}
