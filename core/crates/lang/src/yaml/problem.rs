//! A diagnostic about a text: where, who objected, what they said, and what it means.

use std::fmt;
use std::ops::Range;

use crate::yaml::korean;

/// The part of a real cluster that would raise the problem.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Objector {
    /// kubectl, before anything is sent.
    Parser,
    ApiServer,
    /// The object is stored, and its controller then refuses to act on it.
    Controller,
    /// Sai itself: a cluster would not object.
    Simulator,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Notice,
    Warning,
    Error,
}

/// A replacement that likely mends a problem.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    /// Bytes of the text.
    pub range: Range<usize>,
    pub replacement: String,
    /// What a button for it says, in Korean.
    pub label: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// Bytes of the text. An editor converts them with [`utf16_offset`].
    pub range: Range<usize>,
    pub objector: Objector,
    pub severity: Severity,
    /// In English, as the objector words it. Empty when a cluster would say nothing.
    pub message: String,
    /// In Korean: the cause and the remedy.
    pub explanation: String,
    pub fix: Option<Fix>,
}

impl Problem {
    /// An error about a byte range of `text`.
    pub fn new(text: &str, range: Range<usize>, objector: Objector, message: &str, explanation: String) -> Self {
        let range = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end.max(range.start));
        let (line, column) = line_and_column(text, range.start);
        let message = message.to_owned();
        Self { line, column, range, objector, severity: Severity::Error, message, explanation, fix: None }
    }

    #[must_use]
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Offers to put `replacement` in place of the problem's own range.
    #[must_use]
    pub fn with_fix(self, replacement: Option<String>) -> Self {
        let fix = |replacement: String| Fix {
            range: self.range.clone(),
            label: korean::fix_label(&replacement),
            replacement,
        };
        Self { fix: replacement.map(fix), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}] {}", korean::position(self.line, self.column), self.objector, self.explanation)?;
        if self.message.is_empty() { Ok(()) } else { write!(f, " ({})", self.message) }
    }
}

impl std::error::Error for Problem {}

impl fmt::Display for Objector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(korean::objector(*self))
    }
}

pub(super) fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = text[..text.floor_char_boundary(offset)].trim_start_matches('\u{feff}');
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.bytes().filter(|byte| *byte == b'\n').count() + 1, line.chars().count() + 1)
}

/// The offset that a browser's editor has for a byte offset.
pub fn utf16_offset(text: &str, bytes: usize) -> usize {
    text[..text.floor_char_boundary(bytes)].encode_utf16().count()
}

/// The byte offset for an offset of a browser's editor.
pub fn utf8_offset(text: &str, units: usize) -> usize {
    let mut seen = 0;
    let found = text.char_indices().find(|(_, character)| {
        seen += character.len_utf16();
        seen > units
    });
    found.map_or(text.len(), |(offset, _)| offset)
}
