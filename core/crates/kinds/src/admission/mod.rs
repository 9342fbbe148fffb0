//! What the API server makes of an object that anyone sends: pruned, defaulted, and stored only if nothing is wrong.

mod bounds;
mod crd_rules;
mod decode;
mod fault;
mod field;
mod formats;
pub(crate) mod metadata;
mod refusal;
mod removed;
mod stamps;
pub(crate) mod workload;
mod write;

use sai_lang::korean::nearest;
use serde_json::Value;

pub(crate) use bounds::check_pod_counts;
pub(crate) use decode::decode_part;
pub use fault::{Fault, Faults, Remedy, Stage, within};
pub use field::Field;
pub use formats::NameRule;
pub use refusal::Refusal;
pub use removed::version_removed_in;
pub use stamps::{identify, is_redeclared};
pub use write::{Part, as_decoded, controller_create, controller_update, create, faults_in, in_stored_version, update};

/// The rest of the cluster, as admission may see it.
pub trait Objects {
    fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<&Value>;
    /// Those of every namespace.
    fn of_kind(&self, kind: &str) -> Vec<&Value>;
    /// A number that differs for each write.
    fn version(&self) -> u64;
}

/// Sets a field that the writer left out. Go cannot tell an empty string from none.
pub(crate) fn default(parent: &mut Value, key: &str, fallback: impl Into<Value>) {
    if parent.get(key).is_none_or(|value| value.is_null() || value == "") {
        crate::view::entries_mut(parent).insert(key.to_owned(), fallback.into());
    }
}

pub(crate) fn items_mut<'a>(parent: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    parent.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}
