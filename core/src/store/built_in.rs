//! The objects that a cluster has before anybody makes one.

use std::rc::Rc;

use sai_kinds::{ObjectRef, app_project, names};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::{Value, json};

use super::{Serial, Store};

const NAMESPACES: [&str; 8] =
    ["argo", "argo-events", "argo-rollouts", "argocd", "default", "kube-node-lease", "kube-public", "kube-system"];
/// The ServiceAccount that every namespace has.
pub const DEFAULT_ACCOUNT: &str = "default";

impl Default for Store {
    fn default() -> Store {
        let mut store = Store::empty();
        for name in NAMESPACES {
            let metadata = json!({"name": name, "labels": {"kubernetes.io/metadata.name": name}});
            let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata,
                "spec": {"finalizers": ["kubernetes"]}, "status": {"phase": "Active"}});
            store.provide(namespace, Time::default());
            store.provide_account(name, Time::default());
        }
        store.provide(app_project::built_in().into_json(), Time::default());
        store
    }
}

impl Store {
    pub(crate) fn provide_account(&mut self, namespace: &str, now: Time) {
        let metadata = json!({"name": DEFAULT_ACCOUNT, "namespace": namespace});
        self.provide(json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata}), now);
    }

    /// Adds a built-in object, unless its name is taken. Stored commands hold generated names and addresses, so it
    /// moves neither of the counters that those come from.
    fn provide(&mut self, mut object: Value, now: Time) {
        let address = ObjectRef::of(&object);
        if self.get(&address).is_some() {
            return;
        }
        let number = names::hash64(now.0 as u64, format!("{}/{address}", address.namespace).as_bytes());
        object.set("metadata.uid", names::uid(number >> 16));
        object.set("metadata.creationTimestamp", now);
        let version = std::mem::take(&mut self.version);
        self.insert(object);
        self.version = version;
        Rc::make_mut(&mut self.built_in).insert(self.stored);
    }

    /// Says whether it was built in.
    pub(super) fn end_built_in(&mut self, serial: Serial) -> bool {
        self.built_in.contains(&serial) && Rc::make_mut(&mut self.built_in).remove(&serial)
    }

    /// Whether the cluster came with it, and nobody has written it since.
    pub fn is_built_in(&self, object: &Value) -> bool {
        self.serial(&ObjectRef::of(object)).is_some_and(|serial| self.built_in.contains(&serial))
    }
}
