//! Reads one word: its quotes and its expansions.

use super::{Parsed, Parser, WORD_ENDS, lacking, mistake};
use crate::Dialect;
use crate::syntax::{Fallback, Part, Source, Trim, Word, is_name_char};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    None,
    Double,
    /// In a here-document, where a quote is a character like any other.
    Document,
}

const SPECIAL_PARAMETERS: &str = "?#@*$!-";
const FALLBACKS: [(&str, Fallback); 4] =
    [("-", Fallback::Use), ("=", Fallback::Assign), ("?", Fallback::Fail), ("+", Fallback::UseIfSet)];
const TRIMS: [(&str, Trim); 4] = [
    ("##", Trim::LongestPrefix),
    ("#", Trim::ShortestPrefix),
    ("%%", Trim::LongestSuffix),
    ("%", Trim::ShortestSuffix),
];

impl Parser<'_> {
    pub(super) fn at_word(&mut self) -> bool {
        self.skip_blanks();
        self.rest.starts_with(|c| !WORD_ENDS.contains(c))
    }

    pub(super) fn word(&mut self) -> Parsed<Word> {
        let word = self.parts(WORD_ENDS, Quoting::None)?;
        let before_bracket = word.last().filter(|_| self.rest.starts_with('(') && self.dialect == Dialect::Bash);
        match before_bracket.map(|part| &part.source) {
            Some(Source::Text(text)) if text.ends_with(['?', '*', '+', '@', '!']) => lacking(&format!("{text}( )")),
            _ => Ok(word),
        }
    }

    pub(super) fn required_word(&mut self) -> Parsed<Word> {
        if self.at_word() { self.word() } else { self.unexpected(None) }
    }

    /// Reads up to one of `ends`, which it leaves.
    pub(super) fn parts(&mut self, ends: &str, quoting: Quoting) -> Parsed<Word> {
        self.nested(|parser| {
            let mut word = Word::new();
            while !parser.rest.starts_with(|c| ends.contains(c))
                && let Some(next) = parser.next_char()
            {
                parser.part(next, quoting, &mut word)?;
            }
            Ok(word)
        })
    }

    fn part(&mut self, first: char, quoting: Quoting, word: &mut Word) -> Parsed<()> {
        let quoted = quoting != Quoting::None;
        let is_escapable = |c: char| !quoted || "$`\\".contains(c) || c == '"' && quoting == Quoting::Double;
        match first {
            '`' => word.push(Part { source: self.backquoted(quoting)?, quoted }),
            '$' => word.push(Part { source: self.expansion(quoting)?, quoted }),
            '\\' if self.take("\n") => {}
            '\\' if self.rest.starts_with(is_escapable) => push_char(word, self.next_char().unwrap_or('\\'), true),
            '\'' if !quoted => {
                push_text(word, self.take_while(|c| c != '\''), true);
                self.close("'")?;
            }
            '"' if quoting != Quoting::Document => {
                let inside = self.parts("\"", Quoting::Double)?;
                if inside.is_empty() {
                    push_text(word, "", true);
                }
                word.extend(inside);
                self.close("\"")?;
            }
            c => push_char(word, c, quoted),
        }
        Ok(())
    }

    fn close(&mut self, closer: &str) -> Parsed<()> {
        if self.take(closer) { Ok(()) } else { mistake(&format!("Missing closing {closer}")) }
    }

    fn backquoted(&mut self, quoting: Quoting) -> Parsed<Source> {
        let mut text = String::new();
        while !self.rest.starts_with('`')
            && let Some(c) = self.next_char()
        {
            let is_escapable = |c: char| "$`\\".contains(c) || c == '"' && quoting == Quoting::Double;
            text.extend(if c == '\\' && self.rest.starts_with(is_escapable) { self.next_char() } else { Some(c) });
        }
        self.close("`")?;
        let mut inner = self.inner(&text);
        match inner.optional_list() {
            Ok(list) if inner.rest.is_empty() => Ok(Source::Output(list)),
            // Shells differ on when they meet a mistake in here, and on what it ends.
            Ok(_) | Err(super::Unreadable::Syntax(_)) => lacking("` `"),
            Err(beyond) => Err(beyond),
        }
    }

    /// What follows a `$`.
    fn expansion(&mut self, quoting: Quoting) -> Parsed<Source> {
        if self.take("((") {
            return self.arithmetic();
        }
        if self.take("(") {
            let list = self.optional_list()?;
            self.expect_symbol(")")?;
            return Ok(Source::Output(list));
        }
        if self.take("{") {
            return self.braced(quoting);
        }
        Ok(match self.rest.chars().next() {
            Some(c @ ('\'' | '"')) if quoting == Quoting::None => return lacking(&format!("${c}…{c}")),
            Some('[') if self.dialect == Dialect::Bash => return lacking("$[ ]"),
            Some(c) if c.is_ascii_digit() || SPECIAL_PARAMETERS.contains(c) => {
                self.next_char();
                Source::Variable(c.into())
            }
            Some(c) if is_name_char(c) => Source::Variable(self.take_while(is_name_char).into()),
            _ => Source::Text("$".into()),
        })
    }

    fn arithmetic(&mut self) -> Parsed<Source> {
        let mut sum = self.parts("()", Quoting::Document)?;
        let mut open = 0_usize;
        while open > 0 || !self.take("))") {
            let Some(bracket) = self.next_char() else { return mistake("Missing closing ))") };
            open = match (bracket, open) {
                ('(', _) => open + 1,
                (_, 0) => return lacking("$(( ) )"),
                _ => open - 1,
            };
            push_char(&mut sum, bracket, true);
            sum.extend(self.parts("()", Quoting::Document)?);
        }
        Ok(Source::Arithmetic(sum))
    }

    /// What follows a `${`.
    fn braced(&mut self, quoting: Quoting) -> Parsed<Source> {
        let start = self.rest;
        let is_length = !self.rest.starts_with("#}") && self.take("#");
        let name = match self.rest.chars().next() {
            Some(c) if SPECIAL_PARAMETERS.contains(c) => self.next_char().into_iter().collect(),
            Some(c) if c.is_ascii_digit() => self.take_while(|c| c.is_ascii_digit()).to_owned(),
            _ => self.take_while(is_name_char).to_owned(),
        };
        let is_list = matches!(name.as_str(), "@" | "*");
        let source = match self.rest.starts_with('}') {
            _ if name.is_empty() || is_length && is_list => None,
            true if is_length => Some(Source::Length(name)),
            true => Some(Source::Variable(name)),
            false if is_length || is_list => None,
            false => self.modified(name, quoting)?,
        };
        match (source, start.split_once('}')) {
            (Some(source), _) => self.close("}").map(|()| source),
            (None, Some((inside, _))) => lacking(&format!("${{{inside}}}")),
            (None, None) => mistake("Missing closing }"),
        }
    }

    fn modified(&mut self, name: String, quoting: Quoting) -> Parsed<Option<Source>> {
        if let Some((_, trim)) = TRIMS.into_iter().find(|(sign, _)| self.take(sign)) {
            return Ok(Some(Source::Trimmed { name, trim, pattern: self.parts("}", Quoting::None)? }));
        }
        let colon = self.take(":");
        let Some((_, kind)) = FALLBACKS.into_iter().find(|(sign, _)| self.take(sign)) else { return Ok(None) };
        Ok(Some(Source::Fallback { name, kind, colon, word: self.parts("}", quoting)? }))
    }
}

fn push_char(word: &mut Word, c: char, quoted: bool) {
    push_text(word, c.encode_utf8(&mut [0; 4]), quoted);
}

fn push_text(word: &mut Word, text: &str, quoted: bool) {
    match word.last_mut() {
        Some(Part { source: Source::Text(last), quoted: same }) if *same == quoted => last.push_str(text),
        _ => word.push(Part { source: Source::Text(text.into()), quoted }),
    }
}
