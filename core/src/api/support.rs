//! Whether each field is simulated, inert or unsupported. A field is unsupported until the catalogue lists it.
//!
//! The catalogue is in `korean/fields/`, since no field may be called simulated without its explanation. `[Name] Base`
//! opens a group that adds to another, and a kind's group has the kind's name. In a group, `+ path explanation` is a
//! simulated field, `+ path @Group explanation` one whose inside another group describes, `- path path` are inert
//! fields, `! path path` take back what the base lists, and `~ path path` are unsupported fields that cannot change how
//! anything ends. Lists do not show in a path, and `*` is any key. A field with nothing listed below it speaks for all
//! that it contains.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use sai_lang::json::{Json, child_path, item_path};
use serde_json::Value;

use crate::korean::api as korean;
use crate::limits;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    Simulated,
    /// Accepted quietly: nothing that is simulated depends on it.
    Inert,
    /// Accepted with a notice, and not modelled. Whatever could end differently for it holds still and asks.
    Unsupported,
}

impl fmt::Display for Support {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(support_word(*self))
    }
}

fn support_word(support: Support) -> &'static str {
    match support {
        Support::Simulated => "시뮬레이션함",
        Support::Inert => "결과에 영향 없음",
        Support::Unsupported => "지원하지 않음",
    }
}

/// What hover says of a field. `own` is the catalogue's explanation, which only a simulated field has.
pub(super) fn field_help(support: Support, is_harmless: bool, own: &'static str) -> &'static str {
    match support {
        Support::Simulated => own,
        Support::Inert => "저장만 합니다. 시뮬레이션 결과는 이 값에 따라 달라지지 않습니다.",
        Support::Unsupported if is_harmless => "시뮬레이션하지 않는 필드입니다. 없는 것처럼 진행합니다.",
        Support::Unsupported => {
            "시뮬레이션하지 않는 필드입니다. 결과가 이 필드에 달려 있으면 진행하지 않고 먼저 묻습니다."
        }
    }
}

pub(super) struct Entry {
    pub path: &'static str,
    pub support: Support,
    is_harmless: bool,
    pub inside: Option<&'static str>,
    pub explanation: &'static str,
}

#[derive(Default)]
pub(super) struct Group {
    pub base: &'static str,
    pub entries: Vec<Entry>,
}

pub(super) static GROUPS: LazyLock<BTreeMap<&str, Group>> = LazyLock::new(|| {
    let mut groups = BTreeMap::new();
    for section in korean::FIELDS.iter().flat_map(|file| file.split("\n[").skip(1)) {
        let mut lines = section.lines();
        let Some((name, base)) = lines.next().and_then(|head| head.split_once(']')) else { continue };
        let mut group = Group { base: base.trim(), entries: Vec::new() };
        for (sign, rest) in lines.filter_map(|line| line.split_once(' ')) {
            if let ("+", Some((path, rest))) = (sign, rest.split_once(' ')) {
                let inside = rest.strip_prefix('@').and_then(|rest| rest.split_once(' '));
                let (inside, explanation) = inside.map_or((None, rest), |(name, rest)| (Some(name), rest));
                group.entries.push(Entry {
                    path,
                    support: Support::Simulated,
                    is_harmless: false,
                    inside,
                    explanation,
                });
            } else {
                let support = if sign == "-" { Support::Inert } else { Support::Unsupported };
                group.entries.extend(rest.split(' ').map(|path| Entry {
                    path,
                    support,
                    is_harmless: sign == "~",
                    inside: None,
                    explanation: "",
                }));
            }
        }
        groups.insert(name, group);
    }
    groups
});

/// Whether the simulator acts on objects of this kind.
pub(super) fn is_catalogued(kind: &str) -> bool {
    Place::root(kind).entries().any(|entry| entry.path == "apiVersion") && kind != "Object"
}

/// A position in the catalogue, which follows a walk down an object.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub support: Support,
    /// It is unsupported, but no ending hangs on it.
    pub is_harmless: bool,
    pub explanation: &'static str,
    /// Where the fields inside are listed: a group, and their parent's path in it.
    pub group: &'static str,
    parent: &'static str,
}

impl Place {
    const UNLISTED: Self =
        Self { support: Support::Unsupported, is_harmless: false, explanation: "", group: "", parent: "" };

    pub fn root(kind: &str) -> Self {
        let found = GROUPS.get_key_value(kind);
        found.map_or(Self::UNLISTED, |(group, _)| Self { support: Support::Simulated, group, ..Self::UNLISTED })
    }

    fn entries(self) -> impl Iterator<Item = &'static Entry> {
        let groups = std::iter::successors(GROUPS.get(self.group), |group| GROUPS.get(group.base));
        groups.flat_map(|group| &group.entries)
    }

    /// The fields listed directly inside this one.
    pub fn children(self) -> impl Iterator<Item = (&'static str, &'static Entry)> {
        self.entries().filter_map(move |entry| {
            let (parent, key) = entry.path.rsplit_once('.').unwrap_or(("", entry.path));
            (parent == self.parent).then_some((key, entry))
        })
    }

    pub fn is_leaf(self) -> bool {
        self.children().next().is_none()
    }

    pub fn child(self, key: &str) -> Self {
        match self.children().find(|(name, _)| *name == key || *name == "*") {
            Some((_, &Entry { path, support, is_harmless, inside, explanation })) => {
                let (group, parent) = inside.map_or((self.group, path), |group| (group, ""));
                Self { support, is_harmless, explanation, group, parent }
            }
            None if self.is_leaf() => self,
            None => Self::UNLISTED,
        }
    }
}

/// The paths of the outermost unsupported fields that an object of a simulated kind sets.
pub fn unsupported_fields(object: &Value) -> Vec<String> {
    of_object(object).into_iter().map(|field| field.path).collect()
}

/// Those of the [`unsupported_fields`] on which the object's outcome may hang.
pub(crate) fn unsimulated_fields(object: &Value) -> Vec<String> {
    decisive(of_object(object))
}

/// [`unsimulated_fields`] for a part of an object, which this group of the catalogue describes. It does not look under
/// the `skipped` keys.
pub(crate) fn unsimulated_in(group: &str, part: &Value, skipped: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    collect(part, Place::root(group), "", skipped, &mut found);
    decisive(found)
}

pub(super) struct UnsupportedField {
    pub path: String,
    pub is_harmless: bool,
}

fn decisive(fields: Vec<UnsupportedField>) -> Vec<String> {
    fields.into_iter().filter(|field| !field.is_harmless).map(|field| field.path).collect()
}

pub(super) fn of_object(object: &Value) -> Vec<UnsupportedField> {
    let mut found = Vec::new();
    if is_catalogued(object.kind()) {
        collect(object, Place::root(object.kind()), "", &[], &mut found);
    }
    found
}

fn collect(value: &Value, place: Place, path: &str, skipped: &[&str], found: &mut Vec<UnsupportedField>) {
    for (index, item) in value.items("").iter().enumerate() {
        collect(item, place, &item_path(path, index), skipped, found);
    }
    for (key, inner) in value.entries("").filter(|(key, _)| !skipped.contains(&key.as_str())) {
        let child = place.child(key);
        // `{}` is left out of this, since it is how a router or a template type is chosen.
        let is_unset =
            inner.is_null() || *inner == false || *inner == "" || inner.as_array().is_some_and(Vec::is_empty);
        match child.support {
            Support::Unsupported if !is_unset && found.len() < limits::PROBLEMS => {
                found.push(UnsupportedField { path: child_path(path, key), is_harmless: child.is_harmless });
            }
            Support::Simulated if (inner.is_object() || inner.is_array()) && !child.is_leaf() => {
                collect(inner, child, &child_path(path, key), skipped, found);
            }
            _ => {}
        }
    }
}

/// Each part of a manifest that is not simulated: its path, and the notice for it.
pub(crate) fn shortfalls(manifest: &Value) -> Vec<(String, String)> {
    if !is_catalogued(manifest.kind()) {
        return vec![("kind".to_owned(), korean::unsimulated_kind(manifest.kind()))];
    }
    let notice = |field: UnsupportedField| {
        let text = korean::unsupported_field(&field.path, field.is_harmless);
        (field.path, text)
    };
    of_object(manifest).into_iter().map(notice).collect()
}
