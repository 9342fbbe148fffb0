//! The life of an Application's `operation`, from its start over retries to its end: `processRequestedAppOperation`, and
//! `SyncAppState` in `controller/sync.go`.

use sai_kinds::app_project::Trigger;
use sai_kinds::application::{ConditionType, OperationPhase, SyncOption};
use sai_kinds::views::{Application, OperationState, SyncRecord, SyncRequest, SyncResult, SyncRetry};
use sai_lang::time::{Time, parse_duration};
use serde_json::Value;

use super::refresh::{self, Reading};
use super::revision;
use super::sync::{self, Outcome};
use super::unknowns::{self, Verdict};
use super::{Comparison, spec};
use crate::cluster::Context;
use crate::korean::Korean;
use crate::reason::application::{ApplicationReason as Reason, SyncFault, SyncReason, Warning};

/// From the start of a sync to its first write. Slower than a Rollouts reconcile, so that controller sees every `undo`.
const START_SECONDS: i64 = 3;
const DEFAULT_HISTORY_LIMIT: i64 = 10;

/// A request to sync the Application's sources at the commits that were read last.
pub(crate) fn request_for_last_read(app: &Application) -> SyncRequest {
    let mut request = SyncRequest::from(app.spec().unpinned().into_json());
    let revisions = app.status().sync().all_revisions().into_iter().map(str::to_owned).collect();
    request.pin(revisions, !app.spec().sources().is_empty());
    request.set_sync_options(app.spec().sync_policy().sync_options());
    request
}

pub(super) fn start(ctx: &mut Context, app: &mut Application) {
    let mut state = OperationState::new();
    state.set_phase(OperationPhase::Running).set_started_at(ctx.now()).set_operation(app.operation());
    begin_attempt(ctx, app, &mut state);
    app.status_mut().set_operation_state(state);
    ctx.wake_at(ctx.now() + START_SECONDS);
}

/// Turns a branch's name into a commit, so that every step of the attempt syncs the same one.
fn begin_attempt(ctx: &Context, app: &Application, state: &mut OperationState) {
    let request = state.operation().sync();
    let mut result = SyncResult::from(app.spec().unpinned().into_json());
    if request.has_source() || request.has_sources() {
        result.copy_from(request);
    }
    let wanted = request.all_revisions();
    let revisions = match revision::resolve(ctx.cluster, result.all_sources(), &wanted) {
        Ok(revisions) => revision::ids(&revisions),
        Err(_) => wanted.into_iter().map(str::to_owned).collect(),
    };
    let has_several_sources = !result.sources().is_empty();
    result.pin(revisions, has_several_sources);
    state.clear_finished_at().set_sync_result(result);
}

/// Takes the operation one step on, and says whether Git must be read after it.
pub(super) fn advance(ctx: &mut Context, app: &mut Application) -> Reading {
    if !app.status().operation_state().is_in_progress() {
        ctx.announce(Reason::ManualSync);
        start(ctx, app);
        return Reading::WhenDue;
    }
    follow_mending(ctx, app);
    let mut state = app.status().operation_state().clone();
    let is_terminating = state.phase() == Some(OperationPhase::Terminating);
    if is_terminating || is_due(ctx, app, &mut state) {
        let outcome = step(ctx, app, &mut state);
        conclude(ctx, &mut state, outcome);
        if ctx.is_holding() && state.is_in_progress() {
            ctx.remember(&held_key(app), declaration(app));
        }
    }
    let is_over = !state.is_in_progress();
    let is_by_hand = !state.operation().initiated_by().automated() && !state.operation().sync().dry_run();
    app.status_mut().set_operation_state(state);
    if is_over {
        finish(ctx, app);
    }
    if is_over && is_by_hand { Reading::Now } else { Reading::WhenDue }
}

fn held_key(app: &Application) -> String {
    format!("held-sync/{}", app.uid())
}

/// All that the learner can mend.
fn declaration(app: &Application) -> Value {
    vec![app.spec().into(), Value::from(app.status().sync().all_revisions())].into()
}

/// A real sync might have ended before the next commit came, so one that is held for a question gives way to it.
fn follow_mending(ctx: &mut Context, app: &mut Application) {
    let held_for = ctx.recall(&held_key(app)).clone();
    if held_for.is_null() {
        return;
    }
    ctx.remember(&held_key(app), Value::Null);
    refresh::read_git_if_due(ctx, app, Reading::WhenDue);
    if held_for != declaration(app) && app.status().operation_state().phase() == Some(OperationPhase::Running) {
        let mut request = request_for_last_read(app);
        request.set_prune(app.operation().sync().prune().then_some(true));
        app.operation_mut().set_sync(request);
        ctx.announce(Reason::BeginsAgain);
        start(ctx, app);
    }
}

/// Waits out the start or the back-off. A retry is of the same commit, unless `retry.refresh` asks for the newest.
fn is_due(ctx: &mut Context, app: &Application, state: &mut OperationState) -> bool {
    let retry = state.retry_count().unwrap_or(0);
    let due = match state.finished_at() {
        Some(failed_at) => failed_at + backoff_seconds(state.operation().retry(), retry).unwrap_or(0).max(1),
        None if retry == 0 => state.started_at().unwrap_or_default() + START_SECONDS,
        None => Time(0),
    };
    if ctx.now() < due {
        let left_seconds = due - ctx.now();
        if state.awaits_retry() {
            ctx.explain(SyncReason::AwaitsRetry { retry, left_seconds });
        } else {
            ctx.explain(Reason::SyncRunning { left_seconds });
        }
        ctx.wake_at(due);
        return false;
    }
    if state.awaits_retry() {
        let refreshes = state.operation().retry().refresh();
        if refreshes {
            state.operation_mut().sync_mut().pin(Vec::new(), false);
        }
        let latest = if refreshes { " with latest revisions" } else { "" };
        state.set_message(format!("Retrying operation{latest}. Attempt #{retry}"));
        begin_attempt(ctx, app, state);
        let id = revision::short_ids(&state.sync_result().all_revisions());
        ctx.explain(SyncReason::Retries { retry, id, refreshes });
    }
    true
}

/// `duration` times `factor` to the power of `count`. The error is a duration that cannot be read.
fn backoff_seconds(retry: &SyncRetry, count: i64) -> Result<i64, String> {
    let seconds = |text: &str, default| match text {
        "" => Ok(default),
        text => text.parse().ok().or_else(|| parse_duration(text)).ok_or_else(|| text.to_owned()),
    };
    let backoff = retry.backoff();
    let growth = backoff.factor().unwrap_or(2).saturating_pow(count.clamp(0, 64) as u32);
    let (wait, most) = (seconds(backoff.duration(), 5)?.saturating_mul(growth), seconds(backoff.max_duration(), 180)?);
    Ok(wait.min(if most > 0 { most } else { i64::from(i32::MAX) }))
}

fn step(ctx: &mut Context, app: &Application, state: &mut OperationState) -> Outcome {
    let error = |message, explanation| Outcome::Error(message, SyncFault::CannotCompare { explanation });
    let project = match spec::project_of(ctx.cluster, app) {
        Ok(project) => project,
        Err(flaw) => return error(format!("Failed to load application project: {}", flaw.of_lookup()), flaw.korean()),
    };
    let trigger = if state.operation().initiated_by().automated() { Trigger::Automated } else { Trigger::Manual };
    let windows = project.windows_of(app);
    if let Err(closure) = windows.permit(trigger, ctx.now(), state.started_at()) {
        ctx.explain(SyncReason::Blocked { closure });
        if let Some(time) = windows.next_opening(trigger, ctx.now()) {
            ctx.wake_at(time);
        }
        return Outcome::Running("Sync operation blocked by sync window".to_owned());
    }
    let invalid = app.status().messages_of(ConditionType::InvalidSpecError);
    let mut errors: Vec<_> = invalid.map(|message| format!("InvalidSpecError: {message}")).collect();
    if let Err(flaws) = spec::validate(ctx.cluster, app) {
        let errors: Vec<_> = flaws.iter().map(|flaw| format!("InvalidSpecError: {flaw}")).collect();
        return error(errors.join(";"), flaws[0].korean());
    }
    let declared = match sync::declared(ctx.cluster, app, state) {
        Ok(declared) => declared,
        Err(failure) => {
            return match unknowns::verdict(ctx, app, &failure) {
                Verdict::Held => Outcome::Running(state.message().to_owned()),
                Verdict::Told(_) => Outcome::Succeeded(sync::ALL_TASKS_RUN),
                Verdict::Fails => error(format!("ComparisonError: {failure}"), failure.korean()),
            };
        }
    };
    let comparison = Comparison::of(ctx.store(), app, &project, Some(&declared));
    if let Some(warning) = sync::obstacle(&comparison, state) {
        let fault = SyncFault::Obstacle(warning.clone());
        if matches!(warning, Warning::Shared { .. })
            && SyncOption::FailOnSharedResource.is_among(state.operation().sync().sync_options())
        {
            return Outcome::Failed(format!("Shared resource found: {warning}"), fault);
        }
        let found = comparison.conditions().filter(|(kind, _)| *kind == ConditionType::InvalidSpecError);
        errors.extend(found.map(|(kind, message)| format!("{kind}: {message}")));
        return Outcome::Error(errors.join(";"), fault);
    }
    state.sync_result_mut().set_managed_namespace_metadata(app.spec().sync_policy().managed_namespace_metadata());
    sync::step(ctx, app, &project, &comparison, state)
}

fn conclude(ctx: &mut Context, state: &mut OperationState, outcome: Outcome) {
    let (phase, message, fault) = match outcome {
        Outcome::Running(message) => {
            if state.phase() == Some(OperationPhase::Running) && !message.is_empty() {
                state.set_message(message);
            }
            return;
        }
        Outcome::Succeeded(message) => {
            state.set_phase(OperationPhase::Succeeded).set_message(message).set_finished_at(ctx.now());
            return;
        }
        Outcome::Failed(message, fault) => (OperationPhase::Failed, message, fault),
        Outcome::Error(message, fault) => (OperationPhase::Error, message, fault),
    };
    let (done, limit) = (state.retry_count().unwrap_or(0), state.operation().retry().limit().unwrap_or(0));
    let may_retry = state.phase() != Some(OperationPhase::Terminating) && (limit < 0 || done < limit);
    let next = done.saturating_add(1);
    let waits = [done, next].map(|count| backoff_seconds(state.operation().retry(), count));
    state.set_finished_at(ctx.now());
    let (phase, message) = match waits {
        _ if !may_retry && done > 0 => (phase, format!("{message} (retried {done} times).")),
        _ if !may_retry => (phase, message),
        // The message goes by the count before this failure and the wait by the one after, so the retry is late.
        [Ok(announced), Ok(waited)] => {
            state.set_retry_count(next);
            ctx.wake_at(ctx.now() + waited);
            let time = (ctx.now() + announced).time_of_day();
            (OperationPhase::Running, format!("{message}. Retrying attempt #{next} at {time}."))
        }
        [Err(text), _] | [_, Err(text)] => {
            (OperationPhase::Error, format!("{message} (failed to retry: unable to parse {text} as a duration)"))
        }
    };
    ctx.announce(Reason::SyncFailed { fault, retry: (phase == OperationPhase::Running).then_some(next) });
    state.set_phase(phase).set_message(message);
}

fn finish(ctx: &mut Context, app: &mut Application) {
    app.clear_operation();
    sync::forget(ctx, app);
    let (target, state) = (app.reference(), app.status().operation_state());
    let request = state.operation().sync();
    let operation = if request.resources().is_empty() { "Sync operation" } else { "Partial sync operation" };
    let subject = format!("{operation} to {}", state.sync_result().revision());
    if state.phase() != Some(OperationPhase::Succeeded) {
        return ctx.warning(&target, "OperationCompleted", format!("{subject} failed: {}", state.message()));
    }
    ctx.event(&target, "OperationCompleted", format!("{subject} succeeded"));
    if request.resources().is_empty() && !request.dry_run() {
        record_history(app, ctx.now());
    }
}

fn record_history(app: &mut Application, now: Time) {
    let (state, mut history) = (app.status().operation_state(), app.status().history().to_vec());
    let id = history.last().and_then(SyncRecord::id).map_or(0, |id| id.saturating_add(1));
    history.push(SyncRecord::build(|record| {
        record.copy_from(state.sync_result());
        record.set_id(id).set_deploy_started_at(state.started_at()).set_deployed_at(now);
        record.set_initiated_by(state.operation().initiated_by());
    }));
    let kept = usize::try_from(app.spec().revision_history_limit().unwrap_or(DEFAULT_HISTORY_LIMIT)).unwrap_or(0);
    let history = history.split_off(history.len().saturating_sub(kept));
    if history.is_empty() {
        app.status_mut().clear_history();
    } else {
        app.status_mut().set_history(history);
    }
}
