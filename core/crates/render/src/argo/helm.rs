//! An Application's `helm` overrides. It answers to `helmTemplate` and `getResolvedValueFiles` in the repository server.
//!
//! From the weakest: the chart's values.yaml, `valueFiles` in their order, `valuesObject` or else `values`, `parameters`.

use glob::{MatchOptions, Pattern};
use sai_lang::json::{Json, item_path, plain};
use sai_lang::path;
use sha2::{Digest, Sha256};

use super::Overrides;
use crate::helm::{self, Release, SetKind, Values};
use crate::korean::argo as korean;
use crate::tree::{Tree, is_url, normalized};
use crate::{Error, Files, Rendering, Unsupported};

/// The simulated cluster's.
const KUBE_VERSION: &str = "1.34.3";

pub(super) fn render(tree: &Tree, source: &Overrides) -> Result<Rendering, Error> {
    let release = release(source);
    let files = value_files(source).map_err(|error| error.after("error resolving helm value files"))?;
    let mut command = format!("helm template . --name-template {} --namespace {}", release.name, release.namespace);
    command += &format!(" --kube-version {}", release.kube_version.as_deref().unwrap_or_default());
    command.extend(files.iter().map(|(_, name)| format!(" --values {}", tree.shown(name))));
    command += if release.includes_crds { " <api versions removed> --include-crds" } else { " <api versions removed>" };
    let rendered = values(tree, source, &files).and_then(|values| helm::render(tree, &source.folder, &release, values));
    rendered.map_err(|error| {
        error.after(&format!(
            "failed to execute helm template command: failed running helm: `{command}` failed exit status 1: Error"
        ))
    })
}

fn release(source: &Overrides) -> Release {
    let (options, request) = (&source.value["helm"], source.request);
    let chosen = |key, others: &[&str]| {
        [&[options.text(key)], others].concat().into_iter().find(|text| !text.is_empty()).map(str::to_owned)
    };
    let own_versions: Vec<_> = options.items("apiVersions").iter().map(plain).collect();
    let digest = Sha256::digest(format!("{} {}", request.revision, source.value));
    Release {
        name: chosen("releaseName", &[request.app]).unwrap_or_default(),
        namespace: chosen("namespace", &[request.namespace, "default"]).unwrap_or_default(),
        kube_version: chosen("kubeVersion", &[KUBE_VERSION]),
        api_versions: if own_versions.is_empty() { request.api_versions.to_vec() } else { own_versions },
        includes_crds: !options.flag("skipCrds"),
        skips_tests: options.flag("skipTests"),
        skips_schema: options.flag("skipSchemaValidation"),
        now: request.committed,
        // So a random password changes with every commit, as it does in a real Argo CD.
        seed: digest.iter().fold(0, |seed, byte| seed << 8 | u64::from(*byte)),
        ..Release::default()
    }
}

/// The commit that holds a file, and its path there.
fn resolve<'a>(source: &Overrides<'a>, written: &str) -> Result<(&'a Files, String), Error> {
    let (first, rest) = written.split_once('/').unwrap_or((written, ""));
    let referred = source.request.refs.iter().find(|(name, _)| first.strip_prefix('$') == Some(name));
    let (files, name) = match (referred, source.expand(written)) {
        (Some((_, files)), _) => (*files, path::clean(source.expand(rest).trim_start_matches('/'))),
        (None, name) if is_url(&name) => return Err(Error::unknown(Unsupported::RemoteFile, &name)),
        (None, name) if name.starts_with('/') => (source.request.files, path::clean(name.trim_start_matches('/'))),
        (None, name) => (source.request.files, path::join(&source.folder, &name)),
    };
    if path::below(".", &name).is_none() {
        let message = format!("error resolving value file path: file '{written}' resolved to outside repository root");
        return Err(Error::failed(message, korean::outside_repository(written)));
    }
    Ok((files, name))
}

fn value_files<'a>(source: &Overrides<'a>) -> Result<Vec<(&'a Files, String)>, Error> {
    let ignores_missing = source.value.flag("helm.ignoreMissingValueFiles");
    let written: Vec<_> = source.value.items("helm.valueFiles").iter().map(plain).collect();
    let listed = written.iter().map(|name| resolve(source, name)).collect::<Result<Vec<_>, _>>()?;
    let mut found: Vec<(&Files, String)> = Vec::new();
    for ((files, name), written) in listed.iter().zip(&written) {
        let names = match Pattern::new(name).ok().filter(|_| name.contains(['*', '?', '['])) {
            None => Vec::from_iter((!ignores_missing || files.contains_key(name)).then_some(name)),
            Some(pattern) => {
                let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
                let matches: Vec<_> = files.keys().filter(|name| pattern.matches_with(name, options)).collect();
                if matches.is_empty() && !ignores_missing {
                    let message = format!("values file glob \"{written}\" matched no files");
                    return Err(Error::failed(message, korean::no_value_file(written)));
                }
                // A file that is also named outright keeps that place in the order.
                matches.into_iter().filter(|name| !listed.iter().any(|(_, named)| named == *name)).collect()
            }
        };
        for name in names {
            if !found.iter().any(|(known_files, known)| known == name && known_files == files) {
                found.push((files, name.clone()));
            }
        }
    }
    Ok(found)
}

fn read(tree: &Tree, files: &Files, name: &str) -> Result<String, Error> {
    let absent =
        || Error::failed(format!("open {}: no such file or directory", tree.shown(name)), korean::no_value_file(name));
    let text = files.get(name).ok_or_else(absent)?;
    tree.allowance.spend(text.len())?;
    Ok(normalized(text))
}

fn values(tree: &Tree, source: &Overrides, value_files: &[(&Files, String)]) -> Result<Values, Error> {
    let options = &source.value["helm"];
    let mut values = Values::new();
    for (files, name) in value_files {
        values.add_file(tree, name, &read(tree, files, name)?)?;
    }
    if options.has("valuesObject") {
        values.add(tree, &[(options["valuesObject"].clone(), source.spot("helm.valuesObject"))])?;
    } else {
        let documents =
            tree.parse(options.text("values")).map_err(|error| error.after("failed to parse source.helm.values"))?;
        values.add(
            tree,
            &documents.into_iter().map(|document| (document.value, source.spot("helm.values"))).collect::<Vec<_>>(),
        )?;
    }
    let mut parameters: Vec<_> = options.items("parameters").iter().enumerate().collect();
    parameters.sort_by_key(|(_, parameter)| parameter.flag("forceString"));
    for (index, parameter) in parameters {
        let kind = if parameter.flag("forceString") { SetKind::Text } else { SetKind::Typed };
        let line =
            format!("{}={}", parameter.text("name"), with_commas_escaped(&source.expand(parameter.text("value"))));
        values.set(tree, kind, &line, &source.spot(&item_path("helm.parameters", index)))?;
    }
    for (index, parameter) in options.items("fileParameters").iter().enumerate() {
        let (files, name) = resolve(source, parameter.text("path"))?;
        let line = format!("{}={}", parameter.text("name"), read(tree, files, &name)?);
        values.set(tree, SetKind::Literal, &line, &source.spot(&item_path("helm.fileParameters", index)))?;
    }
    Ok(values)
}

/// In `{a,b}` the commas make a list. Anywhere else they are text.
fn with_commas_escaped(value: &str) -> String {
    if value.starts_with('{') && value.ends_with('}') {
        value.to_owned()
    } else {
        value.replace("\\,", ",").replace(',', "\\,")
    }
}
