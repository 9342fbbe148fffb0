//! Bash's `{a,b}` and `{1..5}`, which make several words of one.

use crate::syntax::{Part, Source, Word};
use crate::{Gap, limits};

/// An unquoted character, or any other part of a word.
#[derive(Clone, Copy)]
enum Atom<'a> {
    Char(char),
    Part(&'a Part),
}

/// `None` for a word without braces.
pub(super) fn expand(word: &Word) -> Result<Option<Vec<Word>>, Gap> {
    fn unquoted(part: &Part) -> Option<&str> {
        if let (Source::Text(text), false) = (&part.source, part.quoted) { Some(text) } else { None }
    }
    if !word.iter().filter_map(unquoted).any(|text| text.contains('{')) {
        return Ok(None);
    }
    let atoms = word.iter().flat_map(|part| match unquoted(part) {
        Some(text) => text.chars().map(Atom::Char).collect(),
        None => vec![Atom::Part(part)],
    });
    let (mut open, mut words, mut spent) = (vec![atoms.collect::<Vec<_>>()], Vec::new(), 0_usize);
    while let Some(atoms) = open.pop() {
        let starts = (0..atoms.len()).filter(|start| matches!(atoms[*start], Atom::Char('{')));
        spent = spent.saturating_add(atoms.len().saturating_mul(starts.clone().count() + 32));
        if spent > limits::MAX_SHELL_BYTES {
            return Err(Gap::Bytes);
        }
        match starts.into_iter().find_map(|start| Some((start, group(&atoms[start + 1..])?))) {
            None => words.push(word_of(&atoms)),
            Some((_, (choices, _))) if choices.len() * atoms.len() > limits::MAX_SHELL_BYTES / 16 => {
                return Err(Gap::Bytes);
            }
            Some((_, (choices, _))) if choices.len() > limits::MAX_SHELL_COMMANDS => return Err(Gap::Commands),
            Some((start, (choices, after))) => {
                open.extend(choices.iter().rev().map(|choice| [&atoms[..start], choice, after].concat()));
            }
        }
    }
    Ok(Some(words))
}

/// The choices that follow a `{`, and what follows its `}`.
fn group<'a, 'w>(atoms: &'a [Atom<'w>]) -> Option<(Vec<Vec<Atom<'w>>>, &'a [Atom<'w>])> {
    let (mut depth, mut start, mut choices) = (0, 0, Vec::new());
    for (index, atom) in atoms.iter().enumerate() {
        match (atom, depth) {
            (Atom::Char('}'), 0) if choices.is_empty() => return Some((range(&atoms[..index])?, &atoms[index + 1..])),
            (Atom::Char(end @ (',' | '}')), 0) => {
                choices.push(atoms[start..index].to_vec());
                start = index + 1;
                if *end == '}' {
                    return Some((choices, &atoms[start..]));
                }
            }
            (Atom::Char('{'), _) => depth += 1,
            (Atom::Char('}'), _) => depth -= 1,
            _ => {}
        }
    }
    None
}

fn range<'w>(atoms: &[Atom]) -> Option<Vec<Vec<Atom<'w>>>> {
    let text: String =
        atoms.iter().map(|atom| if let Atom::Char(c) = atom { Some(*c) } else { None }).collect::<Option<_>>()?;
    let (first, last, step) = match text.split("..").collect::<Vec<_>>()[..] {
        [first, last] => (first, last, 1),
        [first, last, step] => (first, last, i64::from(step.parse::<i32>().ok()?).abs().max(1)),
        _ => return None,
    };
    let letter = |text: &str| text.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|c| c as i32);
    let letters = letter(first).zip(letter(last));
    let (from, to) = letters.or_else(|| first.parse().ok().zip(last.parse().ok()))?;
    let is_padded = [first, last].iter().any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if is_padded { first.len().max(last.len()).min(32) } else { 0 };
    let (from, distance) = (i64::from(from), i64::from(to) - i64::from(from));
    let numbers = (0..=distance.abs() / step).map(|count| from + count * step * distance.signum());
    let written =
        |number: i64| if letters.is_some() { char::from(number as u8).into() } else { format!("{number:0width$}") };
    Some(
        numbers
            .take(limits::MAX_SHELL_COMMANDS + 1)
            .map(|number| written(number).chars().map(Atom::Char).collect())
            .collect(),
    )
}

fn word_of(atoms: &[Atom]) -> Word {
    let mut word = Word::new();
    for atom in atoms {
        match (atom, word.last_mut()) {
            (Atom::Part(part), _) => word.push((*part).clone()),
            (Atom::Char(c), Some(Part { source: Source::Text(text), quoted: false })) => text.push(*c),
            (Atom::Char(c), _) => word.push(Part { source: Source::Text((*c).into()), quoted: false }),
        }
    }
    word
}
