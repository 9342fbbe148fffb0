//! Finds a kind by an object, by its name, or by a word on the command line.

use sai_lang::json::Json;
use serde_json::Value;

use crate::KindSpec;
use crate::kinds::{ALL, stored};

pub fn all() -> impl Iterator<Item = &'static KindSpec> + Clone {
    ALL.iter().copied().chain(stored::ALL)
}

pub fn named(kind: &str) -> Option<&'static KindSpec> {
    all().find(|known| known.name == kind)
}

/// The kind of an object. Another API group's kind of the same name, such as App Mesh's VirtualService, is none.
pub fn spec_of(object: &Value) -> Option<&'static KindSpec> {
    let api_version = object["apiVersion"].as_str();
    named(object["kind"].as_str()?).filter(|known| api_version.is_none_or(|text| split(text).0 == known.group))
}

/// The rules for an object: its kind's, or those of a CRD that is taken to be installed.
pub fn rules_for(object: &Value) -> &'static KindSpec {
    spec_of(object).unwrap_or(&stored::FOREIGN)
}

/// The group and the version of an `apiVersion`.
pub fn split(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

fn plural(kind: &str) -> String {
    let singular = kind.to_lowercase();
    match singular.strip_suffix('y').filter(|stem| !stem.ends_with('a')) {
        Some(stem) => format!("{stem}ies"),
        None if singular.ends_with('s') => singular + "es",
        None => singular + "s",
    }
}

/// A kind that is not served here is taken to have a namespace, unless its name says otherwise.
pub fn is_namespaced(kind: &str) -> bool {
    named(kind).map_or(!kind.starts_with("Cluster"), KindSpec::is_namespaced)
}

/// The kind that a word on the command line means: `ro`, `rollouts`, `Rollout`, `rollouts.argoproj.io`.
pub fn resolve<'a>(stored: impl IntoIterator<Item = &'a str>, word: &str) -> Option<String> {
    let word = word.split('.').next().unwrap_or_default().to_lowercase();
    let is_known = |kind: &&KindSpec| {
        kind.short_names.contains(&&*word) || kind.plural == word || kind.name.eq_ignore_ascii_case(&word)
    };
    let is_stored = |kind: &&str| kind.eq_ignore_ascii_case(&word) || plural(kind) == word;
    all().find(is_known).map(|kind| kind.name).or_else(|| stored.into_iter().find(is_stored)).map(str::to_owned)
}

fn qualified(name: &str, group: &str) -> String {
    if group.is_empty() { name.to_owned() } else { format!("{name}.{group}") }
}

/// The type of an object as kubectl prints it before a name: `rollout.argoproj.io`.
pub fn resource_name(object: &Value) -> String {
    qualified(&object.kind().to_lowercase(), split(object.text("apiVersion")).0)
}

/// A kind as the API server's errors name it: `rollouts.argoproj.io`.
pub fn plural_name(kind: &str) -> String {
    named(kind).map_or_else(|| plural(kind), |known| qualified(known.plural, known.group))
}
