//! `configMapGenerator` and `secretGenerator`, and the hash after their names: kustomize's `generators`, `kv` and `hasher`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_lang::json::{Json, child_path, escaped_as_go, object};
use sai_lang::path;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::kustomization::Entry;
use super::load::Folder;
use super::resource::{Id, Resource, Resources};
use crate::korean::kustomize as korean;
use crate::tree::Tree;
use crate::{Error, Role};

/// Where Kustomize breaks a Secret's base64.
const BASE64_WIDTH: usize = 70;

pub(super) fn run(folder: &Folder, top: &Entry, resources: &mut Resources) -> Result<(), Error> {
    for (field, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
        for generator in top.items(field) {
            let options = [top.get("generatorOptions"), generator.get("options")];
            let generated = generate(folder, kind, &generator, &options);
            let absorbed = generated.and_then(|value| absorb(folder.tree, resources, value, &generator, &options));
            absorbed.map_err(|error| error.at(&generator.spot()))?;
        }
    }
    Ok(())
}

fn generate(folder: &Folder, kind: &str, generator: &Entry, options: &[Entry]) -> Result<Value, Error> {
    let name = generator.text("name");
    if name.is_empty() {
        return Err(Error::failed("a configmap must have a name", korean::NAMELESS_GENERATOR));
    }
    let mut data = Map::new();
    for (key, text) in pairs(folder, generator).map_err(|error| error.after("loading KV pairs"))? {
        let text = if kind == "Secret" { encoded(&text) } else { text };
        if data.insert(key.clone(), text.into()).is_some() {
            let message = format!("configmap {name} illegally repeats the key `{key}`");
            return Err(Error::failed(message, korean::repeated_key(&key)));
        }
    }
    let mut value = object([("apiVersion", "v1".into()), ("kind", kind.into())]);
    value.set("metadata.name", name);
    value.set_or_unset("metadata.namespace", generator.text("namespace"));
    if kind == "Secret" {
        value.set("type", Some(generator.text("type")).filter(|written| !written.is_empty()).unwrap_or("Opaque"));
        value.set("data", data);
    } else {
        value.set_or_unset("data", data);
    }
    value.set_or_unset("immutable", options.iter().any(|options| options.flag("immutable")));
    for map in ["labels", "annotations"] {
        for (key, entry) in options.iter().flat_map(|options| options.get(map).pairs()) {
            value.set(&child_path(&child_path("metadata", map), key), entry.as_text());
        }
    }
    Ok(value)
}

fn encoded(text: &str) -> String {
    let base64 = STANDARD.encode(text);
    if base64.len() < BASE64_WIDTH {
        return base64;
    }
    base64.as_bytes().chunks(BASE64_WIDTH).map(|line| format!("{}\n", String::from_utf8_lossy(line))).collect()
}

fn pairs(folder: &Folder, generator: &Entry) -> Result<Vec<(String, String)>, Error> {
    let listed = |key| generator.items(key).map(|item| item.as_text()).collect::<Vec<_>>();
    let mut pairs = Vec::new();
    let mut env_files = listed("envs");
    env_files.extend(generator.get("env").value.as_str().filter(|name| !name.is_empty()));
    for name in &env_files {
        let text =
            folder.read(name).map_err(|error| error.after(&format!("env source files: [{}]", env_files.join(" "))))?;
        for line in text.lines().map(str::trim_start).filter(|line| !line.starts_with('#')) {
            let (key, value) = line.split_once('=').unwrap_or((line, ""));
            pairs.extend((!key.is_empty()).then(|| (key.to_owned(), value.to_owned())));
        }
    }
    let literals = listed("literals");
    for literal in &literals {
        let Some((key, value)) = literal.split_once('=').filter(|(key, _)| !key.is_empty()) else {
            let all = literals.join(" ");
            let message = format!("literal sources [{all}]: invalid literal source {literal}, expected key=value");
            return Err(Error::failed(message, korean::bad_literal(literal)));
        };
        let unquoted = ['"', '\''].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote));
        pairs.push((key.to_owned(), unquoted.unwrap_or(value).to_owned()));
    }
    let files = listed("files");
    for source in &files {
        let (key, name) = source.split_once('=').unwrap_or((path::base(source), source));
        let text = folder.read(name).map_err(|error| error.after(&format!("file sources: [{}]", files.join(" "))))?;
        pairs.push((key.to_owned(), text));
    }
    Ok(pairs)
}

fn absorb(
    tree: &Tree,
    resources: &mut Resources,
    mut value: Value,
    generator: &Entry,
    options: &[Entry],
) -> Result<(), Error> {
    let (id, spot, behavior) = (Id::of(&value), generator.spot(), generator.text("behavior"));
    let is_hashed = !options.iter().any(|options| options.flag("disableNameSuffixHash"));
    let refuse =
        |message: String, explanation| Err(Error::failed(format!("merging from generator: {message}"), explanation));
    let changes_one = matches!(behavior, "merge" | "replace");
    match resources.find(&id).as_slice() {
        [] if changes_one => {
            refuse(format!("id {id} does not exist; cannot merge or replace"), korean::nothing_to_merge(&id.name))
        }
        [] => {
            let resource =
                Resource { hashed_by: is_hashed.then(|| spot.clone()), ..Resource::new(value, Role::Generated, spot) };
            resources.append_all(tree, vec![resource])
        }
        [at] if changes_one => {
            let resource = &mut resources.list[*at];
            resource.hashed_by = resource.hashed_by.take().filter(|_| is_hashed).map(|_| spot.clone());
            resource.edit(tree, (Role::Generated, &spot), |old| {
                let kept = ["metadata.labels", "metadata.annotations", "data", "binaryData"];
                for map in &kept[..if behavior == "merge" { 4 } else { 2 }] {
                    let merged =
                        old.entries(map).chain(value.entries(map)).map(|(key, item)| (key.clone(), item.clone()));
                    let merged: Value = merged.collect();
                    value.set_or_unset(map, merged);
                }
                value.set("metadata.name", old.name());
                value.set_or_unset("metadata.namespace", old.namespace());
                *old = value;
                Ok(())
            })
        }
        [_] => {
            let behavior = if behavior == "create" { behavior } else { "unspecified" };
            let message =
                format!("id {id} exists; can not use behavior: '{behavior}', behavior must be merge or replace");
            refuse(message, korean::needs_behavior(&id.name))
        }
        _ => refuse(format!("found multiple objects that could accept merge of {id}"), korean::ambiguous(&id.name)),
    }
}

pub(super) fn add_hashes(tree: &Tree, resources: &mut Resources) -> Result<(), Error> {
    for resource in &mut resources.list {
        let Some(generator) = resource.hashed_by.take() else { continue };
        resource.remember_id();
        resource.edit(tree, (Role::Hashed, &generator), |value| {
            value.set("metadata.name", format!("{}-{}", value.name(), hash(value)));
            Ok(())
        })?;
    }
    Ok(())
}

fn hash(value: &Value) -> String {
    let or_empty = |key| value.get(key).cloned().unwrap_or_else(|| "".into());
    // Kustomize looks the name up by a path that finds nothing, so the hash is of the content alone.
    let mut content = object([("kind", value.kind().into()), ("name", "".into()), ("data", or_empty("data"))]);
    let further = if value.kind() == "Secret" { "stringData" } else { "binaryData" };
    if value[further].is_object() {
        content[further] = value[further].clone();
    }
    if value.kind() == "Secret" {
        content["type"] = or_empty("type");
    }
    let digest = Sha256::digest(escaped_as_go(&content.to_string()));
    // Hexadecimal, with the digits that could spell a word swapped out.
    digest[..5]
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .map(|digit| char::from(b"gh2k456789mbcdtf"[usize::from(digit)]))
        .collect()
}
