//! Reads a `sed` script.

use regex_lite::Regex;

use crate::tools::pattern::{self, Flavour};
use crate::tools::{Refusal, Worked};

pub(super) struct Instruction {
    pub addresses: Vec<Address>,
    pub is_negated: bool,
    pub action: Action,
}

pub(super) enum Address {
    Line(usize),
    Last,
    Pattern(Regex),
}

pub(super) enum Action {
    Substitute(Substitution),
    Delete,
    Print,
    Number,
    Quit,
    /// `n`, or `N`, which keeps the line and adds the next.
    Next {
        joins: bool,
    },
    Insert(String),
    Append(String),
    Change(String),
    /// `{ }`, with the index of the instruction after it.
    Block {
        end: usize,
    },
}

pub(super) struct Substitution {
    pub regex: Regex,
    pub replacement: Vec<Piece>,
    /// The matches before the first that is replaced.
    pub skipped: usize,
    pub is_global: bool,
    pub prints: bool,
}

pub(super) enum Piece {
    Text(String),
    Group(usize),
}

struct Reader<'a> {
    rest: &'a str,
    flavour: Flavour,
    /// What an empty pattern stands for.
    last_pattern: String,
}

fn wrong(message: &str) -> Refusal {
    Refusal::Error(format!("-e expression #1: {message}"), 1)
}

pub(super) fn read(text: &str, flavour: Flavour) -> Worked<Vec<Instruction>> {
    let mut reader = Reader { rest: text, flavour, last_pattern: String::new() };
    let (mut script, mut open) = (Vec::<Instruction>::new(), Vec::<usize>::new());
    loop {
        reader.take_while(|c| c.is_whitespace() || c == ';');
        if reader.rest.is_empty() {
            return if open.is_empty() { Ok(script) } else { Err(wrong("unmatched `{'")) };
        } else if script.len() > 256 {
            return Err(Refusal::Bound);
        } else if reader.take('#') {
            reader.take_while(|c| c != '\n');
        } else if reader.take('}') {
            let (start, end) = (open.pop().ok_or_else(|| wrong("unexpected `}'"))?, script.len());
            script[start].action = Action::Block { end };
        } else {
            let instruction = reader.instruction()?;
            open.extend(matches!(instruction.action, Action::Block { .. }).then_some(script.len()));
            script.push(instruction);
        }
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, c: char) -> bool {
        self.rest.strip_prefix(c).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn next_char(&mut self) -> Option<char> {
        self.rest.chars().next().filter(|c| self.take(*c))
    }

    fn instruction(&mut self) -> Worked<Instruction> {
        let mut addresses = Vec::from_iter(self.address()?);
        if !addresses.is_empty() && self.take(',') {
            addresses.push(self.address()?.ok_or(Refusal::Lacking)?);
        }
        let is_negated = self.take_while(|c| c == ' ' || c == '!').contains('!');
        let action = match self.next_char().ok_or_else(|| wrong("missing command"))? {
            '{' => return Ok(Instruction { addresses, is_negated, action: Action::Block { end: 0 } }),
            's' => Action::Substitute(self.substitution()?),
            'd' => Action::Delete,
            'p' => Action::Print,
            '=' => Action::Number,
            'q' => Action::Quit,
            'n' => Action::Next { joins: false },
            'N' => Action::Next { joins: true },
            'i' => Action::Insert(self.text()),
            'a' => Action::Append(self.text()),
            'c' => Action::Change(self.text()),
            other if "bDeFgGhHlPQrRtTwWxyz:~\\".contains(other) => return Err(Refusal::Lacking),
            other => return Err(wrong(&format!("unknown command: `{other}'"))),
        };
        self.take_while(|c| c == ' ');
        if !self.rest.is_empty() && !self.rest.starts_with([';', '\n', '}', '#']) {
            let is_substitution = matches!(action, Action::Substitute(_));
            return Err(wrong(if is_substitution {
                "unknown option to `s'"
            } else {
                "extra characters after command"
            }));
        }
        Ok(Instruction { addresses, is_negated, action })
    }

    fn address(&mut self) -> Worked<Option<Address>> {
        if self.take('/') {
            let source = self.until('/').ok_or_else(|| wrong("unterminated address regex"))?;
            let ignores_case = self.take('I');
            return self.compile(source, ignores_case).map(|regex| Some(Address::Pattern(regex)));
        }
        Ok(if self.take('$') {
            Some(Address::Last)
        } else {
            self.take_while(|c| c.is_ascii_digit()).parse().ok().map(Address::Line)
        })
    }

    /// The text up to a delimiter, which a backslash makes a plain character.
    fn until(&mut self, delimiter: char) -> Option<String> {
        let mut text = String::new();
        loop {
            match self.next_char()? {
                c if c == delimiter => return Some(text),
                '\\' if self.take(delimiter) => text.push(delimiter),
                '\\' => text.extend(['\\', self.next_char()?]),
                c => text.push(c),
            }
        }
    }

    fn compile(&mut self, source: String, ignores_case: bool) -> Worked<Regex> {
        if !source.is_empty() {
            self.last_pattern = source;
        }
        pattern::compile(&self.last_pattern, self.flavour, ignores_case).ok_or(Refusal::Lacking)
    }

    fn substitution(&mut self) -> Worked<Substitution> {
        let parts = self.next_char().and_then(|delimiter| self.until(delimiter).zip(self.until(delimiter)));
        let (source, written) = parts.ok_or_else(|| wrong("unterminated `s' command"))?;
        let flags = self.take_while(|c| "gpiI".contains(c) || c.is_ascii_digit());
        let regex = self.compile(source, flags.contains(['i', 'I']))?;
        let (mut replacement, mut chars) = (Vec::new(), written.chars());
        while let Some(c) = chars.next() {
            replacement.push(match (c, if c == '\\' { chars.next() } else { None }) {
                ('&', _) => Piece::Group(0),
                (_, Some(digit @ '0'..='9')) => match digit as usize - '0' as usize {
                    group if group < regex.captures_len() => Piece::Group(group),
                    _ => return Err(wrong(&format!("invalid reference \\{digit} on `s' command's RHS"))),
                },
                (_, Some('U' | 'L' | 'u' | 'l' | 'E' | 'x')) => return Err(Refusal::Lacking),
                (_, Some(escaped)) => Piece::Text(unescaped(escaped).into()),
                (c, None) => Piece::Text(c.into()),
            });
        }
        let skipped = flags.trim_matches(char::is_alphabetic).parse::<usize>().unwrap_or(1).saturating_sub(1);
        Ok(Substitution { regex, replacement, skipped, is_global: flags.contains('g'), prints: flags.contains('p') })
    }

    /// What follows `a`, `i` or `c`. A backslash keeps the blanks with which it begins.
    fn text(&mut self) -> String {
        self.take_while(|c| c == ' ');
        if self.take('\\') {
            self.take('\n');
        }
        let mut text = String::new();
        while !self.rest.starts_with('\n')
            && let Some(c) = self.next_char()
        {
            text.extend(if c == '\\' { self.next_char().map(unescaped) } else { Some(c) });
        }
        text
    }
}

fn unescaped(c: char) -> char {
    match c {
        'n' => '\n',
        't' => '\t',
        c => c,
    }
}
