//! Keeps the tables of docs/fields.md and docs/limits.md equal to the code. `UPDATE_DOCS=1` rewrites them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use sai_kinds::served;

use super::checkout;
use sai_kinds::schema::{Schema, Shape};
use sai_kinds::support::{Place, Support, is_simulated};

const MARK: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test -p sai-core --lib docs -->\n";

fn is_current(page: &str, generated: &str) {
    let path = checkout().join("docs").join(page);
    let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (prose, tables) = text.split_once(MARK).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, format!("{prose}{MARK}{generated}")).unwrap();
    } else {
        assert!(tables == generated, "docs/{page} is stale. Run: UPDATE_DOCS=1 cargo test -p sai-core --lib docs");
    }
}

#[derive(Default)]
struct FieldTable {
    text: String,
    /// Where each set of fields was first shown.
    shown: BTreeMap<String, String>,
}

impl FieldTable {
    fn of_all_kinds() -> Self {
        let mut table = Self::default();
        let mut names: Vec<_> = served::all().filter(|kind| is_simulated(kind.name)).collect();
        names.sort_by_key(|kind| kind.group != "argoproj.io");
        for kind in names {
            table.text +=
                &format!("\n## {}\n\n| In | Simulated | Inert | Unsupported |\n|---|---|---|---|\n", kind.name);
            table.add(kind.name, "", kind.schema(), Place::root(kind.name));
        }
        table
    }

    fn add(&mut self, kind: &str, path: &str, schema: &'static Schema, place: Place) {
        let schema = place.schema.unwrap_or(schema).without_lists();
        let child = |key: &str| if path.is_empty() { schema.root_child(key) } else { schema.child(key) };
        let mut keys: BTreeSet<_> = schema.fields.iter().map(|field| field.name).collect();
        keys.extend(place.children().map(|entry| entry.key).filter(|key| child(key).is_some()));
        keys.retain(|key| !path.is_empty() || *key != "status");
        let column = |support| {
            let mut names: Vec<_> =
                keys.iter().filter(|key| place.child(key).support == support).map(|key| format!("`{key}`")).collect();
            let is_open = schema.shape != Shape::Object && !keys.contains("*");
            names.extend((is_open && support == Support::Unsupported).then(|| "any other".to_owned()));
            names.join(", ")
        };
        let columns = [Support::Simulated, Support::Inert, Support::Unsupported].map(column).join(" | ");
        let name = if path.is_empty() { "the root".to_owned() } else { format!("`{path}`") };
        let identity = format!("{} {} {columns}", place.group.map_or("", |group| group.name), schema.name);
        if let Some(first) = self.shown.get(&identity) {
            self.text += &format!("| {name} | as {} | | |\n", first.trim_start_matches(&format!("{kind} ")));
            return;
        }
        self.shown.insert(identity, format!("{kind} {name}"));
        self.text += &format!("| {name} | {columns} |\n");
        for key in keys.iter().filter(|key| !place.child(key).is_leaf()) {
            self.add(kind, format!("{path}.{key}").trim_start_matches('.'), child(key).unwrap(), place.child(key));
        }
    }
}

#[test]
fn the_field_page_is_current() {
    is_current("fields.md", &FieldTable::of_all_kinds().text);
}

#[test]
fn the_limits_page_is_current() {
    let mut table = "\n| Name | Limit | What it bounds |\n|---|--:|---|\n".to_owned();
    let mut about = Vec::new();
    let crates = std::fs::read_dir(super::checkout().join("core/crates"))
        .unwrap()
        .map(|entry| entry.unwrap().path().join("src/limits.rs"));
    let own = std::fs::read_dir(super::checkout().join("core/src/limits")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = crates.filter(|path| path.exists()).chain(own).collect();
    files.sort();
    let source: String = files.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    for line in source.lines() {
        about.extend(line.strip_prefix("/// "));
        let Some((name, rest)) = line.split_once("const ").and_then(|(_, rest)| rest.split_once(':')) else { continue };
        let product = rest.split_once("= ").unwrap().1.trim_end_matches(';').replace('_', "");
        let value: u64 = product.split(" * ").map(|factor| factor.parse::<u64>().expect(line)).product();
        table += &format!("| `{name}` | {} | {} |\n", with_unit(name, value), about.join(" "));
        about.clear();
    }
    is_current("limits.md", &table);
}

fn with_unit(name: &str, value: u64) -> String {
    let units: &[(u64, &str)] = match name.rsplit('_').next() {
        Some("BYTES") => &[(1 << 20, " MiB"), (1 << 10, " KiB"), (1, " bytes")],
        Some("SECONDS") => &[(86_400, " d"), (3_600, " h"), (60, " min"), (1, " s")],
        _ => &[(1, "")],
    };
    let (size, unit) = units.iter().find(|(size, _)| value.is_multiple_of(*size)).unwrap();
    let digits = (value / size).to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",") + unit
}
