//! The Git generator: `applicationset/generators/git.go`, and `GetGitDirectories` and `GetGitFiles` of the repo server.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::application::NAMESPACE;
use sai_kinds::application_set::{matches_folder, matches_pathspec};
use sai_kinds::views::{AppProject, ApplicationSource, GitGenerator, GitPattern};
use sai_lang::korean::Korean;
use sai_lang::path;
use serde_json::Value;

use super::fill::{Filler, Params, normalized};
use super::generators::Generation;
use super::params::{add_values, as_set, as_sets, flattened, read_yaml};
use super::reason::{Flaw, Stop, during};
use crate::cluster::Cluster;
use crate::controllers::application::revision;
use crate::reason::application::SourceError;
use crate::store::Files;
use crate::world::git::Commit;

/// The commit that a generator reads.
pub(super) fn commit(cluster: &Cluster, generator: &GitGenerator) -> Result<Rc<Commit>, Stop> {
    let source = ApplicationSource::build(|source| {
        source.set_repo_url(generator.repo_url()).set_target_revision(generator.revision());
    });
    let found = revision::resolve(cluster, &[source], &[]).map_err(|error| {
        let cause = match &error {
            SourceError::Failed { fault, .. } => fault.to_string().replace("Unknown desc = ", ""),
            other => other.to_string(),
        };
        Flaw::Source { explanation: error.korean() }
            .stop(format!("rpc error: code = Internal desc = unable to resolve git revision : {cause}"))
    })?;
    found.first().and_then(|revision| revision.commit()).cloned().ok_or_else(|| Stop::Unsupported("oci://".to_owned()))
}

pub(super) fn params(generation: &Generation, generator: &GitGenerator) -> Result<Vec<Params>, Stop> {
    let Generation { cluster, set, filler } = *generation;
    let project = set.spec().template().spec().project();
    if !project.contains("{{") && cluster.store.get(&AppProject::address(NAMESPACE, project)).is_none() {
        let message = format!("error getting project {project}: AppProject.argoproj.io \"{project}\" not found");
        return Err(Flaw::NoProject { name: project.to_owned() }.stop(message));
    }
    let sets = if !generator.directories().is_empty() {
        let commit = commit(cluster, generator);
        let commit = commit.map_err(during("error getting directories from repo: error retrieving Git Directories"));
        commit.and_then(|commit| of_folders(filler, generator, &commit.files))
    } else if !generator.files().is_empty() {
        let commit = commit(cluster, generator).map_err(during("error retrieving Git files"));
        commit.and_then(|commit| of_files(filler, generator, &commit.files))
    } else {
        return Err(Flaw::NoPatterns.stop("ApplicationSet is empty"));
    };
    sets.map_err(during("error generating params from git"))
}

/// An exclusion wins, wherever it stands in the list.
fn is_wanted(
    filler: &Filler,
    patterns: &[GitPattern],
    name: &str,
    matches: fn(&str, &str) -> bool,
) -> Result<bool, Stop> {
    filler.allowance.spend(patterns.iter().map(|pattern| pattern.path().len() * name.len()).sum())?;
    let verdicts: Vec<_> =
        patterns.iter().filter(|pattern| matches(pattern.path(), name)).map(GitPattern::exclude).collect();
    Ok(!verdicts.is_empty() && !verdicts.contains(&true))
}

fn of_folders(filler: &Filler, generator: &GitGenerator, files: &Files) -> Result<Vec<Params>, Stop> {
    filler.allowance.spend(files.keys().map(|name| name.len() * name.matches('/').count()).sum())?;
    let folders = files.keys().flat_map(|name| name.match_indices('/').map(move |(end, _)| &name[..end]));
    let is_shown = |folder: &&str| !folder.split('/').any(|name| name.starts_with('.'));
    let mut sets = Vec::new();
    for folder in folders.filter(is_shown).collect::<BTreeSet<_>>() {
        if is_wanted(filler, generator.directories(), folder, matches_folder)? {
            let mut params = of_path(filler, generator, folder, None);
            add_values(filler, generator.values(), &mut params)
                .map_err(during("error generating params from apps: failed to append templated values"))?;
            sets.push(params);
        }
    }
    Ok(sets)
}

fn of_files(filler: &Filler, generator: &GitGenerator, files: &Files) -> Result<Vec<Params>, Stop> {
    let mut sets = Vec::new();
    for (name, text) in files {
        if is_wanted(filler, generator.files(), name, matches_pathspec)? {
            let context = format!("unable to process file '{name}' from repository '{}'", generator.repo_url());
            sets.extend(of_file(filler, generator, name, text).map_err(during(context))?);
        }
    }
    Ok(sets)
}

/// A file holds one set, or a list of them.
fn of_file(filler: &Filler, generator: &GitGenerator, name: &str, text: &str) -> Result<Vec<Params>, Stop> {
    let read = read_yaml(filler, text, name)
        .and_then(|value| as_set(&value, name).map(|params| vec![params]).or_else(|_| as_sets(&value, name)));
    let mut sets = read.map_err(during("unable to parse file"))?;
    for params in &mut sets {
        if !filler.is_go_template {
            *params = flattened(params);
        }
        params.extend(of_path(filler, generator, &path::dir(name), Some(path::base(name))));
        add_values(filler, generator.values(), params).map_err(during("failed to append templated values"))?;
    }
    Ok(sets)
}

/// The folder is `.path.path` to a Go template, and `path` otherwise.
fn of_path(filler: &Filler, generator: &GitGenerator, folder: &str, file: Option<&str>) -> Params {
    let names = [("basename", Some(path::base(folder))), ("filename", file)];
    let mut parts = Params::new();
    for (key, name) in names.into_iter().filter_map(|(key, name)| Some((key, name?))) {
        parts.insert(key.to_owned(), name.into());
        parts.insert(format!("{key}Normalized"), normalized(name).into());
    }
    let prefix = generator.path_param_prefix();
    if filler.is_go_template {
        parts.insert("path".to_owned(), folder.into());
        parts.insert("segments".to_owned(), folder.split('/').collect());
        let params = Params::from_iter([("path".to_owned(), Value::Object(parts))]);
        return if prefix.is_empty() {
            params
        } else {
            Params::from_iter([(prefix.to_owned(), Value::Object(params))])
        };
    }
    let key = if prefix.is_empty() { "path".to_owned() } else { format!("{prefix}.path") };
    let mut params: Params = parts.into_iter().map(|(part, value)| (format!("{key}.{part}"), value)).collect();
    params.extend(folder.split('/').enumerate().map(|(index, name)| (format!("{key}[{index}]"), Value::from(name))));
    params.insert(key, folder.into());
    params
}
