//! `read` and `mapfile`.

use super::{Followed, texts, usage};
use crate::machine::streams::Descriptor;
use crate::machine::task::Frame;
use crate::machine::{Shell, Status, certain};
use crate::syntax::{STDIN, is_name};
use crate::tools::Flags;
use crate::{Data, Dialect, Gap};

/// A prompt and `-s` matter only to a person who types.
fn options<'w>(words: &[&'w str], dialect: Dialect) -> Option<Flags<'w>> {
    let known = match dialect {
        Dialect::Dash => "r p:",
        Dialect::Ash => "r p: s",
        Dialect::Bash => "r p: s a:",
    };
    let flags = Flags::leading(words, known).ok()?;
    let has_names = flags.operands.iter().copied().chain(flags.value('a')).all(is_name);
    (has_names && (dialect != Dialect::Dash || !flags.operands.is_empty())).then_some(flags)
}

/// `None` where a backslash would keep a separator from splitting, or joins the next line.
fn without_backslashes(text: &str, separators: &str) -> Option<String> {
    let (mut plain, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        plain.push(if c == '\\' { chars.next().filter(|next| !separators.contains(*next))? } else { c });
    }
    Some(plain)
}

/// The first field, and what follows its separator.
fn first_field<'t>(text: &'t str, separators: &str) -> (&'t str, &'t str) {
    let is_separator = |c: char| separators.contains(c);
    let is_blank = |c: char| is_separator(c) && c.is_ascii_whitespace();
    let (field, tail) = text.split_at(text.find(is_separator).unwrap_or(text.len()));
    let tail = tail.trim_start_matches(is_blank);
    (field, tail.strip_prefix(is_separator).unwrap_or(tail).trim_start_matches(is_blank))
}

impl Shell<'_> {
    /// Nobody can type into a line of the terminal that is running.
    pub(super) fn read(&mut self, words: &[Data]) -> Followed {
        let awaits_keys = self.system.is_interactive() && self.local.streams.get(STDIN) == Descriptor::Null;
        if awaits_keys || options(&texts(words)?, self.local.dialect).is_none() {
            return Ok(None);
        }
        let then = |shell: &mut Shell, words: &[Data], line: Data| shell.split_line(words, &line);
        self.then(Frame::Input { words: words.to_vec(), is_one_line: true, then }).map(Some)
    }

    fn split_line(&mut self, words: &[Data], line: &Data) -> Status {
        let lacking = || Gap::Command(usage("read", words));
        let flags = options(&texts(words)?, self.local.dialect).ok_or_else(lacking)?;
        let (text, separators) = (certain(line)?.trim_end_matches('\n'), self.separators()?);
        let text = if flags.has('r') { Some(text.to_owned()) } else { without_backslashes(text, &separators) };
        let text = text.ok_or_else(lacking)?;
        let mut rest = text.trim_matches(|c: char| separators.contains(c) && c.is_ascii_whitespace());
        if let Some(array) = flags.value('a') {
            let mut items = Vec::new();
            while !rest.is_empty() {
                let field;
                (field, rest) = first_field(rest, &separators);
                items.push(Data::known(field));
            }
            self.spend(items.len() * 32)?;
            self.local.variables.set_items(array, items);
        } else if let Some((last, earlier)) = flags.operands.split_last() {
            for name in earlier {
                let field;
                (field, rest) = first_field(rest, &separators);
                self.local.variables.set(name, Data::known(field));
            }
            // A separator that ends the line is dropped only after a field that is the last name's own.
            let (field, tail) = first_field(rest, &separators);
            self.local.variables.set(last, Data::known(if tail.is_empty() { field } else { rest }));
        } else {
            self.local.variables.set("REPLY", Data::known(&text));
        }
        Ok(i64::from(!line.text.ends_with('\n')))
    }

    pub(super) fn read_lines(&mut self, words: &[Data]) -> Followed {
        if !self.is_bash() || !matches!(texts(words)?[..], ["-t", name] if is_name(name)) {
            return Ok(None);
        }
        let then = |shell: &mut Shell, words: &[Data], input: Data| {
            let lines: Vec<_> = certain(&input)?.split_terminator('\n').map(Data::known).collect();
            shell.spend(lines.len() * 32)?;
            shell.local.variables.set_items(&words[1].text, lines);
            Ok(0)
        };
        self.then(Frame::Input { words: words.to_vec(), is_one_line: false, then }).map(Some)
    }
}
