//! The strategic merge of kyaml's `merge2` and `walk`. It is not the API server's: a patched item moves to the front.

use std::collections::BTreeMap;

use sai_lang::json::{Json, plain};
use sai_lang::yaml;
use serde_json::{Map, Value};

use super::kustomization::Entry;
use super::load::Folder;
use super::resource::Gvk;
use crate::Error;
use crate::korean::kustomize as korean;
use crate::tree::Tree;

const DIRECTIVE: &str = "$patch";

/// The definitions that `openapi` gives for custom kinds.
#[derive(Default)]
pub(super) struct Schemas {
    definitions: Value,
}

/// What is known of one place in an object.
#[derive(Clone, Copy)]
pub(super) enum Schema<'a> {
    /// Its lists are replaced whole. So are a Rollout's containers.
    Unknown,
    /// In one of Kubernetes' own kinds, whose lists merge by their names.
    BuiltIn {
        field: &'a str,
        parent: &'a str,
    },
    Defined(&'a Value, &'a Schemas),
}

impl Schemas {
    pub fn add(&mut self, folder: &Folder, path: &Entry) -> Result<(), Error> {
        if !path.is_empty() && self.definitions.is_null() {
            let documents = folder.documents(path.as_text()).map_err(|error| error.at(&path.spot()))?;
            self.definitions = documents.first().map(|(value, _)| value["definitions"].clone()).unwrap_or_default();
        }
        Ok(())
    }

    pub fn of(&self, gvk: &Gvk) -> Schema<'_> {
        let is_for = |definition: &&Value| {
            definition["x-kubernetes-group-version-kind"].items("").iter().any(|named| Gvk::read(named) == *gvk)
        };
        let groups = [
            "",
            "apps",
            "batch",
            "policy",
            "networking.k8s.io",
            "rbac.authorization.k8s.io",
            "admissionregistration.k8s.io",
        ];
        match self.definitions.entries("").map(|(_, definition)| definition).find(is_for) {
            Some(definition) => Schema::Defined(definition, self),
            None if groups.contains(&gvk.group.as_str()) => Schema::BuiltIn { field: "", parent: "" },
            None => Schema::Unknown,
        }
    }
}

impl<'a> Schema<'a> {
    fn resolved(self) -> Schema<'a> {
        let Schema::Defined(schema, schemas) = self else { return self };
        let Some(name) = schema["$ref"].as_str().and_then(|target| target.rsplit('/').next()) else { return self };
        match schemas.definitions.get(name) {
            Some(definition) => Schema::Defined(definition, schemas),
            None if name.starts_with("io.k8s.") => Schema::BuiltIn { field: "", parent: "" },
            None => Schema::Unknown,
        }
    }

    fn field(self, name: &'a str) -> Schema<'a> {
        match self.resolved() {
            Schema::Unknown => Schema::Unknown,
            Schema::BuiltIn { field, .. } => Schema::BuiltIn { field: name, parent: field },
            Schema::Defined(schema, schemas) => Schema::Defined(&schema["properties"][name], schemas),
        }
    }

    fn item(self) -> Schema<'a> {
        if let Schema::Defined(schema, schemas) = self { Schema::Defined(&schema["items"], schemas) } else { self }
    }

    /// The keys that tell a list's items apart, none for a set of scalars. `None` if the list does not merge.
    fn merge_keys(self) -> Option<Vec<&'a str>> {
        match self {
            Schema::Unknown => None,
            Schema::BuiltIn { field, parent } => Some(match field {
                "containers"
                | "initContainers"
                | "ephemeralContainers"
                | "env"
                | "volumes"
                | "webhooks"
                | "secrets" => vec!["name"],
                "imagePullSecrets" if !parent.is_empty() => vec!["name"],
                "volumeMounts" => vec!["mountPath"],
                "volumeDevices" => vec!["devicePath"],
                "ports" if parent == "spec" => vec!["port", "protocol"],
                "ports" if parent == "containers" || parent == "initContainers" => vec!["containerPort", "protocol"],
                "hostAliases" => vec!["ip"],
                "topologySpreadConstraints" => vec!["topologyKey", "whenUnsatisfiable"],
                "ownerReferences" => vec!["uid"],
                "finalizers" if parent == "metadata" => Vec::new(),
                _ => return None,
            }),
            Schema::Defined(schema, _) => {
                let merges = schema["x-kubernetes-patch-strategy"].as_str()?.contains("merge");
                let listed: Vec<_> =
                    schema["x-kubernetes-list-map-keys"].items("").iter().filter_map(Value::as_str).collect();
                let single = || schema["x-kubernetes-patch-merge-key"].as_str().into_iter().collect();
                merges.then(|| if listed.is_empty() { single() } else { listed })
            }
        }
    }

    /// `None` when the patch deletes the value.
    pub fn merge(self, tree: &Tree, target: Value, patch: &'a Value) -> Result<Option<Value>, Error> {
        if !target.is_null() && !patch.is_null() && node_kind(&target) != node_kind(patch) {
            let (expected, got, contents) = (node_kind(&target), node_kind(patch), yaml::to_string(patch));
            let message = format!("wrong node kind: expected {expected} but got {got}: node contents:\n{contents}\n");
            return Err(Error::failed(message, korean::OTHER_SHAPE));
        }
        match patch {
            Value::Null => Ok(None),
            // The field keeps its quotes, so what replaces "8080" is a string too.
            Value::Number(_) | Value::Bool(_) if target.is_string() && yaml::to_string(&target).starts_with('"') => {
                Ok(Some(patch.to_string().into()))
            }
            Value::Object(entries) => self.merge_map(tree, target, entries),
            Value::Array(items) => match self.merge_keys() {
                Some(keys) => self.merge_list(tree, target, items, &keys),
                None => Ok(Some(patch.clone())),
            },
            _ => Ok(Some(patch.clone())),
        }
    }

    fn merge_map(self, tree: &Tree, target: Value, patch: &'a Map<String, Value>) -> Result<Option<Value>, Error> {
        let mut merged = match (patch.get(DIRECTIVE).map(plain).as_deref(), target) {
            (Some("delete"), _) => return Ok(None),
            (None | Some("merge"), Value::Object(map)) => map,
            (None | Some("merge" | "replace"), _) => Map::new(),
            (Some(other), _) => {
                return Err(Error::failed(format!("unknown patch strategy '{other}'"), korean::BAD_DIRECTIVE));
            }
        };
        for (key, inner) in patch.iter().filter(|(key, _)| *key != DIRECTIVE) {
            let present = merged.remove(key).unwrap_or_default();
            merged.extend(self.field(key).merge(tree, present, inner)?.map(|value| (key.clone(), value)));
        }
        Ok(Some(Value::Object(merged)))
    }

    fn merge_list(self, tree: &Tree, target: Value, patch: &'a [Value], keys: &[&str]) -> Result<Option<Value>, Error> {
        let is_directive = |item: &&Value| item.get(DIRECTIVE).is_some() && item.entries("").count() == 1;
        let mut rest = match (patch.iter().find(is_directive).and_then(|item| item[DIRECTIVE].as_str()), target) {
            (Some("delete"), _) => return Ok(None),
            (None | Some("merge"), Value::Array(items)) => items,
            _ => Vec::new(),
        };
        tree.allowance.spend(patch.len().saturating_mul(patch.len() + rest.len()))?;
        let is_nameless = |item: &&Value| keys.first().is_some_and(|key| item[key].is_null());
        // One item without its key makes Kustomize lose that item, and all that the patch does not name.
        let loses_the_rest = patch.iter().filter(|item| !is_directive(item)).any(|item| is_nameless(&item));
        let lacks_a_key = |item: &Value| keys.iter().skip(1).any(|key| item[key].is_null());
        // Once any port has a protocol, Kustomize moves none, and ignores a patch that names it on one side only.
        let uses_both_keys = keys.len() > 1 && !patch.iter().chain(&rest).all(lacks_a_key);
        let mut merged = Vec::new();
        for (place, item) in patch.iter().enumerate().filter(|(_, item)| !is_directive(item) && !is_nameless(item)) {
            let is_same = |other: &Value| match keys {
                [] => other == item,
                [first, ..] if lacks_a_key(other) || lacks_a_key(item) => other[first] == item[first],
                _ => keys.iter().all(|key| other[key] == item[key]),
            };
            match rest.iter().position(is_same) {
                _ if keys.len() == 1 && patch[..place].iter().any(is_same) => {}
                Some(at) if lacks_a_key(&rest[at]) != lacks_a_key(item) => {}
                // On one item of a list, `replace` has no effect.
                Some(at) if item[DIRECTIVE] == "replace" => merged.push(rest.remove(at)),
                Some(at) if uses_both_keys => {
                    let changed = self.item().merge(tree, rest[at].take(), item)?;
                    rest.splice(at..=at, changed);
                }
                Some(at) => merged.extend(self.item().merge(tree, rest.remove(at), item)?),
                None => merged.extend(self.item().merge(tree, Value::Null, item)?),
            }
        }
        if !loses_the_rest {
            merged.append(&mut rest);
        }
        Ok(Some(Value::Array(merged)))
    }

    /// A patch makes Kustomize go over every list that merges. Of two items with one key, the later takes the place of
    /// the earlier.
    pub fn drop_repeats(self, value: &mut Value) {
        match value {
            Value::Object(map) => {
                for (key, inner) in map {
                    Schema::field(self, key).drop_repeats(inner);
                }
            }
            Value::Array(items) => {
                let Some(keys) = self.merge_keys() else { return };
                if let [key] = keys[..] {
                    let mut places = BTreeMap::new();
                    for item in std::mem::take(items) {
                        let name = item[key].as_str().map(str::to_owned);
                        match name.map(|name| *places.entry(name).or_insert(items.len())) {
                            Some(earlier) if earlier < items.len() => items[earlier] = item,
                            _ => items.push(item),
                        }
                    }
                }
                items.iter_mut().for_each(|item| self.item().drop_repeats(item));
            }
            _ => {}
        }
    }
}

fn node_kind(value: &Value) -> &'static str {
    match value {
        Value::Object(_) => "MappingNode",
        Value::Array(_) => "SequenceNode",
        _ => "ScalarNode",
    }
}
