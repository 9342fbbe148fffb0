//! A running script: its tasks, their pipes and its clock.

mod command;
pub(crate) mod flow;
mod loops;
mod schedule;
pub(crate) mod streams;
pub(crate) mod task;
pub(crate) mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::{Behaviour, Data, Dialect, Doubt, Files, Gap, Host, TaskId};
use streams::Pipe;
use task::{Frame, Local, Reading, Task};
use variables::Variables;

pub(crate) use task::{Jump, Shell, Status, certain};

const MAIN: TaskId = 1;
/// The status of a command that Ctrl-C has ended.
const INTERRUPTED: i64 = 130;

/// How a process starts.
#[derive(Clone, Debug)]
pub struct Launch {
    /// With none, it is an interactive bash, which takes its lines from [`Machine::enter`].
    pub command: Option<Vec<Data>>,
    pub variables: BTreeMap<String, Data>,
    /// Whether there may be more variables than these.
    pub open_environment: bool,
    /// The image's `sh`.
    pub sh: Dialect,
    /// Whether an unknown program is assumed to keep running, and not to succeed.
    pub serves: bool,
    /// Whether it is its container's process 1, which a signal from within does not end.
    pub is_first: bool,
    /// The exit code that it gets when its command names no program.
    pub cannot_start: i64,
    /// The Unix time at which its clock shows 0.
    pub epoch: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Exit(i64),
    /// What happens next is not known.
    Held(Doubt),
}

/// What a process has done so far.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// Of an interactive shell, that of its last line.
    pub ending: Option<Ending>,
    /// Both streams. Only the end of a long one is kept.
    pub log: String,
    /// The bytes that have left the start of `log`.
    pub log_dropped: usize,
    pub stdout: Data,
    pub files: Files,
    /// The last program that ran outside this shell.
    pub last_program: Option<String>,
    /// The programs that ran although the world does not describe them.
    pub assumed: BTreeSet<String>,
    /// The programs that ran as the world describes them.
    pub described: BTreeSet<String>,
    /// The mistake in the script that ended it.
    pub syntax_error: Option<String>,
}

/// When a process that has not ended goes on by itself, in seconds of its own clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pause {
    pub wake: Option<i64>,
    /// Like `wake`, for a loop that is not expected to end.
    pub poll: Option<i64>,
    /// Whether such a loop runs the host's programs or looks at shared files. If not, only its log suffers from a delay.
    pub looks_outside: bool,
}

/// What the tasks share, apart from the [`Run`].
#[derive(Clone, Debug)]
pub(crate) struct System {
    pub launch: Rc<Launch>,
    pub tasks: BTreeMap<TaskId, Task>,
    /// The statuses that nobody has waited for yet.
    pub ended: BTreeMap<TaskId, i64>,
    pub pipes: BTreeMap<u32, Pipe>,
    pub last_id: u32,
    /// In milliseconds.
    pub clock: i64,
    /// The second that the host has reached. The clock catches up with it.
    pub now: i64,
    /// The commands and bytes of the clock's current second.
    pub commands: usize,
    pub bytes: usize,
    pub all_commands: usize,
    /// What [`Machine::take_work`] has yet to report.
    pub work: usize,
    /// How often the host's programs have started or answered.
    pub host_events: usize,
    /// The host could not run a program. It is asked again at each advance.
    pub was_refused: bool,
    /// How often it has read the time or drawn a random number.
    pub fresh_values: usize,
    /// What the world said of each name since the machine last could go back.
    pub consulted: BTreeMap<String, Option<Behaviour>>,
}

#[derive(Clone, Debug)]
pub struct Machine {
    pub run: Run,
    system: System,
    /// The machine as it was when it last dealt with others. What it did since can be done over.
    undo: Option<Rc<(Run, System)>>,
    entered: Option<Rc<str>>,
}

impl Machine {
    pub fn new(launch: Launch, files: Files) -> Machine {
        let dialect = if launch.command.is_some() { launch.sh } else { Dialect::Bash };
        let mut local = Local::new(dialect, Variables::exported(&launch.variables), files.start().to_owned());
        local.name = "bash".into();
        let stack = launch.command.iter().map(|words| Frame::Call { words: words.clone(), finds_functions: false });
        let main = Task { local, stack: stack.collect(), ancestors: Vec::new() };
        let system = System {
            launch: Rc::new(launch),
            tasks: BTreeMap::from([(MAIN, main)]),
            ended: BTreeMap::new(),
            pipes: BTreeMap::new(),
            last_id: MAIN,
            clock: 0,
            now: 0,
            commands: 0,
            bytes: 0,
            all_commands: 0,
            work: 0,
            host_events: 0,
            was_refused: false,
            fresh_values: 0,
            consulted: BTreeMap::new(),
        };
        Machine { run: Run { files, ..Run::default() }, system, undo: None, entered: None }
    }

    /// Runs as far as it gets by this second of its clock. If the world now says something else of a program that it
    /// has run, it goes back and runs that again.
    pub fn advance(&mut self, host: &mut dyn Host, now: i64) -> Pause {
        if self.is_outdated(|name| host.described(name))
            && let Some(undo) = &self.undo
        {
            let work = self.system.work;
            (self.run, self.system) = (**undo).clone();
            self.system.work = work;
        }
        self.system.now = now;
        if let Some(line) = self.entered.take() {
            self.begin_line(&line, host);
        }
        if self.undo.is_none() {
            self.commit();
        }
        self.schedule(host)
    }

    pub fn is_outdated(&self, described: impl Fn(&str) -> Option<Behaviour>) -> bool {
        self.system.was_refused || self.system.consulted.iter().any(|(name, said)| described(name) != *said)
    }

    /// Gives up going back before this moment, as when another process has changed its files.
    pub fn commit(&mut self) {
        if !self.system.is_interactive() {
            self.system.consulted.clear();
            self.undo = Some(Rc::new((self.run.clone(), self.system.clone())));
        }
    }

    /// What to ask about a doubt. To state a program's output is of use only while the machine can go back for it.
    pub fn question(&self, doubt: &Doubt) -> Doubt {
        match doubt {
            Doubt::Output(program) if !self.system.consulted.contains_key(program) => {
                Doubt::Gap(Gap::EarlierOutput(program.clone()))
            }
            doubt => doubt.clone(),
        }
    }

    /// The run, were the rest of a script that cannot be followed to go as the world says under the name `program`.
    pub fn finished_as(&self, program: &str, rest: &Behaviour) -> Run {
        let mut run = self.run.clone();
        run.ending = Some(Ending::Exit(rest.exit_code));
        run.stdout = rest.printed_by(program);
        run.log += &run.stdout.text;
        run.files.forget("");
        run.last_program = Some(program.to_owned());
        run
    }

    /// The second that its clock shows.
    pub fn seconds(&self) -> i64 {
        self.system.second()
    }

    /// What it has done since this was last asked, in bytes of text. A command counts as 64.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.system.work)
    }

    /// Whether this task still waits for one of the host's programs, and if so whether in the background.
    pub fn awaits(&self, task: TaskId) -> Option<bool> {
        let task = self.system.tasks.get(&task).filter(|task| matches!(task.stack.last(), Some(Frame::Await)))?;
        Some(task.local.job.is_some())
    }

    /// Gives an interactive shell a line for its next advance. Whatever it was still doing is then interrupted.
    pub fn enter(&mut self, line: &str) {
        self.entered = Some(line.into());
        (self.run.ending, self.run.syntax_error) = (None, None);
    }

    fn begin_line(&mut self, line: &str, host: &mut dyn Host) {
        self.interrupt(host);
        self.system.catch_up();
        (self.system.commands, self.system.bytes) = (0, 0);
        self.with_task(MAIN, host, |shell| shell.stack.push(Frame::script(line, Reading::Main)));
    }

    /// Ctrl-C. Background jobs go on.
    fn interrupt(&mut self, host: &mut dyn Host) {
        self.system.tasks.retain(|id, task| *id == MAIN || task.local.job.is_some());
        self.with_task(MAIN, host, |shell| {
            if !shell.stack.is_empty() {
                shell.unwind(Jump::Exit(INTERRUPTED));
            }
        });
    }

    /// Has an interactive shell's next advance end its line and its background jobs.
    pub fn end_all(&mut self) {
        self.system.tasks.retain(|id, _| *id == MAIN);
        if let Some(main) = self.system.tasks.get_mut(&MAIN).filter(|main| !main.stack.is_empty()) {
            main.stack.push(Frame::Exit(Some(INTERRUPTED)));
        }
    }

    /// Whether an interactive shell has the variables, functions, jobs and folder of another, and the same files outside
    /// one folder.
    pub fn has_session_of(&self, other: &Machine, ignored: &str) -> bool {
        let session = |machine: &Machine| {
            let mut files = machine.run.files.clone();
            files.put_absent(ignored);
            let local = machine.system.tasks.get(&MAIN).map(|main| main.local.clone());
            let jobs = machine.system.tasks.values().filter(|task| task.local.job.is_some()).count();
            let names = |local: &Local| Vec::from_iter(local.functions.keys().cloned());
            (
                files,
                jobs,
                local.map(|local| (names(&local), local.variables, local.aliases, local.options, local.folder)),
            )
        };
        session(self) == session(other)
    }

    /// Whether all that runs in the foreground is within a loop that is not expected to end.
    pub fn is_repeating(&self) -> bool {
        self.system.tasks.values().any(|task| task.local.is_repeating && task.local.job.is_none())
    }

    /// The main shell's working folder.
    pub fn folder(&self) -> &str {
        self.system.tasks.get(&MAIN).map_or("", |main| &main.local.folder)
    }
}

impl System {
    pub fn is_interactive(&self) -> bool {
        self.launch.command.is_none()
    }

    pub fn second(&self) -> i64 {
        to_second(self.clock)
    }

    pub fn new_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1).max(MAIN + 1);
        self.last_id
    }

    pub fn move_clock(&mut self, clock: i64) {
        if to_second(clock) > self.second() {
            (self.commands, self.bytes) = (0, 0);
        }
        self.clock = self.clock.max(clock);
    }

    /// What comes from the host happens in the host's second.
    pub fn catch_up(&mut self) {
        if self.second() < self.now {
            self.move_clock(self.now.saturating_mul(1000));
        }
    }

    /// Ends a task and all that it has started.
    pub fn kill(&mut self, id: TaskId) {
        self.tasks.retain(|other, task| *other != id && !task.ancestors.contains(&id));
    }
}

/// The host's clock counts whole seconds, and sees the nearest.
fn to_second(clock: i64) -> i64 {
    clock.saturating_add(500) / 1000
}
