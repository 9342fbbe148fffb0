//! Which commit an Application points at, and the manifests that it gets from one.

use std::rc::Rc;

use sai_kinds::application::{TRACKING_ID, tracking_id};
use sai_kinds::served;
use sai_lang::json::Json;
use sai_lang::yaml::{self, Problem};
use serde_json::Value;

use crate::api;
use crate::reason::application::SourceError;
use crate::world::git::{Commit, Repository};

const SKIP_MARKER: &str = "+argocd:skip-file-rendering";
/// Overrides the Application's `source`, as `.argocd-source-APP.yaml` does too.
const SOURCE_FILE: &str = ".argocd-source.yaml";

/// The commit that `targetRevision` names on the remote right now.
pub(crate) fn wanted_commit(app: &Value, git: &Repository) -> Result<Rc<Commit>, SourceError> {
    pushed_commit(git, app.text("spec.source.targetRevision"))
}

/// The commit that the controller read last.
pub(crate) fn compared_commit(app: &Value, git: &Repository) -> Result<Rc<Commit>, SourceError> {
    match app.text("status.sync.revision") {
        "" => wanted_commit(app, &Repository::default()),
        revision => pushed_commit(git, revision),
    }
}

pub(crate) fn pushed_commit(git: &Repository, revision: &str) -> Result<Rc<Commit>, SourceError> {
    git.pushed(revision).cloned().ok_or_else(|| SourceError::Revision(revision.to_owned()))
}

/// The objects that a commit declares, with the namespace and the tracking annotation that Argo CD adds.
pub(crate) fn manifests(app: &Value, commit: &Commit) -> Result<Vec<Value>, SourceError> {
    let path = app.text("spec.source.path");
    let folder = path.trim_start_matches("./").trim_end_matches('/');
    let prefix = if matches!(folder, "" | ".") { String::new() } else { format!("{folder}/") };
    let files: Vec<_> =
        commit.files.iter().filter_map(|(name, text)| Some((name.strip_prefix(&prefix)?, text))).collect();
    if files.is_empty() && !prefix.is_empty() {
        return Err(SourceError::Path(path.to_owned()));
    }
    let own_source_file = format!(".argocd-source-{}.yaml", app.name());
    for (name, _) in &files {
        match *name {
            _ if *name == SOURCE_FILE || *name == own_source_file => return Err(SourceError::Tool(SOURCE_FILE)),
            "Chart.yaml" => return Err(SourceError::Tool("Helm")),
            "kustomization.yaml" | "kustomization.yml" | "Kustomization" => return Err(SourceError::Tool("Kustomize")),
            _ => {}
        }
    }
    let mut found: Vec<Value> = Vec::new();
    for (name, text) in files {
        match name {
            _ if name.contains('/') && !app.flag("spec.source.directory.recurse") => continue,
            _ if name.ends_with(".jsonnet") => return Err(SourceError::Tool("Jsonnet")),
            _ if ![".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending)) => continue,
            _ if text.contains(SKIP_MARKER) => continue,
            _ => {}
        }
        let syntax =
            |mut problems: Vec<Problem>| SourceError::Syntax(format!("{prefix}{name}"), problems.swap_remove(0).into());
        for document in yaml::parse(text).map_err(syntax)? {
            for manifest in api::manifests(&document).into_iter().filter(|manifest| manifest.value.has("kind")) {
                let mut manifest = manifest.value.clone();
                if !served::is_namespaced(manifest.kind()) {
                    manifest.unset("metadata.namespace");
                } else if manifest.namespace().is_empty() {
                    let namespace = Some(app.text("spec.destination.namespace")).filter(|name| !name.is_empty());
                    manifest.set("metadata.namespace", namespace.unwrap_or("default"));
                }
                let id = tracking_id(app.name(), &manifest);
                // Of two declarations of one object, the later wins.
                found.retain(|earlier| manifest.name().is_empty() || earlier.annotation(TRACKING_ID) != Some(&id));
                manifest.set_annotation(TRACKING_ID, &id);
                found.push(manifest);
            }
        }
    }
    Ok(found)
}
