//! What a command gives back.

use sai_kinds::ObjectRef;
use sai_lang::yaml::Problem;

use crate::cluster::Cluster;
use crate::korean::{asking, command as korean};
use crate::limits;
use crate::step::Outcome;

pub(crate) type CommandResult = Result<Output, CommandError>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Output {
    pub printed: String,
    /// Set by a command that does not return at once.
    pub wait: Option<Wait>,
    /// Warnings and notices about files, by file name.
    pub problems: Vec<(String, Problem)>,
    /// A hint in Korean, where success may not be what the learner was after.
    pub help: String,
}

impl Output {
    pub(crate) fn hinted(printed: String, help: String) -> Output {
        Output { printed, help, ..Output::default() }
    }
}

impl From<String> for Output {
    fn from(printed: String) -> Output {
        Output { printed, ..Output::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CommandError {
    /// What the real program prints, with whatever it did print before it failed.
    pub printed: String,
    /// The cause and the remedy, in Korean.
    pub help: String,
    pub problems: Vec<(String, Problem)>,
}

impl CommandError {
    pub(crate) fn new(printed: impl Into<String>, help: String) -> CommandError {
        CommandError { printed: printed.into(), help, problems: Vec::new() }
    }

    /// A refusal of the simulator's own, for which no real program has words.
    pub(crate) fn korean(help: String) -> CommandError {
        CommandError::new("", help)
    }
}

/// Time passes until `check` gives the rest of the output, or the timeout is over.
#[derive(Clone, Debug)]
pub(crate) struct Wait {
    pub targets: Vec<ObjectRef>,
    pub timeout_seconds: i64,
    /// What the real program prints when it gives up. Empty for one that only waits its time out.
    pub timed_out: &'static str,
    pub check: fn(&Cluster, &[ObjectRef]) -> Option<CommandResult>,
}

impl Wait {
    pub(crate) fn new(targets: Vec<ObjectRef>, check: fn(&Cluster, &[ObjectRef]) -> Option<CommandResult>) -> Wait {
        let timed_out = "error: timed out waiting for the condition";
        Wait { targets, timeout_seconds: limits::COMMAND_TIMEOUT_SECONDS, timed_out, check }
    }

    pub(crate) fn outcome(&self, cluster: &Cluster, is_over: bool) -> Option<Outcome> {
        let timeout = || CommandError::new(self.timed_out, korean::timed_out(self.timeout_seconds));
        let at_the_end = || if self.timed_out.is_empty() { Ok(Output::default()) } else { Err(timeout()) };
        // Waiting for a held object would end in a timeout that the real command might never have met.
        let held = || {
            let target = self.targets.iter().find(|target| cluster.is_held(target))?;
            let question = cluster.questions_of(target).into_iter().next()?;
            Some(Err(CommandError::korean(asking::command_held(&question.text))))
        };
        (self.check)(cluster, &self.targets).or_else(held).or_else(|| is_over.then(at_the_end)).map(Outcome::of)
    }
}

impl Outcome {
    pub(crate) fn of(result: CommandResult) -> Outcome {
        let mut outcome = match result {
            Ok(Output { printed, problems, help, .. }) => Outcome { fails: false, printed, help, problems },
            Err(CommandError { printed, help, problems }) => Outcome { fails: true, printed, help, problems },
        };
        if !outcome.printed.is_empty() && !outcome.printed.ends_with('\n') {
            outcome.printed.push('\n');
        }
        outcome
    }
}
