//! Holds every field path that is still written as a string against the schemas, where a typo would read as a default.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use sai_kinds::schema::{Schema, Shape};
use sai_kinds::support;

const SOURCES: [&str; 5] = ["core/src", "core/crates/kinds/src", "lessons/src", "app/src", "cli/src"];

/// The methods of `Json`, `Field`, `Write` and `Patch` that take a path.
const METHODS: &str = "at|text|int|flag|has|items|entries|time|slot|set|set_or_unset|unset|changed|touches";

/// Stands for what `format!` fills in.
const HOLE: &str = "*";

/// The types that a key can lead to from a type. An open object takes only the keys that we know of.
struct Schemas {
    /// What `fields.txt` says of the keys that the API server leaves open.
    retyped: BTreeMap<&'static str, Vec<&'static Schema>>,
    /// The names of all fields, and the values of all enums.
    words: BTreeSet<&'static str>,
}

impl Schemas {
    fn new() -> Self {
        let mut retyped: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (key, schema) in support::retyped_fields() {
            retyped.entry(key).or_default().push(schema);
        }
        let fields = Schema::all().flat_map(|schema| &schema.fields).map(|field| field.name);
        let words = fields.chain(Schema::all().flat_map(|schema| schema.choices("enum"))).collect();
        Self { retyped, words }
    }

    fn children(&self, schema: &'static Schema, key: &str) -> Vec<&'static Schema> {
        let schema = schema.without_lists();
        let own = schema.fields.iter().filter(|field| field.name == key || key == HOLE).map(|field| field.schema());
        let mut found: Vec<_> = own.chain((schema.shape == Shape::Map).then(|| schema.element())).collect();
        if !found.is_empty() || matches!(schema.shape, Shape::Open | Shape::Any) {
            found.extend(self.retyped.get(key).into_iter().flatten());
        }
        found
    }

    /// Whether the path leads somewhere from any object type.
    fn has(&self, path: &str) -> bool {
        let mut places: Vec<_> =
            Schema::all().filter(|schema| matches!(schema.shape, Shape::Object | Shape::Open)).collect();
        let keys = keys(path);
        for (depth, key) in keys.iter().enumerate() {
            // A few types have a map under these names, which would excuse any slip below the root of a kind.
            if depth == 1
                && ["spec", "status", "metadata"].contains(&&*keys[0])
                && key.chars().all(char::is_alphanumeric)
            {
                places.retain(|schema| schema.shape != Shape::Map);
            }
            places = places.iter().flat_map(|place| self.children(place, key)).collect();
            places.sort_by_key(|schema| schema.name);
            places.dedup_by_key(|schema| schema.name);
        }
        !places.is_empty()
    }
}

/// A path's keys, without its list indexes.
fn keys(path: &str) -> Vec<String> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\[\\?".*?"\]|\['.*?'\]"#).unwrap());
    static INDEX: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[.*?\]").unwrap());
    let path = QUOTED.replace_all(path, ".*");
    let path = INDEX.replace_all(&path, "");
    let key = |key: &str| if key.contains('{') { HOLE } else { key }.to_owned();
    path.split('.').filter(|key| !key.is_empty()).map(key).collect()
}

fn sources(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.file_stem().is_some_and(|name| name == "tests") {
            continue;
        } else if path.is_dir() {
            sources(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
}

/// Each file's name, and its code without comments and tests.
fn code() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut files = Vec::new();
    SOURCES.iter().for_each(|folder| sources(&root.join(folder), &mut files));
    let read = |file: &PathBuf| {
        let text = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (file.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/"), code.join("\n"))
    };
    files.iter().map(read).collect()
}

fn literals<'a>(pattern: &Regex, code: &'a str) -> BTreeSet<&'a str> {
    pattern.captures_iter(code).map(|found| found.get(1).unwrap().as_str()).collect()
}

/// The paths that are written as `value["a"]["b"]`, `.get("a")`, `field(value, "a")` or `.pointer("/a/b")`.
fn paths_by_key(code: &str) -> BTreeSet<String> {
    static FORMS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        [
            r#"[\w)\]?]((?:\["\w+"\])+)"#,
            r#"\.get(?:_mut)?\("(\w+)"\)"#,
            r#"\bfield\([^,"]+, "(\w+)"\)"#,
            r#"\.pointer(?:_mut)?\("([\w/]+)"\)"#,
        ]
        .map(|form| Regex::new(form).unwrap())
    });
    let dotted =
        |keys: &str| keys.split(['[', '"', ']', '/']).filter(|key| !key.is_empty()).collect::<Vec<_>>().join(".");
    FORMS.iter().flat_map(|form| literals(form, code)).map(dotted).collect()
}

#[test]
fn every_path_in_a_string_is_in_a_schema() {
    let schemas = Schemas::new();
    let argument = Regex::new(&format!(r#"\.(?:{METHODS})\(\s*(?:&format!\()?"((?:[\w.\[\]{{}}/-]|\\")+)""#)).unwrap();
    let rooted = Regex::new(r#""((?:spec|status|metadata)\.(?:[\w.\[\]{}/-]|\\")+)""#).unwrap();
    let exceptions = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/paths.txt")).unwrap();
    let (mut checked, mut unknown) = (0, Vec::new());
    for (file, code) in code() {
        let (mut paths, by_key) = (literals(&rooted, &code), paths_by_key(&code));
        let lines = exceptions.lines().filter_map(|line| line.split_once(' '));
        let excepted: Vec<_> =
            lines.filter(|(start, _)| file.starts_with(start)).flat_map(|(_, paths)| paths.split(' ')).collect();
        if !excepted.contains(&"*") {
            paths.extend(literals(&argument, &code));
            paths.extend(by_key.iter().map(String::as_str));
        }
        paths.retain(|path| !excepted.contains(path));
        checked += paths.len();
        unknown.extend(paths.iter().filter(|path| !schemas.has(path)).map(|path| format!("{file}: {path}")));
    }
    assert!(
        unknown.is_empty(),
        "no schema has these paths, and paths.txt does not excuse them:\n{}",
        unknown.join("\n")
    );
    assert!(checked > 200, "only {checked} paths were found");
}

/// The rules of admission also keep keys in lists, and hand them to helpers.
#[test]
fn every_key_in_the_rules_of_a_kind_is_in_a_schema() {
    let (schemas, key) = (Schemas::new(), Regex::new(r#""([a-z]+[A-Z]\w*)""#).unwrap());
    let rules: Vec<_> =
        code().into_iter().filter(|(file, _)| file.contains("/kinds/src/kinds/") && file.contains("rules")).collect();
    let keys: BTreeSet<_> = rules.iter().flat_map(|(_, code)| literals(&key, code)).collect();
    let unknown: Vec<_> = keys.iter().filter(|key| !schemas.words.contains(**key)).collect();
    assert!(unknown.is_empty(), "no schema has these keys: {unknown:?}");
    assert!(keys.contains("progressDeadlineSeconds"));
}

#[test]
fn a_slip_of_one_letter_is_found() {
    let schemas = Schemas::new();
    for path in
        ["spec.strategy.canary.steps[{index}].setWeight", "dependencies[0].eventName", r#"metadata.labels[\"a.b\"]"#]
    {
        assert!(schemas.has(path), "{path}");
    }
    for path in ["spec.strategy.canary.step", "status.nodes.*.phaze", "spec.dependences", "setweight", "spec.http.rout"]
    {
        assert!(!schemas.has(path), "{path}");
    }
}

#[test]
fn a_path_is_seen_however_it_is_written() {
    let code =
        r#"a["spec"]["replicas"]; b.get("image"); field(c, "kind"); d.pointer_mut("/spec/strategy"); vec!["no"]"#;
    assert_eq!(Vec::from_iter(paths_by_key(code)), ["image", "kind", "spec.replicas", "spec.strategy"]);
}
