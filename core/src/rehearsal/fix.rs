//! Mends a manifest in its own text, so that its comments and its layout stay.

use std::collections::BTreeMap;
use std::ops::Range;

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, child_path, item_path};
use sai_lang::yaml::{self, Document};
use serde_json::{Value, json};
use similar::TextDiff;

use super::Input;
use super::chart::{self, Written};

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// The new text of each file that changes.
    pub files: BTreeMap<String, String>,
    /// Unified.
    pub diff: String,
}

pub(super) struct Edit {
    object: ObjectRef,
    path: String,
    value: Value,
    appends: bool,
}

impl Edit {
    pub fn put(object: &ObjectRef, path: &str, value: Value) -> Edit {
        Edit { object: object.clone(), path: path.to_owned(), value, appends: false }
    }

    pub fn append(object: &ObjectRef, path: &str, item: Value) -> Edit {
        Edit { appends: true, ..Edit::put(object, path, item) }
    }

    fn apply_to(&self, mut object: Value) -> Value {
        if self.appends {
            object.push(&self.path, self.value.clone());
        } else {
            object.set(&self.path, self.value.clone());
        }
        object
    }

    fn made_in(&self, mut input: Input) -> Option<Input> {
        let parent = self.path.rsplit_once('.')?.0;
        let in_chart = chart::written(&input, &self.object, &self.path, parent);
        let is_chart = in_chart.is_some();
        let Written { file, document, path, is_template } = in_chart.or_else(|| {
            let source = input.source(&self.object, &self.path).or_else(|| input.source(&self.object, parent))?;
            let (file, path) = (source.file.to_owned(), self.path.clone());
            Some(Written { file, document: source.document, path, is_template: false })
        })?;
        let mut text = input.files[&file].to_string();
        let (range, new) = change(&document, &text, self, &path)?;
        let new = if is_template { chart::as_template(&text[range.clone()], &new)? } else { new };
        text.replace_range(range, &if text.contains("\r\n") { new.replace('\n', "\r\n") } else { new });
        input.files.insert(file, text.as_str().into());
        if is_chart {
            // A value may be printed in other places too, and none of those may change.
            let mend =
                |object: Value| if ObjectRef::of(&object) == self.object { self.apply_to(object) } else { object };
            let wanted: Vec<Value> = input.objects.into_iter().map(mend).collect();
            return Input::new(input.files, &input.units).ok().filter(|mended| mended.objects == wanted);
        }
        let wanted = self.apply_to(document.value);
        yaml::parse(&text).ok()?.iter().any(|document| document.value == wanted).then_some(input)
    }
}

impl Fix {
    /// `None` unless every edit can be made and reads back as it was meant.
    pub(super) fn of(input: &Input, edits: Vec<Edit>) -> Option<Fix> {
        let mut mended = input.clone();
        for edit in &edits {
            mended = edit.made_in(mended)?;
        }
        let changed = mended.files.into_iter().filter(|(name, text)| input.files[name] != *text);
        let files: BTreeMap<_, _> = changed.map(|(name, text)| (name, text.to_string())).collect();
        let diff = |(name, text): (&String, &String)| {
            TextDiff::from_lines(&*input.files[name], text.as_str())
                .unified_diff()
                .context_radius(2)
                .header(name, name)
                .to_string()
        };
        Some(Fix { diff: files.iter().map(diff).collect(), files }).filter(|fix| !fix.files.is_empty())
    }
}

fn column(text: &str, offset: usize) -> usize {
    offset - text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

fn indented(text: &str, width: usize) -> String {
    text.trim_end_matches('\n').replace('\n', &format!("\n{}", " ".repeat(width)))
}

fn is_in_flow(text: &str, offset: usize) -> bool {
    text[..offset].trim_end().ends_with(['{', '[', ','])
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    range.start..range.start + text[range].trim_end().len()
}

/// The end of the key or the dash at `start`, with the lines that are indented below it.
fn block_end(text: &str, start: usize) -> usize {
    let (width, mut at, mut end) = (column(text, start), start, start);
    for line in text[start..].split_inclusive('\n') {
        if !line.trim().is_empty() {
            if at > start && line.len() - line.trim_start().len() <= width {
                break;
            }
            end = at + line.trim_end_matches(['\r', '\n']).len();
        }
        at += line.len();
    }
    end
}

/// What to replace, and with what.
fn change(document: &Document, text: &str, edit: &Edit, path: &str) -> Option<(Range<usize>, String)> {
    let (parent, key) = path.rsplit_once('.').unwrap_or(("", path));
    let last = document.value.items(path).len().checked_sub(1).filter(|_| edit.appends);
    if let Some(last) = last.map(|last| trimmed(text, document.value_range(&item_path(path, last)))) {
        if is_in_flow(text, last.start) {
            return Some((last.end..last.end, format!(", {}", edit.value)));
        }
        let dash = text[..last.start].rfind('-')?;
        let (width, end) = (column(text, dash), block_end(text, dash));
        return Some((end..end, indented(&format!("\n{}", yaml::to_string(&json!([edit.value]))), width)));
    }
    let value = if edit.appends { json!([edit.value]) } else { edit.value.clone() };
    let entry_at = |start: usize| match is_in_flow(text, start) {
        true => format!("\"{key}\": {value}"),
        false => indented(&yaml::to_string(&json!({key: value})), column(text, start)),
    };
    if document.has_place(path) {
        // A value of several lines has no range of its own, and gives its key's.
        let (start, written) = (document.key_range(path).start, document.value_range(path));
        let end = if written.start == start { block_end(text, start) } else { trimmed(text, written).end };
        return Some((start..end, entry_at(start)));
    }
    // The last of its siblings is usually the long one, so the new field goes before that.
    let start =
        document.value.entries(parent).map(|(key, _)| document.key_range(&child_path(parent, key)).start).max()?;
    let separator =
        if is_in_flow(text, start) { ", ".to_owned() } else { format!("\n{}", " ".repeat(column(text, start))) };
    Some((start..start, entry_at(start) + &separator))
}
