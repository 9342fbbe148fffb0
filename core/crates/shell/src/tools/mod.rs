//! The programs that read text and print text. Each is fed a line at a time, so it can follow a command that streams.

mod awk;
mod columns;
mod compare;
mod flags;
mod grep;
mod jq;
mod lines;
pub(crate) mod pattern;
mod sed;
mod whole;

use std::collections::VecDeque;
use std::fmt;

use crate::builtins::{Followed, usage};
use crate::machine::streams::Descriptor;
use crate::machine::task::Frame;
use crate::machine::{Jump, Shell, Status};
use crate::{Data, Doubt, Gap, Presence, limits};
pub(crate) use flags::Flags;
pub use whole::by_version;

pub(crate) const NAMES: &str = "awk base64 cat cmp column cut diff egrep fgrep grep head jq less more nl paste rev sed \
    sha256sum sort tac tail tee tr uniq wc";

pub(crate) enum Refusal {
    /// A real one may well do it.
    Lacking,
    /// A real one fails too, with this message and status.
    Error(String, i64),
    Bound,
}

type Worked<T = ()> = Result<T, Refusal>;

#[derive(Default)]
struct Printed {
    out: String,
    errors: String,
    /// The tool wants no more input.
    is_done: bool,
    work: usize,
}

impl Printed {
    fn spend(&mut self, work: usize) -> Worked {
        self.work = self.work.saturating_add(work);
        if self.work > limits::SHELL_TOOL_WORK || self.out.len() > limits::MAX_SHELL_BYTES {
            Err(Refusal::Bound)
        } else {
            Ok(())
        }
    }

    fn line(&mut self, text: &str) {
        self.out.extend([text, "\n"]);
    }
}

trait Filter: Duplicate {
    /// Before the lines of each file. Standard input has no name.
    fn begin(&mut self, _name: &str, _printed: &mut Printed) -> Worked {
        Ok(())
    }

    /// A line with its newline, if it has one.
    fn line(&mut self, line: &str, printed: &mut Printed) -> Worked;

    fn finish(&mut self, _printed: &mut Printed) -> Worked<i64> {
        Ok(0)
    }
}

trait Duplicate {
    fn duplicate(&self) -> Box<dyn Filter>;
}

impl<F: Filter + Clone + 'static> Duplicate for F {
    fn duplicate(&self) -> Box<dyn Filter> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Filter> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

impl fmt::Debug for dyn Filter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Filter")
    }
}

/// What a tool makes of its arguments.
#[derive(Clone, Debug)]
struct Plan {
    filter: Box<dyn Filter>,
    /// `-` is standard input.
    inputs: VecDeque<String>,
    /// Whether its status hangs on what it reads.
    judges: bool,
    /// Its status once a file cannot be read.
    missing_status: i64,
    /// It does not say so.
    hides_missing: bool,
    /// Each file is replaced by what it gives. A backup gets this suffix, unless that is empty.
    in_place: Option<String>,
    /// A folder stands for the files in it.
    descends: bool,
}

impl Plan {
    fn new(filter: impl Filter + 'static, files: &[&str]) -> Plan {
        let inputs = if files.is_empty() { &["-"] } else { files }.iter().map(|name| (*name).to_owned()).collect();
        Plan {
            filter: Box::new(filter),
            inputs,
            judges: false,
            missing_status: 1,
            hides_missing: false,
            in_place: None,
            descends: false,
        }
    }
}

/// A tool at work.
#[derive(Clone, Debug)]
pub(crate) struct Filtering {
    name: String,
    usage: String,
    plan: Plan,
    has_begun_input: bool,
    has_missed: bool,
    /// Once part of its input is unknown, so is the rest of its output.
    doubt: Option<Doubt>,
    /// Where `tee` writes too.
    copies: Vec<Descriptor>,
}

impl Shell<'_> {
    pub fn tool(&mut self, name: &str, arguments: &[Data]) -> Followed {
        match Data::joined(arguments, "").doubt {
            Some(doubt) if name == "cat" => return self.print(&Data::unknown(doubt)).map(Some),
            Some(doubt) if name.ends_with("grep") => return Err(Jump::Hold(doubt)),
            Some(_) => return Ok(None),
            None => {}
        }
        let words: Vec<&str> = arguments.iter().map(|word| word.text.as_str()).collect();
        let planned = match name {
            // This is how a container is kept alive.
            "tail" if matches!(words[..], ["-f" | "-F", "/dev/null"]) => {
                return self.then(Frame::Sleep(None)).map(Some);
            }
            "grep" | "egrep" | "fgrep" => grep::plan(name, &words),
            "sed" => sed::plan(&words),
            "awk" => awk::plan(&words),
            "jq" => jq::plan(&words, self.local.variables.environment()),
            "diff" | "cmp" => compare::plan(name, &words),
            "column" | "paste" => columns::plan(name, &words),
            "sort" | "uniq" | "tail" | "tac" | "wc" | "base64" | "sha256sum" => whole::plan(name, &words),
            _ => lines::plan(name, &words),
        };
        let plan = match planned {
            Ok(plan) => plan,
            Err(Refusal::Lacking) => return Ok(None),
            Err(refusal) => return self.refuse(refusal, name, name).map(Some),
        };
        let (name, usage) = (name.to_owned(), usage(name, arguments));
        let mut tool =
            Filtering { name, usage, plan, has_begun_input: false, has_missed: false, doubt: None, copies: Vec::new() };
        if tool.name == "tee" {
            for file in arguments.iter().filter(|word| !word.text.starts_with('-')) {
                match self.open(file, words.iter().any(|word| word.starts_with('-')))? {
                    Ok(copy) => tool.copies.push(copy),
                    Err(why) => self.miss(&mut tool, &file.text, why)?,
                }
            }
        }
        self.then(Frame::Filter(Box::new(tool))).map(Some)
    }

    fn refuse(&mut self, refusal: Refusal, name: &str, usage: &str) -> Status {
        match refusal {
            Refusal::Lacking => Err(Gap::Command(usage.to_owned()).into()),
            Refusal::Error(message, status) => self.complain(&format!("{name}: {message}"), status),
            Refusal::Bound => Err(Gap::Bytes.into()),
        }
    }

    fn miss(&mut self, tool: &mut Filtering, file: &str, why: &str) -> Result<(), Jump> {
        tool.has_missed = true;
        if tool.plan.hides_missing {
            return Ok(());
        }
        self.complain(&format!("{}: {file}: {why}", tool.name), 0).map(drop)
    }

    /// Feeds a tool the next of its files, or what has come on its input.
    pub fn filter(&mut self, mut tool: Box<Filtering>) -> Status {
        let Some(name) = tool.plan.inputs.front().cloned() else { return self.finish_filter(*tool) };
        let (path, is_stdin) = (self.path(&name), name == "-" || name == "/dev/stdin");
        let mut printed = Printed::default();
        let mut worked = Ok(());
        if is_stdin && !std::mem::replace(&mut tool.has_begun_input, true) {
            worked = tool.plan.filter.begin("", &mut printed);
        } else if is_stdin {
            let Some(input) = self.take_lines() else { return self.wait(Frame::Filter(tool)) };
            tool.plan.inputs.pop_front_if(|_| input.text.is_empty());
            worked = tool.feed(&input, &mut printed);
        } else if tool.plan.descends && self.run.files.at(&path) == Presence::Folder {
            if !self.run.files.is_complete(&path) {
                return Err(Gap::File(name).into());
            }
            tool.plan.inputs.pop_front();
            for (inner, _) in self.run.files.below(&path).into_iter().rev() {
                tool.plan.inputs.push_front(format!("{}/{inner}", name.trim_end_matches('/')));
            }
        } else {
            tool.plan.inputs.pop_front();
            match (self.read_file(&Data::known(&name))?, tool.plan.in_place.clone()) {
                (Err(why), _) => self.miss(&mut tool, &name, why)?,
                (Ok(input), Some(suffix)) => return self.edit_in_place(tool, &name, &input, &suffix),
                (Ok(input), None) => {
                    worked = tool.plan.filter.begin(&name, &mut printed).and_then(|()| tool.feed(&input, &mut printed));
                }
            }
        }
        if printed.is_done {
            tool.plan.inputs.clear();
        }
        self.pass_on(&tool, printed)?;
        match worked {
            Ok(()) => self.then(Frame::Filter(tool)),
            Err(refusal) => self.refuse(refusal, &tool.name, &tool.usage),
        }
    }

    /// The file is written only once all of its new text is there.
    fn edit_in_place(&mut self, tool: Box<Filtering>, name: &str, input: &Data, suffix: &str) -> Status {
        let (mut fresh, mut printed) = (tool.clone(), Printed::default());
        if let Err(refusal) = fresh.feed(input, &mut printed).and_then(|()| fresh.plan.filter.finish(&mut printed)) {
            return self.refuse(refusal, &tool.name, &tool.usage);
        }
        self.spend(printed.out.len() + printed.work * 4)?;
        if printed.out.len() > limits::SHELL_FILE_BYTES {
            return Err(Gap::Bytes.into());
        }
        let path = self.path(name);
        if !suffix.is_empty() {
            self.run.files.put(&format!("{path}{suffix}"), input.clone());
        }
        *self.run.files.file(&path) = Data { text: printed.out, doubt: input.doubt.clone() };
        self.then(Frame::Filter(tool))
    }

    fn finish_filter(&mut self, mut tool: Filtering) -> Status {
        let mut printed = Printed::default();
        let finished = match &tool.doubt {
            Some(doubt) if tool.plan.judges => return Err(Jump::Hold(doubt.clone())),
            Some(_) => Ok(0),
            None => tool.plan.filter.finish(&mut printed),
        };
        self.pass_on(&tool, printed)?;
        match finished {
            Ok(_) if tool.has_missed => Ok(tool.plan.missing_status),
            Ok(status) => Ok(status),
            Err(refusal) => self.refuse(refusal, &tool.name, &tool.usage),
        }
    }

    fn pass_on(&mut self, tool: &Filtering, printed: Printed) -> Status {
        self.spend(printed.work.saturating_mul(4))?;
        let out = Data { text: printed.out, doubt: tool.doubt.clone() };
        for copy in &tool.copies {
            self.write(copy, &out)?;
        }
        self.print(&out)?;
        self.print_errors(printed.errors)
    }
}

impl Filtering {
    fn feed(&mut self, input: &Data, printed: &mut Printed) -> Worked {
        self.doubt = self.doubt.take().or_else(|| input.doubt.clone());
        let only_copies = matches!(self.name.as_str(), "cat" | "tee");
        for line in input.text.split_inclusive('\n').filter(|_| self.doubt.is_none() || only_copies) {
            if printed.is_done {
                break;
            }
            printed.spend(1 + line.len() / 16)?;
            self.plan.filter.line(line, printed)?;
        }
        Ok(())
    }
}

fn without_newline(line: &str) -> &str {
    line.strip_suffix('\n').unwrap_or(line)
}
