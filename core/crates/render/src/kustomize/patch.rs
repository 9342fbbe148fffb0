//! Both kinds of patch, as kustomize's `PatchTransformer` and its two older forms apply them.

use json_patch::{PatchErrorKind, PatchOperation};
use sai_lang::json::Json;
use sai_lang::yaml;
use serde_json::Value;

use super::kustomization::Entry;
use super::load::{Folder, inline_documents, objects};
use super::merge::Schemas;
use super::resource::{Id, Resource, Resources};
use super::select::Selector;
use crate::korean::kustomize as korean;
use crate::origin::Spot;
use crate::tree::Tree;
use crate::{Error, Role};

type Documents = Vec<(Value, Spot)>;

/// An entry of `patches`.
pub(super) fn apply(folder: &Folder, entry: &Entry, resources: &mut Resources, schemas: &Schemas) -> Result<(), Error> {
    let config = yaml::to_folded_string(entry.value);
    let configuring =
        |error: Error| error.after(&format!("trouble configuring builtin PatchTransformer with config: `\n{config}`"));
    let applied = read(folder, entry).map_err(configuring).and_then(|documents| match documents.first() {
        Some((Value::Array(operations), spot)) => {
            apply_operations(folder.tree, entry, operations, spot, resources, true)
        }
        _ => {
            let patches =
                merge_patches(documents).map_err(|error| configuring(error.reworded(|_| unreadable(entry))))?;
            merge_all(folder.tree, entry, &patches, resources, schemas)
        }
    });
    applied.map_err(|error| error.at(&entry.spot()))
}

/// An entry of `patchesStrategicMerge`: a file's name, or a patch itself.
pub(super) fn apply_listed(
    folder: &Folder,
    entry: &Entry,
    resources: &mut Resources,
    schemas: &Schemas,
) -> Result<(), Error> {
    let documents = match entry.as_text() {
        text if text.contains(':') && !text.contains("://") || text.contains('\n') => {
            inline_documents(folder.tree, text, &entry.spot())
        }
        name => folder.documents(name),
    };
    let applied = documents
        .and_then(merge_patches)
        .and_then(|patches| merge_all(folder.tree, entry, &patches, resources, schemas));
    applied.map_err(|error| error.at(&entry.spot()))
}

/// An entry of `patchesJson6902`.
pub(super) fn apply_json_only(folder: &Folder, entry: &Entry, resources: &mut Resources) -> Result<(), Error> {
    let applied = read(folder, entry).and_then(|documents| match documents.first() {
        _ if entry.get("target").text("name").is_empty() => {
            Err(Error::failed("must specify the target name", korean::NO_TARGET))
        }
        Some((Value::Array(operations), spot)) => {
            apply_operations(folder.tree, entry, operations, spot, resources, false)
        }
        _ => Err(Error::failed(unreadable(entry), korean::NOT_OPERATIONS)),
    });
    applied.map_err(|error| error.at(&entry.spot()))
}

fn source(entry: &Entry) -> String {
    match entry.text("path") {
        "" => format!("[patch: {:?}]", entry.text("patch").trim()),
        path => format!("[path: {path:?}]"),
    }
}

fn unreadable(entry: &Entry) -> String {
    format!("unable to parse SM or JSON patch from {}", source(entry))
}

fn read(folder: &Folder, entry: &Entry) -> Result<Documents, Error> {
    match (entry.text("patch").trim(), entry.text("path")) {
        ("", "") => Err(Error::failed("must specify one of patch and path", korean::PATCH_OR_PATH)),
        ("", path) => {
            folder
                .read(path)
                .map_err(|error| error.after(&format!("failed to get the patch file from path({path})")))?;
            folder.documents(path).map_err(|error| error.reworded(|_| unreadable(entry)))
        }
        (text, "") => {
            inline_documents(folder.tree, text, &entry.spot()).map_err(|error| error.reworded(|_| unreadable(entry)))
        }
        _ => Err(Error::failed("patch and path can't be set at the same time", korean::PATCH_OR_PATH)),
    }
}

fn merge_patches(documents: Documents) -> Result<Documents, Error> {
    Ok(documents.into_iter().map(|(value, spot)| objects(value, spot)).collect::<Result<Vec<_>, _>>()?.concat())
}

fn merge_all(
    tree: &Tree,
    entry: &Entry,
    patches: &Documents,
    resources: &mut Resources,
    schemas: &Schemas,
) -> Result<(), Error> {
    let target = entry.get("target").value;
    if !target.is_null() && patches.len() > 1 {
        let rule =
            "Multiple Strategic-Merge Patches in one `patches` entry is not allowed to set `patches.target` field";
        return Err(Error::failed(format!("{rule}: {}", source(entry)), korean::MANY_PATCHES_ONE_TARGET));
    }
    for (patch, spot) in patches {
        let places = if target.is_null() {
            vec![named_target(patch, resources).map_err(|error| error.at(spot))?]
        } else {
            selected(target, resources)?
        };
        for at in places.into_iter().rev() {
            tree.allowance.spend_on(patch)?;
            if patch["$patch"] == "delete" {
                resources.list.remove(at);
            } else {
                merge(tree, &mut resources.list[at], (patch, spot), &entry.get("options"), schemas)?;
            }
        }
    }
    Ok(())
}

fn selected(target: &Value, resources: &Resources) -> Result<Vec<usize>, Error> {
    let selector = Selector::new(target)?;
    Ok((0..resources.list.len()).filter(|at| selector.selects(&resources.list[*at])).collect())
}

fn named_target(patch: &Value, resources: &Resources) -> Result<usize, Error> {
    let id = Id::of(patch);
    let (amount, explanation) = match resources.find(&id).as_slice() {
        [at] => return Ok(*at),
        [] => ("no", korean::no_patch_target(&id.gvk.kind, &id.name)),
        _ => ("multiple", korean::ambiguous(&id.name)),
    };
    let cause = format!("{amount} matches for Id {id}; failed to find unique target for patch {id}");
    Err(Error::failed(format!("no resource matches strategic merge patch \"{id}\": {cause}"), explanation))
}

fn merge(
    tree: &Tree,
    resource: &mut Resource,
    (patch, spot): (&Value, &Spot),
    options: &Entry,
    schemas: &Schemas,
) -> Result<(), Error> {
    let mut kept = vec!["apiVersion", "metadata.namespace"];
    for (option, path) in [("allowNameChange", "metadata.name"), ("allowKindChange", "kind")] {
        if options.flag(option) { resource.remember_id() } else { kept.push(path) }
    }
    let schema = schemas.of(&resource.id.gvk);
    resource.edit(tree, (Role::Patched, spot), |object| {
        let identity: Vec<_> = kept.iter().map(|path| object.at(path).clone()).collect();
        schema.drop_repeats(object);
        *object = schema.merge(tree, object.take(), patch)?.unwrap_or_default();
        drop_blanks(object);
        kept.iter().zip(identity).for_each(|(path, value)| object.set_or_unset(path, value));
        Ok(())
    })
}

/// A merge drops every field that was left blank. A generator's `creationTimestamp: null` is spelt out, and stays.
fn drop_blanks(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|key, item| !item.is_null() || key == "creationTimestamp");
            map.values_mut().for_each(drop_blanks);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_blanks),
        _ => {}
    }
}

fn apply_operations(
    tree: &Tree,
    entry: &Entry,
    operations: &[Value],
    spot: &Spot,
    resources: &mut Resources,
    remembers_ids: bool,
) -> Result<(), Error> {
    let target = entry.get("target").value;
    if target.is_null() {
        return Err(Error::failed(
            format!("must specify a target for JSON patch {}", source(entry)),
            korean::NO_TARGET,
        ));
    }
    for at in selected(target, resources)? {
        let resource = &mut resources.list[at];
        if remembers_ids {
            resource.remember_id();
        }
        for (index, operation) in operations.iter().enumerate() {
            let spot = if entry.text("path").is_empty() { spot.clone() } else { spot.item(index) };
            resource.edit(tree, (Role::Patched, &spot), |object| operate(object, operation))?;
        }
    }
    Ok(())
}

fn operate(object: &mut Value, written: &Value) -> Result<(), Error> {
    // Whatever stands before the first slash is passed over, so `spec/replicas` is `/replicas`.
    let pointer = written.text("path");
    let pointer = &pointer[pointer.find('/').unwrap_or(0)..];
    let (verb, mut path) = (written.text("op"), pointer.to_owned());
    let (parent, last) = pointer.rsplit_once('/').unwrap_or_default();
    // While Kustomize works, its own notes see to it that every object has annotations.
    if parent == "/metadata/annotations" && !object.has("metadata.annotations") {
        object.set("metadata.annotations", serde_json::Map::new());
    }
    let container = object.pointer(parent);
    if let (Some(Value::Array(items)), Ok(back @ ..0)) = (container, last.parse::<i64>()) {
        path = format!("{parent}/{}", back.saturating_add(items.len() as i64 + i64::from(verb == "add")));
    }
    let mut lenient = written.clone();
    lenient.set("path", path.as_str());
    lenient.slot("value");
    // Kustomize's library lets `replace` make a key that is not there.
    if verb == "replace" && container.is_some_and(Value::is_object) {
        lenient.set("op", "add");
    }
    let operation: PatchOperation = serde_json::from_value(lenient)
        .map_err(|_| Error::failed(format!("Unexpected kind: {verb}"), korean::NOT_OPERATIONS))?;
    let has_parent = container.is_some();
    json_patch::patch_unsafe(object, &[operation]).map_err(|error| {
        let message = match (error.kind, verb) {
            (PatchErrorKind::TestFailed, _) | (_, "test") => format!("testing value {path} failed: test failed"),
            (_, "remove") if has_parent => {
                format!("error in remove for path: '{path}': Unable to remove nonexistent key: {last}: missing value")
            }
            (_, "replace") if has_parent => {
                format!("replace operation does not apply: doc is missing key: {path}: missing value")
            }
            (_, "replace") => format!("replace operation does not apply: doc is missing path: {path}: missing value"),
            _ => format!("{verb} operation does not apply: doc is missing path: \"{path}\": missing value"),
        };
        Error::failed(message, korean::operation_fails(verb, &path))
    })
}
