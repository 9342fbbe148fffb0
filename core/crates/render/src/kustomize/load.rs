//! Reads what a kustomization names, as kustomize's `fileloader.go` and `resource/factory.go` do.

use sai_lang::json::{Json, plain};
use sai_lang::path;
use serde_json::Value;

use super::LoadRestrictor;
use super::reading::value_of;
use super::resource::Resource;
use crate::korean::kustomize as korean;
use crate::origin::Spot;
use crate::tree::{Tree, is_url};
use crate::{Error, Role, Unsupported};

/// The folder of one kustomization.
pub(crate) struct Folder<'a> {
    pub tree: &'a Tree<'a>,
    pub name: String,
    pub restrictor: LoadRestrictor,
}

pub fn is_remote(name: &str) -> bool {
    name.contains("://") || ["git@", "git::", "github.com/", "github.com:"].iter().any(|start| name.starts_with(start))
}

fn not_found(tree: &Tree, name: &str) -> Error {
    let shown = tree.shown(name);
    let mut first_absent = name.to_owned();
    while !tree.is_folder(&path::dir(&first_absent)) && path::dir(&first_absent) != first_absent {
        first_absent = path::dir(&first_absent);
    }
    let message =
        format!("evalsymlink failure on '{shown}' : lstat {}: no such file or directory", tree.shown(&first_absent));
    Error::failed(message, crate::korean::not_found(name))
}

impl<'a> Folder<'a> {
    pub fn open(tree: &'a Tree<'a>, name: &str, restrictor: LoadRestrictor) -> Result<Folder<'a>, Error> {
        if tree.is_folder(name) {
            return Ok(Folder { tree, name: name.to_owned(), restrictor });
        }
        let error = match tree.is_file(name) {
            true => Error::failed(format!("'{}': file is not directory", tree.shown(name)), korean::not_a_folder(name)),
            false => not_found(tree, name).after("not a valid directory"),
        };
        Err(error.after("must build at directory"))
    }

    pub fn shown(&self) -> String {
        self.tree.shown(&self.name)
    }

    pub fn has(&self, name: &str) -> bool {
        let name = path::join(&self.name, name);
        self.tree.is_file(&name) || self.tree.is_folder(&name)
    }

    pub fn read(&self, written: &str) -> Result<String, Error> {
        if is_url(written) {
            return Err(Error::unknown(Unsupported::RemoteFile, written));
        }
        let name = path::join(&self.name, written);
        let shown = self.tree.shown(&name);
        match self.tree.read(&name)? {
            None if self.tree.is_folder(&name) => {
                Err(Error::failed(format!("'{shown}' must resolve to a file"), korean::not_a_file(&name)))
            }
            None => Err(not_found(self.tree, &name)),
            Some(_) if self.restrictor == LoadRestrictor::RootOnly && path::below(&self.name, &name).is_none() => {
                let message = format!("security; file '{shown}' is not in or below '{}'", self.shown());
                Err(Error::failed(message, korean::outside(written)))
            }
            Some(text) => Ok(text),
        }
    }

    /// Each document of a file, with its place.
    pub fn documents(&self, written: &str) -> Result<Vec<(Value, Spot)>, Error> {
        let parsed = self.tree.parse_file(&path::join(&self.name, written), &self.read(written)?);
        let parsed =
            parsed.map_err(|error| error.reworded(|text| format!("MalformedYAMLError: {text} in File: {written}")))?;
        let name = path::join(&self.name, written);
        parsed
            .into_iter()
            .map(|(document, spot)| Ok((value_of(&document).map_err(|error| error.in_file(&name, None))?, spot)))
            .collect()
    }

    pub(super) fn resources(&self, written: &str) -> Result<Vec<Resource>, Error> {
        let mut resources = Vec::new();
        for (value, spot) in self.documents(written)? {
            for (value, spot) in objects(value, spot)? {
                resources.push(Resource::new(value, Role::Declared, spot));
            }
        }
        Ok(resources)
    }
}

/// The objects of a document: itself, or the items of a list.
pub(super) fn objects(value: Value, spot: Spot) -> Result<Vec<(Value, Spot)>, Error> {
    let refuse = |message: String| Err(Error::failed(message, korean::NOT_AN_OBJECT).at(&spot));
    if value.kind().ends_with("List") && value.get("items").is_some() {
        let items = value.items("items").iter().enumerate();
        let lists = items.map(|(index, item)| objects(item.clone(), spot.child("items").item(index)));
        return Ok(lists.collect::<Result<Vec<_>, _>>()?.concat());
    }
    match &value {
        Value::Object(map) if map.is_empty() => Ok(Vec::new()),
        Value::Object(_) if value.kind().is_empty() => refuse(format!("missing kind in object {}", meta(&value))),
        Value::Object(_) if plain(&value["metadata"]["name"]).is_empty() => {
            refuse(format!("missing metadata.name in object {}", meta(&value)))
        }
        Value::Object(_) => Ok(vec![(value, spot)]),
        _ => refuse("missing Resource metadata".to_owned()),
    }
}

fn meta(value: &Value) -> String {
    let (api_version, kind, name, namespace) =
        (value.text("apiVersion"), value.kind(), value.name(), value.namespace());
    format!("{{{{{api_version} {kind}}} {{{{{name} {namespace}}} map[] map[]}}}}")
}

/// The documents of a text that is written inside a kustomization.
pub(super) fn inline_documents(tree: &Tree, text: &str, spot: &Spot) -> Result<Vec<(Value, Spot)>, Error> {
    let documents = tree.parse(text).map_err(|error| error.at(spot))?;
    documents.iter().map(|document| Ok((value_of(document).map_err(|error| error.at(spot))?, spot.clone()))).collect()
}
