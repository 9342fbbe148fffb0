//! The shape of a parsed script.

use std::cell::OnceCell;
use std::rc::Rc;

pub(super) type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug, PartialEq)]
pub(super) struct Chain(pub Vec<Pipeline>);

#[derive(Debug, PartialEq)]
pub(super) struct Pipeline {
    /// Whether the pipeline before must have succeeded (`&&`) or failed (`||`).
    pub after_success: Option<bool>,
    pub negated: bool,
    pub commands: Vec<Command>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Command {
    pub body: Body,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Body {
    Simple { assignments: Vec<(String, Word)>, words: Vec<Word> },
    If { branches: Vec<(List, List)>, otherwise: List },
    For { name: String, items: Vec<Word>, body: List },
    While { condition: List, until: bool, body: List },
    Case { subject: Word, arms: Vec<(Vec<Word>, List)> },
    Group(List),
    Subshell(List),
    Function { name: String, body: Rc<Command> },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stream {
    Out,
    Error,
}

#[derive(Debug, PartialEq)]
pub(super) enum Redirect {
    Read(Word),
    /// Its text follows the line, so the parser fills it in afterwards.
    HereDocument(Rc<OnceCell<Word>>),
    Write {
        stream: Stream,
        path: Word,
        append: bool,
    },
    /// `2>&1`
    Copy {
        stream: Stream,
        from: Stream,
    },
}

pub(super) type Word = Vec<Part>;

#[derive(Debug, PartialEq)]
pub(super) struct Part {
    pub source: Source,
    pub quoted: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Source {
    Text(String),
    Variable(String),
    /// `${#name}`
    Length(String),
    /// `${name:-word}` and its kin. With the colon, an empty variable counts as unset.
    Fallback {
        name: String,
        kind: Fallback,
        colon: bool,
        word: Word,
    },
    /// `${name#pattern}` and its kin.
    Trimmed {
        name: String,
        trim: Trim,
        pattern: Word,
    },
    Output(List),
    Arithmetic(Word),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fallback {
    Use,
    Assign,
    Fail,
    UseIfSet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trim {
    ShortestPrefix,
    LongestPrefix,
    ShortestSuffix,
    LongestSuffix,
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn is_name(text: &str) -> bool {
    text.chars().all(is_name_char) && text.starts_with(|c: char| !c.is_ascii_digit())
}

/// The text of a word that has neither quotes nor expansions.
pub(super) fn bare_text(word: &Word) -> Option<&str> {
    match word.as_slice() {
        [Part { source: Source::Text(text), quoted: false }] => Some(text),
        _ => None,
    }
}
