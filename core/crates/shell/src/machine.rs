//! The state of a running shell, and the bounds on it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_lang::effort;

use super::parser::{Parser, Unreadable};
use super::streams::{Input, Sinks};
use super::syntax::Command;
use super::variables::Variables;
use super::{Behaviour, Data, Dialect, Doubt, Ending, Process, Run, files};
use crate::ShellGap;
use crate::limits::{MAX_SHELL_BYTES, MAX_SHELL_COMMANDS};

const COMMAND_EFFORT: usize = 4;

/// Why a command did not simply return a status.
pub(super) enum Jump {
    End(Ending),
    /// Out of this many loops.
    Break(usize),
    Continue(usize),
    Return(i64),
    /// After a failed expansion bash gives up the line, where `sh` exits.
    AbandonLine,
}

impl From<ShellGap> for Jump {
    fn from(gap: ShellGap) -> Jump {
        Jump::End(Ending::Held(Doubt::Gap(gap)))
    }
}

pub(super) type Status = Result<i64, Jump>;

/// The text of a value on which the run's course depends.
pub(super) fn certain(data: &Data) -> Result<&str, Jump> {
    match &data.doubt {
        Some(doubt) => Err(Jump::End(Ending::Held(doubt.clone()))),
        None => Ok(&data.text),
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Options {
    pub exit_on_error: bool,
    pub pipe_fail: bool,
    pub no_unset: bool,
    pub no_glob: bool,
    /// The script was given with `-c`, and this is no subshell of it.
    pub is_inline: bool,
}

/// What a subshell may change without its parent seeing it.
#[derive(Clone, PartialEq)]
pub(super) struct Local {
    pub dialect: Dialect,
    pub variables: Variables,
    /// `$0`
    pub name: String,
    pub arguments: Vec<Data>,
    pub functions: BTreeMap<String, Rc<Command>>,
    pub options: Options,
    pub folder: String,
    pub sinks: Sinks,
    pub last_status: i64,
    /// The loops that a `break` can leave.
    pub loops: usize,
    /// Inside a condition, `set -e` does not apply.
    pub is_testing: bool,
    /// What `trap` has set to run as this shell exits.
    pub exit_trap: Option<String>,
    /// While that runs, the status that the shell is exiting with.
    pub exiting_with: Option<i64>,
}

impl Local {
    pub fn new(dialect: Dialect, variables: Variables, folder: String, sinks: Sinks) -> Local {
        Local {
            dialect,
            variables,
            name: String::new(),
            arguments: Vec::new(),
            functions: BTreeMap::new(),
            options: Options::default(),
            folder,
            sinks,
            last_status: 0,
            loops: 0,
            is_testing: false,
            exit_trap: None,
            exiting_with: None,
        }
    }
}

pub(super) struct Shell<'a> {
    pub process: &'a Process<'a>,
    /// What the image's `sh` is.
    pub sh: Dialect,
    pub local: Local,
    pub run: Run,
    pub stdin: Input,
    /// What the pipes and the `$( )` under way have been sent.
    pub captures: Vec<Data>,
    /// The status of the latest `$( )` in the command under way.
    pub substituted: Option<i64>,
    /// The fraction of a second by which the `sleep`s so far differ from the clock.
    pub overslept: f64,
    pub depth: usize,
    /// The second at which the `timeout` under way ends its command.
    pub deadline: Option<i64>,
    commands: usize,
    bytes: usize,
}

impl Shell<'_> {
    pub fn run(process: &Process, sh: Dialect) -> Run {
        let variables = Variables::exported(process.variables.clone());
        let mut shell = Shell {
            process,
            sh,
            local: Local::new(sh, variables, process.files.start().to_owned(), Sinks::default()),
            run: Run {
                ending: Ending::Never,
                seconds: 0,
                log: Vec::new(),
                stdout: Data::default(),
                files: process.files.clone(),
                last_program: None,
                assumed: BTreeSet::new(),
                syntax_error: None,
                work: 0,
            },
            stdin: Input::default(),
            captures: Vec::new(),
            substituted: None,
            overslept: 0.0,
            depth: 0,
            deadline: None,
            commands: 0,
            bytes: 0,
        };
        let given: usize = process.command.iter().chain(process.variables.values()).map(|data| data.text.len()).sum();
        // The folder is part of every path that is looked at.
        let given = given / 2 + shell.local.folder.len() * 256;
        let status = shell.spend(given).and_then(|()| shell.call(&process.command));
        shell.run.ending = exit_status(status).map_or_else(|ending| ending, Ending::Exit);
        shell.run.work = shell.commands / 3 + shell.bytes.min(MAX_SHELL_BYTES) / 256;
        shell.run
    }

    /// Counts text against its bound, so that a loop that doubles a variable ends.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Jump> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_SHELL_BYTES { Err(ShellGap::Bytes.into()) } else { Ok(()) }
    }

    pub fn count_command(&mut self) -> Result<(), Jump> {
        self.commands += 1;
        effort::count(COMMAND_EFFORT);
        if self.commands > MAX_SHELL_COMMANDS { Err(ShellGap::Commands.into()) } else { Ok(()) }
    }

    /// A command that would outlast its `timeout` does not end by itself.
    pub fn pass(&mut self, seconds: i64) -> Result<(), Jump> {
        self.run.seconds = self.run.seconds.saturating_add(seconds);
        let is_late = self.deadline.is_some_and(|deadline| self.run.seconds >= deadline);
        if is_late { Err(Jump::End(Ending::Never)) } else { Ok(()) }
    }

    pub fn is_bash(&self) -> bool {
        self.local.dialect == Dialect::Bash
    }

    pub fn path(&self, path: &str) -> String {
        files::resolve(&self.local.folder, path)
    }

    /// Reports an error after which `sh` exits with 2. Bash has an answer of its own to each, which we do not follow.
    pub fn fatal(&mut self, usage: &str, message: &str) -> Jump {
        if self.is_bash() {
            return ShellGap::Command(usage.to_owned()).into();
        }
        self.exit_with(&format!("sh: {message}"), 2)
    }

    pub fn exit_with(&mut self, message: &str, code: i64) -> Jump {
        self.complain(message, code).map_or_else(|jump| jump, |code| Jump::End(Ending::Exit(code)))
    }

    pub fn described(&self, program: &str) -> Option<Behaviour> {
        (self.process.programs)(program)
    }

    /// Runs a program that this shell does not know.
    pub fn other_program(&mut self, name: &str) -> Status {
        let described = self.described(name);
        if described.is_none() {
            self.run.assumed.insert(name.into());
            if self.process.serves {
                return Err(Jump::End(Ending::Never));
            }
        }
        let behaviour = described.unwrap_or_default();
        self.run.last_program = Some(name.into());
        self.run.files.admit_strangers();
        self.pass(behaviour.seconds.max(0))?;
        self.print(&behaviour.printed_by(name))?;
        Ok(behaviour.exit_code)
    }

    /// Runs the text of a script in this shell.
    pub fn script(&mut self, text: &str) -> Status {
        self.spend(text.len())?;
        let (mut parser, mut status) = (Parser::new(text, self.local.dialect), 0);
        loop {
            status = match parser.line() {
                Ok(None) => return Ok(status),
                Ok(Some(list)) => match self.list(&list) {
                    Err(Jump::AbandonLine) => 1,
                    status => status?,
                },
                Err(Unreadable::Beyond(gap)) => return Err(gap.into()),
                Err(Unreadable::Syntax(message)) => {
                    let jump = self.exit_with(&format!("sh: Syntax error: {message}"), 2);
                    self.run.syntax_error = Some(message);
                    return Err(jump);
                }
            };
            self.local.last_status = status;
        }
    }

    /// Runs `body` where neither its `exit` nor its variables reach the caller.
    pub fn subshell(&mut self, body: &mut dyn FnMut(&mut Self) -> Status) -> Status {
        let arguments = self.local.arguments.iter().map(|argument| argument.text.len() + 32).sum::<usize>();
        // Copying text is far cheaper than expanding it.
        self.spend((self.local.variables.bytes() + arguments) / 16 + self.local.functions.len())?;
        let saved = self.local.clone();
        self.local.options.is_inline = false;
        (self.local.exit_trap, self.local.exiting_with) = (None, None);
        let status = exit_status(body(self)).and_then(|code| self.run_exit_trap(code));
        self.local = saved;
        status.map_err(Jump::End)
    }

    /// The trap changes the shell's status only by exiting itself.
    fn run_exit_trap(&mut self, code: i64) -> Result<i64, Ending> {
        let Some(action) = self.local.exit_trap.take() else { return Ok(code) };
        (self.local.last_status, self.local.exiting_with, self.local.is_testing) = (code, Some(code), false);
        exit_status(self.script(&action).map(|_| code))
    }
}

/// The status with which a process ends, or why it does not.
fn exit_status(status: Status) -> Result<i64, Ending> {
    match status {
        Ok(code) | Err(Jump::End(Ending::Exit(code)) | Jump::Return(code)) => Ok(code),
        Err(Jump::Break(_) | Jump::Continue(_)) => Ok(0),
        Err(Jump::AbandonLine) => Ok(1),
        Err(Jump::End(ending)) => Err(ending),
    }
}
