//! Reads one word: its quotes and its expansions.

use super::compound::text;
use super::{Parsed, Parser, WORD_ENDS, lacking, mistake};
use crate::Dialect;
use crate::builtins::{Escapes, unescape, with_bash_escapes};
use crate::syntax::{
    Body, Chain, Edit, Fallback, List, Part, Pipeline, Redirect, Source, Target, Trim, Word, is_name, is_name_char,
    only,
};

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
        self.rest.starts_with(|c| !WORD_ENDS.contains(c)) || self.at_output_file()
    }

    pub(super) fn at_output_file(&self) -> bool {
        self.has_extensions() && self.rest.starts_with("<(")
    }

    pub(super) fn word(&mut self) -> Parsed<Word> {
        if self.at_output_file() && self.take("<(") {
            let list = self.optional_list()?;
            self.expect_symbol(")")?;
            return Ok(vec![Part { source: Source::OutputFile(list), quoted: true }]);
        }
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
            '$' if !quoted && self.has_extensions() && self.take("'") => push_text(word, &self.escaped_text()?, true),
            '$' if !quoted && self.dialect == Dialect::Bash && self.rest.starts_with('"') => {}
            '$' => word.push(Part { source: self.expansion(quoting)?, quoted }),
            '\\' if self.rest.is_empty() => {
                self.is_cut_short = true;
                push_char(word, '\\', true);
            }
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

    /// What follows a `$'`.
    fn escaped_text(&mut self) -> Parsed<String> {
        let start = self.rest;
        while !self.rest.starts_with('\'')
            && let Some(c) = self.next_char()
        {
            if c == '\\' {
                self.next_char();
            }
        }
        let text = &start[..start.len() - self.rest.len()];
        self.close("'")?;
        Ok(unescape(&with_bash_escapes(text, Escapes::Format), Escapes::Format).text)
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
            return self.arithmetic().map(Source::Arithmetic);
        }
        if self.take("(") {
            let list = self.optional_list()?;
            self.expect_symbol(")")?;
            return Ok(Source::Output(file_reader(&list).filter(|_| self.dialect == Dialect::Bash).unwrap_or(list)));
        }
        if self.take("{") {
            return self.braced(quoting);
        }
        Ok(match self.rest.chars().next() {
            Some('[') if self.dialect == Dialect::Bash => return lacking("$[ ]"),
            Some(c) if c.is_ascii_digit() || SPECIAL_PARAMETERS.contains(c) => {
                self.next_char();
                Source::Variable(c.into())
            }
            Some(c) if is_name_char(c) => Source::Variable(self.take_while(is_name_char).into()),
            _ => Source::Text("$".into()),
        })
    }

    /// What follows a `((`.
    pub(super) fn arithmetic(&mut self) -> Parsed<Word> {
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
        Ok(sum)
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
            false if self.dialect == Dialect::Bash && is_name(&name) && self.take("[") => self.item(name, is_length)?,
            _ if name.is_empty() || is_length && is_list => None,
            true if is_length => Some(Source::Length(name)),
            true => Some(Source::Variable(name)),
            false if is_length || is_list => None,
            false => self.modified(name, quoting)?,
        };
        match (source, start.split_once('}')) {
            (Some(source), _) => self.close("}").map(|()| source),
            (None, Some((_, after))) if !self.has_extensions() => {
                self.rest = after;
                Ok(Source::Bad)
            }
            (None, Some((inside, _))) => lacking(&format!("${{{inside}}}")),
            (None, None) => mistake("Missing closing }"),
        }
    }

    /// What follows `${name[`.
    fn item(&mut self, name: String, is_length: bool) -> Parsed<Option<Source>> {
        let is_joined = self.take("*]");
        let source = match is_joined || self.take("@]") {
            true if is_length => Source::Count(name),
            true => Source::Items { name, is_joined },
            false if is_length => return Ok(None),
            false => {
                let index = self.parts("]", Quoting::Document)?;
                self.close("]")?;
                Source::Item { name, index }
            }
        };
        Ok(self.rest.starts_with('}').then_some(source))
    }

    fn modified(&mut self, name: String, quoting: Quoting) -> Parsed<Option<Source>> {
        let colon = self.take(":");
        if let Some((_, kind)) = FALLBACKS.into_iter().find(|(sign, _)| self.take(sign)) {
            return Ok(Some(Source::Fallback { name, kind, colon, word: self.parts("}", quoting)? }));
        }
        Ok(self.edit(colon)?.map(|edit| Source::Edited { name, edit }))
    }

    fn edit(&mut self, colon: bool) -> Parsed<Option<Edit>> {
        if !colon && let Some((_, trim)) = TRIMS.into_iter().find(|(sign, _)| self.take(sign)) {
            return Ok(Some(Edit::Trim(trim, self.parts("}", Quoting::None)?)));
        }
        let is_bash = self.dialect == Dialect::Bash;
        Ok(if !self.has_extensions() {
            None
        } else if colon {
            let offset = self.parts(":}", Quoting::Document)?;
            let length = self.take(":").then(|| self.parts("}", Quoting::Document)).transpose()?;
            Some(Edit::Slice { offset, length })
        } else if self.take("/") && !self.rest.starts_with(['#', '%']) {
            let (everywhere, pattern) = (self.take("/"), self.parts("/}", Quoting::None)?);
            self.take("/");
            Some(Edit::Replace { pattern, with: self.parts("}", Quoting::None)?, everywhere })
        } else if is_bash && self.rest.starts_with("^^}") && self.take("^^") {
            Some(Edit::Uppercase)
        } else {
            (is_bash && self.rest.starts_with(",,}") && self.take(",,")).then_some(Edit::Lowercase)
        })
    }
}

/// Bash's `$(< file)` is `$(cat file)`.
fn file_reader(list: &List) -> Option<List> {
    let [Chain { pipelines, .. }] = &list[..] else { return None };
    let [Pipeline { commands, .. }] = &pipelines[..] else { return None };
    let [command] = &commands[..] else { return None };
    match (&command.body, &command.redirects[..]) {
        (Body::Simple { words, assignments }, [Redirect { target: Target::Read(file), .. }])
            if words.is_empty() && assignments.is_empty() =>
        {
            Some(only(Body::Simple { assignments: Vec::new(), words: vec![text("cat"), file.clone()] }))
        }
        _ => None,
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
