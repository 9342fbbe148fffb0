//! Where a command reads from and writes to: redirections, pipes and the container's log.

use super::machine::{Jump, Shell, Status};
use super::syntax::{Redirect, Stream};
use super::{Data, Dialect, Doubt, Presence};
use crate::ShellGap;

#[derive(Clone, PartialEq)]
pub(super) enum Sink {
    Stdout,
    Stderr,
    Nowhere,
    File(String),
    /// The pipe or `$( )` at this index of `captures`.
    Capture(usize),
}

#[derive(Clone, PartialEq)]
pub(super) struct Sinks {
    pub out: Sink,
    error: Sink,
}

impl Default for Sinks {
    fn default() -> Sinks {
        Sinks { out: Sink::Stdout, error: Sink::Stderr }
    }
}

impl Sinks {
    fn of(&mut self, stream: Stream) -> &mut Sink {
        if stream == Stream::Out { &mut self.out } else { &mut self.error }
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Input {
    data: Data,
    consumed: usize,
}

impl Input {
    pub fn of(data: Data) -> Input {
        Input { data, consumed: 0 }
    }

    pub fn take_all(&mut self) -> Data {
        let Input { mut data, consumed } = std::mem::take(self);
        data.text.drain(..consumed);
        data
    }

    /// The next line with its newline, if it has one.
    pub fn take_line(&mut self) -> Data {
        let line = self.data.text[self.consumed..].split_inclusive('\n').next().unwrap_or_default();
        self.consumed += line.len();
        Data { text: line.to_owned(), doubt: self.data.doubt.clone() }
    }
}

impl Shell<'_> {
    pub fn print(&mut self, data: &Data) -> Status {
        self.write(&self.local.sinks.out.clone(), data)
    }

    /// Prints an error line and returns `status`.
    pub fn complain(&mut self, message: &str, status: i64) -> Status {
        self.write(&self.local.sinks.error.clone(), &Data::known(format!("{message}\n"))).map(|_| status)
    }

    pub fn write(&mut self, sink: &Sink, data: &Data) -> Status {
        self.spend(data.text.len())?;
        match sink {
            Sink::Nowhere => {}
            Sink::File(path) => self.run.files.file(path).append(data),
            Sink::Capture(index) => self.captures.iter_mut().skip(*index).take(1).for_each(|into| into.append(data)),
            Sink::Stdout | Sink::Stderr => {
                if *sink == Sink::Stdout {
                    self.run.stdout.append(data);
                }
                if !data.text.is_empty() {
                    self.run.log.push((self.run.seconds, data.text.clone()));
                }
            }
        }
        Ok(0)
    }

    /// Opens a file for writing, or gives `None` if that fails.
    pub fn open(&mut self, name: &Data, append: bool) -> Option<Sink> {
        if name.doubt.is_some() {
            self.run.files.admit_strangers();
            return Some(Sink::Nowhere);
        }
        let path = self.path(&name.text);
        match path.as_str() {
            "/dev/null" => return Some(Sink::Nowhere),
            "/dev/stdout" => return Some(self.local.sinks.out.clone()),
            "/dev/stderr" => return Some(self.local.sinks.error.clone()),
            _ if !self.run.files.is_writable(&path) => return None,
            _ => {}
        }
        let is_unknown = self.run.files.at(&path) == Presence::Unknown;
        let file = self.run.files.file(&path);
        if !append {
            *file = Data::default();
        } else if is_unknown {
            *file = Data::unknown(Doubt::Gap(ShellGap::File(name.text.clone())));
        }
        Some(Sink::File(path))
    }

    /// Runs `body` in a subshell and returns what it printed.
    pub fn capture(&mut self, body: &mut dyn FnMut(&mut Self) -> Status) -> Result<(i64, Data), Jump> {
        let sink = Sink::Capture(self.captures.len());
        self.captures.push(Data::default());
        let status = self.subshell(&mut |shell| {
            shell.local.sinks.out = sink.clone();
            body(shell)
        });
        let printed = self.captures.pop().unwrap_or_default();
        Ok((status?, printed))
    }

    /// Applies redirections. A failed one is reported, and gives the command's status.
    pub fn redirect(&mut self, redirects: &[Redirect]) -> Result<Option<i64>, Jump> {
        for redirect in redirects {
            if let Some(failure) = self.apply(redirect)? {
                let status = if self.local.dialect == Dialect::Dash { 2 } else { 1 };
                return self.complain(&format!("sh: {failure}"), status).map(Some);
            }
        }
        Ok(None)
    }

    fn apply(&mut self, redirect: &Redirect) -> Result<Option<String>, Jump> {
        match redirect {
            Redirect::Copy { stream, from } => *self.local.sinks.of(*stream) = self.local.sinks.of(*from).clone(),
            Redirect::Write { stream, path, append } => {
                let name = self.joined(path)?;
                let Some(sink) = self.open(&name, *append) else {
                    return Ok(Some(format!("can't create {}: nonexistent directory", name.text)));
                };
                *self.local.sinks.of(*stream) = sink;
            }
            Redirect::HereDocument(text) => {
                let text = text.get().map(|word| self.joined(word)).transpose()?;
                self.stdin = Input::of(text.unwrap_or_default());
            }
            Redirect::Read(path) => {
                let name = self.joined(path)?;
                let Some(data) = self.read_file(&name)? else {
                    return Ok(Some(format!("can't open {}: no such file", name.text)));
                };
                self.stdin = Input::of(data);
            }
        }
        Ok(None)
    }

    /// What a file holds, or `None` if there is none. Reading one that is not known counts as a run of `cat`.
    pub fn read_file(&mut self, name: &Data) -> Result<Option<Data>, Jump> {
        let path = self.path(&name.text);
        let data = match self.run.files.at(&path) {
            _ if name.doubt.is_some() => self.foreign_file(),
            _ if path == "/dev/null" => Some(Data::default()),
            _ if path == "/dev/stdin" => Some(self.stdin.take_all()),
            Presence::File(data) => Some(data.clone()),
            Presence::Absent | Presence::Folder => None,
            // What a volume holds is up to the cluster, and not to a program that we could assume.
            Presence::Unknown if self.run.files.is_mounted(&path) && self.described("cat").is_none() => {
                return Err(Jump::End(super::Ending::Held(Doubt::Output("cat".into()))));
            }
            Presence::Unknown => self.foreign_file(),
        };
        self.spend(data.as_ref().map_or(0, |data| data.text.len() / 16))?;
        Ok(data)
    }

    fn foreign_file(&mut self) -> Option<Data> {
        let Some(cat) = self.described("cat") else {
            self.run.assumed.insert("cat".into());
            return Some(Data::output_of("cat"));
        };
        (cat.exit_code == 0).then(|| cat.printed_by("cat"))
    }
}
