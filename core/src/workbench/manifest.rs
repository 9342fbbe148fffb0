//! A file in the editor, held against the cluster: how to apply it, and where it differs from what is there.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::application::TRACKING_ID;
use sai_kinds::views::{Application, ApplicationSet, Object, Workflow};
use sai_kinds::{rollout, served};
use sai_lang::json::{Json, item_path, merge_patch, object};
use sai_lang::time::Time;
use sai_lang::yaml::Document;
use serde_json::Value;

use crate::api;
use crate::api::admit::LAST_APPLIED;
use crate::cluster::{Cluster, apply};
use crate::limits::PROBLEMS;
use crate::patch::diff;
use crate::store::Store;
use crate::world::git::Commit;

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
    let verb = if documents.iter().any(|document| Object::of(&document.value).wants_generated_name()) {
        "create"
    } else {
        "apply"
    };
    format!("kubectl {verb} -f {}", shell_word(file))
}

/// Where Argo CD watches the repository: the commands that would bring this text to it. Empty once it is there.
pub fn push_commands(file: &str, text: &str, documents: &[Document], cluster: &Cluster) -> Vec<String> {
    let holds_text = |commit: Option<&Rc<Commit>>| {
        commit.and_then(|commit| commit.files.get(file)).is_some_and(|committed| **committed == *text)
    };
    // An Application is applied by hand: it is what tells Argo CD about the repository.
    let is_application =
        documents.iter().any(|document| [Application::KIND, ApplicationSet::KIND].contains(&document.value.kind()));
    if is_application
        || cluster.store.of_kind(Application::KIND).next().is_none()
        || holds_text(cluster.git.remote_head())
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

/// A text is the same as the cluster when applying it would be accepted and would change nothing.
pub fn standing(documents: &[Document], store: &Store) -> Standing {
    let (mut lines, mut any_live) = (BTreeSet::new(), false);
    for document in documents {
        for (index, manifest) in api::manifests(document).iter().enumerate() {
            let live = live(Object::of(manifest.value), store);
            any_live |= live.is_some();
            let paths = live.map_or(vec!["kind".to_owned()], |live| changed_paths(manifest.value, live));
            let is_listed = !std::ptr::eq(manifest.value, &document.value);
            let prefix = if is_listed { item_path("items", index) + "." } else { String::new() };
            let room = PROBLEMS.saturating_sub(lines.len());
            lines.extend(paths.iter().take(room).map(|path| document.position(&format!("{prefix}{path}")).0));
        }
    }
    match (any_live, lines.is_empty()) {
        (false, _) => Standing::Absent,
        (true, true) => Standing::Same,
        (true, false) => Standing::Differs(lines.into_iter().collect()),
    }
}

/// The object that a document declares: for `generateName`, the newest one.
fn live<'a>(declared: &Object, store: &'a Store) -> Option<&'a Value> {
    let namespace = Some(declared.namespace()).filter(|name| !name.is_empty()).unwrap_or("default");
    let is_meant = |object: &Object| match declared.wants_generated_name() {
        true => object.metadata().generate_name() == declared.metadata().generate_name(),
        false => object.name() == declared.name(),
    };
    let candidates = store.of_kind(&served::kind_key(declared.json())).map(|object| Object::of(object));
    let matches = candidates.filter(|object| is_meant(object) && [namespace, ""].contains(&object.namespace()));
    matches.map(Object::json).max_by_key(|object| store.creation_order(object))
}

/// The fields that applying `declared` over `live` would change. Never empty for a text that would be refused.
fn changed_paths(declared: &Value, live: &Value) -> Vec<String> {
    let (mut store, mut live) = (Store::default(), without_status(live));
    let mut declared = without_status(declared);
    if let Some(workflow) = Workflow::cast(&live).filter(|_| Object::of(&declared).wants_generated_name()) {
        // The text would make a new one, which has nothing of the old one's spec.
        let applied = object([("spec", workflow.spec().into())]).to_string();
        Object::of_mut(&mut live).set_annotation(LAST_APPLIED, applied);
    }
    let metadata = Object::of_mut(&mut declared).metadata_mut().set_name(live.name());
    metadata.clear_uid().clear_resource_version().clear_generation().clear_creation_timestamp();
    let Ok(live) = store.create(live, Time::default()) else { return Vec::new() };
    let changes_to = |applied: Value| {
        let [before, after] = [Value::clone(&live), applied].map(without_bookkeeping);
        diff(&before, &after).into_iter()
    };
    if let Ok(applied) = apply::preview(&store, &declared) {
        return changes_to(applied).map(|change| change.path).collect();
    }
    let mut merged = Value::clone(&live);
    merge_patch(&mut merged, &declared);
    // A refused text got no defaults, so what it lacks says nothing.
    let paths: Vec<_> = changes_to(merged).filter(|change| !change.to.is_null()).map(|change| change.path).collect();
    if paths.is_empty() { vec!["spec".to_owned()] } else { paths }
}

/// No text declares it, and a large Workflow's is too costly to copy at every step.
fn without_status(object: &Value) -> Value {
    object.entries("").filter(|(key, _)| *key != "status").map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// Without what kubectl and Argo CD note on an object, which no file holds, or the spelling that a controller gives it.
fn without_bookkeeping(mut object: Value) -> Value {
    rollout::typed::normalise_rollout(&mut object);
    let metadata = Object::of_mut(&mut object).metadata_mut();
    metadata.annotations_mut().remove(LAST_APPLIED);
    metadata.annotations_mut().remove(TRACKING_ID);
    if metadata.annotations().is_empty() {
        metadata.clear_annotations();
    }
    object
}
