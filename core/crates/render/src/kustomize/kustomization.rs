//! One kustomization file, as kustomize's `KustTarget.Load` reads it.

use sai_lang::json::{Json, child_path, is_empty, item_path, path_covers};
use sai_lang::path;
use serde_json::Value;

use super::FILE_NAMES;
use super::load::Folder;
use super::shape::KUSTOMIZATION;
use crate::Error;
use crate::korean::kustomize as korean;
use crate::origin::Spot;

const DEPRECATED: [(&str, &str); 5] = [
    ("bases", "resources"),
    ("commonLabels", "labels"),
    ("imageTags", "images"),
    ("patchesJson6902", "patches"),
    ("patchesStrategicMerge", "patches"),
];

pub(crate) struct Kustomization {
    value: Value,
    spot: Spot,
    /// The paths whose values were put in from elsewhere, the latest last.
    foreign: Vec<(String, Spot)>,
}

/// A part of a kustomization. One that is absent reads as empty.
#[derive(Clone)]
pub(crate) struct Entry<'a> {
    pub value: &'a Value,
    path: String,
    owner: &'a Kustomization,
}

/// The name of a folder's one kustomization file.
pub(super) fn file_name(folder: &Folder) -> Result<String, Error> {
    let names = FILE_NAMES.iter().map(|name| path::join(&folder.name, name));
    match names.filter(|name| folder.tree.is_file(name)).collect::<Vec<_>>().as_slice() {
        [name] => Ok(name.clone()),
        [] => {
            let names = "'kustomization.yaml', 'kustomization.yml' or 'Kustomization'";
            let message = format!("unable to find one of {names} in directory '{}'", folder.shown());
            Err(Error::failed(message, korean::no_kustomization(&folder.name)))
        }
        _ => Err(Error::failed(
            format!("Found multiple kustomization files under: {}\n", folder.shown()),
            korean::TWO_FILES,
        )),
    }
}

impl Kustomization {
    pub(super) fn read(folder: &Folder) -> Result<Kustomization, Error> {
        let name = file_name(folder)?;
        let empty = || Error::failed("kustomization.yaml is empty", korean::EMPTY).in_file(&name, None);
        let invalid = |error: Error| error.after("invalid Kustomization");
        let text = folder.tree.read(&name)?.unwrap_or_default();
        let (document, spot) =
            folder.tree.parse_file(&name, &text).map_err(invalid)?.into_iter().next().ok_or_else(empty)?;
        let value = KUSTOMIZATION.read(&document.value, &spot, ("", "")).map_err(invalid)?;
        if value.entries("").all(|(key, item)| key == "apiVersion" || key == "kind" || item.is_null() || item == "") {
            return Err(empty());
        }
        let kustomization = Kustomization { value, spot, foreign: Vec::new() };
        kustomization.check_kind(folder)?;
        Ok(kustomization)
    }

    fn check_kind(&self, folder: &Folder) -> Result<(), Error> {
        let (kind, version) =
            if self.is_component() { ("Component", "v1alpha1") } else { ("Kustomization", "v1beta1") };
        let api_version = format!("kustomize.config.k8s.io/{version}");
        let complaint = if !["", kind].contains(&self.value.kind()) {
            "kind should be Kustomization or Component".to_owned()
        } else if !["", &api_version].contains(&self.value.text("apiVersion")) {
            format!("apiVersion for {kind} should be {api_version}")
        } else {
            return Ok(());
        };
        let message = format!("Failed to read kustomization file under {}:\n{complaint}", folder.shown());
        Err(Error::failed(message, korean::wrong_kind(kind, &api_version)).at(&self.spot))
    }

    pub(super) fn is_component(&self) -> bool {
        self.value.kind() == "Component"
    }

    pub(super) fn deprecations(&self) -> impl Iterator<Item = String> {
        DEPRECATED.iter().filter(|(old, _)| self.value.has(old)).map(|(old, new)| {
            format!(
                "# Warning: '{old}' is deprecated. Please use '{new}' instead. \
                 Run 'kustomize edit fix' to update your Kustomization automatically."
            )
        })
    }

    pub fn top(&self) -> Entry<'_> {
        Entry { value: &self.value, path: String::new(), owner: self }
    }

    /// Puts in a value that is written somewhere else.
    pub fn put(&mut self, path: &str, value: Value, from: Spot) {
        self.value.set(path, value);
        self.foreign.push((path.to_owned(), from));
    }

    pub fn append(&mut self, list: &str, value: Value, from: Spot) {
        self.put(&item_path(list, self.value.items(list).len()), value, from);
    }
}

impl<'a> Entry<'a> {
    pub fn get(&self, key: &str) -> Entry<'a> {
        Entry { value: &self.value[key], path: child_path(&self.path, key), owner: self.owner }
    }

    pub fn items(&self, key: &str) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        let Entry { value, path, owner } = self.get(key);
        value.items("").iter().enumerate().map(move |(index, value)| Entry {
            value,
            path: item_path(&path, index),
            owner,
        })
    }

    /// The keys of a map, each with its entry.
    pub fn pairs(&self) -> Vec<(&'a str, Entry<'a>)> {
        self.value.entries("").map(|(key, _)| (key.as_str(), self.get(key))).collect()
    }

    pub fn as_text(&self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    pub fn text(&self, key: &str) -> &'a str {
        self.value[key].as_str().unwrap_or_default()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.value[key] == true
    }

    pub fn is_empty(&self) -> bool {
        is_empty(self.value)
    }

    pub fn spot(&self) -> Spot {
        match self.owner.foreign.iter().rfind(|(path, _)| path_covers(path, &self.path)) {
            Some((_, spot)) => spot.clone(),
            None => Spot { holder: self.owner.spot.holder.clone(), path: self.path.clone() },
        }
    }
}
