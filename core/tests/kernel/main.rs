//! The step function, scenarios and the timeline, Git and Argo CD, and the commands that only look.

mod bounds;
mod fragments;
mod git;
mod gitops;
mod gitops_questions;
mod inspect;
mod kubectl;
mod scenario;
mod timeline;
mod world;

use std::rc::Rc;

use sai_core::action::Action;
use sai_core::scenario::{Instruction, Player, Report, Scenario};
use sai_core::step::Outcome;
use sai_core::timeline::Timeline;
use sai_lang::yaml;
use serde_json::Value;

const SHOP: &str = include_str!("shop.yaml");

/// A run that tests add to, in a scenario's own words.
struct Run(Timeline);

impl Run {
    /// A Rollout whose analysis fails `web:v2`, and an Application for it. Nothing is applied or committed.
    fn shop() -> Run {
        Run(Timeline::new(&Scenario::parse(SHOP).unwrap()))
    }

    fn try_steps(&mut self, steps: &str) -> Report {
        let value = yaml::parse(steps).unwrap().remove(0).value;
        let mut player = Player::new(Instruction::list_from_value(&value, "steps").unwrap());
        while self.0.play(&mut player).is_some() {}
        player.report
    }

    #[track_caller]
    fn steps(&mut self, steps: &str) -> &mut Run {
        assert_eq!(self.try_steps(steps).unmet, []);
        self
    }

    fn outcome(&mut self, line: &str) -> Outcome {
        let mut player = Player::new(vec![Action::run(line).into()]);
        while self.0.play(&mut player).is_some() {}
        player.report.commands.remove(0)
    }

    #[track_caller]
    fn printed(&mut self, line: &str) -> String {
        let outcome = self.outcome(line);
        assert!(!outcome.fails, "{line}: {outcome:?}");
        outcome.printed
    }

    /// The Korean help of a command that must fail.
    #[track_caller]
    fn refusal(&mut self, line: &str) -> String {
        let outcome = self.outcome(line);
        assert!(outcome.fails, "{line}: {outcome:?}");
        outcome.help
    }

    fn edit(&mut self, file: &str, replace: &str, with: &str) -> &mut Run {
        let step = self.0.act(Action::Edit { file: file.into(), replace: replace.into(), with: with.into() });
        assert_eq!(step.outcome, None);
        self
    }

    fn only(&self, kind: &str) -> Rc<Value> {
        let objects: Vec<_> = self.0.cluster().store.of_kind(kind).collect();
        assert_eq!(objects.len(), 1, "{kind}");
        objects[0].clone()
    }
}
