//! What set a rendered field, in words, and the way back to it from a live object.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::quantity;
use sai_kinds::views::{Application, Object};
use sai_lang::json::{Json, plain};
use sai_render::argo::Generated;
use sai_render::{Manifest, Origin, Rendering};
use serde_json::Value;

use super::korean;
use crate::cluster::Cluster;
use crate::command::render::LastRendered;
use crate::controllers::application::{self, revision, source};
use crate::limits;
use crate::step::Step;
use crate::workbench::listing;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OriginNote {
    /// Such as `prod/mode.yaml:6`.
    pub place: String,
    /// The value as it was set there. Empty for a map or a list.
    pub value: String,
    /// In Korean, with `backticks` around code.
    pub words: String,
}

impl OriginNote {
    pub(super) fn of(origin: &Origin) -> OriginNote {
        let is_scalar = !origin.value.is_object() && !origin.value.is_array();
        OriginNote {
            place: korean::place(&origin.source),
            value: if is_scalar { listing::brief(&origin.value) } else { String::new() },
            words: korean::role(origin.role, &origin.key),
        }
    }
}

/// What set a field that `writer` applied from a kustomization or a chart, the decisive origin first. Empty for any other
/// field. `cluster` is as that step left it.
pub fn live_origins(cluster: &Cluster, writer: &Step, object: &ObjectRef, path: &str) -> Vec<OriginNote> {
    let Some(live) = cluster.store.get(object) else { return Vec::new() };
    let notes = |manifest: &Manifest| {
        let (rendered, stored) = (Object::of(&manifest.value), Object::of(live));
        let is_it = (rendered.kind(), rendered.name()) == (stored.kind(), stored.name())
            && ["", stored.namespace()].contains(&rendered.namespace());
        let origins =
            (is_it && is_as_rendered(manifest.value.at(path), live.at(path))).then(|| manifest.origins(path))?;
        Some(origins.iter().take(limits::PICTURE_TABLE_ROWS).map(OriginNote::of).collect::<Vec<_>>())
    };
    // Of two manifests for one object, the later counts.
    let found = if writer.controller() == Some(application::CONTROLLER) {
        let synced = writer.target().map(|app| synced_by(cluster, app)).unwrap_or_default();
        synced.iter().flat_map(|rendering| &rendering.manifests).rev().find_map(notes)
    } else {
        let last = cluster.memories.get::<LastRendered>().filter(|last| last.step == writer.index);
        last.and_then(|last| last.manifests.iter().rev().find_map(|manifest| notes(manifest)))
    };
    found.unwrap_or_default()
}

/// The API server respells quantities, and adds defaults to maps and lists.
fn is_as_rendered(rendered: &Value, live: &Value) -> bool {
    let amount = |value| quantity::parse(&plain(value));
    rendered.is_object()
        || rendered.is_array()
        || rendered == live
        || amount(live).is_some() && amount(live) == amount(rendered)
}

/// The renderings of an Application's latest sync, which may be of an older commit than it last read.
fn synced_by(cluster: &Cluster, app: &ObjectRef) -> Vec<Rc<Rendering>> {
    let Some(app) = cluster.store.get(app).and_then(|app| Application::cast(app)) else { return Vec::new() };
    let result = app.status().operation_state().sync_result();
    let revisions = revision::resolve(cluster, result.all_sources(), &result.all_revisions());
    let Ok(declared) = revisions.and_then(|revisions| source::load(app, result.all_sources(), &revisions)) else {
        return Vec::new();
    };
    let rendering = |generated: &Generated| match generated {
        Generated::Rendered(rendering) => Some(rendering.clone()),
        Generated::Directory { .. } => None,
    };
    declared.generated.iter().flatten().filter_map(rendering).collect()
}
