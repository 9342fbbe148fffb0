//! `helm template`, which answers to `Install.Run` and `renderResources` in Helm's `action` package.

mod chart;
mod coalesce;
mod documents;
mod engine;
mod functions;
mod objects;
mod schema;
mod set;
mod trace;
mod values;

use std::rc::Rc;

use sai_lang::template::sprig;
use sai_lang::time::Time;
use sai_lang::{path, pattern};

pub use documents::{Section, printed, printed_only};
pub use set::SetKind;
pub(crate) use trace::Trace;
pub(crate) use values::Values;

use self::chart::Chart;
use crate::korean::helm as korean;
use crate::origin::{Holder, Spot};
use crate::tree::{Tree, is_url};
use crate::{Error, Files, Rendering, Tool, Unsupported};

pub const VERSION: &str = "v4.2.0";
pub const CHART_FILE: &str = "Chart.yaml";
pub const DEFAULT_RELEASE: &str = "release-name";
/// The version of Kubernetes that Helm 4.2 assumes when it is told of none.
const DEFAULT_KUBE_VERSION: &str = "v1.36.0";
const NAME_PATTERN: &str = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";
const NAME_BYTES: usize = 53;

#[derive(Clone, Debug, Default)]
pub struct Release {
    pub name: String,
    pub namespace: String,
    pub kube_version: Option<String>,
    /// Beside those that Helm knows by itself.
    pub api_versions: Vec<String>,
    pub includes_crds: bool,
    pub skips_hooks: bool,
    pub skips_tests: bool,
    pub skips_schema: bool,
    pub is_upgrade: bool,
    pub now: Time,
    /// Decides what `randAlphaNum` and its like give.
    pub seed: u64,
}

/// The values that a command line gives.
#[derive(Default)]
pub struct Flags {
    /// Each file's name and text.
    pub files: Vec<(String, Rc<str>)>,
    pub sets: Vec<(SetKind, String)>,
}

/// What `helm template` prints, in its order.
pub fn template(files: &Files, folder: &str, release: &Release, flags: &Flags) -> Result<Vec<Section>, Error> {
    let tree = Tree::new(files, "");
    let mut values = Values::new();
    for (name, text) in &flags.files {
        values.add_file(&tree, name, &crate::tree::normalized(text))?;
    }
    // Whatever their order on the command line, each kind of flag is stronger than the one before it.
    let mut sets: Vec<_> = flags.sets.iter().collect();
    sets.sort_by_key(|(kind, _)| *kind);
    for (kind, line) in sets {
        values.set(&tree, *kind, line, &Spot::top(Holder::CommandLine))?;
    }
    sections(&tree, &path::clean(folder), release, values)
}

/// Whether every subchart that a chart's own values switch on is among the files.
pub fn check_dependencies(files: &Files, folder: &str) -> Result<(), Error> {
    let (tree, mut values) = (Tree::new(files, ""), Values::new());
    Chart::load(&tree, &path::clean(folder), &mut values.ledger, "", 0)?.drop_disabled(&tree, &values.given)
}

pub(crate) fn render(tree: &Tree, folder: &str, release: &Release, values: Values) -> Result<Rendering, Error> {
    let sections = sections(tree, folder, release, values)?;
    let manifests = sections.iter().map(Section::manifests).collect::<Result<Vec<_>, _>>()?;
    let manifests = manifests.into_iter().flatten().collect();
    Ok(Rendering { tool: Tool::Helm, manifests, warnings: Vec::new() })
}

fn sections(tree: &Tree, folder: &str, release: &Release, mut values: Values) -> Result<Vec<Section>, Error> {
    if is_url(folder) || folder.starts_with("oci:") {
        return Err(Error::unknown(Unsupported::RemoteChart, folder));
    }
    let mut chart = Chart::load(tree, folder, &mut values.ledger, "", 0)?;
    if chart.is_library() {
        return Err(Error::failed("library charts are not installable", korean::LIBRARY));
    }
    check_name(&release.name)?;
    chart.drop_disabled(tree, &values.given)?;
    coalesce::import_values(tree, &mut chart)?;
    let merged = coalesce::with_defaults(tree, &chart, &values.given, coalesce::Nulls::Delete)?;
    if !release.skips_schema {
        schema::check(tree, &chart, &merged)?;
    }
    let kube_version = release.kube_version.as_deref().unwrap_or(DEFAULT_KUBE_VERSION);
    let kube_version = format!("v{}", kube_version.trim_start_matches('v'));
    let required = chart.text("kubeVersion");
    if !required.is_empty() && sprig::satisfies(&kube_version, &required) != Ok(true) {
        let message =
            format!("chart requires kubeVersion: {required} which is incompatible with Kubernetes {kube_version}");
        return Err(Error::failed(message, korean::kube_version(&required, &kube_version)));
    }
    let shared = objects::shared(release, &kube_version);
    let outputs = engine::run(tree, &chart, merged, &shared, release, &mut values.ledger)?;
    documents::sorted(tree, &chart, outputs, release, Rc::new(values.ledger))
}

fn check_name(name: &str) -> Result<(), Error> {
    if name.len() <= NAME_BYTES && pattern::compile(NAME_PATTERN).is_ok_and(|regex| regex.is_match(name)) {
        return Ok(());
    }
    let rule = format!(
        "invalid release name, must match regex {NAME_PATTERN} and the length must not be longer than {NAME_BYTES}"
    );
    Err(Error::failed(format!("release name \"{name}\": {rule}"), korean::bad_release_name(name)))
}
