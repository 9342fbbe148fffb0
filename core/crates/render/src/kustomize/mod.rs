//! `kustomize build`, which answers to `makeCustomizedResMap` and `accumulateTarget` in kustomize's `kusttarget.go`.

mod defaults;
mod edit;
mod fields;
mod generate;
mod history;
mod kustomization;
mod load;
mod merge;
mod patch;
mod reading;
mod references;
mod replace;
mod resource;
mod select;
mod shape;
mod transform;

use sai_lang::json::Json;
use sai_lang::{path, yaml};

pub use edit::set_images;
pub(crate) use edit::{merged_images, parse_image};
pub(crate) use history::History;
pub(crate) use kustomization::Kustomization;
pub use load::is_remote;

use self::fields::Configuration;
use self::kustomization::Entry;
use self::load::Folder;
use self::merge::Schemas;
use self::resource::{Resource, Resources};
use crate::korean::kustomize as korean;
use crate::tree::Tree;
use crate::{Bound, Error, Files, Rendering, Tool, Unsupported, limits};

pub const VERSION: &str = "v5.8.1";
pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";
const NOT_SIMULATED: [&str; 9] = [
    "buildMetadata",
    "crds",
    "generators",
    "helmChartInflationGenerator",
    "helmCharts",
    "helmGlobals",
    "transformers",
    "validators",
    "vars",
];

/// Whether a kustomization may name a file that lies outside its own folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoadRestrictor {
    #[default]
    RootOnly,
    None,
}

pub fn build(files: &Files, folder: &str, restrictor: LoadRestrictor) -> Result<Rendering, Error> {
    build_edited(&Tree::new(files, ""), folder, restrictor, |_| Ok(()))
}

/// What `kustomize build` prints.
pub fn printed(rendering: &Rendering) -> String {
    let texts = rendering.manifests.iter().map(|manifest| yaml::to_folded_string(&manifest.value));
    texts.collect::<Vec<_>>().join("---\n")
}

/// Builds after a change to the top kustomization, which is how Argo CD applies an Application's overrides.
pub(crate) fn build_edited(
    tree: &Tree,
    folder: &str,
    restrictor: LoadRestrictor,
    edit: impl FnOnce(&mut Kustomization) -> Result<(), Error>,
) -> Result<Rendering, Error> {
    let folder = Folder::open(tree, &path::clean(folder), restrictor)?;
    let mut kustomization = Kustomization::read(&folder)?;
    edit(&mut kustomization)?;
    let mut build = Build { schemas: Schemas::default(), warnings: Vec::new(), open_folders: Vec::new() };
    let mut gathered = Gathered::default();
    // Kustomize trips over a repeated key only when it prints, so that message has nothing before it.
    let unwrapped = |message: &str| message[message.find(reading::REPEATED_KEY).unwrap_or(0)..].to_owned();
    build.accumulate(&mut gathered, &folder, &kustomization).map_err(|error| error.reworded(unwrapped))?;
    let Gathered { mut resources, configuration } = gathered;
    // Both come last, so that a name's hash is of the content that every overlay has had its say on.
    generate::add_hashes(tree, &mut resources)?;
    references::follow_renames(tree, &mut resources, &configuration)?;
    resources.list.retain(|resource| resource.value().annotation(LOCAL_CONFIG).is_none_or(|flag| flag == "false"));
    resources.sort(&kustomization.top().get("sortOptions"));
    let manifests = resources.list.into_iter().map(Resource::into_manifest).collect();
    Ok(Rendering { tool: Tool::Kustomize, manifests, warnings: build.warnings })
}

#[derive(Default)]
struct Gathered {
    resources: Resources,
    configuration: Configuration,
}

struct Build {
    schemas: Schemas,
    warnings: Vec<String>,
    open_folders: Vec<String>,
}

impl Build {
    fn accumulate(
        &mut self,
        gathered: &mut Gathered,
        folder: &Folder,
        kustomization: &Kustomization,
    ) -> Result<(), Error> {
        let top = kustomization.top();
        if let Some(field) = NOT_SIMULATED.into_iter().find(|field| !top.get(field).is_empty()) {
            return Err(Error::unknown(Unsupported::Feature, &format!("Kustomize {field}")));
        }
        self.warnings.extend(kustomization.deprecations());
        self.open_folders.push(folder.name.clone());
        self.schemas.add(folder, &top.get("openapi").get("path"))?;
        for entry in top.items("resources").chain(top.items("bases")) {
            let added = self.add_resource(gathered, folder, &entry);
            added.map_err(|error| error.after("accumulating resources").at(&entry.spot()))?;
        }
        for entry in top.items("configurations") {
            gathered.configuration.add_file(folder, entry.as_text()).map_err(|error| error.at(&entry.spot()))?;
        }
        generate::run(folder, &top, &mut gathered.resources)?;
        for entry in top.items("components") {
            let added = self.add_component(gathered, folder, entry.as_text());
            added.map_err(|error| error.after("accumulating components").at(&entry.spot()))?;
        }
        transform::run(folder, &top, gathered, &self.schemas)?;
        self.open_folders.pop();
        Ok(())
    }

    /// Kustomize tries a name as a file and then as a folder, and reports both failures.
    fn add_resource(&mut self, gathered: &mut Gathered, folder: &Folder, entry: &Entry) -> Result<(), Error> {
        let name = entry.as_text();
        if load::is_remote(name) && !folder.has(name) {
            return Err(Error::unknown(Unsupported::RemoteBase, name));
        }
        let as_file =
            folder.resources(name).map_err(|error| error.after(&format!("accumulating resources from '{name}'")));
        let merged = as_file.and_then(|resources| {
            let appended = gathered.resources.append_all(folder.tree, resources);
            appended.map_err(|error| error.after(&format!("merging resources from '{name}'")))
        });
        let Err(file_error) = merged else { return Ok(()) };
        let Error::Failed(failure) = &file_error else { return Err(file_error) };
        if ["MalformedYAMLError", reading::REPEATED_KEY].iter().any(|cause| failure.message.contains(cause)) {
            return Err(file_error);
        }
        let context = format!("accumulation err='{}'", failure.message);
        match self.enter(folder, name) {
            Ok(base) => self.add_base(gathered, &base).map_err(|error| error.after(&context)),
            Err(Error::Failed(as_folder)) if !folder.tree.is_folder(&path::join(&folder.name, name)) => {
                Err(file_error.reworded(|_| format!("{context}: {as_folder}")))
            }
            Err(error) => Err(error.after(&context)),
        }
    }

    fn enter<'a>(&self, from: &Folder<'a>, name: &str) -> Result<Folder<'a>, Error> {
        if self.open_folders.len() >= limits::RENDER_DEPTH {
            return Err(Error::Bound(Bound));
        }
        let folder = Folder::open(from.tree, &path::join(&from.name, name), from.restrictor)?;
        let holds = |open: &&String| **open == folder.name || path::below(&folder.name, open).is_some();
        match self.open_folders.iter().rfind(holds) {
            Some(open) => {
                let (candidate, visited) = (folder.shown(), from.tree.shown(open));
                let message = format!("cycle detected: candidate root '{candidate}' contains visited root '{visited}'");
                Err(Error::failed(message, korean::cycle(name)))
            }
            None => Ok(folder),
        }
    }

    fn add_base(&mut self, gathered: &mut Gathered, folder: &Folder) -> Result<(), Error> {
        let shown = folder.shown();
        let kustomization = read_inner(folder)?;
        if kustomization.is_component() {
            let message = format!("expected kind != 'Component' for path '{shown}'");
            return Err(Error::failed(message, korean::COMPONENT_AS_RESOURCE));
        }
        let mut base = Gathered::default();
        self.accumulate_inner(&mut base, folder, &kustomization)?;
        gathered.configuration.absorb(base.configuration);
        let appended = gathered.resources.append_all(folder.tree, base.resources.list);
        appended.map_err(|error| error.after(&format!("recursed merging from path '{shown}'")))
    }

    /// Unlike a base, a component works on all that its user has gathered so far.
    fn add_component(&mut self, gathered: &mut Gathered, from: &Folder, name: &str) -> Result<(), Error> {
        if load::is_remote(name) && !from.has(name) {
            return Err(Error::unknown(Unsupported::RemoteBase, name));
        }
        let folder = self.enter(from, name).map_err(|error| error.reworded(|text| format!("loader.New {text:?}")))?;
        let added = read_inner(&folder).and_then(|kustomization| {
            if !kustomization.is_component() {
                let message =
                    format!("expected kind 'Component' for path '{}' but got 'Kustomization'", folder.shown());
                return Err(Error::failed(message, korean::NOT_A_COMPONENT));
            }
            self.accumulate_inner(gathered, &folder, &kustomization)
        });
        added.map_err(|error| error.reworded(|text| format!("accumulateDirectory: {text:?}")))
    }

    fn accumulate_inner(
        &mut self,
        gathered: &mut Gathered,
        folder: &Folder,
        kustomization: &Kustomization,
    ) -> Result<(), Error> {
        let accumulated = self.accumulate(gathered, folder, kustomization);
        accumulated.map_err(|error| error.after(&format!("recursed accumulation of path '{}'", folder.shown())))
    }
}

fn read_inner(folder: &Folder) -> Result<Kustomization, Error> {
    Kustomization::read(folder)
        .map_err(|error| error.after(&format!("couldn't make target for path '{}'", folder.shown())))
}
