//! Git against the live objects: `CompareAppState` in `controller/state.go`, and gitops-engine's `sync.Reconcile`.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::application::has_namespace;
use sai_kinds::application::{
    ConditionType, DeleteHook, NAMESPACE, SyncStatus, hooks, ignores_extraneous, is_self_referenced, tracking_app,
};
use sai_kinds::views::{AppProject, Application, Object};
use sai_lang::json::Json;
use serde_json::Value;

use super::revision::Revision;
use super::source::{self, Declared};
use super::spec;
use crate::cluster::Cluster;
use crate::patch::Change;
use crate::reason::application::{ApplicationReason as Reason, SourceError, Warning};
use crate::store::Store;

/// An object that Git declares, that the Application once made, or both.
pub(crate) struct Resource {
    pub object: ObjectRef,
    pub manifest: Option<Rc<Value>>,
    pub live: Option<Rc<Value>>,
    /// From the live value to Git's.
    pub differences: Rc<[Change]>,
    /// `None` for what is never compared: a hook, an object marked `Skip`, a copy with another's annotation.
    pub status: Option<SyncStatus>,
}

pub(crate) struct Comparison {
    /// By group, kind, namespace and name. A hook is among them only while it is live.
    pub resources: Vec<Resource>,
    /// The hooks that a sync runs.
    pub hooks: Vec<Rc<Value>>,
    pub delete_hooks: BTreeSet<DeleteHook>,
    pub warnings: Vec<Warning>,
    pub status: SyncStatus,
}

/// The live objects that carry the Application's mark, and that its project lets it see.
pub(super) fn tracked(store: &Store, app: &Application, project: &AppProject) -> Vec<Rc<Value>> {
    let site = spec::site(app.spec().destination());
    let marked =
        store.managed_by(&Application::address(NAMESPACE, app.name())).map(|object| Object::shared(object.clone()));
    let own =
        marked.filter(|object| object.metadata().owner_references().is_empty() && project.permits_live(object, site));
    own.filter_map(|object| store.get(&ObjectRef::of(object.json())).cloned()).collect()
}

impl Comparison {
    /// With the Application's own sources at these revisions, for those who only look.
    pub fn at(cluster: &Cluster, app: &Application, revisions: &[Revision]) -> Result<Comparison, SourceError> {
        let project = spec::validate(cluster, app).map_err(|mut flaws| SourceError::Spec(flaws.swap_remove(0)))?;
        let declared = source::load(app, app.spec().all_sources(), revisions)?;
        Ok(Comparison::of(&cluster.store, app, &project, Some(&declared)))
    }

    /// Where nothing is `declared`, because Git could not be read, the live objects are listed as Unknown.
    pub fn of(store: &Store, app: &Application, project: &AppProject, declared: Option<&Declared>) -> Comparison {
        let mut comparison = Comparison {
            resources: Vec::new(),
            hooks: Vec::new(),
            delete_hooks: BTreeSet::new(),
            warnings: Vec::new(),
            status: SyncStatus::Synced,
        };
        if let Some(declared) = declared {
            comparison.add_declared(store, app, project, declared);
        }
        let known: BTreeSet<_> = comparison.resources.iter().map(|resource| resource.object.clone()).collect();
        let others =
            tracked(store, app, project).into_iter().map(|live| Resource::new(None, Some(live), Rc::default()));
        comparison.resources.extend(others.filter(|resource| !known.contains(&resource.object)));
        comparison.resources.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));

        let is_out_of_sync = |resource: &Resource| {
            resource.status == Some(SyncStatus::OutOfSync)
                && (resource.manifest.is_some() || !ignores_extraneous(resource.either()))
        };
        if declared.is_none() {
            comparison.status = SyncStatus::Unknown;
        } else if comparison.resources.iter().any(is_out_of_sync) || app.has_new_namespace_metadata() {
            comparison.status = SyncStatus::OutOfSync;
        }
        for resource in &mut comparison.resources {
            let object = resource.either();
            if declared.is_none() || !project.permits_kind(Object::of(object), has_namespace(object)) {
                resource.status = Some(SyncStatus::Unknown);
            }
        }
        comparison
    }

    fn add_declared(&mut self, store: &Store, app: &Application, project: &AppProject, declared: &Declared) {
        let site = spec::site(app.spec().destination());
        let repeated =
            declared.repeated.iter().map(|(key, times)| Warning::Repeated { key: key.clone(), times: *times });
        self.warnings.extend(repeated);
        self.warnings.extend(declared.excluded.iter().map(|object| Warning::Excluded {
            group: Object::of(object).group().to_owned(),
            object: ObjectRef::of(object),
        }));
        for manifest in &declared.manifests {
            let value = &manifest.value;
            let delete_hooks: Vec<_> = DeleteHook::ALL.iter().filter(|moment| moment.includes(value)).collect();
            self.delete_hooks.extend(delete_hooks.iter().copied());
            if hooks::is_hook(value) || !delete_hooks.is_empty() {
                self.hooks.extend((!hooks::phases(value).is_empty()).then(|| value.clone()));
                continue;
            }
            let live = store.get(&manifest.object).filter(|live| project.permits_live(Object::of(live), site));
            if let Some(other) = live.and_then(|live| tracking_app(live)).filter(|other| *other != app.name()) {
                let (object, app, other) = (manifest.object.clone(), app.name().to_owned(), other.to_owned());
                self.warnings.push(Warning::Shared { object, app, other });
            }
            if value.namespace().is_empty() && has_namespace(value) {
                let version = Object::of(value).api_version();
                let version = if version.contains('/') { version.to_owned() } else { format!("/{version}") };
                self.warnings.push(Warning::NoNamespace { object: manifest.object.clone(), version });
            }
            let differences = live.map(|live| manifest.differences(live, app.spec().ignore_differences()));
            self.resources.push(Resource::new(Some(value.clone()), live.cloned(), differences.unwrap_or_default()));
        }
    }

    pub fn conditions(&self) -> impl Iterator<Item = (ConditionType, String)> {
        self.warnings.iter().map(|warning| (warning.condition(), warning.to_string()))
    }

    pub(super) fn why_out_of_sync(&self) -> Reason {
        let is_cause = |resource: &&Resource| {
            resource.status.is_some()
                && !resource.is_synced()
                && (resource.manifest.is_some() || !ignores_extraneous(resource.either()))
        };
        let Some(resource) = self.resources.iter().find(is_cause) else { return Reason::NamespaceMetadataChanged };
        let object = resource.object.clone();
        match resource.differences.first() {
            Some(change) => {
                Reason::Differs { object, path: change.path.clone(), live: change.from.clone(), git: change.to.clone() }
            }
            None if resource.live.is_none() => Reason::NotCreated { object },
            None => Reason::LeftGit { object },
        }
    }
}

impl Resource {
    fn new(manifest: Option<Rc<Value>>, live: Option<Rc<Value>>, differences: Rc<[Change]>) -> Resource {
        let mut resource = Resource { object: ObjectRef::default(), manifest, live, differences, status: None };
        resource.object = ObjectRef::of(resource.either());
        let is_compared = match &resource.manifest {
            Some(manifest) => !hooks::is_skipped(manifest),
            None => resource.requires_pruning(),
        };
        let status = if resource.is_synced() { SyncStatus::Synced } else { SyncStatus::OutOfSync };
        resource.status = (is_compared && !resource.is_hook()).then_some(status);
        resource
    }

    pub fn is_synced(&self) -> bool {
        self.manifest.is_some() && self.live.is_some() && self.differences.is_empty()
    }

    /// The manifest, or else the live object.
    pub fn either(&self) -> &Value {
        self.manifest.as_deref().or(self.live.as_deref()).unwrap_or(&Value::Null)
    }

    pub fn is_hook(&self) -> bool {
        let object = self.live.as_deref().unwrap_or(self.either());
        hooks::is_hook(object) || DeleteHook::ALL.iter().any(|moment| moment.includes(object))
    }

    /// Argo CD says so of a finished hook too, though no sync prunes one.
    pub fn requires_pruning(&self) -> bool {
        self.manifest.is_none() && is_self_referenced(self.either())
    }

    fn sort_key(&self) -> (&str, &ObjectRef) {
        (Object::of(self.either()).group(), &self.object)
    }
}
