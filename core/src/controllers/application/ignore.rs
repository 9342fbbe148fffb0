//! `ignoreDifferences`: the fields of an object that its JSON pointers and jq paths name.

use sai_lang::json::Json;
use sai_lang::jsonpath::{self, Hop};
use serde_json::Value;

use super::compare::group;

fn rules<'a>(app: &'a Value, object: &'a Value) -> impl Iterator<Item = &'a Value> {
    app.items("spec.ignoreDifferences").iter().filter(|rule| {
        [("group", group(object)), ("kind", object.kind())]
            .iter()
            .all(|(key, own)| [*own, "*"].contains(&rule.text(key)))
            && [("name", object.name()), ("namespace", object.namespace())]
                .iter()
                .all(|(key, own)| [*own, ""].contains(&rule.text(key)))
    })
}

/// The ignored fields that the object has.
pub(super) fn paths(app: &Value, object: &Value) -> Vec<String> {
    let mut found = Vec::new();
    for rule in rules(app, object) {
        let pointers = rule.items("jsonPointers").iter().filter_map(|pointer| read_pointer(pointer.text("")));
        for hops in pointers.chain(rule.items("jqPathExpressions").iter().filter_map(|path| read_jq(path.text("")))) {
            found.extend(follow(object, &hops));
        }
    }
    found
}

/// The jq paths for this object that are beyond the subset read here.
pub(super) fn unreadable<'a>(app: &'a Value, object: &'a Value) -> impl Iterator<Item = &'a str> {
    let paths = rules(app, object).flat_map(|rule| rule.items("jqPathExpressions"));
    paths.map(|path| path.text("")).filter(|path| read_jq(path).is_none())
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
