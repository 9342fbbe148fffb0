//! The commands that print and read text.

use super::usage;
use crate::machine::{Jump, Shell, Status, certain};
use crate::syntax::is_name;
use crate::{Data, Dialect, Doubt, ShellGap, arithmetic};

/// Replaces backslash escapes. Those that are not known here leave the text in doubt.
fn unescape(text: &str) -> Data {
    let (mut data, mut chars) = (Data::default(), text.chars());
    while let Some(c) = chars.next() {
        match if c == '\\' { chars.next() } else { None } {
            None => data.text.push(c),
            Some('n') => data.text.push('\n'),
            Some('t') => data.text.push('\t'),
            Some('r') => data.text.push('\r'),
            Some('\\') => data.text.push('\\'),
            Some(other) => {
                data.text.extend(['\\', other]);
                if other.is_ascii_digit() || "abcefvxuUE".contains(other) {
                    data.doubt = Some(Doubt::Gap(ShellGap::Syntax(format!("\\{other}"))));
                }
            }
        }
    }
    data
}

/// One `%` conversion of `printf`, and the text before it.
struct Conversion<'a> {
    before: &'a str,
    pads_right: bool,
    pads_with_zeros: bool,
    width: usize,
    verb: char,
}

/// A format's conversions and the text after the last, if all of them are plain.
fn conversions(mut format: &str) -> Option<(Vec<Conversion<'_>>, &str)> {
    let mut found = Vec::new();
    while let Some((before, rest)) = format.split_once('%') {
        let (flags, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '-')?);
        let digits = flags.strip_prefix('-').unwrap_or(flags);
        let width = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        let verb = rest.chars().next().filter(|verb| "sdi".contains(*verb) || *verb == '%' && flags.is_empty())?;
        let (pads_right, pads_with_zeros) = (flags.starts_with('-'), flags.starts_with('0'));
        found.push(Conversion { before, pads_right, pads_with_zeros, width, verb });
        format = &rest[1..];
    }
    Some((found, format))
}

impl Conversion<'_> {
    fn convert(&self, argument: &Data) -> Option<Data> {
        let width = self.width;
        let text = match self.verb {
            'd' | 'i' => {
                let number = if argument.text.is_empty() { 0 } else { arithmetic::number(&argument.text)? };
                if self.pads_with_zeros { format!("{number:0width$}") } else { number.to_string() }
            }
            _ => argument.text.clone(),
        };
        let padding = " ".repeat(width.saturating_sub(text.len()));
        Some(Data {
            text: if self.pads_right { text + &padding } else { padding + &text },
            doubt: argument.doubt.clone(),
        })
    }
}

impl Shell<'_> {
    pub(super) fn echo(&mut self, mut arguments: &[Data]) -> Status {
        // Dash's takes one `-n` and no other option, and always reads escapes.
        let is_dash = self.local.dialect == Dialect::Dash;
        let (mut newline, mut escapes) = (true, is_dash);
        while let [first, rest @ ..] = arguments
            && let Some(letters) = first.text.strip_prefix('-').filter(|letters| !letters.is_empty())
            && if is_dash { newline && letters == "n" } else { letters.chars().all(|letter| "neE".contains(letter)) }
        {
            newline &= !letters.contains('n');
            escapes = letters.chars().rfind(|letter| *letter != 'n').map_or(escapes, |letter| letter == 'e');
            arguments = rest;
        }
        let mut line = Data::default();
        for (index, argument) in arguments.iter().enumerate() {
            line.text.push_str(if index > 0 { " " } else { "" });
            line.append(argument);
        }
        if escapes {
            let Data { text, doubt } = unescape(&line.text);
            line = Data { text, doubt: line.doubt.or(doubt) };
        }
        line.text.push_str(if newline { "\n" } else { "" });
        self.print(&line)
    }

    /// The format is used again while arguments are left.
    pub(super) fn printf(&mut self, words: &[Data]) -> Result<Option<i64>, Jump> {
        let lacking = || Jump::from(ShellGap::Command(usage("printf", words)));
        let (format, mut arguments) = words.split_first().ok_or_else(lacking)?;
        if let Some(doubt) = &format.doubt {
            return self.print(&Data::unknown(doubt.clone())).map(Some);
        }
        let is_plain = !format.text.starts_with('-') && !format.text.contains("\\\"");
        let (conversions, tail) = conversions(&format.text).filter(|_| is_plain).ok_or_else(lacking)?;
        loop {
            let (mut printed, left) = (Data::default(), arguments.len());
            for conversion in &conversions {
                printed.append(&unescape(conversion.before));
                let argument = match conversion.verb {
                    '%' => Data::known("%"),
                    _ => arguments.split_off_first().cloned().unwrap_or_default(),
                };
                printed.append(&conversion.convert(&argument).ok_or_else(lacking)?);
                self.spend(1 + conversion.width)?;
            }
            printed.append(&unescape(tail));
            self.print(&printed)?;
            if arguments.is_empty() || arguments.len() == left {
                return Ok(Some(0));
            }
        }
    }

    pub(super) fn read(&mut self, words: &[&str]) -> Result<Option<i64>, Jump> {
        let names = words.strip_prefix(&["-r"]).unwrap_or(words);
        let Some((last, earlier)) = names.split_last().filter(|_| names.iter().all(|name| is_name(name))) else {
            return Ok(None);
        };
        let (line, separators) = (self.stdin.take_line(), self.separators()?);
        let text = certain(&line)?;
        let is_blank = |c: char| separators.contains(c) && c.is_ascii_whitespace();
        let mut rest = text.trim_end_matches('\n').trim_matches(is_blank);
        // An escape, and a separator that ends the line, have rules of their own.
        if names.len() == words.len() && text.contains('\\') || rest.ends_with(|c| separators.contains(c)) {
            return Ok(None);
        }
        for name in earlier {
            let (field, tail) = rest.split_at(rest.find(|c| separators.contains(c)).unwrap_or(rest.len()));
            let tail = tail.trim_start_matches(is_blank);
            rest = tail.strip_prefix(|c| separators.contains(c)).unwrap_or(tail).trim_start_matches(is_blank);
            self.local.variables.set(name, Data::known(field));
        }
        self.local.variables.set(last, Data::known(rest));
        Ok(Some(i64::from(!text.ends_with('\n'))))
    }

    pub(super) fn seq(&mut self, words: &[Data]) -> Result<Option<i64>, Jump> {
        let numbers: Option<Vec<i64>> = super::texts(words)?.iter().map(|word| word.parse().ok()).collect();
        let (first, step, last) = match numbers.as_deref() {
            Some(&[last]) => (1, 1, last),
            Some(&[first, last]) => (first, 1, last),
            Some(&[first, step, last]) if step != 0 => (first, step, last),
            _ => return Ok(None),
        };
        let numbers = std::iter::successors(Some(first), |number| number.checked_add(step));
        let mut text = String::new();
        for number in numbers.take_while(|number| if step > 0 { *number <= last } else { *number >= last }) {
            self.spend(8)?;
            text += &format!("{number}\n");
        }
        self.print(&Data::known(text)).map(Some)
    }
}
