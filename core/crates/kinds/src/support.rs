//! Whether each field of an object is simulated, inert or unsupported, and what its hover help says.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use sai_lang::json::{Json, child_path, item_path, plain};
use serde_json::Value;

pub use crate::catalogue::Support;
use crate::catalogue::{self, Entry, Group};
use crate::schema::Schema;
use crate::{StatusField, korean, limits};

impl fmt::Display for Support {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(korean::support(*self))
    }
}

/// Each kind's `help.txt`: under the `[Group]` of its `fields.txt`, a path and its Korean on each line.
pub static HELP: LazyLock<BTreeMap<(&str, &str), &str>> = LazyLock::new(|| {
    let groups = catalogue::sections(crate::tables::help());
    groups.flat_map(|group| group.lines().map(move |(path, text)| ((group.name, path), text))).collect()
});

/// Whether the simulator acts on objects of this kind.
pub fn is_simulated(kind: &str) -> bool {
    Group::named(kind).is_some_and(Group::is_kind)
}

/// The keys whose type a `fields.txt` gives, where the API server leaves it open.
pub fn retyped_fields() -> impl Iterator<Item = (&'static str, &'static Schema)> {
    Group::all().flat_map(Group::entries).filter_map(|entry| Some((entry.key, Schema::named(entry.schema?))))
}

/// A position in the lists of fields, which follows a walk down an object.
#[derive(Clone, Copy)]
pub struct Place {
    pub support: Support,
    /// It is unsupported, but no ending hangs on it.
    pub is_harmless: bool,
    /// What lists it, or the field around it that speaks for it.
    pub entry: Option<&'static Entry>,
    /// Its type, where the list knows better than the API server.
    pub schema: Option<&'static Schema>,
    /// Where the fields inside are listed: a group, and their parent's path in it.
    pub group: Option<&'static Group>,
    parent: Option<&'static str>,
}

impl Place {
    const UNLISTED: Self = Self {
        support: Support::Unsupported,
        is_harmless: false,
        entry: None,
        schema: None,
        group: None,
        parent: None,
    };

    pub fn root(group: &str) -> Self {
        let root = |group| Self { support: Support::Simulated, group: Some(group), ..Self::UNLISTED };
        Group::named(group).map_or(Self::UNLISTED, root)
    }

    /// The fields listed directly inside this one.
    pub fn children(self) -> impl Iterator<Item = &'static Entry> {
        let entries = self.group.into_iter().flat_map(Group::lineage).flat_map(Group::entries);
        entries.filter(move |entry| entry.parent == self.parent)
    }

    pub fn is_leaf(self) -> bool {
        self.children().next().is_none()
    }

    pub fn child(self, key: &str) -> Self {
        match self.children().find(|entry| entry.key == key || entry.key == "*") {
            Some(entry) => {
                let (group, parent) =
                    entry.inside.map_or((self.group, Some(entry.path)), |name| (Group::named(name), None));
                let (support, is_harmless) = (entry.support, entry.is_harmless);
                Self {
                    support,
                    is_harmless,
                    entry: Some(entry),
                    schema: entry.schema.map(Schema::named),
                    group,
                    parent,
                }
            }
            None if self.is_leaf() => Self { schema: None, ..self },
            None => Self::UNLISTED,
        }
    }

    fn is_quiet(self, value: &Value) -> bool {
        self.entry.and_then(|entry| entry.words).is_some_and(|words| words.split('|').any(|word| word == plain(value)))
    }

    /// What hover says, in Korean. Only a field of `status` may lack words of its own.
    pub fn help(self) -> &'static str {
        let own = self.entry.and_then(|entry| HELP.get(&(entry.group, entry.path)));
        match self.support {
            Support::Simulated => own.copied().unwrap_or(korean::STATUS_FIELD),
            Support::Inert => korean::INERT_FIELD,
            Support::Unsupported if self.is_harmless => korean::HARMLESS_FIELD,
            Support::Unsupported => korean::UNSUPPORTED_FIELD,
        }
    }
}

pub struct UnsupportedField {
    pub path: String,
    pub is_harmless: bool,
}

/// The outermost unsupported fields that an object of a simulated kind sets.
pub fn unsupported_fields(object: &Value) -> Vec<UnsupportedField> {
    let mut found = Vec::new();
    let Some(spec) = crate::spec_of(object).filter(|spec| is_simulated(spec.name)) else { return found };
    collect(object, Place::root(spec.name), &String::new, &["status"], &mut found);
    // Where it is no subresource, a writer can set a status that no controller would have.
    if spec.status == StatusField::Plain && is_set(object.at("status")) {
        found.push(UnsupportedField { path: "status".to_owned(), is_harmless: true });
    }
    found
}

/// The paths of those [`unsupported_fields`] on which the object's outcome may hang.
pub fn unsimulated_fields(object: &Value) -> Vec<String> {
    decisive(unsupported_fields(object))
}

/// [`unsimulated_fields`] for a part of an object, which this group describes. It does not look under the `skipped` keys.
pub fn unsimulated_in(group: &str, part: &Value, skipped: &[&str]) -> Vec<String> {
    debug_assert!(Group::named(group).is_some(), "no fields.txt has the group {group}");
    let mut found = Vec::new();
    collect(part, Place::root(group), &String::new, skipped, &mut found);
    decisive(found)
}

fn decisive(fields: Vec<UnsupportedField>) -> Vec<String> {
    fields.into_iter().filter(|field| !field.is_harmless).map(|field| field.path).collect()
}

/// `{}` counts as set, since it is how a router or a template type is chosen.
fn is_set(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == "" || value.as_array().is_some_and(Vec::is_empty))
}

fn collect(
    value: &Value,
    place: Place,
    path: &dyn Fn() -> String,
    skipped: &[&str],
    found: &mut Vec<UnsupportedField>,
) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        collect(item, place, &|| item_path(&path(), index), skipped, found);
    }
    for (key, inner) in value.as_object().into_iter().flatten().filter(|(key, _)| !skipped.contains(&key.as_str())) {
        let child = place.child(key);
        match child.support {
            Support::Unsupported if is_set(inner) && !child.is_quiet(inner) && found.len() < limits::PROBLEMS => {
                found.push(UnsupportedField { path: child_path(&path(), key), is_harmless: child.is_harmless });
            }
            Support::Simulated if (inner.is_object() || inner.is_array()) && !child.is_leaf() => {
                collect(inner, child, &|| child_path(&path(), key), skipped, found);
            }
            _ => {}
        }
    }
}
