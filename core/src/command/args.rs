//! Splits a command line, and reads its flags by the command's own table.

use super::{Command, CommandError};
use crate::korean::command as korean;

#[derive(Clone)]
pub(crate) struct Args {
    pub positional: Vec<String>,
    /// From `-n`, if it was given.
    pub explicit_namespace: Option<String>,
    /// Each flag under the last spelling in the table, with its value.
    flags: Vec<(&'static str, String)>,
    command: &'static Command,
}

pub(super) fn split(line: &str) -> Result<Vec<String>, CommandError> {
    let line = line.trim();
    let line = line.strip_prefix("$ ").unwrap_or(line);
    if line.starts_with('#') {
        return Ok(Vec::new());
    }
    let mut quote = None;
    for character in line.chars() {
        match (quote, character) {
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, '|' | '&' | ';' | '>' | '<' | '`') => return Err(CommandError::korean(korean::no_shell(character))),
            (None, '‘' | '’' | '“' | '”' | '–' | '—' | '\u{a0}' | '\u{3000}') => {
                return Err(CommandError::korean(korean::look_alike(character)));
            }
            _ => {}
        }
    }
    let mut words = shlex::split(line).ok_or_else(|| CommandError::korean(korean::OPEN_QUOTE.to_owned()))?;
    if let Some(program) = words.first_mut().filter(|program| *program == "k") {
        "kubectl".clone_into(program);
    }
    Ok(words)
}

/// Takes out `-n NAME`, which may stand anywhere, also before the subcommand.
pub(super) fn take_namespace(words: &mut Vec<String>) -> Option<String> {
    if words.first()? == "git" {
        return None;
    }
    let at = words.iter().position(|word| matches!(word.split('=').next(), Some("-n" | "--namespace")))?;
    if let Some((_, name)) = words[at].clone().split_once('=') {
        words.remove(at);
        return Some(name.to_owned());
    }
    words.get(at + 1)?;
    words.drain(at..at + 2).next_back()
}

impl Args {
    pub(super) fn parse(
        command: &'static Command,
        words: &[String],
        namespace: Option<String>,
    ) -> Result<Args, CommandError> {
        let mut args = Args { positional: Vec::new(), explicit_namespace: namespace, flags: Vec::new(), command };
        let mut words = words.iter();
        while let Some(word) = words.next() {
            if word == "--" {
                args.positional.extend(words.by_ref().cloned());
            } else if word.starts_with("--") {
                let (name, value) =
                    word.split_once('=').map_or((word.as_str(), None), |(name, value)| (name, Some(value)));
                args.take(name, value, &mut words)?;
            } else if let Some(letters) = word.strip_prefix('-').filter(|letters| !letters.is_empty()) {
                // `-am text` is `-a -m text`, and `-oyaml` is `-o yaml`.
                for (at, letter) in letters.char_indices() {
                    let (name, rest) = (format!("-{letter}"), &letters[at + letter.len_utf8()..]);
                    let has_value = rest.starts_with('=') || !rest.is_empty() && args.look_up(&name)?.1;
                    args.take(&name, has_value.then(|| rest.strip_prefix('=').unwrap_or(rest)), &mut words)?;
                    if has_value {
                        break;
                    }
                }
            } else {
                args.positional.push(word.clone());
            }
        }
        Ok(args)
    }

    /// A flag's last spelling, and whether it takes a value.
    fn look_up(&self, name: &str) -> Result<(&'static str, bool), CommandError> {
        let found = self.command.flags.split_whitespace().find_map(|entry| {
            let mut spellings = entry.trim_end_matches('=').rsplit('|');
            let last = spellings.clone().next()?;
            spellings.any(|spelling| spelling == name).then_some((last, entry.ends_with('=')))
        });
        found.ok_or_else(|| {
            CommandError::korean(korean::unknown_flag(
                self.command.words,
                name,
                &self.command.flag_names().collect::<Vec<_>>(),
            ))
        })
    }

    fn take(
        &mut self,
        name: &str,
        value: Option<&str>,
        rest: &mut std::slice::Iter<String>,
    ) -> Result<(), CommandError> {
        let (key, takes_value) = self.look_up(name)?;
        let value = value.or_else(|| if takes_value { rest.next().map(String::as_str) } else { Some("true") });
        let missing = || {
            CommandError::new(
                format!("error: flag needs an argument: {name}"),
                korean::usage(self.command.words, self.command.usage),
            )
        };
        self.flags.push((key, value.ok_or_else(missing)?.to_owned()));
        Ok(())
    }

    pub(crate) fn namespace(&self) -> &str {
        self.explicit_namespace.as_deref().unwrap_or("default")
    }

    /// Every value of a flag, which is named by its last spelling in the table (`--filename` for `-f|--filename=`).
    pub(crate) fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        debug_assert!(self.look_up(flag).is_ok_and(|(key, _)| key == flag), "{flag} is not a key of the flag table");
        self.flags.iter().filter(move |(key, _)| *key == flag).map(|(_, value)| value.as_str())
    }

    pub(crate) fn value<'a>(&'a self, flag: &'a str) -> Option<&'a str> {
        self.values(flag).last()
    }

    /// Whether a flag is given, and not as `=false`.
    pub(crate) fn is_set(&self, flag: &str) -> bool {
        self.value(flag).is_some_and(|value| value != "false")
    }

    /// A flag's value as a whole number.
    pub(crate) fn number(&self, flag: &str) -> Result<Option<i64>, CommandError> {
        let wrong = |value| {
            CommandError::new(
                format!("error: invalid argument \"{value}\" for \"{flag}\" flag"),
                korean::not_a_number(flag),
            )
        };
        self.value(flag).map(|value| value.parse().map_err(|_| wrong(value))).transpose()
    }

    /// A positional argument that must be there.
    pub(crate) fn required(&self, index: usize) -> Result<&str, CommandError> {
        self.positional.get(index).map(String::as_str).ok_or_else(|| self.misused())
    }

    /// The error that shows how the command is used.
    pub(crate) fn misused(&self) -> CommandError {
        CommandError::korean(korean::usage(self.command.words, self.command.usage))
    }
}
