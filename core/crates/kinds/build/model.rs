//! Which views there are, found by walking each kind's list of fields beside its schema.
//!
//! One group can describe several schemas, as `Container` does a pod's and a workflow's. Its view has the fields of all.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalogue::{self, Entry, Group, Support};
use crate::schema::{Schema, Shape};

/// Where schemas disagree about a field, the later variant wins.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Raw,
    View(String),
    Flag,
    Int,
    Number,
    Text,
    Time,
    IntOrString,
    Quantity,
    Words(&'static str),
    Map(Box<Type>),
    List(Box<Type>),
}

pub struct Field {
    pub of_type: Type,
    pub is_optional: bool,
}

#[derive(Default)]
pub struct View {
    /// The group and the path in it.
    pub origin: (&'static str, String),
    pub base: Option<String>,
    pub is_kind: bool,
    pub fields: BTreeMap<&'static str, Field>,
    schemas: BTreeSet<&'static str>,
}

#[derive(Default)]
pub struct Model {
    pub views: BTreeMap<String, View>,
    pub mistakes: BTreeSet<String>,
}

/// A group, and a path in it.
#[derive(Clone)]
struct Place {
    group: &'static Group,
    path: String,
}

impl Place {
    fn root(group: &'static Group) -> Self {
        Self { group, path: String::new() }
    }

    fn name(&self) -> String {
        let words = self.path.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        words.fold(self.group.name.to_owned(), |name, word| name + &word[..1].to_uppercase() + &word[1..])
    }

    fn child(&self, key: &str) -> Self {
        Self {
            group: self.group,
            path: if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) },
        }
    }

    fn entry(&self) -> Option<&'static Entry> {
        self.group.lineage().flat_map(Group::entries).find(|entry| entry.path == self.path)
    }

    /// The keys on the way to what this very group lists further in.
    fn own_keys(&self) -> BTreeSet<&'static str> {
        let prefix = self.child("").path;
        self.group.entries().iter().filter_map(|entry| entry.path.strip_prefix(&prefix)?.split('.').next()).collect()
    }

    /// The same path in the nearest base that lists something there.
    fn base(&self) -> Option<Self> {
        let mut bases = self.group.lineage().skip(1).map(|group| Self { group, path: self.path.clone() });
        bases.find(|base| self.path.is_empty() || !base.own_keys().is_empty())
    }

    fn is_leaf(&self) -> bool {
        self.own_keys().is_empty() && self.base().is_none()
    }

    /// Where the fields inside this one are listed.
    fn inside(self) -> Self {
        self.entry().and_then(|entry| Group::named(entry.inside?)).map_or(self, Self::root)
    }
}

impl Model {
    pub fn of_all_kinds() -> Self {
        let mut model = Self::default();
        for group in Group::all().filter(|group| group.is_kind()) {
            match Schema::find(group.name) {
                Some(schema) => drop(model.view(&Place::root(group), schema)),
                None => drop(model.mistakes.insert(format!("no schema table has the kind {}", group.name))),
            }
        }
        model.check_lists();
        model
    }

    fn view(&mut self, place: &Place, schema: &'static Schema) -> Type {
        let name = place.name();
        let origin = (place.group.name, place.path.clone());
        let view = self.views.entry(name.clone()).or_insert_with(|| View { origin: origin.clone(), ..View::default() });
        if view.origin != origin {
            self.mistakes.insert(format!("{:?} and {origin:?} would both be the view {name}", view.origin));
        } else if view.schemas.insert(schema.name) {
            view.is_kind = place.path.is_empty() && place.group.is_kind();
            view.base = place.base().map(|base| base.name());
            if let Some(base) = place.base() {
                self.view(&base, schema);
            }
            let keys =
                if place.is_leaf() { schema.fields.iter().map(|field| field.name).collect() } else { place.own_keys() };
            for key in keys {
                self.field(place, schema, key);
            }
        }
        Type::View(name)
    }

    fn field(&mut self, parent: &Place, parent_schema: &'static Schema, key: &'static str) {
        let place = parent.child(key);
        let entry = place.entry();
        if entry.is_some_and(|entry| entry.support != Support::Simulated) {
            return;
        }
        let is_root = parent.path.is_empty() && parent.group.lineage().any(|group| group.name == "Object");
        let in_parent = if is_root { parent_schema.root_child(key) } else { parent_schema.child(key) };
        let Some(schema) = entry.and_then(|entry| entry.schema).map(Schema::named).or(in_parent) else { return };
        let of_type = match entry.and_then(|entry| entry.words) {
            Some(words) => Type::Words(words),
            None => self.type_of(&place.inside(), schema),
        };
        let is_optional = entry.is_some_and(|entry| entry.is_optional);
        let fields = &mut self.views.entry(parent.name()).or_default().fields;
        let field = fields.entry(key).or_insert(Field { of_type: Type::Raw, is_optional });
        field.of_type = of_type.max(field.of_type.clone());
    }

    fn type_of(&mut self, place: &Place, schema: &'static Schema) -> Type {
        let any_key = place.child("*");
        match schema.shape {
            Shape::Boolean => Type::Flag,
            Shape::Int32 | Shape::Integer => Type::Int,
            Shape::Number => Type::Number,
            Shape::IntOrString => Type::IntOrString,
            Shape::Quantity => Type::Quantity,
            Shape::String | Shape::Bytes => Type::Text,
            Shape::Time => Type::Time,
            Shape::List => Type::List(Box::new(self.type_of(place, schema.element()))),
            _ if any_key.entry().is_some() => {
                let element = any_key.entry().and_then(|entry| entry.schema).map_or(schema.element(), Schema::named);
                Type::Map(Box::new(self.type_of(&any_key.inside(), element)))
            }
            Shape::Map if place.is_leaf() => Type::Map(Box::new(self.type_of(place, schema.element()))),
            _ if place.is_leaf() && schema.fields.is_empty() && !place.path.is_empty() => Type::Raw,
            Shape::Map | Shape::Object | Shape::Open | Shape::Any => self.view(place, schema),
        }
    }

    fn check_lists(&mut self) {
        let mut names = BTreeSet::new();
        for group in catalogue::sections(crate::tables::fields()).filter(|group| !names.insert(group.name)) {
            self.mistakes.insert(format!("[{}] is there twice", group.name));
        }
        for group in Group::all() {
            if !group.base_name().is_empty() && Group::named(group.base_name()).is_none() {
                self.mistakes.insert(format!("[{}] adds to {}, which is no group", group.name, group.base_name()));
            }
            for entry in group.entries() {
                if let Some(mistake) = self.mistake_in(group, entry) {
                    self.mistakes.insert(format!("[{}] {}: {mistake}", group.name, entry.path));
                }
            }
        }
    }

    fn mistake_in(&self, group: &'static Group, entry: &Entry) -> Option<&'static str> {
        let parent = Place { group, path: entry.parent.unwrap_or_default().to_owned() };
        let schemas = self.views.get(&parent.name()).into_iter().flat_map(|view| &view.schemas);
        let is_real = schemas.map(|name| Schema::named(name)).any(|schema| schema.root_child(entry.key).is_some());
        if group.entries().iter().filter(|other| other.path == entry.path).count() > 1 {
            Some("it is listed twice")
        } else if entry.parent.is_some() && parent.entry().is_none() {
            Some("its parent is not listed")
        } else if entry.inside.is_some_and(|name| Group::named(name).is_none()) {
            Some("there is no such group")
        } else if entry.schema.is_some_and(|name| Schema::find(name).is_none()) {
            Some("the schema tables have no such type")
        } else if !is_real && entry.key != "*" && entry.schema.is_none() {
            Some("the schema has no such field, or no simulated field leads here")
        } else {
            None
        }
    }
}
