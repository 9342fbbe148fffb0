//! Walks a script, keeping the clock, the variables and the files.

use super::syntax::{Body, Chain, Command, List, Pipeline, Redirect};
use super::{Behaviour, Data, Ending, Process, Run, parser};
use crate::limits::{MAX_SHELL_BYTES, MAX_SHELL_COMMANDS, MAX_SHELL_DEPTH};
use std::collections::{BTreeMap, BTreeSet};

/// Why a command did not simply return a status.
pub(super) enum Jump {
    End(Ending),
    Break,
    Continue,
}

pub(super) type Status = Result<i64, Jump>;

#[derive(Clone)]
pub(super) enum Sink {
    Stdout,
    Stderr,
    File(String),
    /// The pipe or `$( )` at this index of `captures`.
    Capture(usize),
}

/// What a subshell may change without its parent seeing it.
#[derive(Clone)]
pub(super) struct Local {
    pub variables: BTreeMap<String, Data>,
    pub exit_on_error: bool,
    pub pipe_fail: bool,
}

pub(super) struct Shell<'a> {
    pub local: Local,
    pub run: Run,
    pub stdin: Data,
    pub last_status: i64,
    pub open_environment: bool,
    pub mounts: Vec<String>,
    /// Where streams 1 and 2 go.
    sinks: (Sink, Sink),
    captures: Vec<Data>,
    programs: &'a dyn Fn(&str) -> Option<Behaviour>,
    /// Inside a condition, `set -e` does not apply.
    testing: bool,
    depth: usize,
    commands: usize,
    bytes: usize,
}

impl Shell<'_> {
    pub fn run(process: Process) -> Run {
        let mut shell = Shell {
            local: Local { variables: process.variables, exit_on_error: false, pipe_fail: false },
            run: Run {
                ending: Ending::Never,
                seconds: 0,
                log: Vec::new(),
                stdout: Data::default(),
                files: process.files,
                programs: Vec::new(),
                assumed: BTreeSet::new(),
            },
            stdin: Data::default(),
            last_status: 0,
            open_environment: process.open_environment,
            mounts: process.mounts,
            sinks: (Sink::Stdout, Sink::Stderr),
            captures: Vec::new(),
            programs: process.programs,
            testing: false,
            depth: 0,
            commands: 0,
            bytes: 0,
        };
        let words: Vec<Data> = process.command.into_iter().map(Data::known).collect();
        shell.run.ending = match shell.call(&words) {
            Ok(code) => Ending::Exit(code),
            Err(Jump::End(ending)) => ending,
            Err(Jump::Break | Jump::Continue) => Ending::Exit(0),
        };
        shell.run
    }

    /// Counts text against the budget, so that a loop that doubles a variable ends.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Jump> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_SHELL_BYTES { Err(Jump::End(Ending::Never)) } else { Ok(()) }
    }

    pub fn print(&mut self, data: &Data) -> Status {
        self.write(self.sinks.0.clone(), data)
    }

    /// Prints an error line and returns `status`.
    pub fn complain(&mut self, message: &str, status: i64) -> Status {
        self.write(self.sinks.1.clone(), &Data::known(format!("{message}\n"))).map(|_| status)
    }

    pub fn write(&mut self, sink: Sink, data: &Data) -> Status {
        self.spend(data.text.len())?;
        match &sink {
            Sink::File(path) if path == "/dev/null" => {}
            Sink::File(path) => self.run.files.entry(path.clone()).or_default().append(data),
            Sink::Capture(index) => self.captures.iter_mut().skip(*index).take(1).for_each(|into| into.append(data)),
            Sink::Stdout | Sink::Stderr => {
                if matches!(sink, Sink::Stdout) {
                    self.run.stdout.append(data);
                }
                if !data.text.is_empty() {
                    self.run.log.push((self.run.seconds, data.text.clone()));
                }
            }
        }
        Ok(0)
    }

    pub fn open(&mut self, path: String, append: bool) -> Sink {
        match path.as_str() {
            "/dev/stdout" => return self.sinks.0.clone(),
            "/dev/stderr" => return self.sinks.1.clone(),
            _ => {}
        }
        let file = self.run.files.entry(path.clone()).or_default();
        if !append {
            *file = Data::default();
        }
        Sink::File(path)
    }

    /// Runs a program that this shell does not know.
    pub fn other_program(&mut self, name: &str) -> Status {
        let behaviour = (self.programs)(name).unwrap_or_else(|| {
            self.run.assumed.insert(name.into());
            Behaviour::default()
        });
        self.run.programs.retain(|earlier| earlier != name);
        self.run.programs.push(name.into());
        self.run.seconds = self.run.seconds.saturating_add(behaviour.seconds.max(0));
        self.print(&match behaviour.output {
            Some(text) if text.is_empty() || text.ends_with('\n') => Data::known(text),
            Some(text) => Data::known(text + "\n"),
            None => Data::unknown(name),
        })?;
        Ok(behaviour.exit_code)
    }

    /// An unknown value, or what the world states for it under its source's name (such as `$RANDOM`).
    pub fn stated(&self, value: Data) -> Data {
        let source = value.unknown_from.as_deref();
        source.and_then(|name| (self.programs)(name)?.output).map_or(value.clone(), Data::known)
    }

    /// Runs the text of a script under the shell called `name`.
    pub fn script(&mut self, name: &str, text: &str) -> Status {
        self.spend(text.len())?;
        match parser::parse(text) {
            Some(list) => self.list(&list),
            None => self.other_program(name),
        }
    }

    /// Runs `body` where neither its `exit` nor its variables reach the caller.
    pub fn subshell(&mut self, body: &mut dyn FnMut(&mut Self) -> Status) -> Status {
        let saved = self.local.clone();
        self.spend(saved.variables.values().map(|value| value.text.len() + 1).sum())?;
        let status = body(self);
        self.local = saved;
        match status {
            Err(Jump::End(Ending::Exit(code))) => Ok(code),
            Err(Jump::Break | Jump::Continue) => Ok(0),
            other => other,
        }
    }

    /// Runs `body` in a subshell and returns what it printed.
    pub fn capture(&mut self, body: &mut dyn FnMut(&mut Self) -> Status) -> Result<(i64, Data), Jump> {
        let saved = std::mem::replace(&mut self.sinks.0, Sink::Capture(self.captures.len()));
        self.captures.push(Data::default());
        let status = self.subshell(body);
        self.sinks.0 = saved;
        let printed = self.captures.pop().unwrap_or_default();
        Ok((status?, printed))
    }

    pub fn list(&mut self, list: &List) -> Status {
        if self.depth >= MAX_SHELL_DEPTH {
            return Err(Jump::End(Ending::Never));
        }
        self.depth += 1;
        let status = list.iter().try_fold(0, |_, chain| self.chain(chain));
        self.depth -= 1;
        status
    }

    fn testing(&mut self, body: &mut dyn FnMut(&mut Self) -> Status) -> Status {
        let saved = std::mem::replace(&mut self.testing, true);
        let status = body(self);
        self.testing = saved;
        status
    }

    fn chain(&mut self, Chain(pipelines): &Chain) -> Status {
        for (index, pipeline) in pipelines.iter().enumerate() {
            if pipeline.after_success.is_some_and(|wanted| wanted != (self.last_status == 0)) {
                continue;
            }
            if index + 1 < pipelines.len() || pipeline.negated {
                self.last_status = self.testing(&mut |shell| shell.pipeline(pipeline))?;
                continue;
            }
            self.last_status = self.pipeline(pipeline)?;
            // A compound command has already applied `set -e` to whatever in it deserved that.
            let compound = matches!(pipeline.commands.as_slice(), [only]
                if !matches!(only.body, Body::Simple { .. } | Body::Subshell(_)));
            if self.last_status != 0 && self.local.exit_on_error && !self.testing && !compound {
                return Err(Jump::End(Ending::Exit(self.last_status)));
            }
        }
        Ok(self.last_status)
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> Status {
        let Some((last, earlier)) = pipeline.commands.split_last() else { return Ok(0) };
        let mut failure = 0;
        for command in earlier {
            let (status, printed) = self.capture(&mut |shell| shell.command(command))?;
            self.stdin = printed;
            if status != 0 && self.local.pipe_fail {
                failure = status;
            }
        }
        let status = if earlier.is_empty() {
            self.command(last)?
        } else {
            let status = self.subshell(&mut |shell| shell.command(last))?;
            self.stdin = Data::default();
            if status == 0 { failure } else { status }
        };
        Ok(if pipeline.negated { i64::from(status == 0) } else { status })
    }

    fn command(&mut self, command: &Command) -> Status {
        self.count_command()?;
        let saved = self.sinks.clone();
        let status = self.redirected(command);
        self.sinks = saved;
        status
    }

    fn count_command(&mut self) -> Result<(), Jump> {
        self.commands += 1;
        if self.commands > MAX_SHELL_COMMANDS { Err(Jump::End(Ending::Never)) } else { Ok(()) }
    }

    fn redirected(&mut self, command: &Command) -> Status {
        for redirect in &command.redirects {
            let (stream, sink) = match redirect {
                Redirect::Copy { stream, from: 1 } => (stream, self.sinks.0.clone()),
                Redirect::Copy { stream, .. } => (stream, self.sinks.1.clone()),
                Redirect::Write { stream, path, append } => {
                    let path = self.joined(path)?.text;
                    (stream, self.open(path, *append))
                }
                Redirect::Read(path) => {
                    let path = self.joined(path)?.text;
                    self.stdin =
                        self.run.files.get(&path).cloned().unwrap_or_else(|| self.stated(Data::unknown("cat")));
                    continue;
                }
            };
            *(if *stream == 1 { &mut self.sinks.0 } else { &mut self.sinks.1 }) = sink;
        }
        self.body(&command.body)
    }

    fn body(&mut self, body: &Body) -> Status {
        match body {
            Body::Group(list) => self.list(list),
            Body::Subshell(list) => self.subshell(&mut |shell| shell.list(list)),
            Body::Simple { assignments, words } => {
                let words = self.fields(words)?;
                let assign = |shell: &mut Self| {
                    let mut status = 0;
                    for (name, word) in assignments {
                        let value = shell.joined(word)?;
                        shell.local.variables.insert(name.clone(), value);
                        if super::words::runs_a_command(word) {
                            status = shell.last_status;
                        }
                    }
                    Ok(status)
                };
                match (words.is_empty(), assignments.is_empty()) {
                    (true, _) => assign(self),
                    (false, true) => self.call(&words),
                    (false, false) => self.subshell(&mut |shell| assign(shell).and_then(|_| shell.call(&words))),
                }
            }
            Body::If { branches, otherwise } => {
                for (condition, then) in branches {
                    if self.testing(&mut |shell| shell.list(condition))? == 0 {
                        return self.list(then);
                    }
                }
                self.list(otherwise)
            }
            Body::For { name, items, body } => {
                let mut items = self.fields(items)?.into_iter();
                self.repeat(body, &mut |shell| {
                    let Some(item) = items.next() else { return Ok(false) };
                    super::words::certain(&item)?;
                    shell.local.variables.insert(name.clone(), item);
                    Ok(true)
                })
            }
            Body::While { condition, until, body } => {
                self.repeat(body, &mut |shell| Ok((shell.testing(&mut |shell| shell.list(condition))? == 0) != *until))
            }
        }
    }

    fn repeat(&mut self, body: &List, again: &mut dyn FnMut(&mut Self) -> Result<bool, Jump>) -> Status {
        let mut status = 0;
        while again(self)? {
            self.count_command()?;
            status = match self.list(body) {
                Err(Jump::Break) => return Ok(0),
                Err(Jump::Continue) => 0,
                other => other?,
            };
        }
        Ok(status)
    }
}
