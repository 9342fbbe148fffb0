//! The values that are given to a chart, merged as Helm's `Options.MergeValues` merges them.

use sai_lang::json::{child_path, item_path};
use sai_lang::template::{Numbers, Value};
use serde_json::Value as Json;

use super::trace::{Input, Ledger};
use crate::Error;
use crate::korean::helm as korean;
use crate::origin::Spot;
use crate::tree::Tree;

pub(crate) struct Values {
    /// A map. What is added later wins.
    pub(super) given: Value,
    pub(super) ledger: Ledger,
}

pub(super) fn empty_map() -> Value {
    Value::map::<String>([])
}

/// A snapshot, so that the map may change meanwhile.
pub(super) fn entries(map: &Value) -> Vec<(String, Value)> {
    map.as_map().map(|map| map.borrow().clone().into_iter().collect()).unwrap_or_default()
}

pub(super) fn insert(map: &Value, key: &str, value: Value) {
    if let Some(map) = map.as_map() {
        map.borrow_mut().insert(key.to_owned(), value);
    }
}

/// Maps merge, and anything else replaces. So a list is replaced whole.
pub(super) fn overlay(base: &Value, stronger: &Value) {
    for (key, value) in entries(stronger) {
        match base.get(&key).filter(|inner| inner.as_map().is_some() && value.as_map().is_some()) {
            Some(inner) => overlay(&inner, &value),
            None => insert(base, &key, value),
        }
    }
}

impl Ledger {
    /// A tree as templates see it, with each scalar marked.
    pub(super) fn read(&mut self, json: &Json, key: &str, spot: &Spot, is_default: bool) -> Value {
        match json {
            Json::Object(map) => Value::map(
                map.iter()
                    .map(|(name, item)| (name, self.read(item, &child_path(key, name), &spot.child(name), is_default))),
            ),
            Json::Array(items) => Value::list(
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| self.read(item, &item_path(key, index), &spot.item(index), is_default)),
            ),
            _ => self.mark(Value::from_json(json, Numbers::Floats), key, spot, is_default),
        }
    }

    pub(super) fn mark(&mut self, value: Value, key: &str, spot: &Spot, is_default: bool) -> Value {
        self.inputs.push(Input { key: key.to_owned(), spot: spot.clone(), value: value.to_json(), is_default });
        Value { marks: Some([self.inputs.len() - 1].into()), ..value }
    }

    /// The documents of a values file, merged. `key` is where its values stand among the top chart's.
    pub(super) fn read_documents(
        &mut self,
        tree: &Tree,
        documents: &[(Json, Spot)],
        key: &str,
        is_default: bool,
    ) -> Result<Value, Error> {
        let merged = empty_map();
        for (json, spot) in documents {
            if !json.is_object() {
                let found = crate::error::json_type(json);
                let cause = format!("json: cannot unmarshal {found} into Go value of type map[string]interface {{}}");
                let message =
                    format!("cannot unmarshal yaml document: error unmarshaling JSON: while decoding JSON: {cause}");
                return Err(Error::failed(message, korean::VALUES_NOT_A_MAP).at(spot));
            }
            tree.allowance.spend(path_bytes(json, key.len() + spot.path.len()))?;
            overlay(&merged, &self.read(json, key, spot, is_default));
        }
        Ok(merged)
    }
}

/// What the paths of all the parts of a tree take, twice over: the ledger keeps a key and a place for each.
fn path_bytes(json: &Json, so_far: usize) -> usize {
    let inner = match json {
        Json::Object(map) => {
            map.iter().map(|(key, item)| path_bytes(item, so_far + key.len())).fold(0, usize::saturating_add)
        }
        Json::Array(items) => items.iter().map(|item| path_bytes(item, so_far)).fold(0, usize::saturating_add),
        _ => size_of::<Input>(),
    };
    inner.saturating_add(2 * so_far)
}

pub(super) fn documents(tree: &Tree, name: &str, text: &str) -> Result<Vec<(Json, Spot)>, Error> {
    let parsed = tree.parse_file(name, text);
    let parsed =
        parsed.map_err(|error| error.after("cannot unmarshal yaml document: error converting YAML to JSON"))?;
    Ok(parsed.into_iter().map(|(document, spot)| (document.value.clone(), spot)).collect())
}

impl Values {
    pub fn new() -> Values {
        Values { given: empty_map(), ledger: Ledger::default() }
    }

    pub fn add_file(&mut self, tree: &Tree, name: &str, text: &str) -> Result<(), Error> {
        let added = documents(tree, name, text).and_then(|documents| self.add(tree, &documents));
        added.map_err(|error| error.after(&format!("failed to parse {}", tree.shown(name))))
    }

    pub fn add(&mut self, tree: &Tree, documents: &[(Json, Spot)]) -> Result<(), Error> {
        overlay(&self.given, &self.ledger.read_documents(tree, documents, "", false)?);
        Ok(())
    }
}
