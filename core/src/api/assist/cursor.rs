//! Where a cursor stands in a manifest. Text that is being typed seldom parses, so this goes by indentation.

use std::ops::Range;

pub(super) struct Cursor<'a> {
    pub kind: &'a str,
    /// The keys from the object's root down to the cursor. Lists do not show.
    pub path: Vec<&'a str>,
    /// The cursor is in the value of the last key of `path`, and not in a key inside it.
    pub is_in_value: bool,
    /// The word around the cursor, which may be empty.
    pub word: Range<usize>,
    /// The keys that other lines of the same map already have.
    pub siblings: Vec<&'a str>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    /// Of the key, after any dashes.
    column: usize,
    starts_item: bool,
    key: &'a str,
    value: &'a str,
}

impl<'a> Line<'a> {
    fn read(text: &'a str) -> Self {
        let body = text.trim_start_matches([' ', '-']);
        let column = text.len() - body.len();
        let (key, value) = body.split_once(':').unwrap_or((body, ""));
        let value = value.split(" #").next().unwrap_or(value);
        Self { column, starts_item: text[..column].contains('-'), key: unquoted(key), value: unquoted(value) }
    }
}

fn unquoted(text: &str) -> &str {
    text.trim_matches([' ', '"', '\'', ',', '\r'])
}

fn content<'a>(lines: &mut dyn Iterator<Item = &'a str>) -> Vec<Line<'a>> {
    let lines = lines.take_while(|line| !line.starts_with("---")).map(Line::read);
    lines.filter(|line| !line.key.is_empty() && !line.key.starts_with(['#', '{', '}', ']'])).collect()
}

/// The other lines of the map that `lines[at]` belongs to.
fn siblings<'a>(lines: &[Line<'a>], at: usize) -> Vec<Line<'a>> {
    let own = lines[at];
    let begins_map = |line: &Line| line.column < own.column || line.column == own.column && line.starts_item;
    let start = lines[..=at].iter().rposition(begins_map).unwrap_or(0);
    let after = lines[at + 1..].iter().take_while(|line| !begins_map(line));
    lines[start..at].iter().chain(after).filter(|line| line.column == own.column).copied().collect()
}

impl<'a> Cursor<'a> {
    /// `None` in a comment, a block scalar or a quoted value.
    pub fn at(text: &'a str, offset: usize) -> Option<Self> {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let (above, typed) = before.rsplit_once('\n').unwrap_or(("", before));
        let own = Line::read(typed);
        let mut lines = content(&mut above.rsplit('\n'));
        lines.reverse();
        let at = lines.len();
        lines.push(own);
        lines.extend(content(&mut after.split('\n').skip(1)));

        let mut chain = vec![at];
        for (index, line) in lines[..at].iter().enumerate().rev() {
            if chain.last().is_some_and(|inner| line.column < lines[*inner].column) {
                chain.push(index);
            }
        }
        if chain[1..].iter().any(|index| lines[*index].value.starts_with(['|', '>'])) {
            return None;
        }
        if chain.len() > 1 && chain.last().is_some_and(|outermost| lines[*outermost].key == "items") {
            chain.pop();
        }
        let root = siblings(&lines, *chain.last()?);
        let kind = root.iter().find(|line| line.key == "kind").map_or("", |line| line.value);
        let mut path: Vec<_> = chain[1..].iter().rev().map(|index| lines[*index].key).collect();

        let depth = path.len();
        let is_in_value = follow_flow(&typed[own.column..], &mut path)?;
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || "_./-".contains(letter);
        let start = before.len() - (typed.len() - typed.trim_end_matches(is_word).len().max(own.column));
        let word = start..text.len() - after.trim_start_matches(is_word).len();
        let siblings = siblings(&lines, at).iter().map(|line| line.key).filter(|_| path.len() == depth).collect();
        Some(Self { kind, path, is_in_value, word, siblings })
    }
}

/// Adds the keys that the cursor's own line opens, as in `pause: {duration: `, and says whether it ends in a value.
fn follow_flow<'a>(typed: &'a str, path: &mut Vec<&'a str>) -> Option<bool> {
    let mut outer = Vec::new();
    let (mut start, mut is_in_value, mut quote) = (0, false, None);
    for (at, letter) in typed.char_indices() {
        let is_first = typed[start..at].trim_start().is_empty();
        match letter {
            _ if quote.is_some() => quote = quote.filter(|open| *open != letter),
            '"' | '\'' if is_first => quote = Some(letter),
            '#' if at == 0 || typed[..at].ends_with(' ') => return None,
            ':' if !is_in_value && typed[at + 1..].starts_with(' ') => {
                path.push(unquoted(&typed[start..at]));
                (start, is_in_value) = (at + 1, true);
            }
            '{' | '[' if is_first => {
                outer.push((path.len(), is_in_value));
                (start, is_in_value) = (at + 1, false);
            }
            ',' | '}' | ']' if !outer.is_empty() => {
                let (depth, was_in_value) = if letter == ',' { (outer.last()?.0, false) } else { outer.pop()? };
                path.truncate(depth);
                (start, is_in_value) = (at + 1, was_in_value);
            }
            _ => {}
        }
    }
    (!(is_in_value && quote.is_some() || typed.ends_with(':'))).then_some(is_in_value)
}
