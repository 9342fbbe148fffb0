//! What Argo CD's repository server does with one source. It answers to `GenerateManifests` and `GetAppSourceType`.

mod cache;
mod helm;
mod kustomize;

use std::rc::Rc;

use sai_lang::json::{Json, is_empty, merge_patch};
use sai_lang::time::Time;
use sai_lang::yaml::Document;
use sai_lang::{path, pattern};
use serde_json::Value;

use crate::korean::argo as korean;
use crate::origin::{Holder, Spot};
use crate::tree::Tree;
use crate::{Error, Files, Rendering, Tool, Unsupported};

/// What Argo CD's messages put in place of its own checkout's path.
const SHOWN_ROOT: &str = "<path to cached source>";
const SOURCE_FILE: &str = ".argocd-source";
const TYPES: [(&str, &str); 4] =
    [("kustomize", "Kustomize"), ("helm", "Helm"), ("directory", "Directory"), ("plugin", "Plugin")];

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The whole commit.
    pub files: &'a Files,
    /// One entry of the Application's `source` or `sources`.
    pub source: &'a Value,
    /// The `ref` of each source that has one, and the files of its commit.
    pub refs: &'a [(&'a str, &'a Files)],
    pub app: &'a str,
    /// The destination's.
    pub namespace: &'a str,
    pub project: &'a str,
    pub revision: &'a str,
    /// What a chart's `now` gives. Argo CD renders a commit once, so the commit's time stands for it.
    pub committed: Time,
    /// Each `group/version` and `group/version/Kind` that the cluster serves.
    pub api_versions: &'a [String],
}

#[derive(Clone)]
pub enum Generated {
    /// Plain files, to be read with these options.
    Directory {
        options: Value,
    },
    Rendered(Rc<Rendering>),
}

/// The same request is rendered once, so a poll costs a comparison.
pub fn generate(request: &Request) -> Result<Generated, Error> {
    cache::remembered(request, || {
        let tree = Tree::new(request.files, SHOWN_ROOT);
        let generated = Overrides::read(&tree, request).and_then(|source| source.generate(&tree));
        (generated, tree.allowance.spent())
    })
}

/// The Application's source, with what the repository's own `.argocd-source` files change in it.
struct Overrides<'a> {
    request: &'a Request<'a>,
    folder: String,
    value: Value,
    /// The strongest last.
    files: Vec<(Rc<Document>, Spot)>,
}

impl<'a> Overrides<'a> {
    fn read(tree: &Tree, request: &'a Request<'a>) -> Result<Overrides<'a>, Error> {
        let chart = request.source.text("chart");
        if !chart.is_empty() || request.source.text("repoURL").starts_with("oci://") {
            let name = if chart.is_empty() { request.source.text("repoURL") } else { chart };
            return Err(Error::unknown(Unsupported::RemoteChart, name));
        }
        let folder = path::clean(request.source.text("path"));
        let mut source = Overrides { request, folder, value: request.source.clone(), files: Vec::new() };
        for name in [format!("{SOURCE_FILE}.yaml"), format!("{SOURCE_FILE}-{}.yaml", request.app)] {
            let name = path::join(&source.folder, &name);
            let parsed = tree.parse_file(&name, &tree.read(&name)?.unwrap_or_default());
            let context =
                format!("error getting app source type: error while parsing source parameters: {}", tree.shown(&name));
            if let Some((document, spot)) = parsed.map_err(|error| error.after(&context))?.into_iter().next() {
                merge_patch(&mut source.value, &document.value);
                source.files.push((document, spot));
            }
        }
        Ok(source)
    }

    fn generate(&self, tree: &Tree) -> Result<Generated, Error> {
        // The Application controller drops an empty `helm: {}` or the like before it asks.
        let is_set = |key: &str| {
            self.value.entries(key).any(|(_, item)| !is_empty(item)) || key == "plugin" && self.value.has(key)
        };
        let named: Vec<_> = TYPES.iter().filter(|(key, _)| is_set(key)).map(|(_, name)| *name).collect();
        let tool = match named[..] {
            [] => Tool::of_folder(self.request.files, &self.folder),
            ["Kustomize"] => Some(Tool::Kustomize),
            ["Helm"] => Some(Tool::Helm),
            ["Plugin"] => return Err(Error::unknown(Unsupported::Plugin, "plugin")),
            [_] => None,
            _ => {
                let message =
                    format!("error getting app source type: multiple application sources defined: {}", named.join(","));
                return Err(Error::failed(message, korean::TWO_TOOLS));
            }
        };
        let rendering = match tool {
            None => return Ok(Generated::Directory { options: self.value["directory"].clone() }),
            Some(Tool::Kustomize) => kustomize::render(tree, self)?,
            Some(Tool::Helm) => helm::render(tree, self)?,
        };
        Ok(Generated::Rendered(Rc::new(rendering)))
    }

    /// Where a path of the source is written.
    fn spot(&self, path: &str) -> Spot {
        let file = self.files.iter().rfind(|(document, _)| document.value.has(path));
        Spot { holder: file.map_or(Holder::Application, |(_, spot)| spot.holder.clone()), path: path.to_owned() }
    }

    /// Fills in `$ARGOCD_APP_NAME` and the rest of the build environment. Any other variable is empty.
    fn expand(&self, text: &str) -> String {
        let Request { app, namespace, project, revision, source, .. } = *self.request;
        let value = |name: &str| match name.strip_prefix("ARGOCD_APP_").unwrap_or_default() {
            _ if name == "$" => "$",
            "NAME" => app,
            "NAMESPACE" => namespace,
            "PROJECT_NAME" => project,
            "REVISION" => revision,
            "REVISION_SHORT" => revision.get(..7).unwrap_or(revision),
            "REVISION_SHORT_8" => revision.get(..8).unwrap_or(revision),
            "SOURCE_REPO_URL" => source.text("repoURL"),
            "SOURCE_PATH" => source.text("path"),
            "SOURCE_TARGET_REVISION" => source.text("targetRevision"),
            _ => "",
        };
        let Ok(variable) = pattern::compile(r"\$(\$|\w+|\{\w*\})") else { return text.to_owned() };
        let (mut expanded, mut done) = (String::new(), 0);
        for found in variable.find_iter(text) {
            expanded += &text[done..found.start()];
            expanded += value(found.as_str()[1..].trim_matches(['{', '}']));
            done = found.end();
        }
        expanded + &text[done..]
    }
}
