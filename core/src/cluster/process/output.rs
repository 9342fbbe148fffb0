//! What a command gives back.

use sai_lang::yaml::Problem;

use super::Wait;

pub(crate) type CommandResult = Result<Output, CommandError>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Output {
    /// Standard output.
    pub printed: String,
    pub stderr: String,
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

#[derive(Clone, Debug)]
pub(crate) struct CommandError {
    /// What the real program prints on standard error.
    pub printed: String,
    /// What it printed before it failed.
    pub stdout: String,
    pub code: i64,
    /// The cause and the remedy, in Korean.
    pub help: String,
    pub problems: Vec<(String, Problem)>,
}

impl Default for CommandError {
    fn default() -> CommandError {
        CommandError::new("", String::new())
    }
}

impl CommandError {
    pub(crate) fn new(printed: impl Into<String>, help: String) -> CommandError {
        CommandError { printed: printed.into(), stdout: String::new(), code: 1, help, problems: Vec::new() }
    }

    /// A refusal of the simulator's own, for which no real program has words.
    pub(crate) fn korean(help: String) -> CommandError {
        CommandError::new("", help)
    }

    /// The error, after this on standard output.
    pub(crate) fn after(self, stdout: impl Into<String>) -> CommandError {
        CommandError { stdout: stdout.into() + &self.stdout, ..self }
    }

    pub(crate) fn with_code(self, code: i64) -> CommandError {
        CommandError { code, ..self }
    }
}
