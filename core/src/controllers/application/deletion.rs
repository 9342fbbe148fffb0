//! What goes with an Application that has finalizers: `finalizeApplicationDeletion`, and `controller/hook.go`. Each
//! finalizer is dropped when its part is done, and the Application goes with the last.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::application::{
    ConditionType, DeleteHook, DeletePolicy, NAMESPACE, Permission, RESOURCES_FINALIZER, Removal, hooks, is_crd,
};
use sai_kinds::health::HealthStatus;
use sai_kinds::views::{Application, Object};
use sai_lang::json::Json;
use serde_json::Value;

use super::revision;
use super::unknowns::{self, Verdict};
use super::{compare, health, source, spec};
use crate::cluster::{Cascade, Context, apply};
use crate::korean::Korean;
use crate::reason::application::{DeletionFault, DeletionReason as Reason};

#[derive(PartialEq)]
enum Progress {
    Waiting,
    Done,
}

pub(super) fn finalize(ctx: &mut Context, app: &Application) {
    let target = app.reference();
    let mut errors = Vec::new();
    if let Err(fault) = take_next_finalizer(ctx, app, &target) {
        errors.push((ConditionType::DeletionError, fault.to_string()));
        ctx.explain(Reason::Stuck(fault));
    }
    let now = ctx.now();
    ctx.update(&target, |app| {
        Application::of_mut(app).status_mut().update_conditions(&[ConditionType::DeletionError], errors, now);
    });
}

/// The order is Argo CD's: PreDelete hooks, the objects, PostDelete hooks, and then the hooks themselves.
fn take_next_finalizer(ctx: &mut Context, app: &Application, target: &ObjectRef) -> Result<(), DeletionFault> {
    let (before, after) = (DeleteHook::PreDelete, DeleteHook::PostDelete);
    let in_order = [
        before.finalizer(),
        app.cascade_finalizer().unwrap_or(RESOURCES_FINALIZER),
        after.finalizer(),
        before.cleanup_finalizer(),
        after.cleanup_finalizer(),
    ];
    let Some(next) = in_order.into_iter().find(|name| app.metadata().finalizers().contains(name)) else {
        ctx.explain(Reason::OthersFinalizers { names: app.metadata().finalizers().join(", ") });
        return Ok(());
    };
    let project = spec::project_of(ctx.cluster, app).map_err(DeletionFault::NoProject)?;
    let live = compare::tracked(ctx.store(), app, &project);
    let hooks_to_run = DeleteHook::ALL.iter().find(|moment| moment.finalizer() == next);
    let hooks_to_clean = DeleteHook::ALL.iter().find(|moment| moment.cleanup_finalizer() == next);
    let progress = match (hooks_to_run, hooks_to_clean) {
        _ if spec::destination_flaw(ctx.cluster, app.spec().destination()).is_some() => {
            ctx.explain(Reason::NoCluster);
            Progress::Done
        }
        (Some(&moment), _) => run_hooks(ctx, app, moment, &live)?,
        (_, Some(&moment)) => clean_hooks(ctx, moment, &live),
        _ => cascade(ctx, app, &live),
    };
    if progress == Progress::Done {
        ctx.drop_finalizer(target, next);
    }
    Ok(())
}

/// Deletes wave by wave, the last first, and waits for each to be gone.
fn cascade(ctx: &mut Context, app: &Application, live: &[Rc<Value>]) -> Progress {
    let options = app.spec().sync_policy().sync_options();
    let others = || live.iter().filter(|object| object.uid() != app.uid());
    if let Some(going) = others().find(|object| object.is_terminating()) {
        ctx.explain(Reason::AwaitsRemoval { object: ObjectRef::of(going) });
        return Progress::Waiting;
    }
    let (doomed, kept): (Vec<_>, Vec<_>) = others().partition(|object| {
        let is_kept_by_helm = hooks::listed(object, "helm.sh/resource-policy").any(|policy| policy == "keep");
        !is_crd(object) && !is_kept_by_helm && Removal::Delete.permission(object, options) != Permission::Refused
    });
    let needs_confirmation = |object: &&&Rc<Value>| {
        Removal::ALL.iter().any(|removal| removal.permission(object, options) == Permission::OnConfirmation)
    };
    let is_confirmed = app.is_deletion_confirmed(app.metadata().deletion_timestamp().unwrap_or_default());
    if let Some(object) = doomed.iter().find(needs_confirmation).filter(|_| !is_confirmed) {
        ctx.explain(Reason::AwaitsConfirmation { object: ObjectRef::of(object), app: app.name().to_owned() });
        return Progress::Waiting;
    }
    let Some(wave) = doomed.iter().map(|object| hooks::wave(object)).max() else {
        ctx.announce(Reason::Emptied { kept: kept.len() });
        return Progress::Done;
    };
    let in_background = app.cascade_finalizer().is_some_and(|name| name.ends_with("/background"));
    let (now, later): (Vec<_>, Vec<_>) = doomed.into_iter().partition(|object| hooks::wave(object) == wave);
    for object in &now {
        ctx.delete_with(&ObjectRef::of(object), if in_background { Cascade::Background } else { Cascade::Foreground });
    }
    ctx.announce(Reason::DeletesWave { wave, count: now.len(), later: later.len() });
    Progress::Waiting
}

/// They come from the newest commit, and all start at once. One that fails is deleted, and so runs again.
fn run_hooks(
    ctx: &mut Context,
    app: &Application,
    moment: DeleteHook,
    live: &[Rc<Value>],
) -> Result<Progress, DeletionFault> {
    let revisions = revision::newest(ctx.cluster, app);
    let declared = match revisions.and_then(|revisions| source::load(app, app.spec().all_sources(), &revisions)) {
        Ok(declared) => declared,
        Err(error) => {
            return match unknowns::verdict(ctx, app, &error) {
                Verdict::Held => Ok(Progress::Waiting),
                Verdict::Told(_) => Ok(Progress::Done),
                Verdict::Fails => {
                    Err(DeletionFault::Source { message: error.to_string(), explanation: error.korean() })
                }
            };
        }
    };
    let running: Vec<_> = live.iter().filter(|object| moment.includes(object)).collect();
    let mut created = 0;
    for manifest in declared.manifests.iter().filter(|manifest| moment.includes(&manifest.value)) {
        let prefix = Object::of(&manifest.value).metadata().generate_name();
        let is_made_of_it =
            |hook: &&Rc<Value>| !prefix.is_empty() && Object::of(hook).metadata().generate_name() == prefix;
        if ctx.store().get(&manifest.object).is_none() && !running.iter().any(is_made_of_it) {
            apply::create(ctx, &manifest.value).map_err(|refusal| DeletionFault::Source {
                message: refusal.to_string(),
                explanation: refusal.korean(),
            })?;
            created += 1;
        }
    }
    if created > 0 {
        ctx.announce(Reason::StartsHooks { moment, count: created });
        return Ok(Progress::Waiting);
    }
    let mut with_health = |wanted| -> Vec<ObjectRef> {
        let found = running.iter().filter(|hook| health::find(ctx, hook).is_some_and(|health| health.status == wanted));
        found.map(|hook| ObjectRef::of(hook)).collect()
    };
    let (failed, unfinished) = (with_health(HealthStatus::Degraded), with_health(HealthStatus::Progressing));
    if !failed.is_empty() {
        failed.iter().for_each(|hook| ctx.delete(hook));
        return Err(DeletionFault::HooksFailed { moment, hooks: failed });
    }
    let Some(hook) = unfinished.into_iter().next() else {
        ctx.announce(Reason::HooksDone { moment });
        return Ok(Progress::Done);
    };
    ctx.explain(Reason::AwaitsHook { moment, hook });
    Ok(Progress::Waiting)
}

/// A hook with no delete policy outlives its Application.
fn clean_hooks(ctx: &mut Context, moment: DeleteHook, live: &[Rc<Value>]) -> Progress {
    let hooks = || live.iter().filter(|object| moment.includes(object));
    let policy = match hooks().filter_map(|hook| sai_kinds::health::of(hook)).map(|health| health.status).max() {
        None | Some(HealthStatus::Healthy) => Some(DeletePolicy::HookSucceeded),
        Some(HealthStatus::Degraded) => Some(DeletePolicy::HookFailed),
        Some(_) => None,
    };
    let doomed: Vec<_> = hooks().filter(|hook| policy.is_some_and(|policy| policy.holds_for(hook))).collect();
    doomed.iter().for_each(|hook| ctx.delete(&ObjectRef::of(hook)));
    ctx.explain(Reason::CleansHooks { moment, count: doomed.len() });
    if doomed.is_empty() { Progress::Done } else { Progress::Waiting }
}

/// `finalizeProjectDeletion`: a project with the finalizer stays until its last Application has gone.
pub(super) fn finalize_project(ctx: &mut Context, project: &ObjectRef) {
    let apps = ctx.store().list(Application::KIND, NAMESPACE);
    let apps = apps.iter().filter(|app| Application::of(app).spec().project_name() == project.name).count();
    ctx.explain(Reason::Project { apps });
    if apps == 0 && ctx.get(project).is_some_and(|project| project.is_terminating()) {
        ctx.drop_finalizer(project, RESOURCES_FINALIZER);
    }
}
