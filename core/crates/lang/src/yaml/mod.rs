//! YAML as kubectl reads and writes it, with the position of every value.
//!
//! kubectl's parser descends from libyaml and resolves scalars by YAML 1.1, so `yes` is a boolean and `010` is 8.
//! Nothing outside this module knows which parser is used.

mod build;
mod causes;
mod document;
mod emit;
pub mod korean;
mod kubectl;
mod problem;
mod scalar;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

pub use build::depth;
pub use document::Document;
pub use emit::{to_folded_string, to_string};
pub use problem::{Fix, Objector, Problem, Severity, utf8_offset, utf16_offset};

use crate::limits;

/// Whose YAML a text is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Kubectl,
    /// A scenario or a pack. No kubectl reads it, so it is spared the quirks of [`kubectl`].
    Own,
}

/// Reads every document of a manifest, or gives all its problems. Empty documents are left out.
///
/// A key that holds an invisible character is an error here, since no reader of ours could know that key.
/// So is a Markdown fence that was read as part of a string.
pub fn parse(text: &str) -> Result<Vec<Document>, Vec<Problem>> {
    all_or_problems(parse_each(text))
}

/// As [`parse`], for Sai's own formats.
pub fn parse_own(text: &str) -> Result<Vec<Document>, Vec<Problem>> {
    all_or_problems(read_each(text, Dialect::Own))
}

fn all_or_problems(results: Vec<Result<Document, Vec<Problem>>>) -> Result<Vec<Document>, Vec<Problem>> {
    let (mut documents, mut problems) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(document) if document.is_misread => {
                problems.extend(document.warnings.into_iter().map(|warning| warning.with_severity(Severity::Error)));
            }
            Ok(document) => documents.push(document),
            Err(found) => problems.extend(found),
        }
    }
    problems.truncate(limits::PROBLEMS);
    if problems.is_empty() { Ok(documents) } else { Err(problems) }
}

/// Reads each document on its own, as kubectl does: a broken one does not hide those before it.
pub fn parse_each(text: &str) -> Vec<Result<Document, Vec<Problem>>> {
    read_each(text, Dialect::Kubectl)
}

fn read_each(text: &str, dialect: Dialect) -> Vec<Result<Document, Vec<Problem>>> {
    let refuse =
        |message, explanation| vec![Err(vec![Problem::new(text, 0..0, Objector::Simulator, message, explanation)])];
    if text.len() > limits::FILE_BYTES {
        return refuse("file is too large", korean::too_large());
    }
    let chunks = split(text);
    if chunks.len() > limits::YAML_DOCUMENTS {
        return refuse("file has too many documents", korean::too_many_documents());
    }
    let source: Arc<str> = Arc::from(text);
    let mut budget = build::Budget::default();
    let mut results = Vec::new();
    let mut failures = 0;
    for chunk in chunks {
        let Some(result) = build::read(&source, chunk, dialect, &mut budget).transpose() else { continue };
        failures += usize::from(result.is_err());
        results.push(result);
        if failures >= limits::PROBLEMS || budget.is_spent() {
            break;
        }
    }
    if failures > 0
        && let Some(documents) = json_stream(&source)
    {
        return documents;
    }
    results
}

/// Cuts a text at its `---` lines. A separator with nothing before it stays in its chunk, as kubectl's line numbers show.
fn split(text: &str) -> Vec<Range<usize>> {
    let body = text.trim_start_matches('\u{feff}');
    let mut start = text.len() - body.len();
    let mut at = start;
    let mut chunks = Vec::new();
    for line in body.split_inclusive('\n') {
        let end = at + line.len();
        if at > start && line.starts_with("---") {
            chunks.push(start..at);
            start = if causes::is_separator(line) { end } else { at };
        }
        at = end;
    }
    chunks.push(start..text.len());
    chunks
}

/// JSON that is not also YAML, such as an escaped surrogate pair. kubectl reads it with a JSON parser.
fn json_stream(source: &Arc<str>) -> Option<Vec<Result<Document, Vec<Problem>>>> {
    let body = source.trim_start_matches('\u{feff}');
    if !body.trim_start().starts_with('{') {
        return None;
    }
    let value = serde_json::from_str(body).ok().filter(|value| build::depth(value) <= limits::YAML_DEPTH)?;
    Some(vec![Ok(Document::without_places(value, source))])
}
