//! Kustomize 5.8 and Helm 4.2: files in, manifests out, with each field's origin. It knows no cluster.

pub mod argo;
mod error;
pub mod helm;
mod korean;
pub mod kustomize;
pub mod limits;
pub mod members;
mod origin;
mod tree;

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

pub use error::{Bound, Error, Failure, Unknown, Unsupported};
pub use origin::{Origin, Role, Source};

/// Texts by their paths from the top of the repository.
pub type Files = BTreeMap<String, Rc<str>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tool {
    Helm,
    Kustomize,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Tool::Helm => "Helm",
            Tool::Kustomize => "Kustomize",
        }
    }

    /// The tool for which a file makes its folder a unit.
    pub fn of_file(name: &str) -> Option<Tool> {
        match sai_lang::path::base(name) {
            helm::CHART_FILE => Some(Tool::Helm),
            base => kustomize::FILE_NAMES.contains(&base).then_some(Tool::Kustomize),
        }
    }

    /// The tool that Argo CD would choose for a folder.
    pub fn of_folder(files: &Files, folder: &str) -> Option<Tool> {
        let has = |name: &&str| files.contains_key(&sai_lang::path::join(folder, name));
        let helm = has(&helm::CHART_FILE).then_some(Tool::Helm);
        kustomize::FILE_NAMES.iter().any(has).then_some(Tool::Kustomize).or(helm)
    }
}

pub struct Rendering {
    pub tool: Tool,
    pub manifests: Vec<Manifest>,
    /// What the tool writes to standard error although it succeeds.
    pub warnings: Vec<String>,
}

pub struct Manifest {
    pub value: Value,
    trace: Trace,
}

enum Trace {
    Kustomize(kustomize::History),
    Helm(helm::Trace),
}

impl Manifest {
    /// What set the field at a path, the decisive origin first. Empty for a field that the manifest lacks.
    pub fn origins(&self, path: &str) -> Vec<Origin> {
        match &self.trace {
            Trace::Kustomize(history) => history.origins(&self.value, path),
            Trace::Helm(trace) => trace.origins(&self.value, path),
        }
    }
}
