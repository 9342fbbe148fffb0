//! What a command that goes over several objects has done so far. kubectl goes on after an error.

use sai_lang::yaml::Problem;

use crate::command::{CommandError, CommandResult, Output};

#[derive(Default)]
pub(crate) struct Report {
    pub printed: String,
    pub warnings: String,
    pub(super) errors: Vec<String>,
    pub(super) help: Vec<String>,
    pub(super) problems: Vec<(String, Problem)>,
}

impl Report {
    pub fn fail(&mut self, error: CommandError) {
        self.errors.push(error.printed);
        self.help.push(error.help);
    }

    pub(super) fn take(&mut self, result: Result<String, CommandError>) {
        match result {
            Ok(printed) => self.printed += &printed,
            Err(error) => self.fail(error),
        }
    }

    pub fn finish(mut self) -> CommandResult {
        self.help.dedup();
        let (help, problems) = (self.help.join("\n"), self.problems);
        if self.errors.is_empty() {
            return Ok(Output { printed: self.printed, stderr: self.warnings, help, problems, ..Output::default() });
        }
        let error = CommandError::new(self.warnings + &self.errors.join("\n"), help);
        Err(CommandError { problems, ..error }.after(self.printed))
    }
}
