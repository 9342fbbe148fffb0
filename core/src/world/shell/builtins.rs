//! The commands that this shell knows.

use super::interpreter::{Jump, Shell, Status};
use super::words::certain;
use super::{Data, Ending};
use crate::limits::MAX_SHELL_COMMANDS;

/// The program that a script's `#!` line names.
fn interpreter(script: &str) -> String {
    let line = script.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
    let mut names = line.split_whitespace().filter_map(|path| path.rsplit('/').next());
    names.find(|name| *name != "env").unwrap_or("sh").to_owned()
}

impl Shell<'_> {
    pub fn call(&mut self, mut words: &[Data]) -> Status {
        let mut replaces_shell = false;
        while let [first, rest @ ..] = words
            && first.text == "exec"
        {
            (words, replaces_shell) = (rest, !rest.is_empty());
        }
        let Some((first, arguments)) = words.split_first() else { return Ok(0) };
        let path = certain(first)?;
        let name = path.rsplit('/').next().unwrap_or(path);
        // A file that the shell has is a script, such as a `script` template's source under `sh -c`.
        let script = self.run.files.get(path).filter(|file| path.contains('/') && file.unknown_from.is_none());
        let (name, arguments) = script.map_or((name.to_owned(), arguments), |file| (interpreter(&file.text), words));
        let status = match self.builtin(&name, arguments)? {
            Some(status) => status,
            None => self.other_program(&name)?,
        };
        if replaces_shell { Err(Jump::End(Ending::Exit(status))) } else { Ok(status) }
    }

    /// `None` when the command, or this use of it, is beyond the shell.
    fn builtin(&mut self, name: &str, arguments: &[Data]) -> Result<Option<i64>, Jump> {
        let texts = || arguments.iter().map(certain).collect::<Result<Vec<_>, _>>();
        let has_options = arguments.iter().any(|argument| argument.text.starts_with('-'));
        Ok(Some(match name {
            "true" | ":" | "mkdir" => 0,
            "false" => 1,
            "break" => return Err(Jump::Break),
            "continue" => return Err(Jump::Continue),
            "echo" => self.echo(arguments)?,
            "exit" => self.exit(texts()?.first().copied())?,
            "sleep" => self.sleep(&texts()?)?,
            "test" => return self.test(&texts()?),
            "[" => match texts()?.split_last() {
                Some((&"]", operands)) => return self.test(operands),
                _ => self.complain("sh: missing ]", 2)?,
            },
            "set" => {
                self.set(&texts()?);
                0
            }
            "export" => {
                for Data { text, unknown_from } in arguments {
                    if let Some((name, value)) = text.split_once('=') {
                        let value = Data { text: value.into(), unknown_from: unknown_from.clone() };
                        self.local.variables.insert(name.into(), value);
                    }
                }
                0
            }
            "sh" | "bash" | "ash" | "dash" => return self.shell(name, &texts()?),
            "cat" if !has_options => return self.cat(&texts()?),
            "seq" => return self.seq(&texts()?),
            "touch" if !has_options => {
                for path in texts()? {
                    self.open(path.into(), true);
                }
                0
            }
            "tee" if !has_options => {
                let input = std::mem::take(&mut self.stdin);
                for path in texts()? {
                    let file = self.open(path.into(), false);
                    self.write(file, &input)?;
                }
                self.print(&input)?
            }
            _ => return Ok(None),
        }))
    }

    fn echo(&mut self, mut arguments: &[Data]) -> Status {
        let (mut newline, mut escapes) = (true, false);
        while let [first, rest @ ..] = arguments
            && matches!(first.text.as_str(), "-n" | "-e" | "-ne" | "-en")
        {
            newline &= !first.text.contains('n');
            escapes |= first.text.contains('e');
            arguments = rest;
        }
        let mut line = Data::default();
        for (index, argument) in arguments.iter().enumerate() {
            line.text.push_str(if index > 0 { " " } else { "" });
            line.append(argument);
        }
        if escapes {
            line.text = line.text.replace("\\n", "\n").replace("\\t", "\t");
        }
        line.text.push_str(if newline { "\n" } else { "" });
        self.print(&line)
    }

    fn exit(&mut self, code: Option<&str>) -> Status {
        let code = match code.map(|text| (text, text.parse::<u32>())) {
            None => self.last_status,
            Some((_, Ok(code))) => i64::from(code % 256),
            Some((text, Err(_))) => self.complain(&format!("sh: exit: Illegal number: {text}"), 2)?,
        };
        Err(Jump::End(Ending::Exit(code)))
    }

    fn sleep(&mut self, durations: &[&str]) -> Status {
        if durations.is_empty() {
            return self.complain("sleep: missing operand", 1);
        }
        for text in durations {
            let units = [('s', 1.0), ('m', 60.0), ('h', 3600.0), ('d', 86400.0)];
            let suffixed = units.iter().find_map(|(suffix, unit)| Some((text.strip_suffix(*suffix)?, *unit)));
            let (number, unit) = suffixed.unwrap_or((text, 1.0));
            match number.parse::<f64>().ok().map(|number| number * unit) {
                Some(seconds) if seconds > f64::from(i32::MAX) => return Err(Jump::End(Ending::Never)),
                Some(seconds) if seconds >= 0.0 => {
                    self.run.seconds = self.run.seconds.saturating_add((seconds + 0.5) as i64);
                }
                _ => return self.complain(&format!("sleep: invalid number '{text}'"), 1),
            }
        }
        Ok(0)
    }

    fn test(&mut self, mut operands: &[&str]) -> Result<Option<i64>, Jump> {
        let mut negated = false;
        while let ["!", rest @ ..] = operands
            && !rest.is_empty()
        {
            (operands, negated) = (rest, !negated);
        }
        let holds = match *operands {
            [] => false,
            [text] | ["-n", text] => !text.is_empty(),
            ["-z", text] => text.is_empty(),
            // The image's own files are not known, so only a file that the script wrote can be vouched for.
            ["-e" | "-f", path] if self.run.files.contains_key(path) => true,
            [left, "=" | "==", right] => left == right,
            [left, "!=", right] => left != right,
            [left, operator @ ("-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge"), right] => {
                let (Ok(a), Ok(b)) = (left.trim().parse::<i64>(), right.trim().parse::<i64>()) else {
                    let wrong = if left.trim().parse::<i64>().is_err() { left } else { right };
                    return self.complain(&format!("sh: {wrong}: bad number"), 2).map(Some);
                };
                match operator {
                    "-eq" => a == b,
                    "-ne" => a != b,
                    "-lt" => a < b,
                    "-le" => a <= b,
                    "-gt" => a > b,
                    _ => a >= b,
                }
            }
            // What an empty, unquoted variable leaves of a comparison.
            [operator @ ("=" | "!=" | "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge"), _]
            | [_, operator @ ("=" | "!=" | "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge")] => {
                return self.complain(&format!("sh: {operator}: argument expected"), 2).map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(i64::from(holds == negated)))
    }

    /// Applies leading options, and returns whether `-c` was among them and how many words they took.
    fn set(&mut self, words: &[&str]) -> (bool, usize) {
        let (mut inline, mut taken) = (false, 0);
        while let Some(option) = words.get(taken).filter(|word| word.starts_with(['-', '+'])) {
            let on = option.starts_with('-');
            taken += 1;
            if option.starts_with("--") {
                continue;
            }
            let long = if option.contains('o') { words.get(taken).copied() } else { None };
            taken += usize::from(long.is_some());
            inline |= option.contains('c');
            if option.contains('e') || long == Some("errexit") {
                self.local.exit_on_error = on;
            }
            if long == Some("pipefail") {
                self.local.pipe_fail = on;
            }
        }
        (inline, taken)
    }

    fn shell(&mut self, name: &str, words: &[&str]) -> Result<Option<i64>, Jump> {
        let status = self.subshell(&mut |shell| {
            (shell.local.exit_on_error, shell.local.pipe_fail) = (false, false);
            let (inline, taken) = shell.set(words);
            let (script, positional) = match words.get(taken..).unwrap_or_default() {
                [] => (std::mem::take(&mut shell.stdin), &[][..]),
                [script, rest @ ..] if inline => (Data::known(*script), rest),
                all @ [path, ..] => match shell.run.files.get(*path) {
                    Some(script) => (script.clone(), all),
                    None => return shell.other_program(path.rsplit('/').next().unwrap_or(path)),
                },
            };
            for (index, value) in positional.iter().enumerate() {
                shell.local.variables.insert(index.to_string(), Data::known(*value));
            }
            shell.local.variables.insert("#".into(), Data::known(positional.len().saturating_sub(1).to_string()));
            if script.unknown_from.is_some() { shell.other_program(name) } else { shell.script(name, &script.text) }
        });
        status.map(Some)
    }

    fn cat(&mut self, paths: &[&str]) -> Result<Option<i64>, Jump> {
        let contents = match paths {
            [] => Some(vec![std::mem::take(&mut self.stdin)]),
            _ => paths.iter().map(|path| self.run.files.get(*path).cloned()).collect(),
        };
        let Some(contents) = contents else {
            // A scratch file is surely missing unless another program ran. Any other may be part of the image.
            let missing = paths.iter().find(|path| !self.run.files.contains_key(**path));
            let missing = missing.filter(|path| path.starts_with("/tmp/") && self.run.programs.is_empty());
            let missing = missing.filter(|path| !self.mounts.iter().any(|mount| path.starts_with(mount)));
            let message = missing.map(|path| format!("cat: can't open '{path}': No such file or directory"));
            return message.map(|message| self.complain(&message, 1)).transpose();
        };
        contents.iter().try_fold(0, |_, content| self.print(content)).map(Some)
    }

    fn seq(&mut self, words: &[&str]) -> Result<Option<i64>, Jump> {
        let numbers: Option<Vec<i64>> = words.iter().map(|word| word.parse().ok()).collect();
        let range = match numbers.as_deref() {
            Some(&[last]) => 1..=last,
            Some(&[first, last]) => first..=last,
            _ => return Ok(None),
        };
        if range.end().saturating_sub(*range.start()) > MAX_SHELL_COMMANDS as i64 {
            return Err(Jump::End(Ending::Never));
        }
        self.print(&Data::known(range.map(|number| number.to_string() + "\n").collect::<String>())).map(Some)
    }
}
