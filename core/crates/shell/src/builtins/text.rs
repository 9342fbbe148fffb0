//! The commands that print and read text.

use super::{Followed, texts, usage};
use crate::expand::arithmetic;
use crate::machine::task::Frame;
use crate::machine::{Shell, Status, certain};
use crate::syntax::is_name;
use crate::{Data, Dialect, Doubt, Gap};

/// `echo` and `printf` differ on octal numbers and on quotes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Escapes {
    Echo,
    Format,
}

/// Replaces backslash escapes. Those on which shells differ, and bytes that are no text, leave it in doubt.
pub(crate) fn unescape(mut rest: &str, escapes: Escapes) -> Data {
    let mut data = Data::default();
    while let Some((before, after)) = rest.split_once('\\') {
        data.text += before;
        let octal = after.strip_prefix('0').filter(|_| escapes == Escapes::Echo).unwrap_or(after);
        let digits = octal.chars().take(3).take_while(|c| c.is_digit(8)).count();
        let code = u8::from_str_radix(&octal[..digits], 8).ok().filter(|code| (1..128).contains(code));
        let simple = "n\nt\tr\ra\x07b\x08f\x0cv\x0b\\\\"
            .as_bytes()
            .chunks(2)
            .find(|pair| after.as_bytes().first() == Some(&pair[0]));
        let (c, tail) = match (simple, code) {
            (Some(pair), _) => (char::from(pair[1]), &after[1..]),
            (_, Some(code)) if escapes == Escapes::Format || after.starts_with('0') => {
                (char::from(code), &octal[digits..])
            }
            _ if escapes == Escapes::Format && after.starts_with('\'') => ('\'', &after[1..]),
            _ => {
                if let Some(other) = after.chars().next().filter(|c| c.is_ascii_digit() || "cexuUE".contains(*c)) {
                    data.doubt = Some(Doubt::Gap(Gap::Syntax(format!("\\{other}"))));
                }
                ('\\', after)
            }
        };
        data.text.push(c);
        rest = tail;
    }
    data.text += rest;
    data
}

/// Fills a `printf` format once, with arguments from the front of the list. `number` reads one for `%d` or `%f`.
/// `None` if a conversion is not known here.
pub(crate) fn format_once(
    mut format: &str,
    arguments: &mut &[String],
    number: impl Fn(&str, char) -> Option<f64>,
) -> Option<String> {
    let mut text = String::new();
    while let Some((before, rest)) = format.split_once('%') {
        text += before;
        let (shape, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && !"-.".contains(c))?);
        let verb = rest.chars().next().filter(char::is_ascii)?;
        format = &rest[1..];
        let small = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u8>().ok().map(usize::from) };
        let (width, precision) = shape.split_once('.').map_or((shape, None), |(width, digits)| (width, Some(digits)));
        let (width, precision) = (small(width.strip_prefix('-').unwrap_or(width))?, precision.map(small));
        let argument = if verb == '%' { None } else { arguments.split_off_first() }.map_or("", String::as_str);
        let zeros = if shape.starts_with('0') { width } else { 0 };
        let whole = || {
            argument
                .parse::<i64>()
                .ok()
                .filter(|_| !argument.starts_with('0'))
                .or_else(|| Some(number(argument, verb)? as i64))
        };
        let converted = match (verb, precision) {
            ('%', None) => "%".to_owned(),
            ('s', None) => argument.to_owned(),
            ('s', Some(most)) => argument[..argument.floor_char_boundary(most?)].to_owned(),
            ('d' | 'i', None) => format!("{:0zeros$}", whole()?),
            ('x', None) => format!("{:0zeros$x}", whole()?),
            ('f', digits) => format!("{:0zeros$.*}", digits.unwrap_or(Some(6))?, number(argument, verb)?),
            _ => return None,
        };
        let padding = " ".repeat(width.saturating_sub(converted.len()));
        text += &if shape.starts_with('-') { converted + &padding } else { padding + &converted };
    }
    Some(text + format)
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
        let mut line = Data::joined(arguments, " ");
        if escapes {
            let Data { text, doubt } = unescape(&line.text, Escapes::Echo);
            line = Data { text, doubt: line.doubt.or(doubt) };
        }
        line.text.push_str(if newline { "\n" } else { "" });
        self.print(&line)
    }

    /// The format is used again while arguments are left.
    pub(super) fn printf(&mut self, words: &[Data]) -> Followed {
        let words = match words {
            [first, rest @ ..] if first.text == "--" => rest,
            [first, ..] if first.text.starts_with('-') => return Ok(None),
            _ => words,
        };
        let Some((format, arguments)) = words.split_first() else { return Ok(None) };
        if let Some(doubt) = Data::joined(words, "").doubt {
            return self.print(&Data::unknown(doubt)).map(Some);
        }
        if format.text.contains("\\\"") {
            return Ok(None);
        }
        let Data { text: format, doubt } = unescape(&format.text, Escapes::Format);
        let arguments: Vec<String> = arguments.iter().map(|argument| argument.text.clone()).collect();
        let number = |text: &str, verb| match (text, verb) {
            ("", _) => Some(0.0),
            (_, 'f') => text.parse().ok(),
            _ => arithmetic::number(text).map(|number| number as f64),
        };
        let mut left = arguments.as_slice();
        loop {
            let before = left.len();
            let Some(text) = format_once(&format, &mut left, number) else { return Ok(None) };
            self.print(&Data { text, doubt: doubt.clone() })?;
            if left.is_empty() || left.len() == before {
                return Ok(Some(0));
            }
        }
    }

    pub(super) fn read(&mut self, words: &[Data]) -> Followed {
        let texts = texts(words)?;
        let names = texts.strip_prefix(&["-r"]).unwrap_or(&texts);
        if !names.iter().all(|name| is_name(name)) || names.is_empty() && self.local.dialect == Dialect::Dash {
            return Ok(None);
        }
        let then = |shell: &mut Shell, words: &[Data], line: Data| shell.split_line(words, &line);
        self.then(Frame::Input { words: words.to_vec(), is_one_line: true, then }).map(Some)
    }

    fn split_line(&mut self, words: &[Data], line: &Data) -> Status {
        let (texts, text, separators) = (texts(words)?, certain(line)?, self.separators()?);
        let names = texts.strip_prefix(&["-r"]).unwrap_or(&texts);
        let (last, earlier) = names.split_last().unwrap_or((&"REPLY", &[]));
        let is_blank = |c: char| separators.contains(c) && c.is_ascii_whitespace() && !names.is_empty();
        let mut rest = text.trim_end_matches('\n').trim_matches(is_blank);
        // An escape, and a separator that ends the line, have rules of their own.
        if names.len() == words.len() && text.contains('\\')
            || !names.is_empty() && rest.ends_with(|c| separators.contains(c))
        {
            return Err(Gap::Command(usage("read", words)).into());
        }
        for name in earlier {
            let (field, tail) = rest.split_at(rest.find(|c| separators.contains(c)).unwrap_or(rest.len()));
            let tail = tail.trim_start_matches(is_blank);
            rest = tail.strip_prefix(|c| separators.contains(c)).unwrap_or(tail).trim_start_matches(is_blank);
            self.local.variables.set(name, Data::known(field));
        }
        self.local.variables.set(last, Data::known(rest));
        Ok(i64::from(!text.ends_with('\n')))
    }
}
