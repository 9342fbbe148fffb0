//! The commands that run others or wait: shells, `timeout`, `xargs`, `sleep` and job control.

use super::{Followed, is_special, texts};
use crate::files::base_name;
use crate::machine::flow::TERMINATED;
use crate::machine::task::{Frame, Local, Reading};
use crate::machine::{Shell, Status, certain};
use crate::syntax::{is_name, quote};
use crate::tools::Flags;
use crate::{Data, Dialect, Gap, Presence, TaskId};

/// The seconds of `90`, `1.5` or `2m`. `Err` for what no `sleep` takes, and `None` for what only GNU's does.
fn duration(text: &str) -> Result<Option<f64>, ()> {
    let units = [('s', 1.0), ('m', 60.0), ('h', 3600.0), ('d', 86400.0)];
    let suffixed = units.iter().find_map(|(suffix, unit)| Some((text.strip_suffix(*suffix)?, *unit)));
    let (number, unit) = suffixed.unwrap_or((text, 1.0));
    match number.parse::<f64>() {
        parsed if text.starts_with("0x") || text.starts_with("--") || parsed.is_ok() && text.contains('e') => Ok(None),
        Ok(number) if number >= 0.0 => Ok(Some(number * unit)),
        _ => Err(()),
    }
}

fn call(words: &[Data]) -> Frame {
    Frame::Call { words: words.to_vec(), finds_functions: false }
}

impl Shell<'_> {
    pub(super) fn wrapper(&mut self, name: &str, words: &[Data]) -> Followed {
        match name {
            "sh" => self.shell(name, self.system.launch.sh, words),
            "ash" => self.shell(name, Dialect::Ash, words),
            "dash" => self.shell(name, Dialect::Dash, words),
            "bash" => self.shell(name, Dialect::Bash, words),
            "sleep" => self.sleep(&texts(words)?),
            "timeout" => self.timeout(words),
            "env" => self.env(words),
            "xargs" => {
                let then = |shell: &mut Shell, words: &[Data], input: Data| shell.xargs(words, &input);
                self.then(Frame::Input { words: words.to_vec(), is_one_line: false, then }).map(Some)
            }
            _ if words.first().is_none_or(|word| word.text.starts_with('-')) => Ok(None),
            _ => self.then(call(words)).map(Some),
        }
    }

    /// The millisecond so many seconds from now, or `None` for never.
    fn after(&self, seconds: f64) -> Option<i64> {
        (seconds <= f64::from(i32::MAX)).then(|| self.system.clock + (seconds * 1000.0 + 0.5) as i64)
    }

    fn sleep(&mut self, durations: &[&str]) -> Followed {
        if durations.is_empty() {
            return self.complain("sleep: missing operand", 1).map(Some);
        }
        let mut total = 0.0;
        for text in durations {
            match duration(text) {
                Ok(Some(seconds)) => total += seconds,
                Ok(None) => return Ok(None),
                Err(()) => return self.complain(&format!("sleep: invalid time interval '{text}'"), 1).map(Some),
            }
        }
        self.then(Frame::Sleep(self.after(total))).map(|_| Some(0))
    }

    fn timeout(&mut self, words: &[Data]) -> Followed {
        let [limit, program, ..] = words else { return Ok(None) };
        let is_own = is_special(&program.text) || ["cd", "read", "local", "source"].contains(&program.text.as_str());
        let Some(seconds) = duration(certain(limit)?).ok().flatten().filter(|_| !is_own) else { return Ok(None) };
        let child = self.spawn(self.local.inherited(self.local.dialect), call(&words[1..]))?;
        match self.after(seconds).filter(|_| seconds > 0.0) {
            Some(deadline) => self.then(Frame::Timeout { child, deadline }).map(Some),
            None => self.then(Frame::Join(vec![child])).map(Some),
        }
    }

    fn env(&mut self, mut words: &[Data]) -> Followed {
        let mut local = self.local.inherited(self.local.dialect);
        while let [first, rest @ ..] = words
            && let Some((name, value)) = first.text.split_once('=').filter(|(name, _)| is_name(name))
        {
            local.variables.set(name, Data { text: value.into(), doubt: first.doubt.clone() });
            local.variables.export(name);
            words = rest;
        }
        match words {
            [] => self.run_apart(local, call(&[Data::known("printenv")])).map(Some),
            [first, ..] if first.text.starts_with('-') => Ok(None),
            _ => self.run_apart(local, call(words)).map(Some),
        }
    }

    fn xargs(&mut self, words: &[Data], input: &Data) -> Status {
        let lacking = || Gap::Command(super::usage("xargs", words));
        let (words, input) = (texts(words)?, certain(input)?);
        let flags = Flags::leading(&words, "n: I: r L: P:").ok().filter(|_| !input.contains(['\'', '"', '\\']));
        let flags = flags.ok_or_else(lacking)?;
        let command = if flags.operands.is_empty() { vec!["echo"] } else { flags.operands.clone() };
        let lines = input.lines().map(str::trim).filter(|line| !line.is_empty());
        self.spend(input.split_whitespace().count().saturating_mul(command.concat().len() + 32))?;
        let with = |items: &[&str]| command.iter().chain(items).map(|word| (*word).to_owned()).collect::<Vec<_>>();
        let items: Vec<&str> = input.split_whitespace().collect();
        let runs: Vec<Vec<String>> = match (flags.value('I'), flags.number('n').map_err(|_| lacking())?) {
            (Some(""), _) | (_, Some(0)) => return Err(lacking().into()),
            (Some(mark), _) => {
                self.spend(command.concat().matches(mark).count().saturating_mul(input.len()))?;
                lines.map(|line| command.iter().map(|word| word.replace(mark, line)).collect()).collect()
            }
            _ if items.is_empty() && !flags.has('r') => vec![with(&[])],
            _ if flags.value('L') == Some("1") => {
                lines.map(|line| with(&Vec::from_iter(line.split_whitespace()))).collect()
            }
            _ if flags.has('L') => return Err(lacking().into()),
            (None, most) => items.chunks(most.unwrap_or(usize::MAX)).map(with).collect(),
        };
        let line = |words: Vec<String>| Vec::from_iter(words.iter().map(|word| quote(word))).join(" ");
        let script: String = runs.into_iter().map(|words| format!("{} </dev/null || _=123\n", line(words))).collect();
        self.run_script_apart(&format!("_=0\n{script}exit $_"))
    }

    /// For the programs that are written as scripts.
    pub(super) fn run_script_apart(&mut self, script: &str) -> Status {
        self.run_apart(self.local.inherited(Dialect::Bash), Frame::script(script, Reading::Main))
    }

    /// Starts another shell, which gets only the exported variables.
    fn shell(&mut self, name: &str, dialect: Dialect, words: &[Data]) -> Followed {
        let mut local = self.local.inherited(dialect);
        let Some(rest) = super::control::apply_options(&mut local, words)? else { return Ok(None) };
        let (script, positional) = match rest {
            [] if local.options.is_inline => return self.complain("sh: -c requires an argument", 2).map(Some),
            [] => {
                let words = vec![Data::known(name)];
                let then = |shell: &mut Shell, words: &[Data], script: Data| match script.doubt {
                    // What `curl | sh` runs is a program like any other that we cannot see.
                    Some(_) => shell.other_program(&words[0].text),
                    None => shell.then(Frame::script(&script.text, Reading::Main)),
                };
                local.name = name.to_owned();
                return self.run_apart(local, Frame::Input { words, is_one_line: false, then }).map(Some);
            }
            [script, positional @ ..] if local.options.is_inline => (script.clone(), positional),
            [path, ..] => match self.run.files.at(&self.path(certain(path)?)) {
                Presence::File(script) if script.doubt.is_none() => (script.clone(), rest),
                Presence::Absent | Presence::Folder => {
                    let status = if dialect == Dialect::Bash { 127 } else { 2 };
                    return self
                        .complain(&format!("{name}: {}: No such file or directory", path.text), status)
                        .map(Some);
                }
                _ => return self.other_program(base_name(&path.text)).map(Some),
            },
        };
        let local = Local {
            name: positional.first().map_or(name, |name| &name.text).to_owned(),
            arguments: positional.get(1..).unwrap_or_default().to_vec(),
            ..local
        };
        self.run_apart(local, Frame::script(certain(&script)?, Reading::Main)).map(Some)
    }

    pub(super) fn command_builtin(&mut self, words: &[Data]) -> Followed {
        match words {
            [flag, name] if flag.text == "-v" => self.which(certain(name)?),
            [first, ..] if !first.text.starts_with('-') => self.then(call(words)).map(Some),
            _ => Ok(None),
        }
    }

    /// A job by its number, as `%1`, or by what `$!` gave.
    fn job(&self, word: &str) -> Option<TaskId> {
        match word.strip_prefix('%') {
            Some("" | "%" | "+") => self.local.jobs.last().map(|job| job.1),
            Some(number) => self.local.jobs.iter().find(|job| number.parse() == Ok(job.0)).map(|job| job.1),
            None => word.parse().ok().filter(|id| self.system.ended.contains_key(id) || self.is_job(*id)),
        }
    }

    fn is_job(&self, id: TaskId) -> bool {
        self.system.tasks.get(&id).is_some_and(|task| task.local.job == Some(id)) && !self.ancestors.contains(&id)
    }

    pub(super) fn wait_for_jobs(&mut self, words: &[&str]) -> Followed {
        if words.is_empty() {
            self.then(Frame::Finish(Data::default(), 0))?;
            return self.then(Frame::Join(self.local.jobs.iter().map(|job| job.1).collect())).map(Some);
        }
        match words.iter().map(|word| self.job(word)).collect() {
            Some(jobs) => self.then(Frame::Join(jobs)).map(Some),
            None => Ok(None),
        }
    }

    pub(super) fn kill(&mut self, words: &[&str]) -> Followed {
        let (status, names) = match words {
            ["-9" | "-KILL" | "-SIGKILL", names @ ..] => (Some(137), names),
            ["-0", names @ ..] => (None, names),
            ["-15" | "-TERM" | "-SIGTERM", names @ ..] | names => (Some(TERMINATED), names),
        };
        let mut own_status = 0;
        for name in names {
            match (self.job(name), status) {
                (Some(job), Some(status)) if self.is_job(job) => {
                    self.system.kill(job);
                    self.system.note_end(job, status);
                }
                (Some(job), None) if self.is_job(job) => {}
                (None, _) if name.starts_with('-') || !self.system.is_interactive() => return Ok(None),
                _ => own_status = self.own_error(&format!("kill: {name}: no such job"), 1)?,
            }
        }
        Ok((!names.is_empty()).then_some(own_status))
    }

    pub(super) fn list_jobs(&mut self) -> Status {
        let running = self.local.jobs.iter().filter(|job| self.is_job(job.1));
        self.print_text(running.map(|(number, id)| format!("[{number}] {id} Running\n")).collect::<String>())
    }
}
