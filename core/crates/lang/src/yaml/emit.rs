//! Writes YAML in the layout of `kubectl get -o yaml`, with or without its folding of long lines.

use std::cmp::Ordering;
use std::fmt::Write;

use serde_json::Value;

use super::scalar::{Plain, resolve};

/// YAML allows no longer key on the line of its value.
const SIMPLE_KEY_BYTES: usize = 1000;
/// The column past which Go's emitter breaks a line at the next space.
const WIDTH: usize = 80;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Unfolded,
    AsGo,
}

/// The text ends in a line break, and [`super::parse`] reads the same value from it.
pub fn to_string(value: &Value) -> String {
    let mut out = String::new();
    write_value(&mut out, value, 0, Layout::Unfolded);
    out
}

/// As Helm's `toYaml` and Kustomize write it: long lines are folded, and the numbers in keys sort by value.
pub fn to_folded_string(value: &Value) -> String {
    let mut out = String::new();
    write_value(&mut out, value, if value.is_string() { 2 } else { 0 }, Layout::AsGo);
    out
}

/// Signs come before numbers, and numbers before letters.
fn compare_keys(left: &str, right: &str) -> Ordering {
    let rank = |key: &str| -> Vec<(u8, usize, Vec<char>)> {
        let characters: Vec<char> = key.chars().collect();
        let runs = characters.chunk_by(|first, second| first.is_ascii_digit() && second.is_ascii_digit());
        runs.map(|run| {
            (2 * u8::from(run[0].is_alphabetic()) + u8::from(run[0].is_ascii_digit()), run.len(), run.to_vec())
        })
        .collect()
    };
    rank(left).cmp(&rank(right))
}

fn write_folded(out: &mut String, written: &str, indent: usize) {
    let mut column = out.rsplit('\n').next().unwrap_or_default().chars().count();
    let characters: Vec<char> = written.chars().collect();
    let quotes = usize::from(written.starts_with(['"', '\'']));
    for (at, character) in characters.iter().enumerate() {
        let is_inside = at > quotes && at + quotes + 1 < characters.len();
        if *character == ' ' && column > WIDTH && is_inside && characters[at - 1] != ' ' && characters[at + 1] != ' ' {
            out.push('\n');
            pad(out, indent);
            column = indent;
        } else {
            out.push(*character);
            column += 1;
        }
    }
    out.push('\n');
}

/// Writes from the cursor, which already stands at column `indent` or after a key.
fn write_value(out: &mut String, value: &Value, indent: usize, layout: Layout) {
    match value {
        Value::Object(map) if !map.is_empty() => {
            let mut entries: Vec<_> = map.iter().collect();
            if layout == Layout::AsGo {
                entries.sort_by(|(left, _), (right, _)| compare_keys(left, right));
            }
            for (index, (key, value)) in entries.into_iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                write_entry(out, key, value, indent, layout);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                out.push_str("- ");
                write_value(out, item, indent + 2, layout);
            }
        }
        Value::String(text) if indent > 0 && fits_block(text) => write_block(out, text, indent),
        Value::String(text) if layout == Layout::AsGo => write_folded(out, &inline(text), indent),
        Value::String(text) => *out += &(inline(text) + "\n"),
        _ => *out += &(value.to_string() + "\n"),
    }
}

fn write_entry(out: &mut String, key: &str, value: &Value, indent: usize, layout: Layout) {
    let key = inline(key);
    if key.len() > SIMPLE_KEY_BYTES {
        let _ = writeln!(out, "? {key}");
        pad(out, indent);
    } else {
        out.push_str(&key);
    }
    let (below, inner) = match value {
        Value::Object(map) if !map.is_empty() => (true, indent + 2),
        Value::Array(items) if !items.is_empty() => (true, indent),
        _ => (false, indent + 2),
    };
    out.push_str(if below { ":\n" } else { ": " });
    pad(out, if below { inner } else { 0 });
    write_value(out, value, inner, layout);
}

fn pad(out: &mut String, width: usize) {
    out.extend(std::iter::repeat_n(' ', width));
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn fits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.trim().is_empty()
        && !text.contains(" \n")
        && !text.ends_with(' ')
        && !text.chars().any(|character| needs_escape(character) && character != '\n')
}

fn write_block(out: &mut String, text: &str, indent: usize) {
    out.push_str(if text.starts_with([' ', '\n']) { "|2" } else { "|" });
    let chomping = match text.strip_suffix('\n') {
        None => "-\n",
        Some(rest) if rest.ends_with('\n') => "+\n",
        Some(_) => "\n",
    };
    out.push_str(chomping);
    for line in text.lines() {
        pad(out, if line.is_empty() { 0 } else { indent });
        out.push_str(line);
        out.push('\n');
    }
}

fn inline(text: &str) -> String {
    let is_odd = |character: char| needs_escape(character) || (character.is_whitespace() && character != ' ');
    if text.chars().any(is_odd) || text == "<<" || resolve(text) != Plain::Text || is_date_or_time(text) {
        return double_quoted(text);
    }
    let is_indicator = |first: char| text.starts_with(first) && (text.len() == 1 || text[1..].starts_with(' '));
    let needs_quotes = text.starts_with(|first| " #,[]{}&*!|>'\"%@`".contains(first))
        || text.starts_with(|first: char| !first.is_ascii() && !first.is_alphanumeric())
        || ['-', '?', ':'].into_iter().any(is_indicator)
        || text.starts_with("---")
        || text.starts_with("...")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #");
    if needs_quotes { format!("'{}'", text.replace('\'', "''")) } else { text.to_owned() }
}

/// Other YAML 1.1 readers take `2026-01-01` for a date and `12:30` for a number, so kubectl quotes them.
fn is_date_or_time(text: &str) -> bool {
    let is_date = matches!(text.as_bytes(), [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, b'0'..=b'9', ..]);
    is_date || text.contains(':') && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b':')
}

fn double_quoted(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if needs_escape(character) || character == '\u{a0}' => out += &format!("\\u{:04X}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out + "\""
}
