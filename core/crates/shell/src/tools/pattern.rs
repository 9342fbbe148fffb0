//! POSIX's regular expressions, with GNU's additions, in the words of `regex_lite`.

use regex_lite::{Regex, RegexBuilder, escape};

use crate::limits;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flavour {
    Basic,
    Extended,
    Perl,
    Fixed,
}

pub(crate) fn bounded(source: &str) -> Option<Regex> {
    RegexBuilder::new(source).size_limit(limits::SHELL_PATTERN_BYTES).build().ok()
}

/// `None` for one that is wrong, or that needs what we lack, such as a back-reference.
pub(crate) fn compile(source: &str, flavour: Flavour, ignores_case: bool) -> Option<Regex> {
    bounded(&format!("(?s{}){}", if ignores_case { "i" } else { "" }, translate(source, flavour)?))
}

pub(super) fn translate(source: &str, flavour: Flavour) -> Option<String> {
    let is_basic = match flavour {
        Flavour::Fixed => return Some(escape(source)),
        Flavour::Perl => return Some(source.to_owned()),
        flavour => flavour == Flavour::Basic,
    };
    let (mut regex, mut chars, mut at_start) = (String::new(), source.chars(), true);
    while let Some(c) = chars.next() {
        let is_escaped = c == '\\';
        let c = if is_escaped { chars.next()? } else { c };
        let rest = chars.as_str();
        let is_operator = match c {
            '{' if !is_basic && !rest.starts_with(|c: char| c.is_ascii_digit()) => false,
            '}' if regex.rfind('{').is_none_or(|open| regex[..open].ends_with('\\') || regex[open..].contains('}')) => {
                false
            }
            '(' | ')' | '|' | '{' | '}' | '+' | '?' => is_escaped == is_basic,
            '*' => !is_escaped && !at_start,
            '^' => !is_escaped && (at_start || !is_basic),
            '$' => !is_escaped && (!is_basic || rest.is_empty() || rest.starts_with(r"\)") || rest.starts_with(r"\|")),
            '.' => !is_escaped,
            _ => false,
        };
        match c {
            _ if is_operator => regex.push(c),
            '[' if !is_escaped => {
                let (class, rest) = bracket(rest)?;
                regex += &class;
                chars = rest.chars();
            }
            '1'..='9' if is_escaped => return None,
            'w' | 'W' | 's' | 'S' | 'b' | 'B' | '<' | '>' | 'n' | 't' | 'r' if is_escaped => regex.extend(['\\', c]),
            _ => regex += &escape(c.encode_utf8(&mut [0; 4])),
        }
        at_start = is_operator && matches!(c, '(' | '|' | '^');
    }
    Some(regex)
}

/// The class that follows a `[`, and what follows it.
fn bracket(text: &str) -> Option<(String, &str)> {
    let (mut class, mut rest) = text.strip_prefix('^').map_or(("[".to_owned(), text), |rest| ("[^".to_owned(), rest));
    let start = class.len();
    loop {
        let c = rest.chars().next()?;
        let length = match c {
            ']' if class.len() > start => return Some((class + "]", &rest[1..])),
            '[' if rest.starts_with("[:") => rest.find(":]")? + 2,
            '\\' if rest.starts_with(r"\n") || rest.starts_with(r"\t") => 2,
            '-' if class.len() > start && !rest.starts_with("-]") => 1,
            _ => 0,
        };
        class += &if length == 0 { escape(&c.to_string()) } else { rest[..length].to_owned() };
        rest = &rest[length.max(c.len_utf8())..];
    }
}

/// What matching costs at worst, in the units of a tool's work.
pub(super) fn cost(regex: &Regex, text: &str) -> usize {
    1 + text.len().saturating_mul(regex.as_str().len()) / 256
}
