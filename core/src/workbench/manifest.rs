//! A file in the editor, held against the cluster: how to apply it, and where it differs from what is there.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::Value;

use crate::api::admit::LAST_APPLIED;
use crate::cluster::{Cluster, Store, creation_order};
use crate::controllers::application::TRACKING_ID;
use crate::json::{Json, child_path, is_empty, item_path, plain};
use crate::world::git::Commit;
use crate::yaml::Document;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// None of its objects is in the cluster.
    Absent,
    Same,
    /// These lines, from 1, say something else than the cluster does.
    Differs(Vec<usize>),
}

/// Whether a file is for kubectl, going by its name.
pub fn is_manifest(file: &str) -> bool {
    let extension = file.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    matches!(extension.as_deref(), Some("yaml" | "yml" | "json"))
}

/// `apply` cannot name an object that has only `generateName`, so such a file is created.
pub fn apply_command(file: &str, documents: &[Document]) -> String {
    let verb = if documents.iter().any(|document| is_generated(&document.value)) { "create" } else { "apply" };
    format!("kubectl {verb} -f {}", shell_word(file))
}

/// Where Argo CD watches the repository: the commands that would bring this text to it. Empty once it is there.
pub fn push_commands(file: &str, text: &str, documents: &[Document], cluster: &Cluster) -> Vec<String> {
    let holds_text = |commit: Option<&Rc<Commit>>| {
        commit.and_then(|commit| commit.files.get(file)).is_some_and(|committed| **committed == *text)
    };
    // An Application is applied by hand: it is what tells Argo CD about the repository.
    let is_application = documents.iter().any(|document| document.value.kind() == "Application");
    if is_application || cluster.store.of_kind("Application").next().is_none() || holds_text(cluster.git.remote_head())
    {
        return Vec::new();
    }
    let mut commands = Vec::new();
    if !holds_text(cluster.git.head()) {
        commands.push(format!("git add {}", shell_word(file)));
        commands.push(format!("git commit -m {}", shell_word(&format!("Update {file}"))));
    }
    commands.push("git push".to_owned());
    commands
}

/// A word as it must be typed on a command line.
pub fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|character| character.is_alphanumeric() || "-_./:=".contains(character));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r#"'"'"'"#)) }
}

pub fn standing(documents: &[Document], store: &Store) -> Standing {
    let (mut lines, mut any_live) = (BTreeSet::new(), false);
    for document in documents {
        let mut paths = Vec::new();
        match live(&document.value, store) {
            Some(live) => {
                any_live = true;
                let applied = live.annotation(LAST_APPLIED).and_then(|text| serde_json::from_str(text).ok());
                let mut applied: Value = applied.unwrap_or_default();
                // Argo CD adds this to what it applies, so no file has dropped it.
                applied.unset_annotation(TRACKING_ID);
                compare(String::new(), &document.value, live, &applied, &mut paths);
            }
            None => paths.push("kind".to_owned()),
        }
        lines.extend(paths.iter().take(crate::limits::PROBLEMS).map(|path| document.position(path).0));
    }
    match (any_live, lines.is_empty()) {
        (false, _) => Standing::Absent,
        (true, true) => Standing::Same,
        (true, false) => Standing::Differs(lines.into_iter().collect()),
    }
}

fn is_generated(object: &Value) -> bool {
    object.name().is_empty() && object.has("metadata.generateName")
}

/// The object that a document declares: for `generateName`, the newest one.
fn live<'a>(declared: &Value, store: &'a Store) -> Option<&'a Value> {
    let field = if is_generated(declared) { "metadata.generateName" } else { "metadata.name" };
    let namespace = Some(declared.namespace()).filter(|name| !name.is_empty()).unwrap_or("default");
    let matches = store
        .of_kind(declared.kind())
        .filter(|object| object.at(field) == declared.at(field) && [namespace, ""].contains(&object.namespace()));
    matches.max_by_key(|object| creation_order(object)).map(AsRef::as_ref)
}

/// The cluster adds fields of its own, so one that the text lacks counts only if an earlier apply had set it.
fn compare(path: String, declared: &Value, live: &Value, applied: &Value, paths: &mut Vec<String>) {
    // The API server ignores the first and rewrites the others.
    if ["status", "stringData", "metadata.namespace", "metadata.resourceVersion"].contains(&path.as_str()) {
        return;
    }
    let differs = match declared {
        Value::Object(fields) => {
            for (key, value) in fields {
                compare(child_path(&path, key), value, &live[key], &applied[key], paths);
            }
            let was_dropped = |(key, value): (&String, &Value)| {
                !fields.contains_key(key) && !is_empty(value) && key != "namespace" && !live[key].is_null()
            };
            applied.entries("").any(was_dropped)
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                compare(item_path(&path, index), item, &live[index], &applied[index], paths);
            }
            live.items("").len() > items.len()
        }
        Value::Null => false,
        _ => plain(declared) != plain(live) && !(live.is_null() && is_empty(declared)),
    };
    if differs {
        paths.push(path);
    }
}
