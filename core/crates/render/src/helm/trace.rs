//! Leads from a rendered field back to the line of its template, and to the values that were printed there.

use std::ops::Range;
use std::rc::Rc;

use sai_lang::json::{Json, path_covers, plain};
use sai_lang::template::{Mark, Output, Piece};
use sai_lang::yaml::Document;
use serde_json::Value;

use crate::origin::{Spot, follow};
use crate::{Origin, Role, Source};

/// Every scalar that a template could read. Its place in the list is its mark.
#[derive(Default)]
pub(crate) struct Ledger {
    pub(super) inputs: Vec<Input>,
}

pub(super) struct Input {
    /// Its path from the top chart's values, or from `.Chart`.
    pub key: String,
    pub spot: Spot,
    pub value: Value,
    /// A chart's own default, as against one that was given.
    pub is_default: bool,
}

/// What one template wrote. Its pieces name their files by their paths in the repository.
pub(super) struct Written {
    /// Helm's name for the template.
    pub name: String,
    pub file: String,
    pub output: Output,
}

#[derive(Clone)]
pub(crate) struct Trace {
    pub(super) written: Rc<Written>,
    pub(super) ledger: Rc<Ledger>,
    pub(super) document: Rc<Document>,
    /// Where the document begins in what was written.
    pub(super) offset: usize,
    /// Where the manifest lies in the document, which may be a list.
    pub(super) path: String,
}

impl Trace {
    pub fn origins(&self, manifest: &Value, path: &str) -> Vec<Origin> {
        let Some((_, field)) = follow(manifest, path) else { return Vec::new() };
        let inner = format!("{}.{path}", self.path);
        let range = self.range(inner.trim_start_matches('.'));
        let overlaps = |piece: &&Piece| piece.range.start < range.end && range.start < piece.range.end;
        let pieces: Vec<_> = self.written.output.pieces.iter().filter(overlaps).collect();
        let mut marks: Vec<Mark> = pieces.iter().flat_map(|piece| self.printed_values(piece, path, field)).collect();
        marks.dedup();
        let mut origins: Vec<_> = marks.iter().map(|mark| self.ledger.inputs[*mark].origin(Role::Value)).collect();
        origins.extend(marks.iter().flat_map(|mark| self.ledger.overridden_by(*mark)));
        origins.extend(pieces.first().map(|piece| self.template_origin(piece, range.start, field)));
        origins
    }

    /// The bytes of a field's value, or of all its lines if it has several.
    fn range(&self, path: &str) -> Range<usize> {
        let (mut range, text) = (self.document.value_range(path), self.document.source());
        if range == self.document.key_range(path) {
            let column = self.document.position(path).1;
            let is_inside = |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() >= column;
            let mut lines = text[range.end..].split_inclusive('\n');
            range.end += lines.next().map_or(0, str::len) + lines.take_while(is_inside).map(str::len).sum::<usize>();
        }
        self.offset + range.start..self.offset + range.end
    }

    /// An action such as `toYaml` prints many fields. Of its values, a field's own are those that can be seen in it.
    fn printed_values(&self, piece: &Piece, path: &str, field: &Value) -> Vec<Mark> {
        let marks = piece.marks.as_deref().unwrap_or_default();
        if !self.written.output.text[piece.range.clone()].trim_end().contains('\n') {
            return marks.to_vec();
        }
        let input = |mark: &Mark| &self.ledger.inputs[*mark];
        let shared_end =
            |mark: &Mark| input(mark).key.rsplit('.').zip(path.rsplit('.')).take_while(|(a, b)| a == b).count();
        let text = plain(field);
        let equal = marks.iter().filter(|mark| plain(&input(mark).value) == text).max_by_key(|mark| shared_end(mark));
        let is_seen =
            |mark: &Mark| input(mark).value.as_str().is_some_and(|part| !part.is_empty() && text.contains(part));
        equal.map_or_else(|| marks.iter().copied().filter(is_seen).collect(), |mark| vec![*mark])
    }

    fn template_origin(&self, piece: &Piece, at: usize, field: &Value) -> Origin {
        let before = self.written.output.text.get(piece.range.start..at).filter(|_| !piece.is_action);
        let line = piece.line + before.unwrap_or_default().matches('\n').count();
        let source = Source::File { name: piece.file.to_string(), line };
        Origin { role: Role::Template, source, key: String::new(), value: field.clone() }
    }

    pub(super) fn of_items(&self) -> impl Iterator<Item = (Value, Trace)> {
        let items = self.document.value.items("items").iter().enumerate();
        items.map(|(index, item)| (item.clone(), Trace { path: format!("items[{index}]"), ..self.clone() }))
    }
}

impl Input {
    fn origin(&self, role: Role) -> Origin {
        Origin { key: self.key.clone(), ..self.spot.origin(role, self.value.clone()) }
    }
}

impl Ledger {
    /// The strongest first. Given values are listed as they are applied, and a chart before its subcharts.
    fn overridden_by(&self, winner: Mark) -> Vec<Origin> {
        let key = &self.inputs[winner].key;
        let rivals =
            self.inputs.iter().enumerate().filter(|(mark, input)| *mark != winner && path_covers(key, &input.key));
        let (defaults, given): (Vec<_>, Vec<_>) = rivals.map(|(_, input)| input).partition(|input| input.is_default);
        given.into_iter().rev().chain(defaults).map(|input| input.origin(Role::Overridden)).collect()
    }
}
