//! The manifests that an Application gets from its sources: `GetRepoObjs` and `NormalizeTargetObjects` in
//! `controller/state.go`.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::LazyLock;

use sai_kinds::application::has_namespace;
use sai_kinds::application::{TRACKING_ID, is_crd, is_excluded, tracking_id};
use sai_kinds::served;
use sai_kinds::views::{Application, ApplicationSource, Object};
use sai_lang::json::Json;
use sai_render::Error;
use sai_render::argo::{self, Generated, Request};
use serde_json::Value;

use super::diff::Manifest;
use super::directory;
use super::revision::{Revision, ids};
use crate::limits;
use crate::reason::application::{SourceError, SourceFault};

/// All that an Application's sources declare at some revisions.
#[derive(Default)]
pub(crate) struct Declared {
    /// With the namespace and the tracking annotation that Argo CD adds. Of two for one object, the later is kept.
    pub manifests: Vec<Manifest>,
    /// The `group/kind/namespace/name` of each object that was declared more than once, and how often.
    pub repeated: Vec<(String, usize)>,
    /// Those that Argo CD's settings leave out.
    pub excluded: Vec<Value>,
    /// What made the manifests of each source. `None` for one that only lends its files.
    pub generated: Vec<Option<Generated>>,
}

impl Declared {
    /// What `status.sourceType` says of each source.
    pub fn source_types(&self) -> Vec<&'static str> {
        let name = |generated: &Option<Generated>| match generated {
            Some(Generated::Rendered(rendering)) => rendering.tool.name(),
            Some(Generated::Directory { .. }) => "Directory",
            None => "",
        };
        self.generated.iter().map(name).collect()
    }
}

/// What a chart's `.Capabilities.APIVersions` has.
static API_VERSIONS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let of_kinds = served::all().flat_map(|kind| [kind.api_version(), format!("{}/{}", kind.api_version(), kind.name)]);
    BTreeSet::from_iter(of_kinds).into_iter().collect()
});

type Loaded = Result<Rc<Declared>, SourceError>;

/// Stands for the repo server's cache. Its keys hold all that an answer depends on, so no run can tell that it is there.
#[derive(Default)]
struct Cache {
    answers: BTreeMap<String, Loaded>,
    manifests: usize,
}

thread_local!(static CACHE: RefCell<Cache> = RefCell::default());

pub(crate) fn load(app: &Application, sources: &[ApplicationSource], revisions: &[Revision]) -> Loaded {
    let spec = app.spec();
    if spec.has_source_hydrator() {
        return Err(SourceError::unsupported("spec.sourceHydrator"));
    }
    let context = [app.name(), spec.destination().namespace(), spec.project_name()];
    let key = format!("{context:?} {:?} {sources:?}", ids(revisions));
    if let Some(known) = CACHE.with_borrow(|cache| cache.answers.get(&key).cloned()) {
        return known;
    }
    let loaded = generate(app, sources, revisions).map(Rc::new);
    CACHE.with_borrow_mut(|cache| {
        if cache.manifests > limits::CACHED_MANIFESTS {
            *cache = Cache::default();
        }
        cache.manifests += 1 + loaded.as_ref().map_or(0, |declared| declared.manifests.len());
        cache.answers.insert(key, loaded.clone());
    });
    loaded
}

fn generate(app: &Application, sources: &[ApplicationSource], revisions: &[Revision]) -> Result<Declared, SourceError> {
    let (no_files, namespace) = (Default::default(), app.spec().destination().namespace());
    let files = |revision| Revision::commit(revision).map_or(&no_files, |commit| &commit.files);
    let lenders = sources.iter().zip(revisions).filter(|(source, _)| !source.ref_().is_empty());
    let refs: Vec<_> = lenders.map(|(source, revision)| (source.ref_(), files(revision))).collect();
    let (mut objects, mut all_generated) = (Vec::new(), Vec::new());
    for (position, (source, revision)) in sources.iter().zip(revisions).enumerate() {
        let failed = |fault| SourceError::Failed { position, of: sources.len(), fault };
        if source.path().is_empty() && source.chart().is_empty() {
            all_generated.push(None);
            continue;
        }
        let folder = match revision {
            Revision::Commit(commit) => directory::find(&commit.files, source.path()).map_err(failed)?,
            Revision::Published(_) => String::new(),
        };
        let request = Request {
            files: files(revision),
            source: source.json(),
            refs: &refs,
            app: app.name(),
            namespace,
            project: app.spec().project_name(),
            revision: revision.id(),
            committed: revision.commit().map(|commit| commit.time).unwrap_or_default(),
            api_versions: &API_VERSIONS,
        };
        let generated = argo::generate(&request).map_err(|error| match &error {
            Error::Failed(_) => {
                failed(SourceFault::Tool { message: error.to_string(), explanation: error.explanation() })
            }
            Error::Unknown(unknown) => {
                SourceError::Unknown { key: unknown.key().to_owned(), explanation: error.explanation() }
            }
            Error::Bound(_) => SourceError::Bound(error.explanation()),
        })?;
        let made = match &generated {
            Generated::Rendered(rendering) => rendering.manifests.iter().map(|made| made.value.clone()).collect(),
            Generated::Directory { options } => directory::read(request.files, &folder, options, failed)?,
        };
        for object in made {
            objects.push(addressed(object, app.name(), namespace).map_err(failed)?);
        }
        all_generated.push(Some(generated));
    }
    let (excluded, objects) = objects.into_iter().partition(is_excluded);
    Ok(Declared { generated: all_generated, excluded, ..deduplicated(objects) })
}

fn addressed(mut value: Value, app: &str, destination: &str) -> Result<Value, SourceFault> {
    let is_namespaced = has_namespace(&value);
    let annotations = Object::of(&value).metadata().annotations().json();
    if let Some((key, _)) = annotations.entries("").find(|(_, text)| !text.is_string() && !text.is_null()) {
        return Err(SourceFault::Annotation { object: sai_kinds::ObjectRef::of(&value), key: key.clone() });
    }
    let metadata = Object::of_mut(&mut value).metadata_mut();
    if !is_namespaced {
        metadata.clear_namespace();
    } else if metadata.namespace().is_empty() && !destination.is_empty() {
        metadata.set_namespace(destination);
    }
    if !is_crd(&value) {
        let id = tracking_id(app, destination, &value);
        value.set_annotation(TRACKING_ID, &id);
    }
    Ok(value)
}

fn deduplicated(objects: Vec<Value>) -> Declared {
    let (mut counts, mut manifests) = (BTreeMap::new(), Vec::new());
    for value in objects.into_iter().rev() {
        let key = [Object::of(&value).group(), value.kind(), value.namespace(), value.name()].join("/");
        let count = counts.entry(key).or_insert(0);
        *count += usize::from(!value.name().is_empty());
        if *count <= 1 {
            manifests.push(Manifest::new(value));
        }
    }
    manifests.reverse();
    let repeated = counts.into_iter().filter(|(_, count)| *count > 1).collect();
    Declared { manifests, repeated, ..Declared::default() }
}
