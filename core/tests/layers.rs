//! What each top module of `core` and `app` may import. A module may name only those listed before it, so there is no circle.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// A module, and the top modules that it may import.
type Layer = (&'static str, &'static str);

const CORE: &[Layer] = &[
    ("limits", ""),
    ("controller", ""),
    ("patch", ""),
    ("action", "controller"),
    ("store", "limits"),
    ("world", "limits store"),
    ("reason", "limits controller world"),
    ("step", "controller patch action world reason"),
    ("korean", "limits controller action world reason step"),
    ("api", "limits store korean"),
    ("cluster", "limits controller patch store world reason step korean api"),
    ("controllers", "limits controller patch store world reason step korean api cluster"),
    ("dump", "limits store world step korean api cluster controllers"),
    ("lint", "limits store reason korean api controllers"),
    ("command", "limits controller patch store world reason step korean api cluster controllers lint"),
    ("simulator", "limits controller patch action store world reason step korean cluster controllers dump command"),
    ("scenario", "limits controller action store world step korean api cluster controllers simulator"),
    ("timeline", "limits controller patch action store world step korean cluster controllers simulator scenario"),
    ("trial", "limits action store world reason step korean cluster simulator scenario timeline"),
    ("diagnosis", "limits action store world step korean cluster controllers dump simulator scenario trial"),
    ("rehearsal", "limits action store world reason step korean api cluster dump simulator scenario trial"),
    (
        "view",
        "limits controller patch action store world reason step korean api cluster controllers simulator timeline",
    ),
    (
        "workbench",
        "limits controller patch action store world step korean api cluster controllers dump lint command view",
    ),
];

const APP: &[Layer] = &[
    ("dom", ""),
    ("route", ""),
    ("slices", ""),
    ("state", "dom route slices"),
    ("widgets", "dom route state"),
    ("keep", "dom route slices state widgets"),
    ("pictures", "dom state widgets"),
    ("terminal", "dom state widgets"),
    ("timeline", "dom state widgets"),
    ("transport", "dom state widgets"),
    ("world", "dom state widgets"),
    ("inspector", "dom state widgets pictures"),
    ("compare", "slices state widgets pictures transport"),
    ("course", "dom route slices state widgets keep terminal"),
    ("share", "dom route slices state widgets keep course"),
    ("own", "dom route slices state widgets"),
    ("editor", "dom route state widgets keep share own"),
    ("drills", "dom route state widgets keep"),
    ("author", "dom route state widgets keep pictures course"),
    ("sandbox", "dom state widgets keep course author"),
    ("teacher", "dom route slices state widgets keep pictures course share"),
    (
        "shell",
        "dom route state widgets keep pictures terminal timeline transport world inspector compare course share editor drills author sandbox teacher",
    ),
];

/// The top modules that a file or folder names after `crate::`. Tests may reach anywhere.
fn imports(path: &Path) -> BTreeSet<String> {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        return BTreeSet::new();
    }
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| imports(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap_or_default();
    let source = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<String>();
    let first_word = |path: &str| path.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let named = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').map(first_word).collect(),
        None => vec![first_word(rest)],
    });
    named.filter(|word: &String| !word.is_empty()).collect()
}

fn holds(source: &str, layers: &[Layer]) {
    let mut faults = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(source)).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let place = layers.iter().position(|(name, _)| *name == module).unwrap_or_else(|| panic!("list {module}"));
        let allowed: Vec<_> = layers[place].1.split_whitespace().collect();
        for name in &allowed {
            assert!(layers[..place].iter().any(|(lower, _)| lower == name), "{name} does not lie below {module}");
        }
        let forbidden = imports(&path).into_iter().filter(|name| name != module && !allowed.contains(&name.as_str()));
        faults.extend(forbidden.map(|name| format!("{module} imports {name}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn core_is_layered() {
    holds("src", CORE);
}

#[test]
fn the_app_is_layered() {
    holds("../app/src", APP);
}
