//! Which fields each transformer changes, as kustomize's `fieldspec` filter and `TransformerConfig` have it.

use std::collections::{BTreeMap, BTreeSet};

use sai_lang::json::Json;
use serde_json::Value;

use super::defaults;
use super::load::Folder;
use super::resource::{Gvk, Id};
use crate::Error;
use crate::korean::kustomize as korean;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FieldSpec {
    pub gvk: Gvk,
    /// Keys between slashes. It passes through lists.
    pub path: String,
    pub creates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Prefix,
    Suffix,
    Namespace,
    CommonLabels,
    Labels,
    TemplateLabels,
    Annotations,
    Images,
    Replicas,
}

const SECTIONS: [(&str, Purpose); 9] = [
    ("namePrefix", Purpose::Prefix),
    ("nameSuffix", Purpose::Suffix),
    ("namespace", Purpose::Namespace),
    ("commonLabels", Purpose::CommonLabels),
    ("labels", Purpose::Labels),
    ("templateLabels", Purpose::TemplateLabels),
    ("commonAnnotations", Purpose::Annotations),
    ("images", Purpose::Images),
    ("replicas", Purpose::Replicas),
];

/// What `configurations` add to the defaults.
#[derive(Default)]
pub(super) struct Configuration {
    fields: BTreeSet<(Purpose, FieldSpec)>,
    /// Each with the kind that it refers to.
    references: BTreeSet<(Gvk, FieldSpec)>,
}

impl FieldSpec {
    pub fn read(value: &Value) -> FieldSpec {
        FieldSpec { gvk: Gvk::read(value), path: value.text("path").to_owned(), creates: value.flag("create") }
    }

    /// Calls `set` on each such field of an object. One that had to be made is null.
    pub fn visit(&self, object: &mut Value, set: &mut dyn FnMut(&mut Value) -> Result<(), Error>) -> Result<(), Error> {
        let id = Id::of(object);
        if !self.gvk.selects(&id.gvk) {
            return Ok(());
        }
        let escaped = self.path.trim_start_matches('/').replace("\\/", "\0");
        let keys: Vec<_> = escaped.split('/').map(|key| key.replace('\0', "/")).collect();
        if keys.len() > sai_lang::limits::YAML_DEPTH {
            return Err(Error::Bound(crate::Bound));
        }
        let visited = self.descend(object, &keys, set);
        visited.map_err(|error| error.after(&format!("considering field '{}' of object {id}", self.path)))
    }

    fn descend(
        &self,
        value: &mut Value,
        keys: &[String],
        set: &mut dyn FnMut(&mut Value) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some((key, rest)) = keys.split_first() else { return set(value) };
        match value {
            Value::Null => Ok(()),
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.descend(item, keys, set)),
            Value::Object(map) if self.creates && !key.ends_with("[]") => {
                let inner = map.entry(key).or_insert(Value::Null);
                if inner.is_null() && !rest.is_empty() {
                    *inner = Value::Object(Default::default());
                }
                self.descend(inner, rest, set)
            }
            Value::Object(map) => {
                map.get_mut(key.trim_end_matches("[]")).map_or(Ok(()), |inner| self.descend(inner, rest, set))
            }
            _ => Err(Error::failed("expected sequence or mapping node", korean::wrong_structure(&self.path))),
        }
    }
}

impl Configuration {
    pub fn add_file(&mut self, folder: &Folder, name: &str) -> Result<(), Error> {
        let Some((value, spot)) = folder.documents(name)?.into_iter().next() else { return Ok(()) };
        let known = || SECTIONS.iter().map(|(name, _)| *name).chain(["nameReference", "varReference"]);
        if let Some((key, _)) = value.entries("").find(|(key, _)| !known().any(|name| name == *key)) {
            let message = format!("error unmarshaling JSON: while decoding JSON: json: unknown field \"{key}\"");
            return Err(Error::failed(message, korean::unknown_field(key, known())).at(&spot.child(key)));
        }
        for (section, purpose) in SECTIONS {
            self.fields.extend(value.items(section).iter().map(|spec| (purpose, FieldSpec::read(spec))));
        }
        for target in value.items("nameReference") {
            self.references
                .extend(target.items("fieldSpecs").iter().map(|spec| (Gvk::read(target), FieldSpec::read(spec))));
        }
        Ok(())
    }

    pub fn absorb(&mut self, other: Configuration) {
        self.fields.extend(other.fields);
        self.references.extend(other.references);
    }

    pub fn fields(&self, purpose: Purpose) -> Vec<FieldSpec> {
        let mut fields = defaults::fields(purpose);
        let usual = fields.len();
        for (_, spec) in self.fields.iter().filter(|(other, _)| *other == purpose) {
            if !fields[..usual].iter().any(|known| known.path == spec.path && known.gvk.selects(&spec.gvk)) {
                fields.push(spec.clone());
            }
        }
        fields
    }

    /// The fields that hold a name, by the kind that they refer to.
    pub fn references(&self) -> BTreeMap<Gvk, BTreeSet<FieldSpec>> {
        let mut references = BTreeMap::<Gvk, BTreeSet<FieldSpec>>::new();
        for (target, spec) in defaults::references().into_iter().chain(self.references.iter().cloned()) {
            references.entry(target).or_default().insert(spec);
        }
        references
    }
}
