//! Gives lines back the indentation that copying from a page took away, by asking the schema where each key can stand.

use std::rc::Rc;

use super::{indentation, is_content};
use crate::limits;
use sai_kinds::schema::{Schema, Shape};

/// A map or a list that may still take entries.
#[derive(Clone)]
struct Open<'a> {
    schema: &'static Schema,
    column: usize,
    keys: Vec<&'a str>,
    is_empty: bool,
}

impl Open<'_> {
    fn new(schema: &'static Schema, column: usize) -> Self {
        Open { schema, column, keys: Vec::new(), is_empty: true }
    }
}

/// One way to read the lines so far.
#[derive(Clone)]
struct Guess<'a> {
    open: Vec<Open<'a>>,
    columns: Rc<Vec<usize>>,
    /// The column of a block of text that is being read.
    block: Option<usize>,
}

/// The type of a field that the schema names. All kinds share the three of a root.
pub(super) fn field(schema: &'static Schema, key: &str, is_root: bool) -> Option<&'static Schema> {
    let is_named = schema.fields.iter().any(|field| field.name == key);
    match (is_named, is_root) {
        (true, _) if key != "metadata" || !is_root => schema.child(key),
        (_, true) => schema.root_child(key).filter(|_| ["apiVersion", "kind", "metadata"].contains(&key)),
        _ => None,
    }
}

/// A key, and what follows it on its line without a comment.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
    let is_key = !key.is_empty() && key.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_./".contains(letter));
    let rest = rest.split(" #").next().unwrap_or_default().trim();
    is_key.then_some((key, if rest.starts_with('#') { "" } else { rest }))
}

/// The innermost place is tried first. A key that its map already has sends the search back to an earlier line.
pub(super) fn restore(lines: &[&str], schema: &'static Schema, is_root: bool) -> Option<String> {
    if lines.len() > limits::FRAGMENT_LINES {
        return None;
    }
    let mut pending = vec![Guess { open: vec![Open::new(schema, 0)], columns: Rc::default(), block: None }];
    for _ in 0..limits::FRAGMENT_GUESSES {
        let guess = pending.pop()?;
        let Some(line) = lines.get(guess.columns.len()) else {
            let placed = |(line, column): (&&str, &usize)| format!("{}{}\n", " ".repeat(*column), line.trim());
            return Some(lines.iter().zip(guess.columns.iter()).map(placed).collect());
        };
        pending.extend(guess.next(line, is_root).into_iter().rev());
    }
    None
}

impl<'a> Guess<'a> {
    fn at(mut self, column: usize) -> Self {
        Rc::make_mut(&mut self.columns).push(column);
        self
    }

    /// The ways to go on with a line, likeliest first.
    fn next(self, line: &'a str, is_root: bool) -> Vec<Self> {
        let innermost = self.open.last().map_or(0, |open| open.column);
        if !is_content(line) {
            let column = if line.trim().is_empty() { 0 } else { self.block.unwrap_or(innermost) };
            return vec![self.at(column)];
        }
        // What a key has just opened must take the next line.
        let outermost = if self.open.last().is_some_and(|open| open.is_empty) { self.open.len() - 1 } else { 0 };
        let depths = || (outermost..self.open.len()).rev();
        let placed = |depth: usize, takes_any_key| {
            let mut guess = Guess { open: self.open[..=depth].to_vec(), columns: self.columns.clone(), block: None };
            guess.take(line.trim(), takes_any_key, is_root)?;
            Some(guess.at(self.open[depth].column))
        };
        let mut guesses: Vec<_> = depths().filter_map(|depth| placed(depth, false)).collect();
        match self.block {
            Some(column) => guesses.push(self.clone().at(column + indentation(line))),
            None if guesses.is_empty() || self.open.last().is_some_and(|open| open.schema.fields.is_empty()) => {
                guesses.extend(depths().filter_map(|depth| placed(depth, true)));
            }
            None => {}
        }
        guesses
    }

    /// Puts a line, or the rest of one after a dash, into the innermost open value.
    fn take(&mut self, line: &'a str, takes_any_key: bool, is_root: bool) -> Option<()> {
        let is_at_root = is_root && self.open.len() == 1;
        let open = self.open.last_mut()?;
        let (schema, column) = (open.schema, open.column);
        open.is_empty = false;
        if let Some(rest) = line.strip_prefix("- ") {
            let item = Some(schema.element()).filter(|_| schema.shape == Shape::List)?;
            let rest = rest.trim_start();
            if is_nested(item) && !rest.starts_with(['{', '[']) {
                self.open.push(Open::new(item, column + line.len() - rest.len()));
                return self.take(rest, takes_any_key, is_root);
            }
            self.block = rest.starts_with(['|', '>']).then_some(column + 2);
            return Some(());
        }
        let (key, value) = entry(line).filter(|(key, _)| !open.keys.contains(key))?;
        let inner = if takes_any_key { schema.child(key) } else { field(schema, key, is_at_root) }?;
        open.keys.push(key);
        match value.chars().next() {
            None if inner.shape == Shape::List => self.open.push(Open::new(inner, column)),
            None if is_nested(inner) || inner.shape == Shape::Any => self.open.push(Open::new(inner, column + 2)),
            Some('|' | '>') => self.block = Some(column + 2),
            Some(first) if is_nested(inner) && !"{[".contains(first) => return None,
            _ => {}
        }
        Some(())
    }
}

fn is_nested(schema: &Schema) -> bool {
    matches!(schema.type_name(), "object" | "array")
}
