//! The manifests that are rehearsed, and the files that they come from.

use sai_kinds::views::{Namespace, Object, Rollout};
use sai_kinds::{ObjectRef, served};
use sai_lang::path;
use sai_lang::yaml::{self, Document};
use sai_render::members::{Layout, Unit};
use serde_json::Value;

use super::korean;
use crate::api::manifest::manifests;
use crate::dump;
use crate::store::Files;

/// They start runs of their own, or would put other declarations in place of these.
const LEFT_OUT: [&str; 8] =
    ["Application", "ApplicationSet", "CronJob", "CronWorkflow", "Job", "Pod", "Sensor", "Workflow"];

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub files: Files,
    pub(super) units: Vec<Unit>,
    pub(super) objects: Vec<Value>,
    /// Whether an object that is left out may have had a part.
    pub(super) has_left_out: bool,
}

/// Where an object is written.
pub(super) struct Source<'a> {
    pub file: &'a str,
    pub document: Document,
}

impl Input {
    /// Takes the files that are manifests by themselves, and what these units render. The error is in Korean.
    pub fn new(files: Files, units: &[Unit]) -> Result<Input, String> {
        let layout = Layout::of(&files);
        let mut objects = Vec::new();
        let is_manifest =
            |name: &str| [".yaml", ".yml", ".json"].iter().any(|ending| name.to_lowercase().ends_with(ending));
        for (name, text) in files.iter().filter(|(name, _)| is_manifest(name) && layout.member(&files, name).is_none())
        {
            let documents = yaml::parse(text).map_err(|problems| korean::unreadable(name, &problems))?;
            objects.extend(documents.iter().flat_map(manifests).map(|manifest| manifest.value.clone()));
        }
        for unit in units {
            let rendering = unit.render(&files).map_err(|error| korean::not_rendered(&unit.folder, &error))?;
            objects.extend(rendering.iter().flat_map(|it| &it.manifests).map(|manifest| manifest.value.clone()));
        }
        objects.retain(|object| Object::of(object).has_kind());
        let count = objects.len();
        objects.retain(|object| !LEFT_OUT.contains(&Object::of(object).kind()));
        for object in objects.iter_mut().map(Object::of_mut) {
            if object.namespace().is_empty() && served::is_namespaced(&object.reference().kind) {
                object.metadata_mut().set_namespace("default");
            }
        }
        // A namespace comes before what is in it, and a Rollout after what it refers to.
        objects.sort_by_key(|object| (Namespace::cast(object).is_none(), Rollout::cast(object).is_some()));
        let input = Input { files, units: units.to_vec(), has_left_out: objects.len() < count, objects };
        let rollouts: Vec<_> = input.rollouts().collect();
        match rollouts.iter().enumerate().find(|(place, rollout)| rollouts[..*place].contains(rollout)) {
            Some((_, twice)) => Err(korean::declared_twice(twice)),
            None => Ok(input),
        }
    }

    /// What belongs with one file of a workbench: the overlay or chart that it goes into, or else the manifests beside it
    /// that are not about another Rollout.
    pub fn around(mut files: Files, file: &str) -> Result<Input, String> {
        let layout = Layout::of(&files);
        if let Some(member) = layout.member(&files, file) {
            let [unit] = &member.units[..] else { return Err(korean::WHICH_OVERLAY.to_owned()) };
            let all = files.clone();
            files.retain(|name, _| layout.member(&all, name).is_some());
            return Input::new(files, std::slice::from_ref(unit));
        }
        let declared = |text: &str| {
            let documents = yaml::parse(text).ok().filter(|documents| !dump::is_dump(documents))?;
            Some(documents.iter().flat_map(manifests).map(|manifest| ObjectRef::of(manifest.value)).collect::<Vec<_>>())
        };
        let own = files.get(file).and_then(|text| declared(text)).unwrap_or_default();
        let has_rollout = own.iter().any(|object| object.kind == Rollout::KIND);
        let is_rival = |object: &ObjectRef| own.contains(object) || has_rollout && object.kind == Rollout::KIND;
        files.retain(|name, text| {
            name == file
                || path::dir(name) == path::dir(file) && declared(text).is_some_and(|all| !all.iter().any(is_rival))
        });
        Input::new(files, &[])
    }

    pub(super) fn rollouts(&self) -> impl Iterator<Item = ObjectRef> {
        self.objects.iter().filter_map(Rollout::cast).map(|rollout| rollout.reference())
    }

    pub(super) fn object(&self, address: &ObjectRef) -> Option<&Value> {
        self.objects.iter().rfind(|object| ObjectRef::of(object) == *address)
    }

    /// The document that has the object's field at `path`. An overlay may have added to the name.
    pub(super) fn source(&self, object: &ObjectRef, path: &str) -> Option<Source<'_>> {
        let documents = self.files.iter().flat_map(|(file, text)| {
            yaml::parse(text).unwrap_or_default().into_iter().map(move |document| Source { file, document })
        });
        let declares = |source: &Source| {
            let written = Object::of(&source.document.value);
            written.kind() == object.kind && object.name.contains(written.name()) && source.document.has_place(path)
        };
        documents.filter(declares).max_by_key(|source| {
            let written = Object::of(&source.document.value);
            (written.name().len(), written.namespace() == object.namespace, written.namespace().is_empty())
        })
    }
}
