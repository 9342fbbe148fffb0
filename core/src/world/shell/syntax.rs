//! The shape of a parsed script.

pub(super) type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub(super) struct Chain(pub Vec<Pipeline>);

#[derive(Debug)]
pub(super) struct Pipeline {
    /// Whether the pipeline before must have succeeded (`&&`) or failed (`||`).
    pub after_success: Option<bool>,
    pub negated: bool,
    pub commands: Vec<Command>,
}

#[derive(Debug)]
pub(super) struct Command {
    pub body: Body,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub(super) enum Body {
    Simple { assignments: Vec<(String, Word)>, words: Vec<Word> },
    If { branches: Vec<(List, List)>, otherwise: List },
    For { name: String, items: Vec<Word>, body: List },
    While { condition: List, until: bool, body: List },
    Group(List),
    Subshell(List),
}

#[derive(Debug)]
pub(super) enum Redirect {
    Read(Word),
    Write {
        stream: usize,
        path: Word,
        append: bool,
    },
    /// `2>&1`
    Copy {
        stream: usize,
        from: usize,
    },
}

pub(super) type Word = Vec<Part>;

#[derive(Debug)]
pub(super) struct Part {
    pub source: Source,
    pub quoted: bool,
}

#[derive(Debug)]
pub(super) enum Source {
    Text(String),
    Variable { name: String, fallback: Option<Word> },
    Output(List),
    Arithmetic(Word),
}
