//! The shape of a parsed script. Its parts are shared, so that a running machine can point into them and be cloned.

use std::cell::OnceCell;
use std::rc::Rc;

pub(crate) type List = Rc<[Chain]>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub(crate) struct Chain {
    pub pipelines: Rc<[Pipeline]>,
    pub is_background: bool,
}

#[derive(Debug)]
pub(crate) struct Pipeline {
    /// Whether the pipeline before must have succeeded (`&&`) or failed (`||`).
    pub after_success: Option<bool>,
    pub negated: bool,
    pub commands: Vec<Rc<Command>>,
}

#[derive(Debug)]
pub(crate) struct Command {
    pub body: Body,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub(crate) enum Body {
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Word>,
    },
    If {
        branches: Rc<[(List, List)]>,
        otherwise: List,
    },
    For {
        name: String,
        items: Vec<Word>,
        body: List,
    },
    While(Rc<While>),
    Case {
        subject: Word,
        arms: Vec<(Vec<Word>, List)>,
    },
    Group(List),
    Subshell(List),
    Function {
        name: String,
        body: Rc<Command>,
    },
    /// `[[ ]]`
    Test(Condition),
    /// `(( ))`
    Arithmetic(Word),
}

#[derive(Debug)]
pub(crate) struct While {
    pub condition: List,
    pub until: bool,
    pub body: List,
    /// What `for (( ; ; ))` does between two rounds.
    pub step: Option<List>,
    /// `while true`, with no `break`, `exit` or `return` in its text.
    pub has_no_way_out: bool,
}

#[derive(Debug)]
pub(crate) struct Assignment {
    pub name: String,
    /// `+=`
    pub appends: bool,
    pub value: Assigned,
}

#[derive(Debug)]
pub(crate) enum Assigned {
    Text(Word),
    Array(Vec<Word>),
}

#[derive(Debug)]
pub(crate) enum Condition {
    /// The operands and the operator of one test.
    Words(Vec<Word>),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// A file descriptor.
pub(crate) type Stream = u8;
pub(crate) const STDIN: Stream = 0;
pub(crate) const STDOUT: Stream = 1;
pub(crate) const STDERR: Stream = 2;

#[derive(Debug)]
pub(crate) struct Redirect {
    pub stream: Stream,
    pub target: Target,
}

#[derive(Debug)]
pub(crate) enum Target {
    Read(Word),
    /// Its text follows the line, so the parser fills it in afterwards.
    HereDocument(Rc<OnceCell<Word>>),
    Write {
        path: Word,
        append: bool,
    },
    /// `2>&1`
    Copy(Stream),
    Close,
}

pub(crate) type Word = Vec<Part>;

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub source: Source,
    pub quoted: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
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
    /// A variable's text, changed.
    Edited {
        name: String,
        edit: Edit,
    },
    /// `${name[@]}` and `${name[*]}`
    Items {
        name: String,
        is_joined: bool,
    },
    /// `${#name[@]}`
    Count(String),
    /// `${name[1]}`
    Item {
        name: String,
        index: Word,
    },
    Output(List),
    /// `<( )`
    OutputFile(List),
    Arithmetic(Word),
    /// One of bash's expansions, which dash refuses once it gets to it.
    Bad,
}

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// `${name#pattern}` and its kin.
    Trim(Trim, Word),
    /// `${name/pattern/with}`, or with `//` everywhere.
    Replace {
        pattern: Word,
        with: Word,
        everywhere: bool,
    },
    /// `${name:offset:length}`
    Slice {
        offset: Word,
        length: Option<Word>,
    },
    Uppercase,
    Lowercase,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fallback {
    Use,
    Assign,
    Fail,
    UseIfSet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trim {
    ShortestPrefix,
    LongestPrefix,
    ShortestSuffix,
    LongestSuffix,
}

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(crate) fn is_name(text: &str) -> bool {
    text.chars().all(is_name_char) && text.starts_with(|c: char| !c.is_ascii_digit())
}

/// The text of a word that has neither quotes nor expansions.
pub(crate) fn bare_text(word: &Word) -> Option<&str> {
    match word.as_slice() {
        [Part { source: Source::Text(text), quoted: false }] => Some(text),
        _ => None,
    }
}

/// A list of one command.
pub(crate) fn only(body: Body) -> List {
    let commands = vec![Rc::new(Command { body, redirects: Vec::new() })];
    let pipelines = Rc::new([Pipeline { after_success: None, negated: false, commands }]);
    Rc::new([Chain { pipelines, is_background: false }])
}

/// A text as one word of a script.
pub fn quote(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-./:@%+,=".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
