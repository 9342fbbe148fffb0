//! `echo` and `printf`.

use super::Followed;
use crate::expand::arithmetic;
use crate::machine::{Jump, Shell, Status};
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

/// Spells out the escapes that only bash has, for [`unescape`] to do the rest.
pub(crate) fn with_bash_escapes(mut rest: &str, escapes: Escapes) -> String {
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let coded = |most: usize, below: u32| {
            let digits = after[1..].chars().take(most).take_while(char::is_ascii_hexdigit).count();
            let code = u32::from_str_radix(&after[1..=digits], 16).ok().filter(|code| (1..below).contains(code))?;
            Some((char::from_u32(code).filter(|c| *c != '\\')?, digits + 1))
        };
        let spelt = match after.chars().next() {
            Some('e' | 'E') => Some(('\x1b', 1)),
            Some('"') if escapes == Escapes::Format => Some(('"', 1)),
            Some('x') => coded(2, 0x80),
            Some('u') => coded(4, u32::MAX),
            _ => None,
        };
        let length = spelt.map_or(usize::from(after.starts_with('\\')), |(_, length)| length);
        match spelt {
            Some((c, _)) => text.push(c),
            None => text.extend(["\\", &after[..length]]),
        }
        rest = &after[length..];
    }
    text + rest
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
            ('b', None) => Some(unescape(argument, Escapes::Echo)).filter(|data| data.doubt.is_none())?.text,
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
    fn unescape(&self, text: &str, escapes: Escapes) -> Data {
        if self.is_bash() { unescape(&with_bash_escapes(text, escapes), escapes) } else { unescape(text, escapes) }
    }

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
            let Data { text, doubt } = self.unescape(&line.text, Escapes::Echo);
            line = Data { text, doubt: line.doubt.or(doubt) };
        }
        line.text.push_str(if newline { "\n" } else { "" });
        self.print(&line)
    }

    pub(super) fn printf(&mut self, words: &[Data]) -> Followed {
        let (variable, words) = match words {
            [flag, name, rest @ ..] if flag.text == "-v" && self.is_bash() && is_name(&name.text) => (Some(name), rest),
            _ => (None, words),
        };
        let Some(printed) = self.formatted(words)? else { return Ok(None) };
        match variable {
            Some(name) => self.local.variables.set(&name.text, printed),
            None => drop(self.print(&printed)?),
        }
        Ok(Some(0))
    }

    /// The format is used again while arguments are left.
    fn formatted(&mut self, words: &[Data]) -> Result<Option<Data>, Jump> {
        let words = match words {
            [first, rest @ ..] if first.text == "--" => rest,
            [first, ..] if first.text.starts_with('-') => return Ok(None),
            _ => words,
        };
        let Some((format, arguments)) = words.split_first() else { return Ok(None) };
        if let Some(doubt) = Data::joined(words, "").doubt {
            return Ok(Some(Data::unknown(doubt)));
        }
        if format.text.contains("\\\"") && !self.is_bash() {
            return Ok(None);
        }
        let Data { text: format, doubt } = self.unescape(&format.text, Escapes::Format);
        let arguments: Vec<String> = arguments.iter().map(|argument| argument.text.clone()).collect();
        let number = |text: &str, verb| match (text, verb) {
            ("", _) => Some(0.0),
            (_, 'f') => text.parse().ok(),
            _ => arithmetic::number(text).map(|number| number as f64),
        };
        let (mut left, mut printed) = (arguments.as_slice(), Data { text: String::new(), doubt });
        loop {
            let before = left.len();
            let Some(text) = format_once(&format, &mut left, number) else { return Ok(None) };
            self.spend(text.len())?;
            printed.text += &text;
            if left.is_empty() || left.len() == before {
                return Ok(Some(printed));
            }
        }
    }
}
