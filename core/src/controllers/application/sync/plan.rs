//! The tasks of a sync, in their order: gitops-engine's `getSyncTasks` and `syncTasks.Sort`. They are worked out afresh
//! at every step, from Git, the live objects and the results so far.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::application::hooks::{self, HOOK_FINALIZER};
use sai_kinds::application::{SYNC_OPTIONS, SyncOption, SyncPhase, defined_kind};
use sai_kinds::views::{Application, Namespace, Object, OperationState, SyncRequest};
use sai_lang::json::Json;
use serde_json::Value;

use super::super::{Comparison, ignore};
use super::task::Task;
use crate::store::Store;

/// Within a wave. Any other kind, and so every custom resource, comes after these.
const KIND_ORDER: &str = "Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget \
    ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim \
    CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList \
    RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment \
    HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService";

pub(crate) fn plan(store: &Store, app: &Application, comparison: &Comparison, state: &OperationState) -> Vec<Task> {
    let request = state.operation().sync();
    let mut tasks = resource_tasks(app, comparison, request);
    // A partial sync runs no hook, and neither does the `apply` strategy, which a rollback has.
    if request.resources().is_empty() && !request.sync_strategy().has_apply() {
        for hook in &comparison.hooks {
            tasks.extend(hooks::phases(hook).into_iter().map(|phase| hook_task(store, hook, phase, state)));
        }
    }
    if SyncOption::CreateNamespace.is_among(request.sync_options()) {
        tasks.extend(namespace_task(store, app, comparison));
    }
    order_pruning(&mut tasks, request);
    tasks.sort_by_cached_key(|task| {
        let rank = KIND_ORDER.split(' ').position(|kind| kind == task.either().kind()).unwrap_or(usize::MAX);
        (task.phase, task.wave, rank, task.object.name.clone())
    });
    bring_forward(
        &mut tasks,
        |object| Namespace::cast(object).map(|_| object.name().to_owned()),
        |object| object.namespace().to_owned(),
    );
    bring_forward(&mut tasks, defined_kind, |object| format!("{}/{}", Object::of(object).group(), object.kind()));

    let results = state.sync_result().resources().iter();
    let results: BTreeMap<_, _> = results.map(|result| ((result.key(), result.phase()), result)).collect();
    for task in &mut tasks {
        if let Some(result) = results.get(&(task.key(), task.phase)).copied() {
            (task.code, task.state, task.message) = (result.status(), result.hook_phase(), result.message().to_owned());
        }
    }
    tasks
}

fn resource_tasks(app: &Application, comparison: &Comparison, request: &SyncRequest) -> Vec<Task> {
    let respects_ignored = SyncOption::RespectIgnoreDifferences.is_among(request.sync_options());
    let mut tasks = Vec::new();
    for resource in &comparison.resources {
        let object = Object::of(resource.either());
        let is_selected = request.resources().is_empty() || request.resources().iter().any(|name| name.selects(object));
        let is_own = resource.manifest.is_some() || resource.requires_pruning();
        if !is_selected || !is_own || hooks::is_hook(object.json()) || hooks::is_skipped(object.json()) {
            continue;
        }
        let target = match (&resource.manifest, &resource.live) {
            (Some(manifest), Some(live)) if respects_ignored => {
                Some(Rc::new(ignore::with_live_values(app.spec().ignore_differences(), manifest, live)))
            }
            (manifest, _) => manifest.clone(),
        };
        tasks.push(Task {
            is_synced: resource.is_synced(),
            ..Task::new(SyncPhase::Sync, target, resource.live.clone())
        });
    }
    tasks
}

/// A generated name is the same at every step and retry of one operation, so that the hook is found again.
fn hook_task(store: &Store, hook: &Value, phase: SyncPhase, state: &OperationState) -> Task {
    let mut hook = Object::from(hook.clone());
    if hook.name().is_empty() {
        let revision = state.sync_result().revision();
        let started = state.started_at().unwrap_or_default().unix_seconds();
        let ending = format!("{}-{phase}-{started}", revision.get(..7).unwrap_or(revision)).to_lowercase();
        let name = format!("{}{ending}", hook.metadata().generate_name());
        hook.metadata_mut().set_name(name);
    }
    if !hook.metadata().finalizers().contains(HOOK_FINALIZER) {
        hook.metadata_mut().finalizers_mut().push(HOOK_FINALIZER);
    }
    let live = store.get(&ObjectRef::of(hook.json())).cloned();
    Task::new(phase, Some(Rc::new(hook.into_json())), live)
}

/// `autoCreateNamespace`. The namespace gets no tracking annotation, so it is never pruned or deleted.
fn namespace_task(store: &Store, app: &Application, comparison: &Comparison) -> Option<Task> {
    let (name, managed) = (app.spec().destination().namespace(), app.spec().sync_policy().managed_namespace_metadata());
    let address = Namespace::address("", name);
    let is_declared =
        comparison.resources.iter().any(|resource| resource.object == address && resource.manifest.is_some());
    let live = store.get(&address).cloned();
    if name.is_empty() || is_declared || live.is_some() && !managed.exists() {
        return None;
    }
    let mut namespace = Namespace::named("", name);
    namespace.metadata_mut().set_labels(managed.labels()).set_annotations(managed.annotations());
    if managed.exists() {
        namespace.set_annotation(SYNC_OPTIONS, SyncOption::ServerSideApply.as_str());
    }
    Some(Task::new(SyncPhase::PreSync, Some(Rc::new(namespace.into_json())), live))
}

/// Objects go in the reverse of the order in which they came, and with `PruneLast` after everything else.
fn order_pruning(tasks: &mut [Task], request: &SyncRequest) {
    let mut waves: Vec<_> = tasks.iter().filter(|task| task.is_prune()).map(|task| task.wave).collect();
    waves.sort_unstable();
    waves.dedup();
    let last_wave = tasks.iter().filter(|task| task.phase == SyncPhase::Sync).map(|task| task.wave).fold(0, i64::max);
    for task in tasks.iter_mut().filter(|task| task.is_prune()) {
        let is_last =
            SyncOption::PruneLast.is_among(request.sync_options()) || SyncOption::PruneLast.is_on(task.either());
        let mirrored = waves[waves.len() - 1 - waves.partition_point(|wave| *wave < task.wave)];
        task.wave = if is_last { last_wave.saturating_add(1) } else { mirrored };
    }
}

/// `adjustDeps`: a namespace or a CRD moves before the first object that needs it, and into that one's wave.
fn bring_forward(tasks: &mut [Task], provided: impl Fn(&Value) -> Option<String>, needed: impl Fn(&Value) -> String) {
    for at in 0..tasks.len() {
        let Some(key) = tasks[at].target.as_deref().and_then(&provided) else { continue };
        let needs_it = |task: &Task| task.target.as_deref().is_some_and(|target| needed(target) == key);
        if let Some(first) = tasks[..at].iter().position(needs_it) {
            (tasks[at].phase, tasks[at].wave) = (tasks[first].phase, tasks[first].wave);
            tasks[first..=at].rotate_right(1);
        }
    }
}
