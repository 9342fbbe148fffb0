//! Turns the parser's events for one document into a JSON tree and its places.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use libyaml_safer::{ErrorKind, Event, EventData, Parser, ScalarStyle};
use serde_json::{Map, Value};

use super::causes::{self, Stop};
use super::document::{Document, Place};
use super::problem::{Objector, Problem, Severity};
use super::scalar::{Plain, resolve};
use super::{Dialect, kubectl};
use crate::limits;
use crate::yaml::korean;

const TOO_DEEP: &str = "yaml: exceeded max depth";
const TOO_LARGE: &str = "yaml: document is too large or contains excessive aliasing";

/// What a text has grown to so far, over all its documents.
#[derive(Default, Clone, Copy)]
pub(super) struct Budget {
    values: usize,
    bytes: usize,
    warnings: usize,
}

impl Budget {
    pub fn is_spent(self) -> bool {
        self.values > limits::YAML_VALUES || self.bytes > limits::YAML_EXPANDED_BYTES
    }
}

struct Anchor {
    value: Value,
    values: usize,
    bytes: usize,
}

struct Builder<'a> {
    source: &'a str,
    chunk: Range<usize>,
    dialect: Dialect,
    parser: Parser<&'a [u8]>,
    budget: &'a mut Budget,
    anchors: BTreeMap<String, Anchor>,
    warnings: Vec<Problem>,
    is_misread: bool,
}

/// Reads the document in `chunk`, or `None` when it holds nothing.
pub(super) fn read(
    source: &Arc<str>,
    chunk: Range<usize>,
    dialect: Dialect,
    budget: &mut Budget,
) -> Result<Option<Document>, Vec<Problem>> {
    // kubectl ends every line, and the parser panics on a block scalar that ends without a break.
    let mut text = source[chunk.clone()].to_owned();
    if !text.ends_with('\n') {
        text.push('\n');
    }
    if let Some(stop) = causes::unreadable(source, &chunk).or_else(|| tag_before_comma(&text, &chunk)) {
        return Err(causes::explain(source, &chunk, stop));
    }
    if dialect == Dialect::Kubectl {
        text = kubectl::adapt(&text, chunk.start).map_err(|stop| causes::explain(source, &chunk, stop))?;
    }
    let mut builder = Builder {
        source,
        chunk: chunk.clone(),
        dialect,
        parser: parser(&text),
        budget,
        anchors: BTreeMap::new(),
        warnings: Vec::new(),
        is_misread: false,
    };
    let (value, root) = builder.document().map_err(|stop| match stop.message.as_str() {
        // A cluster would read on.
        TOO_DEEP | TOO_LARGE => {
            vec![Problem::new(source, stop.range, Objector::Simulator, &stop.message, stop.explanation)]
        }
        _ => causes::explain(source, &chunk, stop),
    })?;
    let Builder { mut warnings, mut is_misread, .. } = builder;
    if value.is_string()
        && let Some(fence) = causes::swallowed_fence(source, &chunk)
    {
        (warnings, is_misread) = (vec![fence], true);
    }
    Ok((!value.is_null()).then(|| Document { value, warnings, is_misread, source: source.clone(), root }))
}

pub(super) fn parser(text: &str) -> Parser<&[u8]> {
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    parser.set_encoding(libyaml_safer::Encoding::Utf8);
    parser
}

/// The parser panics on `[!tag, x]`. Whether a `!` begins a tag is learnt from a copy with `@` in its place, which is
/// ordinary inside a scalar and an error at the start of a token.
fn tag_before_comma(text: &str, chunk: &Range<usize>) -> Option<Stop> {
    let is_risky = |word: &str| word.split_once('!').is_some_and(|(_, rest)| rest.contains(','));
    if !text.contains('!') || !text.split([' ', '\n']).any(is_risky) {
        return None;
    }
    let disarm = |word: &str| if is_risky(word) { word.replace('!', "@") } else { word.to_owned() };
    let probe: String = text.split_inclusive([' ', '\n']).map(disarm).collect();
    let mut parser = parser(&probe);
    loop {
        match parser.parse() {
            Ok(Event { data: EventData::StreamEnd | EventData::DocumentEnd { .. }, .. }) => return None,
            Ok(_) => {}
            Err(error) => return Some(syntax(&error, chunk)),
        }
    }
}

fn offset(mark: libyaml_safer::Mark, chunk: &Range<usize>) -> usize {
    (chunk.start + mark.index as usize).min(chunk.end)
}

fn syntax(error: &libyaml_safer::Error, chunk: &Range<usize>) -> Stop {
    let mark = error.problem_mark().unwrap_or_default();
    // kubectl counts lines within the document, and from 0 unless it is the scanner that objects.
    let line = if mark.line == 0 { 0 } else { mark.line + u64::from(error.kind() == ErrorKind::Scanner) };
    let place = if line == 0 { String::new() } else { format!("line {line}: ") };
    let problem = error.problem();
    // These are noticed long after the place that needs mending.
    let is_unfinished =
        ["could not find expected ':'", "found unexpected end of stream"].contains(&problem) || problem.contains("','");
    let at = offset(error.context_mark().filter(|_| is_unfinished).unwrap_or(mark), chunk);
    Stop { range: at..at, message: format!("yaml: {place}{problem}"), explanation: korean::syntax(problem).to_owned() }
}

/// How many maps and lists lie inside each other.
pub fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(map) => 1 + map.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn stop<T>(range: &Range<usize>, message: &str, explanation: String) -> Result<T, Stop> {
    Err(Stop { range: range.clone(), message: message.to_owned(), explanation })
}

impl Builder<'_> {
    fn next(&mut self) -> Result<Event, Stop> {
        self.parser.parse().map_err(|error| syntax(&error, &self.chunk))
    }

    fn document(&mut self) -> Result<(Value, Place), Stop> {
        self.next()?;
        if self.next()?.data == EventData::StreamEnd {
            return Ok((Value::Null, Place::default()));
        }
        let first = self.next()?;
        let root = self.node(first, 0)?;
        self.next()?;
        Ok(root)
    }

    fn node(&mut self, event: Event, level: usize) -> Result<(Value, Place), Stop> {
        let range = offset(event.start_mark, &self.chunk)..offset(event.end_mark, &self.chunk);
        let mut place = Place { value: range.clone(), ..Place::default() };
        let before = *self.budget;
        self.spend(1, 0, &range)?;
        let (value, anchor) = match event.data {
            EventData::Alias { anchor } => (self.alias(&anchor, level, &range)?, None),
            EventData::Scalar { anchor, tag, value, style, .. } => {
                self.spend(0, value.len(), &range)?;
                (self.scalar(value, style, tag.as_deref(), &range)?, anchor)
            }
            _ if level >= limits::YAML_DEPTH => return stop(&range, TOO_DEEP, korean::too_deep()),
            EventData::SequenceStart { anchor, .. } => (self.sequence(&mut place, level + 1)?, anchor),
            EventData::MappingStart { anchor, .. } => (self.mapping(&mut place, level + 1)?, anchor),
            _ => (Value::Null, None),
        };
        if let Some(name) = anchor {
            let (values, bytes) = (self.budget.values - before.values, self.budget.bytes - before.bytes);
            // The copy that is kept for aliases takes memory too.
            self.spend(values, bytes, &range)?;
            self.anchors.insert(name, Anchor { value: value.clone(), values, bytes });
        }
        Ok((value, place))
    }

    fn spend(&mut self, values: usize, bytes: usize, range: &Range<usize>) -> Result<(), Stop> {
        self.budget.values += values;
        self.budget.bytes += bytes;
        if self.budget.is_spent() {
            return stop(range, TOO_LARGE, korean::too_many_values());
        }
        Ok(())
    }

    fn alias(&mut self, name: &str, level: usize, range: &Range<usize>) -> Result<Value, Stop> {
        let Some(&Anchor { values, bytes, .. }) = self.anchors.get(name) else {
            return stop(range, &format!("yaml: unknown anchor '{name}' referenced"), korean::unknown_anchor(name));
        };
        self.spend(values, bytes, range)?;
        let value = self.anchors.get(name).map(|anchor| anchor.value.clone()).unwrap_or_default();
        if level + depth(&value) > limits::YAML_DEPTH {
            return stop(range, TOO_DEEP, korean::too_deep());
        }
        Ok(value)
    }

    fn scalar(
        &mut self,
        mut text: String,
        style: ScalarStyle,
        tag: Option<&str>,
        at: &Range<usize>,
    ) -> Result<Value, Stop> {
        let is_plain = style == ScalarStyle::Plain;
        let tag = tag.map(|tag| tag.trim_start_matches("tag:yaml.org,2002:"));
        if self.dialect == Dialect::Kubectl {
            if is_plain {
                kubectl::restore(&mut text, self.source.get(at.clone()).unwrap_or_default());
            }
            if let Some(tag) = tag
                && let Some(read) = kubectl::tagged(tag, &text)
            {
                return read.or_else(|message| stop(at, &message, korean::wrong_tag(tag)));
            }
        }
        if let Some((explanation, replacement)) = causes::odd_scalar(&text, is_plain) {
            self.warn(at, explanation, replacement);
        } else if self.dialect == Dialect::Kubectl && causes::has_helm_tag(&text) {
            // A scenario or a pack may well hold a line of a chart.
            self.warn(at, korean::helm(), None);
        }
        let is_typed = match tag {
            Some(tag) => ["int", "float", "bool", "null"].contains(&tag),
            None => is_plain,
        };
        match if is_typed { resolve(&text) } else { Plain::Text } {
            Plain::Text => Ok(Value::String(text)),
            Plain::Typed(value) => Ok(value),
            Plain::NotFinite(name) => stop(at, &format!("json: unsupported value: {name}"), korean::not_finite(&text)),
        }
    }

    fn sequence(&mut self, place: &mut Place, level: usize) -> Result<Value, Stop> {
        let mut items = Vec::new();
        while let Some(event) = self.entry(place)? {
            let (item, child) = self.node(event, level)?;
            items.push(item);
            place.children.push(child);
        }
        Ok(Value::Array(items))
    }

    fn mapping(&mut self, place: &mut Place, level: usize) -> Result<Value, Stop> {
        let mut map = Map::new();
        let mut has_merge = false;
        while let Some(event) = self.entry(place)? {
            let (key, Place { value: key_range, .. }) = self.node(event, level)?;
            let name = key_name(key, &key_range)?;
            let event = self.next()?;
            let (value, child) = self.node(event, level)?;
            if self.source.get(key_range.clone()) == Some("<<") {
                has_merge = true;
                merge(&mut map, value, &child.value)?;
                continue;
            }
            if let Some(problem) = causes::disguised_key(self.source, &key_range, self.budget.warnings) {
                self.is_misread = true;
                self.budget.warnings += 1;
                self.warnings.push(problem);
            }
            let is_repeated = map.insert(name.clone(), value).is_some()
                && self.budget.warnings < limits::PROBLEMS
                && (!has_merge
                    || place.children.iter().take(limits::PROBLEMS).any(|seen| seen.name.as_ref() == Some(&name)));
            if is_repeated {
                self.warn(&key_range, korean::repeated_key(&name), None);
            }
            place.children.push(Place { name: Some(name), key: key_range, ..child });
        }
        Ok(Value::Object(map))
    }

    /// The event that begins the next entry of a collection, or `None` at its end.
    fn entry(&mut self, place: &mut Place) -> Result<Option<Event>, Stop> {
        let event = self.next()?;
        if !matches!(event.data, EventData::SequenceEnd | EventData::MappingEnd | EventData::StreamEnd) {
            return Ok(Some(event));
        }
        place.value.end = offset(event.end_mark, &self.chunk).max(place.value.start);
        Ok(None)
    }

    fn warn(&mut self, range: &Range<usize>, explanation: String, replacement: Option<String>) {
        if self.budget.warnings < limits::PROBLEMS {
            self.budget.warnings += 1;
            let problem = Problem::new(self.source, range.clone(), Objector::Parser, "", explanation);
            self.warnings.push(problem.with_fix(replacement).with_severity(Severity::Warning));
        }
    }
}

fn key_name(key: Value, range: &Range<usize>) -> Result<String, Stop> {
    match key {
        Value::String(name) => Ok(name),
        Value::Bool(_) | Value::Number(_) => Ok(key.to_string()),
        _ => stop(range, &format!("yaml: invalid map key: {}", go_syntax(&key)), korean::invalid_key()),
    }
}

/// A value as Go's `%#v` prints it.
fn go_syntax(value: &Value) -> String {
    match value {
        Value::Null => "interface {}(nil)".to_owned(),
        Value::Array(items) => {
            format!("[]interface {{}}{{{}}}", items.iter().map(go_syntax).collect::<Vec<_>>().join(", "))
        }
        Value::Object(map) => {
            let entries: Vec<_> = map.iter().map(|(key, value)| format!("\"{key}\":{}", go_syntax(value))).collect();
            format!("map[interface {{}}]interface {{}}{{{}}}", entries.join(", "))
        }
        _ => value.to_string(),
    }
}

/// kubectl merges where `<<` stands, so it overwrites the keys above it. Of several maps the first wins.
fn merge(map: &mut Map<String, Value>, merged: Value, range: &Range<usize>) -> Result<(), Stop> {
    let sources = if let Value::Array(items) = merged { items } else { vec![merged] };
    for source in sources.into_iter().rev() {
        let Value::Object(entries) = source else {
            return stop(
                range,
                "yaml: map merge requires map or sequence of maps as the value",
                korean::invalid_merge(),
            );
        };
        map.extend(entries);
    }
    Ok(())
}
