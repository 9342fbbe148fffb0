//! One parsed document, and where its parts stand in the text.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::problem::{Objector, Problem, line_and_column};

/// Paths are written as in [`crate::json`]. A path that the text lacks gives its nearest ancestor.
#[derive(Debug, Clone)]
pub struct Document {
    pub value: Value,
    /// What kubectl lets pass although it is likely a mistake, such as a repeated key.
    pub warnings: Vec<Problem>,
    pub(super) is_misread: bool,
    pub(super) source: Arc<str>,
    pub(super) root: Place,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Place {
    /// The key that leads here. List items have none.
    pub name: Option<String>,
    pub key: Range<usize>,
    pub value: Range<usize>,
    /// Empty for an alias, so that a problem inside it is shown where it is used.
    pub children: Vec<Place>,
}

impl Document {
    pub(super) fn without_places(value: Value, source: &Arc<str>) -> Self {
        Self { value, warnings: Vec::new(), is_misread: false, source: source.clone(), root: Place::default() }
    }

    /// The whole text that this document is a part of.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether the text spells this path out, and does not leave it to an alias or a merge.
    pub fn has_place(&self, path: &str) -> bool {
        self.place(path).1
    }

    /// The bytes of the key at `path`. For a list item, its first line.
    pub fn key_range(&self, path: &str) -> Range<usize> {
        let (place, _) = self.place(path);
        if place.name.is_some() { place.key.clone() } else { self.first_line(&place.value) }
    }

    /// The bytes of the value at `path` when it is written on one line, and otherwise those of its key.
    pub fn value_range(&self, path: &str) -> Range<usize> {
        let (place, exact) = self.place(path);
        let is_short = !place.value.is_empty() && self.first_line(&place.value) == place.value;
        if exact && is_short { place.value.clone() } else { self.key_range(path) }
    }

    /// The line and column, from 1, of the key at `path`.
    pub fn position(&self, path: &str) -> (usize, usize) {
        line_and_column(&self.source, self.key_range(path).start)
    }

    /// An error that underlines the key at `path`.
    pub fn problem_at_key(&self, path: &str, objector: Objector, message: &str, explanation: String) -> Problem {
        Problem::new(&self.source, self.key_range(path), objector, message, explanation)
    }

    /// An error that underlines the value at `path`.
    pub fn problem_at_value(&self, path: &str, objector: Objector, message: &str, explanation: String) -> Problem {
        Problem::new(&self.source, self.value_range(path), objector, message, explanation)
    }

    fn first_line(&self, range: &Range<usize>) -> Range<usize> {
        let line = self.source.get(range.clone()).and_then(|text| text.lines().next()).unwrap_or_default();
        range.start..range.start + line.len()
    }

    /// The deepest place on the way to `path`, and whether it is `path` itself.
    fn place(&self, path: &str) -> (&Place, bool) {
        let (mut place, mut rest) = (&self.root, path);
        while !rest.is_empty() {
            let Some(next) = place.child(rest.strip_prefix('.').unwrap_or(rest)) else { return (place, false) };
            (place, rest) = next;
        }
        (place, true)
    }
}

impl Place {
    /// Keys may hold dots, so the longest key that begins `path` is taken, and of repeated keys the last.
    fn child<'a>(&self, path: &'a str) -> Option<(&Place, &'a str)> {
        if let Some((key, rest)) = path.strip_prefix("[\"").and_then(|quoted| quoted.split_once("\"]")) {
            return Some((self.children.iter().rfind(|child| child.name.as_deref() == Some(key))?, rest));
        }
        if self.children.first()?.name.is_none() {
            let digits = path.strip_prefix('[').unwrap_or(path);
            let rest = digits.trim_start_matches(|character: char| character.is_ascii_digit());
            let index: usize = digits[..digits.len() - rest.len()].parse().ok()?;
            return Some((self.children.get(index)?, rest.strip_prefix(']').unwrap_or(rest)));
        }
        let matches = self.children.iter().rev().filter_map(|child| {
            let rest = path.strip_prefix(child.name.as_deref()?)?;
            (rest.is_empty() || rest.starts_with(['.', '['])).then_some((child, rest))
        });
        matches.min_by_key(|(_, rest)| rest.len())
    }
}
