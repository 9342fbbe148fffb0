//! What a learner can do. A run is fully described by its actions and the time between them.

use sai_lang::time::Time;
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
    /// Takes over the objects in the output of `kubectl get -o yaml`, as they were at a time of the real cluster's.
    Import {
        file: String,
        at: Option<Time>,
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
