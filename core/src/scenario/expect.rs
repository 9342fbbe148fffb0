//! Holds the cluster's objects against partial objects.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::rollout::HASH_LABEL;
use sai_lang::json::{Json, child_path, is_empty, item_path};
use serde_json::Value;

use crate::korean::scenario as korean;
use crate::store::Store;

/// Maps that must have no keys but those expected.
const WHOLE_MAPS: [&str; 2] = [".nodes", ".storedTemplates"];
/// Lists whose order means nothing.
const ANY_ORDER: [&str; 2] = [".conditions", ".resources"];

/// Remembers which pod-template hash each of `HASH1`, `HASH2`, ... stands for, from one `expect` to the next.
#[derive(Clone, Debug, Default)]
pub struct Expectations {
    hashes: Vec<String>,
}

impl Expectations {
    /// Each way in which the store differs from `expected`, in Korean.
    pub fn unmet(&mut self, expected: &Value, store: &Store) -> Vec<String> {
        self.learn_hashes(store);
        let mut unmet = Vec::new();
        for (kind, wanted) in expected.entries("") {
            let left: Vec<&Value> = store.of_kind(kind).map(|object| &**object).collect();
            if left.len() != wanted.items("").len() {
                let names: Vec<_> = left.iter().take(12).map(|object| self.with_hash_names(object.name())).collect();
                unmet.push(korean::count_differs(kind, wanted.items("").len(), left.len(), &names.join(", ")));
                continue;
            }
            let path = |_, object: &Value| format!("{kind}/{} ", self.with_hash_names(object.name()));
            self.compare_in_any_order(wanted.items(""), &left, &path, &mut unmet);
        }
        unmet
    }

    /// Holds each expectation against its nearest item. The nearest pairs are settled first, and a name comes before all else.
    fn compare_in_any_order(
        &self,
        wanted: &[Value],
        items: &[&Value],
        path: &dyn Fn(usize, &Value) -> String,
        found: &mut Vec<String>,
    ) {
        let mut pairs = Vec::new();
        for (want_index, want) in wanted.iter().enumerate() {
            for (item_index, item) in items.iter().enumerate() {
                let mut differences = Vec::new();
                self.compare(want, item, &path(item_index, item), &mut differences);
                let has_other_name = !want.name().is_empty() && self.with_hash_names(item.name()) != want.name();
                pairs.push(((has_other_name, differences.len()), want_index, item_index, differences));
            }
        }
        pairs.sort();
        let (mut settled, mut taken) = (BTreeMap::new(), BTreeSet::new());
        for (_, want_index, item_index, differences) in pairs {
            if !settled.contains_key(&want_index) && taken.insert(item_index) {
                settled.insert(want_index, differences);
            }
        }
        found.extend(settled.into_values().flatten());
    }

    /// Replaces each hash seen so far by its name.
    pub fn with_hash_names(&self, text: &str) -> String {
        let hashes = self.hashes.iter().enumerate().filter(|(_, hash)| text.contains(*hash));
        hashes.fold(text.to_owned(), |text, (index, hash)| text.replace(hash, &format!("HASH{}", index + 1)))
    }

    fn learn_hashes(&mut self, store: &Store) {
        let mut sets: Vec<_> = store.of_kind("ReplicaSet").collect();
        sets.sort_by_key(|set| (set.created_at(), set.name()));
        let labelled = sets.into_iter().filter_map(|set| set.label(HASH_LABEL));
        for hash in labelled.chain(store.of_kind("Rollout").map(|rollout| rollout.text("status.currentPodHash"))) {
            if !hash.is_empty() && !self.hashes.iter().any(|known| known == hash) {
                self.hashes.push(hash.to_owned());
            }
        }
    }

    fn compare(&self, want: &Value, got: &Value, path: &str, found: &mut Vec<String>) {
        let holds = match want {
            Value::String(text) if text == "ANY" => !is_empty(got),
            Value::Object(wanted) if got.is_object() || is_empty(got) => {
                let keys: Vec<_> = got.entries("").map(|(key, _)| key.as_str()).collect();
                if WHOLE_MAPS.iter().any(|name| path.ends_with(name)) && !wanted.keys().eq(&keys) {
                    found.push(korean::count_differs(path, wanted.len(), keys.len(), &keys.join(", ")));
                }
                for (key, inner) in wanted {
                    self.compare(inner, &got[key], &child_path(path, key), found);
                }
                true
            }
            Value::Array(wanted) if got.is_array() || is_empty(got) => {
                if wanted.len() != got.items("").len() {
                    found.push(korean::count_differs(path, wanted.len(), got.items("").len(), ""));
                }
                let items: Vec<_> = got.items("").iter().collect();
                if ANY_ORDER.iter().any(|name| path.ends_with(name)) {
                    self.compare_in_any_order(wanted, &items, &|index, _| item_path(path, index), found);
                } else {
                    for (index, (inner, item)) in wanted.iter().zip(items).enumerate() {
                        self.compare(inner, item, &item_path(path, index), found);
                    }
                }
                true
            }
            _ if is_empty(want) => is_empty(got),
            Value::String(text) => got.as_str().is_some_and(|got| self.with_hash_names(got) == *text),
            Value::Number(number) => number.as_f64() == got.as_f64(),
            _ => want == got,
        };
        if !holds {
            let got: String = self.with_hash_names(&got.to_string()).chars().take(300).collect();
            found.push(korean::differs(&path.replacen(" .", " ", 1), &want.to_string(), &got));
        }
    }
}
