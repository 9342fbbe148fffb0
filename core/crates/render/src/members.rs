//! Which files are not manifests as they stand, and what renders them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_lang::json::{Json, object};
use sai_lang::time::Time;
use sai_lang::{path, yaml};
use serde_json::Value;

use crate::argo::{self, Generated, Request};
use crate::{Error, Files, Rendering, Tool, helm, kustomize, limits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub part: Part,
    /// The outermost units that it goes into: a base's overlays, or a subchart's parent. Data may go into none.
    pub units: Vec<Unit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Among a kustomization's `resources`. An overlay may yet complete it.
    Resource,
    /// Not even YAML until it is rendered.
    Template,
    /// A kustomization, a patch, Chart.yaml, values, or what a generator reads.
    Data,
}

/// A folder with a kustomization or a chart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unit {
    pub tool: Tool,
    pub folder: String,
}

impl Unit {
    /// As it is with no overrides.
    pub fn render(&self, files: &Files) -> Result<Option<Rc<Rendering>>, Error> {
        let request = Request {
            files,
            source: &object([("path", self.folder.as_str().into())]),
            refs: &[],
            app: &self.release_name(files),
            namespace: "default",
            project: "default",
            revision: "",
            committed: Time::default(),
            api_versions: &[],
        };
        Ok(if let Generated::Rendered(rendering) = argo::generate(&request)? { Some(rendering) } else { None })
    }

    /// What a chart is rendered as where nothing names its release: its own name, in the letters that a release may have.
    pub fn release_name(&self, files: &Files) -> String {
        let text = files.get(&path::join(&self.folder, helm::CHART_FILE)).cloned().unwrap_or_default();
        let chart = yaml::parse_each(&text).into_iter().next().and_then(Result::ok);
        let name = chart.map(|chart| chart.value.text("name").to_lowercase()).unwrap_or_default();
        let words: Vec<_> =
            name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        if words.is_empty() { helm::DEFAULT_RELEASE.to_owned() } else { words.join("-") }
    }
}

/// The paths that one kustomization or chart names, each with the part that a file there would play.
pub fn named_by(name: &str, text: &str) -> Vec<(String, Part)> {
    fn strings<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
        found.extend(value.as_str());
        value.items("").iter().chain(value.entries("").map(|(_, item)| item)).for_each(|item| strings(item, found));
    }
    let Some(Ok(document)) = yaml::parse_each(text).into_iter().next() else { return Vec::new() };
    let mut named = Vec::new();
    for (key, value) in document.value.entries("") {
        let mut found = Vec::new();
        strings(value, &mut found);
        let part = match key.as_str() {
            "resources" | "bases" | "components" => Part::Resource,
            "dependencies" => {
                found = found.iter().filter_map(|text| text.strip_prefix("file://")).collect();
                Part::Data
            }
            _ if Tool::of_file(name) == Some(Tool::Helm) => continue,
            _ => Part::Data,
        };
        let paths = found.into_iter().filter_map(|text| text.rsplit('=').next());
        let paths = paths.filter(|text| !text.is_empty() && !text.contains('\n') && !kustomize::is_remote(text));
        named.extend(paths.map(|text| (path::join(&path::dir(name), text), part)));
    }
    named
}

/// How the kustomizations and charts of a repository use its files and each other.
pub struct Layout {
    units: BTreeSet<Unit>,
    /// For a file or a folder, the units that name it.
    users: BTreeMap<String, Vec<(Unit, Part)>>,
}

impl Layout {
    pub fn of(files: &Files) -> Layout {
        let mut layout = Layout { units: BTreeSet::new(), users: BTreeMap::new() };
        for (name, text) in files {
            let Some(tool) = Tool::of_file(name) else { continue };
            let unit = Unit { tool, folder: path::dir(name) };
            let is_use = |(named, part): &(String, Part)| {
                tool == Tool::Helm || *part == Part::Resource || files.contains_key(named)
            };
            for (named, part) in named_by(name, text).into_iter().filter(is_use).chain([(name.clone(), Part::Data)]) {
                layout.users.entry(named).or_default().push((unit.clone(), part));
            }
            let above = path::dir(&unit.folder);
            if path::base(&above) == "charts" && files.contains_key(&path::join(&path::dir(&above), helm::CHART_FILE)) {
                let parent = Unit { tool: Tool::Helm, folder: path::dir(&above) };
                layout.users.entry(unit.folder.clone()).or_default().push((parent, Part::Data));
            }
            layout.units.insert(unit);
        }
        layout
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter()
    }

    /// The units that no other uses.
    pub fn outermost(&self) -> impl Iterator<Item = &Unit> {
        self.units().filter(|unit| !self.users.contains_key(&unit.folder))
    }

    /// Units that use each other in a circle stand for themselves.
    fn outermost_over(&self, mut units: BTreeSet<Unit>) -> Vec<Unit> {
        for _ in 0..limits::RENDER_DEPTH {
            let users = |unit: &Unit| match self.users.get(&unit.folder) {
                Some(users) => users.iter().map(|(user, _)| user.clone()).collect(),
                None => vec![unit.clone()],
            };
            units = units.iter().flat_map(users).collect();
        }
        units.into_iter().collect()
    }

    /// `None` for a file that is a manifest by itself, or has nothing to do with either tool.
    pub fn member(&self, files: &Files, name: &str) -> Option<Member> {
        if let Some(users) = self.users.get(name) {
            let part = if users.iter().all(|(_, part)| *part == Part::Resource) { Part::Resource } else { Part::Data };
            return Some(Member {
                part,
                units: self.outermost_over(users.iter().map(|(unit, _)| unit.clone()).collect()),
            });
        }
        let charts = self.units().filter(|unit| unit.tool == Tool::Helm);
        let chart = charts
            .filter_map(|chart| Some((path::below(&chart.folder, name)?, chart)))
            .min_by_key(|(rest, _)| rest.len());
        let has_kind = files
            .get(name)?
            .lines()
            .any(|line| line.trim_start_matches(['\u{feff}', ' ', '{', '"']).starts_with("apiVersion"));
        let part = match chart {
            Some((rest, _)) if rest.starts_with("templates/") => Part::Template,
            Some((rest, _)) if !has_kind || rest.starts_with("values") => Part::Data,
            _ if !has_kind && is_for_argo_cd(files, name) => Part::Data,
            _ => return None,
        };
        Some(Member { part, units: self.outermost_over(chart.map(|(_, chart)| chart.clone()).into_iter().collect()) })
    }
}

/// Values for a chart that lies elsewhere, an Application's overrides, or the parameters of an ApplicationSet.
fn is_for_argo_cd(files: &Files, name: &str) -> bool {
    let base = path::base(name);
    let any_name = format!("{}/*", path::base(&path::dir(name)));
    let names_it = |text: &str| text.contains("kind: Application") && (text.contains(base) || text.contains(&any_name));
    name.contains("values") || base.starts_with(".argocd-source") || files.values().any(|text| names_it(text))
}
