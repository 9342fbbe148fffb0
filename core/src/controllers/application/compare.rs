//! Git against the live objects. An object is in sync when applying its manifest would change nothing.

use std::rc::Rc;

use sai_kinds::{ObjectRef, served as kinds};
use sai_lang::json::{Json, merge_patch, object};
use serde_json::Value;

use super::{health, ignore, manifests, order};
use crate::api::admit::LAST_APPLIED;
use crate::cluster::{Context, apply};
use crate::korean::application as korean;
use crate::patch::{Change, diff};
use crate::reason::application::{ApplicationReason as Reason, SourceError};
use crate::store::Store;
use crate::world::git::Commit;

const COMPARE_OPTIONS: &str = "argocd.argoproj.io/compare-options";

/// An object that Git declares, that the Application once made, or both.
pub(crate) struct Resource {
    pub object: ObjectRef,
    pub manifest: Option<Value>,
    pub live: Option<Rc<Value>>,
    /// From the live value to Git's.
    pub differences: Vec<Change>,
    /// Where its status cannot tell: what the learner said, or Progressing while that is awaited.
    pub(super) told_health: Option<&'static str>,
}

pub(super) fn group(object: &Value) -> &str {
    kinds::split(object.text("apiVersion")).0
}

pub(super) fn tracked<'a>(store: &'a Store, app: &'a str) -> impl Iterator<Item = &'a Rc<Value>> {
    let mut found: Vec<_> =
        store.managed_by(&ObjectRef::new("Application", sai_kinds::application::NAMESPACE, app)).collect();
    found.sort_by_cached_key(|object| ObjectRef::of(object));
    found.into_iter()
}

/// Everything that an Application is about at this commit, in the order in which a sync takes it.
pub(crate) fn resources(app: &Value, commit: &Commit, store: &Store) -> Result<Vec<Resource>, SourceError> {
    let declared = manifests(app, commit)?.into_iter().filter(|manifest| !order::is_hook(manifest)).map(|manifest| {
        let object = ObjectRef::of(&manifest);
        let (live, differences) = (store.get(&object).cloned(), differences(app, &manifest, store));
        Resource { object, manifest: Some(manifest), live, differences, told_health: None }
    });
    let mut resources: Vec<_> = declared.collect();
    for live in tracked(store, app.name()) {
        let object = ObjectRef::of(live);
        if !resources.iter().any(|resource| resource.object == object) {
            let (live, differences) = (Some(live.clone()), Vec::new());
            resources.push(Resource { object, manifest: None, live, differences, told_health: None });
        }
    }
    resources.sort_by_key(|resource| (group(resource.either()).to_owned(), resource.object.clone()));
    Ok(resources)
}

/// The fields that a sync would change, from the live value to Git's, without those under `ignoreDifferences`.
pub(crate) fn differences(app: &Value, manifest: &Value, store: &Store) -> Vec<Change> {
    let Some(live) = store.get(&ObjectRef::of(manifest)) else { return Vec::new() };
    let mut predicted = apply::preview(store, manifest).unwrap_or_else(|_| {
        let mut merged = Value::clone(live);
        merge_patch(&mut merged, manifest);
        merged
    });
    let mut live = Value::clone(live);
    for side in [&mut live, &mut predicted] {
        side.unset("status");
        side.unset_annotation(LAST_APPLIED);
        for path in ignore::paths(app, side).iter().rev() {
            side.unset(path);
        }
    }
    diff(&live, &predicted)
}

impl Resource {
    pub(crate) fn is_synced(&self) -> bool {
        self.manifest.is_some() && self.live.is_some() && self.differences.is_empty()
    }

    /// The manifest, or else the live object.
    pub(super) fn either(&self) -> &Value {
        self.manifest.as_ref().or(self.live.as_deref()).unwrap_or(&Value::Null)
    }

    /// Its health and the message, if its kind has one.
    pub(super) fn health(&self) -> Option<(&'static str, &str)> {
        let own = || self.live.as_deref().map_or(Some(("Missing", "")), health::of);
        self.told_health.map(|health| (health, "")).or_else(own)
    }

    /// How status fields name it.
    pub(crate) fn address(&self) -> Value {
        let (group, version) = kinds::split(self.either().text("apiVersion"));
        let mut address =
            object([("kind", self.object.kind.as_str().into()), ("name", self.object.name.as_str().into())]);
        address.set_or_unset("namespace", self.object.namespace.as_str());
        address.set_or_unset("group", group);
        address.set("version", version);
        address
    }

    /// Its entry in `status.resources`.
    pub(super) fn status(&self) -> Value {
        let mut status = self.address();
        status.set("status", if self.is_synced() { "Synced" } else { "OutOfSync" });
        status.set_or_unset("requiresPruning", self.manifest.is_none());
        if let Some((health, message)) = self.health() {
            status.set("health.status", health);
            status.set_or_unset("health.message", message);
        }
        status
    }

    pub(super) fn why_out_of_sync(&self) -> Reason {
        let object = self.object.clone();
        match self.differences.first() {
            Some(change) => {
                Reason::Differs { object, path: change.path.clone(), live: change.from.clone(), git: change.to.clone() }
            }
            None if self.live.is_none() => Reason::NotCreated { object },
            None => Reason::LeftGit { object },
        }
    }

    /// Asks about the rules that are not simulated and might call it Synced after all. Returns whether none is left.
    pub(super) fn may_compare(&self, ctx: &mut Context, app: &Value) -> bool {
        let options = self.either().annotation(COMPARE_OPTIONS).filter(|_| self.live.is_some() && !self.is_synced());
        let mut paths = ignore::unreadable(app, self.either()).filter(|_| !self.differences.is_empty());
        options.is_none_or(|options| {
            ctx.may_ignore(&format!("{} compare-options", self.object), korean::compare_options(&self.object, options))
        }) && paths.all(|path| ctx.may_ignore(&format!("jq {path}"), korean::unsupported_jq(path)))
    }
}
