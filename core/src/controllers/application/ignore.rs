//! `ignoreDifferences`: the fields of an object that its JSON pointers and jq paths name. Argo CD's `ignoreNormalizer`.

use sai_kinds::application::glob;
use sai_kinds::views::{IgnoreRule, Object};
use sai_lang::json::Json;
use sai_lang::jsonpath::{self, Hop};
use serde_json::Value;

pub(super) fn rules<'a>(all: &'a [IgnoreRule], object: &'a Value) -> impl Iterator<Item = &'a IgnoreRule> {
    let object = Object::of(object);
    all.iter().filter(move |rule| {
        glob::matches(rule.group(), object.group())
            && glob::matches(rule.kind(), object.kind())
            && ["", object.name()].contains(&rule.name())
            && ["", object.namespace()].contains(&rule.namespace())
    })
}

/// The ignored fields that the object has.
pub(crate) fn paths(all: &[IgnoreRule], object: &Value) -> Vec<String> {
    let mut found = Vec::new();
    for rule in rules(all, object) {
        let pointers = rule.json_pointers().iter().filter_map(read_pointer);
        for hops in pointers.chain(rule.jq_path_expressions().iter().filter_map(read_jq)) {
            found.extend(follow(object, &hops));
        }
    }
    found
}

/// `normalizeTargetResources`, for `RespectIgnoreDifferences`: the manifest with the ignored fields as they are live.
pub(super) fn with_live_values(all: &[IgnoreRule], manifest: &Value, live: &Value) -> Value {
    let mut target = manifest.clone();
    for path in paths(all, manifest).iter().rev().filter(|path| !live.has(path)) {
        target.unset(path);
    }
    for path in paths(all, live) {
        target.set(&path, live.at(&path).clone());
    }
    target
}

/// The jq paths of a rule that are beyond the subset read here.
pub(crate) fn unreadable(rule: &IgnoreRule) -> impl Iterator<Item = &str> {
    rule.jq_path_expressions().iter().filter(|path| read_jq(path).is_none())
}

fn follow(object: &Value, hops: &[Hop]) -> Vec<String> {
    jsonpath::follow(object, hops).into_iter().map(|(path, _)| path).collect()
}

fn read_pointer(pointer: &str) -> Option<Vec<Hop>> {
    let keys = pointer.strip_prefix('/')?.split('/');
    Some(keys.map(|key| Hop::Into(key.replace("~1", "/").replace("~0", "~"))).collect())
}

/// Reads keys, indexes, `[]`, pipes and `select(.a == "b")`.
fn read_jq(expression: &str) -> Option<Vec<Hop>> {
    let mut hops = Vec::new();
    let mut rest = expression;
    loop {
        rest = rest.trim_start_matches([' ', '\n', '|', '?']);
        let (hop, tail) = if rest.is_empty() {
            return Some(hops);
        } else if let Some(inner) = rest.strip_prefix("select(") {
            let (condition, tail) = inner.split_once(')')?;
            (Hop::keep(condition)?, tail)
        } else if let Some(inner) = rest.trim_start_matches('.').strip_prefix('[') {
            let (key, tail) = inner.split_once(']')?;
            let is_plain = key.starts_with('"') || key.bytes().all(|byte| byte.is_ascii_digit());
            (
                if key.is_empty() { Hop::Each } else { Hop::Into(is_plain.then(|| key.trim_matches('"').to_owned())?) },
                tail,
            )
        } else if let Some(inner) = rest.strip_prefix(".\"") {
            inner.split_once('"').map(|(key, tail)| (Hop::Into(key.to_owned()), tail))?
        } else {
            let inner = rest.strip_prefix('.')?;
            let (key, tail) =
                inner.split_at(inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(inner.len()));
            (Hop::Into(Some(key).filter(|key| !key.is_empty())?.to_owned()), tail)
        };
        hops.push(hop);
        rest = tail;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn jq_paths_select_list_items() {
        let routes = json!({"spec": {"http": [{"name": "a", "route": [{"weight": 1}]}, {"name": "b", "route": [{"weight": 2}, {"weight": 3}]}]}});
        let named = |path| follow(&routes, &read_jq(path).unwrap());
        assert_eq!(named(".spec.http[].route[]?.weight").len(), 3);
        assert_eq!(
            named(r#".spec["http"][] | select(.name == "b") | .route[1].weight"#),
            ["spec.http[1].route[1].weight"]
        );
        assert!(
            ["..|.weight", ".a[1:2]", ".a | keys", r#".a[] | select(.b == 1 or .c)"#]
                .iter()
                .all(|path| read_jq(path).is_none())
        );
    }
}
