//! A chart and its subcharts, as Helm's `loader.LoadDir` and `processDependencyEnabled` give them.

use std::collections::{BTreeMap, BTreeSet};

use glob::{MatchOptions, Pattern};
use sai_lang::json::{Json as _, child_path, plain};
use sai_lang::path;
use sai_lang::template::{Data, Value, sprig};
use serde_json::Value as Json;

use super::CHART_FILE;
use super::coalesce::{self, Nulls};
use super::trace::Ledger;
use super::values::{documents, empty_map};
use crate::korean::helm as korean;
use crate::origin::Spot;
use crate::tree::Tree;
use crate::{Bound, Error, Unsupported, limits};

const OWN_FILES: [&str; 4] = [CHART_FILE, "Chart.lock", "values.yaml", "values.schema.json"];

pub(super) struct Chart {
    /// Its alias, if it has one.
    pub name: String,
    pub folder: String,
    pub metadata: Json,
    pub spot: Spot,
    pub values: Value,
    /// By their paths from the chart's folder.
    pub templates: BTreeMap<String, String>,
    pub files: BTreeMap<String, String>,
    pub subcharts: Vec<Chart>,
    /// The dependencies that are not in the repository.
    absent: Vec<Json>,
}

/// The name under which a dependency's values stand.
pub(super) fn dependency_name(dependency: &Json) -> &str {
    dependency["alias"].as_str().unwrap_or(dependency.text("name"))
}

fn read_metadata(tree: &Tree, folder: &str) -> Result<(Json, Spot), Error> {
    let name = path::join(folder, CHART_FILE);
    let missing = || Error::failed("Chart.yaml file is missing", korean::no_chart(folder));
    let text = tree.read(&name)?.ok_or_else(missing)?;
    let parsed = tree
        .parse_file(&name, &text)
        .map_err(|error| error.after("cannot load Chart.yaml: error converting YAML to JSON"))?;
    let invalid = |rule: &str| {
        Error::failed(format!("validation: chart.metadata.{rule}"), korean::BAD_METADATA).in_file(&name, None)
    };
    let (document, spot) = parsed.into_iter().next().ok_or_else(|| invalid("name is required"))?;
    let mut metadata = document.value.clone();
    let version = plain(&metadata["version"]);
    match () {
        _ if plain(&metadata["name"]).is_empty() => return Err(invalid("name is required")),
        _ if version.is_empty() => return Err(invalid("version is required")),
        _ if sprig::satisfies(&version, "*").is_err() => {
            return Err(invalid(&format!("version \"{version}\" is invalid")));
        }
        _ if !["", "application", "library"].contains(&metadata.text("type")) => {
            return Err(invalid("type must be application or library"));
        }
        _ => {}
    }
    let older = path::join(folder, "requirements.yaml");
    if let Some((requirements, _)) = tree.parse_file(&older, &tree.read(&older)?.unwrap_or_default())?.first() {
        metadata.set("dependencies", requirements.value["dependencies"].clone());
    }
    Ok((metadata, spot))
}

/// The rules of `.helmignore`. One without a slash is for a name at any depth, and one that ends in a slash for a folder.
fn is_ignored(rules: &str, name: &str) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let folders = || name.match_indices('/').map(|(at, _)| &name[..at]);
    let rules = rules.lines().map(str::trim).filter(|rule| !rule.is_empty() && !rule.starts_with(['#', '!']));
    rules.chain(["templates/.?*"]).any(|rule| {
        let Ok(pattern) = Pattern::new(rule.trim_matches('/')) else { return false };
        let is_anchored = rule.trim_end_matches('/').contains('/');
        let mut candidates = folders().chain((!rule.ends_with('/')).then_some(name));
        candidates
            .any(|candidate| pattern.matches_with(if is_anchored { candidate } else { path::base(candidate) }, options))
    })
}

impl Chart {
    /// `key` is where its values stand among the top chart's.
    pub fn load(tree: &Tree, folder: &str, ledger: &mut Ledger, key: &str, depth: usize) -> Result<Chart, Error> {
        if depth > limits::RENDER_DEPTH {
            return Err(Error::Bound(Bound));
        }
        let (metadata, spot) = read_metadata(tree, folder)?;
        let (name, folder) = (plain(&metadata["name"]), folder.to_owned());
        let (templates, files, subcharts, absent) = Default::default();
        let mut chart =
            Chart { name, folder, metadata, spot, values: empty_map(), templates, files, subcharts, absent };
        let values_file = path::join(&chart.folder, "values.yaml");
        let values = documents(tree, &values_file, &tree.read(&values_file)?.unwrap_or_default());
        let values = values.and_then(|documents| ledger.read_documents(tree, &documents, key, true));
        chart.values = values.map_err(|error| error.after("cannot load values.yaml"))?;
        let inner_folders = chart.read_files(tree)?;
        chart.load_subcharts(tree, inner_folders, ledger, key, depth)?;
        Ok(chart)
    }

    /// Gives the folders under `charts/`.
    fn read_files(&mut self, tree: &Tree) -> Result<BTreeSet<String>, Error> {
        let rules = tree.read(&path::join(&self.folder, ".helmignore"))?.unwrap_or_default();
        let mut inner_folders = BTreeSet::new();
        for name in tree.below(&self.folder) {
            tree.allowance.spend(name.len().saturating_mul(rules.len()))?;
            if OWN_FILES.contains(&name) || is_ignored(&rules, name) {
                continue;
            }
            if let Some(inside) = name.strip_prefix("charts/") {
                let inner =
                    inside.split_once('/').map(|(inner, _)| inner).filter(|inner| !inner.starts_with(['_', '.']));
                inner_folders.extend(inner.map(|inner| path::join(&self.folder, &format!("charts/{inner}"))));
                if inside.ends_with(".tgz") {
                    return Err(Error::unknown(Unsupported::RemoteDependency, inside));
                }
                continue;
            }
            let text = tree.read(&path::join(&self.folder, name))?.unwrap_or_default();
            if name.starts_with("templates/") { &mut self.templates } else { &mut self.files }
                .insert(name.to_owned(), text);
        }
        Ok(inner_folders)
    }

    /// A `file://` dependency is taken from where it lies, as `helm dependency build` would take it.
    fn load_subcharts(
        &mut self,
        tree: &Tree,
        folders: BTreeSet<String>,
        ledger: &mut Ledger,
        key: &str,
        depth: usize,
    ) -> Result<(), Error> {
        let mut present = Vec::new();
        for folder in folders {
            let context = format!("error unpacking subchart {} in {}", path::base(&folder), self.name);
            present
                .push((plain(&read_metadata(tree, &folder).map_err(|error| error.after(&context))?.0["name"]), folder));
        }
        let dependencies = self.metadata.items("dependencies");
        let is_listed = |name: &str| dependencies.iter().any(|dependency| dependency["name"] == name);
        let mut wanted: Vec<_> = present.iter().filter(|(name, _)| !is_listed(name)).cloned().collect();
        for dependency in dependencies {
            let inside =
                present.iter().find(|(name, _)| dependency["name"] == **name).map(|(_, folder)| folder.clone());
            let beside =
                dependency.text("repository").strip_prefix("file://").map(|place| path::join(&self.folder, place));
            match inside.or(beside.filter(|folder| tree.is_folder(folder))) {
                Some(folder) => wanted.push((dependency_name(dependency).to_owned(), folder)),
                None => self.absent.push(dependency.clone()),
            }
        }
        for (name, folder) in wanted {
            let subchart = Chart::load(tree, &folder, ledger, &child_path(key, &name), depth + 1)?;
            self.subcharts.push(Chart { name, ..subchart });
        }
        Ok(())
    }

    pub fn text(&self, key: &str) -> String {
        plain(&self.metadata[key])
    }

    pub fn is_library(&self) -> bool {
        self.metadata["type"] == "library"
    }

    /// Leaves out the subcharts that `condition` or `tags` switch off. One that is wanted and absent ends the rendering.
    pub fn drop_disabled(&mut self, tree: &Tree, given: &Value) -> Result<(), Error> {
        let values = coalesce::with_defaults(tree, self, given, Nulls::Delete)?;
        self.keep_enabled(&values, &values.get("tags").unwrap_or_default())
    }

    fn keep_enabled(&mut self, values: &Value, tags: &Value) -> Result<(), Error> {
        if let Some(dependency) = self.absent.iter().find(|dependency| is_enabled(dependency, values, tags)) {
            let (name, repository) = (dependency.text("name"), dependency.text("repository"));
            if !repository.is_empty() && !repository.starts_with("file://") {
                return Err(Error::unknown(Unsupported::RemoteDependency, name));
            }
            let advice = "You may need to run 'helm dependency build' to fetch missing dependencies";
            let cause = format!("found in Chart.yaml, but missing in charts/ directory: {name}");
            let message = format!("an error occurred while checking for chart dependencies. {advice}: {cause}");
            return Err(Error::failed(message, korean::no_subchart(name)).at(&self.spot.child("dependencies")));
        }
        let disabled =
            self.metadata.items("dependencies").iter().filter(|dependency| !is_enabled(dependency, values, tags));
        let disabled: Vec<_> = disabled.map(dependency_name).collect();
        self.subcharts.retain(|subchart| !disabled.contains(&subchart.name.as_str()));
        self.subcharts
            .iter_mut()
            .try_for_each(|subchart| subchart.keep_enabled(&values.get(&subchart.name).unwrap_or_default(), tags))
    }
}

/// The first condition that has a boolean decides, and otherwise the tags do.
fn is_enabled(dependency: &Json, values: &Value, tags: &Value) -> bool {
    let flag = |value: Value| if let Data::Bool(flag) = value.data { Some(flag) } else { None };
    let by_condition =
        dependency.text("condition").trim().split(',').find_map(|path| flag(coalesce::at(values, path)?));
    let by_tags = dependency.items("tags").iter().filter_map(|tag| flag(tags.get(tag.as_str()?)?)).max();
    by_condition.or(by_tags).unwrap_or(true)
}
