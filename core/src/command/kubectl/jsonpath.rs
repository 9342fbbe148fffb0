//! kubectl's `-o jsonpath` templates: text, `{path}`, `{"literal"}` and `{range path}...{end}`.

use sai_lang::allowance::{Allowance, VALUE_BYTES};
use sai_lang::json::plain;
use sai_lang::jsonpath;
use serde_json::Value;

use crate::command::CommandError;
use crate::korean::inspect as korean;
use crate::korean::kubectl::too_much_jsonpath;
use crate::limits;

const OUT_OF_BOUNDS: &str = "array index out of bounds";

fn malformed(template: &str) -> CommandError {
    CommandError::new(format!("error: error parsing jsonpath {template}"), korean::JSONPATH.to_owned())
}

pub(super) fn allowance() -> Allowance {
    Allowance::new(limits::JSONPATH_BYTES)
}

/// A path as flags take it, with or without its braces and its first dot.
pub(super) fn relaxed(path: &str) -> String {
    let path = path.trim_matches(['{', '}']);
    if path.starts_with(['.', '$']) { path.to_owned() } else { format!(".{path}") }
}

/// A missing key gives nothing, but an index past a list's end is an error.
pub(super) fn find<'a>(path: &str, value: &'a Value, allowance: &Allowance) -> Result<Vec<&'a Value>, CommandError> {
    let refused = |error| match error {
        jsonpath::Error::Malformed => malformed(path),
        jsonpath::Error::TooLarge => CommandError::korean(too_much_jsonpath()),
    };
    let mut found = Vec::new();
    for path in alternatives(path) {
        let objection = jsonpath::strict::objection(&path, value, allowance).map_err(refused)?;
        if let Some(message) = objection.filter(|message| message.starts_with(OUT_OF_BOUNDS)) {
            return Err(CommandError::new(
                format!("error: error executing jsonpath \"{{{path}}}\": {message}"),
                korean::NO_ITEM.to_owned(),
            ));
        }
        found.extend(jsonpath::search(&path, value, allowance).map_err(refused)?);
    }
    Ok(found)
}

/// The paths that a union such as `['a','b']` or `[0,2]` stands for.
fn alternatives(path: &str) -> Vec<String> {
    let union = path.match_indices('[').find_map(|(start, _)| {
        let (inside, after) = path[start + 1..].split_once(']')?;
        (inside.contains(',') && !inside.starts_with('?')).then_some((&path[..start], inside, after))
    });
    let Some((before, choices, after)) = union else { return vec![path.to_owned()] };
    let with = |choice: &str| match choice.strip_prefix('\'') {
        Some(field) => format!("{before}.{}{after}", field.trim_end_matches('\'')),
        None => format!("{before}[{choice}]{after}"),
    };
    choices.split(',').map(str::trim).map(with).collect()
}

/// A tag, and what follows it. A brace in quotes does not end it.
fn split_tag(text: &str) -> Option<(&str, &str)> {
    let mut is_quoted = false;
    text.split_once(|letter| {
        is_quoted ^= letter == '"';
        letter == '}' && !is_quoted
    })
}

pub(super) fn fill(template: &str, value: &Value, allowance: &Allowance) -> Result<String, CommandError> {
    allowance.spend(VALUE_BYTES + template.len()).map_err(|_| CommandError::korean(too_much_jsonpath()))?;
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, tail)) = rest.split_once('{') {
        let (tag, tail) = split_tag(tail).ok_or_else(|| malformed(template))?;
        let tag = tag.trim();
        text += before;
        rest = tail;
        if let Some(path) = tag.strip_prefix("range ") {
            let (body, tail) = split_at_end(rest).ok_or_else(|| malformed(template))?;
            for item in find(path.trim(), value, allowance)? {
                text += &fill(body, item, allowance)?;
            }
            rest = tail;
        } else if let Some(literal) = tag.strip_prefix(['"', '\'']).and_then(|inner| inner.strip_suffix(['"', '\''])) {
            text += &literal.replace("\\n", "\n").replace("\\t", "\t");
        } else {
            text += &find(tag, value, allowance)?.into_iter().map(plain).collect::<Vec<_>>().join(" ");
        }
    }
    Ok(text + rest)
}

/// The body of a `range`, and what follows its `{end}`.
fn split_at_end(text: &str) -> Option<(&str, &str)> {
    const DEEPEST: usize = 3;
    let mut depth = 0;
    for (at, _) in text.match_indices('{') {
        match (text[at..].strip_prefix("{end}"), depth) {
            (Some(tail), 0) => return Some((&text[..at], tail)),
            (Some(_), _) => depth -= 1,
            (None, DEEPEST..) => return None,
            (None, _) => depth += usize::from(text[at + 1..].trim_start().starts_with("range ")),
        }
    }
    None
}
