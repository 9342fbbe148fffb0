//! The commands that this shell knows.

mod conditions;
mod control;
mod file_tools;
mod text;

use super::machine::{Jump, Shell, Status, certain};
use super::{Data, Dialect, Ending, Presence};
use crate::ShellGap;

/// A real shell has these itself, so their success is no more to be assumed than that of `test`.
const LACKING: &str = "alias bg builtin caller command declare enable fg getopts hash jobs kill let mapfile popd pushd \
    readarray readonly shopt times type typeset ulimit umask unalias";
/// Programs that run another command, and end as it does.
const WRAPPERS: [&str; 6] = ["busybox", "env", "nice", "nohup", "timeout", "xargs"];

/// POSIX's special built-ins: an error in one ends `sh`, and an assignment before one stays.
pub(super) fn is_special(name: &str) -> bool {
    ". : break continue eval exec exit export return set shift unset".split(' ').any(|special| special == name)
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The program that a script's `#!` line names, and its options.
fn interpreter(script: &str) -> Vec<Data> {
    let line = script.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("sh");
    line.split_whitespace().skip_while(|word| base_name(word) == "env").map(Data::known).collect()
}

fn texts(arguments: &[Data]) -> Result<Vec<&str>, Jump> {
    arguments.iter().map(certain).collect()
}

/// A command as it was called, to name it where it cannot be followed.
fn usage(name: &str, arguments: &[Data]) -> String {
    arguments.iter().fold(name.to_owned(), |usage, argument| usage + " " + &argument.text)
}

impl Shell<'_> {
    pub fn call(&mut self, mut words: &[Data]) -> Status {
        let mut replaces_shell = false;
        while let [first, rest @ ..] = words
            && first.text == "exec"
        {
            (words, replaces_shell) = (rest, !rest.is_empty());
        }
        if replaces_shell {
            self.local.exit_trap = None;
        }
        let Some((first, arguments)) = words.split_first() else { return Ok(0) };
        let path = certain(first)?;
        let status = match (self.local.functions.get(path).cloned(), self.run.files.at(&self.path(path))) {
            (Some(body), _) if !replaces_shell => self.call_function(&body, arguments)?,
            // A whole command line in one word, or a broken assignment, is no program that an image could have.
            _ if path.is_empty() || !path.starts_with(['/', '.']) && path.contains([' ', '\n', '=']) => {
                let code = if self.depth == 0 { self.process.cannot_start } else { 127 };
                self.complain(&format!("sh: {path}: not found"), code)?
            }
            // A file that the shell has is a script, such as a `script` template's source under `sh -c`.
            (_, Presence::File(script)) if path.contains('/') && script.doubt.is_none() => {
                let command = [interpreter(&script.text), words.to_vec()].concat();
                self.named(base_name(&command[0].text), &command[1..])?
            }
            _ => self.named(base_name(path), arguments)?,
        };
        if replaces_shell { Err(Jump::End(Ending::Exit(status))) } else { Ok(status) }
    }

    fn named(&mut self, name: &str, arguments: &[Data]) -> Status {
        let runs_ours = |argument: &Data| ["sh", "bash", "sleep", "test", "false"].contains(&base_name(&argument.text));
        let is_lacking = LACKING.split(' ').any(|lacking| lacking == name)
            || WRAPPERS.contains(&name) && arguments.iter().any(runs_ours);
        let followed = match name {
            "true" | ":" | "wait" => Some(0),
            "false" => Some(1),
            "break" | "continue" => self.leave_loops(name, &texts(arguments)?)?,
            "exit" | "return" => self.exit(name, &texts(arguments)?)?,
            "set" => self.set(arguments)?,
            "shift" => self.shift(&texts(arguments)?)?,
            "export" | "local" => self.declare(name, arguments)?,
            "unset" => self.unset(&texts(arguments)?),
            "eval" => Some(self.eval(&texts(arguments)?.join(" "))?),
            "." | "source" => self.source(name, arguments)?,
            "sh" => self.shell(name, self.sh, arguments)?,
            "ash" => self.shell(name, Dialect::Ash, arguments)?,
            "dash" => self.shell(name, Dialect::Dash, arguments)?,
            "bash" => self.shell(name, Dialect::Bash, arguments)?,
            "test" | "[" => self.test(name, &texts(arguments)?)?,
            "echo" => Some(self.echo(arguments)?),
            "read" => self.read(&texts(arguments)?)?,
            "sleep" => self.sleep(&texts(arguments)?)?,
            "cd" => self.change_folder(arguments)?,
            "trap" => self.trap(&texts(arguments)?),
            "timeout" if self.described(name).is_none() && control::time_limit(arguments).is_some() => {
                self.timeout(arguments)?
            }
            _ if is_lacking => None,
            _ => return self.tool(name, arguments)?.map_or_else(|| self.other_program(name), Ok),
        };
        match followed {
            Some(status) => Ok(status),
            None if name != "sh" && name != "bash" && self.described(name).is_some() => self.other_program(name),
            None => Err(ShellGap::Command(usage(name, arguments)).into()),
        }
    }

    /// The plain uses of a few programs. Any other use is a run of another program.
    fn tool(&mut self, name: &str, arguments: &[Data]) -> Result<Option<i64>, Jump> {
        match name {
            "cat" => self.cat(arguments),
            "tee" => self.tee(arguments),
            "touch" => self.touch(arguments),
            "mkdir" => self.make_folders(arguments),
            "seq" => self.seq(arguments),
            _ if self.described(name).is_some() => Ok(None),
            "printf" => self.printf(arguments),
            "pwd" => self.print_folder(),
            "rm" => self.remove(arguments),
            "cp" | "mv" => self.copy(name, arguments),
            _ => Ok(None),
        }
    }

    fn sleep(&mut self, durations: &[&str]) -> Result<Option<i64>, Jump> {
        if durations.is_empty() {
            return self.complain("sleep: missing operand", 1).map(Some);
        }
        let mut total = 0.0;
        for text in durations {
            let units = [('s', 1.0), ('m', 60.0), ('h', 3600.0), ('d', 86400.0)];
            let suffixed = units.iter().find_map(|(suffix, unit)| Some((text.strip_suffix(*suffix)?, *unit)));
            let (number, unit) = suffixed.unwrap_or((text, 1.0));
            match number.parse::<f64>() {
                // GNU's takes hexadecimal numbers and exponents, and BusyBox's does not.
                parsed if text.starts_with("0x") || text.starts_with("--") || parsed.is_ok() && text.contains('e') => {
                    return Ok(None);
                }
                Ok(number) if number >= 0.0 => total += number * unit,
                _ => return self.complain(&format!("sleep: invalid number '{text}'"), 1).map(Some),
            }
        }
        if total > f64::from(i32::MAX) {
            return Err(Jump::End(Ending::Never));
        }
        // The clock counts whole seconds, and what is left over goes to the next `sleep`.
        self.overslept += total;
        let seconds = libm::round(self.overslept).max(0.0);
        self.overslept -= seconds;
        self.pass(seconds as i64)?;
        Ok(Some(0))
    }
}
