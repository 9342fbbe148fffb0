//! The commands that steer the shell itself. Each gives `None` for a use that this shell cannot follow.

use super::{base_name, is_special, texts};
use crate::machine::{Jump, Local, Shell, Status, certain};
use crate::syntax::is_name;
use crate::{Data, Dialect, Ending, Presence};

type Followed = Result<Option<i64>, Jump>;

/// A count as every shell reads it: plain decimal digits, whatever zeros lead them.
fn count(text: &str) -> Option<usize> {
    text.parse::<i32>().ok().filter(|_| text.chars().all(|c| c.is_ascii_digit())).map(|count| count as usize)
}

/// Whether no shell takes it for a number. They differ on signs, blanks and very long ones.
fn is_no_number(text: &str) -> bool {
    text.trim().parse::<i128>().is_err() && text != "--"
}

/// The seconds of a plain `timeout DURATION COMMAND`.
pub(super) fn time_limit(words: &[Data]) -> Option<i64> {
    let [Data { text, doubt: None }, _, ..] = words else { return None };
    let suffixed = [('s', 1), ('m', 60), ('h', 3600)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)));
    let (number, unit) = suffixed.unwrap_or((text, 1));
    count(number).filter(|number| *number > 0).map(|number| number as i64 * unit)
}

impl Shell<'_> {
    /// Only `EXIT` is followed, since no signal reaches this shell.
    pub(super) fn trap(&mut self, words: &[&str]) -> Option<i64> {
        let [action, "EXIT" | "0"] = words else { return None };
        if *action != "-" && action.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            return None;
        }
        self.local.exit_trap = (*action != "-").then(|| (*action).to_owned());
        Some(0)
    }

    /// GNU's exits with 124. BusyBox's becomes the command and has only that killed: not process 1, nor a child that
    /// keeps a pipe open.
    pub(super) fn timeout(&mut self, words: &[Data]) -> Followed {
        let (Some(seconds), None, [_, program, ..]) = (time_limit(words), self.deadline, words) else {
            return Ok(None);
        };
        if is_special(&program.text) || ["cd", "read", "local", "source", "trap"].contains(&program.text.as_str()) {
            return Ok(None);
        }
        let deadline = self.run.seconds.saturating_add(seconds);
        self.deadline = Some(deadline);
        let status = self.subshell(&mut |shell| {
            shell.local.functions.clear();
            shell.call(&words[1..])
        });
        self.deadline = None;
        let Err(Jump::End(Ending::Never)) = status else { return status.map(Some) };
        self.run.seconds = deadline;
        Ok(match self.sh {
            Dialect::Ash => (!self.process.is_first && self.captures.is_empty()).then_some(143),
            Dialect::Dash | Dialect::Bash => Some(124),
        })
    }

    pub(super) fn leave_loops(&mut self, name: &str, words: &[&str]) -> Followed {
        let loops = match words {
            [] => 1,
            [text] => match count(text) {
                Some(loops @ 1..) => loops,
                _ if is_no_number(text) || text.starts_with(['0', '-']) => {
                    return Err(self.fatal(&format!("{name} {text}"), &format!("{name}: Illegal number: {text}")));
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        match loops.min(self.local.loops) {
            0 => Ok(Some(0)),
            loops if name == "break" => Err(Jump::Break(loops)),
            loops => Err(Jump::Continue(loops)),
        }
    }

    pub(super) fn exit(&mut self, name: &str, words: &[&str]) -> Followed {
        let returns = name == "return";
        let code = match (words, words.first().and_then(|text| count(text))) {
            _ if returns && self.is_bash() && !self.local.variables.has_scope() => return Ok(None),
            ([], _) => self.local.exiting_with.filter(|_| !returns).unwrap_or(self.local.last_status),
            ([_], Some(code)) if code < 256 || !returns => code as i64 % 256,
            ([text], None) if !returns && self.is_bash() && text.parse::<i64>().is_ok() => {
                text.parse::<i64>().map_or(0, |code| code.rem_euclid(256))
            }
            ([text], None) if (is_no_number(text) || text.starts_with('-')) && !(returns && self.is_bash()) => {
                return Err(self.exit_with(&format!("sh: {name}: Illegal number: {text}"), 2));
            }
            _ => return Ok(None),
        };
        Err(if returns { Jump::Return(code) } else { Jump::End(Ending::Exit(code)) })
    }

    pub(super) fn set(&mut self, words: &[Data]) -> Followed {
        let Some(rest) = self.options(words)?.filter(|_| !words.is_empty()) else { return Ok(None) };
        if !rest.is_empty() || words.last().is_some_and(|word| word.text == "--") {
            // How many fields an unknown value makes is not known either.
            texts(rest)?;
            self.local.arguments = rest.to_vec();
        }
        Ok(Some(0))
    }

    /// Applies the leading options of `set` or `sh`, and returns the words after them.
    fn options<'w>(&mut self, mut words: &'w [Data]) -> Result<Option<&'w [Data]>, Jump> {
        while let [first, rest @ ..] = words
            && let Some(letters) = certain(first)?.strip_prefix(['-', '+'])
        {
            words = rest;
            match letters {
                "-" => break,
                "-login" | "-norc" | "-noprofile" => continue,
                _ => {}
            }
            for letter in letters.chars() {
                let long = if letter == 'o' { words.split_off_first().map(certain).transpose()? } else { None };
                let options = &mut self.local.options;
                let option = match (letter, long) {
                    ('e', _) | (_, Some("errexit")) => &mut options.exit_on_error,
                    ('u', _) | (_, Some("nounset")) => &mut options.no_unset,
                    ('f', _) | (_, Some("noglob")) => &mut options.no_glob,
                    ('c', _) => &mut options.is_inline,
                    // Only the newest releases of dash have it.
                    (_, Some("pipefail")) if self.local.dialect != Dialect::Dash => &mut options.pipe_fail,
                    // These change only what goes to the error stream, or what only `trap` would show.
                    ('x' | 'v' | 'l', _) | (_, Some("xtrace" | "verbose")) => continue,
                    ('E', _) | (_, Some("errtrace")) if self.local.dialect != Dialect::Dash => continue,
                    _ => return Ok(None),
                };
                *option = first.text.starts_with('-');
            }
        }
        Ok(Some(words))
    }

    pub(super) fn shift(&mut self, words: &[&str]) -> Followed {
        let Some(places) = words.first().map_or(Some(1), |text| count(text)) else { return Ok(None) };
        if places <= self.local.arguments.len() {
            self.local.arguments.drain(..places);
            return Ok(Some(0));
        }
        match self.local.dialect {
            Dialect::Dash => Err(self.exit_with("sh: shift: can't shift that many", 2)),
            Dialect::Ash | Dialect::Bash => Ok(Some(1)),
        }
    }

    /// `export` and `local`.
    pub(super) fn declare(&mut self, command: &str, words: &[Data]) -> Followed {
        if words.is_empty() || command == "local" && !self.local.variables.has_scope() {
            return Ok(None);
        }
        for word in words {
            let (name, value) = match word.text.split_once('=') {
                Some((name, value)) => (name, Some(Data { text: value.into(), doubt: word.doubt.clone() })),
                None => (certain(word)?, None),
            };
            if !is_name(name) {
                return Ok(None);
            }
            match command {
                "export" => self.local.variables.export(name),
                _ => self.make_local(name)?,
            }
            match value {
                Some(value) => self.local.variables.set(name, value),
                None if command == "local" && self.local.dialect != Dialect::Dash => self.local.variables.unset(name),
                None => {}
            }
        }
        Ok(Some(0))
    }

    pub(super) fn unset(&mut self, words: &[&str]) -> Option<i64> {
        let names = words.strip_prefix(&["-v"]).unwrap_or(words);
        if !names.iter().all(|name| is_name(name) && !self.local.functions.contains_key(*name)) {
            return None;
        }
        names.iter().for_each(|name| self.local.variables.unset(name));
        Some(0)
    }

    pub(super) fn eval(&mut self, text: &str) -> Status {
        let earlier_error = self.run.syntax_error.take();
        let status = self.script(text);
        // Bash alone outlives a mistake in what it was given to read.
        if self.is_bash() && self.run.syntax_error.is_some() && matches!(status, Err(Jump::End(Ending::Exit(2)))) {
            self.run.syntax_error = earlier_error;
            return Ok(2);
        }
        status
    }

    pub(super) fn source(&mut self, command: &str, words: &[Data]) -> Followed {
        let [name] = words else { return Ok(None) };
        let path = self.path(certain(name)?);
        let is_known = name.text.contains('/') && (command == "." || self.local.dialect != Dialect::Dash);
        let (Presence::File(script), true) = (self.run.files.at(&path), is_known) else { return Ok(None) };
        let script = certain(script)?.to_owned();
        match self.eval(&script) {
            Err(Jump::Return(status)) => Ok(Some(status)),
            status => status.map(Some),
        }
    }

    /// Starts another shell, which gets only the exported variables.
    pub(super) fn shell(&mut self, name: &str, dialect: Dialect, words: &[Data]) -> Followed {
        let mut is_followed = true;
        let status = self.subshell(&mut |shell| {
            let Local { variables, folder, sinks, .. } = &shell.local;
            shell.local = Local::new(dialect, variables.inherited(), folder.clone(), sinks.clone());
            let Some(rest) = shell.options(words)? else {
                is_followed = false;
                return Ok(0);
            };
            let (script, positional) = match rest {
                [] if shell.local.options.is_inline => return shell.complain("sh: -c requires an argument", 2),
                [] => (shell.stdin.take_all(), rest),
                [script, positional @ ..] if shell.local.options.is_inline => (script.clone(), positional),
                [path, ..] => match shell.run.files.at(&shell.path(certain(path)?)) {
                    Presence::File(script) => (script.clone(), rest),
                    _ => return shell.other_program(base_name(&path.text)),
                },
            };
            // What `curl | sh` runs is a program like any other that we cannot see.
            if script.doubt.is_some() && !shell.local.options.is_inline {
                return shell.other_program(name);
            }
            shell.local.name = positional.first().map_or(name, |name| &name.text).to_owned();
            shell.local.arguments = positional.get(1..).unwrap_or_default().to_vec();
            shell.script(certain(&script)?)
        })?;
        Ok(is_followed.then_some(status))
    }
}
