//! The commands that steer the shell itself. Each gives `None` for a use that this shell cannot follow.

use std::rc::Rc;

use super::{Followed, texts};
use crate::machine::task::{Frame, Local, Reading};
use crate::machine::{Jump, Shell, Status, certain};
use crate::syntax::is_name;
use crate::{Data, Dialect, Presence};

/// No signal reaches a script from outside, so a trap for one of these never runs.
const SIGNALS: [&str; 10] = ["HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "1", "2", "3", "15"];

/// A count as every shell reads it: plain decimal digits, whatever zeros lead them.
fn count(text: &str) -> Option<usize> {
    text.parse::<i32>().ok().filter(|_| text.chars().all(|c| c.is_ascii_digit())).map(|count| count as usize)
}

/// Whether no shell takes it for a number. They differ on signs, blanks and very long ones.
fn is_no_number(text: &str) -> bool {
    text.trim().parse::<i128>().is_err() && text != "--"
}

/// Applies the leading options of `set` or `sh`, and returns the words after them.
pub(super) fn apply_options<'w>(local: &mut Local, mut words: &'w [Data]) -> Result<Option<&'w [Data]>, Jump> {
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
            let options = &mut local.options;
            let option = match (letter, long) {
                ('e', _) | (_, Some("errexit")) => &mut options.exit_on_error,
                ('u', _) | (_, Some("nounset")) => &mut options.no_unset,
                ('f', _) | (_, Some("noglob")) => &mut options.no_glob,
                ('x', _) | (_, Some("xtrace")) => &mut options.trace,
                ('a', _) | (_, Some("allexport")) => &mut options.exports_all,
                ('c', _) => &mut options.is_inline,
                (_, Some("pipefail")) => &mut options.pipe_fail,
                // These change only what goes to the error stream, or what only `trap` would show.
                ('v' | 'l', _) | (_, Some("verbose")) => continue,
                ('E', _) | (_, Some("errtrace")) if local.dialect != Dialect::Dash => continue,
                _ => return Ok(None),
            };
            *option = first.text.starts_with('-');
        }
    }
    Ok(Some(words))
}

impl Shell<'_> {
    pub(super) fn trap(&mut self, words: &[&str]) -> Option<i64> {
        let (action, conditions) = words.split_first().filter(|(_, conditions)| !conditions.is_empty())?;
        let is_exit = |condition: &&str| matches!(*condition, "EXIT" | "0");
        let is_signal = |condition: &&str| match condition.strip_prefix("SIG") {
            Some(name) => self.local.dialect != Dialect::Dash && SIGNALS.contains(&name),
            None => SIGNALS.contains(condition),
        };
        let is_option = *action != "-" && action.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        if is_option || !conditions.iter().all(|condition| is_exit(condition) || is_signal(condition)) {
            return None;
        }
        if conditions.iter().any(is_exit) {
            self.local.exit_trap = (*action != "-").then(|| (*action).to_owned());
        }
        Some(0)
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

    pub(super) fn leave(&mut self, name: &str, words: &[&str]) -> Followed {
        let returns = name == "return";
        let code = match (words, words.first().and_then(|text| count(text))) {
            _ if returns && self.is_bash() && !self.local.variables.has_scope() && !self.is_sourcing() => {
                return Ok(None);
            }
            ([], _) => self.local.exiting_with.filter(|_| !returns).unwrap_or(self.local.last_status),
            ([_], Some(code)) if code < 256 || !returns => code as i64 % 256,
            ([text], None) if !returns && self.is_bash() && text.parse::<i64>().is_ok() => {
                text.parse::<i64>().map_or(0, |code| code.rem_euclid(256))
            }
            ([text], None) if (is_no_number(text) || text.starts_with('-')) && !(returns && self.is_bash()) => {
                return Err(self.exit_with(&format!("{name}: Illegal number: {text}"), 2));
            }
            _ => return Ok(None),
        };
        Err(if returns { Jump::Return(code) } else { Jump::Exit(code) })
    }

    fn is_sourcing(&self) -> bool {
        self.stack.iter().any(|frame| matches!(frame, Frame::Script { reading: Reading::Sourced, .. }))
    }

    pub(super) fn set(&mut self, words: &[Data]) -> Followed {
        let Some(rest) = apply_options(&mut self.local, words)?.filter(|_| !words.is_empty()) else { return Ok(None) };
        if !rest.is_empty() || words.last().is_some_and(|word| word.text == "--") {
            // How many fields an unknown value makes is not known either.
            texts(rest)?;
            self.local.arguments = rest.to_vec();
        }
        Ok(Some(0))
    }

    pub(super) fn shift(&mut self, words: &[&str]) -> Followed {
        let Some(places) = words.first().map_or(Some(1), |text| count(text)) else { return Ok(None) };
        if places <= self.local.arguments.len() {
            self.local.arguments.drain(..places);
            return Ok(Some(0));
        }
        match self.local.dialect {
            Dialect::Dash => Err(self.exit_with("shift: can't shift that many", 2)),
            Dialect::Ash | Dialect::Bash => Ok(Some(1)),
        }
    }

    /// `export`, `local` and their kin.
    pub(super) fn declare(&mut self, command: &str, words: &[Data]) -> Followed {
        if words.is_empty() || command == "local" && !self.local.variables.has_scope() {
            return Ok(None);
        }
        let (options, words) = words.split_at(words.iter().take_while(|word| word.text.starts_with('-')).count());
        let letters: String = options.iter().map(|option| &option.text[1..]).collect();
        let takes_options = self.is_bash() && matches!(command, "declare" | "local");
        if !letters.chars().all(|letter| takes_options && "arx".contains(letter)) {
            return Ok(None);
        }
        for word in words {
            let (name, value) = match word.text.split_once('=') {
                Some((name, value)) => (name, Some(Data { text: value.into(), doubt: word.doubt.clone() })),
                None => (certain(word)?, None),
            };
            if !is_name(name) || self.local.read_only.iter().any(|fixed| fixed == name) {
                return Ok(None);
            }
            if matches!(command, "declare" | "local") {
                self.local.variables.keep_local(name);
            }
            if command == "export" || letters.contains('x') {
                self.local.variables.export(name);
            }
            // That of a function would have to end with it.
            if command == "readonly" || letters.contains('r') && !self.local.variables.has_scope() {
                self.local.read_only.push(name.to_owned());
            }
            self.spend(word.text.len())?;
            match value {
                Some(value) => self.local.variables.set(name, value),
                None if command == "local" && self.local.dialect != Dialect::Dash => self.local.variables.unset(name),
                None => {}
            }
        }
        Ok(Some(0))
    }

    pub(super) fn unset(&mut self, words: &[&str]) -> Option<i64> {
        if let ["-f", names @ ..] = words {
            Rc::make_mut(&mut self.local.functions).retain(|name, _| !names.contains(&name.as_str()));
            return Some(0);
        }
        let names = words.strip_prefix(&["-v"]).unwrap_or(words);
        if !names.iter().all(|name| is_name(name) && !self.local.functions.contains_key(*name)) {
            return None;
        }
        names.iter().for_each(|name| self.local.variables.unset(name));
        Some(0)
    }

    /// An alias stands for plain words, as `k` does for `kubectl`.
    pub(super) fn alias(&mut self, words: &[&str]) -> Followed {
        if words.is_empty() {
            let lines = self.local.aliases.iter().map(|(name, words)| format!("alias {name}='{words}'\n"));
            return self.print_text(lines.collect::<String>()).map(Some);
        }
        for word in words {
            let is_plain = |text: &str| text.len() <= 1024 && !text.contains(|c| "|&;<>()$`'\"\\".contains(c));
            let Some((name, words)) = word.split_once('=').filter(|_| is_plain(word)) else { return Ok(None) };
            // Bash reads aliases only from a person.
            if !self.is_bash() || self.system.is_interactive() {
                Rc::make_mut(&mut self.local.aliases).insert(name.to_owned(), words.to_owned());
            }
        }
        Ok(Some(0))
    }

    pub(super) fn unalias(&mut self, names: &[&str]) -> Option<i64> {
        let aliases = Rc::make_mut(&mut self.local.aliases);
        names.iter().all(|name| aliases.remove(*name).is_some()).then_some(0)
    }

    pub(super) fn let_sums(&mut self, sums: &[Data]) -> Followed {
        let mut status = None;
        for sum in sums {
            status = Some(i64::from(certain(&self.calculate(sum)?)? == "0"));
        }
        Ok(status)
    }

    pub(super) fn eval(&mut self, text: &str) -> Status {
        self.then(Frame::script(text, Reading::Evaluated))
    }

    pub(super) fn source(&mut self, words: &[Data]) -> Followed {
        let [name] = words else { return Ok(None) };
        match self.run.files.at(&self.path(certain(name)?)) {
            // Other shells look only in `PATH` for a name without a folder.
            _ if !name.text.contains('/') && !self.is_bash() => Ok(None),
            Presence::File(script) => self.then(Frame::script(certain(script)?, Reading::Sourced)).map(Some),
            Presence::Unknown => Ok(None),
            _ if self.is_bash() => self.own_error(&format!("{}: No such file or directory", name.text), 1).map(Some),
            _ => Err(self.exit_with(&format!(".: cannot open {}: No such file", name.text), 2)),
        }
    }
}
