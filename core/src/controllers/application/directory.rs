//! The manifests of a plain folder: the repo server's `findManifests` and `getObjsFromYAMLOrJSON`.

use sai_kinds::application::glob;
use sai_kinds::views::ApplicationSourceDirectory as Options;
use sai_lang::json::Json;
use sai_lang::path;
use sai_lang::yaml::{self, Objector};
use serde_json::Value;

use crate::api;
use crate::reason::application::{SourceError, SourceFault};
use crate::store::Files;

const SKIP_MARKER: &str = "+argocd:skip-file-rendering";

/// What the names of the files in a source's `path` begin with.
pub(super) fn find(files: &Files, path: &str) -> Result<String, SourceFault> {
    let cleaned = path::clean(path);
    let folder = if matches!(cleaned.as_str(), "" | ".") { String::new() } else { format!("{cleaned}/") };
    if path.starts_with('/') {
        Err(SourceFault::Absolute(path.to_owned()))
    } else if folder.starts_with("../") {
        Err(SourceFault::Outside(path.to_owned()))
    } else if !folder.is_empty() && inside(files, &folder).next().is_none() {
        Err(SourceFault::Path(path.to_owned()))
    } else {
        Ok(folder)
    }
}

fn inside<'a>(files: &'a Files, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    files.range(folder.to_owned()..).map_while(move |(name, text)| Some((name.strip_prefix(folder)?, &**text)))
}

pub(super) fn read(
    files: &Files,
    folder: &str,
    options: &Value,
    failed: impl Fn(SourceFault) -> SourceError,
) -> Result<Vec<Value>, SourceError> {
    let options = Options::of(options);
    let mut objects = Vec::new();
    let mut wanted: Vec<_> = inside(files, folder).filter(|(name, text)| is_wanted(name, text, options)).collect();
    // As a walk of the folders finds them, which decides between two declarations of one object.
    wanted.sort_by(|(a, _), (b, _)| a.split('/').cmp(b.split('/')));
    for (name, text) in wanted {
        if name.ends_with(".jsonnet") {
            return Err(SourceError::unsupported("Jsonnet"));
        }
        match objects_of(&format!("{folder}{name}"), text) {
            Ok(found) => objects.extend(found),
            Err(SourceFault::Syntax { problem, .. }) if problem.objector == Objector::Simulator => {
                return Err(SourceError::Bound(crate::korean::application::unreadable(name, &problem)));
            }
            Err(fault) if name.ends_with(".json") || looks_like_a_manifest(text) => return Err(failed(fault)),
            Err(_) => {}
        }
    }
    Ok(objects)
}

fn is_wanted(name: &str, text: &str, options: &Options) -> bool {
    [".yaml", ".yml", ".json", ".jsonnet"].iter().any(|ending| name.ends_with(ending))
        && (options.recurse() || !name.contains('/'))
        && (options.exclude().is_empty() || !glob::matches(options.exclude(), name))
        && (options.include().is_empty() || glob::matches(options.include(), name))
        && !text.contains(SKIP_MARKER)
}

/// Other YAML may lie beside the manifests. A file that has these words is held to be one, so that a typo prunes nothing.
fn looks_like_a_manifest(text: &str) -> bool {
    ["apiVersion:", "kind:", "metadata:"].iter().all(|word| text.contains(word))
}

fn objects_of(file: &str, text: &str) -> Result<Vec<Value>, SourceFault> {
    let documents = yaml::parse(text).map_err(|mut problems| SourceFault::Syntax {
        file: file.to_owned(),
        problem: problems.swap_remove(0).into(),
    })?;
    let objects = documents.iter().flat_map(api::manifests).map(|manifest| manifest.value);
    let checked = objects.filter(|object| !object.is_null()).map(|object| match object.kind() {
        "" => Err(SourceFault::NoKind { file: file.to_owned(), json: object.to_string() }),
        _ => Ok(object.clone()),
    });
    checked.collect()
}
