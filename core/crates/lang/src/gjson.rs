//! The paths of Go's gjson and sjson, by which Argo Events reads and writes JSON.
//!
//! Reading works on text, since a part that is picked out keeps the order of its keys.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::limits::{EXPRESSION_BYTES, EXPRESSION_DEPTH, PADDED_ITEMS};

/// The path has a modifier or a literal that we lack, or is past a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsupported;

/// The JSON text of what a path found.
#[derive(Clone, Debug, PartialEq)]
pub struct Found(pub String);

impl Found {
    pub fn value(&self) -> Value {
        serde_json::from_str(&self.0).unwrap_or_default()
    }

    /// A string without its quotes, null as nothing, and anything else as it was written.
    pub fn text(&self) -> String {
        match self.value() {
            Value::String(text) => text,
            Value::Null => String::new(),
            Value::Number(number) if self.0.contains(['.', 'e', 'E']) => number.as_f64().unwrap_or(0.0).to_string(),
            _ => self.0.clone(),
        }
    }

    pub fn number(&self) -> f64 {
        if self.0 == "true" { 1.0 } else { self.text().parse().unwrap_or(0.0) }
    }

    pub fn flag(&self) -> bool {
        match self.value() {
            Value::Number(_) => self.number() != 0.0,
            _ => matches!(self.text().to_lowercase().as_str(), "1" | "t" | "true"),
        }
    }
}

pub fn get(json: &str, path: &str) -> Result<Option<Found>, Unsupported> {
    if path.len() > EXPRESSION_BYTES {
        return Err(Unsupported);
    }
    Ok(follow(json.trim(), path, 0)?.map(Found))
}

fn follow(json: &str, path: &str, depth: usize) -> Result<Option<String>, Unsupported> {
    if depth > EXPRESSION_DEPTH {
        return Err(Unsupported);
    }
    let (part, rest) = split_at_any(path, &['.', '|']);
    let is_piped = path[part.len()..].starts_with('|');
    let (found, rest) = match (select(json, part, depth)?, rest) {
        (Selected::Nothing, _) => return Ok(None),
        (Selected::One(found), rest) => (found, rest),
        // A dot goes on in each item, as far as the next pipe.
        (Selected::Each(items), Some(rest)) if !is_piped => {
            let (inner, after) = split_at_any(rest, &['|']);
            let mapped: Result<Vec<_>, _> = items.iter().map(|item| follow(item, inner, depth + 1)).collect();
            (list(mapped?.into_iter().flatten()).into(), after)
        }
        (Selected::Each(items), rest) if part == "#" => (items.len().to_string().into(), rest),
        (Selected::Each(items), rest) => (list(items.into_iter().map(str::to_owned)).into(), rest),
    };
    rest.map_or_else(|| Ok(Some(found.to_string())), |rest| follow(&found, rest, depth + 1))
}

enum Selected<'a> {
    Nothing,
    One(Cow<'a, str>),
    Each(Vec<&'a str>),
}

fn select<'a>(json: &'a str, part: &str, depth: usize) -> Result<Selected<'a>, Unsupported> {
    let one = |found: Option<&'a str>| found.map_or(Selected::Nothing, |found| Selected::One(found.into()));
    let made = |text: String| Selected::One(text.into());
    let items = || children(json).into_iter().map(|(_, item)| item);
    if let Some(paths) = part.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')) {
        let found: Result<Vec<_>, _> = split_all(paths).map(|path| follow(json, path.trim(), depth + 1)).collect();
        return Ok(made(list(found?.into_iter().flatten())));
    }
    Ok(match part {
        "@this" => one(Some(json)),
        "@values" => made(list(items().map(str::to_owned))),
        "@keys" => made(list(children(json).into_iter().map(|(key, _)| Value::from(key).to_string()))),
        _ if part.starts_with(['{', '!']) || is_modifier(part) => return Err(Unsupported),
        _ if !json.starts_with('[') => {
            one(children(json).into_iter().find(|(key, _)| is_like(key, part)).map(|(_, value)| value))
        }
        "#" => Selected::Each(items().collect()),
        _ => match part.strip_prefix("#(") {
            Some(query) => {
                let condition = query.trim_end_matches('#').strip_suffix(')').ok_or(Unsupported)?;
                let mut matching = Vec::new();
                for item in items() {
                    matching.extend(satisfies(item, condition, depth)?.then_some(item));
                }
                if query.ends_with('#') { Selected::Each(matching) } else { one(matching.first().copied()) }
            }
            None => one(part.parse().ok().and_then(|index| items().nth(index))),
        },
    })
}

/// Any other word after `@` is a key.
fn is_modifier(part: &str) -> bool {
    const MODIFIERS: [&str; 10] =
        ["@reverse", "@ugly", "@pretty", "@valid", "@flatten", "@join", "@tostr", "@fromstr", "@group", "@dig"];
    MODIFIERS.contains(&part.split(':').next().unwrap_or(part))
}

fn satisfies(item: &str, condition: &str, depth: usize) -> Result<bool, Unsupported> {
    let (path, _) = split_at_any(condition, &['=', '!', '<', '>', '%']);
    let test = &condition[path.len()..];
    let found = if path.trim().is_empty() { Some(item.to_owned()) } else { follow(item, path.trim(), depth + 1)? };
    let Some(found) = found.map(Found) else { return Ok(false) };
    let operand = test.trim_start_matches(['=', '!', '<', '>', '%']);
    let operator = &test[..test.len() - operand.len()];
    let wanted = serde_json::from_str::<String>(operand).unwrap_or_else(|_| operand.trim().to_owned());
    let order = match found.value() {
        Value::Number(_) => found.number().partial_cmp(&wanted.parse().unwrap_or(0.0)),
        Value::String(_) | Value::Bool(_) => Some(found.text().cmp(&wanted)),
        _ => None,
    };
    Ok(match operator {
        "" => true,
        _ if operand.starts_with('~') => return Err(Unsupported),
        "%" => is_like(&found.text(), &wanted),
        "!%" => !is_like(&found.text(), &wanted),
        _ => order.is_some_and(|order| match operator {
            "=" | "==" => order.is_eq(),
            "!=" => order.is_ne(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            ">=" => order.is_ge(),
            _ => false,
        }),
    })
}

/// Whether a text fits a pattern with `*`, `?` and backslashes.
fn is_like(text: &str, pattern: &str) -> bool {
    if !pattern.contains(['*', '?', '\\']) {
        return text == pattern;
    }
    let (mut expression, mut characters) = (String::new(), pattern.chars());
    while let Some(character) = characters.next() {
        expression += &match character {
            '*' => ".*".to_owned(),
            '?' => ".".to_owned(),
            '\\' => regex_lite::escape(&characters.next().unwrap_or('\\').to_string()),
            _ => regex_lite::escape(&character.to_string()),
        };
    }
    crate::pattern::compile_anchored(&expression).is_ok_and(|pattern| pattern.is_match(text))
}

/// Splits at the first of `marks` outside brackets, quotes and escapes.
fn split_at_any<'a>(text: &'a str, marks: &[char]) -> (&'a str, Option<&'a str>) {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_usize, false, false);
    for (at, character) in text.char_indices() {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && marks.contains(&character) => return (&text[..at], Some(&text[at + 1..])),
            _ => {}
        }
    }
    (text, None)
}

/// The parts between the commas that are outside brackets.
fn split_all(text: &str) -> impl Iterator<Item = &str> {
    let parts =
        std::iter::successors(Some(split_at_any(text, &[','])), |(_, rest)| Some(split_at_any((*rest)?, &[','])));
    parts.map(|(part, _)| part.trim()).filter(|part| !part.is_empty())
}

/// The entries of a map, or the items of a list with empty keys.
fn children<'a>(json: &'a str) -> Vec<(String, &'a str)> {
    let Some(inside) = json.strip_prefix(['{', '[']).and_then(|inner| inner.strip_suffix(['}', ']'])) else {
        return Vec::new();
    };
    let entry = |part: &'a str| match split_at_any(part, &[':']) {
        (key, Some(value)) => (serde_json::from_str(key).unwrap_or_default(), value.trim()),
        (item, None) => (String::new(), item),
    };
    split_all(inside).map(entry).collect()
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

/// Valid JSON as Go's encoder passes it on: without spaces, and with HTML's characters escaped.
pub fn compact(json: &str) -> String {
    let (mut out, mut is_quoted, mut is_escaped) = (String::new(), false, false);
    for character in json.chars() {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        match character {
            '<' | '>' | '&' => out += &format!("\\u{:04x}", u32::from(character)),
            _ if !is_quoted && character.is_ascii_whitespace() => {}
            _ => out.push(character),
        }
    }
    out
}

/// As sjson: makes whatever is missing on the way. The index -1 appends. An error is in sjson's words.
pub fn set(target: &mut Value, path: &str, value: Value) -> Result<Result<(), String>, Unsupported> {
    let parts =
        std::iter::successors(Some(split_at_any(path, &['.'])), |(_, rest)| Some(split_at_any((*rest)?, &['.'])));
    let mut here = target;
    for (depth, (part, _)) in parts.enumerate() {
        if depth > EXPRESSION_DEPTH || part.starts_with(['#', '@']) || part.contains(['*', '?', '|']) {
            return Err(Unsupported);
        }
        let index = part.parse::<usize>().ok();
        if !here.is_object() && !here.is_array() {
            *here = if index.is_some() || part == "-1" { Value::Array(Vec::new()) } else { Value::Object(Map::new()) };
        }
        here = match here {
            Value::Array(items) => {
                let Some(index) = index.or((part == "-1").then_some(items.len())) else {
                    return Ok(Err(format!("cannot set array element for non-numeric key '{part}'")));
                };
                if index > items.len() + PADDED_ITEMS {
                    return Err(Unsupported);
                }
                items.resize(items.len().max(index + 1), Value::Null);
                &mut items[index]
            }
            map => &mut map[part.trim_start_matches(':').replace('\\', "")],
        };
    }
    *here = value;
    Ok(Ok(()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const ORDER: &str = r#"{"z":1.50,"a.b":"x,\"y","items":[{"id":"tea","count":2},{"id":"rice","count":9}],"none":null,"@type":"order"}"#;

    #[test]
    fn paths_pick_out_text_as_it_was_written() {
        for (path, wanted) in [
            ("z", Some("1.5")),
            (r"a\.b", Some("x,\"y")),
            ("items.1", Some(r#"{"id":"rice","count":9}"#)),
            ("items.#", Some("2")),
            ("items.#.id", Some(r#"["tea","rice"]"#)),
            ("items.#.id|1", Some("rice")),
            (r#"items.#(id=="rice").count"#, Some("9")),
            ("items.#(count>1)#.id", Some(r#"["tea","rice"]"#)),
            (r#"items.#(id%"r*").id"#, Some("rice")),
            ("[z,items.0.id,gone]", Some(r#"[1.50,"tea"]"#)),
            ("it*.0.count", Some("2")),
            ("@type", Some("order")),
            ("none", Some("")),
            ("items.2", None),
            ("z.deeper", None),
            ("items[0]", None),
        ] {
            assert_eq!(get(ORDER, path).unwrap().map(|found| found.text()).as_deref(), wanted, "{path}");
        }
        assert_eq!(get(ORDER, "items|@reverse"), Err(Unsupported));
    }

    #[test]
    fn setting_makes_the_way_and_refuses_a_key_in_a_list() {
        let mut tree = json!({"list": [1]});
        for path in ["list.-1", r"labels.a\.io/b", "made.1.x"] {
            assert_eq!(set(&mut tree, path, "v".into()), Ok(Ok(())));
        }
        assert_eq!(tree, json!({"list": [1, "v"], "labels": {"a.io/b": "v"}, "made": [null, {"x": "v"}]}));
        assert!(set(&mut tree, "list.name", "v".into()).unwrap().is_err());
        assert_eq!(set(&mut tree, "list.99999999", "v".into()), Err(Unsupported));
    }

    #[test]
    fn compacting_keeps_strings_and_order() {
        assert_eq!(compact("{ \"b\": \"x \\\" <y\",\n \"a\": [1, 2] }"), r#"{"b":"x \" \u003cy","a":[1,2]}"#);
    }
}
