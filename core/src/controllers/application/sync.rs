//! Carries out an Application's `operation`.

use serde_json::Value;

use super::{Resource, compare, ignore, resources, source};
use crate::api::{apply, kinds};
use crate::cluster::{Context, ObjectRef};
use crate::json::{Json, object, plain};
use crate::korean::application as korean;
use crate::reason::application::ApplicationReason as Reason;
use crate::step::{Notice, NoticeKind};
use crate::time::{self, Time};

/// From the start of a sync to its writes. Slower than a Rollouts reconcile, so that controller sees every `undo`.
const SYNC_SECONDS: i64 = 3;

/// The starts of the sync options that are simulated, or that change nothing here. Every namespace exists, and a sync
/// writes all at once.
const KNOWN_OPTIONS: [&str; 9] = [
    "ApplyOutOfSyncOnly=",
    "RespectIgnoreDifferences=",
    "CreateNamespace=",
    "PruneLast=",
    "PrunePropagationPolicy=foreground",
    "PrunePropagationPolicy=background",
    "Replace=false",
    "ServerSideApply=false",
    "Validate=true",
];

/// The controller's message, and the explanation in Korean.
type Failure = (String, String);

/// How a partial sync names an object.
pub(super) fn selection(resource: &Resource) -> Value {
    let mut entry =
        object([("kind", resource.object.kind.as_str().into()), ("name", resource.object.name.as_str().into())]);
    entry.set_or_unset("group", compare::group(resource.either()));
    entry
}

pub(super) fn start(ctx: &mut Context, app: &mut Value) {
    let revision = match app.text("operation.sync.revision") {
        "" => source::wanted_commit(app, &ctx.cluster.git),
        revision => source::pushed_commit(app, &ctx.cluster.git, revision),
    };
    let revision =
        revision.map_or_else(|_| app.at("operation.sync.revision").clone(), |commit| commit.id.as_str().into());
    for option in app.items("operation.sync.syncOptions").iter().map(|option| option.text("")) {
        if !KNOWN_OPTIONS.iter().any(|known| option.starts_with(known)) {
            ctx.notice(Notice::unsupported(korean::unsupported_option(option)).about(&ObjectRef::of(app)));
        }
    }
    let state = object([
        ("phase", "Running".into()),
        ("startedAt", ctx.now().into()),
        ("operation", app.at("operation").clone()),
        ("syncResult", object([("revision", revision), ("source", app.at("spec.source").clone())])),
    ]);
    app.set("status.operationState", state);
    ctx.wake_at(ctx.now() + SYNC_SECONDS);
}

/// Starts, waits for or finishes the operation, if there is one. Returns whether it has just finished.
pub(super) fn advance(ctx: &mut Context, app: &mut Value) -> bool {
    if !app.has("operation") {
        return false;
    }
    if app.text("status.operationState.phase") != "Running" {
        ctx.announce(Reason::ManualSync);
        start(ctx, app);
        return false;
    }
    let due = next_attempt(app.at("status.operationState"));
    if ctx.now() < due {
        ctx.explain(Reason::SyncRunning { left_seconds: due - ctx.now() });
        ctx.wake_at(due);
        return false;
    }
    let outcome = write_objects(ctx, app);
    let state = app.slot("status.operationState");
    state.set("finishedAt", ctx.now());
    match outcome {
        Ok(results) => {
            state.set("phase", "Succeeded");
            state.set("message", "successfully synced (all tasks run)");
            state.set_or_unset("syncResult.resources", results);
        }
        Err(failure) if retries(ctx, state, &failure) => return false,
        Err(_) => state.set("phase", "Failed"),
    }
    finish(ctx, app);
    true
}

/// A failed attempt leaves its time in `finishedAt`, as in the real controller.
fn next_attempt(state: &Value) -> Time {
    let Some(failed_at) = state.time("finishedAt") else {
        return state.time("startedAt").unwrap_or_default() + SYNC_SECONDS;
    };
    let backoff = state.at("operation.retry.backoff");
    let seconds = |key, default| {
        let text = plain(backoff.at(key));
        text.parse().ok().or_else(|| time::parse_duration(&text)).unwrap_or(default)
    };
    let exponent = (state.int("retryCount").unwrap_or(1).clamp(1, 64) - 1) as u32;
    let growth = backoff.int("factor").unwrap_or(2).saturating_pow(exponent);
    failed_at + seconds("duration", 5).saturating_mul(growth).min(seconds("maxDuration", 180))
}

/// Records a failed attempt, and returns whether another follows.
fn retries(ctx: &mut Context, state: &mut Value, (message, explanation): &Failure) -> bool {
    let (done, limit) = (state.int("retryCount").unwrap_or(0), state.int("operation.retry.limit").unwrap_or(0));
    let retry = (limit < 0 || done < limit).then_some(done.saturating_add(1));
    ctx.announce(Reason::SyncFailed { explanation: explanation.clone(), retry });
    match retry {
        Some(retry) => {
            state.set("retryCount", retry);
            state.set(
                "message",
                format!("{message}. Retrying attempt #{retry} at {}.", next_attempt(state).time_of_day()),
            );
            ctx.wake_at(next_attempt(state));
        }
        None if done > 0 => state.set("message", format!("{message} (retried {done} times).")),
        None => state.set("message", message.as_str()),
    }
    retry.is_some()
}

fn finish(ctx: &mut Context, app: &mut Value) {
    app.unset("operation");
    let state = app.at("status.operationState").clone();
    let (target, revision) = (ObjectRef::of(app), state.text("syncResult.revision"));
    if state.text("phase") != "Succeeded" {
        return ctx.warning(
            &target,
            "OperationCompleted",
            format!("Sync operation to {revision} failed: {}", state.text("message")),
        );
    }
    ctx.event(&target, "OperationCompleted", format!("Sync operation to {revision} succeeded"));
    // A partial sync, which every self-heal is, leaves no trace in the history.
    if state.has("operation.sync.resources") {
        return;
    }
    let mut history = app.items("status.history").to_vec();
    history.push(object([
        ("id", history.last().and_then(|entry| entry.int("id")).map_or(0, |id| id.saturating_add(1)).into()),
        ("revision", revision.into()),
        ("source", state.at("syncResult.source").clone()),
        ("deployStartedAt", state.at("startedAt").clone()),
        ("deployedAt", ctx.now().into()),
        ("initiatedBy", state.at("operation.initiatedBy").clone()),
    ]));
    let kept = usize::try_from(app.int("spec.revisionHistoryLimit").unwrap_or(10)).unwrap_or(0);
    app.set_or_unset("status.history", history.split_off(history.len().saturating_sub(kept)));
}

fn write_objects(ctx: &mut Context, app: &Value) -> Result<Vec<Value>, Failure> {
    let request = app.at("status.operationState.operation.sync");
    let commit = source::pushed_commit(app, &ctx.cluster.git, app.text("status.operationState.syncResult.revision"));
    let found = commit.and_then(|commit| Ok((resources(app, &commit, ctx.store())?, commit)));
    let (mut resources, commit) = found.map_err(|error| (error.to_string(), error.korean()))?;
    let has_option = |option| request.items("syncOptions").iter().any(|given| given == option);
    resources.retain(|resource| {
        (!request.has("resources") || request.items("resources").contains(&selection(resource)))
            && !(has_option("ApplyOutOfSyncOnly=true") && resource.is_synced())
    });
    let refused = |ctx: &mut Context, refusal: crate::api::Refusal| {
        ctx.notice(Notice::new(NoticeKind::Assumed, korean::STRICT_VALIDATION.to_owned()).about(&ObjectRef::of(app)));
        (format!("one or more objects failed to apply, reason: {refusal}"), refusal.korean())
    };
    // Nothing is written unless everything passes a dry run.
    for Resource { manifest, live, .. } in &mut resources {
        let Some(manifest) = manifest else { continue };
        if let Some(live) = live.as_ref().filter(|_| has_option("RespectIgnoreDifferences=true")) {
            ignore::paths(app, live).iter().for_each(|path| manifest.set(path, live.at(path).clone()));
        }
        apply::preview(ctx.store(), manifest).map_err(|refusal| refused(ctx, refusal))?;
    }
    let (mut results, mut written, mut pruned) = (Vec::new(), 0, 0);
    for resource in &resources {
        let (status, message) = match &resource.manifest {
            Some(manifest) => {
                let change = apply::apply(ctx, manifest).map_err(|refusal| refused(ctx, refusal))?.change;
                written += usize::from(change != apply::Change::Unchanged);
                ("Synced", format!("{}/{} {}", kinds::resource_name(manifest), resource.object.name, change.word()))
            }
            None if request.flag("prune") => {
                ctx.delete(&resource.object);
                pruned += 1;
                ("Pruned", "pruned".to_owned())
            }
            None => ("PruneSkipped", "ignored (requires pruning)".to_owned()),
        };
        let mut result = resource.address();
        result.set("status", status);
        result.set("message", message);
        results.push(result);
    }
    let self_heal = request.int("autoHealAttemptsCount");
    ctx.announce(Reason::SyncDone { id: commit.short_id().to_owned(), written, pruned, self_heal });
    Ok(results)
}
