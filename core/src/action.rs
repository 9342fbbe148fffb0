//! What a learner can do. A run is fully described by its actions and the time between them.

use serde_json::Value;

use crate::controller::Controller;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A command line.
    Run(String),
    /// Creates or replaces a file.
    Write {
        file: String,
        text: String,
    },
    /// Replaces the one occurrence of a text in a file.
    Edit {
        file: String,
        replace: String,
        with: String,
    },
    Remove {
        file: String,
    },
    /// A JSON merge patch for the world.
    World(Value),
    Switch {
        controller: Controller,
        enabled: bool,
    },
}

impl Action {
    pub fn run(line: &str) -> Action {
        Action::Run(line.to_owned())
    }
}
