//! Where a command reads from and writes to: redirections, pipes and the log.

use super::task::{Frame, Task, Undo};
use super::{Jump, Shell, Status, System};
use crate::syntax::{Redirect, STDERR, STDIN, STDOUT, Stream, Target};
use crate::{Data, Dialect, Doubt, Gap, Presence, limits};

/// The status of a command that wrote to a pipe which nobody reads.
const BROKEN_PIPE: i64 = 141;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Descriptor {
    Null,
    Stdout,
    Stderr,
    File(String),
    Into(u32),
    From(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Streams(Vec<Descriptor>);

impl Default for Streams {
    fn default() -> Streams {
        Streams(vec![Descriptor::Null, Descriptor::Stdout, Descriptor::Stderr])
    }
}

impl Streams {
    pub fn get(&self, stream: Stream) -> Descriptor {
        self.0.get(usize::from(stream)).cloned().unwrap_or(Descriptor::Null)
    }

    pub fn set(&mut self, stream: Stream, descriptor: Descriptor) {
        let index = usize::from(stream);
        self.0.resize(self.0.len().max(index + 1), Descriptor::Null);
        self.0[index] = descriptor;
    }

    pub fn has_pipe_out(&self) -> bool {
        matches!(self.get(STDOUT), Descriptor::Into(_))
    }
}

/// A here-document, and a file that is being read, are pipes that nobody writes to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pipe {
    data: Data,
    /// Where the unread text begins.
    position: usize,
    /// All that was ever read.
    read: usize,
}

impl Task {
    fn holds(&self, descriptor: &Descriptor) -> bool {
        let has = |streams: &Streams| streams.0.contains(descriptor);
        has(&self.local.streams)
            || self.stack.iter().any(|frame| match frame {
                Frame::Undo(Undo::Streams(streams)) => has(streams),
                Frame::Capture { pipe, .. } => *descriptor == Descriptor::From(*pipe),
                _ => false,
            })
    }
}

impl System {
    pub fn new_pipe(&mut self, data: Data) -> u32 {
        let id = self.new_id();
        self.pipes.insert(id, Pipe { data, ..Pipe::default() });
        id
    }

    pub fn has_writer(&self, pipe: u32) -> bool {
        self.tasks.values().any(|task| task.holds(&Descriptor::Into(pipe)))
    }

    pub fn drop_unused_pipes(&mut self) {
        let tasks = &self.tasks;
        self.pipes.retain(|pipe, _| tasks.values().any(|task| task.holds(&Descriptor::From(*pipe))));
    }

    pub fn drain(&mut self, pipe: u32) -> Data {
        self.pipes.remove(&pipe).map(|pipe| pipe.data).unwrap_or_default()
    }
}

impl Shell<'_> {
    pub fn print(&mut self, data: &Data) -> Status {
        self.write(&self.local.streams.get(STDOUT), data)
    }

    pub fn print_text(&mut self, text: impl Into<String>) -> Status {
        self.print(&Data::known(text))
    }

    pub fn print_errors(&mut self, text: impl Into<String>) -> Status {
        self.write(&self.local.streams.get(STDERR), &Data::known(text))
    }

    /// Prints an error line and returns `status`.
    pub fn complain(&mut self, message: &str, status: i64) -> Status {
        self.print_errors(format!("{message}\n")).map(|_| status)
    }

    pub fn write(&mut self, descriptor: &Descriptor, data: &Data) -> Status {
        if *data == Data::default() {
            return Ok(0);
        }
        self.spend(data.text.len())?;
        match descriptor {
            Descriptor::Null | Descriptor::From(_) => {}
            Descriptor::File(path) => {
                let has_room = self.run.files.bytes() + data.text.len() <= limits::MAX_SHELL_BYTES;
                let file = self.run.files.file(path);
                if !has_room || file.text.len() + data.text.len() > limits::SHELL_FILE_BYTES {
                    return Err(Gap::Bytes.into());
                }
                file.append(data);
            }
            Descriptor::Into(pipe) => {
                let pipe = self.system.pipes.get_mut(pipe).ok_or(Jump::Exit(BROKEN_PIPE))?;
                if pipe.data.text.len() > limits::MAX_SHELL_BYTES {
                    return Err(Gap::Bytes.into());
                }
                pipe.data.append(data);
            }
            Descriptor::Stdout | Descriptor::Stderr => self.log(data, *descriptor == Descriptor::Stdout),
        }
        Ok(0)
    }

    fn log(&mut self, data: &Data, is_stdout: bool) {
        let run = &mut *self.run;
        if is_stdout && !self.system.is_interactive() {
            let fits = run.stdout.text.len() + data.text.len() <= limits::SHELL_FILE_BYTES;
            run.stdout.append(&if fits { data.clone() } else { Data::unknown(Doubt::Gap(Gap::Bytes)) });
        }
        run.log += &data.text;
        if run.log.len() > 2 * limits::SHELL_LOG_BYTES && !self.system.is_interactive() {
            let start = run.log.ceil_char_boundary(run.log.len() - limits::SHELL_LOG_BYTES);
            let start = run.log[start..].find('\n').map_or(start, |end| start + end + 1);
            run.log.drain(..start);
            run.log_dropped += start;
        }
    }

    /// The next line with its newline, or all that is left. `None` while more may come. At the end it is empty.
    pub fn take_input(&mut self, is_one_line: bool) -> Option<Data> {
        self.take_until(|unread| unread.find('\n').filter(|_| is_one_line))
    }

    /// As [`Self::take_input`], with all the whole lines that are there.
    pub fn take_lines(&mut self) -> Option<Data> {
        self.take_until(|unread| unread.rfind('\n'))
    }

    fn take_until(&mut self, newline: impl Fn(&str) -> Option<usize>) -> Option<Data> {
        let Descriptor::From(id) = self.local.streams.get(STDIN) else { return Some(Data::default()) };
        let is_closed = !self.system.has_writer(id);
        let Some(pipe) = self.system.pipes.get_mut(&id) else { return Some(Data::default()) };
        let unread = &pipe.data.text[pipe.position..];
        let length = newline(unread).map(|end| end + 1).or(is_closed.then_some(unread.len()))?;
        let taken = Data { text: unread[..length].to_owned(), doubt: pipe.data.doubt.clone() };
        pipe.position += length;
        pipe.read += length;
        if pipe.position == pipe.data.text.len() {
            (pipe.data.text, pipe.position) = (String::new(), 0);
        }
        Some(taken)
    }

    pub fn input_read(&self) -> usize {
        let pipes = self.local.streams.0.iter().filter_map(|descriptor| match descriptor {
            Descriptor::From(id) => self.system.pipes.get(id),
            _ => None,
        });
        pipes.map(|pipe| pipe.read).sum()
    }

    /// Opens a file for writing, or gives the reason why that fails.
    pub fn open(&mut self, name: &Data, append: bool) -> Result<Result<Descriptor, &'static str>, Jump> {
        if name.doubt.is_some() {
            self.run.files.admit_strangers();
            return Ok(Ok(Descriptor::Null));
        }
        let path = self.path(&name.text);
        let presence = self.run.files.at(&path);
        match path.as_str() {
            "/dev/null" => return Ok(Ok(Descriptor::Null)),
            "/dev/stdout" | "/dev/fd/1" => return Ok(Ok(self.local.streams.get(STDOUT))),
            "/dev/stderr" | "/dev/fd/2" => return Ok(Ok(self.local.streams.get(STDERR))),
            "/dev/tty" | "/proc/1/fd/1" | "/proc/1/fd/2" => return Ok(Ok(Descriptor::Stderr)),
            _ if presence == Presence::Folder && !name.text.is_empty() => return Ok(Err("Is a directory")),
            _ if self.run.files.is_read_only(&path) => return Ok(Err("Read-only file system")),
            _ if !self.run.files.is_writable(&path) => return Ok(Err("No such file or directory")),
            _ if self.run.files.len() >= limits::SHELL_FILES || path.len() > 4096 => return Err(Gap::Bytes.into()),
            _ => {}
        }
        let is_unknown = presence == Presence::Unknown;
        if presence == Presence::Absent {
            self.run.files.note_plain(&path);
        }
        let file = self.run.files.file(&path);
        if !append {
            *file = Data::default();
        } else if is_unknown {
            *file = Data::unknown(Doubt::Gap(Gap::File(name.text.clone())));
        }
        Ok(Ok(Descriptor::File(path)))
    }

    /// Applies redirections, until the command's end unless they last. A failed one is reported, and gives the status.
    pub fn redirect(&mut self, redirects: &[Redirect], lasts: bool) -> Result<Option<i64>, Jump> {
        // All are expanded before any file is emptied, since an expansion may be given up and done again.
        let mut texts = Vec::new();
        for Redirect { target, .. } in redirects {
            texts.push(match target {
                Target::Read(word) | Target::Write { path: word, .. } => self.joined(word)?,
                Target::HereDocument(text) => text.get().map(|word| self.joined(word)).transpose()?.unwrap_or_default(),
                Target::Copy(_) | Target::Close => Data::default(),
            });
        }
        if !redirects.is_empty() && !lasts {
            self.stack.push(Frame::Undo(Undo::Streams(self.local.streams.clone())));
        }
        for (Redirect { stream, target }, text) in redirects.iter().zip(texts) {
            let opened = match target {
                Target::Close => Ok(Descriptor::Null),
                Target::Copy(from) => Ok(self.local.streams.get(*from)),
                Target::HereDocument(_) => Ok(Descriptor::From(self.system.new_pipe(text.clone()))),
                Target::Write { append, .. } => self.open(&text, *append)?,
                Target::Read(_) if text.text == "/dev/stdin" => Ok(self.local.streams.get(STDIN)),
                Target::Read(_) => self.read_file(&text)?.map(|data| Descriptor::From(self.system.new_pipe(data))),
            };
            match opened {
                Ok(descriptor) => self.local.streams.set(*stream, descriptor),
                Err(why) => {
                    let status = if self.local.dialect == Dialect::Dash { 2 } else { 1 };
                    return self.own_error(&format!("{}: {why}", text.text), status).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// What a file holds, or why it cannot be read.
    pub fn read_file(&mut self, name: &Data) -> Result<Result<Data, &'static str>, Jump> {
        let path = self.path(&name.text);
        let data = match self.run.files.at(&path) {
            _ if name.doubt.is_some() => Data { text: String::new(), ..name.clone() },
            _ if path == "/dev/null" => Data::default(),
            Presence::File(data) => data.clone(),
            Presence::Folder if !name.text.is_empty() => return Ok(Err("Is a directory")),
            Presence::Absent | Presence::Folder => return Ok(Err("No such file or directory")),
            Presence::Unknown => return self.foreign_file(&path),
        };
        self.spend(data.text.len() / 16)?;
        Ok(Ok(data))
    }

    /// The world describes a file that is not known as the program `cat PATH`. A program that is assumed to have
    /// succeeded has made the files that the script goes on to read. Any other is asked about.
    fn foreign_file(&mut self, path: &str) -> Result<Result<Data, &'static str>, Jump> {
        let program = format!("cat {path}");
        match self.described(&program).or_else(|| self.described("cat")) {
            Some(cat) if cat.exit_code == 0 => Ok(Ok(cat.printed_by(&program))),
            Some(_) => Ok(Err("No such file or directory")),
            None if path == "/etc/os-release" => Ok(Ok(Data::output_of(&program))),
            None if self.run.files.is_assumed(path) => {
                self.run.assumed.insert(program.clone());
                Ok(Ok(Data::output_of(&program)))
            }
            None => Err(Jump::Hold(Doubt::Output(program))),
        }
    }
}
