//! The notices about what a manifest asks for and Sai does not simulate.

use sai_kinds::support::{self, UnsupportedField};
use sai_kinds::views::Object;
use sai_kinds::{admission, served};
use serde_json::Value;

use crate::korean::api as korean;

/// The paths of the outermost unsupported fields that an object of a simulated kind sets.
pub fn unsupported_fields(object: &Value) -> Vec<String> {
    support::unsupported_fields(object).into_iter().map(|field| field.path).collect()
}

/// Each part of a manifest that is not simulated: its path, and the notice for it.
pub(crate) fn shortfalls(manifest: &Value) -> Vec<(String, String)> {
    if !support::is_simulated(&served::kind_key(manifest)) {
        return vec![("kind".to_owned(), korean::unsimulated_kind(Object::of(manifest).kind()))];
    }
    let notice = |field: UnsupportedField| {
        let text = korean::unsupported_field(&field.path, field.is_harmless);
        (field.path, text)
    };
    support::unsupported_fields(&admission::in_stored_version(manifest.clone())).into_iter().map(notice).collect()
}
