//! Mends a manifest in its own text, so that its comments and its layout stay.

use std::collections::BTreeMap;
use std::ops::Range;

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, child_path, item_path};
use sai_lang::yaml::{self, Document};
use serde_json::{Value, json};
use similar::TextDiff;

use super::Input;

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
}

impl Fix {
    /// `None` unless every edit can be made and reads back as it was meant.
    pub(super) fn of(input: &Input, edits: Vec<Edit>) -> Option<Fix> {
        let mut mended = Input { files: input.files.clone(), ..Input::default() };
        for edit in &edits {
            let parent = edit.path.rsplit_once('.')?.0;
            let source = mended.source(&edit.object, &edit.path).or_else(|| mended.source(&edit.object, parent))?;
            let (file, mut text, mut wanted) =
                (source.file.to_owned(), mended.files[source.file].to_string(), source.document.value.clone());
            let (range, new) = change(&source.document, &text, edit, parent)?;
            text.replace_range(range, &if text.contains("\r\n") { new.replace('\n', "\r\n") } else { new });
            if edit.appends {
                wanted.push(&edit.path, edit.value.clone())
            } else {
                wanted.set(&edit.path, edit.value.clone())
            }
            yaml::parse(&text).ok()?.iter().find(|document| document.value == wanted)?;
            mended.files.insert(file, text.into());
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
fn change(document: &Document, text: &str, edit: &Edit, parent: &str) -> Option<(Range<usize>, String)> {
    let (path, key) = (&edit.path, edit.path.get(parent.len() + 1..)?);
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
