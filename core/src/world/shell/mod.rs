//! The small `sh` that containers run. A run is worked out whole, at once: what it prints and when, how long it
//! takes and how it ends. Any other program is looked up in the world, or else assumed to succeed.

mod arithmetic;
mod builtins;
mod interpreter;
mod parser;
mod syntax;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeMap, BTreeSet};

/// Text, part of which may have come from a program whose output nobody has stated.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Data {
    pub text: String,
    pub unknown_from: Option<String>,
}

impl Data {
    pub fn known(text: impl Into<String>) -> Self {
        Self { text: text.into(), unknown_from: None }
    }

    pub fn unknown(program: &str) -> Self {
        Self { text: String::new(), unknown_from: Some(program.into()) }
    }

    fn append(&mut self, more: &Data) {
        self.text.push_str(&more.text);
        if self.unknown_from.is_none() {
            self.unknown_from.clone_from(&more.unknown_from);
        }
    }
}

/// What the world says of one run of a program.
#[derive(Clone, Debug, Default)]
pub(crate) struct Behaviour {
    pub seconds: i64,
    pub exit_code: i64,
    pub output: Option<String>,
}

/// A container as it starts.
pub(crate) struct Process<'a> {
    pub command: Vec<String>,
    pub variables: BTreeMap<String, Data>,
    /// Whether there may be more variables than these, as with `envFrom`.
    pub open_environment: bool,
    pub files: BTreeMap<String, Data>,
    /// Paths under which there may be more files than these.
    pub mounts: Vec<String>,
    pub programs: &'a dyn Fn(&str) -> Option<Behaviour>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    Exit(i64),
    /// What happens next depends on what this program printed.
    NeedsOutput(String),
    /// It sleeps for ever, or was still going when the simulator's budget ran out.
    Never,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub ending: Ending,
    /// From the start to the ending.
    pub seconds: i64,
    /// Both streams, by the second in which they were written.
    pub log: Vec<(i64, String)>,
    pub stdout: Data,
    pub files: BTreeMap<String, Data>,
    /// The programs that ran outside this shell, in order of their last run.
    pub programs: Vec<String>,
    /// Those among them that the world does not describe.
    pub assumed: BTreeSet<String>,
}

pub(crate) fn run(process: Process) -> Run {
    interpreter::Shell::run(process)
}
