//! Finds a kind by an object, by its name, or by a word on the command line.

use std::borrow::Cow;

use sai_lang::json::{Json, field};
use sai_lang::korean::nearest;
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
    let api_version = field(object, "apiVersion").as_str();
    named(field(object, "kind").as_str()?).filter(|known| api_version.is_none_or(|text| split(text).0 == known.group))
}

/// What an object, or a reference with `apiVersion` and `kind`, is filed under. That is its kind, unless a listed kind
/// of another group has the name. Then it is `Kind.group`, so that nothing mistakes the one for the other.
pub fn kind_key(object: &Value) -> Cow<'_, str> {
    let kind = field(object, "kind").as_str().unwrap_or_default();
    match (named(kind), field(object, "apiVersion").as_str().map(|text| split(text).0)) {
        (Some(known), Some(group)) if group != known.group && is_foreign(known, group) => {
            format!("{kind}.{group}").into()
        }
        _ => kind.into(),
    }
}

/// Whether a group may well have a kind of its own by this name, as opposed to being a slip for the right one.
pub fn is_foreign(known: &KindSpec, group: &str) -> bool {
    let is_ours = group == "argoproj.io" || all().any(|kind| kind.is_built_in() && kind.group == group);
    group.contains('.') && !is_ours && nearest(group, &mut [known.group].into_iter()).is_none()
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

/// The [`kind_key`] that a word on the command line means: `ro`, `rollouts`, `Rollout`, `rollouts.argoproj.io`,
/// `rollouts.v1alpha1.argoproj.io`. `stored` are the keys under which the cluster has had objects.
pub fn resolve<'a>(stored: impl IntoIterator<Item = &'a str>, word: &str) -> Option<String> {
    let word = word.to_lowercase();
    let (word, qualifier) = split_key(&word);
    let is_group = |group: &str| {
        let after_version = qualifier.strip_prefix('v').map(|rest| split_key(rest).1);
        group.starts_with(qualifier) || after_version.is_some_and(|rest| group.starts_with(rest))
    };
    let is_name = |kind: &str| kind.eq_ignore_ascii_case(word) || plural(kind) == word;
    let is_known = |kind: &&KindSpec| kind.short_names.contains(&word) || kind.plural == word || is_name(kind.name);
    let known = all().filter(is_known).find(|kind| is_group(kind.group));
    let stored: Vec<_> = stored.into_iter().collect();
    let foreign = stored.iter().find(|key| match split_key(key) {
        (kind, "") => is_name(kind) && named(kind).is_none(),
        (kind, group) => is_name(kind) && is_group(group),
    });
    // A cluster that has only the namesake's objects most likely has only its CRD.
    let known = known.filter(|kind| foreign.is_none() || kind.is_built_in() || stored.contains(&kind.name));
    known.map(|kind| kind.name).or(foreign.copied()).map(str::to_owned)
}

/// The kind and the group, if it has one, of a [`kind_key`].
pub fn split_key(key: &str) -> (&str, &str) {
    key.split_once('.').unwrap_or((key, ""))
}

fn qualified(name: &str, group: &str) -> String {
    if group.is_empty() { name.to_owned() } else { format!("{name}.{group}") }
}

/// The type of an object as kubectl prints it before a name: `rollout.argoproj.io`.
pub fn resource_name(object: &Value) -> String {
    qualified(&object.kind().to_lowercase(), split(object.text("apiVersion")).0)
}

/// A [`kind_key`] as the API server's errors name it: `rollouts.argoproj.io`.
pub fn plural_name(kind: &str) -> String {
    let (name, group) = split_key(kind);
    named(kind).map_or_else(|| qualified(&plural(name), group), |known| qualified(known.plural, known.group))
}
