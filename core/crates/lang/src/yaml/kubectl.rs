//! Where kubectl's parser has drifted from the libyaml that we parse with.
//!
//! It knows `\'` and not `\/`, ends a word in brackets at `?`, lets one end in `:`, and honours tags.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use libyaml_safer::{EventData, MappingStyle, ScalarStyle, SequenceStyle};
use serde_json::Value;

use super::build::parser;
use super::causes::Stop;
use super::scalar::{Plain, resolve};
use crate::time::Time;
use crate::yaml::korean;

/// Stands where our parser would stumble over a character, and takes as many bytes.
const STAND_IN: &str = "x";

/// A document's text as our parser must see it to read what kubectl reads. Every value keeps its place.
/// `start` is where the document begins in its file.
pub(super) fn adapt(text: &str, start: usize) -> Result<String, Stop> {
    let probe = disarmed(text);
    let mut adapted = text.to_owned();
    if probe == text && !text.contains('?') && !text.contains("\\/") {
        return Ok(adapted);
    }
    let mut closers = Vec::new();
    // A syntax error ends the probe, and is met again when the document is read.
    for event in parser(&probe).map_while(Result::ok) {
        let range = event.start_mark.index as usize..event.end_mark.index as usize;
        let written = text.get(range.clone()).unwrap_or_default();
        let refuse = |at: Range<usize>, from_one: bool, problem: &str, explanation: String| {
            let line = text[..range.start + at.start].matches('\n').count();
            let place = if line == 0 { String::new() } else { format!("line {}: ", line + usize::from(from_one)) };
            let range = start + range.start + at.start..start + range.start + at.end;
            Err(Stop { range, message: format!("yaml: {place}{problem}"), explanation })
        };
        match event.data {
            EventData::SequenceStart { style, .. } => closers.push((style == SequenceStyle::Flow).then_some(']')),
            EventData::MappingStart { style, .. } => closers.push((style == MappingStyle::Flow).then_some('}')),
            EventData::SequenceEnd | EventData::MappingEnd => drop(closers.pop()),
            EventData::Scalar { style: ScalarStyle::DoubleQuoted, .. } => {
                if let Some(at) = escapes(written, '/').next() {
                    return refuse(at..at + 2, true, "found unknown escape character", korean::escaped_slash());
                }
                // The room of the dropped backslashes is filled after the closing quote.
                let mended =
                    written.split(r"\\").map(|piece| piece.replace(r"\'", "'")).collect::<Vec<_>>().join(r"\\");
                adapted.replace_range(range, &format!("{mended}{}", " ".repeat(written.len() - mended.len())));
            }
            EventData::Scalar { style: ScalarStyle::Plain, .. } => {
                let Some(Some(closer)) = closers.last() else { continue };
                if written.contains('?') {
                    let problem = format!("did not find expected ',' or '{closer}'");
                    return refuse(0..written.len(), false, &problem, korean::question_in_flow());
                }
                if written.ends_with(':') {
                    adapted.replace_range(range.end - 1..range.end, STAND_IN);
                }
            }
            _ => {}
        }
    }
    Ok(adapted)
}

/// Gives a plain scalar back the colon that [`adapt`] took from its end.
pub(super) fn restore(value: &mut String, written: &str) {
    if written.ends_with(':') && value.ends_with(STAND_IN) {
        value.pop();
        value.push(':');
    }
}

/// The text without what our parser refuses, to learn from it where the scalars lie.
fn disarmed(text: &str) -> String {
    let mut probe = text.to_owned();
    let last_colons = text
        .match_indices(':')
        .map(|(at, _)| at)
        .filter(|at| text[at + 1..].starts_with([',', ']', '}']) && !text[..*at].ends_with(['"', '\'', ' ', ']', '}']));
    for at in escapes(text, '\'').chain(last_colons) {
        probe.replace_range(at..=at, STAND_IN);
    }
    probe
}

/// The offsets of the backslashes that escape this character.
fn escapes(text: &str, character: char) -> impl Iterator<Item = usize> {
    let is_escaped = move |at: &usize| (at - text[..*at].trim_end_matches('\\').len()) % 2 == 1;
    text.match_indices(character).map(|(at, _)| at).filter(is_escaped).map(|at| at - 1)
}

/// What a scalar with one of YAML's own tags is to kubectl, or its complaint. `None` for a tag that changes nothing here.
pub(super) fn tagged(tag: &str, text: &str) -> Option<Result<Value, String>> {
    if tag == "binary" {
        let bytes = STANDARD.decode(text.replace(['\r', '\n'], ""));
        let bytes = bytes.map_err(|_| "yaml: !!binary value contains invalid base64 data".to_owned());
        return Some(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into()));
    }
    let found = match resolve(text) {
        Plain::Typed(Value::Null) => "null",
        Plain::Typed(Value::Bool(_)) => "bool",
        Plain::Typed(number) if !number.is_f64() && !text.contains('.') => "int",
        Plain::Typed(_) | Plain::NotFinite(_) => "float",
        Plain::Text if tag == "timestamp" && begins_with_date(text) => "timestamp",
        Plain::Text => "str",
    };
    let is_typed = ["int", "float", "bool", "null", "timestamp"].contains(&tag);
    let fits = found == tag || (found, tag) == ("int", "float");
    (is_typed && !fits).then(|| Err(format!("yaml: cannot decode !!{found} `{text}` as a !!{tag}")))
}

fn begins_with_date(text: &str) -> bool {
    text.get(..10).and_then(|date| Time::parse(&format!("{date}T00:00:00Z"))).is_some()
}
