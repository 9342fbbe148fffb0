//! A piece of a manifest, as lessons and blogs show them: finds the kind that it is a part of, and offers an example
//! around it. The piece goes into the example as text, so its comments and its order stay.

mod companions;
mod homes;
mod indent;

use serde_json::Value;

use self::homes::{HOMES, Home};
use crate::korean::fragment as korean;
use crate::limits;
use sai_kinds::schema::Schema;
use sai_lang::json::Json;
use sai_lang::yaml::{self, Fix, Objector, Problem};

/// Holds the piece's place while the example is written out. It sorts after every field.
const PLACEHOLDER: &str = "zzz-fragment";

/// The text as the fields of one place.
struct Reading {
    text: String,
    value: Value,
    has_new_indentation: bool,
}

/// What to say of a text that is a piece of a manifest, or a manifest whose indentation is lost.
pub fn problem(text: &str) -> Option<Problem> {
    // Tabs and look-alike spaces are a mistake of their own, which the parser names.
    let has_false_margin =
        |line: &str| line.trim_start_matches(' ').starts_with(char::is_whitespace) && is_content(line);
    if text.len() > limits::FRAGMENT_BYTES || text.lines().any(has_false_margin) {
        return None;
    }
    // Documents mark what they leave out with three dots.
    let lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.starts_with("```"));
    let lines = dedented(lines.map(|line| if matches!(line.trim(), "..." | "…") { "# ..." } else { line }).collect());
    let first = lines.iter().find(|line| is_content(line))?;
    let has_header = lines.iter().any(|line| line.starts_with("apiVersion:"));
    let (explanation, label, replacement) = match lines.iter().find_map(|line| line.strip_prefix("kind:")) {
        Some(_) if has_header => (korean::LOST_INDENTATION.to_owned(), korean::INDENT, indented_manifests(&lines)?),
        _ if has_header || lines.iter().any(|line| line.starts_with("scenario:")) => return None,
        _ => {
            let (home, reading) = best_home(&lines, first)?;
            let explanation = korean::part_of(home.kind, home.path, reading.has_new_indentation);
            (explanation, korean::WRAP, wrapped(home, &reading)?)
        }
    };
    let start = text.find(first.trim())?;
    let problem = Problem::new(text, start..start + first.trim().len(), Objector::Parser, "", explanation);
    Some(Problem { fix: Some(Fix { range: 0..text.len(), replacement, label: label.to_owned() }), ..problem })
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The lines without the indentation that all share.
fn dedented(mut lines: Vec<&str>) -> Vec<&str> {
    let shared = lines.iter().filter(|line| is_content(line)).map(|line| indentation(line)).min().unwrap_or(0);
    lines.iter_mut().for_each(|line| *line = &line[shared.min(indentation(line))..]);
    lines
}

fn is_flat(lines: &[&str]) -> bool {
    lines.iter().all(|line| !is_content(line) || !line.starts_with(char::is_whitespace))
}

fn parsed(text: &str) -> Option<Value> {
    let [document] = yaml::parse(text).ok()?.try_into().ok()?;
    Some(document.value).filter(Value::is_object)
}

fn indented_manifests(lines: &[&str]) -> Option<String> {
    if !is_flat(lines) || !lines.iter().any(|line| line.trim_end() == "metadata:") {
        return None;
    }
    let documents = lines.split(|line| line.trim_end() == "---").map(|lines| {
        let kind = lines.iter().find_map(|line| line.strip_prefix("kind:")).unwrap_or_default();
        indent::restore(lines, sai_kinds::named(kind.trim())?.schema(), true)
    });
    Some(documents.collect::<Option<Vec<_>>>()?.join("---\n"))
}

/// The indentation is believed where it can be: the place in which the fewest fields are unknown wins.
fn best_home(lines: &[&str], first: &str) -> Option<(&'static Home, Reading)> {
    // The example has a `spec` and a `metadata` of its own, which take the fields of the piece's.
    let top = first.trim_end().strip_suffix(':').filter(|key| matches!(*key, "spec" | "metadata"));
    let mut inner = lines.to_vec();
    if top.is_some() {
        inner.remove(lines.iter().position(|line| is_content(line))?);
    }
    let lines = &dedented(inner);
    let candidates = || {
        HOMES.iter().filter(|home| top.is_none_or(|key| home.path.ends_with(key))).filter_map(|home| {
            let heading = if first.starts_with('-') { Some(home.list?) } else { None };
            Some((home, heading.into_iter().chain(lines.iter().copied()).collect::<Vec<_>>()))
        })
    };
    let as_written = candidates().filter(|_| !is_flat(lines)).filter_map(|(home, lines)| {
        let text = lines.join("\n") + "\n";
        let (value, schema) = (parsed(&text)?, home.schema()?);
        let is_at_home = value.entries("").all(|(key, _)| indent::field(schema, key, false).is_some());
        is_at_home.then_some((misfits(&value, schema), home, Reading { text, value, has_new_indentation: false }))
    });
    let restored = || {
        candidates().find_map(|(home, lines)| {
            let text = indent::restore(&lines, home.schema()?, false)?;
            let has_new_indentation = !text.lines().map(str::trim_end).eq(lines.iter().map(|line| line.trim_end()));
            Some((home, Reading { value: parsed(&text)?, text, has_new_indentation }))
        })
    };
    let is_mostly_known = |(misfits, ..): &(usize, _, _)| misfits * 2 < lines.len();
    as_written
        .filter(is_mostly_known)
        .min_by_key(|(misfits, ..)| *misfits)
        .map(|(_, home, reading)| (home, reading))
        .or_else(restored)
}

/// How many values lie where the schema has no place for them.
fn misfits(value: &Value, schema: &'static Schema) -> usize {
    let weight = |value: &Value| 1 + value.entries("").count();
    match value {
        Value::Array(items) if schema.type_name() == "array" => {
            items.iter().map(|item| misfits(item, schema.element())).sum()
        }
        Value::Object(entries) if schema.type_name() == "object" => {
            let inner = |(key, value): (&String, _)| {
                schema.root_child(key).map_or(weight(value), |inner| misfits(value, inner))
            };
            entries.iter().map(inner).sum()
        }
        Value::Array(_) | Value::Object(_) if schema.type_name() != "any" => weight(value),
        _ => 0,
    }
}

fn wrapped(home: &Home, reading: &Reading) -> Option<String> {
    let mut documents: Vec<_> = yaml::parse(home.example).ok()?.into_iter().map(|document| document.value).collect();
    let place = documents.first_mut()?.slot(home.path);
    if home.is_one_of || !place.is_object() {
        *place = reading.value.clone();
    }
    place.as_object_mut()?.extend(reading.value.as_object()?.clone());
    companions::add(&mut documents, &reading.value);
    let place = documents.first_mut()?.slot(home.path).as_object_mut()?;
    place.retain(|key, _| reading.value.get(key).is_none());
    place.insert(PLACEHOLDER.to_owned(), 0.into());
    let example = documents.iter().map(yaml::to_string).collect::<Vec<_>>().join("---\n");
    let (before, after) = example.split_once(&format!("{PLACEHOLDER}: 0\n"))?;
    let margin = format!("\n{}", " ".repeat(before.len() - before.rfind('\n')? - 1));
    let piece = reading.text.trim_end().replace('\n', &margin);
    Some(format!("{}{before}{piece}\n{after}", korean::heading(home.kind)))
}
