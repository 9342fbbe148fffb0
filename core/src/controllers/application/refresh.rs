//! Reads Git when that is due, and reports sync and health: `processAppRefreshQueueItem` and `needRefreshAppStatus`.

use sai_kinds::ObjectRef;
use sai_kinds::application::{
    ConditionType, DeleteHook, NAMESPACE, Permission, REFRESH, Removal, SyncStatus, hooks, tracking_app,
};
use sai_kinds::health::{Health, HealthStatus};
use sai_kinds::served;
use sai_kinds::views::{AppProject, Application, ApplicationSpec, ComparedTo, Object, ResourceState, omit_empty};
use sai_lang::time::Time;

use super::revision;
use super::source::{self, Declared};
use super::unknowns::{self, Verdict};
use super::{Comparison, Resource, auto_sync, health, spec};
use crate::cluster::Context;
use crate::korean::Korean;
use crate::patch::diff;
use crate::reason::application::{ApplicationReason as Reason, SourceError, SpecFlaw};
use crate::step::{Notice, NoticeKind};
use crate::world::git::REMOTE_URL;

/// The real controller waits 120 seconds and up to 60 more, at random.
const POLL_SECONDS: i64 = 180;

/// The conditions that each comparison finds afresh.
const OF_COMPARISON: [ConditionType; 5] = [
    ConditionType::InvalidSpecError,
    ConditionType::ComparisonError,
    ConditionType::ExcludedResourceWarning,
    ConditionType::RepeatedResourceWarning,
    ConditionType::SharedResourceWarning,
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    WhenDue,
    /// After a manual sync, which may have been to a commit that the controller has not read.
    Now,
}

pub(super) fn refresh(ctx: &mut Context, app: &mut Application, reading: Reading) {
    let project = match spec::validate(ctx.cluster, app) {
        Ok(project) => project,
        Err(flaws) => return report_flaws(ctx, app, &flaws),
    };
    respell(ctx, app, ApplicationSpec::normalize);
    read_git_if_due(ctx, app, reading);
    let revisions = revision::last_read(ctx.cluster, app);
    match revisions.and_then(|revisions| source::load(app, app.spec().all_sources(), &revisions)) {
        Ok(declared) => report(ctx, app, &project, &declared),
        Err(error) => match unknowns::verdict(ctx, app, &error) {
            Verdict::Held => report_nothing(ctx, app),
            Verdict::Fails => report_error(ctx, app, &project, &error),
            Verdict::Told(health) => {
                ctx.explain(Reason::Told { health });
                app.status_mut().clear_resources().update_conditions(&OF_COMPARISON, Vec::new(), ctx.now());
                conclude(app, SyncStatus::Synced, health, ctx.now());
            }
        },
    }
}

/// Rewrites the spec. A parent that declares what is dropped finds it missing, and so never stays Synced.
pub(super) fn respell(ctx: &mut Context, app: &mut Application, rewrite: impl FnOnce(&mut ApplicationSpec)) {
    let before = app.spec().clone();
    rewrite(app.spec_mut());
    if let Some(change) = diff(before.json(), app.spec().json()).into_iter().find(|change| change.to.is_null()) {
        let has_parent = tracking_app(app.json()).is_some();
        ctx.explain(Reason::DropsEmpty { path: format!("spec.{}", change.path), has_parent });
    }
}

/// Between two reads of Git, live objects are compared with the commit that was read last.
pub(super) fn read_git_if_due(ctx: &mut Context, app: &mut Application, reading: Reading) {
    let spec = app.spec();
    let mut compared_to = ComparedTo::from(spec.unpinned().into_json());
    compared_to.set_destination(spec.destination()).set_ignore_differences(spec.ignore_differences());
    let before = app.status().sync().compared_to();
    let is_asked = reading == Reading::Now
        || app.annotation(REFRESH).is_some()
        || before.all_sources() != compared_to.all_sources()
        || before.destination() != compared_to.destination();
    let next_poll = |app: &Application| app.status().reconciled_at().map_or(Time(0), |read| read + POLL_SECONDS);
    if is_asked || next_poll(app) <= ctx.now() {
        let found = revision::newest(ctx.cluster, app).map(|revisions| revision::ids(&revisions)).unwrap_or_default();
        explain_reading(ctx, app, &found, is_asked, reading);
        let has_several_sources = !app.spec().sources().is_empty();
        app.status_mut().set_reconciled_at(ctx.now()).sync_mut().pin(found, has_several_sources);
        end_refresh(app);
    }
    app.status_mut().sync_mut().set_compared_to(compared_to);
    ctx.poll_at(next_poll(app));
}

fn explain_reading(ctx: &mut Context, app: &Application, found: &[String], is_asked: bool, reading: Reading) {
    let found: Vec<_> = found.iter().map(String::as_str).collect();
    let (known, id) = (app.status().sync().all_revisions(), revision::short_ids(&found));
    if found.is_empty() {
        return;
    }
    if found == known {
        return ctx.explain(Reason::SameCommit { id, unpushed: ctx.cluster.git.unpushed() });
    }
    while ctx.receive().is_some() {}
    let reason = Reason::NewCommit { id, polled: !is_asked };
    // A step that ended a sync is about that.
    if reading == Reading::Now {
        ctx.explain(reason)
    } else {
        ctx.announce(reason)
    }
    if let Some(url) = app.spec().stand_in_repository(REMOTE_URL).filter(|_| known.is_empty()) {
        ctx.explain(Reason::StandsIn { url: url.to_owned() });
    }
}

fn end_refresh(app: &mut Application) {
    let metadata = app.metadata_mut();
    if metadata.annotations().contains_key(REFRESH) {
        metadata.annotations_mut().remove(REFRESH);
        if metadata.annotations().is_empty() {
            metadata.clear_annotations();
        }
    }
}

fn conclude(app: &mut Application, sync: SyncStatus, health: HealthStatus, now: Time) {
    let status = app.status_mut();
    status.sync_mut().set_status(sync);
    if status.health().status() != Some(health) {
        status.health_mut().set_status(health).set_last_transition_time(now);
    }
}

/// While a question stands, what was reported before it no longer holds.
fn report_nothing(ctx: &mut Context, app: &mut Application) {
    app.status_mut().clear_resources().update_conditions(&OF_COMPARISON, Vec::new(), ctx.now());
    conclude(app, SyncStatus::Unknown, HealthStatus::Unknown, ctx.now());
}

/// The same for a question about the spec. Git is read afresh once there is an answer.
pub(super) fn withdraw(ctx: &mut Context, app: &mut Application) {
    report_nothing(ctx, app);
    end_refresh(app);
    app.status_mut().sync_mut().clear_compared_to().pin(Vec::new(), false);
}

fn report_flaws(ctx: &mut Context, app: &mut Application, flaws: &[SpecFlaw]) {
    if let [flaw @ SpecFlaw::NoProject(_)] = flaws {
        ctx.notice(Notice::new(NoticeKind::Missing, flaw.korean()).about(&app.reference()));
    }
    explain_unknown(ctx, app, flaws[0].korean());
    let conditions = flaws.iter().map(|flaw| (ConditionType::InvalidSpecError, flaw.to_string())).collect();
    app.status_mut().update_conditions(&[ConditionType::InvalidSpecError], conditions, ctx.now());
    app.status_mut().sync_mut().clear_compared_to();
    conclude(app, SyncStatus::Unknown, HealthStatus::Unknown, ctx.now());
    end_refresh(app);
    ctx.poll_at(ctx.now() + POLL_SECONDS);
}

/// Health goes on following the live objects.
fn report_error(ctx: &mut Context, app: &mut Application, project: &AppProject, error: &SourceError) {
    explain_unknown(ctx, app, error.korean());
    let comparison = Comparison::of(ctx.store(), app, project, None);
    let assessment = health::assess(ctx, &comparison.resources);
    list_resources(app, &comparison, assessment.each);
    let status = app.status_mut();
    status.update_conditions(&OF_COMPARISON, vec![(ConditionType::ComparisonError, error.to_string())], ctx.now());
    status.update_conditions(&[ConditionType::SyncError], Vec::new(), ctx.now());
    if error.is_out_of_reach() {
        // Another answer may put it within reach, and Git is then read at once.
        status.sync_mut().clear_compared_to();
    }
    conclude(app, SyncStatus::Unknown, assessment.status, ctx.now());
}

fn explain_unknown(ctx: &mut Context, app: &Application, explanation: String) {
    let reason = Reason::CannotCompare { explanation };
    if app.status().sync().status() == Some(SyncStatus::Unknown) { ctx.explain(reason) } else { ctx.announce(reason) }
}

fn report(ctx: &mut Context, app: &mut Application, project: &AppProject, declared: &Declared) {
    let comparison = Comparison::of(ctx.store(), app, project, Some(declared));
    if !unknowns::ask_about_differences(ctx, app, &comparison) {
        return report_nothing(ctx, app);
    }
    let health::Assessment { status: health, worst, each } = health::assess(ctx, &comparison.resources);
    explain_comparison(ctx, app, &comparison, health, worst);
    list_resources(app, &comparison, each);
    let has_several_sources = !app.spec().sources().is_empty();
    let status = app.status_mut().set_controller_namespace(NAMESPACE).clear_source_type().clear_source_types();
    if has_several_sources {
        status.set_source_types(declared.source_types());
    } else {
        status.set_source_type(declared.source_types().first().copied());
    }
    status.update_conditions(&OF_COMPARISON, comparison.conditions().collect(), ctx.now());
    conclude(app, comparison.status, health, ctx.now());
    keep_delete_hook_finalizers(app, &comparison);
    auto_sync::decide(ctx, app, project, &comparison);
}

fn explain_comparison(
    ctx: &mut Context,
    app: &Application,
    comparison: &Comparison,
    health: HealthStatus,
    worst: Option<ObjectRef>,
) {
    let status = app.status();
    ctx.saw("revision", revision::short_ids(&status.sync().all_revisions()));
    for resource in &comparison.resources {
        for change in resource.differences.iter().take(3) {
            let values = format!("live {} / Git {}", change.from, change.to);
            ctx.saw(&format!("{} {}", resource.object, change.path), values);
        }
    }
    let is_news = status.sync().status() != Some(comparison.status)
        || status.health().status() != Some(health) && health != HealthStatus::Progressing;
    let reason = match comparison.status {
        SyncStatus::Synced => Reason::Synced { health, worst, ignores: !app.spec().ignore_differences().is_empty() },
        _ => comparison.why_out_of_sync(),
    };
    // A step that read a commit or moved a sync on is about that, and the comparison only follows from it.
    if is_news && ctx.step.headline.is_none() {
        ctx.announce(reason)
    } else {
        ctx.explain(reason)
    }
    if let Some(warning) = comparison.warnings.first() {
        ctx.explain(warning.clone());
    }
}

fn list_resources(app: &mut Application, comparison: &Comparison, healths: Vec<Option<Health>>) {
    let states: Vec<_> =
        comparison.resources.iter().zip(healths).map(|(resource, health)| state(app, resource, health)).collect();
    if states.is_empty() {
        app.status_mut().clear_resources();
    } else {
        app.status_mut().set_resources(states);
    }
}

fn state(app: &Application, resource: &Resource, health: Option<Health>) -> ResourceState {
    let (object, options) = (Object::of(resource.either()), app.spec().sync_policy().sync_options());
    let needs_confirmation =
        resource.manifest.iter().chain(&resource.live).any(|side| {
            Removal::ALL.iter().any(|removal| removal.permission(side, options) == Permission::OnConfirmation)
        });
    ResourceState::build(|state| {
        state.name_after(object);
        state
            .set_version(served::split(object.api_version()).1)
            .set_status(resource.status)
            .set_hook(omit_empty(resource.is_hook()));
        state.set_sync_wave(omit_empty(hooks::wave(object.json())));
        state.set_requires_pruning(omit_empty(resource.requires_pruning()));
        state.set_requires_deletion_confirmation(omit_empty(needs_confirmation));
        if let Some(Health { status, message }) = health {
            state.health_mut().set_status(status).set_message(omit_empty(message));
        }
    })
}

/// Hooks for its deletion give an Application finalizers, so that it stays until they have run.
fn keep_delete_hook_finalizers(app: &mut Application, comparison: &Comparison) {
    if app.is_terminating() {
        return;
    }
    for moment in DeleteHook::ALL {
        for name in [moment.finalizer(), moment.cleanup_finalizer()] {
            app.keep_finalizer(name, comparison.delete_hooks.contains(moment));
        }
    }
}
