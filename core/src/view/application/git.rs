//! What pushed Git says about a live object, for the gap.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::application::manager_of;
use sai_kinds::views::Application;
use serde_json::Value;

use crate::cluster::Cluster;
use crate::controllers::application::Comparison;
use crate::controllers::application::revision;
use crate::korean::Korean;
use crate::view::objects::all;

pub(in crate::view) struct Source<'a> {
    pub application: &'a Application,
    /// None when the object has been removed from Git. The error says why Git cannot be read.
    pub manifest: Result<Option<Rc<Value>>, String>,
    pub commit: String,
    /// Whether Argo CD has read that commit yet.
    pub is_fetched: bool,
    /// Whether Argo CD finds nothing to change. It does not compare what was added by hand, or is to be ignored.
    pub is_in_sync: bool,
    /// Whether the Application holds still for a question of its own.
    pub is_held: bool,
}

/// Absent when no Application manages the object, or would.
pub(in crate::view) fn source_of<'a>(cluster: &'a Cluster, object: &Value) -> Option<Source<'a>> {
    let target = ObjectRef::of(object);
    let manager = manager_of(object).and_then(|app| cluster.store.get(&app)).map(|app| &**app);
    manager.into_iter().chain(all(cluster, Application::KIND)).map(Application::of).find_map(|app| {
        let newest = revision::newest(cluster, app);
        let ids = newest.as_deref().map(revision::ids).unwrap_or_default();
        let ids: Vec<_> = ids.iter().map(String::as_str).collect();
        let comparison = newest.and_then(|revisions| Comparison::at(cluster, app, &revisions));
        let own =
            comparison.map(|comparison| comparison.resources.into_iter().find(|resource| resource.object == target));
        let is_listed = app.status().resources().iter().any(|state| state.reference() == target);
        (is_listed || matches!(own, Ok(Some(_)))).then(|| Source {
            application: app,
            commit: revision::short_ids(&ids),
            is_fetched: !ids.is_empty() && ids == app.status().sync().all_revisions(),
            is_held: asks(cluster, app),
            is_in_sync: matches!(&own, Ok(Some(resource)) if resource.is_synced()),
            manifest: own.map(|own| own.and_then(|resource| resource.manifest)).map_err(|error| error.korean()),
        })
    })
}

pub(super) fn asks(cluster: &Cluster, app: &Application) -> bool {
    let app = app.reference();
    cluster.questions_of(&app).iter().any(|question| question.object == app)
}
