//! Completion and hover for an editor. All offsets are bytes of the text.

mod cursor;

use std::ops::Range;

use sai_kinds::schema::{Schema, Shape};
use sai_kinds::support::{Place, Support, is_simulated};
use sai_kinds::{KindSpec, served};

use crate::limits;
use cursor::Cursor;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Completions {
    /// The word that a choice replaces.
    pub range: Range<usize>,
    /// Simulated fields first. The editor narrows them by what is typed.
    pub options: Vec<Completion>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub insert: String,
    /// The field's type. Empty for a value.
    pub detail: String,
    /// In Korean.
    pub info: String,
    pub support: Support,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hover {
    pub range: Range<usize>,
    pub path: String,
    pub type_name: String,
    pub support: Support,
    /// In Korean.
    pub explanation: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    schema: &'static Schema,
    place: Place,
    is_root: bool,
}

impl Field {
    pub fn at(kind: &str, path: &[&str]) -> Option<Self> {
        let place = Place::root(if is_simulated(kind) { kind } else { "Object" });
        let schema = served::named(kind).map_or(Schema::named("Unknown"), KindSpec::schema);
        path.iter().try_fold(Self { schema, place, is_root: true }, |field, key| field.child(key))
    }

    pub fn child(self, key: &str) -> Option<Self> {
        let parent = self.schema.without_lists();
        let schema = if self.is_root { parent.root_child(key) } else { parent.child(key) }?;
        let place = self.place.child(key);
        Some(Self { schema: place.schema.unwrap_or(schema), place, is_root: false })
    }

    /// The catalogue knows some fields that the schema leaves open, such as a plugin's.
    pub fn keys(self) -> Vec<&'static str> {
        let own = self.schema.without_lists().fields.iter().map(|field| field.name);
        let mut keys: Vec<_> =
            own.chain(self.place.children().map(|entry| entry.key)).filter(|key| *key != "*").collect();
        keys.sort();
        keys.dedup();
        keys
    }

    pub fn type_label(self) -> String {
        type_label(self.schema)
    }

    pub fn explanation(self) -> String {
        self.place.help().to_owned()
    }
}

fn type_label(schema: &'static Schema) -> String {
    match schema.shape {
        Shape::List => format!("[]{}", type_label(schema.element())),
        Shape::Map => format!("map[string]{}", type_label(schema.element())),
        _ => schema.type_name().replace(',', " | "),
    }
}

fn cursor(text: &str, offset: usize) -> Option<Cursor<'_>> {
    Cursor::at(Some(text).filter(|text| text.len() <= limits::FILE_BYTES)?, offset)
}

/// The keys or the values that could stand at `offset`.
pub fn complete(text: &str, offset: usize) -> Option<Completions> {
    let cursor = cursor(text, offset)?;
    let field = Field::at(cursor.kind, &cursor.path)?;
    let mut options = Vec::new();
    if cursor.is_in_value {
        let option = |label: String| Completion {
            insert: label.clone(),
            label,
            detail: String::new(),
            info: String::new(),
            support: Support::Simulated,
        };
        options.extend(values(&cursor, field.schema).into_iter().map(option));
    } else {
        let has_colon = text[cursor.word.end..].starts_with([':', '"']);
        for key in field
            .keys()
            .into_iter()
            .filter(|key| !cursor.siblings.contains(key) && (*key != "status" || !field.is_root))
        {
            let Some(child) = field.child(key) else { continue };
            let is_nested = matches!(child.schema.type_name(), "object" | "array");
            let insert = key.to_owned()
                + if has_colon {
                    ""
                } else if is_nested {
                    ":"
                } else {
                    ": "
                };
            let (detail, support) = (type_label(child.schema), child.place.support);
            options.push(Completion { label: key.to_owned(), insert, detail, info: child.explanation(), support });
        }
        options.sort_by_key(|option| option.support);
    }
    (!options.is_empty()).then_some(Completions { range: cursor.word, options })
}

fn values(cursor: &Cursor, schema: &Schema) -> Vec<String> {
    let simulated = served::all().filter(|kind| is_simulated(kind.name));
    match cursor.path[..] {
        ["kind"] => simulated.map(|kind| kind.name.to_owned()).collect(),
        ["apiVersion"] => {
            let mut versions: Vec<_> = simulated.map(KindSpec::api_version).collect();
            versions.dedup();
            served::named(cursor.kind).map_or(versions, |kind| vec![kind.api_version()])
        }
        _ if schema.shape == Shape::Boolean => vec!["true".to_owned(), "false".to_owned()],
        _ => schema.choices("enum").into_iter().filter(|choice| !choice.is_empty()).map(str::to_owned).collect(),
    }
}

/// What the key at `offset` means.
pub fn hover(text: &str, offset: usize) -> Option<Hover> {
    let Cursor { kind, mut path, is_in_value, word, .. } = cursor(text, offset)?;
    if is_in_value || word.is_empty() || !text[word.end..].trim_start_matches(['"', '\'']).starts_with(':') {
        return None;
    }
    path.push(&text[word.clone()]);
    let field = Field::at(kind, &path).filter(|_| served::named(kind).is_some())?;
    let (type_name, support) = (type_label(field.schema), field.place.support);
    Some(Hover { range: word, path: path.join("."), type_name, support, explanation: field.explanation() })
}
