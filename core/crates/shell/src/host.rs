//! What the shell asks of whoever runs it.

use crate::{Data, Doubt, Files};

/// One thread of a script: its main shell, a subshell, a part of a pipeline or a background job.
pub type TaskId = u32;

pub trait Host {
    /// What the world says of a program. That wins over a built-in of the same name.
    fn described(&self, program: &str) -> Option<Behaviour>;

    /// Whether the host runs this command itself.
    fn has_program(&self, words: &[&str], files: &Files) -> bool;

    /// Whether one of its programs may start now. If not, the shell asks again at its next advance.
    fn is_ready(&mut self) -> bool;

    /// Starts one of the host's programs. An interactive shell also brings here what it does not know.
    fn start(&mut self, call: Call, files: &mut Files) -> Reply;

    /// What the program that this task waits for has printed since, and whether it has ended.
    fn poll(&mut self, task: TaskId) -> Reply;
}

pub struct Call<'a> {
    pub task: TaskId,
    pub words: &'a [&'a str],
    /// Empty unless one of the words asks for it, as `-` does.
    pub stdin: &'a str,
    pub folder: &'a str,
    /// Whether it was started with `&`.
    pub is_background: bool,
}

#[derive(Debug, Default)]
pub struct Reply {
    pub stdout: String,
    pub stderr: String,
    /// `None` while it runs.
    pub status: Option<i64>,
    /// What it could not run without.
    pub doubt: Option<Doubt>,
}

/// What the world says of one run of a program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Behaviour {
    pub seconds: i64,
    pub exit_code: i64,
    pub output: Option<String>,
}

impl Behaviour {
    pub(crate) fn printed_by(&self, program: &str) -> Data {
        match &self.output {
            Some(text) if text.is_empty() || text.ends_with('\n') => Data::known(text),
            Some(text) => Data::known(format!("{text}\n")),
            None => Data::output_of(program),
        }
    }
}
