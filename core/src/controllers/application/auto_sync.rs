//! Whether an Application that is OutOfSync syncs by itself: `autoSync` and `alreadyAttemptedSync`. Health plays no part.

use sai_kinds::app_project::Trigger;
use sai_kinds::application::{ConditionType, OperationPhase, SyncStatus};
use sai_kinds::views::{AppOperation, AppProject, Application, Object, ResourceName, SyncRequest, omit_empty};

use super::revision;
use super::{Comparison, Resource, operation, refresh};
use crate::cluster::Context;
use crate::reason::application::ApplicationReason as Reason;

/// How often an automated sync is retried where the Application does not say.
const DEFAULT_RETRIES: i64 = 5;

/// How long after the last sync the next self-heal waits: at once, then 2, 6, 18, ... up to 300 seconds.
fn self_heal_delay_seconds(attempts_so_far: i64) -> i64 {
    if attempts_so_far <= 0 { 0 } else { (2 * 3_i64.pow((attempts_so_far - 1).min(5) as u32)).min(300) }
}

enum Decision {
    Nothing,
    /// With the message of a `SyncError`.
    Refuse(String),
    Sync(SyncRequest, Reason),
}

pub(super) fn decide(ctx: &mut Context, app: &mut Application, project: &AppProject, comparison: &Comparison) {
    let is_wanted = comparison.status == SyncStatus::OutOfSync && !app.has_operation() && !app.is_terminating();
    let windows = project.windows_of(app);
    if let Err(closure) = windows.permit(Trigger::Automated, ctx.now(), None) {
        if is_wanted && app.spec().is_automated() {
            let opens = windows.next_opening(Trigger::Automated, ctx.now());
            let by_hand = windows.permit(Trigger::Manual, ctx.now(), None).is_ok();
            ctx.explain(Reason::WindowClosed { closure, opens_in: opens.map(|time| time - ctx.now()), by_hand });
            if let Some(time) = opens {
                ctx.wake_at(time);
            }
        }
        return;
    }
    let mut errors = Vec::new();
    match if is_wanted { weigh(ctx, app, &comparison.resources) } else { Decision::Nothing } {
        Decision::Nothing => {}
        Decision::Refuse(message) => errors.push((ConditionType::SyncError, message)),
        Decision::Sync(request, reason) => begin(ctx, app, request, reason),
    }
    app.status_mut().update_conditions(&[ConditionType::SyncError], errors, ctx.now());
}

fn weigh(ctx: &mut Context, app: &Application, resources: &[Resource]) -> Decision {
    let (policy, last) = (app.spec().sync_policy(), app.status().operation_state());
    let unsynced = || resources.iter().filter(|resource| resource.status != Some(SyncStatus::Synced));
    if !app.spec().is_automated() {
        ctx.explain(Reason::NotAutomated);
        return Decision::Nothing;
    }
    if !policy.automated().prune() && unsynced().all(Resource::requires_pruning) {
        ctx.explain(Reason::PruneOff);
        return Decision::Nothing;
    }
    let revisions = app.status().sync().all_revisions();
    let (id, listed) = (revision::short_ids(&revisions), revisions.join(" "));
    let mut request = operation::request_for_last_read(app);
    request.set_prune(omit_empty(policy.automated().prune()));
    let reason = if last.sync_result().all_revisions() != revisions {
        Reason::AutoSync { id, is_first: !last.exists() }
    } else if last.sync_result().all_sources() != request.all_sources() {
        Reason::SourceChanged { id }
    } else if last.phase() != Some(OperationPhase::Succeeded) {
        ctx.explain(Reason::LastSyncFailed { id });
        return Decision::Refuse(format!("Failed last sync attempt to [{listed}]: {}", last.message()));
    } else if !policy.automated().self_heal() {
        ctx.explain(Reason::SelfHealOff { id });
        return Decision::Nothing;
    } else {
        let attempts = last.operation().sync().auto_heal_attempts_count().unwrap_or(0);
        let (attempt, seconds) = (attempts.saturating_add(1), self_heal_delay_seconds(attempts));
        let due = last.finished_at().unwrap_or_default() + seconds;
        if ctx.now() < due {
            ctx.explain(Reason::SelfHealWaits { attempt, seconds, left_seconds: due - ctx.now() });
            ctx.wake_at(due);
            return Decision::Nothing;
        }
        // Naming its objects makes it a partial sync, which runs no hook and leaves no history.
        request.set_auto_heal_attempts_count(attempt).resources_mut().extend(unsynced().map(selection));
        Reason::SelfHeal { attempt }
    };
    if request.prune() && !policy.automated().allow_empty() && resources.iter().all(Resource::requires_pruning) {
        ctx.explain(Reason::WouldWipeOut);
        return Decision::Refuse(format!("Skipping sync attempt to [{listed}]: auto-sync will wipe out all resources"));
    }
    Decision::Sync(request, reason)
}

fn selection(resource: &Resource) -> ResourceName {
    ResourceName::build(|name| {
        name.name_after(Object::of(resource.either()));
        name.clear_namespace();
    })
}

fn begin(ctx: &mut Context, app: &mut Application, request: SyncRequest, reason: Reason) {
    let message = format!("Initiated automated sync to '{}'", request.all_revisions().join(", "));
    let operation = AppOperation::build(|operation| {
        operation.set_sync(request).initiated_by_mut().set_automated(true);
        match app.spec().sync_policy().retry().present() {
            Some(retry) => {
                operation.set_retry(retry);
            }
            None => {
                operation.retry_mut().set_limit(DEFAULT_RETRIES);
            }
        }
    });
    app.set_operation(operation);
    refresh::respell(ctx, app, |spec| *spec = spec.marshalled());
    ctx.event(&app.reference(), "OperationStarted", message);
    ctx.announce(reason);
    operation::start(ctx, app);
}

#[cfg(test)]
#[test]
fn self_heal_backs_off_to_five_minutes() {
    assert_eq!([0, 1, 2, 3, 4, 5, 6, 99].map(self_heal_delay_seconds), [0, 2, 6, 18, 54, 162, 300, 300]);
}
