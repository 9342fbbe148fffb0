//! The functions that see a string as words: cases, initials and wrapping.

use crate::template::Param::{Int, Text};
use crate::template::{Call, CallError, Function, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("title", &[Text], |call| {
        let is_gap = |character: char| !character.is_alphanumeric() && character != '_';
        Ok(call
            .text(0)
            .split_inclusive(is_gap)
            .map(|word| with_first(word, str::to_uppercase))
            .collect::<String>()
            .into())
    }),
    Function::new("untitle", &[Text], |call| {
        let words = call.text(0).split_inclusive(char::is_whitespace);
        Ok(words.map(|word| with_first(word, str::to_lowercase)).collect::<String>().into())
    }),
    Function::new("swapcase", &[Text], |call| {
        let swap =
            |letter: &str| if letter == letter.to_uppercase() { letter.to_lowercase() } else { letter.to_uppercase() };
        Ok(call.text(0).split_inclusive(|_| true).map(swap).collect::<String>().into())
    }),
    Function::new("initials", &[Text], |call| {
        Ok(call.text(0).split_whitespace().filter_map(|word| word.chars().next()).collect::<String>().into())
    }),
    Function::new("snakecase", &[Text], |call| Ok(joined_in_lower_case(call.text(0), '_').into())),
    Function::new("kebabcase", &[Text], |call| Ok(joined_in_lower_case(call.text(0), '-').into())),
    Function::new("camelcase", &[Text], |call| {
        let word = |word: &str| if word == word.to_uppercase() { word.to_lowercase() } else { word.to_owned() };
        let words = call.text(0).split(is_connector).map(|part| with_first(&word(part), str::to_uppercase));
        Ok(words.collect::<String>().into())
    }),
    Function::new("wrap", &[Int, Text], |call| wrap(call, call.text(1), "\n", false)),
    Function::new("wrapWith", &[Int, Text, Text], |call| wrap(call, call.text(2), call.text(1), true)),
];

fn is_connector(character: char) -> bool {
    character == '-' || character == '_' || character.is_whitespace()
}

fn with_first(word: &str, change: fn(&str) -> String) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    change(first) + rest
}

/// `HTTPServer` and `httpServer` both have two words.
fn joined_in_lower_case(text: &str, joint: char) -> String {
    let letters: Vec<char> = text.chars().collect();
    let mut out = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| letters[before]).filter(|before| before.is_alphanumeric());
        let begins_word = letter.is_uppercase() && letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if before.is_some_and(|before| begins_word || letter.is_uppercase() && !before.is_uppercase()) {
            out.push(joint);
        }
        out.extend(if is_connector(*letter) { joint } else { *letter }.to_lowercase());
    }
    out
}

fn wrap(call: &Call, mut rest: &str, line_break: &str, cuts_words: bool) -> Result<Value, CallError> {
    call.reserve(rest.len(), line_break.len())?;
    let width = call.count(0).max(1);
    let mut lines = Vec::new();
    while rest.len() > width {
        if let Some(after) = rest.strip_prefix(' ') {
            rest = after;
            continue;
        }
        let (end, gap) = match (rest[..rest.floor_char_boundary(width + 1)].rfind(' '), cuts_words) {
            (Some(space), _) => (space, 1),
            (None, true) => (rest.ceil_char_boundary(width), 0),
            (None, false) => match rest.find(' ') {
                Some(space) => (space, 1),
                None => break,
            },
        };
        lines.push(&rest[..end]);
        rest = &rest[end + gap..];
    }
    lines.push(rest);
    Ok(lines.join(line_break).into())
}
