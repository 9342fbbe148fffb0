//! The small `sh` that containers run. A run is worked out whole, at once: what it prints and when, how long it
//! takes and how it ends. Any other program is looked up in the world, or else assumed to succeed. Where the shell
//! itself cannot follow a script, the run is held there and says why.

mod arithmetic;
mod builtins;
mod files;
mod flow;
mod gap;
mod glob;
pub mod limits;
mod machine;
mod parser;
mod streams;
mod syntax;
#[cfg(test)]
mod tests;
mod variables;
mod words;

use std::collections::{BTreeMap, BTreeSet};

pub use files::{Files, Presence, resolve};
pub use gap::ShellGap;

/// Why a value, or the course of a run, is not known.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// Nobody has stated what this program prints.
    Output(String),
    Gap(ShellGap),
}

/// Text, part of which may be unknown. That holds a run only once something depends on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    pub text: String,
    pub doubt: Option<Doubt>,
}

impl Data {
    pub fn known(text: impl Into<String>) -> Self {
        Self { text: text.into(), doubt: None }
    }

    pub fn unknown(doubt: Doubt) -> Self {
        Self { text: String::new(), doubt: Some(doubt) }
    }

    pub fn output_of(program: &str) -> Self {
        Self::unknown(Doubt::Output(program.into()))
    }

    pub fn append(&mut self, more: &Data) {
        self.text.push_str(&more.text);
        if self.doubt.is_none() {
            self.doubt.clone_from(&more.doubt);
        }
    }
}

/// What the world says of one run of a program.
#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    pub seconds: i64,
    pub exit_code: i64,
    pub output: Option<String>,
}

impl Behaviour {
    fn printed_by(&self, program: &str) -> Data {
        match &self.output {
            Some(text) if text.is_empty() || text.ends_with('\n') => Data::known(text),
            Some(text) => Data::known(format!("{text}\n")),
            None => Data::output_of(program),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// BusyBox's, which is Alpine's `sh`.
    Ash,
    /// Debian's and Ubuntu's `sh`.
    Dash,
    Bash,
}

/// A container as it starts.
pub struct Process<'a> {
    pub command: Vec<Data>,
    pub variables: BTreeMap<String, Data>,
    /// Whether there may be more variables than these, as with `envFrom`.
    pub open_environment: bool,
    pub files: Files,
    /// The image's `sh`, if the image tells.
    pub sh: Option<Dialect>,
    /// Whether an unknown program is assumed to keep running, and not to succeed.
    pub serves: bool,
    /// Whether it is the container's process 1, which a signal from within does not end.
    pub is_first: bool,
    /// The seconds for which it has run. An endless loop is followed only until it has printed beyond them.
    pub elapsed: i64,
    /// The exit code that the container gets when its command names no program.
    pub cannot_start: i64,
    pub programs: &'a dyn Fn(&str) -> Option<Behaviour>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Exit(i64),
    /// What happens next is not known.
    Held(Doubt),
    /// It is known never to end.
    Never,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub ending: Ending,
    /// From the start to the ending.
    pub seconds: i64,
    /// Both streams, by the second in which they were written.
    pub log: Vec<(i64, String)>,
    pub stdout: Data,
    pub files: Files,
    /// The last program that ran outside this shell.
    pub last_program: Option<String>,
    /// The programs that ran although the world does not describe them.
    pub assumed: BTreeSet<String>,
    /// The mistake in the script that ended it.
    pub syntax_error: Option<String>,
    /// What working it out took, in the units of `MAX_WORK`.
    pub work: usize,
}

impl Run {
    /// Ends a run that the shell could not follow as the learner says that the rest of it goes.
    pub fn finish_as(&mut self, program: &str, rest: &Behaviour) {
        self.ending = Ending::Exit(rest.exit_code);
        self.seconds = self.seconds.saturating_add(rest.seconds);
        self.stdout = rest.printed_by(program);
        self.log.push((self.seconds, self.stdout.text.clone()));
        self.files.forget("");
        self.last_program = Some(program.to_owned());
    }
}

pub fn run(process: &Process) -> Run {
    match process.sh {
        Some(sh) => machine::Shell::run(process, sh),
        None => common_to(machine::Shell::run(process, Dialect::Ash), machine::Shell::run(process, Dialect::Dash)),
    }
}

/// What holds whichever of two shells an image has.
fn common_to(mut run: Run, other: Run) -> Run {
    let doubt = Doubt::Gap(ShellGap::WhichShell);
    run.work += other.work;
    if run.stdout != other.stdout {
        run.stdout.doubt = Some(doubt.clone());
    }
    run.files.doubt_differences(&other.files, &doubt);
    if (&run.ending, run.seconds) != (&other.ending, other.seconds) {
        run.seconds = run.seconds.min(other.seconds);
        let shared_lines = run.log.iter().zip(&other.log).take_while(|(ours, theirs)| ours == theirs).count();
        run.log.truncate(shared_lines);
        run.ending = Ending::Held(doubt);
    }
    run
}
