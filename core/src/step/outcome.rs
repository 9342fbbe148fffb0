//! The record of a command.

use sai_lang::yaml::Problem;

/// What a terminal shows for a command.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub fails: bool,
    /// As the real program prints it.
    pub printed: String,
    /// In Korean: the cause and the remedy of a failure, or a hint.
    pub help: String,
    /// What is wrong or worth knowing in files, by file name.
    pub problems: Vec<(String, Problem)>,
}

impl Outcome {
    /// Adds what the command printed when it finally returned.
    pub fn extend(&mut self, rest: &Outcome) {
        self.fails |= rest.fails;
        self.printed += &rest.printed;
        self.help += &rest.help;
    }
}
