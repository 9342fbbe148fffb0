//! A run with nobody at the keyboard that keeps only its log, so that many are cheap and any one can be opened afterwards.

use sai_kinds::ObjectRef;
use sai_lang::korean::Korean;
use sai_lang::time::Time;

use crate::action::Action;
use crate::limits::{MAX_SETTLE_SECONDS, TRYOUT_STEPS};
use crate::scenario::{Instruction, Scenario};
use crate::simulator::{Bound, Simulator};
use crate::step::Step;

#[derive(Clone, Debug)]
pub struct Tryout {
    pub simulator: Simulator,
    scenario: Scenario,
    /// When the last action was taken.
    acted_at: Time,
    sure_steps: usize,
}

impl Tryout {
    pub fn new(scenario: Scenario) -> Tryout {
        Tryout { simulator: scenario.start(), scenario, acted_at: Time(0), sure_steps: 0 }
    }

    /// Finishes the current second first, as a replay would. The error is what a refused action said.
    pub fn act(&mut self, action: Action) -> Result<(), String> {
        let now = self.simulator.now();
        if !self.scenario.steps.is_empty() {
            self.pass_to(now);
            self.scenario.steps.push(Instruction::Wait(now - self.acted_at));
        }
        let failure = self.simulator.act(action.clone()).outcome.filter(|outcome| outcome.fails);
        self.scenario.steps.push(Instruction::Act { action, fails: failure.is_some(), detach: false });
        (self.acted_at, self.sure_steps) = (now, 0);
        failure.map_or(Ok(()), |failure| Err(format!("{}{}", failure.printed, failure.help).trim().to_owned()))
    }

    pub fn pass_to(&mut self, time: Time) {
        while self.step_until(time).is_some() {}
    }

    pub fn step_until(&mut self, time: Time) -> Option<Step> {
        self.sure_steps = 0;
        self.simulator.step_until(time).filter(|_| !self.is_overlong())
    }

    /// One more step, unless the cluster is settled or a bound is met.
    pub fn step(&mut self) -> Option<Step> {
        if self.sure_steps == 0 && !self.is_overlong() {
            self.sure_steps = self.simulator.steps_worth_taking();
        }
        self.sure_steps = self.sure_steps.checked_sub(1)?;
        self.simulator.step()
    }

    fn is_overlong(&self) -> bool {
        self.simulator.steps_taken() > TRYOUT_STEPS || self.simulator.now() - self.acted_at > MAX_SETTLE_SECONDS
    }

    /// What keeps this object's state from being a verdict, in Korean.
    pub fn doubt(&self, object: &ObjectRef) -> Option<String> {
        let cluster = self.simulator.cluster();
        let question = cluster.questions_of(object).first().map(|question| question.text.clone());
        let live = cluster.store.get(object);
        let guess = live.and_then(|live| cluster.assumptions_of(live).find(|assumption| assumption.is_guess()));
        let too_long =
            || "시뮬레이터의 한도 안에 끝나지 않았습니다. 복제본 수나 기다리는 시간을 줄여 보세요.".to_owned();
        (question.or(guess.map(|guess| guess.text.clone())))
            .or(self.simulator.exhausted_bound().as_ref().map(Bound::korean))
            .or(self.is_overlong().then(too_long))
    }

    /// What plays it again, up to now.
    pub fn scenario(&self, title: &str) -> Scenario {
        let mut scenario = Scenario { title: title.to_owned(), ..self.scenario.clone() };
        scenario.steps.push(Instruction::Wait(self.simulator.now() - self.acted_at));
        scenario
    }
}
