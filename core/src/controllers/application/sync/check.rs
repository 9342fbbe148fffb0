//! What stops a sync before it writes, and what to blame once it has failed.

use sai_kinds::admission::Stage;
use sai_kinds::application::has_namespace;
use sai_kinds::application::{OperationPhase, ResultCode, SyncOption, SyncPhase};
use sai_kinds::served;
use sai_kinds::views::{AppProject, Application, Object, SyncRequest};
use sai_lang::json::Json;
use serde_json::Value;

use super::super::spec;
use super::task::Task;
use super::write::Manner;
use crate::api::{Refusal, admit};
use crate::reason::application::SyncFault;
use crate::store::Store;

/// The check in `getSyncTasks`, with `validateSyncPermissions`: the cluster must serve the kind, and the project permit
/// it. Gives Argo CD's message.
pub(super) fn invalid(
    store: &Store,
    app: &Application,
    project: &AppProject,
    request: &SyncRequest,
    task: &Task,
) -> Option<(String, SyncFault)> {
    let (object, address) = (Object::of(task.either()), task.object.clone());
    let (name, namespace) = (project.name().to_owned(), object.namespace());
    let is_namespaced = has_namespace(object.json());
    if let Some(explanation) = why_unserved(store, object.json()) {
        let skip = SyncOption::SkipDryRunOnMissingResource;
        let is_excused = skip.is_among(request.sync_options()) || skip.is_on(object.json());
        (!is_excused).then_some((not_discovered(object), SyncFault::Refused { object: address, explanation }))
    } else if !project.permits_kind(object, is_namespaced) {
        let message = format!("resource {}:{} is not permitted in project {name}", object.group(), object.kind());
        Some((message, SyncFault::KindForbidden { object: address, project: name, is_namespaced }))
    } else if is_namespaced && !project.permits_destination(spec::site(app.spec().destination()), namespace) {
        let message = format!("namespace {namespace} is not permitted in project '{name}'");
        Some((message, SyncFault::NamespaceForbidden { object: address, project: name }))
    } else {
        None
    }
}

/// What `ServerResourceForGroupVersionKind` says of a kind that the cluster does not serve.
fn not_discovered(object: &Object) -> String {
    let version = object.api_version();
    if served::all().any(|kind| kind.api_version() == version) {
        format!("{} \"\" not found", [object.kind(), object.group()].join(".").trim_end_matches('.'))
    } else {
        format!(
            "failed to discover server resources for group version {version}: the server could not find the requested \
             resource"
        )
    }
}

/// In Korean, where the cluster has no such kind or no such version of it.
fn why_unserved(store: &Store, manifest: &Value) -> Option<String> {
    let version = served::split(Object::of(manifest).api_version()).1;
    if sai_kinds::spec_of(manifest).is_some_and(|kind| kind.versions.contains(&version)) {
        return None;
    }
    let refusal = admit::plan_create(store, manifest, manifest.namespace()).err()?;
    refusal.faults.into_iter().find(|fault| fault.stage == Stage::Mapping).map(|fault| fault.explanation)
}

/// The dry run is kubectl's own, on the client's side. What only the API server would refuse passes it.
pub(super) fn dry_run(store: &Store, request: &SyncRequest, task: &Task) -> Option<Refusal> {
    let target = task.target.as_deref().filter(|target| why_unserved(store, target).is_none())?;
    Manner::of(task, request).plan(store, target).err().filter(|refusal| !refusal.is_from_server())
}

/// Why the attempt that these tasks belong to has failed, going by their results.
pub(crate) fn fault(
    store: &Store,
    app: &Application,
    project: &AppProject,
    request: &SyncRequest,
    tasks: &[Task],
) -> Option<SyncFault> {
    if let Some((_, fault)) = tasks.iter().find_map(|task| invalid(store, app, project, request, task)) {
        return Some(fault);
    }
    let task = tasks.iter().find(|task| task.has_failed() && task.phase != SyncPhase::SyncFail)?;
    let object = task.object.clone();
    Some(match (task.code, task.state) {
        (Some(ResultCode::SyncFailed), Some(OperationPhase::Error)) => SyncFault::Vanished { object },
        (Some(ResultCode::SyncFailed), _) => {
            let refusal = Manner::of(task, request).plan(store, task.either()).err();
            SyncFault::Refused { object, explanation: refusal.map(|refusal| refusal.korean()).unwrap_or_default() }
        }
        _ if task.is_hook => SyncFault::HookFailed { object, phase: task.phase },
        _ => SyncFault::Degraded { object },
    })
}
