//! Finds objects by owner, by label, by the Application that manages them and by what they refer to, without going over the rest.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::{ObjectRef, application, names, rollout, served};
use sai_lang::json::Json;
use serde_json::Value;

use super::{Serial, Store};

/// A hash of what is looked for, so that copying the index copies no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u64);

impl Key {
    fn of(parts: &[&str]) -> Key {
        Key(parts.iter().fold(0, |hash, part| names::hash64(hash, part.as_bytes())))
    }

    pub fn owner(uid: &str) -> Key {
        Key::of(&["owner", uid])
    }

    pub fn label(kind: &str, namespace: &str, key: &str, value: &str) -> Key {
        Key::of(&["label", kind, namespace, key, value])
    }

    pub fn manager(app: &ObjectRef) -> Key {
        Key::of(&["manager", &app.namespace, &app.name])
    }

    fn referent(target: &ObjectRef) -> Key {
        Key::of(&["referent", &target.kind, &target.namespace, &target.name])
    }
}

impl Store {
    /// The Rollouts and analysis templates that name an object, which need not exist. Oldest first.
    pub fn referring_to<'a>(&'a self, target: &ObjectRef) -> impl Iterator<Item = &'a Rc<Value>> + use<'a> {
        self.indexed(Key::referent(target))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Index(BTreeSet<(Key, Serial)>);

impl Index {
    pub fn serials(&self, key: Key) -> impl DoubleEndedIterator<Item = Serial> {
        self.0.range((key, Serial::MIN)..=(key, Serial::MAX)).map(|(_, serial)| *serial)
    }

    /// The key with the fewest objects. The work is in proportion to those alone.
    pub fn rarest(&self, keys: impl Iterator<Item = Key>) -> Option<Key> {
        let mut runs: Vec<_> = keys.map(|key| (key, self.serials(key))).collect();
        while runs.len() > 1 {
            for (key, serials) in &mut runs {
                if serials.next().is_none() {
                    return Some(*key);
                }
            }
        }
        runs.first().map(|(key, _)| *key)
    }

    pub fn add(&mut self, serial: Serial, object: &Value) {
        self.0.extend(keys(object).map(|key| (key, serial)));
    }

    pub fn remove(&mut self, serial: Serial, object: &Value) {
        for key in keys(object) {
            self.0.remove(&(key, serial));
        }
    }

    /// Whether a change of an object moves it in the index.
    pub fn differs(before: &Value, after: &Value) -> bool {
        let (old, new) = (&before["metadata"], &after["metadata"]);
        old["labels"] != new["labels"]
            || old["ownerReferences"] != new["ownerReferences"]
            || before.annotation(application::TRACKING_ID) != after.annotation(application::TRACKING_ID)
            || (old["generation"] != new["generation"] && rollout::referents(before) != rollout::referents(after))
    }
}

fn keys(object: &Value) -> impl Iterator<Item = Key> {
    let (kind, namespace) = (served::kind_key(object), object.namespace());
    let owners = object.items("metadata.ownerReferences").iter().map(|owner| Key::owner(owner.text("uid")));
    let labels =
        object.entries("metadata.labels").map(move |(key, value)| Key::label(&kind, namespace, key, value.text("")));
    let referents = rollout::referents(object).into_iter().map(|target| Key::referent(&target));
    owners.chain(labels).chain(referents).chain(application::manager_of(object).map(|app| Key::manager(&app)))
}
