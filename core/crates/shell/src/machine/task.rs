//! One thread of a script: what it has yet to do, and what it may change without its parent seeing it.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::loops::Loop;
use super::streams::Streams;
use super::variables::Variables;
use super::{Run, System};
use crate::syntax::{Command, List, Pipeline};
use crate::tools::Filtering;
use crate::{Behaviour, Data, Dialect, Doubt, Gap, Host, TaskId, files, limits};

/// What a command counts as in the work that a machine reports.
const COMMAND_AS_BYTES: usize = 64;
const COMMAND_EFFORT: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub local: Local,
    /// What is left to do, the next thing last.
    pub stack: Vec<Frame>,
    pub ancestors: Vec<TaskId>,
}

/// A command that goes on once it has its words and its input.
pub(crate) type WithInput = fn(&mut Shell, &[Data], Data) -> Status;

#[derive(Clone, Debug)]
pub(crate) enum Frame {
    /// Reads and runs the line at `offset`, and so on.
    Script {
        text: Rc<str>,
        offset: usize,
        reading: Reading,
    },
    List {
        list: List,
        next: usize,
    },
    Chain {
        pipelines: Rc<[Pipeline]>,
        next: usize,
    },
    /// Turns the status around, for `!`.
    Negate,
    /// Applies `set -e` to the status.
    ExitIfFailed,
    /// `outputs` are those of the `$( )` in it that have run.
    Command {
        command: Rc<Command>,
        outputs: Vec<Output>,
    },
    /// Waits for a `$( )`, for the `Command` below it.
    Capture {
        child: TaskId,
        pipe: u32,
    },
    Call {
        words: Vec<Data>,
        finds_functions: bool,
    },
    /// Has run the condition of this branch.
    If {
        branches: Rc<[(List, List)]>,
        otherwise: List,
        tested: usize,
    },
    Loop(Box<Loop>),
    /// Waits for the parts of a pipeline, a subshell or background jobs.
    Join(Vec<TaskId>),
    Timeout {
        child: TaskId,
        deadline: i64,
    },
    /// Until this millisecond, or for ever.
    Sleep(Option<i64>),
    /// Prints, and gives a status.
    Finish(Data, i64),
    /// Reads a line, or all of the input.
    Input {
        words: Vec<Data>,
        is_one_line: bool,
        then: WithInput,
    },
    Filter(Box<Filtering>),
    /// Waits for one of the host's programs.
    Await,
    /// Ends the shell, with this status or else the last.
    Exit(Option<i64>),
    /// Is done even when a jump passes it.
    Undo(Undo),
}

#[derive(Clone, Debug)]
pub(crate) enum Undo {
    Streams(Streams),
    Testing(bool),
    Scope,
    Function { arguments: Vec<Data>, loops: usize },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    Main,
    Evaluated,
    Sourced,
}

/// The status and the text of a `$( )`.
pub(crate) type Output = (i64, Data);

impl Frame {
    pub fn script(text: &str, reading: Reading) -> Frame {
        Frame::Script { text: text.into(), offset: 0, reading }
    }

    pub fn list(list: &List) -> Frame {
        Frame::List { list: list.clone(), next: 0 }
    }

    pub fn command(command: &Rc<Command>) -> Frame {
        Frame::Command { command: command.clone(), outputs: Vec::new() }
    }
}

impl Task {
    /// The millisecond at which it goes on, whatever else happens.
    pub fn alarm(&self) -> Option<i64> {
        match self.stack.last()? {
            Frame::Sleep(until) => *until,
            Frame::Timeout { deadline, .. } => Some(*deadline),
            _ => None,
        }
    }

    pub fn repeats_looking_outside(&self) -> bool {
        self.stack.iter().any(|frame| matches!(frame, Frame::Loop(state) if state.repeats_looking_outside()))
    }
}

/// Why a step did not simply give a status.
pub(crate) enum Jump {
    /// Its frame is back on the stack, and cannot go on yet.
    Wait,
    /// It has succeeded, and others get their turn before it goes on.
    Yield,
    Hold(Doubt),
    Exit(i64),
    /// Out of this many loops.
    Break(usize),
    Continue(usize),
    Return(i64),
    /// After a failed expansion bash gives up the line, where `sh` exits.
    AbandonLine,
    /// An expansion needs the output of these commands.
    Substitute(List),
}

impl From<Gap> for Jump {
    fn from(gap: Gap) -> Jump {
        Jump::Hold(Doubt::Gap(gap))
    }
}

pub(crate) type Status = Result<i64, Jump>;

/// The text of a value on which the run's course depends.
pub(crate) fn certain(data: &Data) -> Result<&str, Jump> {
    match &data.doubt {
        Some(doubt) => Err(Jump::Hold(doubt.clone())),
        None => Ok(&data.text),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Options {
    pub exit_on_error: bool,
    pub pipe_fail: bool,
    pub no_unset: bool,
    pub no_glob: bool,
    pub trace: bool,
    pub exports_all: bool,
    /// The script was given with `-c`, and this is no subshell of it.
    pub is_inline: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub dialect: Dialect,
    pub variables: Variables,
    /// `$0`
    pub name: String,
    pub arguments: Vec<Data>,
    pub functions: Rc<BTreeMap<String, Rc<Command>>>,
    pub aliases: Rc<BTreeMap<String, String>>,
    pub read_only: Vec<String>,
    pub options: Options,
    pub folder: String,
    pub streams: Streams,
    pub last_status: i64,
    /// The loops that a `break` can leave.
    pub loops: usize,
    /// Inside a condition, `set -e` does not apply.
    pub is_testing: bool,
    /// Inside a loop that is not expected to end.
    pub is_repeating: bool,
    /// What `trap` has set to run as this shell exits.
    pub exit_trap: Option<String>,
    /// While that runs, the status that the shell is exiting with.
    pub exiting_with: Option<i64>,
    /// The background job that it is part of.
    pub job: Option<TaskId>,
    /// The background jobs that it has started, each with the number that `%1` names.
    pub jobs: Vec<(usize, TaskId)>,
}

impl Local {
    pub fn new(dialect: Dialect, variables: Variables, folder: String) -> Local {
        Local {
            dialect,
            variables,
            name: String::new(),
            arguments: Vec::new(),
            functions: Rc::default(),
            aliases: Rc::default(),
            read_only: Vec::new(),
            options: Options::default(),
            folder,
            streams: Streams::default(),
            last_status: 0,
            loops: 0,
            is_testing: false,
            is_repeating: false,
            exit_trap: None,
            exiting_with: None,
            job: None,
            jobs: Vec::new(),
        }
    }

    /// What a subshell starts with.
    pub fn forked(&self) -> Local {
        let options = Options { is_inline: false, ..self.options };
        Local { options, exit_trap: None, exiting_with: None, jobs: Vec::new(), ..self.clone() }
    }

    /// What another program starts with.
    pub fn inherited(&self, dialect: Dialect) -> Local {
        let fresh = Local::new(dialect, self.variables.inherited(), self.folder.clone());
        Local { streams: self.streams.clone(), is_repeating: self.is_repeating, job: self.job, ..fresh }
    }
}

/// The `$( )` of the command that is being expanded.
#[derive(Default)]
pub(crate) struct Outputs {
    /// Those that have run, and that the expansion has not reached again.
    pub left: VecDeque<Output>,
    pub last_status: Option<i64>,
}

/// A task during its turn.
pub(crate) struct Shell<'a> {
    pub run: &'a mut Run,
    pub system: &'a mut System,
    pub host: &'a mut dyn Host,
    pub id: TaskId,
    pub local: Local,
    pub stack: Vec<Frame>,
    pub ancestors: Vec<TaskId>,
    pub outputs: Outputs,
}

impl Shell<'_> {
    /// Goes on with a frame, and leaves the status as it is.
    pub fn then(&mut self, frame: Frame) -> Status {
        // A block, a call or a loop is a handful of frames.
        if self.stack.len() >= limits::MAX_SHELL_DEPTH * 8 {
            return Err(Gap::Depth.into());
        }
        self.stack.push(frame);
        Ok(self.local.last_status)
    }

    pub fn wait(&mut self, frame: Frame) -> Status {
        self.stack.push(frame);
        Err(Jump::Wait)
    }

    pub fn spawn(&mut self, local: Local, frame: Frame) -> Result<TaskId, Jump> {
        if self.ancestors.len() >= limits::MAX_SHELL_DEPTH || self.system.tasks.len() >= limits::SHELL_TASKS {
            return Err(Gap::Depth.into());
        }
        self.spend(local.arguments.iter().map(|argument| argument.text.len() / 16 + 2).sum())?;
        let id = self.system.new_id();
        let ancestors = [&self.ancestors[..], &[self.id]].concat();
        self.system.tasks.insert(id, Task { local, stack: vec![frame], ancestors });
        Ok(id)
    }

    /// Runs a frame in a task of its own, and waits for that.
    pub fn run_apart(&mut self, local: Local, frame: Frame) -> Status {
        let child = self.spawn(local, frame)?;
        self.then(Frame::Join(vec![child]))
    }

    /// Counts text against its bound, so that a loop that doubles a variable ends.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Jump> {
        self.system.bytes = self.system.bytes.saturating_add(bytes);
        self.system.work = self.system.work.saturating_add(bytes.min(limits::MAX_SHELL_BYTES) / 4);
        if self.system.bytes > limits::MAX_SHELL_BYTES { Err(Gap::Bytes.into()) } else { Ok(()) }
    }

    pub fn count_commands(&mut self, count: usize) -> Result<(), Jump> {
        sai_lang::effort::count(count * COMMAND_EFFORT);
        self.system.commands += count;
        self.system.all_commands += count;
        self.system.work = self.system.work.saturating_add(count * COMMAND_AS_BYTES);
        if self.system.commands > limits::MAX_SHELL_COMMANDS { Err(Gap::Commands.into()) } else { Ok(()) }
    }

    pub fn is_bash(&self) -> bool {
        self.local.dialect == Dialect::Bash
    }

    pub fn path(&self, path: &str) -> String {
        files::resolve(&self.local.folder, path)
    }

    /// An error line of the shell's own.
    pub fn own_error(&mut self, message: &str, status: i64) -> Status {
        self.complain(&format!("{}: {message}", if self.is_bash() { "bash" } else { "sh" }), status)
    }

    /// Reports an error after which `sh` exits with 2. Bash has an answer of its own to each, which we do not follow.
    pub fn fatal(&mut self, usage: &str, message: &str) -> Jump {
        if self.is_bash() { Gap::Command(usage.to_owned()).into() } else { self.exit_with(message, 2) }
    }

    pub fn exit_with(&mut self, message: &str, code: i64) -> Jump {
        self.own_error(message, code).map_or_else(|jump| jump, Jump::Exit)
    }

    /// Asks the world, and notes what it said.
    pub fn described(&mut self, program: &str) -> Option<Behaviour> {
        let said = self.host.described(program);
        if !self.system.is_interactive() && !self.system.consulted.contains_key(program) {
            self.system.consulted.insert(program.to_owned(), said.clone());
        }
        self.run.described.extend(said.is_some().then(|| program.to_owned()));
        said
    }
}
