//! The record of a command.

use sai_lang::yaml::Problem;

/// Hints beyond so much text are left out.
const HELP_BYTES: usize = 4096;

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
    /// Adds what the line printed later. After a form feed, as from `watch`, only what follows it is shown.
    pub fn extend(&mut self, rest: &Outcome) {
        self.fails |= rest.fails;
        self.printed += &rest.printed;
        if let Some(cleared) = rest.printed.rfind('\x0c') {
            self.printed = rest.printed[cleared + 1..].to_owned();
        }
        self.add_help(&rest.help);
        let is_new = |problem: &&(String, Problem)| !self.problems.contains(problem);
        self.problems.extend(rest.problems.iter().filter(is_new).cloned().collect::<Vec<_>>());
    }

    pub(crate) fn fail_with(&mut self, help: String) {
        self.fails = true;
        self.add_help(&help);
    }

    /// A loop gives its hint once.
    pub(crate) fn add_help(&mut self, help: &str) {
        if !self.help.contains(help) && self.help.len() < HELP_BYTES {
            self.help.extend([if self.help.is_empty() { "" } else { "\n" }, help]);
        }
    }
}
