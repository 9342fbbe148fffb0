//! The one format for recordings, tests, lesson set-ups, solutions, saved work and links. See docs/scenarios.md.

mod expect;
mod manifest;
mod player;
mod read;
mod report;
mod write;

use serde_json::Value;

pub use expect::Expectations;
pub use player::Player;
pub use read::Malformed;
pub use report::{Report, Unmet};

use crate::action::Action;
use crate::simulator::Simulator;
use crate::store::Files;
use crate::world::World;

/// The value of the `scenario` key.
pub const FORMAT_VERSION: i64 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub title: String,
    pub world: World,
    pub files: Files,
    pub steps: Vec<Instruction>,
}

/// One entry of a scenario's `steps`.
#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    Act {
        action: Action,
        /// The action must fail.
        fails: bool,
        /// Go on at once, even if the command is one that waits.
        detach: bool,
    },
    /// Let this many seconds pass.
    Wait(i64),
    /// Take this many reconciles.
    Reconcile(usize),
    /// Run until nothing will change without the learner.
    Settle,
    Expect(Value),
    /// The cluster's digest when the run was saved.
    Digest(String),
}

impl From<Action> for Instruction {
    fn from(action: Action) -> Instruction {
        Instruction::Act { action, fails: false, detach: false }
    }
}

impl Scenario {
    /// The simulator before the first instruction.
    pub fn start(&self) -> Simulator {
        Simulator::new(self.world.clone(), self.files.clone())
    }

    /// Plays it to the end, keeping no history.
    pub fn play(&self) -> (Simulator, Report) {
        let mut simulator = self.start();
        let report = Player::new(self.steps.clone()).finish(&mut simulator, &mut |_, _| {});
        (simulator, report)
    }
}
