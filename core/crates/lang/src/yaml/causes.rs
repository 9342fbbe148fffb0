//! Finds the real cause of a parser's complaint, which is often invisible or on an earlier line.

use std::ops::Range;

use super::problem::{Objector, Problem, Severity};
use crate::limits;
use crate::yaml::korean;

/// Why the parser gave up.
pub(super) struct Stop {
    pub range: Range<usize>,
    pub message: String,
    pub explanation: String,
}

/// Something on one line that breaks YAML. Its range counts from the start of that line.
struct Suspect {
    range: Range<usize>,
    explanation: String,
    replacement: Option<String>,
}

const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];

/// Looks like a space, or like nothing, and is an ordinary letter to YAML.
fn is_false_space(character: char) -> bool {
    matches!(
        character,
        '\u{a0}' | '\u{2000}'..='\u{200d}' | '\u{202f}' | '\u{2060}' | '\u{3000}' | '\u{3164}' | '\u{feff}'
    )
}

fn is_blank(character: char) -> bool {
    character == ' ' || character == '\t' || is_false_space(character)
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

pub(super) fn is_separator(line: &str) -> bool {
    line.strip_prefix("---").map(str::trim).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
}

/// What kubectl refuses before it parses: text after `---`, and control characters.
pub(super) fn unreadable(source: &str, chunk: &Range<usize>) -> Option<Stop> {
    let text = &source[chunk.clone()];
    let first = text.lines().next()?;
    if let Some(rest) = first.strip_prefix("---").filter(|_| !is_separator(first)) {
        let message = format!("invalid Yaml document separator: {}", rest.trim());
        return Some(Stop { range: chunk.start..chunk.start + first.len(), message, explanation: korean::separator() });
    }
    let (at, character) = text.char_indices().find(|(_, character)| {
        character.is_control() && !matches!(character, '\t' | '\n' | '\r' | '\u{85}')
            || matches!(character, '\u{fffe}' | '\u{ffff}')
    })?;
    let range = chunk.start + at..chunk.start + at + character.len_utf8();
    let message = "yaml: control characters are not allowed".to_owned();
    Some(Stop { range, message, explanation: korean::control_character(character) })
}

/// The problems of a document that did not parse: every suspect, and the parser's own place unless one is next to it.
/// The first carries the parser's message.
pub(super) fn explain(source: &str, chunk: &Range<usize>, stop: Stop) -> Vec<Problem> {
    let rest = source.get(stop.range.start..chunk.end).and_then(|rest| rest.lines().next()).unwrap_or_default();
    let range = if stop.range.is_empty() { stop.range.start..stop.range.start + rest.len() } else { stop.range };
    let own = Problem::new(source, range, Objector::Parser, &stop.message, stop.explanation);
    let own = runaway_quote(source, chunk, &own).unwrap_or(own);
    let mut problems = suspects(source, chunk);
    // After a line of prose a fence is read as more of it, and the parser stumbles only at the first key.
    let cause = problems.iter().position(|suspect| {
        suspect.line <= own.line && (own.line - suspect.line <= 2 || is_fence(&source[suspect.range.clone()]))
    });
    let first = cause.map_or(own, |index| Problem { message: stop.message, ..problems.remove(index) });
    problems.insert(0, first);
    problems
}

/// Prose, a fence and a comment parse as one string, and all that follows them goes unread.
pub(super) fn swallowed_fence(source: &str, chunk: &Range<usize>) -> Option<Problem> {
    let fence = suspects(source, chunk).into_iter().find(|suspect| is_fence(&source[suspect.range.clone()]))?;
    Some(fence.with_severity(Severity::Warning))
}

/// A quote that was left open takes the next value's opening quote for its end, and the parser stumbles there.
fn runaway_quote(source: &str, chunk: &Range<usize>, own: &Problem) -> Option<Problem> {
    let before = source.get(chunk.start..own.range.start)?;
    let quote = before.chars().next_back().filter(|last| matches!(last, '"' | '\''))?;
    let opening = before[..before.len() - 1].rfind(quote).filter(|at| before[*at..].contains('\n'))?;
    let start = chunk.start + opening;
    let range = start..start + before[opening..].lines().next()?.len();
    Some(Problem::new(source, range, Objector::Parser, &own.message, korean::OPEN_QUOTE.to_owned()))
}

fn suspects(source: &str, chunk: &Range<usize>) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut next = chunk.start;
    // Inside a block scalar, whose key has this indentation, anything may be written.
    let mut block_indent = None;
    // Lines deeper than a key that has begun its value go on with that value.
    let mut value_indent = None;
    for line in source[chunk.clone()].split_inclusive('\n') {
        let start = next;
        next += line.len();
        let line = line.trim_end_matches(['\n', '\r', ' ']);
        let indent = line.len() - line.trim_start_matches(' ').len();
        if line.is_empty() || block_indent.is_some_and(|outer| indent > outer) || line[indent..].starts_with('#') {
            continue;
        }
        let opens_block = line.trim_end_matches(['-', '+']).ends_with(['|', '>']);
        block_indent = opens_block.then_some(indent);
        let continues_value = value_indent.is_some_and(|outer| indent > outer);
        if !continues_value {
            let key_indent = line.len() - line.trim_start_matches([' ', '-']).len();
            value_indent =
                line.split(" #").next().is_some_and(|line| line.trim_end().contains(": ")).then_some(key_indent);
        }
        if let Some(suspect) = suspect(line, continues_value) {
            problems.push(suspect.into_problem(source, start));
        }
        if problems.len() >= limits::PROBLEMS {
            break;
        }
    }
    problems
}

impl Suspect {
    fn into_problem(self, source: &str, line_start: usize) -> Problem {
        let range = line_start + self.range.start..line_start + self.range.end;
        Problem::new(source, range, Objector::Parser, "", self.explanation).with_fix(self.replacement)
    }
}

fn suspect(line: &str, continues_value: bool) -> Option<Suspect> {
    let body = line.trim_start_matches(|character| is_blank(character) || character == '-');
    let lead = line.len() - body.len();
    if let Some(found) = false_spaces(line, 0..lead) {
        return Some(found);
    }
    if let Some(dash) = body.chars().next().filter(|first| "–—−－•".contains(*first)) {
        let range = lead..lead + dash.len_utf8();
        return Some(Suspect { range, explanation: korean::false_dash(dash), replacement: Some("-".to_owned()) });
    }
    if is_fence(body) {
        return Some(Suspect {
            range: 0..line.len(),
            explanation: korean::code_fence(),
            replacement: Some(String::new()),
        });
    }
    let rest = body.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "_./-".contains(letter));
    let colon = line.len() - rest.len();
    if colon > lead && rest.starts_with('：') {
        let replacement = Some(if rest.starts_with("： ") || rest == "：" { ":" } else { ": " }.to_owned());
        return Some(Suspect {
            range: colon..colon + '：'.len_utf8(), explanation: korean::wide_colon(), replacement
        });
    }
    let Some(after) = rest.strip_prefix(':').filter(|_| colon > lead) else { return suspect_value(body, lead) };
    let value = after.trim_start_matches(is_blank);
    let value_start = line.len() - value.len();
    if after.starts_with(is_false_space) {
        return false_spaces(line, colon + 1..value_start);
    }
    // `- web:v1` is a sound list item, `web:v1: x` a sound key, and `http://` a sound continuation line.
    let is_sound =
        line[..lead].contains('-') || value.contains(": ") || value.ends_with(':') || value.starts_with("//");
    if value.len() == after.len() && !value.is_empty() && !is_sound && !continues_value {
        let explanation = korean::missing_space(&line[lead..colon]);
        return Some(Suspect { range: colon..colon + 1, explanation, replacement: Some(": ".to_owned()) });
    }
    suspect_value(value, value_start)
}

fn false_spaces(line: &str, range: Range<usize>) -> Option<Suspect> {
    let text = &line[range.clone()];
    let odd = text.chars().find(|character| *character == '\t' || is_false_space(*character))?;
    let mended = text.chars().map(|character| match character {
        '\t' | '\u{3000}' => "  ",
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => "",
        '-' => "-",
        _ => " ",
    });
    Some(Suspect { range, explanation: korean::false_space(odd), replacement: Some(mended.collect()) })
}

fn suspect_value(value: &str, start: usize) -> Option<Suspect> {
    let range = start..start + value.len();
    if value.starts_with(CURLY_QUOTES) {
        let replacement = Some(straightened(value));
        return Some(Suspect { range, explanation: korean::curly_quotes(), replacement });
    }
    let tag = value.strip_prefix("{{")?.trim_start();
    if tag.starts_with(['.', '-', '$', '/'])
        || ["include ", "if ", "end", "range ", "toYaml "].iter().any(|word| tag.starts_with(word))
    {
        return Some(Suspect { range, explanation: korean::helm(), replacement: None });
    }
    let value = value.split(" #").next().unwrap_or(value).trim_end();
    let replacement = Some(serde_json::Value::from(value).to_string());
    Some(Suspect { range: start..start + value.len(), explanation: korean::unquoted_tag(), replacement })
}

/// A warning for a key that parsed only because a false space is a letter to YAML.
pub(super) fn disguised_key(source: &str, key: &Range<usize>, warnings_so_far: usize) -> Option<Problem> {
    let text = source.get(key.clone()).filter(|_| warnings_so_far < limits::PROBLEMS)?;
    let lead = text.len() - text.trim_start_matches(|character| is_blank(character) || character == '-').len();
    let suspect =
        false_spaces(text, 0..lead).or_else(|| false_spaces(text, text.trim_end_matches(is_blank).len()..text.len()));
    Some(suspect?.into_problem(source, key.start).with_severity(Severity::Warning))
}

/// Why a scalar that parsed is unlikely to be what was meant, and what to write instead.
pub(super) fn odd_scalar(text: &str, is_plain: bool) -> Option<(String, Option<String>)> {
    if is_plain && !text.is_ascii() && !text.starts_with(is_false_space) {
        if text.starts_with(CURLY_QUOTES) && text.ends_with(CURLY_QUOTES) {
            return Some((korean::curly_quotes(), Some(straightened(text))));
        }
        if let Some((key, value)) = text.split_once('：')
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            return Some((korean::wide_colon(), Some(format!("{key}: {}", value.trim_start()))));
        }
        // Prose may hold such characters. What is otherwise ASCII is a name or a number.
        let narrowed = text.chars().map(|letter| if is_false_space(letter) { ' ' } else { narrow(letter) });
        let mended: String = narrowed.collect();
        if mended.is_ascii() {
            let odd = text.chars().find(|letter| is_false_space(*letter));
            return Some((
                odd.map_or_else(korean::wide_letters, korean::false_space),
                Some(mended.trim_end().to_owned()),
            ));
        }
    }
    None
}

/// Whether a scalar of one line holds what Helm would have filled.
pub(super) fn has_helm_tag(text: &str) -> bool {
    let is_helm = |tag: &str| {
        [".Values", ".Release", ".Chart"].iter().any(|root| tag.trim_start_matches(['-', ' ']).starts_with(root))
    };
    !text.contains('\n') && text.split("{{").skip(1).any(is_helm)
}

fn straightened(text: &str) -> String {
    text.replace(['“', '”'], "\"").replace(['‘', '’'], "'")
}

/// The ASCII character that a full-width one stands for.
fn narrow(letter: char) -> char {
    let is_wide = ('！'..='～').contains(&letter);
    char::from_u32(u32::from(letter) - if is_wide { 0xfee0 } else { 0 }).unwrap_or(letter)
}
