//! What a grader tells the learner and the teacher.

use sai_core::scenario::{Player, Scenario};
use sai_core::timeline::Timeline;

use super::Grader;

/// How a run stands at its cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The stage's goals in order, then any rule of fair play that is broken.
    pub goals: Vec<Verdict>,
    /// Every goal has held at once, now or earlier in this run.
    pub is_finished: bool,
    /// The run has shown the answer to the prediction.
    pub shows_answer: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub name: String,
    /// What was seen instead. Absent when the goal is met.
    pub seen: Option<String>,
    /// It is judged on another run, which [`Grader::other_run`] gives.
    pub is_elsewhere: bool,
    /// It is a rule of fair play, which is listed only while it is broken.
    pub is_rule: bool,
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
        let rule = |name: &str, seen: String| Verdict {
            name: name.to_owned(),
            seen: Some(seen),
            is_elsewhere: false,
            is_rule: true,
        };
        // Inside the set-up, the goals stand as they do at its end.
        let shown = if timeline.position() < self.first { &judge.start } else { timeline };
        let Some(mark) = self.mark(timeline) else {
            let seen = "준비 과정에서 갈라졌거나 레슨이 바뀌기 전에 저장한 실행입니다. 처음부터 다시 하세요.";
            return Report {
                goals: vec![rule("실습의 출발점에서 시작합니다", seen.to_owned())], ..Report::default()
            };
        };
        let mut goals = Vec::new();
        mark.with_facts(&judge, shown.simulator(), &mut |facts| {
            for (index, (goal, memory)) in judge.stage.goals.iter().zip(&mark.memories).enumerate() {
                let seen = match goal.run {
                    Some(run) => judge.outcome(run, &mark.entry).shortfalls[index].clone(),
                    None => goal.shortfall(memory, facts),
                };
                goals.push(Verdict { name: goal.name.clone(), seen, is_elsewhere: goal.run.is_some(), is_rule: false });
            }
        });
        goals.extend(mark.foul(&judge, shown.cluster()).map(|seen| rule("주어진 환경 그대로 풉니다", seen)));
        let is_finished = mark.finished_at.is_some();
        Report { goals, is_finished, shows_answer: is_finished || mark.shown_at.is_some() }
    }

    /// The positions of the stage's start, and of the stop points that the run has passed.
    pub fn stop_positions(&mut self, timeline: &Timeline) -> Vec<usize> {
        let start = self.judge.start.position().min(timeline.steps().len());
        self.mark(timeline)
            .map(|mark| mark.stops.iter().flatten().copied().chain([start]).collect())
            .unwrap_or_default()
    }

    /// The run on which a goal is judged, given what the learner has done by the cursor.
    pub fn other_run(&mut self, timeline: &Timeline, goal: usize) -> Option<Timeline> {
        let judge = self.judge.clone();
        Some(judge.outcome(judge.stage.goals.get(goal)?.run?, &self.mark(timeline)?.entry).timeline.clone())
    }

    /// The scenario up to the moment at which the stage was finished, for [`Grader::verify`].
    pub fn finished_run(&mut self, timeline: &Timeline) -> Option<String> {
        Some(timeline.branch().to_scenario(self.mark(timeline)?.finished_at?, false).to_yaml())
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
